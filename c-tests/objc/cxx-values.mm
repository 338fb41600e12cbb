// An instance of a C++ template may travel by address, which its encoding does not show. Hooks
// refuse it, unless it is a result that goes to memory either way.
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
+ (void)take:(Owner<long[4]>)owner { (void)owner; }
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
    SEL refused[] = {@selector(small), @selector(wrapped), @selector(take:)};
    for (SEL sel : refused) {
        CHECK(!hook(sel) && error.code == AspectErrorUnsupportedSignature);
        CHECK(strstr(error.message, "C++ template"));
    }
    Owner<long> owner{5};
    CHECK(hook(@selector(large)) && hook(@selector(point:)));
    CHECK([Maker large].value[3] == 4 && [Maker point:owner].owner == &owner);
    CHECK_EQUAL(calls, 2);
}
