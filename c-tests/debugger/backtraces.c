// Reaches `landmark` by each way of calling, for a debugger to print the stack there.
#include <objc/aspects.h>
#include <objc/invocation.h>
#include <objc/message.h>
#include <objc/runtime.h>

typedef struct {
    long words[8];
} Large;

static id object;
static SEL plain, hooked, hooked_large, forwarded, replaced, jumping;

static void landmark(void) {}

static void initializer(void) { landmark(); }
static void method(void) { landmark(); }
static void handler(aspect_info_t *info, void *context) { (void)info, (void)context, landmark(); }
static void replacer(aspect_info_t *info, void *context) { (void)context, aspect_invokeOriginal(info); }
__attribute__((optimize("O2"))) static void jumper(id self) {
    ((void (*)(id, SEL))objc_msgSend)(self, hooked);
}
static void forwarder(id self, SEL _cmd, id invocation) {
    (void)_cmd, landmark();
    objrt_invocationSetSelector(invocation, plain);
    objrt_invocationInvokeWithTarget(invocation, self);
}

static void sender(SEL sel) { ((void (*)(id, SEL, Large))objc_msgSend)(object, sel, (Large){{0}}); }

// The debugger steps through this, one instruction at a time.
static void stepped(void) {
    sender(plain);
    sender(hooked);
    sender(hooked_large);
}
static void done(void) {}

static SEL add(Class cls, const char *name, IMP imp, const char *types) {
    class_addMethod(cls, sel_registerName(name), imp, types);
    return sel_registerName(name);
}

int main(void) {
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Traced", 0);
    add(object_getClass((id)cls), "initialize", initializer, "v@:");
    add(cls, "forwardInvocation:", (IMP)forwarder, "v@:@");
    plain = add(cls, "plain", method, "v@:");
    hooked = add(cls, "hooked", method, "v@:");
    hooked_large = add(cls, "hooked:", method, "v@:{Large=[8q]}");
    replaced = add(cls, "replaced:", method, "v@:{Large=[8q]}");
    jumping = add(cls, "jumping", (IMP)jumper, "v@:");
    forwarded = add(cls, "forwarded", _objc_msgForward, "v@:");
    objc_registerClassPair(cls);
    object = class_createInstance(cls, 0);

    sender(plain);
    aspect_hookClass(cls, hooked, AspectPositionAfter, handler, NULL, NULL, NULL);
    aspect_hookClass(cls, hooked_large, AspectPositionAfter, handler, NULL, NULL, NULL);
    aspect_hookClass(cls, replaced, AspectPositionBefore, handler, NULL, NULL, NULL);
    aspect_hookClass(cls, replaced, AspectPositionInstead, replacer, NULL, NULL, NULL);
    aspect_hookClass(cls, jumping, AspectOptionAlways, handler, NULL, NULL, NULL);
    sender(hooked);
    sender(hooked_large);
    sender(replaced);
    sender(jumping);
    sender(forwarded);
    // The caches are warm.
    sender(plain);
    stepped();
    done();
    return 0;
}
