//! The bodies of `objc_msgSend` and its relatives. A hit takes no lock, writes no memory and ends
//! in a tail jump. The receiver is in x0 and the selector in x1 however the result is returned, so
//! the relatives are all alike.
//!
//! Writers publish with release stores. The address of each load here depends on the load before
//! it (class, cache, bucket, entry), which orders them with no barrier. A jump orders nothing, so
//! the last load, of the IMP, is an acquire: the method then sees what `+initialize` wrote before
//! the bucket was filled, and what a swizzler wrote before it stored the IMP. The mask is
//! the cache's own, since nothing would order a load of the class's copy against that of the cache.

/// Probes the cache of the class in x10 and jumps to the IMP. `$prologue` and `$epilogue` may use
/// label 2, where the probe starts, and label 7, which returns zero. `$on_hit` may leave for label 5,
/// the way to the slow path, which `$on_miss` ends.
macro_rules! assemble_send {
    ($prologue:expr, $epilogue:literal, [$on_hit:literal, $on_miss:literal], $($operand:tt)*) => {
        std::arch::naked_asm!(
            ".p2align 6",
            ".cfi_startproc",
            $prologue,
            "2:",
            "cbz x1, 7f",
            "ldr x11, [x10, #{cache}]",
            "ldr x12, [x1]",
            "ldr x13, [x11, #{mask}]",
            "add x11, x11, #{buckets}",
            "and x14, x12, x13",
            "3:",
            "ldr x9, [x11, x14]",
            "ldr x15, [x9]",
            "cmp x15, x12",
            "b.ne 4f",
            $on_hit,
            "add x17, x9, #{imp}",
            "ldar x17, [x17]",
            "br x17",
            "4:",
            "add x14, x14, #8",
            "and x14, x14, x13",
            "cbnz x15, 3b",
            "5:",
            "mov x9, x10",
            $on_miss,
            "b {miss}",
            $epilogue,
            "7:",
            $crate::arch::return_zero!(),
            ".cfi_endproc",
            cache = const std::mem::offset_of!($crate::abi::ClassRecord, cache),
            mask = const std::mem::offset_of!($crate::abi::Cache, mask),
            buckets = const std::mem::offset_of!($crate::abi::Cache, buckets),
            imp = const $crate::abi::Entry::IMP_OFFSET,
            miss = sym $crate::arch::miss_stub,
            $($operand)*
        )
    };
}

/// What a message to nil returns.
macro_rules! return_zero {
    () => {
        "mov x0, #0
        mov x1, #0
        movi v0.2d, #0
        movi v1.2d, #0
        movi v2.2d, #0
        movi v3.2d, #0
        ret"
    };
}

macro_rules! send {
    ($returning:ident) => {
        $crate::arch::assemble_send!(
            "ands x10, x0, #7
            b.ne 8f
            cbz x0, 7f
            ldr x10, [x0]",
            "8:
            adrp x11, {tagged}
            add x11, x11, :lo12:{tagged}
            ldr x10, [x11, x10, lsl #3]
            b 2b",
            ["", ""],
            tagged = sym $crate::abi::TAGGED_CLASSES
        )
    };
}

/// The first argument points at a receiver and a class. The slow path is told that this is a `super`
/// send, and also gets those that find a layer which must know that.
macro_rules! send_super {
    ($returning:ident, $start:ident) => {
        $crate::arch::assemble_send!(
            concat!(
                "cbz x0, 7f
                ldp x0, x10, [x0]
                cbz x0, 7f
                cbz x10, 7f
                ",
                $crate::arch::start_search!($start)
            ),
            "",
            ["ldrb w15, [x9, #{flags}]
            tbnz w15, #{apart}, 5f", "orr x9, x9, #1"],
            flags = const std::mem::offset_of!($crate::abi::Entry, flags),
            apart = const $crate::abi::Entry::TELLS_CALLS_APART.ilog2(),
        )
    };
}

/// The search starts `at` the class or `above` it. Every ABI has the superclass in the second word.
macro_rules! start_search {
    (at) => {
        ""
    };
    (above) => {
        "ldr x10, [x10, #8]
        cbz x10, 7f"
    };
}

/// The second argument is a method; it is replaced by that method's selector.
macro_rules! invoke_method {
    ($returning:ident) => {
        std::arch::naked_asm!(
            ".cfi_startproc",
            "cbz x1, 7f",
            "add x17, x1, #{imp}",
            "ldar x17, [x17]",
            "ldr x1, [x1]",
            "br x17",
            "7:",
            $crate::arch::return_zero!(),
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
            "b {stub}",
            ".cfi_endproc",
            stub = sym $crate::arch::forward_stub,
        )
    };
}

/// Jumps to a function that takes the given number of arguments, then the caller's return address.
macro_rules! with_return_address {
    ($function:path, $arguments:literal) => {
        std::arch::naked_asm!(
            ".cfi_startproc",
            concat!("mov x", $arguments, ", x30"),
            "b {function}",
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
            "stp x29, x30, [sp, #-16]!",
            ".cfi_def_cfa_offset 16",
            ".cfi_offset x29, -16",
            ".cfi_offset x30, -8",
            "mov x29, sp",
            "blr x3",
            "ldp x29, x30, [sp], #16",
            ".cfi_def_cfa_offset 0",
            ".cfi_restore x29",
            ".cfi_restore x30",
            "ret",
            ".cfi_endproc",
            encoding = const gimli::DW_EH_PE_pcrel.0 | gimli::DW_EH_PE_sdata4.0,
            routine = sym $routine,
        )
    };
}

pub(crate) use {
    assemble_send, call_with_personality, forward, invoke_method, return_zero, send, send_super,
    start_search, with_return_address,
};
