// The layout that the copies in this folder are written for, and what they share.
//
// An image keeps its copy for ever, and may meet a library with any other layout. So a send reads a
// cache only if its receiver has a bit in common with `near_mask`. That is zero until the image's
// constructor has found LAYOUT in the library, so the test for nil also makes this one.

#define PROBE_VERSION 1
#define TAG_MASK 7
#define CLASS_CACHE 64
#define CLASS_CACHE_MASK 72
#define CACHE_MASK 0
#define CACHE_BUCKETS 24
#define ENTRY_KEY 0
#define ENTRY_IMP 16

// In the order of src/arch/near.rs.
#define LAYOUT                                                                                \
    PROBE_VERSION, TAG_MASK, CLASS_CACHE, CLASS_CACHE_MASK, CACHE_MASK, CACHE_BUCKETS, ENTRY_KEY, \
        ENTRY_IMP

// Compilers fix this one.
#define CLASS_SUPERCLASS 8

.macro begin_send name
    .section .text.\name, "ax", %progbits
    .p2align 6
    .globl \name
    .hidden \name
    .type \name, %function
\name:
    .cfi_startproc
.endm

.macro end_function name
    .cfi_endproc
    .size \name, . - \name
.endm

// An image keeps a feature of the CPU's, such as branch protection, only if all its objects have it.
.macro has_features kind, bits
    .section .note.gnu.property, "a", %note
    .p2align 3
    .long 4, 16, 5
    .asciz "GNU"
    .long \kind, 4, \bits, 0
.endm

    .section .note.GNU-stack, "", %progbits

    .section .rodata
    .p2align 3
own_layout:
    .byte LAYOUT

// It has a cache line to itself, which no thread writes to again.
    .bss
    .p2align 6
near_mask:
    .zero 64

// Before the image's classes are loaded. Any send that comes earlier goes to the library.
    .section .init_array.00098, "aw", %init_array
    .p2align 3
    .quad objrt_compare_layouts
