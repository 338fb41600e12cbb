//! The stub of a function that throws.

/// Calls `$prepare` with the argument and the caller's frame pointer, return address and stack
/// pointer. That gives an exception and a function. With no function, this leaves its frame and jumps
/// to `$resume`. Otherwise it calls the function, and gives `$came_back` the exception and the result.
macro_rules! throw_stub {
    ($prepare:path, $resume:path, $came_back:path, $personality:path) => {
        std::arch::naked_asm!(
            ".cfi_startproc",
            ".cfi_personality {encoding}, {personality}",
            "push rbp
            .cfi_def_cfa_offset 16
            .cfi_offset rbp, -16
            mov rbp, rsp
            .cfi_def_cfa_register rbp
            lea rax, [rbp + 16]
            push rax
            push rax
            push qword ptr [rbp + 8]
            push qword ptr [rbp]
            mov rsi, rsp
            call {prepare}
            mov rdi, rax
            test rdx, rdx
            jz 2f
            mov [rsp], rax
            call rdx
            mov rdi, [rsp]
            mov esi, eax
            call {came_back}
            ud2
            2:
            leave
            .cfi_def_cfa rsp, 8
            .cfi_restore rbp
            jmp [rip + {resume}@GOTPCREL]",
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
