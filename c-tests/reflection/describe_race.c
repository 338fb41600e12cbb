// Describing is safe while another thread makes, swizzles and disposes of the class in question.
#include "check.h"
#include <pthread.h>
#include <stdatomic.h>

static _Atomic(Class) latest;
static atomic_bool is_done;

static int one(METHOD) { return 1; }
static int two(METHOD) { return 2; }

static void *churn(UNUSED void *unused) {
    for (int i = 0; i < 2000; i++) {
        Class cls = latest = make_class("NSObject", "Brief");
        ADD_METHOD(cls, "number", one, "i@:");
        class_replaceMethod(cls, sel_registerName("number"), (IMP)two, "i@:");
        objc_disposeClassPair(cls);
    }
    is_done = 1;
    return NULL;
}

int main(void) {
    pthread_t thread;
    char text[64];
    CHECK(!pthread_create(&thread, NULL, churn, NULL));
    while (!is_done) {
        Class cls = latest;
        CHECK(objrt_describeValue("#", &cls, text, sizeof text) > 0);
        if (objrt_describeAddress(two, text, sizeof text)) CHECK_TEXT(text, "-[Brief number]");
    }
    pthread_join(thread, NULL);
    CHECK_EQUAL(objrt_describeAddress(two, text, sizeof text), 0);
}
