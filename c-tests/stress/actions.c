// The things that a thread does, each to objects and classes that other threads are using.
#include "stress.h"
#include <objc/objc-sync.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_ACTIONS = 200, CHILD_SECONDS = 60 };

bool is_forked_child;

static SEL any_selector(void) { return selectors[pick(SELECTORS)]; }

static void send_some(id object) {
    for (int i = 0; i < 8; i++) checked_send(object, any_selector());
}

static void hook_object(id object) {
    swap_shared_hook(add_hook(Nil, object, pick(8) ? any_selector() : sel_registerName("dealloc")));
}

static void hook_class(UNUSED id object) {
    swap_shared_hook(add_hook(classes[pick(CLASSES)], nil, any_selector()));
}

// The hook's removal, by whichever thread, races with the object's death.
static void hook_dying_object(UNUSED id object) {
    id passing = new_object(classes[pick(CLASSES)]);
    hook_object(passing);
    checked_send(passing, any_selector());
    objc_release(passing);
}

static long swizzled(METHOD, long value) { return base_method(self, _cmd, value); }

static void swizzle(UNUSED id object) {
    Method method = class_getInstanceMethod(classes[0], any_selector());
    if (pick(2)) {
        method_setImplementation(method, pick(2) ? (IMP)swizzled : (IMP)base_method);
    } else {
        method_exchangeImplementations(method, class_getInstanceMethod(classes[0], any_selector()));
    }
}

static long middle_method(METHOD, long value) {
    struct objc_super above = {self, classes[0]};
    return ((long (*)(struct objc_super *, SEL, long))objc_msgSendSuper)(&above, _cmd, value);
}

static void add_method(id object) {
    char name[32];
    snprintf(name, sizeof name, "added%u:", pick(200));
    class_addMethod(classes[pick(CLASSES)], sel_registerName(name), (IMP)base_method, "q@:q");
    class_addMethod(classes[0], sel_registerName(name), (IMP)base_method, "q@:q");
    checked_send(object, sel_registerName(name));
    if (!pick(64)) class_replaceMethod(classes[1], any_selector(), (IMP)middle_method, "q@:q");
}

static void set_class(id object) { CHECK(object_setClass(object, classes[pick(CLASSES)])); }

static void associate(id object) {
    static char keys[4];
    char *key = &keys[pick(4)];
    id value = pick(4) ? new_object(classes[0]) : nil;
    objc_setAssociatedObject(object, key, value, OBJC_ASSOCIATION_RETAIN);
    objc_release(value);
    id found = objc_getAssociatedObject(object, key);
    if (found) checked_send(found, any_selector());
}

// A lock that another thread held at the fork is the program's own, and stays locked in the child.
static void synchronize(id object) {
    if (is_forked_child) return;
    CHECK_EQUAL(objc_sync_enter(object), OBJC_SYNC_SUCCESS);
    checked_send(object, any_selector());
    CHECK_EQUAL(objc_sync_exit(object), OBJC_SYNC_SUCCESS);
}

static void use_passing_class(UNUSED id object) {
    static _Atomic unsigned long made;
    char name[32];
    snprintf(name, sizeof name, "Passing%lu", made++);
    Class cls = make_class(class_getName(classes[pick(CLASSES)]), name);
    id instance = new_object(cls);
    aspect_token_t shared = add_hook(cls, nil, any_selector());
    aspect_token_t own = add_hook(Nil, instance, any_selector());
    send_some(instance);
    ADD_METHOD(cls, sel_getName(selectors[1]), base_method, "q@:q");
    send_some(instance);
    objc_release(instance);
    objc_disposeClassPair(cls);
    CHECK(!aspect_isInstalled(shared) && !aspect_isInstalled(own) && !objc_lookUpClass(name));
}

// The search meets every object that is being born, hooked or freed. Those that it finds die on any thread.
static void find_instances(id object) {
    static char key;
    id made = class_createInstance(sought_class, 0);
    objc_setAssociatedObject(object, &key, made, OBJC_ASSOCIATION_RETAIN);
    if (!pick(256)) {
        unsigned count, matches = 0;
        id *found = objrt_copyInstances(sought_class, &count);
        for (unsigned i = 0; i < count; i++) {
            CHECK(object_getClass(found[i]) == sought_class);
            matches += found[i] == made;
            objc_release(found[i]);
        }
        free(found);
        CHECK_EQUAL(matches, 1);
    }
    objc_release(made);
}

static void replace_object(UNUSED id object) { replace_shared_object(); }
static void load_weak(UNUSED id object) { load_weak_reference(); }

// The thread ends with an object still in its pool.
static void *visit(void *seed) {
    random_state = (uintptr_t)seed;
    objc_autorelease(retain_shared_object());
    for (int i = 0; i < 10; i++) act();
    return NULL;
}

static void start_thread(UNUSED id object) {
    pthread_t thread;
    if (is_forked_child || pick(16)) return;
    CHECK(!pthread_create(&thread, NULL, visit, (void *)(uintptr_t)pick(1 << 24)));
    CHECK(!pthread_join(thread, NULL));
}

static void fork_and_go_on(UNUSED id object) {
    if (is_forked_child || pick(128)) return;
    pid_t child = fork();
    CHECK(child >= 0);
    if (!child) {
        is_forked_child = true;
        alarm(CHILD_SECONDS);
        for (int i = 0; i < CHILD_ACTIONS; i++) act();
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    if (status) FAIL("a forked child ended with status %#x", status);
}

void act(void) {
    static void (*const actions[])(id) = {
        send_some,  send_some,         send_some,    send_some,      hook_object, hook_object,
        hook_class, hook_dying_object, swizzle,      add_method,     set_class,   associate,
        load_weak,  replace_object,    start_thread, fork_and_go_on, synchronize, use_passing_class,
        find_instances,
    };
    void *pool = objc_autoreleasePoolPush();
    id object = retain_shared_object();
    actions[pick(sizeof actions / sizeof *actions)](object);
    objc_release(object);
    objc_autoreleasePoolPop(pool);
}
