//! The bodies of `objc_msgSend` and its relatives. A hit takes no lock, writes no shared memory and
//! ends in a tail jump.

/// Probes the cache of the class in r10 and jumps to the IMP. `$class` loads r10 again, after a
/// collision. The first two buckets are tried with no other register than r11. Label 7 is the way
/// out for a null selector. `$on_hit` may leave for label 6, the way to the slow path, which
/// `$on_miss` ends.
#[rustfmt::skip]
macro_rules! probe {
    ($selector:literal, $class:expr, $returning:ident) => {
        $crate::arch::probe!($selector, $class, $returning, "", "")
    };
    ($selector:literal, $class:expr, $returning:ident, $on_hit:literal, $on_miss:literal) => { concat!("
            test ", $selector, ", ", $selector, "
            jz 7f
            mov r11, [", $selector, "]
            and r11d, [r10 + {class_mask}]
            mov r10, [r10 + {cache}]
            mov r11, [r10 + r11 + {buckets}]
            mov r10, [", $selector, "]
            cmp r10, [r11]
            jne 3f
            ", $on_hit, "
            ", $crate::arch::jump_to_entry!($returning), "
        3:  ", $class, "
            mov r11, [", $selector, "]
            add r11, 8
            and r11d, [r10 + {class_mask}]
            mov r10, [r10 + {cache}]
            mov r11, [r10 + r11 + {buckets}]
            mov r10, [", $selector, "]
            cmp r10, [r11]
            jne 2f
            ", $on_hit, "
            ", $crate::arch::jump_to_entry!($returning), "
        2:  mov [rsp - 8], rax
            mov [rsp - 16], rcx
            ", $class, "
            mov rcx, [r10 + {cache}]
            mov r10, [", $selector, "]
            mov rax, r10
        4:  and rax, [rcx + {mask}]
            mov r11, [rcx + rax + {buckets}]
            add rax, 8
            cmp r10, [r11]
            je 5f
            cmp qword ptr [r11], 0
            jne 4b
        5:  mov rax, [rsp - 8]
            mov rcx, [rsp - 16]
            cmp r10, [r11]
            jne 6f
            ", $on_hit, "
            ", $crate::arch::jump_to_entry!($returning), "
        6:  ", $class, "
            mov r11, r10
            ", $on_miss, "
            mov r10d, {returning}
            jmp {miss}
    ") };
}

/// A cached miss is the selector itself, and its IMP forwards as for a result in registers. The
/// other relatives leave that to the slow path, which is told how they return.
macro_rules! jump_to_entry {
    (Registers) => {
        "jmp [r11 + {imp}]"
    };
    ($other:ident) => {
        "cmp r10, r11
        je 6f
        jmp [r11 + {imp}]"
    };
}

/// What a message to nil returns.
macro_rules! return_zero {
    (Registers) => {
        "xor eax, eax
        xor edx, edx
        xorps xmm0, xmm0
        xorps xmm1, xmm1
        ret"
    };
    (OneStacked) => {
        concat!("fldz\n", $crate::arch::return_zero!(Registers))
    };
    (TwoStacked) => {
        concat!("fldz\n", $crate::arch::return_zero!(OneStacked))
    };
    (Memory) => {
        "mov rax, rdi
        ret"
    };
}

/// Loads r10 with the class of a tagged receiver.
#[rustfmt::skip]
macro_rules! load_tag_class {
    ($receiver:literal) => { concat!("
        mov r10, ", $receiver, "
        and r10d, 7
        lea r11, [rip + {tagged}]
        mov r10, [r11 + 8 * r10]
    ") };
}

macro_rules! assemble_send {
    ($returning:ident, $($line:expr),+; $($operand:tt)*) => {
        std::arch::naked_asm!(
            ".p2align 6",
            ".cfi_startproc",
            $($line),+,
            "7:",
            $crate::arch::return_zero!($returning),
            ".cfi_endproc",
            cache = const std::mem::offset_of!($crate::abi::ClassRecord, cache),
            class_mask = const std::mem::offset_of!($crate::abi::ClassRecord, cache_mask),
            mask = const std::mem::offset_of!($crate::abi::Cache, mask),
            buckets = const std::mem::offset_of!($crate::abi::Cache, buckets),
            imp = const $crate::abi::Entry::IMP_OFFSET,
            returning = const $crate::arch::Returning::$returning as usize,
            miss = sym $crate::arch::miss_stub,
            $($operand)*
        )
    };
}

macro_rules! send {
    (Memory) => {
        $crate::arch::send!(Memory, "rsi", "sil", "rdx")
    };
    ($returning:ident) => {
        $crate::arch::send!($returning, "rdi", "dil", "rsi")
    };
    ($returning:ident, $receiver:literal, $low_byte:literal, $selector:literal) => {
        $crate::arch::assemble_send!(
            $returning,
            concat!("test ", $low_byte, ", 7"),
            "jnz 8f",
            concat!("test ", $receiver, ", ", $receiver),
            "jz 7f",
            concat!("mov r10, [", $receiver, "]"),
            $crate::arch::probe!($selector, concat!("mov r10, [", $receiver, "]"), $returning),
            ".p2align 4",
            "8:",
            $crate::arch::load_tag_class!($receiver),
            $crate::arch::probe!($selector, $crate::arch::load_tag_class!($receiver), $returning);
            tagged = sym $crate::abi::TAGGED_CLASSES
        )
    };
}

/// The first argument points at a receiver and a class. The search starts `at` that class or `above`
/// it, and the class where it starts is saved in the red zone. The slow path is told that this is a
/// `super` send, and also gets those that find a layer which must know that.
macro_rules! send_super {
    (Memory, $start:ident) => {
        $crate::arch::send_super!(Memory, $start, "rsi", "rdx")
    };
    (Registers, $start:ident) => {
        $crate::arch::send_super!(Registers, $start, "rdi", "rsi")
    };
    ($returning:ident, $start:ident, $receiver:literal, $selector:literal) => {
        $crate::arch::assemble_send!(
            $returning,
            concat!("test ", $receiver, ", ", $receiver),
            "jz 7f",
            concat!("mov r10, [", $receiver, " + 8]"),
            concat!("mov ", $receiver, ", [", $receiver, "]"),
            concat!("test ", $receiver, ", ", $receiver),
            "jz 7f",
            "test r10, r10",
            "jz 7f",
            $crate::arch::start_search!($start),
            "mov [rsp - 24], r10",
            $crate::arch::probe!(
                $selector,
                "mov r10, [rsp - 24]",
                $returning,
                "test byte ptr [r11 + {flags}], {apart}; jnz 6f",
                "or r11, 1"
            );
            flags = const std::mem::offset_of!($crate::abi::Entry, flags),
            apart = const $crate::abi::Entry::TELLS_CALLS_APART,
        )
    };
}

/// Every ABI has the superclass in a class's second word.
macro_rules! start_search {
    (at) => {
        ""
    };
    (above) => {
        "mov r10, [r10 + 8]
        test r10, r10
        jz 7f"
    };
}

/// The second argument is a method; it is replaced by that method's selector.
macro_rules! invoke_method {
    (Memory) => {
        $crate::arch::invoke_method!(Memory, "rdx")
    };
    (Registers) => {
        $crate::arch::invoke_method!(Registers, "rsi")
    };
    ($returning:ident, $method:literal) => {
        std::arch::naked_asm!(
            ".cfi_startproc",
            concat!("test ", $method, ", ", $method),
            "jz 7f",
            concat!("mov r11, [", $method, " + {imp}]"),
            concat!("mov ", $method, ", [", $method, "]"),
            "jmp r11",
            "7:",
            $crate::arch::return_zero!($returning),
            ".cfi_endproc",
            imp = const $crate::abi::Entry::IMP_OFFSET,
        )
    };
}

/// The body of `_objc_msgForward` and `_objc_msgForward_stret`.
macro_rules! forward {
    ($returning:ident) => {
        std::arch::naked_asm!(
            ".cfi_startproc",
            "mov r10d, {returning}",
            "jmp {stub}",
            ".cfi_endproc",
            returning = const $crate::arch::Returning::$returning as usize,
            stub = sym $crate::arch::forward_stub,
        )
    };
}

/// Jumps to a function that takes the given number of arguments, then the caller's return address.
macro_rules! with_return_address {
    ($function:path, 1) => {
        $crate::arch::with_return_address!($function, in "rsi")
    };
    ($function:path, 2) => {
        $crate::arch::with_return_address!($function, in "rdx")
    };
    ($function:path, 5) => {
        $crate::arch::with_return_address!($function, in "r9")
    };
    ($function:path, in $register:literal) => {
        std::arch::naked_asm!(
            ".cfi_startproc",
            concat!("mov ", $register, ", [rsp]"),
            "jmp {function}",
            ".cfi_endproc",
            function = sym $function,
        )
    };
}

/// Calls the fourth argument with the first three, from a frame that has this personality routine.
macro_rules! call_with_personality {
    ($routine:path) => {
        std::arch::naked_asm!(
            ".cfi_startproc",
            ".cfi_personality {encoding}, {routine}",
            "push rbp",
            ".cfi_def_cfa_offset 16",
            ".cfi_offset rbp, -16",
            "mov rbp, rsp",
            "call rcx",
            "pop rbp",
            ".cfi_def_cfa_offset 8",
            "ret",
            ".cfi_endproc",
            encoding = const gimli::DW_EH_PE_pcrel.0 | gimli::DW_EH_PE_sdata4.0,
            routine = sym $routine,
        )
    };
}

pub(crate) use {
    assemble_send, call_with_personality, forward, invoke_method, jump_to_entry, load_tag_class,
    probe, return_zero, send, send_super, start_search, with_return_address,
};
