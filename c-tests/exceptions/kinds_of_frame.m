// One call site throws again and again, below frames of every kind and to different handlers.
#include "tracked.h"
#include <alloca.h>

@interface Other : Tracked
@end
@implementation Other
@end

#define FRAME __attribute__((noinline)) static void
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

enum { KINDS = 7, DEPTH = 4 };

static Class thrown_class;
static int cleanups, finals, others;

static void descend(unsigned path, int depth);

FRAME plain(unsigned path, int depth) {
    descend(path, depth);
    KEEP(0);
}

FRAME of_varying_size(unsigned path, int depth) {
    char *room = (char *)alloca(16 + path % 500);
    KEEP(room);
    descend(path, depth);
    KEEP(room);
}

FRAME realigned(unsigned path, int depth) {
    __attribute__((aligned(256))) char room[5000];
    KEEP(room);
    descend(path, depth);
    KEEP(room);
}

static void count_cleanup(int *step) { cleanups += *step; }

FRAME with_cleanup(unsigned path, int depth) {
    __attribute__((cleanup(count_cleanup), unused)) int step = 1;
    descend(path, depth);
}

FRAME with_finally(unsigned path, int depth) {
    @try {
        descend(path, depth);
    } @finally {
        finals++;
    }
}

FRAME catching_other(unsigned path, int depth) {
    @try {
        descend(path, depth);
    } @catch (Other *other) {
        others++;
        @throw [Problem make];
    }
}

static int compare(const void *key, const void *element) {
    descend(*(const unsigned *)key, *(const int *)element);
    return 0;
}

FRAME through_c_library(unsigned path, int depth) {
    static __typeof__(&bsearch) volatile search = bsearch;
    KEEP(search(&path, &depth, 1, sizeof depth, compare));
}

static void (*const FRAMES[KINDS])(unsigned, int) = {
    with_cleanup, with_finally, catching_other, plain, of_varying_size, realigned, through_c_library};

static void descend(unsigned path, int depth) {
    if (depth == 0) @throw [thrown_class make];
    FRAMES[path % KINDS](path / KINDS, depth - 1);
}

static void every_path(void) {
    for (unsigned path = 0; path < KINDS * KINDS * KINDS * KINDS; path++) {
        int met[KINDS] = {0}, is_other = path % 2;
        for (unsigned rest = path, level = 0; level < DEPTH; level++, rest /= KINDS) met[rest % KINDS]++;
        thrown_class = is_other ? [Other class] : [Problem class];
        cleanups = finals = others = 0;
        if (is_other && !met[2])
            CHECK_THROWS(Other, descend(path, DEPTH));
        else
            CHECK_THROWS(Problem, descend(path, DEPTH));
        CHECK(cleanups == met[0] && finals == met[1] && others == (is_other && met[2]));
    }
}

int main(void) { RUN(every_path); }
