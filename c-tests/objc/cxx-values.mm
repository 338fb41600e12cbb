// An instance of a C++ template may travel by address, which its encoding does not show. Such a
// method is hooked all the same, and only reading the value is refused.
#import "objc-check.h"

template <class T> struct Owner {
    T value;
    ~Owner() {}
};
struct Wrapper { Owner<long> owner; };
struct Pointing { Owner<long> *owner; };

@interface Maker : NSObject
@end
@implementation Maker
+ (Owner<long>)small { return {1}; }
+ (Wrapper)wrapped { return {{1}}; }
+ (void)take:(Owner<long[4]>)owner { CHECK_EQUAL(owner.value[3], 4); }
+ (Owner<long[4]>)large { return {{1, 2, 3, 4}}; }
+ (Pointing)point:(Owner<long> &)owner { return {&owner}; }
@end

static int calls;
static aspect_error_t error;

static aspect_token_t hook(SEL sel) {
    auto count = [](aspect_info_t *info, void *) { calls += aspect_getInstance(info) == Maker.class; };
    return aspect_hookClass(object_getClass(Maker.class), sel, 0, count, NULL, NULL, &error);
}

int main() {
    CHECK(hook(@selector(small)) && hook(@selector(wrapped)) && hook(@selector(take:)));
    CHECK([Maker small].value == 1 && [Maker wrapped].owner.value == 1);
    auto read = [](aspect_info_t *info, void *) {
        long value[4];
        CHECK(!aspect_getArgument(info, 2, value) && strstr(objrt_lastError(), "C++ template"));
        calls++;
    };
    CHECK(aspect_hookClass(object_getClass(Maker.class), @selector(take:), 0, read, NULL, NULL, NULL));
    [Maker take:{{1, 2, 3, 4}}];
    Owner<long> owner{5};
    CHECK(hook(@selector(large)) && hook(@selector(point:)));
    CHECK([Maker large].value[3] == 4 && [Maker point:owner].owner == &owner);
    CHECK_EQUAL(calls, 6);
}
