// A message that nothing handles is reported, unless the program installs a handler.
#include "hooks/trail.h"
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static id last_receiver;

static void go_on(id receiver, SEL sel) {
    last_receiver = receiver;
    note(sel_getName(sel));
}

static id signature(METHOD, UNUSED SEL sel) { return objrt_signatureWithTypes("q@:"); }

static void check_aborts(id receiver, const char *report) {
    int ends[2], status;
    CHECK(!pipe(ends));
    pid_t child = fork();
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(ends[1], STDERR_FILENO);
        SEND(void, receiver, "odd");
        _exit(0);
    }
    close(ends[1]);
    char text[1024] = {0};
    FILE *errors = fdopen(ends[0], "r");
    CHECK(fread(text, 1, sizeof text - 1, errors));
    fclose(errors);
    CHECK(waitpid(child, &status, 0) == child);
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    if (!strstr(text, report)) FAIL("reported: %s", text);
}

int main(void) {
    Class cls = make_class("NSObject", "Thing"), root = make_class(NULL, "Root");
    Class signer = make_class("NSObject", "Signer");
    ADD_METHOD(signer, "methodSignatureForSelector:", signature, "@@::");
    // Static, so that a child that aborts has lost nothing.
    static id receivers[5];
    Class classes[] = {cls, root, signer, make_class("NSProxy", "Proxy")};
    for (int i = 0; i < 4; i++) receivers[i] = class_createInstance(classes[i], 0);
    receivers[4] = (id)cls;
    const char *reports[] = {
        "-[Thing odd]: unrecognized selector sent to instance 0x",
        "-[Root odd]: unrecognized selector sent to instance 0x",
        "-[Signer odd]: unrecognized selector sent to instance 0x",
        "-[Proxy odd]: unrecognized selector sent to instance 0x",
        "+[Thing odd]: unrecognized selector sent to class 0x",
    };
    for (int i = 0; i < 5; i++) {
        CHECK(!objrt_setUnrecognizedSelectorHandler(go_on));
        CHECK_EQUAL(SEND(long, receivers[i], "odd"), 0);
        CHECK(last_receiver == receivers[i]);
        CHECK_TRAIL("odd");
        CHECK_ERROR(reports[i]);
        CHECK(objrt_setUnrecognizedSelectorHandler(NULL) == go_on);
        check_aborts(receivers[i], reports[i]);
    }
    for (int i = 0; i < 4; i++) object_dispose(receivers[i]);
}
