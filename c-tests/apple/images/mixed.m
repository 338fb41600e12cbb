// Subclasses and extends a class of another ABI, and throws to it and from it.
#import "objc/objc-check.h"
#import "other.h"

@interface Heir : Other {
    long own;
}
@end
@implementation Heir
+ (void)load { note("load"); }
+ (int)depth { return [super depth] + 1; }
- (int)depth { return shared = 10, own = 5, [super depth] + own; }
- (SEL)selector { return _cmd; }
- (void)fail { @throw self; }
@end

@implementation Other (Extra)
+ (int)extra { return [super class] == self ? self.depth : 0; }
@end

int main(void) {
    Heir *heir = [Heir new];
    CHECK_NOTES("load");
    CHECK(heir.depth == 15 && heir->shared == 10 && Heir.extra == 2 && Other.extra == 1);
    CHECK([Other ask:heir] == @selector(selector));
    CHECK([Other catchFrom:heir] == heir);
    @try {
        [Heir raise];
    } @catch (Heir *thrown) {
        note("caught");
    }
    CHECK_NOTES("caught");
    return 0;
}
