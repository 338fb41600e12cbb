// An undo stack: each setter sends its own inverse to a recorder, which keeps it as an invocation.
#include <objc/invocation.h>
#include <objc/objc-arc.h>
#include <objc/typed.h>
#include <stdio.h>
#include <string.h>

#define METHOD __attribute__((unused)) id self, __attribute__((unused)) SEL _cmd

typedef struct { char title[32]; double zoom; } Document;

static id recorder, recording_for, stack[16];
static int depth;

static id signature_for(METHOD, SEL sel) { return OBJRT_SEND(id, recording_for, _cmd, sel); }

static void record(METHOD, id invocation) {
    if (depth == sizeof stack / sizeof *stack) return;
    objrt_invocationSetTarget(invocation, recording_for);
    // It now keeps its target alive, and has its own copy of each string.
    objrt_invocationRetainArguments(invocation);
    stack[depth++] = objc_retain(invocation);
}

// The next message to the result is recorded for `target`, and not run.
static id undo_with(id target) {
    recording_for = target;
    return recorder;
}

static void undo(void) {
    id invocation = stack[--depth], paused = recorder;
    recorder = nil;
    objrt_invocationInvoke(invocation);
    recorder = paused;
    objc_release(invocation);
}

static void set_title(METHOD, const char *title) {
    Document *document = object_getIndexedIvars(self);
    OBJRT_SEND(void, undo_with(self), _cmd, document->title);
    snprintf(document->title, sizeof document->title, "%s", title);
}

static void set_zoom(METHOD, double zoom) {
    Document *document = object_getIndexedIvars(self);
    OBJRT_SEND(void, undo_with(self), _cmd, document->zoom);
    document->zoom = zoom;
}

int main(void) {
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Document", 0);
    OBJRT_ADD_METHOD(cls, "setTitle:", set_title, void, const char *);
    OBJRT_ADD_METHOD(cls, "setZoom:", set_zoom, void, double);
    objc_registerClassPair(cls);

    Class recording = objc_allocateClassPair(objc_getClass("NSProxy"), "Recorder", 0);
    OBJRT_ADD_METHOD(recording, "methodSignatureForSelector:", signature_for, id, SEL);
    OBJRT_ADD_METHOD(recording, "forwardInvocation:", record, void, id);
    objc_registerClassPair(recording);

    void *pool = objc_autoreleasePoolPush();
    recorder = objc_autorelease(class_createInstance(recording, 0));
    id object = objc_autorelease(class_createInstance(cls, sizeof(Document)));
    Document *document = object_getIndexedIvars(object);
    *document = (Document){"Untitled", 1};

    OBJRT_SEND(void, object, "setTitle:", "Draft");
    OBJRT_SEND(void, object, "setZoom:", 2.5);
    OBJRT_SEND(void, object, "setTitle:", "Final");
    int steps = depth;
    for (printf("now:    %s at %g\n", document->title, document->zoom); depth;) {
        undo();
        printf("undone: %s at %g\n", document->title, document->zoom);
    }
    bool is_restored = !strcmp(document->title, "Untitled") && document->zoom == 1;
    objc_autoreleasePoolPop(pool);
    return steps == 3 && is_restored ? 0 : 1;
}
