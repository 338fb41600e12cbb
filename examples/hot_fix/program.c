// Loads a fix into a running program, and takes it back. The argument is the library of fix.c.
#include <dlfcn.h>
#include <objc/objc-arc.h>
#include <objc/typed.h>
#include <stdio.h>

static BOOL is_leap(__attribute__((unused)) id self, __attribute__((unused)) SEL _cmd, int year) {
    return year % 4 == 0;
}

// Runs when the hook is gone and no thread is in the fix any more, so its code can go.
static void unload(void *library) { dlclose(library); }

static aspect_token_t load_fix(const char *path, const char *handler, Class cls, SEL sel) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return 0;
    }
    aspect_error_t error;
    aspect_handler_t fix = (aspect_handler_t)dlsym(library, handler);
    aspect_token_t token =
        aspect_hookClass(cls, sel, AspectPositionInstead, fix, library, unload, &error);
    if (!token) {
        fprintf(stderr, "%s\n", error.message);
        unload(library);
    }
    return token;
}

static BOOL ask(const char *when, id calendar, int year) {
    BOOL answer = OBJRT_SEND(BOOL, calendar, "isLeapYear:", year);
    printf("%-10s %d is %s year\n", when, year, answer ? "a leap" : "a common");
    return answer;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s path/to/fix.so\n", argv[0]);
        return 2;
    }
    SEL sel = sel_registerName("isLeapYear:");
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Calendar", 0);
    OBJRT_ADD_METHOD(cls, sel, is_leap, BOOL, int);
    objc_registerClassPair(cls);
    id calendar = class_createInstance(cls, 0);

    bool was_wrong = ask("shipped:", calendar, 2100);
    aspect_token_t fix = load_fix(argv[1], "fix_leap_year", cls, sel);
    bool is_fixed = !ask("fixed:", calendar, 2100) && ask("fixed:", calendar, 2024);
    aspect_remove(fix, NULL);
    bool is_back = ask("reverted:", calendar, 2100);
    bool is_unloaded = !dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD);

    objc_release(calendar);
    return was_wrong && is_fixed && is_back && is_unloaded ? 0 : 1;
}
