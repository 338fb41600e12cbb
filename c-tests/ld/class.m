// A class that is found only by its name.
#import <objc/runtime.h>

__attribute__((objc_root_class))
@interface Unnamed {
    Class isa;
}
@end

@implementation Unnamed
@end
