// The commonest retain and release, for an image to keep beside its own code: of an object with a
// header, whose class counts in the default way, and whose count stays ordinary. All else goes to the
// library.
//
// `header_map` is null until the image's constructor has been given the library's, and a library
// gives it only for its own layout.
#include "object.h"

#define COUNT_VERSION 2
#define ADDRESS_BITS 48
#define LEAF_SPAN_BITS 28
#define GRANULE_BITS 5
#define PRESENT 0x80
#define COUNT_DISTANCE 8
#define PINNED_BIT 30
#define CLASS_FLAGS 32
#define DEFAULT_COUNTING_BIT 25

// Adds `change` to the count, and returns the object. A count that was pinned or dying is put back
// for the library to see; those states are wide enough for that.
.macro count name, far, change
begin_function \name
    endbr64
    test %rdi, %rdi
    jz 8f
    mov header_map(%rip), %rcx
    test %rcx, %rcx
    jz 9f
    mov %rdi, %rax
    shr $LEAF_SPAN_BITS, %rax
    and $(1 << (ADDRESS_BITS - LEAF_SPAN_BITS)) - 1, %eax
    mov (%rcx, %rax, 8), %rcx
    test %rcx, %rcx
    jz 9f
    mov %edi, %eax
    shr $GRANULE_BITS, %eax
    and $(1 << (LEAF_SPAN_BITS - GRANULE_BITS)) - 1, %eax
    mov %edi, %edx
    or $PRESENT, %dl
    cmp (%rcx, %rax), %dl
    jne 9f
    mov (%rdi), %rax
    testl $1 << DEFAULT_COUNTING_BIT, CLASS_FLAGS(%rax)
    jz 9f
    mov $\change, %eax
    lock xadd %eax, -COUNT_DISTANCE(%rdi)
    .if \change < 0
    cmp $1, %eax
    je 6f
    .endif
    cmp $1 << PINNED_BIT, %eax
    jae 7f
8:  mov %rdi, %rax
    ret
    .if \change < 0
6:  jmp *__objrt_far_last_release@GOTPCREL(%rip)
    .endif
7:  lock subl $\change, -COUNT_DISTANCE(%rdi)
9:  jmp *\far@GOTPCREL(%rip)
end_function \name
.endm

count objc_retain, __objrt_far_retain, 1
count objc_release, __objrt_far_release, -1

constructor objrt_ask_for_header_map
    endbr64
    push %rax
    .cfi_adjust_cfa_offset 8
    lea own_layout(%rip), %rdi
    call *__objrt_header_map@GOTPCREL(%rip)
    mov %rax, header_map(%rip)
    pop %rax
    .cfi_adjust_cfa_offset -8
    ret
end_function objrt_ask_for_header_map

// In the order of src/memory/near.rs.
    .section .rodata
own_layout:
    .byte COUNT_VERSION, ADDRESS_BITS, LEAF_SPAN_BITS, GRANULE_BITS, PRESENT
    .byte COUNT_DISTANCE, PINNED_BIT, CLASS_FLAGS, DEFAULT_COUNTING_BIT

setting header_map
