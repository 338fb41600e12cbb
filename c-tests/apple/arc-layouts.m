// The runtime knows how each ivar owns its value, also after the ivars have moved.
#import "objc/objc-check.h"

// Its superclass has more state than the header shows.
@interface Holder : NSException {
  @public
    char flag;
    id strong;
    __weak id weak;
    __unsafe_unretained id unretained;
    struct { int count; id inner; } box;
}
@end
@implementation Holder
@end

static Ivar ivar(const char *name) { return class_getInstanceVariable(Holder.class, name); }

int main(void) {
    CHECK_TEXT((const char *)class_getIvarLayout(Holder.class), "\x01\x31");
    CHECK_TEXT((const char *)class_getWeakIvarLayout(Holder.class), "\x11");
    CHECK((size_t)ivar_getOffset(ivar("flag")) + 7 >= class_getInstanceSize(NSException.class));

    Holder *holder = [Holder alloc];
    __weak id kept, dropped;
    @autoreleasepool {
        id first = [NSObject new], second = [NSObject new];
        kept = first, dropped = second;
        object_setIvar(holder, ivar("strong"), first);
        object_setIvar(holder, ivar("weak"), second);
        object_setIvarWithStrongDefault(holder, ivar("unretained"), second);
        CHECK(holder->strong == first && holder->weak == second && holder->unretained == second);
    }
    @autoreleasepool {
        CHECK(kept && !dropped && !holder->weak);
    }
    holder = nil;
    CHECK(!kept);
}
