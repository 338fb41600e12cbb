// One name is one SEL: in compiled code, in _cmd, and from sel_registerName.
#import "objc/objc-check.h"
#include <objc/message.h>

typedef struct { long words[5]; } Large;

@interface Named : NSObject
@end
@implementation Named
- (SEL)own { return _cmd; }
+ (SEL)own { return _cmd; }
- (Large)large { return (Large){{_cmd == @selector(large)}}; }
- (NSString *)description { return _cmd == @selector(description) ? @"same" : @"other"; }
@end

@interface Heir : Named
@end
@implementation Heir
- (SEL)own { return [super own]; }
+ (SEL)own { return [super own]; }
- (Large)large { return [super large]; }
@end

int main(void) {
    Heir *heir = [Heir new];
    CHECK(@selector(own) == sel_registerName("own"));
    CHECK(heir.own == @selector(own) && Heir.own == @selector(own));
    CHECK(heir.large.words[0]);
    CHECK(method_getName(class_getInstanceMethod(Named.class, @selector(own))) == @selector(own));
    CHECK_TEXT(heir.description.UTF8String, "same");
    RELEASE(heir);
}
