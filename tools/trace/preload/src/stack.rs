//! More stack for deep recursion. A traced call takes kilobytes where an untraced one may take a few
//! words, so a thread that is deep in calls goes on in a segment that is mapped for it. Other threads
//! have the stacks that they would have untraced.

use std::arch::naked_asm;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;

use crate::runtime::{Info, aspect_invokeOriginal};
use crate::startup::{self, Tracer};
use crate::thread::{SavedErrno, with_calls};

const BYTES_PER_CALL: usize = 3 << 10;
/// Traced calls may take this part of a thread's own stack.
const SHARE: usize = 8;
const GUARD_BYTES: usize = 64 << 10;
/// For a stack that has no limit.
const MAX_STACK_BYTES: usize = 256 << 20;

/// Mapped memory, with a guard at its start.
struct Segment(Range<usize>);

impl Segment {
    /// It must be below the stack in use, since a fortified `longjmp` only jumps upwards.
    fn map_below(limit: usize, size: usize) -> Option<Segment> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_STACK | libc::MAP_NORESERVE;
        // No hint at first, and then ever lower ones.
        let hints = (30..46).filter_map(|shift| limit.checked_sub(size + (1 << shift)));
        [0].into_iter().chain(hints).find_map(|hint| {
            // SAFETY: the calls make new memory, and take access to its start away.
            unsafe {
                let access = libc::PROT_READ | libc::PROT_WRITE;
                let start =
                    libc::mmap(ptr::without_provenance_mut(hint), size, access, flags, -1, 0);
                let segment = (start != libc::MAP_FAILED)
                    .then(|| Segment(start.expose_provenance()..start.addr() + size))?;
                libc::mprotect(start, GUARD_BYTES, libc::PROT_NONE);
                Some(segment).filter(|it| it.0.end <= limit)
            }
        })
    }
}

impl Drop for Segment {
    fn drop(&mut self) {
        let _errno = SavedErrno::new();
        // SAFETY: the memory is this value's, and no frame is left in it.
        unsafe { libc::munmap(ptr::with_exposed_provenance_mut(self.0.start), self.0.len()) };
    }
}

/// A segment in use. Its positions go on from that of the call that entered it.
struct Extension {
    segment: Segment,
    first_position: usize,
}

pub struct Stacks {
    /// With fewer open calls than this, there is nothing to check.
    deep_from: usize,
    own: Option<Range<usize>>,
    /// The innermost last.
    extensions: Vec<Extension>,
    /// Spares a loop at the boundary from mapping a segment for each call.
    spare: Option<Segment>,
}

impl Default for Stacks {
    fn default() -> Stacks {
        Stacks { deep_from: 4, own: None, extensions: Vec::new(), spare: None }
    }
}

impl Stacks {
    /// A number that falls as calls nest, across segments too.
    #[inline(always)]
    pub fn position_of(&mut self, address: usize) -> usize {
        if self.extensions.is_empty() { address } else { self.position_when_extended(address) }
    }

    /// Also gives up the segments that `longjmp` has left.
    #[cold]
    fn position_when_extended(&mut self, address: usize) -> usize {
        let Some(index) = self.extensions.iter().rposition(|it| it.segment.0.contains(&address))
        else {
            if self.is_own(address) {
                self.keep_extensions(0);
            }
            return address;
        };
        self.keep_extensions(index + 1);
        let Extension { segment, first_position } = &self.extensions[index];
        first_position - (segment.0.end - address)
    }

    fn keep_extensions(&mut self, count: usize) {
        if let Some(next) = self.extensions.drain(count.min(self.extensions.len())..).next() {
            self.spare = Some(next.segment);
        }
    }

    fn is_own(&self, address: usize) -> bool {
        self.own.as_ref().is_some_and(|own| own.contains(&address))
    }

    #[inline(always)]
    pub fn is_short(&mut self, address: usize, open_calls: usize) -> bool {
        open_calls >= self.deep_from && self.is_short_when_deep(address, open_calls)
    }

