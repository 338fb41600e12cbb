// The rest of subclasses.m's program.
#include "classes.h"

@implementation Vehicle
@end
