// Logs every call of a class's methods, with arguments, results and nesting, and then stops.
#include <objc/objc-arc.h>
#include <objc/typed.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local int depth;
static int logged;

static long factorial(id self, SEL _cmd, long n) {
    return n < 2 ? 1 : n * OBJRT_SEND(long, self, _cmd, n - 1);
}

static long arrangements(id self, __attribute__((unused)) SEL _cmd, long items, long chosen) {
    return OBJRT_SEND(long, self, "factorial:", items) /
           OBJRT_SEND(long, self, "factorial:", items - chosen);
}

static void log_call(aspect_info_t *info, __attribute__((unused)) void *context) {
    char text[200];
    aspect_describeCall(info, text, sizeof text);
    printf("%*s%s\n", 2 * depth++, "", text);
    aspect_invokeOriginal(info);
    aspect_describeCall(info, text, sizeof text); // Now it ends with the result.
    printf("%*s%s\n", 2 * --depth, "", text);
    logged++;
}

static void start_logging(Class cls) {
    Method *methods = class_copyMethodList(cls, NULL);
    for (Method *method = methods; method && *method; method++) {
        aspect_error_t error;
        if (!aspect_hookClass(cls, method_getName(*method), AspectPositionInstead, log_call, NULL,
                              NULL, &error)) {
            fprintf(stderr, "not logged: %s\n", error.message);
        }
    }
    free(methods);
}

static void remove_all_hooks(Class cls) {
    aspect_hook_description_t *hooks = aspect_copyClassHookList(cls, NULL);
    for (int i = 0; hooks && hooks[i].token; i++) aspect_remove(hooks[i].token, NULL);
    free(hooks);
}

int main(void) {
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Counter", 0);
    OBJRT_ADD_METHOD(cls, "factorial:", factorial, long, long);
    OBJRT_ADD_METHOD(cls, "arrange:choosing:", arrangements, long, long, long);
    objc_registerClassPair(cls);
    id counter = class_createInstance(cls, 0);

    start_logging(cls);
    long loud = OBJRT_SEND(long, counter, "arrange:choosing:", 3L, 2L);
    remove_all_hooks(cls);
    long quiet = OBJRT_SEND(long, counter, "arrange:choosing:", 3L, 2L);

    objc_release(counter);
    return loud == 6 && quiet == 6 && logged == 5 ? 0 : 1;
}
