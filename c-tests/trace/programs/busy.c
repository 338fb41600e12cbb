// busy THREADS CALLS DEPTH: each thread of two processes sends `down:` CALLS times, to that depth.
#include "check.h"
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static int calls, depth;

static int down(METHOD, int left) { return left > 1 ? SEND(int, self, "down:", left - 1) + 1 : 1; }
static void other(METHOD) {}

static void *work(void *cls) {
    for (int i = 0; i < calls; i++) CHECK_EQUAL(SEND(int, cls, "down:", depth), depth);
    return NULL;
}

int main(UNUSED int argc, char **argv) {
    int count = atoi(argv[1]), status = 0;
    calls = atoi(argv[2]), depth = atoi(argv[3]);
    Class cls = make_class("NSObject", "Busy");
    ADD_CLASS_METHOD(cls, "down:", down, "i@:i");
    ADD_CLASS_METHOD(cls, "other", other, "v@:");
    ADD_METHOD(make_class("NSObject", "Odd"), "malformed:", other, "v@:{");
    SEND(void, cls, "other");

    pid_t child = fork();
    pthread_t threads[count];
    for (int i = 0; i < count; i++) CHECK(!pthread_create(&threads[i], NULL, work, cls));
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    SEND(void, cls, "other");
    CHECK(!child || (wait(&status) == child && status == 0));
}
