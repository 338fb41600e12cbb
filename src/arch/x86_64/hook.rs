//! The stubs of a hooked call.
//!
//! `hook_stub` takes the return address off the stack and keeps it in the call's record, so its own
//! frame has no size and the method finds every argument where the caller put it. From then on rbp
//! points at the record's [`Link`](crate::arch::Link), which profilers take for a frame pointer's.
//! rbx has the return address too, for unwinders that see only the registers and the stack. The table
//! says so with an expression, since perf's libunwind applies `.cfi_register` to the restored rbx.

use std::arch::naked_asm;
use std::mem::offset_of;
use std::sync::atomic::AtomicIsize;

use super::Frame;
use super::stub::{arguments, results};
use super::wide::{WideRegisters, load_wide_arguments, save_wide_results};
use crate::abi::Imp;

/// The numbers of these registers in unwind tables.
pub const FRAME_POINTER: u16 = 6;
pub const STACK_POINTER: u16 = 7;
pub const SAVED_REGISTER: u16 = 3;

/// Where each thread's `errno` is, from its thread pointer. glibc keeps it in static TLS.
pub static ERRNO_OFFSET: AtomicIsize = AtomicIsize::new(0);

/// Follows a call whose autoreleased result the runtime takes over: `nop dword ptr [rax + 0x6b]`.
pub(super) const TAKES_RESULT: [u8; 4] = [0x0f, 0x1f, 0x40, 0x6b];

/// Gives up the record and rebuilds the caller's registers, with the return address on the stack.
/// The record is another call's as soon as it is free, so that comes last. Keeps r11.
macro_rules! leave_record {
    ($then:literal) => {
        concat!(
            ".cfi_remember_state
            mov r10, [rbp + {next_free}]
            mov [r10], rbp
            push qword ptr [rbp + 8]
            .cfi_def_cfa_offset 8
            .cfi_offset rip, -8
            mov rbx, [rbp + 16]
            .cfi_restore rbx
            mov r10, rbp
            mov rbp, [rbp]
            .cfi_restore rbp
            mov byte ptr [r10 + {is_free}], 1
            ",
            $then,
            "
            .cfi_restore_state"
        )
    };
}

/// Calls the handler in rcx with the context in rsi, and keeps `errno`. If it has changed the call,
/// that goes on at the label.
macro_rules! call_watcher {
    ($changed:literal) => {
        concat!(
            "mov rdx, [rip + {errno_offset}]
            mov edx, fs:[rdx]
            mov [rbp + {errno}], edx
            lea rdi, [rbp - {link}]
            call rcx
            cmp byte ptr [rbp + {is_general}], 0
            jne ",
            $changed,
            "
            mov rdx, [rip + {errno_offset}]
            mov ecx, [rbp + {errno}]
            mov fs:[rdx], ecx"
        )
    };
}

