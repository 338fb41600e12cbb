// The hit path of src/arch/x86_64/send.rs, for an image to keep beside its own code.
//
// Only r10, r11 and the flags change before the library is given a send. An IMP gets the key in r10
// and its entry in r11, as it does from the library.
#include "sends.h"

// Loads r11 with the entry that is `step` bytes after the selector's first choice, in the cache of
// the class in r10, and compares its key. The mask is read before the cache, so it is never too large.
.macro probe selector, step
    mov ENTRY_KEY(\selector), %r11
    .if \step
    add $\step, %r11
    .endif
    and CLASS_CACHE_MASK(%r10), %r11d
    mov CLASS_CACHE(%r10), %r10
    mov CACHE_BUCKETS(%r10, %r11), %r11
    mov ENTRY_KEY(\selector), %r10
    cmp ENTRY_KEY(%r11), %r10
.endm

// A cached miss is the selector itself, whose IMP forwards as for a result in registers.
.macro enter in_memory
    .if \in_memory
    cmp %r10, %r11
    je 9f
    .endif
    jmp *ENTRY_IMP(%r11)
.endm

.macro send name, far, receiver, low_byte, selector, in_memory
begin_function \name
    endbr64
    test \receiver, near_mask(%rip)
    jz 9f
    test $TAG_MASK, \low_byte
    jnz 9f
    test \selector, \selector
    jz 9f
    mov (\receiver), %r10
    probe \selector, 0
    jne 1f
    enter \in_memory
1:  mov (\receiver), %r10
    probe \selector, 8
    jne 9f
    enter \in_memory
9:  jmp *\far@GOTPCREL(%rip)
end_function \name
.endm

send objc_msgSend, __objrt_far_msgSend, %rdi, %dil, %rsi, 0
send objc_msgSend_stret, __objrt_far_msgSend_stret, %rsi, %sil, %rdx, 1

// rdi points at a receiver and a class, until the send is known to hit.
begin_function objc_msgSendSuper2
    endbr64
    test %rdi, near_mask(%rip)
    jz 9f
    test %rsi, %rsi
    jz 9f
    cmpq $0, (%rdi)
    je 9f
    mov 8(%rdi), %r10
    test %r10, %r10
    jz 9f
    mov CLASS_SUPERCLASS(%r10), %r10
    test %r10, %r10
    jz 9f
    probe %rsi, 0
    jne 2f
1:  testb $(1 << TELLS_CALLS_APART_BIT), ENTRY_FLAGS(%r11)
    jnz 9f
    mov (%rdi), %rdi
    enter 0
2:  mov 8(%rdi), %r10
    mov CLASS_SUPERCLASS(%r10), %r10
    probe %rsi, 8
    je 1b
9:  jmp *__objrt_far_msgSendSuper2@GOTPCREL(%rip)
end_function objc_msgSendSuper2

constructor objrt_compare_layouts
    endbr64
    mov __objrt_cache_layout@GOTPCREL(%rip), %rax
    mov (%rax), %rax
    cmp own_layout(%rip), %rax
    jne 1f
    movq $-1, near_mask(%rip)
1:  ret
end_function objrt_compare_layouts
