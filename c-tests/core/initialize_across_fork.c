// A thread that forks inside +initialize goes on with it in the child, where new threads wait.
#include "check.h"
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t child;
static pthread_t sender;
static _Atomic int has_finished;

static void *send_first_message(void *cls) {
    SEND(id, cls, "self");
    CHECK(has_finished);
    return NULL;
}

static void initialize(METHOD) {
    child = fork();
    if (child == 0) {
        CHECK(!pthread_create(&sender, NULL, send_first_message, self));
        usleep(100000);
    }
    has_finished = 1;
}

int main(void) {
    Class cls = make_class("NSObject", "Forker");
    ADD_CLASS_METHOD(cls, "initialize", initialize, "v@:");
    SEND(id, cls, "self");
    if (child == 0) return pthread_join(sender, NULL);
    int status;
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    CHECK_EQUAL(status, 0);
}
