// Making and comparing values of the types that objrt-signatures writes. A type's filler writes each
// member and no padding, so run with all bits set it also gives the mask of the bits that a call
// must keep.

#ifndef VALUES_H
#define VALUES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_VALUE_SIZE = 128 };

// Room for any value, and for a guard after it.
typedef struct {
    unsigned char bytes[MAX_VALUE_SIZE + 64] __attribute__((aligned(64)));
} value_t;

typedef void (*function_t)(void);

struct pen;

struct type {
    const char *encoding;
    size_t size, align;
    void (*write)(void *value, struct pen *pen);
};

// A seed stands for one value of each type. This one stands for all zeros.
enum { ZEROS = 0 };

void make_value(const struct type *type, void *value, uint64_t seed);

// Ignores padding.
bool is_value(const struct type *type, const void *value, uint64_t seed);

// From the driver. The runtime may follow these pointers, so they must be real.
enum sample { SAMPLE_OBJECT, SAMPLE_BLOCK, SAMPLE_CLASS, SAMPLE_SELECTOR, SAMPLE_STRING };
const void *sample_pointer(enum sample sort, uint64_t choice);

// For the generated file.

#ifdef __FLT16_MANT_DIG__
typedef _Float16 half;
#define HALF " "
#else
typedef short half;
#define HALF "s"
#endif

#define UNUSED __attribute__((unused))

#define FILLER(T)                                                                                  \
    __attribute__((noinline, unused)) static void T##_fill(T *v UNUSED, struct pen *pen UNUSED)

#define CHECK_LAYOUT(T, size, align)                                                               \
    _Static_assert(sizeof(T) == size && _Alignof(T) == align, "the layout of " #T)

#define DESCRIBE(T, encoding)                                                                      \
    _Static_assert(sizeof(T) <= MAX_VALUE_SIZE, "the size of " #T);                                \
    UNUSED static void T##_write(void *value, struct pen *pen) { T##_fill((T *)value, pen); }      \
    UNUSED static const struct type T##_type = {encoding, sizeof(T), _Alignof(T), T##_write}

#define CALLER(name)                                                                               \
    static void name(function_t function UNUSED, void *first, void *second UNUSED,                 \
                     void *const *arguments UNUSED, void *result UNUSED)

typedef void filler_t(void *value, size_t size, struct pen *pen);

filler_t fill_bytes, fill_bool, fill_long_doubles;
filler_t fill_object, fill_block, fill_class, fill_selector, fill_string;
unsigned __int128 next_bits(struct pen *pen);

extern const struct type array_parameter_type, void_type;

#endif
