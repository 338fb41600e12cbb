// Any number of blocks can be IMPs, with any result, and none needs a writable, executable page.
#include "literal.h"
#include "race.h"

typedef struct { long a, b, c, d; } Big;

static double add(struct literal *block, id self, long x, double y) {
    return self ? block->captured + x + y : -1;
}

static Big big(struct literal *block, id self, long x) {
    return (Big){block->captured, (long)self, x, 4};
}

static bool is_writable_code(IMP imp) {
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps);
    unsigned long start, end;
    char modes[5];
    bool found = false;
    // An emulator or a checker has such pages of its own.
    while (fscanf(maps, "%lx-%lx %4s%*[^\n]", &start, &end, modes) == 3)
        if (is_native() || (start <= (uintptr_t)imp && (uintptr_t)imp < end))
            found |= modes[1] == 'w' && modes[2] == 'x';
    fclose(maps);
    return found;
}

int main(void) {
    Class cls = make_class("NSObject", "Host");
    id host = class_createInstance(cls, 0);
    SEL sel = sel_registerName("big:");
    struct literal block = stack_literal((IMP)big, 1);
    block.flags = LITERAL_RETURNS_IN_MEMORY;
    ADD_METHOD(cls, "big:", imp_implementationWithBlock((id)&block), "{Big=qqqq}@:q");
    Big got = ((Big(*)(id, SEL, long))objc_msgSend_stret)(host, sel, 3);
    CHECK(got.a == 1 && got.b == (long)host && got.c == 3 && got.d == 4);

    long count = is_native() ? 100000 : 5000;
    IMP *imps = calloc(count, sizeof(IMP));
    for (long i = 0; i < count; i++) {
        block = stack_literal((IMP)add, i);
        CHECK((imps[i] = imp_implementationWithBlock((id)&block)));
    }
    CHECK(!is_writable_code(imps[0]) && !is_writable_code(imps[count - 1]));
    ADD_METHOD(cls, "add::", imps[7], "d@:qd");
    CHECK(SEND(double, host, "add::", 2L, .5) == 9.5);

    id weak;
    objc_initWeak(&weak, imp_getBlock(imps[0]));
    for (long i = 0; i < count; i++) {
        CHECK_EQUAL(((struct literal *)imp_getBlock(imps[i]))->captured, i);
        CHECK(((double (*)(id, SEL, long, double))imps[i])(host, sel, 1, .5) == i + 1.5);
        CHECK(imp_removeBlock(imps[i]));
    }
    CHECK(!weak && !imp_getBlock(imps[0]) && !imp_removeBlock(imps[0]));
    CHECK(!imp_getBlock(abort) && !imp_removeBlock(abort));
    free(imps);
    objc_release(host);
}
