// The class Native, whose methods are compiled C: the judge of what Python sends and returns.
#include <complex.h>
#include <errno.h>
#include <objc/encoding.h>
#include <objc/objc-exception.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

typedef struct {
    char tag;
    double x;
    short steps[3];
    struct {
        float f;
        long n;
    } inner;
} Mixed;

typedef struct {
    unsigned low : 3;
    int middle : 9;
    unsigned high : 30;
    char last;
} Bits;

typedef union {
    int whole;
    char bytes[4];
} Either;

typedef float Vector __attribute__((vector_size(16)));

#define TYPES(X)                                                                              \
    X(Int8, signed char, "c", value - 1)                                                      \
    X(Short, unsigned short, "S", value - 1)                                                  \
    X(Int, int, "i", value - 1)                                                               \
    X(Long, unsigned long, "Q", value - 1)                                                    \
    X(Wide, __int128, "t", value - 1)                                                         \
    X(Bool, bool, "B", !value)                                                                \
    X(Float, float, "f", value / 2)                                                           \
    X(Double, double, "d", value / 2)                                                         \
    X(Extended, long double, "D", value / 2)                                                  \
    X(Complex, double complex, "jd", value * I)                                               \
    X(Vector, Vector, "![16,16f]", value + value)                                             \
    X(Mixed, Mixed, "{Mixed=cd[3s]{?=fq}}", (value.steps[2] += value.inner.n, value))         \
    X(Bits, Bits, "{Bits=b0I3b3i9b32I30c}", (value.middle -= value.low, value.high++, value)) \
    X(Either, Either, "(Either=i[4c])", (value.whole += 256, value))

// `changeT:` changes a value. `relayT:to:` sends `changeT:` to another object.
#define DEFINE(name, T, encoding, result)                                               \
    static T change##name(METHOD, T value) { return result; }                           \
    static T relay##name(METHOD, T value, id other) {                                   \
        IMP send = objrt_returnsInMemory(encoding) ? objc_msgSend_stret : objc_msgSend; \
        return ((T(*)(id, SEL, T))send)(other, sel_getUid("change" #name ":"), value);  \
    }
TYPES(DEFINE)

static atomic_long deaths;
static Class native;

static void dealloc(id self, SEL _cmd) {
    SEND(void, self, "willDie:", self);
    deaths++;
    struct objc_super super = {self, class_getSuperclass(native)};
    ((void (*)(struct objc_super *, SEL))objc_msgSendSuper)(&super, _cmd);
}

static long count_deaths(METHOD) { return deaths; }
static void ignore(METHOD) {}
static id same(METHOD, id value) { return value; }
static id autoreleased(METHOD) { return objc_autorelease(SEND(id, native, "new")); }
static id fail_init(METHOD) { return SEND(void, self, "dealloc"), nil; }
static id plain_init(METHOD) { return self; }
static id replace_init(METHOD) { return objc_release(self), SEND(id, native, "new"); }
static void throw(METHOD, id value) { objc_exception_throw(value); }
static size_t length(METHOD, const char *text) { return text ? strlen(text) : 999; }
static void fill(METHOD, char *buffer) { strcpy(buffer, "hi"); }
static void increment(METHOD, int *numbers, int count) { while (count--) numbers[count]++; }
static long divide(METHOD, long value, long *rest) { return *rest = value % 10, value / 10; }
static void discard(METHOD, id value) { objc_release(value); }

static BOOL fail(METHOD, id *error) {
    if (error) *error = autoreleased(self, _cmd);
    return NO;
}

struct send {
    id target;
    SEL selector;
    long result;
};

static void send_now(void *context) {
    struct send *send = context;
    send->result = ((long (*)(id, SEL))objc_msgSend)(send->target, send->selector);
}

static void *send_in_pool(void *context) {
    void *pool = objc_autoreleasePoolPush();
    send_now(context);
    objc_autoreleasePoolPop(pool);
    return NULL;
}

static long ask(METHOD, id target, SEL selector) {
    struct send send = {target, selector, -1};
    return send_now(&send), send.result;
}

static long ask_on_thread(METHOD, id target, SEL selector) {
    struct send send = {target, selector, -1};
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, send_in_pool, &send) && !pthread_join(thread, NULL));
    return send.result;
}

static id catch_from(METHOD, id target, SEL selector) {
    return objc_autorelease(objrt_try(send_now, &(struct send){target, selector, -1}));
}

static int errno_after(METHOD, id target, SEL selector) {
    errno = EDOM;
    ask(self, _cmd, target, selector);
    return errno;
}

static void *ask_for_ever(void *context) {
    for (;;) send_in_pool(context);
    return NULL;
}

static pthread_t keep_asking(METHOD, id target, SEL selector) {
    struct send *send = malloc(sizeof *send);
    *send = (struct send){objc_retain(target), selector, -1};
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, ask_for_ever, send));
    return thread;
}

static long stop(METHOD, pthread_t thread) {
    void *result;
    CHECK(!pthread_cancel(thread) && !pthread_join(thread, &result));
    return result == PTHREAD_CANCELED;
}

static void stop_last(int status, void *thread) {
    (void)status;
    if (stop(nil, NULL, (pthread_t)thread)) puts("stopped");
}

static void stop_at_exit(METHOD, pthread_t thread) { on_exit(stop_last, (void *)thread); }
static void exit_thread(METHOD) { pthread_exit(NULL); }