    /// A coroutine's stack is left alone. So is any under AddressSanitizer, which would take a
    /// segment's frames for faults once an exception had passed.
    #[cold]
    fn is_short_when_deep(&mut self, address: usize, open_calls: usize) -> bool {
        let size = self.size();
        if let Some(Segment(addresses)) = self.extensions.last().map(|it| &it.segment) {
            return addresses.contains(&address) && address - addresses.start < size + GUARD_BYTES;
        }
        self.deep_from = if startup::has_address_sanitizer() {
            usize::MAX
        } else {
            size / SHARE / BYTES_PER_CALL
        };
        open_calls >= self.deep_from && self.is_own(address)
    }

    /// Gives the top of the new segment, and how many extensions there were.
    fn extend(&mut self, position: usize) -> Option<(usize, usize)> {
        let (_errno, size) = (SavedErrno::new(), 2 * self.size() + 2 * GUARD_BYTES);
        let limit = self.extensions.last().map(|it| &it.segment.0).or(self.own.as_ref())?.start;
        let spare = self.spare.take().filter(|it| it.0.end <= limit);
        let segment = spare.or_else(|| Segment::map_below(limit, size))?;
        let result = (segment.0.end, self.extensions.len());
        self.extensions.push(Extension { segment, first_position: position });
        Some(result)
    }

    /// That of the thread's own stack. A call in a segment always has this much left.
    fn size(&mut self) -> usize {
        self.own
            .get_or_insert_with(own_stack)
            .len()
            .min(MAX_STACK_BYTES)
            .next_multiple_of(GUARD_BYTES)
    }
}

fn own_stack() -> Range<usize> {
    let _errno = SavedErrno::new();
    let (mut attributes, mut start, mut size) = (MaybeUninit::uninit(), ptr::null_mut(), 0);
    // SAFETY: the attributes are used only if the first call filled them in.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    start.addr()..start.addr() + size
}

/// Takes the thread back to where it was, when dropped.
struct Visit {
    tracer: &'static Tracer,
    outer_extensions: usize,
}

impl Drop for Visit {
    fn drop(&mut self) {
        with_calls(self.tracer, |calls| calls.stacks.keep_extensions(self.outer_extensions));
    }
}

/// Stays on this stack if there is no memory for another.
///
/// # Safety
/// `info` must be that of a running instead handler, whose frame has that position.
#[cold]
#[inline(never)]
pub unsafe fn invoke_on_new_stack(tracer: &'static Tracer, position: usize, info: Info) {
    let extension = with_calls(tracer, |calls| calls.stacks.extend(position)).flatten();
    let _visit = extension.map(|(_, outer_extensions)| Visit { tracer, outer_extensions });
    // SAFETY: the handler is running, and the segment is unused until the visit is dropped.
    unsafe {
        match extension {
            Some((top, _)) => call_on(info, aspect_invokeOriginal, top),
            None => aspect_invokeOriginal(info),
        }
    }
}

/// Calls the function with the stack pointer at `top`. The unwinder finds its way back by the frame
/// pointer.
///
/// # Safety
/// `top` must be the aligned end of unused memory, and the function must accept the argument.
#[unsafe(naked)]
unsafe extern "C-unwind" fn call_on(
    argument: Info,
    function: unsafe extern "C-unwind" fn(Info),
    top: usize,
) {
    #[cfg(target_arch = "x86_64")]
    naked_asm!(
        ".cfi_startproc",
        "push rbp",
        ".cfi_def_cfa_offset 16",
        ".cfi_offset rbp, -16",
        "mov rbp, rsp",
        ".cfi_def_cfa_register rbp",
        "mov rsp, rdx",
        "call rsi",
        "leave",
        ".cfi_def_cfa rsp, 8",
        "ret",
        ".cfi_endproc",
    );
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        ".cfi_startproc",
        "stp x29, x30, [sp, #-16]!",
        "mov x29, sp",
        ".cfi_def_cfa x29, 16",
        ".cfi_offset x29, -16",
        ".cfi_offset x30, -8",
        "mov sp, x2",
        "blr x1",
        "mov sp, x29",
        "ldp x29, x30, [sp], #16",
        ".cfi_def_cfa sp, 0",
        ".cfi_restore x29",
        ".cfi_restore x30",
        "ret",
        ".cfi_endproc",
    );
}
