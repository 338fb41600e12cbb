// blocked CALL: the only thread waits in one system call, which only SIGUSR1 may end.
#define _GNU_SOURCE
#include "check.h"
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t is_woken;
static int ends[2];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static char bytes[1 << 20];

static void wake(UNUSED int signal) { is_woken = 1; }
static void leave(UNUSED int signal) { _exit(0); }
static void wait_inside(UNUSED int signal) { CHECK(pause() == -1 && is_woken); }

static int wait_in(const char *call) {
    sigset_t set;
    sigemptyset(&set);
    if (!strcmp(call, "read")) return read(ends[0], bytes, 1);
    if (!strcmp(call, "poll")) return poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 100000);
    if (!strcmp(call, "nanosleep")) return nanosleep(&(struct timespec){100, 0}, NULL);
    if (!strcmp(call, "epoll")) return epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, -1);
    if (!strcmp(call, "sigwaitinfo")) return sigaddset(&set, SIGUSR2), sigwaitinfo(&set, NULL);
    if (!strcmp(call, "recv")) {
        struct timeval timeout = {100, 0};
        CHECK(!setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout));
        return recv(ends[0], bytes, 1, 0);
    }
    if (!strcmp(call, "sigsuspend")) {
        sigset_t both = set;
        sigaddset(&both, SIGUSR1), sigaddset(&both, SIGUSR2), sigaddset(&set, SIGUSR2);
        sigprocmask(SIG_BLOCK, &both, NULL);
        raise(SIGUSR2);
        sigsuspend(&set);
        CHECK(!sigprocmask(SIG_BLOCK, NULL, &set) && sigismember(&set, SIGUSR1));
        CHECK(!sigpending(&set) && sigismember(&set, SIGUSR2));
        return -1;
    }
    if (!strcmp(call, "handler")) return signal(SIGUSR2, wait_inside), raise(SIGUSR2), -1;
    signal(SIGUSR1, leave);
    if (!strcmp(call, "write")) return write(ends[0], bytes, sizeof bytes);
    pthread_mutex_lock(&mutex);
    return pthread_mutex_lock(&mutex);
}

int main(UNUSED int argc, char **argv) {
    make_class("NSObject", "Blocked");
    CHECK(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = wake}, NULL);
    dprintf(1, "ready\n");
    CHECK(wait_in(argv[1]) == -1 && errno == EINTR && is_woken);
}
