// A library whose code needs its own exported symbols, as code that is not for a library may not.
#import "kit.h"

const char *kit_word = "hello";

@implementation Kit
- (instancetype)init {
    if ((self = [super init])) word = kit_word;
    return self;
}
@end
