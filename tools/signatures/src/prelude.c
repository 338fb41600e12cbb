// Making and comparing values. A type's filler writes each member and no padding, so run with
// all bits set it also gives the mask of the bits that a call must keep.

#include "signatures.h"

#include <float.h>
#include <string.h>

#ifdef __FLT16_MANT_DIG__
typedef _Float16 half;
#define HALF " "
#else
typedef short half;
#define HALF "s"
#endif

struct pen {
    bool masking;
    uint64_t state;
};

#define UNUSED __attribute__((unused))
#define OUTLINED __attribute__((noinline, unused))

#define FILLER(T) OUTLINED static void T##_fill(T *v UNUSED, struct pen *pen UNUSED)

#define DESCRIBE(T, encoding, size, align)                                                         \
    _Static_assert(sizeof(T) == size && _Alignof(T) == align, "the layout of " #T);                \
    _Static_assert(size <= MAX_VALUE_SIZE, "the size of " #T);                                     \
    UNUSED static void T##_write(void *value, struct pen *pen) { T##_fill(value, pen); }           \
    UNUSED static const struct type T##_type = {encoding, sizeof(T), _Alignof(T), T##_write}

#define CALLER(name)                                                                               \
    static void name(function_t function, void *first, void *second,                               \
                     void *const *arguments UNUSED, void *result UNUSED)

// clang's optimised code takes the whole register for the argument, trusting the caller to have
// extended it.
#define CHECK_WIDENING(a) check_widening(a, *(volatile __typeof__(a) *)&a)

// SplitMix64.
static uint64_t next_word(struct pen *pen) {
    if (pen->masking) return UINT64_MAX;
    uint64_t word = pen->state += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

OUTLINED static unsigned __int128 next_bits(struct pen *pen) {
    unsigned __int128 high = next_word(pen);
    return high << 64 | next_word(pen);
}

OUTLINED static void fill_bytes(void *value, size_t size, struct pen *pen) {
    for (size_t i = 0; i < size; i++) ((unsigned char *)value)[i] = next_word(pen);
}

static void fill_bool(void *value, size_t size, struct pen *pen) {
    memset(value, pen->masking ? 0xff : next_word(pen) & 1, size);
}

static void fill_long_doubles(void *value, size_t size, struct pen *pen) {
    size_t significant = LDBL_MANT_DIG == 64 ? 10 : sizeof(long double);
    for (size_t offset = 0; offset < size; offset += sizeof(long double)) {
        long double number = (int64_t)next_word(pen) / 7.0L;
        if (pen->masking) memset(&number, 0xff, sizeof number);
        memcpy((char *)value + offset, &number, significant);
    }
}

// The runtime may follow these pointers, so they must be real.
#define SAMPLE_FILLER(name, sort)                                                                  \
    static void name(void *value, size_t size, struct pen *pen) {                                  \
        const void *pointer = pen->masking ? (void *)-1 : sample_pointer(sort, next_word(pen));    \
        memcpy(value, &pointer, size);                                                             \
    }

SAMPLE_FILLER(fill_object, SAMPLE_OBJECT)
SAMPLE_FILLER(fill_block, SAMPLE_BLOCK)
SAMPLE_FILLER(fill_class, SAMPLE_CLASS)
SAMPLE_FILLER(fill_selector, SAMPLE_SELECTOR)
SAMPLE_FILLER(fill_string, SAMPLE_STRING)

static void write_address(void *value, struct pen *pen) { fill_bytes(value, sizeof(void *), pen); }
static void write_nothing(void *value UNUSED, struct pen *pen UNUSED) {}

UNUSED static const struct type array_parameter_type = {"^v", sizeof(void *), _Alignof(void *),
                                                        write_address};
UNUSED static const struct type void_type = {"v", 0, 1, write_nothing};

void make_value(const struct type *type, void *value, uint64_t seed) {
    memset(value, 0, type->size);
    if (seed != ZEROS) type->write(value, &(struct pen){.state = seed});
}

bool is_value(const struct type *type, const void *value, uint64_t seed) {
    value_t expected, mask = {{0}};
    make_value(type, &expected, seed);
    type->write(&mask, &(struct pen){.masking = true});
    for (size_t i = 0; i < type->size; i++) {
        if ((((const unsigned char *)value)[i] ^ expected.bytes[i]) & mask.bytes[i]) return false;
    }
    return true;
}
