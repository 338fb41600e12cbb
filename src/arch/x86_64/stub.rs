//! The stubs between registers and a [`Frame`]: those that save a call and hand it to Rust, and
//! those that make a call from a frame. All have unwind tables, since any callee may throw.

use std::arch::{asm, naked_asm};
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};

use std::mem::{MaybeUninit, transmute};

use super::Frame;
use super::frame::Word;
use super::hook::ERRNO_OFFSET;
use crate::abi::Imp;
use crate::seam;

/// Moves the argument registers to or from the frame at `$frame`.
macro_rules! arguments {
    ($direction:ident $frame:literal) => {
        concat!(
            $crate::arch::arguments!($direction $frame, "mov", "rdi" 128, "rsi" 136, "rdx" 144, "rcx" 152),
            $crate::arch::arguments!($direction $frame, "mov", "r8" 160, "r9" 168, "rax" 176),
            $crate::arch::arguments!($direction $frame, "movaps", "xmm0" 0, "xmm1" 16, "xmm2" 32, "xmm3" 48),
            $crate::arch::arguments!($direction $frame, "movaps", "xmm4" 64, "xmm5" 80, "xmm6" 96, "xmm7" 112),
        )
    };
    (save $frame:literal, $move:literal, $($register:literal $offset:literal),+) => {
        concat!($($move, " [", $frame, " + ", $offset, "], ", $register, "\n"),+)
    };
    (load $frame:literal, $move:literal, $($register:literal $offset:literal),+) => {
        concat!($($move, " ", $register, ", [", $frame, " + ", $offset, "]\n"),+)
    };
}

/// Moves the result registers, but for the x87's, to or from the frame at `$frame`.
macro_rules! results {
    ($direction:ident $frame:literal) => {
        concat!(
            $crate::arch::arguments!($direction $frame, "mov", "rax" 192, "rdx" 200),
            $crate::arch::arguments!($direction $frame, "movaps", "xmm0" 208, "xmm1" 224),
        )
    };
}

pub(crate) use {arguments, results};

/// Saves the call in a frame, runs `$handler(frame, r11, r10)`, and obeys the `Exit` that it gives.
/// `$save` and `$restore` keep whatever else must survive until a jump.
macro_rules! frame_stub {
    ($handler:path, $save:expr, $restore:expr, $($operand:tt)*) => {
        naked_asm!(
            ".p2align 6",
            ".cfi_startproc",
            "push rbp",
            ".cfi_def_cfa_offset 16",
            ".cfi_offset rbp, -16",
            "mov rbp, rsp",
            ".cfi_def_cfa_register rbp",
            "sub rsp, 272",
            arguments!(save "rsp"),
            "lea rax, [rbp + 16]",
            "mov [rsp + 184], rax",
            "mov rdi, rsp",
            $save,
            "mov rsi, r11",
            "mov rdx, r10",
            "call {handler}",
            "test rax, rax",
            "jnz 3f",
            "2:",
            results!(load "rbp - 272"),
            ".cfi_remember_state",
            "leave",
            ".cfi_def_cfa rsp, 8",
            "ret",
            ".cfi_restore_state",
            "3:",
            "cmp rax, 2",
            "ja 5f",
            "jb 4f",
            "fld tbyte ptr [rbp - 272 + 256]",
            "4:",
            "fld tbyte ptr [rbp - 272 + 240]",
            "jmp 2b",
            "5:",
            "mov r10, rax",
            "mov r11, rdx",
            $restore,
            arguments!(load "rbp - 272"),
            "leave",
            ".cfi_def_cfa rsp, 8",
            "jmp r10",
            ".cfi_endproc",
            handler = sym $handler,
            $($operand)*
        )
    };
}

/// The bytes in this CPU's vector registers.
pub(super) static VECTOR_WIDTH: AtomicU8 = AtomicU8::new(16);
/// The first CPUs with AVX-512, which lack VBMI2, lower their clock after any use of zmm.
static IS_ZMM_CHEAP: AtomicBool = AtomicBool::new(false);

