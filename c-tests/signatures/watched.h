// What watcher.c and the file that `objrt-signatures --watched` writes know of each other.

#ifndef WATCHED_H
#define WATCHED_H

#include <objc/blocks.h>
#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "values.h"

// What an encoding shows of a value: how it is passed; that it does not say; or neither.
enum trace { TOLD, DOUBTED, HIDDEN };

// A selector and an encoding that the method is given.
struct claim {
    const char *name, *selector, *types;
    size_t told;    // A handler must be able to read this many of the first arguments.
    size_t trusted; // Up to this many, what it is able to read must be right.
    enum trace result;
};

enum { CLAIMS = 5 };

typedef void caller_t(function_t function, void *receiver, void *selector, void *const *arguments,
                      void *result);

// A file in C has a `callee`. One in Objective-C++ has a `send`, and its methods are those of the
// class Compiled, where clang's encoding takes the place of the first claim's.
struct method {
    function_t callee; // Returns what callee_entered gives.
    caller_t *send;    // A message expression.
    caller_t *call;    // Calls `function`.
    function_t probe;  // Has the method's result and one argument, and calls probe_entered.
    const void *block; // The address of a block that names the first claim's told arguments.
    const struct type *result;
    size_t count;
    const struct type *const *arguments;
    struct claim claims[CLAIMS]; // The first is true.
};

// From the generated file.

extern const struct method methods[];
extern const size_t method_count;

// From the driver.

void *callee_entered(void *receiver, void *selector, void *const *arguments);
void block_entered(void *info, void *const *arguments, size_t count);
__attribute__((noreturn)) void probe_entered(void *argument);
void count_construction(void), count_destruction(void);
void check_member(const void *found, const void *expected);
extern void *witness;

#ifndef __cplusplus

struct global_block {
    void *isa;
    int flags, reserved;
    function_t invoke;
    const struct block_descriptor {
        unsigned long reserved, size;
        const char *types;
    } *descriptor;
};

// A pointer to a block, laid out as clang does one that is global and has a signature.
#define GLOBAL_BLOCK(name, function, types)                                                        \
    static void *const name = &(struct global_block) {                                             \
        _NSConcreteGlobalBlock, 1 << 28 | 1 << 30, 0, (function_t)function,                        \
            &(struct block_descriptor){0, sizeof(struct global_block), types}                      \
    }

#else
}

#import <objc/NSObject.h>

@interface Compiled : NSObject
@end

// The members of classes that hold a T first, and are passed by address.

#define DESTRUCTOR_MEMBERS(Name, T)                                                                \
    T held;                                                                                        \
    ~Name() { count_destruction(); }                                                               \
    T &value() { return held; }

#define COPIER_MEMBERS(Name, T)                                                                    \
    T held;                                                                                        \
    Name(const T &value) : held(value) { count_construction(); }                                   \
    Name(const Name &other) : Name(other.held) {}                                                  \
    T &value() { return held; }

#define POINTING_MEMBERS(Name, T)                                                                  \
    T held;                                                                                        \
    const void *itself = this;                                                                     \
    Name(const T &value) : held(value) { count_construction(); }                                   \
    Name(const Name &other) : Name(other.held) {}                                                  \
    ~Name() { value(), count_destruction(); }                                                      \
    T &value() { return check_member(itself, this), held; }

#define WEAK_MEMBERS(Name, T)                                                                      \
    T held;                                                                                        \
    __weak id object = (__bridge id)witness;                                                       \
    T &value() { return check_member((__bridge void *)object, witness), held; }

#endif

#endif
