// The layout that the copies of a send are written for.
//
// An image keeps its copy for ever, and may meet a library with any other layout. So a send reads a
// cache only if its receiver has a bit in common with `near_mask`. That is zero until the image's
// constructor has found LAYOUT in the library, so the test for nil also makes this one.
#include "object.h"

#define PROBE_VERSION 3
#define TAG_MASK 7
#define CLASS_CACHE 16
#define CLASS_CACHE_MASK 36
#define CACHE_MASK 0
#define CACHE_BUCKETS 24
#define ENTRY_KEY 0
#define ENTRY_IMP 16

// In the order of src/arch/near.rs.
#define LAYOUT                                                                                \
    PROBE_VERSION, TAG_MASK, CLASS_CACHE, CLASS_CACHE_MASK, CACHE_MASK, CACHE_BUCKETS, ENTRY_KEY, \
        ENTRY_IMP

// The version stands for these. Only the library may make a `super` send to an entry with this bit.
#define ENTRY_FLAGS 25
#define TELLS_CALLS_APART_BIT 7

// Compilers fix this one.
#define CLASS_SUPERCLASS 8

    .section .rodata
    .p2align 3
own_layout:
    .byte LAYOUT

setting near_mask
