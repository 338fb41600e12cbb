// From a hooked method and from its handlers, backtrace(3) and a walk of frame pointers both find
// every caller, also when hooked methods have jumped to each other.
#include "arrangements.h"
#include <execinfo.h>

enum { MAX_FRAMES = 256, CALLERS = 3 };

static id object;
static SEL first, last;
// Where the method would return to unhooked, and then where its callers return to.
static void *returns[CALLERS];
static void *outermost_frame;
static long traces;

static void check_callers(void **frames, int count, const char *tool) {
    for (int i = 0; i + CALLERS <= count; i++) {
        if (!memcmp(frames + i, returns, sizeof returns)) return;
    }
    backtrace_symbols_fd(frames, count, 2);
    FAIL("%s does not have the callers", tool);
}

OUTLINED static void trace(void) {
    void *frames[MAX_FRAMES];
    check_callers(frames, backtrace(frames, MAX_FRAMES), "backtrace");

    int count = 0;
    for (void **frame = __builtin_frame_address(0); frame && count < MAX_FRAMES; frame = frame[0]) {
        frames[count++] = frame[1];
        if (frame == outermost_frame) break;
    }
    check_callers(frames, count, "a walk of frame pointers");
    traces++;
}

static void run_last(METHOD) {
    if (!returns[0]) returns[0] = __builtin_return_address(0);
    trace();
    KEEP_FRAME();
}

static void run_first(METHOD) { CALL(void, self, last); }

static void handler(aspect_info_t *info, UNUSED void *letter) {
    trace();
    aspect_invokeOriginal(info);
    KEEP_FRAME();
}

OUTLINED static void caller(SEL sel) {
    returns[1] = __builtin_return_address(0);
    CALL(void, object, sel);
    KEEP_FRAME();
}

OUTLINED static long count_traces(SEL sel) {
    returns[2] = __builtin_return_address(0);
    outermost_frame = __builtin_frame_address(0);
    traces = 0;
    caller(sel);
    return traces;
}

int main(void) {
    Class cls = make_class("NSObject", "Traced");
    ADD_METHOD(cls, "first", run_first, "v@:");
    ADD_METHOD(cls, "last", run_last, "v@:");
    first = sel_registerName("first"), last = sel_registerName("last");
    object = class_createInstance(cls, 0);

    FOR_EACH_ARRANGEMENT(of_last) {
        struct hooks inner = install((id)cls, "last", of_last, handler);
        CHECK_EQUAL(count_traces(last), 1 + inner.count);
        FOR_EACH_ARRANGEMENT(of_first) {
            struct hooks outer = install(object, "first", of_first, handler);
            CHECK_EQUAL(count_traces(first), 1 + inner.count + outer.count);
            uninstall(outer);
        }
        uninstall(inner);
    }
}
