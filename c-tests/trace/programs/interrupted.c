// Signal handlers send a message that has been sent before, and the program prints how often.
//   new:  on threads that have sent none, inside malloc, on a small alternate stack, which has
//         ROOM bytes beyond what the kernel puts there
//   busy: on a thread that is sending the same message itself
//   jump: likewise, and the handler leaves by siglongjmp
#include "check.h"
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/time.h>

typedef struct { double seconds; const char *zone; long marks[40]; } Reading;

static id bell;
static SEL ring, echo;
static atomic_long rings;
static _Thread_local volatile sig_atomic_t is_in_handler, raises_in_malloc;
static volatile sig_atomic_t signals, is_jumping;
static sigjmp_buf landing;

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void __libc_free(void *);

static void enter_allocator(void) {
    if (is_in_handler) abort();
    if (raises_in_malloc) raises_in_malloc = 0, raise(SIGALRM);
}
void *malloc(size_t size) { return enter_allocator(), __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return enter_allocator(), __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return enter_allocator(), __libc_realloc(old, size); }
void free(void *old) { enter_allocator(), __libc_free(old); }

static double echo_value(METHOD, double value) { return value; }
static double ring_bell(METHOD, UNUSED id who, UNUSED SEL how, Reading reading) {
    return ((double (*)(id, SEL, double))objc_msgSend)(self, echo, reading.seconds) + 1;
}

static void send_ring(void) {
    static const Reading reading = {0.25, "UTC", {1}};
    CHECK(((double (*)(id, SEL, id, SEL, Reading))objc_msgSend)(bell, ring, bell, echo, reading) == 1.25);
    rings++;
}

static void on_signal(UNUSED int number) {
    is_in_handler = 1;
    send_ring();
    is_in_handler = 0;
    signals++;
    if (is_jumping) siglongjmp(landing, 1);
}

static void *allocate(UNUSED void *nothing) {
    size_t guard = getauxval(AT_PAGESZ), size = getauxval(AT_MINSIGSTKSZ) + ROOM;
    char *start = mmap(NULL, guard + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(start != MAP_FAILED && !mprotect(start, guard, PROT_NONE));
    CHECK(!sigaltstack(&(stack_t){.ss_sp = start + guard, .ss_size = size}, NULL));
    raises_in_malloc = 1;
    void *volatile memory = malloc(1);
    free(memory);
    return NULL;
}

static void set_timer(long microseconds) {
    CHECK(!setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, microseconds}}, NULL));
}

static void keep_busy(METHOD) {
    sigsetjmp(landing, 1);
    while (signals < 500) {
        int before = signals;
        set_timer(50);
        while (signals == before) send_ring();
    }
}

int main(UNUSED int argc, char **argv) {
    Class cls = make_class("NSObject", "Bell");
    ADD_METHOD(cls, "ring:::", ring_bell, "d@:@:{Reading=d*[40q]}");
    ADD_METHOD(cls, "echo:", echo_value, "d@:d");
    ADD_METHOD(cls, "keepBusy", keep_busy, "v@:");
    bell = class_createInstance(cls, 0), ring = sel_registerName("ring:::"), echo = sel_registerName("echo:");
    send_ring();
    CHECK(!sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, NULL));

    is_jumping = !strcmp(argv[1], "jump");
    if (!strcmp(argv[1], "new")) {
        for (int i = 0; i < 3; i++) {
            pthread_t thread;
            CHECK(!pthread_create(&thread, NULL, allocate, NULL) && !pthread_join(thread, NULL));
        }
        CHECK_EQUAL(signals, 3);
    } else {
        SEND(void, bell, "keepBusy");
    }
    printf("%ld\n", (long)rings);
}
