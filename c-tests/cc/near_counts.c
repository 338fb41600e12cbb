// Retains and releases through the image's own copies. Link it with --wrap for each __objrt_far_
// function, so that it can count the calls that reach the library. With the argument "far", all must.
#include "check.h"

static long far_calls, deallocs, own_retains;

id __real___objrt_far_retain(id);
void __real___objrt_far_release(id);
id __wrap___objrt_far_retain(id object) { return far_calls++, __real___objrt_far_retain(object); }
void __wrap___objrt_far_release(id object) { far_calls++, __real___objrt_far_release(object); }

static long count_of(id object) { return SEND(long, object, "retainCount"); }
static id own_retain(METHOD) { return own_retains++, self; }

// A dying object dies once, however it is counted.
static void dealloc(METHOD) {
    deallocs++;
    objc_release(objc_retain(self));
    objc_release(self);
    object_dispose(self);
}

// How many of one retain and one release go to the library.
static long far_of_a_pair(id object) {
    long before = far_calls, count = count_of(object);
    CHECK(objc_retain(object) == object);
    CHECK_EQUAL(count_of(object), count + 1);
    objc_release(object);
    CHECK_EQUAL(count_of(object), count);
    return far_calls - before;
}

int main(int argc, char **argv) {
    long usual = argc > 1 && !strcmp(argv[1], "far") ? 2 : 0;
    Class cls = make_class("NSObject", "Counted");
    ADD_METHOD(cls, "dealloc", dealloc, "v@:");
    id object = class_createInstance(cls, 0), weak;
    objc_initWeak(&weak, object);
    CHECK_EQUAL(far_of_a_pair(object), usual);

    // A method that is added later is sent from then on.
    Class heir = make_class("Counted", "Heir");
    id other = class_createInstance(heir, 0);
    CHECK_EQUAL(far_of_a_pair(other), usual);
    ADD_METHOD(heir, "retain", own_retain, "@@:");
    CHECK(objc_retain(other) == other && own_retains == 1 && count_of(other) == 1);

    // What has no header is never read in front of.
    struct { long guard[2]; Class isa; } own = {{-1, 5}, Nil};
    CHECK_EQUAL(far_of_a_pair(objc_constructInstance(cls, &own.isa)), 2);
    CHECK(own.guard[0] == -1 && own.guard[1] == 5);
    objc_destructInstance((id)&own.isa);
    id others[] = {nil, (id)cls, (id)((char *)object + 1)};
    for (int i = 0; i < 3; i++) {
        CHECK(objc_retain(others[i]) == others[i]);
        objc_release(others[i]);
    }

    objc_release(object);
    CHECK(deallocs == 1 && objc_loadWeakRetained(&weak) == nil);
    objc_destroyWeak(&weak);
}
