// The line to objrt-test, whose end is crates/test/src/run/host.rs. An event is four strings, each
// ended by a zero: its kind, a file, a number and a text.

#include "host.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

// Above the descriptors that a test may take to be free.
enum { LOWEST_DESCRIPTOR = 200 };

static int channel = -1;
static pid_t host;

void openChannel(void) {
    host = getpid();
    channel = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, LOWEST_DESCRIPTOR);
    if (channel < 0) channel = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
}

bool hasChannel(void) { return host == getpid(); }

bool isForkedChild(void) { return host && !hasChannel(); }

static void sendAll(struct iovec *parts, size_t count) {
    while (count) {
        struct msghdr message = {.msg_iov = parts, .msg_iovlen = count};
        ssize_t sent = sendmsg(channel, &message, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0) _exit(1);
        for (; count && (size_t)sent >= parts->iov_len; parts++, count--) sent -= parts->iov_len;
        if (count) *parts = (struct iovec){(char *)parts->iov_base + sent, parts->iov_len - sent};
    }
}

void tell(const char *kind, const char *file, uintptr_t number, const char *text) {
    char digits[24] = "", *first = digits + sizeof digits - 1;
    do *--first = '0' + number % 10;
    while (number /= 10);

    const char *fields[] = {kind, file ?: "", first, text ?: ""};
    struct iovec parts[4];
    for (int i = 0; i < 4; i++) parts[i] = (struct iovec){(char *)fields[i], strlen(fields[i]) + 1};
    sendAll(parts, 4);
}

bool ask(const char *kind, const char *file, uintptr_t number, const char *text) {
    tell(kind, file, number, text);
    char answer;
    ssize_t size;
    do size = read(channel, &answer, 1);
    while (size < 0 && errno == EINTR);
    if (size != 1) _exit(1);
    return answer;
}