/// Learns what the stubs need to know of this CPU and its C library.
pub fn detect_features() {
    let doublings =
        u8::from(is_x86_feature_detected!("avx")) + u8::from(is_x86_feature_detected!("avx512f"));
    VECTOR_WIDTH.store(16 << doublings, Ordering::Relaxed);
    IS_ZMM_CHEAP.store(is_x86_feature_detected!("avx512vbmi2"), Ordering::Relaxed);
    let thread_pointer: isize;
    // SAFETY: the first word at fs is its own address, and the call gives that of `errno`.
    let errno = unsafe {
        asm!("mov {}, fs:[0]", out(reg) thread_pointer, options(nostack, readonly, preserves_flags));
        libc::__errno_location().addr().cast_signed()
    };
    ERRNO_OFFSET.store(errno - thread_pointer, Ordering::Relaxed);
}

/// A frame stub for a call of unknown types, whose arguments may fill ymm or zmm registers. `xsave`
/// keeps their upper parts (components 2 and 6, which end by byte 1664) without dirtying them. It
/// is slow, so upper parts that are all zero are only zeroed again.
macro_rules! wide_frame_stub {
    ($handler:path) => {
        frame_stub!(
            $handler,
            "cmp byte ptr [rip + {width}], 32
            jb 7f
            je 62f
            cmp byte ptr [rip + {is_zmm_cheap}], 0
            je 6f
            vporq zmm8, zmm0, zmm1
            vpternlogq zmm8, zmm2, zmm3, 0xfe
            vpternlogq zmm8, zmm4, zmm5, 0xfe
            vpternlogq zmm8, zmm6, zmm7, 0xfe
            vextracti64x4 ymm9, zmm8, 1
            vextracti128 xmm8, ymm8, 1
            vpor ymm8, ymm8, ymm9
            jmp 63f
        62: vorps ymm8, ymm0, ymm1
            vorps ymm9, ymm2, ymm3
            vorps ymm10, ymm4, ymm5
            vorps ymm11, ymm6, ymm7
            vorps ymm8, ymm8, ymm9
            vorps ymm10, ymm10, ymm11
            vorps ymm8, ymm8, ymm10
            vextractf128 xmm8, ymm8, 1
        63: vptest ymm8, ymm8
            jnz 6f
            vzeroupper
            jmp 7f
        6:  sub rsp, 1664
            and rsp, -64
            vxorps xmm8, xmm8, xmm8
            vmovaps [rsp + 512], xmm8
            vmovaps [rsp + 528], xmm8
            vmovaps [rsp + 544], xmm8
            vmovaps [rsp + 560], xmm8
            mov eax, 0x44
            xor edx, edx
            xsave [rsp]
        7:",
            "cmp byte ptr [rip + {width}], 32
            jb 9f
            lea rax, [rbp - 272]
            cmp rax, rsp
            jne 8f
            vzeroupper
            jmp 9f
        8:  stmxcsr [rsp + 24]
            mov eax, 0x44
            xor edx, edx
            xrstor [rsp]
        9:",
            width = sym VECTOR_WIDTH,
            is_zmm_cheap = sym IS_ZMM_CHEAP,
        )
    };
}

/// A send missed the cache of the class in r11; r10 says how it returns.
///
/// # Safety
/// Only a send may jump here, with the message's arguments still in place.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn miss_stub() {
    wide_frame_stub!(seam::cache_missed)
}

/// A message is to be forwarded; r10 says how it returns.
///
/// # Safety
/// The argument registers and the stack must hold a message.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn forward_stub() {
    wide_frame_stub!(seam::forward_message)
}

/// A trampoline that several layers share has been called, and its entrance is in r11.
///
/// # Safety
/// The arguments must be those of the IMP that the entrance remembers.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn shared_entrance_stub() {
    wide_frame_stub!(seam::enter_shared)
}

/// A hooked call has found that its thread's next record is not free. Its site is in r11.
///
/// # Safety
/// Only `hook_stub` may jump here, with the call's arguments still in place.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn no_record_stub() {
    wide_frame_stub!(seam::find_free_record)
}

