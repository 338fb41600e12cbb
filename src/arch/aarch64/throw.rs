//! The stub of a function that throws.

/// Calls `$prepare` with the argument and the caller's frame pointer, return address and stack
/// pointer. That gives an exception and a function. With no function, this leaves its frame and jumps
/// to `$resume`. Otherwise it calls the function, and gives `$came_back` the exception and the result.
macro_rules! throw_stub {
    ($prepare:path, $resume:path, $came_back:path, $personality:path) => {
        std::arch::naked_asm!(
            ".cfi_startproc",
            ".cfi_personality {encoding}, {personality}",
            "mov x9, sp
            stp x29, x30, [sp, #-32]!
            .cfi_def_cfa_offset 32
            .cfi_offset x29, -32
            .cfi_offset x30, -24
            mov x29, sp
            str x9, [sp, #16]
            mov x1, sp
            bl {prepare}
            cbz x1, 2f
            str x0, [sp, #24]
            blr x1
            mov w1, w0
            ldr x0, [sp, #24]
            bl {came_back}
            brk #1
            2:
            ldp x29, x30, [sp], #32
            .cfi_def_cfa_offset 0
            .cfi_restore x29
            .cfi_restore x30
            b {resume}",
            ".cfi_endproc",
            encoding = const gimli::DW_EH_PE_pcrel.0 | gimli::DW_EH_PE_sdata4.0,
            personality = sym $personality,
            prepare = sym $prepare,
            resume = sym $resume,
            came_back = sym $came_back,
        )
    };
}

pub(crate) use throw_stub;