/// The body of a site's IMP, which is entered with the site in r11. It runs a chain's shortcut by
/// itself, and leaves any other call to the functions in the module `$run`.
#[rustfmt::skip]
macro_rules! hook_stub {
    ($run:ident, $Call:ty, $Site:ty, $Chain:ty, $deaths:ident, $next_free:expr, $is_fenced:path) => {
        std::arch::naked_asm!(
            ".p2align 6",
            ".cfi_startproc",
            ".cfi_personality {encoding}, {personality}",

            // Takes the thread's next record. One store marks it as taken and clears its flags.
            "mov r10, [rip + objrt_thread_word@GOTTPOFF]
            mov r10, fs:[r10]
            test r10, r10
            jz {no_record}
            mov r10, [r10 + {thread_next_free}]
            cmp byte ptr [r10 + {is_free}], 0
            je {no_record}
            mov qword ptr [r10 + {is_free}], 0
            mov [r10], rbp
            mov [r10 + 16], rbx
            mov rbp, r10
            .cfi_escape 0x10, 6, 2, 0x76, 0
            .cfi_escape 0x10, 3, 2, 0x76, 16
            pop rbx
            .cfi_def_cfa_offset 0
            .cfi_escape 0x16, 16, 2, 0x73, 0
            mov [rbp + 8], rbx",
            $crate::arch::arguments!(save "rbp + {frame}"),
            "mov [rbp + {frame} + 184], rsp
            mov [rbp + {site}], r11
            mov rax, [rbp + {next_free}]
            lea rcx, [rbp + {record_size}]
            mov [rax], rcx
            lea rax, [rip + 22f]
            cmp rax, rbx
            je 40f",

            // Announces the class's chain, and sees whether it has a shortcut.
            "movzx eax, byte ptr [rbp + {lacks_slot}]
            or al, [rip + {is_fenced}]
            jnz 41f
            cmp byte ptr [r11 + {has_object_hooks}], 0
            jne 33f
            mov rax, [r11 + {chain}]
            test rax, rax
            jz 41f
            mov [rbp + {announced}], rax
            cmp rax, [r11 + {chain}]
            jne 41f
            cmp byte ptr [rax + {shortcut}], 1
            jne 29f
            mov rcx, [rax + {method}]
            28:
            mov rcx, [rcx + {entry_imp}]
            mov [rbp + {imp}], rcx",

            // The before hook.
            "2:
            mov rcx, [rax + {before}]
            test rcx, rcx
            jz 3f
            mov rsi, [rax + {before} + 8]",
            $crate::arch::call_watcher!("42f"),
            "mov rax, [rbp + {announced}]
            3:
            cmp qword ptr [rax + {after}], 0
            je 25f",

            // How many objects have died at the receiver's address.
            "movzx edi, byte ptr [rax + {receiver_register}]
            mov rdi, [rbp + 8 * rdi + {frame} + 128]
            mov rax, rdi
            shr rax, {region_bits}
            and eax, {list_count} - 1
            lea rcx, [rip + {lists}]
            mov rax, [rcx + 8 * rax]
            test rax, rax
            jnz 32f
            20:
            mov [rbp + {deaths}], eax
            mov byte ptr [rbp + {watches_receiver}], 1",

            // The method, in place.
            "21:",
            $crate::arch::arguments!(load "rbp + {frame}"),
            "call [rbp + {imp}]
            22:
            .byte 0x0f, 0x1f, 0x40, 0x6b",
            $crate::arch::results!(save "rbp + {frame}"),
            "lea rsi, [rip + 22b]
            cmp byte ptr [rbp + {is_general}], 0
            jne 44f
            mov rax, [rip + objrt_thread_word@GOTTPOFF]
            mov rax, fs:[rax]
            test rax, rax
            jz 45f
            cmp rsi, [rax + {result_returned_to}]
            je 45f",

            // The after hook.
            "mov byte ptr [rbp + {has_result}], 1
            mov rax, [rbp + {announced}]
            mov rcx, [rax + {after}]
            mov rsi, [rax + {after} + 8]",
            $crate::arch::call_watcher!("46f"),
            "24:
            mov qword ptr [rbp + {announced}], 0
            cmp byte ptr [rbp + {must_reclaim}], 0
            jne 48f
            23:",
            $crate::arch::results!(load "rbp + {frame}"),
            $crate::arch::leave_record!("ret"),

            // With no after hook, the method returns to the caller by itself, unless the call is to
            // release its hook afterwards.
            "25:
            cmp byte ptr [rbp + {must_reclaim}], 0
            jne 42f
            27:
            mov qword ptr [rbp + {announced}], 0
            cmp byte ptr [rbp + {must_reclaim}], 0
            jne 49f
            26:
            mov r11, [rbp + {imp}]",
            $crate::arch::arguments!(load "rbp + {frame}"),
            $crate::arch::leave_record!("jmp r11"),

            "29:
            jb 41f
            cmp byte ptr [rax + {shortcut}], {instead}
            jne 30f
            lea rdi, [rbp - {link}]
            mov rsi, rax
            call {run_only_instead}
            jmp 24b",

            // The commonest case of `find_shortcut`: the class has no chain, and the receiver has a
            // header and a chain among its newest few. Any other word in rdi is not in the header map.
            "33:
            cmp qword ptr [r11 + {chain}], 0
            jne 30f
            mov rax, rdi
            shr rax, {leaf_span_bits}
            cmp rax, {root_slots}
            jae 30f
            lea rcx, [rip + {header_map}]
            mov rax, [rcx + 8 * rax]
            test rax, rax
            jz 30f
            mov ecx, edi
            and ecx, (1 << {leaf_span_bits}) - 1
            shr ecx, {granule_bits}
            mov edx, edi
            or dl, {present}
            cmp dl, [rax + rcx]
            jne 30f
            mov rax, [rdi - {side_data_distance}]
            test rax, rax
            jz 30f
            mov rax, [rax + {newest_selector}]
            mov rcx, [r11 + {site_selector}]
            mov edx, 4
            34:
            test rax, rax
            jz 30f
            cmp rcx, [rax + {own_selector}]
            jne 35f
            mov rcx, rax
            mov rax, [rcx + {own_chain}]
            test rax, rax
            jz 30f
            mov [rbp + {announced}], rax
            cmp rax, [rcx + {own_chain}]
            jne 30f
            cmp byte ptr [rax + {shortcut}], 1
            jne 30f
            mov rcx, [rax + {chain_signature}]
            cmp rcx, [r11 + {signature}]
            jne 30f
            mov rcx, [r11 + {covered}]
            cmp byte ptr [rcx + {entry_kind}], {missing}
            jne 28b
            jmp 30f
            35:
            mov rax, [rax + {older_selector}]
            dec edx
            jnz 34b",

            // The shortcut depends on the receiver. No vector register is kept whole yet.
            "30:
            mov rax, [r11 + {signature}]
            cmp byte ptr [rax + {wide_bytes}], 0
            jne 41f
            lea rdi, [rbp - {link}]
            call {find_shortcut}
            cmp rax, 1
            ja 2b
            je 27b
            jmp 43f",

            "31:
            mov rax, [rax + {leaf_next}]
            test rax, rax
            jz 20b
            32:
            mov rcx, rdi
            or rcx, {place_mask}
            cmp rcx, [rax + {leaf_key}]
            jne 31b
            and edi, {place_mask}
            shr edi, 2
            mov eax, [rax + rdi + {leaf_deaths}]
            jmp 20b",

            // A method that runs in place has made a tail call. Debuggers stop at two frames that
            // are alike, so this one leads past the other, to their common caller.
            "40:
            mov rax, [rbp]
            mov [rbp + {own_link}], rax
            mov [rbp + {own_link} + 8], rbx
            mov rcx, [rbp + 16]
            mov [rbp + {own_link} + 16], rcx
            movups xmm8, [rax]
            mov rcx, [rax + 16]
            mov rbx, [rax + 8]
            movups [rbp], xmm8
            mov [rbp + 16], rcx",

            // The general path.
            "41:
            mov rax, [r11 + {signature}]
            movzx esi, byte ptr [rax + {wide_bytes}]
            test esi, esi
            jz 43f
            mov byte ptr [rbp + {is_wide}], 1
            mov rdi, [rbp + {wide}]
            call {save_wide_arguments}
            43:
            lea rdi, [rbp - {link}]
            cmp byte ptr [rip + {is_checked}], 0
            jne 60f
            call {begin}
            jmp 50f
            42:
            lea rdi, [rbp - {link}]
            call {begin_after_shortcut}
            50:
            cmp al, {returns}
            je 47f
            cmp byte ptr [rbp + {is_wide}], 0
            je 51f
            mov rdi, [rbp + {wide}]
            mov r8d, eax
            call {load_wide_arguments}
            mov eax, r8d
            51:
            cmp al, {calls}
            je 21b
            jmp 26b

            44:
            cmp byte ptr [rbp + {is_wide}], 0
            je 45f
            mov rdi, [rbp + {wide}]
            lea rsi, [rbp + {frame}]
            call {save_wide_results}
            lea rsi, [rip + 22b]
            45:
            lea rdi, [rbp - {link}]
            call {end}
            47:
            cmp byte ptr [rbp + {is_wide}], 0
            je 23b
            mov rdi, [rbp + {wide}]
            lea rsi, [rbp + {frame}]
            call {load_wide_results}
            jmp 23b
            46:
            lea rdi, [rbp - {link}]
            call {end_after_shortcut}
            jmp 23b
            48:
            lea rdi, [rbp - {link}]
            call {reclaim}
            jmp 23b
            49:
            lea rdi, [rbp - {link}]
            call {reclaim}
            jmp 26b",

            // Valgrind and AddressSanitizer follow no link that is off the stack, so they are shown
            // a copy in an ordinary frame. Meanwhile rbx points at the real one.
            ".cfi_remember_state
            60:
            push rbx
            .cfi_def_cfa_offset 8
            .cfi_offset rip, -8
            push qword ptr [rbp]
            .cfi_def_cfa_offset 16
            .cfi_offset rbp, -16
            mov rbx, rbp
            mov rbp, rsp
            .cfi_def_cfa_register rbp
            push qword ptr [rbx + 16]
            .cfi_offset rbx, -24
            sub rsp, 8
            call {begin}
            xor ecx, ecx
            jmp 61f
            .globl objrt_hook_framed_landing_pad
            .hidden objrt_hook_framed_landing_pad
            objrt_hook_framed_landing_pad:
            mov ecx, 1
            61:
            lea rsp, [rbp + 16]
            mov rbp, rbx
            mov rbx, [rsp - 8]
            .cfi_restore_state
            test ecx, ecx
            jz 50b",

            // The landing pad. The exception goes on as if the caller itself had called the unwinder.
            ".globl objrt_hook_landing_pad
            .hidden objrt_hook_landing_pad
            objrt_hook_landing_pad:
            lea rdi, [rbp - {link}]
            mov rsi, rax
            call {unwind}
            mov r11, rax
            mov rdi, rdx",
            $crate::arch::leave_record!("jmp r11"),
            ".cfi_endproc",

            encoding = const gimli::DW_EH_PE_pcrel.0 | gimli::DW_EH_PE_sdata4.0,
            personality = sym $run::personality,
            no_record = sym $run::no_record_stub,
            find_shortcut = sym $run::find_shortcut,
            run_only_instead = sym $run::run_only_instead,
            instead = const $run::Shortcut::Instead as u8,
            begin = sym $run::begin,
            begin_after_shortcut = sym $run::begin_after_shortcut,
            end = sym $run::end,
            end_after_shortcut = sym $run::end_after_shortcut,
            reclaim = sym $run::reclaim,
            unwind = sym $run::unwind,
            calls = const $run::Next::Call as u8,
            returns = const $run::Next::Return as u8,
            save_wide_arguments = sym $crate::arch::save_wide_arguments,
            load_wide_arguments = sym $crate::arch::load_wide_arguments,
            save_wide_results = sym $crate::arch::save_wide_results,
            load_wide_results = sym $crate::arch::load_wide_results,
            errno_offset = sym $crate::arch::ERRNO_OFFSET,
            is_checked = sym $run::IS_CHECKED,
            is_fenced = sym $is_fenced,
            thread_next_free = const $next_free,
            result_returned_to = const $run::RESULT_RETURNED_TO,
            link = const std::mem::offset_of!($Call, link),
            record_size = const size_of::<$Call>(),
            is_free = const $crate::arch::from_link!($Call, is_free),
            is_general = const $crate::arch::from_link!($Call, is_general),
            is_wide = const $crate::arch::from_link!($Call, is_wide),
            has_result = const $crate::arch::from_link!($Call, has_result),
            watches_receiver = const $crate::arch::from_link!($Call, watches_receiver),
            announced = const $crate::arch::from_link!($Call, slot.announced),
            must_reclaim = const $crate::arch::from_link!($Call, slot.must_reclaim),
            lacks_slot = const $crate::arch::from_link!($Call, lacks_slot),
            errno = const $crate::arch::from_link!($Call, errno),
            deaths = const $crate::arch::from_link!($Call, deaths),
            imp = const $crate::arch::from_link!($Call, imp),
            site = const $crate::arch::from_link!($Call, site),
            next_free = const $crate::arch::from_link!($Call, next_free),
            frame = const $crate::arch::from_link!($Call, frame),
            own_link = const $crate::arch::from_link!($Call, own_link),
            wide = const $crate::arch::from_link!($Call, spare),
            has_object_hooks = const std::mem::offset_of!($Site, has_object_hooks),
            chain = const std::mem::offset_of!($Site, chain),
            signature = const std::mem::offset_of!($Site, signature),
            wide_bytes = const $run::WIDE_BYTES,
            shortcut = const std::mem::offset_of!($Chain, shortcut),
            receiver_register = const std::mem::offset_of!($Chain, receiver_register),
            method = const std::mem::offset_of!($Chain, method),
            before = const std::mem::offset_of!($Chain, first_before),
            after = const std::mem::offset_of!($Chain, first_after),
            entry_imp = const $crate::abi::Entry::IMP_OFFSET,
            entry_kind = const std::mem::offset_of!($crate::abi::Entry, kind),
            missing = const $crate::abi::EntryKind::Missing as u8,
            site_selector = const std::mem::offset_of!($crate::abi::LayerRecord, entry.selector.key),
            covered = const std::mem::offset_of!($crate::abi::LayerRecord, covered),
            chain_signature = const std::mem::offset_of!($Chain, signature),
            header_map = sym $run::header_map::ROOT,
            root_slots = const 1 << ($run::header_map::ADDRESS_BITS - $run::header_map::LEAF_SPAN_BITS),
            leaf_span_bits = const $run::header_map::LEAF_SPAN_BITS,
            granule_bits = const $run::header_map::GRANULE_BITS,
            present = const $run::header_map::PRESENT,
            side_data_distance = const $run::SIDE_DATA_DISTANCE,
            newest_selector = const $run::NEWEST_SELECTOR,
            older_selector = const $run::ObjectHooks::OLDER_OFFSET,
            own_selector = const $run::ObjectHooks::SELECTOR_OFFSET,
            own_chain = const $run::ObjectHooks::CHAIN_OFFSET,
            lists = sym $deaths::LISTS,
            list_count = const $deaths::LIST_COUNT,
            region_bits = const $deaths::REGION_BITS,
            place_mask = const $deaths::PLACE_MASK,
            leaf_key = const std::mem::offset_of!($deaths::Leaf, key),
            leaf_next = const std::mem::offset_of!($deaths::Leaf, next),
            leaf_deaths = const std::mem::offset_of!($deaths::Leaf, deaths),
        )
    };
}

