// Prints how much stack a level of recursion takes, after deep recursion, a long chain of deallocs,
// and recursion on a coroutine's small stack.
#include "check.h"
#include <sys/mman.h>
#include <ucontext.h>

enum { GUARD = 1 << 16, SMALL_STACK = 24 << 10, NODES = 20000 };

static Class cls;
static SEL down;
static char *frames[2];
static ucontext_t outside, inside;

static long descend(METHOD, long left) {
    if (left < 2) frames[left] = __builtin_frame_address(0);
    volatile long depth = left ? ((long (*)(id, SEL, long))objc_msgSend)(self, down, left - 1) + 1 : 0;
    return depth;
}

static void dealloc(METHOD) {
    objc_release(*(id *)object_getIndexedIvars(self));
    object_dispose(self);
}

static void coroutine(void) { CHECK_EQUAL(SEND(long, cls, "down:", 200L), 200); }

int main(void) {
    cls = make_class("NSObject", "Node"), down = sel_registerName("down:");
    ADD_CLASS_METHOD(cls, "down:", descend, "q@:q");
    ADD_METHOD(cls, "dealloc", dealloc, "v@:");
    CHECK_EQUAL(SEND(long, cls, "down:", 100000L), 100000);

    id head = nil;
    for (int i = 0; i < NODES; i++) {
        id node = class_createInstance(cls, sizeof(id));
        *(id *)object_getIndexedIvars(node) = head;
        head = node;
    }
    objc_release(head);

    char *start = mmap(NULL, GUARD + SMALL_STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(start != MAP_FAILED && !mprotect(start, GUARD, PROT_NONE) && !getcontext(&inside));
    inside.uc_stack = (stack_t){.ss_sp = start + GUARD, .ss_size = SMALL_STACK}, inside.uc_link = &outside;
    makecontext(&inside, coroutine, 0);
    CHECK(!swapcontext(&outside, &inside));
    printf("%td\n", frames[1] - frames[0]);
}
