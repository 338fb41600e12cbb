// +load: superclasses first, then categories; each once, not inherited, and before +initialize.
#import "objc-check.h"

@interface Top : NSObject
@end
@interface Middle : Top
@end
@interface Bottom : Middle
@end

@implementation Top (Early)
+ (void)load { note("Top(Early)"); }
+ (int)answer { return 2; }
@end

@implementation Bottom
+ (void)load { note("Bottom"); }
@end

@implementation Middle
@end

@implementation Top
+ (void)load {
    note("Top");
    CHECK(objc_getClass("Bottom"));
    CHECK(class_getClassMethod(self, @selector(answer)));
}
+ (void)initialize { note(class_getName(self)); }
+ (int)answer { return 1; }
@end

int main(void) {
    CHECK_NOTES("Top Bottom Top(Early)");
    CHECK_EQUAL([Bottom answer], 2);
    CHECK_NOTES("Top Middle Bottom");
}
