// The fillers of the scalar types, and the values that seeds stand for.

#include "values.h"

#include <float.h>
#include <string.h>

struct pen {
    bool masking;
    uint64_t state;
};

// SplitMix64.
static uint64_t next_word(struct pen *pen) {
    if (pen->masking) return UINT64_MAX;
    uint64_t word = pen->state += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

unsigned __int128 next_bits(struct pen *pen) {
    unsigned __int128 high = next_word(pen);
    return high << 64 | next_word(pen);
}

void fill_bytes(void *value, size_t size, struct pen *pen) {
    for (size_t i = 0; i < size; i++) ((unsigned char *)value)[i] = next_word(pen);
}

void fill_bool(void *value, size_t size, struct pen *pen) {
    memset(value, pen->masking ? 0xff : next_word(pen) & 1, size);
}

void fill_long_doubles(void *value, size_t size, struct pen *pen) {
    size_t significant = LDBL_MANT_DIG == 64 ? 10 : sizeof(long double);
    for (size_t offset = 0; offset < size; offset += sizeof(long double)) {
        long double number = (int64_t)next_word(pen) / 7.0L;
        if (pen->masking) memset(&number, 0xff, sizeof number);
        memcpy((char *)value + offset, &number, significant);
    }
}

#define SAMPLE_FILLER(name, sort)                                                                  \
    void name(void *value, size_t size, struct pen *pen) {                                         \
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

const struct type array_parameter_type = {"^v", sizeof(void *), _Alignof(void *), write_address};
const struct type void_type = {"v", 0, 1, write_nothing};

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
