#import "word.h"

@implementation Word
+ (const char *)text {
    return "hello";
}
@end
