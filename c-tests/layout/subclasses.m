// Two classes out of order, whose superclass is in superclass.m. Clang takes no offset for a constant.
#include "classes.h"

@implementation Tanker
@end

@implementation Truck
@end

int main(void) { CHECK_TANKER(); }
