#import "word.h"

@implementation Word (Greeting)
+ (const char *)greeting {
    return "hello";
}
@end
