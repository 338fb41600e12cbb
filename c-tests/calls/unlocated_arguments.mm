// A method is hooked although some of its arguments cannot be located. Reading or setting one of
// those fails with a reason, and a block that names one is refused.
#include "arrangements.h"
#import <objc/NSObject.h>

template <class T> struct Owner {
    T value;
    ~Owner() {}
};
struct __attribute__((packed)) Header {
    char kind;
    long length;
};
typedef float Vector __attribute__((vector_size(16)));

@interface Taker : NSObject
@end
@implementation Taker
- (long)first:(long)first owner:(Owner<long>)owner { return first + owner.value; }
- (long)first:(long)first header:(Header)header { return first + header.length; }
- (long)first:(long)first vector:(Vector)vector { return first + vector[3]; }
@end

static Taker *taker;

static void try_each_argument(aspect_info_t *info, void *letter) {
    long first;
    char buffer[64] = "untouched";
    CHECK(aspect_getArgument(info, 2, &first) && first == 1);
    CHECK(!aspect_remove(0, NULL) && !aspect_getArgument(info, 3, buffer));
    CHECK_ERROR("argument");
    CHECK_TEXT(buffer, "untouched");
    CHECK(!aspect_remove(0, NULL) && !aspect_setArgument(info, 3, buffer));
    CHECK_ERROR("argument");
    char line[256];
    CHECK(aspect_describeCall(info, line, sizeof line) > 0 && strstr(line, "first:"));
    watch(info, letter);
}

static void check_method(const char *name, id naming_both, long (^call)(void)) {
    SEL sel = sel_registerName(name);
    FOR_EACH_ARRANGEMENT(letters) {
        struct hooks hooks = install(taker, name, letters, try_each_argument);
        CHECK(call() == 3 && take_runs() == hooks.count);
        uninstall(hooks);
    }

    aspect_error_t error;
    CHECK(!aspect_hookObjectWithBlock(taker, sel, AspectPositionBefore, naming_both, &error));
    CHECK(error.code == AspectErrorIncompatibleBlockSignature ||
          error.code == AspectErrorUnsupportedSignature);
    __block long seen = 0;
    id naming_the_first = ^(UNUSED id info, long first) { seen = first; };
    aspect_token_t token = aspect_hookObjectWithBlock(taker, sel, 0, naming_the_first, NULL);
    CHECK(call() == 3 && seen == 1 && aspect_remove(token, NULL));
}

int main() {
    taker = [Taker new];
    check_method("first:owner:", ^(id, long, Owner<long>) {}, ^{ return [taker first:1 owner:{2}]; });
    check_method("first:header:", ^(id, long, Header) {}, ^{ return [taker first:1 header:{0, 2}]; });
    check_method("first:vector:", ^(id, long, Vector) {},
                 ^{ return [taker first:1 vector:Vector{0, 0, 0, 2}]; });
}
