// Counts the bytes that Debian's unar writes, and keeps it from extracting the file named in $VETO.
//
//     cc -shared -fPIC -Iinclude examples/trace/unar-veto.c -o veto.so
//     VETO=secret.txt objrt-trace --load veto.so -- unar archive.zip
//
// `objrt-trace --selector '*write*' --selector '*should*' -- unar archive.zip` shows what to hook.
#include <objc/aspects.h>
#include <objc/message.h>
#include <objc/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long long written;

// -[XADFileHandle writeBytes:(int)length fromBuffer:(const void *)buffer]
static void count(aspect_info_t *info, __attribute__((unused)) void *context) {
    int length;
    aspect_getArgument(info, 2, &length);
    written += length;
}

// -[Unarchiver simpleUnarchiver:shouldExtractEntryWithDictionary:to:(NSString *)path]
static void veto(aspect_info_t *info, void *name) {
    id path;
    aspect_getArgument(info, 4, &path);
    const char *text = ((const char *(*)(id, SEL))objc_msgSend)(path, sel_getUid("UTF8String"));
    const char *slash = text ? strrchr(text, '/') : NULL;
    if (!text || strcmp(slash ? slash + 1 : text, name) != 0) {
        aspect_invokeOriginal(info);
        return;
    }
    fprintf(stderr, "vetoed %s\n", (const char *)name);
    aspect_setReturnValue(info, &(BOOL){NO});
}

static void hook(const char *cls, const char *sel, unsigned position, aspect_handler_t handler,
                 void *context) {
    aspect_error_t error;
    if (!aspect_hookClass(objc_getClass(cls), sel_getUid(sel), position, handler, context, NULL,
                          &error)) {
        fprintf(stderr, "cannot hook -[%s %s]: %s\n", cls, sel, error.message);
        exit(1);
    }
}

static void report(void) { fprintf(stderr, "unar wrote %lld bytes\n", written); }

// Runs just before main, when the program's classes are there.
__attribute__((constructor)) static void start(void) {
    if (!objc_getClass("Unarchiver")) return; // Some other process, such as a shell around unar.
    hook("XADFileHandle", "writeBytes:fromBuffer:", AspectPositionAfter, count, NULL);
    if (getenv("VETO"))
        hook("Unarchiver", "simpleUnarchiver:shouldExtractEntryWithDictionary:to:",
             AspectPositionInstead, veto, getenv("VETO"));
    atexit(report);
}
