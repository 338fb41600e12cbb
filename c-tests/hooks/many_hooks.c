// Each hook runs exactly when it should when there are many: on one object, on every level of a
// hierarchy, and through the IMPs that a method has had.
#include "literal.h"
#include "trail.h"

enum { COUNT = 40 };

static char names[COUNT][16];
static int runs[COUNT], releases[COUNT];
static aspect_token_t tokens[COUNT];

static void nothing(METHOD) {}
static void count_run(UNUSED aspect_info_t *info, void *count) { ++*(int *)count; }
static void count_release_of_run(void *count) { releases[(int *)count - runs]++; }

// Hooks `first` to `last` have run once each since the previous check, and no other has.
static void check_runs(int first, int last) {
    for (int i = 0; i < COUNT; runs[i++] = 0) CHECK_EQUAL(runs[i], first <= i && i <= last);
}

static void on_one_object(void) {
    Class cls = make_class("NSObject", "Wide");
    id object = SEND(id, cls, "new");
    for (int i = 0; i < COUNT; i++) {
        ADD_METHOD(cls, names[i], nothing, "v@:");
        tokens[i] = hook_object(object, names[i], BEFORE, count_run, &runs[i]);
    }
    for (int i = 0; i < COUNT; i++) {
        if (i == COUNT / 2) object_setClass(object, make_class("Wide", "Other"));
        CHECK_TEXT(object_getClassName(object), i < COUNT / 2 ? "Wide_Aspects_" : "Other");
        SEND(void, object, names[i]);
        unhook(tokens[i]);
        SEND(void, object, names[i]);
        check_runs(i, i);
    }
    CHECK_TEXT(object_getClassName(object), "Other");
    objc_release(object);
}

static void on_every_level(void) {
    Class levels[COUNT];
    id objects[COUNT];
    IMP kept[COUNT];
    SEL sel = SELECTOR("m");
    for (int i = 0; i < COUNT; i++) {
        levels[i] = make_class(i ? names[i - 1] : "NSObject", names[i]);
        objects[i] = SEND(id, levels[i], "new");
    }
    ADD_METHOD(levels[0], "m", nothing, "v@:");
    for (int i = COUNT - 1; i >= 0; i--) {
        tokens[i] = aspect_hookClass(levels[i], sel, BEFORE | HIERARCHY, count_run, &runs[i],
                                     count_release_of_run, NULL);
        kept[i] = class_getMethodImplementation(levels[i], sel);
    }
    for (int i = 0; i < COUNT; i++) {
        i % 2 ? SEND(void, objects[i], "m") : ((void (*)(id, SEL))kept[i])(objects[i], sel);
        check_runs(0, i);
    }
    // A hook is released at once, though the levels below have not been called since.
    for (int i = 0; i < COUNT; i++) {
        unhook(tokens[i]);
        CHECK_EQUAL(releases[i], 1);
        if (i % 5) continue;
        SEND(void, objects[COUNT - 1], "m");
        check_runs(i + 1, COUNT - 1);
    }
    for (int i = 0; i < COUNT; i++) objc_release(objects[i]);
}

static int captured(Literal *block, UNUSED id self) { return (int *)block->captured - runs; }

static void through_every_imp(void) {
    Class cls = make_class("NSObject", "Swizzled");
    id object = SEND(id, cls, "new");
    SEL sel = SELECTOR("m");
    ADD_METHOD(cls, "m", nothing, "i@:");
    hook_class(cls, "m", BEFORE, count_run, &runs[0]);
    IMP own[COUNT], fetched[COUNT];
    for (int i = 0; i < COUNT; i++) {
        own[i] = imp_implementationWithBlock(BLOCK(captured, "i@?@", &runs[i]));
        class_replaceMethod(cls, sel, own[i], "i@:");
        fetched[i] = class_getMethodImplementation(cls, sel);
    }
    for (int i = 0; i < COUNT; i++) {
        class_replaceMethod(cls, sel, own[i], "i@:");
        CHECK(class_getMethodImplementation(cls, sel) == fetched[i]);
        CHECK_EQUAL(((int (*)(id, SEL))fetched[i])(object, sel), i);
        check_runs(0, 0);
    }
    objc_release(object);
    objc_disposeClassPair(cls);
    for (int i = 0; i < COUNT; i++) CHECK(imp_removeBlock(own[i]));
}

int main(void) {
    for (int i = 0; i < COUNT; i++) sprintf(names[i], "Name%d", i);
    on_one_object();
    on_every_level();
    through_every_imp();
}
