// The runtime's functions make, copy and free instances of Base's classes, and Base counts them.
#include "counter.h"
#include <objc/objc-internal.h>

@interface Rooted : NSObject
@end
@implementation Rooted
+ (id)allocWithZone:(NSZone *)zone {
    return _objc_rootAllocWithZone(self, zone);
}
- (void)dealloc {
    deaths++;
    _objc_rootDealloc(self);
    if (0) [super dealloc];
}
@end

// `end` must end the object, and all that is attached to it.
static void check(id object, void (*end)(id), int expected_deaths) {
    id weak, witness = [Counter new];
    objc_initWeak(&weak, object);
    objc_setAssociatedObject(object, "witness", witness, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    [witness release];
    EXPECT([[object retain] retainCount] == 2);
    deaths = 0;
    [object release];
    EXPECT(deaths == 0);
    end(object);
    EXPECT(deaths == expected_deaths && IS_CLEARED(weak));
}

static void release(id object) { [object release]; }
static void dispose(id object) { object_dispose(object); }

int main(void) {
    check(class_createInstance(objc_getClass("Counter"), 0), release, 2);
    check(class_createInstance(objc_getClass("NSProxy"), 0), release, 1);
    check(class_createInstance([Counter class], 0), dispose, 1);
    check([Counter new], dispose, 1);
    check([Rooted new], release, 2);

    // One in the program's own memory makes no difference to the next.
    free(objc_destructInstance(objc_constructInstance([Counter class], calloc(1, 64))));
    check(class_createInstance([Counter class], 0), release, 2);

    Counter *original = class_createInstance([Counter class], 8);
    original->value = 7;
    strcpy(object_getIndexedIvars(original), "extra");
    Counter *copy = object_copy(original, 8);
    EXPECT(copy->value == 7 && !strcmp(object_getIndexedIvars(copy), "extra"));
    check(copy, release, 2);
    [original release];

    // A weak ivar of a class that was made at run time is not written to once its object has gone.
    Class holders = objc_allocateClassPair([NSObject class], "Holder", 0);
    class_addIvar(holders, "held", sizeof(id), 3, "@");
    class_setWeakIvarLayout(holders, (const uint8_t *)"\x01");
    objc_registerClassPair(holders);
    id target = [Counter new], holder = [holders new];
    object_setIvar(holder, class_getInstanceVariable(holders, "held"), target);
    [holder release];
    id reused = NSAllocateObject([NSObject class], sizeof(id), NULL);
    *(id *)object_getIndexedIvars(reused) = target;
    [target release];
    EXPECT(*(id *)object_getIndexedIvars(reused) == target);
    [reused release];
    return 0;
}
