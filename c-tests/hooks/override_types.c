// A block gets an override's numbers in its own types. If it cannot have an override's arguments at
// all, stderr is told once.
#include "literal.h"
#include "trail.h"
#include <unistd.h>

static struct { long wide; signed char narrow; bool flag; double real; } seen;

static void body(METHOD) { note("body"); }

static void veto(UNUSED Literal *block, UNUSED id info, long wide, signed char narrow, bool flag, double real) {
    note("veto");
    seen.wide = wide, seen.narrow = narrow, seen.flag = flag, seen.real = real;
}

static id instance_with(const char *name, const char *types) {
    Class cls = make_class("Base", name);
    ADD_METHOD(cls, "a:b:c:d:", body, types);
    return SEND(id, SEND(id, cls, "new"), "autorelease");
}

int main(void) {
    void *pool = objc_autoreleasePoolPush();
    Class base = make_class("NSObject", "Base");
    ADD_METHOD(base, "a:b:c:d:", body, "v@:qcBd");
    CHECK(aspect_hookClassWithBlock(base, SELECTOR("a:b:c:d:"), INSTEAD | AspectOptionOverrides,
                                    BLOCK(veto, "v@?@qcBd", NULL), NULL));

    // The upper half of an int's register may hold anything.
    SEND(void, instance_with("Signed", "v@:iqif"), "a:b:c:d:", 0x12345678fffffffbL, -3L, 256, 1.5f);
    CHECK_TRAIL("veto");
    CHECK(seen.wide == -5 && seen.narrow == -3 && seen.flag == 1 && seen.real == 1.5);
    SEND(void, instance_with("Unsigned", "v@:ICcd"), "a:b:c:d:", 0xfffffffbU, (unsigned char)255, (char)0, 2.5);
    CHECK_TRAIL("veto");
    CHECK(seen.wide == 0xfffffffbL && seen.narrow == -1 && seen.flag == 0 && seen.real == 2.5);

    id unfit = instance_with("Unfit", "v@:@cBd");
    FILE *log = tmpfile();
    int saved = dup(STDERR_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    for (int i = 0; i < 2; i++) SEND(void, unfit, "a:b:c:d:", unfit, (char)0, (bool)0, 0.0);
    dup2(saved, STDERR_FILENO);
    CHECK_TRAIL("body body");
    char line[256];
    rewind(log);
    CHECK(fgets(line, sizeof line, log) && strstr(line, "skipped for -[Unfit a:b:c:d:]"));
    CHECK(!fgets(line, sizeof line, log));
    fclose(log);
    objc_autoreleasePoolPop(pool);
}
