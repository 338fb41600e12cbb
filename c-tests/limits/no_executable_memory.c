// IMPs are made in a process that may not make memory executable, or may map no more code at all.
#include "literal.h"
#include "subprocess.h"
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <objc/aspects.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

// Makes the system call fail whenever it asks for executable pages.
static void deny_code(unsigned call) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}

static long captured(struct literal *block) { return block->captured; }
static void count(UNUSED aspect_info_t *info, void *calls) { ++*(int *)calls; }

// Gives how many could be made, each of which works.
static long make_imps(long wanted) {
    Class cls = objc_getClass("NSObject");
    SEL self = sel_registerName("self");
    static int calls;
    CHECK(aspect_hookClass(cls, self, AspectPositionBefore, count, &calls, NULL, NULL));
    id object = class_createInstance(cls, 0);
    CHECK(((id(*)(id, SEL))class_getMethodImplementation(cls, self))(object, self) == object);
    CHECK_EQUAL(calls, 1);
    for (long made = 1; made < wanted; made++) {
        struct literal block = stack_literal((IMP)captured, made);
        IMP imp = imp_implementationWithBlock((id)&block);
        if (!imp) return made;
        CHECK_EQUAL(((long (*)(id, SEL))imp)(object, self), made);
    }
    return wanted;
}

static void with_code_from_files_only(void) {
    deny_code(SYS_mprotect);
    int lowest_free = dup(STDERR_FILENO);
    close(lowest_free);
    CHECK_EQUAL(make_imps(20000), 20000);
    CHECK_EQUAL(dup(STDERR_FILENO), lowest_free);
}

static void with_no_new_code(void) {
    deny_code(SYS_mprotect);
    deny_code(SYS_mmap);
    CHECK_EQUAL(make_imps(20000), 2048);
    CHECK_ERROR("not permitted");
}

int main(void) {
    struct ending endings[] = {run_subprocess(with_code_from_files_only), run_subprocess(with_no_new_code)};
    for (int i = 0; i < 2; i++)
        if (endings[i].status) FAIL("child %d ended with %#x: %s", i, endings[i].status, endings[i].report);
}
