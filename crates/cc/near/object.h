// What the objects in this folder share.

.macro begin_function name
    .section .text.\name, "ax", %progbits
    .p2align 6
    .globl \name
    .hidden \name
    .type \name, %function
\name:
    .cfi_startproc
.endm

// It runs before the image's classes are loaded. Any call that comes earlier goes to the library.
.macro constructor name
    .section .init_array.00098, "aw", %init_array
    .p2align 3
    .quad \name
    .text
    .p2align 2
    .type \name, %function
\name:
    .cfi_startproc
.endm

.macro end_function name
    .cfi_endproc
    .size \name, . - \name
.endm

// A word that only a constructor writes, with a cache line to itself.
.macro setting name
    .bss
    .p2align 6
\name:
    .zero 64
.endm

    .section .note.GNU-stack, "", %progbits

// An image keeps the CPU's protection of branches and returns only if all its objects allow it.
    .section .note.gnu.property, "a", %note
    .p2align 3
    .long 4, 16, 5
    .asciz "GNU"
#ifdef __aarch64__
    .long 0xc0000000, 4, 7, 0 // BTI, PAC and GCS
#else
    .long 0xc0000002, 4, 3, 0 // IBT and SHSTK
#endif
