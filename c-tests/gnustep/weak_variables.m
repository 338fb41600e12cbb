// Weak variables follow Base's objects and the runtime's own, whichever library exports the functions.
#define _GNU_SOURCE
#include "counter.h"
#include <dlfcn.h>

static id other;

// Its `retain` runs inside one weak load, and makes another.
@interface Curious : Counter
@end
@implementation Curious
- (id)retain {
    static int is_inside;
    if (!is_inside++ && other) objc_release(objc_loadWeakRetained(&other));
    is_inside--;
    return [super retain];
}
@end

static Class holder_class;

static BOOL holds(id *weak, id expected) {
    id loaded = objc_loadWeakRetained(weak);
    objc_release(loaded);
    return loaded == expected;
}

static void follow(id object) {
    static id (*volatile stored_at_load_time)(id *, id) = objc_initWeak;
    id (*looked_up)(id *, id) = (id (*)(id *, id))dlsym(RTLD_DEFAULT, "objc_initWeak");
    id weak[5], moved;
    EXPECT(objc_initWeak(&weak[0], object) == object && objc_storeWeak(&other, object) == object);
    EXPECT(stored_at_load_time(&weak[1], object) == object && looked_up(&weak[2], object) == object);
    objc_copyWeak(&weak[3], &weak[0]);
    objc_copyWeak(&moved, &weak[0]);
    objc_moveWeak(&weak[4], &moved);
    EXPECT(holds(&moved, nil));
    for (int i = 0; i < 5; i++) EXPECT(holds(&weak[i], object));

    // The runtime writes this variable, and the program reads it.
    id holder = class_createInstance(holder_class, 0);
    Ivar ivar = class_getInstanceVariable(holder_class, "held");
    id *held = (id *)((char *)holder + ivar_getOffset(ivar));
    object_setIvar(holder, ivar, object);
    EXPECT(holds(held, object));

    deaths = 0;
    objc_release(object);
    EXPECT(deaths == 1 && holds(held, nil) && !object_getIvar(holder, ivar));
    for (int i = 0; i < 5; i++) EXPECT(IS_CLEARED(weak[i]));
    objc_destroyWeak(&other);
    object_dispose(holder);
}

int main(void) {
    holder_class = objc_allocateClassPair(Nil, "Holder", 0);
    EXPECT(class_addIvar(holder_class, "held", sizeof(id), 3, "@"));
    class_setWeakIvarLayout(holder_class, (const uint8_t *)"\x11");
    objc_registerClassPair(holder_class);

    follow([Counter new]);
    follow([Curious new]);
    follow(own_object());

    // Some Bases pack these into the pointer, with any bits at the top.
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    id lasting[] = {[NSNumber numberWithInt:-1], [NSNumber numberWithDouble:-0.5], @"zz", [NSNull class]};
    for (int i = 0; i < 4; i++) EXPECT(objc_storeWeak(&other, lasting[i]) && holds(&other, lasting[i]));
    objc_destroyWeak(&other);
    [pool release];
    return 0;
}
