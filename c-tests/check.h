// What the C tests share: assertions, typed sends, and short ways to build a class.
#ifndef CHECK_H
#define CHECK_H

#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A method's first two parameters, which many a method has no use for.
#define METHOD __attribute__((unused)) id self, __attribute__((unused)) SEL _cmd
#define UNUSED __attribute__((unused))

#define FAIL(...)                                       \
    do {                                                \
        fprintf(stderr, "%s:%d: ", __FILE__, __LINE__); \
        fprintf(stderr, __VA_ARGS__);                   \
        fputc('\n', stderr);                            \
        exit(1);                                        \
    } while (0)

#define CHECK(...)                                            \
    do {                                                      \
        if (!(__VA_ARGS__)) FAIL("failed: %s", #__VA_ARGS__); \
    } while (0)

#define CHECK_EQUAL(actual, expected)                                             \
    do {                                                                          \
        long long got_ = (long long)(actual), wanted_ = (long long)(expected);    \
        if (got_ != wanted_) FAIL("%s is %lld, not %lld", #actual, got_, wanted_); \
    } while (0)

#define CHECK_TEXT(actual, expected)                                                  \
    do {                                                                              \
        const char *got_ = (actual), *wanted_ = (expected);                           \
        if (!got_ || strcmp(got_, wanted_))                                           \
            FAIL("%s is \"%s\", not \"%s\"", #actual, got_ ? got_ : "NULL", wanted_); \
    } while (0)

// The reason for this thread's last failure mentions `part`.
#define CHECK_ERROR(part)                                                          \
    do {                                                                           \
        const char *reason_ = objrt_lastError();                                   \
        if (!reason_ || !strstr(reason_, part))                                    \
            FAIL("the error \"%s\" lacks \"%s\"", reason_ ? reason_ : "NULL", part); \
    } while (0)

// SEND(long, obj, "add:", 1L): the arguments must have the types of the method's parameters.
#define SEND(type, receiver, name, ...)                                 \
    ((type(*)(id, SEL __VA_OPT__(, TYPES_OF(__VA_ARGS__))))objc_msgSend)( \
        (id)(receiver), sel_registerName(name) __VA_OPT__(, __VA_ARGS__))

#define TYPES_OF(...) FIFTH(__VA_ARGS__, TYPES_4, TYPES_3, TYPES_2, TYPES_1, )(__VA_ARGS__)
#define FIFTH(a, b, c, d, e, ...) e
#define TYPES_1(a) __typeof__(a)
#define TYPES_2(a, ...) __typeof__(a), TYPES_1(__VA_ARGS__)
#define TYPES_3(a, ...) __typeof__(a), TYPES_2(__VA_ARGS__)
#define TYPES_4(a, ...) __typeof__(a), TYPES_3(__VA_ARGS__)

// A registered class; a root class if `superclass` is NULL.
static inline Class make_class(const char *superclass, const char *name) {
    Class cls = objc_allocateClassPair(superclass ? objc_getClass(superclass) : Nil, name, 0);
    if (!cls) FAIL("%s", objrt_lastError());
    objc_registerClassPair(cls);
    return cls;
}

#define ADD_METHOD(cls, name, function, types) \
    CHECK(class_addMethod(cls, sel_registerName(name), (IMP)(function), types))

#define ADD_CLASS_METHOD(cls, name, function, types) \
    ADD_METHOD(object_getClass((id)(cls)), name, function, types)

#endif
