// Tracing follows fork and exec.
#include "check.h"
#include <sys/wait.h>
#include <unistd.h>

static int echo(METHOD, int value) { return value; }

static void split(METHOD) {
    int status = 0;
    if (fork() == 0) _exit(SEND(int, self, "echo:", 3));
    CHECK(wait(&status) > 0 && WEXITSTATUS(status) == 3);
}

static void replace(METHOD) { execl("/proc/self/exe", "children", "again", NULL); }

int main(int argc, UNUSED char **argv) {
    Class cls = make_class("NSObject", "C");
    ADD_CLASS_METHOD(cls, "echo:", echo, "i@:i");
    ADD_CLASS_METHOD(cls, "split", split, "v@:");
    ADD_CLASS_METHOD(cls, "replace", replace, "v@:");
    if (argc > 1) return SEND(int, cls, "echo:", 0);

    SEND(void, cls, "split");
    //> +[C split](C)
    //> +[C echo:](C, 3) = 3
    SEND(void, cls, "replace");
    //> +[C replace](C) <no return>
    //> +[C echo:](C, 0) = 0
    FAIL("exec failed");
}