static long ask_in_child(METHOD, id target, SEL selector) {
    int status;
    pid_t child = fork();
    if (!child) alarm(20), _exit(ask(self, _cmd, target, selector));
    CHECK(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static id pair[2];

static void *take(void *unused) {
    SEND(long, pair[0], "take:", pair[1]);
    return unused;
}

// Is called with the GIL, and with the last reference to each object.
void release_during_call(id receiver, id argument) {
    pair[0] = receiver, pair[1] = argument;
    CHECK(!pthread_create(&(pthread_t){0}, NULL, take, NULL));
    for (int naps = 0; naps < 5000 && SEND(long, argument, "retainCount") == 1; naps++) usleep(1000);
    objc_release(receiver), objc_release(argument);
}

static pthread_t retainer;
static atomic_bool is_retaining;

static void *retain_often(void *object) {
    while (is_retaining) {
        objc_retain(object), usleep(100);
        objc_release(object), usleep(100);
    }
    return NULL;
}

void start_retaining(id object) {
    is_retaining = true;
    CHECK(!pthread_create(&retainer, NULL, retain_often, object));
}

void stop_retaining(void) {
    is_retaining = false;
    CHECK(!pthread_join(retainer, NULL));
}

static void discard_new(METHOD) { SEND(void, self, "discard:", SEND(id, native, "new")); }
static long read_byte(METHOD, int descriptor) { return read(descriptor, &(char){0}, 1); }

static long apply(METHOD, id block, long value) {
    return ((long (*)(id, long))((void **)block)[2])(block, value);
}

static void keep(METHOD, id value) {
    objc_setAssociatedObject(self, &native, value, OBJC_ASSOCIATION_RETAIN);
}

static id kept(METHOD) { return objc_getAssociatedObject(self, &native); }

__attribute__((constructor)) static void define(void) {
    native = make_class("NSObject", "Native");
#define ADD(name, T, encoding, result)                                            \
    ADD_METHOD(native, "change" #name ":", change##name, encoding "@:" encoding); \
    ADD_METHOD(native, "relay" #name ":to:", relay##name, encoding "@:" encoding "@");
    TYPES(ADD)
    ADD_CLASS_METHOD(native, "deaths", count_deaths, "q@:");
    ADD_METHOD(native, "init", plain_init, "@@:");
    ADD_METHOD(native, "initAndFail", fail_init, "@@:");
    ADD_METHOD(native, "initAsAnother", replace_init, "@@:");
    ADD_METHOD(native, "dealloc", dealloc, "v@:");
    ADD_METHOD(native, "willDie:", ignore, "v@:@");
    ADD_METHOD(native, "same:", same, "@@:@");
    ADD_METHOD(native, "sameClass:", same, "#@:#");
    ADD_METHOD(native, "sameSelector:", same, ":@::");
    ADD_METHOD(native, "sameText:", same, "*@:*");
    ADD_METHOD(native, "samePointer:", same, "^v@:^v");
    ADD_METHOD(native, "under_score:", same, "@@:@");
    ADD_METHOD(native, "unusable:", same, "@@:{Opaque}");
    ADD_METHOD(native, "sameBox:", same, "{Opaque}@:{Box<int>=^i}");
    ADD_METHOD(native, "another", autoreleased, "@@:");
    ADD_METHOD(native, "throw:", throw, "v@:@");
    ADD_METHOD(native, "lengthOf:", length, "Q@:r*");
    ADD_METHOD(native, "fill:", fill, "v@:*");
    ADD_METHOD(native, "increment:count:", increment, "v@:^ii");
    ADD_METHOD(native, "divide:rest:", divide, "q@:qo^q");
    ADD_METHOD(native, "failWithError:", fail, "c@:^@");
    ADD_METHOD(native, "discard:", discard, "v@:@");
    ADD_METHOD(native, "discardNew", discard_new, "v@:");
    ADD_METHOD(native, "ask:for:", ask, "q@:@:");
    ADD_METHOD(native, "askOnThread:for:", ask_on_thread, "q@:@:");
    ADD_METHOD(native, "keepAsking:for:", keep_asking, "Q@:@:");
    ADD_METHOD(native, "stop:", stop, "q@:Q");
    ADD_METHOD(native, "stopAtExit:", stop_at_exit, "v@:Q");
    ADD_METHOD(native, "exitThread", exit_thread, "v@:");
    ADD_METHOD(native, "askInChild:for:", ask_in_child, "q@:@:");
    ADD_METHOD(native, "insideAnother", autoreleased, "{?=^v}@:");
    ADD_METHOD(native, "inside", plain_init, "^v@:");
    ADD_METHOD(native, "catchFrom:for:", catch_from, "@@:@:");
    ADD_METHOD(native, "errnoAfter:for:", errno_after, "i@:@:");
    ADD_METHOD(native, "readByte:", read_byte, "q@:i");
    ADD_METHOD(native, "apply:to:", apply, "q@:@?q");
    ADD_METHOD(native, "applyTyped:to:", apply, "q@:@?<q@?q>q");
    ADD_METHOD(native, "keep:", keep, "v@:@");
    ADD_METHOD(native, "kept", kept, "@@:");

    Protocol *scale = objc_allocateProtocol("Scale");
    protocol_addMethodDescription(scale, sel_getUid("weight"), "q@:", YES, YES);
    protocol_addMethodDescription(scale, sel_getUid("tare:"), "d@:d", NO, YES);
    objc_registerProtocol(scale);
}
