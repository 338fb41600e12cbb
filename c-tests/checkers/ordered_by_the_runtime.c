// Plain data that only the runtime's locks and counts keep from racing. With UNLOCKED, it does race.
#include "mortal.h"
#include "race.h"
#include <objc/accessors.h>
#include <objc/objc-gcc.h>
#include <objc/objc-sync.h>

enum { ROUNDS = 300 };
struct box { Class isa; long content; };
struct pair { long *first, *second; };

static Class box_class;
static id holder, weak;
static objc_mutex_t mutex;
static struct pair pair;
long total;

static void box_dealloc(METHOD) {
    ((struct box *)self)->content = 0;
    SEND_SUPER(void, "NSObject");
}

static id new_box(void) {
    id box = class_createInstance(box_class, sizeof(long));
    ((struct box *)box)->content = 7;
    return box;
}

static void look_into(id box) { CHECK(!box || ((struct box *)box)->content == 7); }

static void synchronized(void) {
#ifndef UNLOCKED
    objc_sync_enter(holder);
#endif
    total++;
#ifndef UNLOCKED
    objc_sync_exit(holder);
#endif
}

static void gcc_mutex(void) {
    objc_mutex_lock(mutex);
    total++;
    objc_mutex_unlock(mutex);
}

static void object_property(void) {
    look_into(objc_getProperty(holder, NULL, sizeof(id), YES));
    objc_setProperty_atomic(holder, NULL, objc_autorelease(new_box()), sizeof(id));
}

static void struct_property(void) {
    static long numbers[2 * ROUNDS];
    static atomic_int used;
    struct pair copy;
    objc_getPropertyStruct(&copy, &pair, sizeof pair, YES, NO);
    CHECK(!copy.first || *copy.first == 7);
    copy.first = &numbers[atomic_fetch_add_explicit(&used, 1, memory_order_relaxed)];
    *copy.first = 7;
    objc_setPropertyStruct(&pair, &copy, sizeof pair, YES, NO);
}

static void association(void) {
    look_into(objc_getAssociatedObject(holder, &holder));
    objc_setAssociatedObject(holder, &holder, objc_autorelease(new_box()), OBJC_ASSOCIATION_RETAIN);
}

static void weak_variable(void) {
    look_into(objc_loadWeak(&weak));
    objc_storeWeak(&weak, objc_autorelease(new_box()));
}

static void (*step)(void);

static void repeat(UNUSED int thread) {
    for (int i = 0; i < ROUNDS; i++) {
        void *pool = objc_autoreleasePoolPush();
        step();
        sched_yield();
        objc_autoreleasePoolPop(pool);
    }
}

int main(void) {
    box_class = make_class("NSObject", "Box");
    ADD_METHOD(box_class, "dealloc", box_dealloc, "v@:");
    holder = class_createInstance(mortal_class(), sizeof(id));
    mutex = objc_mutex_allocate();
    void (*steps[])(void) = {synchronized,    gcc_mutex,   object_property,
                             struct_property, association, weak_variable};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        step = steps[i];
        race(2, repeat);
    }
}
