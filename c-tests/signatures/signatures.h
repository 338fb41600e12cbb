// What driver.c and the file that objrt-signatures writes know of each other.

#ifndef SIGNATURES_H
#define SIGNATURES_H

#include "values.h"

enum { MAX_ARGUMENTS = 16 };

// Every function but `produce` takes two pointers before the arguments: a receiver and a selector,
// a block and a receiver, and so on.
struct signature {
    const char *method_types;
    const char *argument_types;
    // Calls `function` as compiled C calls one of this signature.
    void (*call)(function_t function, void *first, void *second, void *const *arguments,
                 void *result);
    function_t callee;  // Returns what callee_entered gives.
    function_t hook;    // Calls hook_block_entered, and returns nothing.
    function_t produce; // Takes nothing, and returns what next_result gives.
    const struct type *result;
    size_t count;
    const struct type *arguments[MAX_ARGUMENTS + 1];
};

// From the generated file.

extern const struct signature signatures[];
extern const size_t signature_count;

// From the driver.

void *callee_entered(void *first, void *second, void *const *arguments);
void hook_block_entered(void *block, void *info, void *const *arguments);
void *next_result(void);
void check_widening(int as_passed, int as_stored);

// clang's optimised code takes the whole register for the argument, trusting the caller to have
// extended it.
#define CHECK_WIDENING(a) check_widening(a, *(volatile __typeof__(a) *)&a)

#endif