/// A trampoline has been called whose context, in r11, starts with a `FrameHandler`.
///
/// # Safety
/// The arguments must be those that the handler expects.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn handler_stub() {
    frame_stub!(crate::arch::exit::run_frame_handler, "", "",)
}

/// Calls `imp` with the frame's registers, and saves its result there.
///
/// # Safety
/// `frame` must hold the arguments of `imp`, which takes none on the stack and returns nothing on
/// the x87 stack.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn call_with_registers(frame: *mut Frame, imp: Imp) {
    naked_asm!(
        ".p2align 6",
        ".cfi_startproc",
        "push rdi",
        ".cfi_def_cfa_offset 16",
        "mov r10, rdi",
        "mov r11, rsi",
        arguments!(load "r10"),
        "call r11",
        "pop rcx",
        ".cfi_def_cfa_offset 8",
        results!(save "rcx"),
        "ret",
        ".cfi_endproc",
    )
}

/// Calls `imp` with the frame's registers and no stub in between, for a result in rax or none. The
/// callee is taken to be variadic, so that al is set.
///
/// # Safety
/// `frame` must hold the arguments of `imp`, which takes none on the stack and returns at most rax.
#[inline(always)]
pub unsafe fn call_for_integer(frame: *mut Frame, imp: Imp) {
    type V = MaybeUninit<std::arch::x86_64::__m128>;
    #[allow(improper_ctypes_definitions, reason = "a vector travels as the psABI says")]
    type Callee = unsafe extern "C-unwind" fn(
        Word,
        Word,
        Word,
        Word,
        Word,
        Word,
        V,
        V,
        V,
        V,
        V,
        V,
        V,
        V,
        ...
    ) -> Word;
    // SAFETY: the caller's frame holds all of the callee's arguments, and the callee ignores the
    // registers that it does not take.
    unsafe {
        let [a, b, c, d, e, f] = (*frame).integers;
        let [v0, v1, v2, v3, v4, v5, v6, v7] =
            (&raw const (*frame).vectors).cast::<[V; 8]>().read();
        let result =
            transmute::<Imp, Callee>(imp)(a, b, c, d, e, f, v0, v1, v2, v3, v4, v5, v6, v7);
        (*frame).integer_results[0] = result;
    }
}

/// Like [`call_with_registers`], with a copy of `stack_size` bytes of stack arguments (a multiple
/// of 16), and taking `stacked_results` values off the x87 stack.
///
/// # Safety
/// `frame` must hold the arguments of `imp`, with `stack_size` readable bytes at its `stack`. `imp`
/// must leave exactly `stacked_results` values on the x87 stack.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn call_with_stack(
    frame: *mut Frame,
    imp: Imp,
    stack_size: usize,
    stacked_results: usize,
) {
    naked_asm!(
        ".p2align 4",
        ".cfi_startproc",
        "push rbp",
        ".cfi_def_cfa_offset 16",
        ".cfi_offset rbp, -16",
        "mov rbp, rsp",
        ".cfi_def_cfa_register rbp",
        "push rdi",
        "push rcx",
        "mov r10, rdi",
        "mov r11, rsi",
        // From the top down, so that a guard page is met and not stepped over. By words, since a
        // wider load would stall on the stores that the caller has just made.
        "mov rsi, [rdi + 184]",
        "test rdx, rdx",
        "jz 3f",
        "2:",
        "push qword ptr [rsi + rdx - 8]",
        "push qword ptr [rsi + rdx - 16]",
        "sub rdx, 16",
        "jnz 2b",
        "3:",
        arguments!(load "r10"),
        "call r11",
        "mov rcx, [rbp - 8]",
        results!(save "rcx"),
        "cmp qword ptr [rbp - 16], 1",
        "jb 4f",
        "fstp tbyte ptr [rcx + 240]",
        "je 4f",
        "fstp tbyte ptr [rcx + 256]",
        "4:",
        "leave",
        ".cfi_def_cfa rsp, 8",
        "ret",
        ".cfi_endproc",
    )
}
