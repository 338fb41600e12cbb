// What driver.c and the file that objrt-signatures writes know of each other.

#ifndef SIGNATURES_H
#define SIGNATURES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_ARGUMENTS = 16, MAX_VALUE_SIZE = 128 };

// Room for any value, and for a guard after it.
typedef struct {
    _Alignas(16) unsigned char bytes[MAX_VALUE_SIZE + 16];
} value_t;

typedef void (*function_t)(void);

struct pen;

struct type {
    const char *encoding;
    size_t size, align;
    void (*write)(void *value, struct pen *pen);
};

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

// A seed stands for one value of each type. This one stands for all zeros.
enum { ZEROS = 0 };

void make_value(const struct type *type, void *value, uint64_t seed);

// Ignores padding.
bool is_value(const struct type *type, const void *value, uint64_t seed);

// From the driver.

enum sample { SAMPLE_OBJECT, SAMPLE_BLOCK, SAMPLE_CLASS, SAMPLE_SELECTOR, SAMPLE_STRING };

const void *sample_pointer(enum sample sort, uint64_t choice);
void *callee_entered(void *first, void *second, void *const *arguments);
void hook_block_entered(void *block, void *info, void *const *arguments);
void *next_result(void);
void check_widening(int as_passed, int as_stored);

#endif