pub(crate) use {call_watcher, hook_stub, leave_record};

/// Calls `imp` from further down the stack, with the frame's registers and a copy of the `size`
/// bytes at its `stack`. Leaves the result in the frame, and gives the address that it returned to.
///
/// # Safety
/// The frame must hold a call of `imp`, and those bytes must be readable and a multiple of 16.
/// `wide` must be null or have the rest of its registers. The caller must then take over a result
/// that was autoreleased.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn call_from_copy(
    frame: *mut Frame,
    imp: Imp,
    size: usize,
    wide: *mut WideRegisters,
) -> usize {
    naked_asm!(
        ".p2align 6",
        ".cfi_startproc",
        "push rbp
        .cfi_def_cfa_offset 16
        .cfi_offset rbp, -16
        mov rbp, rsp
        .cfi_def_cfa_register rbp
        push rdi
        push rcx
        mov r10, rdi
        mov r11, rsi",
        // The copy starts where the original does in a cache line, since an argument may be aligned
        // to one. It is made from the top down, so that a guard page is met and not stepped over.
        "mov rsi, [rdi + {stack}]
        lea rax, [rsi + rdx]
        sub rax, rsp
        neg eax
        and eax, 48
        sub rsp, rax
        cmp rdx, 256
        ja 4f",
        // By words, since a wider load would stall on the stores that the caller has just made.
        "2:
        test rdx, rdx
        jz 5f
        3:
        push qword ptr [rsi + rdx - 8]
        push qword ptr [rsi + rdx - 16]
        sub rdx, 16
        jnz 3b
        5:
        test rcx, rcx
        jz 6f
        mov rdi, rcx
        call {load_wide_arguments}
        6:",
        arguments!(load "r10"),
        "call r11
        7:
        .byte 0x0f, 0x1f, 0x40, 0x6b
        mov rsi, [rbp - 8]",
        results!(save "rsi"),
        "mov rdi, [rbp - 16]
        test rdi, rdi
        jz 8f
        call {save_wide_results}
        8:
        lea rax, [rip + 7b]
        .cfi_remember_state
        leave
        .cfi_def_cfa rsp, 8
        ret
        .cfi_restore_state
        4:
        sub rdx, 64
        sub rsp, 64
        .irp offset, 48, 32, 16, 0
        movups xmm8, [rsi + rdx + \\offset]
        movaps [rsp + \\offset], xmm8
        .endr
        cmp rdx, 128
        ja 4b
        jmp 2b",
        ".cfi_endproc",
        stack = const offset_of!(Frame, stack),
        load_wide_arguments = sym load_wide_arguments,
        save_wide_results = sym save_wide_results,
    )
}
