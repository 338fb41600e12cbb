// The hit path of src/arch/aarch64/send.rs, for an image to keep beside its own code. That file says
// why these loads need no barrier.
//
// Only x9 to x17 and the flags change before the library is given a send. An IMP gets its entry in
// x9, as it does from the library.
#include "sends.h"

#define BTI_C hint #34

// Leaves for label 9 if x0 is nil, or if the library has another layout.
.macro require_near
    BTI_C
    adrp x11, near_mask
    ldr x11, [x11, :lo12:near_mask]
    tst x0, x11
    b.eq 9f
.endm

// Probes the cache of the class in x10. On a hit it runs `on_hit`, and jumps to the IMP.
.macro probe far, on_hit:vararg
    cbz x1, 9f
    ldr x11, [x10, #CLASS_CACHE]
    ldr x12, [x1, #ENTRY_KEY]
    ldr x13, [x11, #CACHE_MASK]
    add x11, x11, #CACHE_BUCKETS
    and x14, x12, x13
3:  ldr x9, [x11, x14]
    ldr x15, [x9, #ENTRY_KEY]
    cmp x15, x12
    b.ne 4f
    \on_hit
    add x17, x9, #ENTRY_IMP
    ldar x17, [x17]
    br x17
4:  add x14, x14, #8
    and x14, x14, x13
    cbnz x15, 3b
9:  adrp x17, :got:\far
    ldr x17, [x17, :got_lo12:\far]
    br x17
.endm

.macro send name, far
begin_function \name
    require_near
    tst x0, #TAG_MASK
    b.ne 9f
    ldr x10, [x0]
    probe \far
end_function \name
.endm

send objc_msgSend, __objrt_far_msgSend
send objc_msgSend_stret, __objrt_far_msgSend_stret

.macro super_hit
    ldrb w15, [x9, #ENTRY_FLAGS]
    tbnz w15, #TELLS_CALLS_APART_BIT, 9f
    mov x0, x16
.endm

// x0 points at a receiver and a class, until the send is known to hit.
begin_function objc_msgSendSuper2
    require_near
    ldp x16, x10, [x0]
    cbz x16, 9f
    cbz x10, 9f
    ldr x10, [x10, #CLASS_SUPERCLASS]
    cbz x10, 9f
    probe __objrt_far_msgSendSuper2, super_hit
end_function objc_msgSendSuper2

constructor objrt_compare_layouts
    BTI_C
    adrp x9, :got:__objrt_cache_layout
    ldr x9, [x9, :got_lo12:__objrt_cache_layout]
    ldr x9, [x9]
    adrp x10, own_layout
    ldr x10, [x10, :lo12:own_layout]
    cmp x9, x10
    csetm x9, eq
    adrp x10, near_mask
    str x9, [x10, :lo12:near_mask]
    ret
end_function objrt_compare_layouts
