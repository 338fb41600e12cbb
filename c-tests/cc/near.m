// Sends through the image's own copy of the hit path. Link it with --wrap for each __objrt_far_
// function, so that it can count the sends that reach the library. With the argument "far", all must.
#import <objc/NSObject.h>
#include <dlfcn.h>
#include <objc/aspects.h>
#include <stdint.h>

#include "check.h"

typedef struct { long words[4]; } Large;
typedef long (*Send)(id, SEL, long, long, long, long);

static long far_sends;
static BOOL is_far;

#define COUNT_FAR(type, name)                                      \
    type __real_##name(void *, SEL, long, long, long, long);       \
    type __wrap_##name(void *to, SEL sel, long a, long b, long c, long d) { \
        far_sends++;                                               \
        return __real_##name(to, sel, a, b, c, d);                 \
    }
COUNT_FAR(long, __objrt_far_msgSend)
COUNT_FAR(long, __objrt_far_msgSendSuper2)
#ifdef __x86_64__
COUNT_FAR(Large, __objrt_far_msgSend_stret)
#endif

// With --wrap for this too, the library seems to have another layout.
const uint64_t __wrap___objrt_cache_layout = 0;

// The expression has this value when the caches are cold, and again when its `sends` sends hit.
#define CHECK_SENDS(expression, value, sends)                    \
    do {                                                         \
        CHECK_EQUAL(expression, value);                          \
        long before = far_sends;                                 \
        CHECK_EQUAL(expression, value);                          \
        CHECK_EQUAL(far_sends - before, is_far ? (sends) : 0);   \
    } while (0)

@interface Digits : NSObject
@end

@implementation Digits
- (long)a:(long)a b:(long)b c:(long)c d:(long)d { return a * 1000 + b * 100 + c * 10 + d; }
@end

@interface Heir : Digits {
  @public
    long offset;
}
@end

@implementation Heir
- (long)a:(long)a b:(long)b c:(long)c d:(long)d { return [super a:a b:b c:c d:d] + offset; }
@end

@interface Maker : NSObject
@end

@implementation Maker
- (Large)large:(long)last { return (Large){{1, 2, 3, last}}; }
@end

@interface Relay : NSObject
@end

@implementation Relay
- (id)forwardingTargetForSelector:(SEL)sel { return sel == @selector(large:) ? [Maker new] : nil; }
@end

static long own_offset(Heir *self, UNUSED SEL sel) { return self->offset; }
static long first(METHOD, long a) { return a; }
static long own_selector(METHOD) { return (long)sel_getName(_cmd); }
static void count(UNUSED aspect_info_t *info, void *calls) { ++*(long *)calls; }

// Among so many selectors, some are not in their first choice of bucket.
static void check_collisions(void) {
    Class cls = make_class("NSObject", "Crowded");
    id crowded = class_createInstance(cls, 0);
    SEL selectors[300];
    for (int i = 0; i < 300; i++) {
        char name[20];
        snprintf(name, sizeof name, "method%d", i);
        selectors[i] = sel_registerName(name);
        ADD_METHOD(cls, name, own_selector, "q@:");
    }
    for (int i = 0; i < 900; i++)
        CHECK_EQUAL(((Send)objc_msgSend)(crowded, selectors[i % 300], 0, 0, 0, 0),
                    sel_getName(selectors[i % 300]));
}

int main(int argc, char **argv) {
    is_far = argc > 1 && !strcmp(argv[1], "far");
    SEL sel = @selector(a:b:c:d:);
    Digits *digits = [Digits new];
    Heir *heir = [Heir new];
    heir->offset = 10000;
    CHECK_SENDS([digits a:1 b:2 c:3 d:4], 1234, 1);
    CHECK_SENDS([heir a:1 b:2 c:3 d:4], 11234, 2);

    // Hooks and swizzling take effect at once, and the sends stay near.
    long calls = 0;
    aspect_token_t token = aspect_hookClass(Digits.class, sel, AspectPositionAfter, count, &calls, NULL, NULL);
    CHECK_SENDS([digits a:1 b:2 c:3 d:4], 1234, 1);
    CHECK_SENDS([heir a:1 b:2 c:3 d:4], 11234, 2);
    CHECK(aspect_remove(token, NULL));
    CHECK_SENDS([digits a:1 b:2 c:3 d:4], 1234, 1);
    CHECK_EQUAL(calls, 4);
    CHECK(aspect_hookObject(digits, sel, AspectPositionBefore, count, &calls, NULL, NULL));
    CHECK_SENDS([digits a:1 b:2 c:3 d:4], 1234, 1);
    CHECK_EQUAL(calls, 6);
    method_setImplementation(class_getInstanceMethod(Digits.class, sel), (IMP)first);
    CHECK_SENDS([digits a:1 b:2 c:3 d:4], 1, 1);
    method_setImplementation(class_getInstanceMethod(Digits.class, sel), (IMP)own_offset);
    CHECK_SENDS([heir a:1 b:2 c:3 d:4], 20000, 2);

    // On AArch64 these go through objc_msgSend, whose counting wrapper would lose the result's address.
#ifdef __x86_64__
    Maker *maker = [Maker new], *relay = (id)[Relay new];
    CHECK_SENDS([maker large:7].words[3], 7, 1);
    for (int i = 0; i < 3; i++) CHECK_EQUAL([relay large:i].words[3], i);
#endif

    // What the copy leaves to the library.
    Digits *nobody = nil;
    CHECK_EQUAL([nobody a:1 b:2 c:3 d:4], 0);
    CHECK_EQUAL(((Send)objc_msgSend)(heir, NULL, 1, 2, 3, 4), 0);
    Class small = make_class("NSObject", "Small");
    ADD_METHOD(small, "a:b:c:d:", first, "q@:qqqq");
    CHECK(objc_registerSmallObjectClass_np(small, 5));
    for (int i = 0; i < 3; i++) CHECK_EQUAL([(Digits *)(uintptr_t)0x15 a:i b:0 c:0 d:0], i);
    check_collisions();

    // The library's own is still the one that a look-up by name gives.
    Send exported = (Send)dlsym(RTLD_DEFAULT, "objc_msgSend");
    Send volatile own = (Send)objc_msgSend;
    CHECK(own == (Send)objc_msgSend && exported && exported != own);
    CHECK_EQUAL(exported(heir, sel, 0, 0, 0, 0), own(heir, sel, 0, 0, 0, 0));
    puts("hello");
}
