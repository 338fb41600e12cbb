//! Keeps a call's arguments for the handlers that read them after the method has run.
//!
//! A method owns its arguments in memory, and may write over them. It runs on the originals, since a
//! C++ object cannot be moved by copying its bytes.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use super::Call;
use crate::abi::BLOCK_ON_HEAP;
use crate::arch::{copy_value, room, seldom};
use crate::block::Block;
use crate::encoding::Kind;
use crate::invocation::{Slot, own_object};
use crate::sys::{KeptErrno, peek};

/// Room for the copies. A call that needs more allocates it.
pub type Room = [MaybeUninit<u128>; 52];

#[derive(Default)]
pub struct Kept {
    /// Where the copies are, until the frame is made to lead to them.
    pending: Cell<Option<*mut u8>>,
    /// Where the caller put the stack arguments, if those have been copied.
    callers_stack: Cell<Option<*mut u8>>,
    stack_size: Cell<usize>,
    allocated: Cell<Option<Box<[MaybeUninit<u128>]>>>,
}

impl Kept {
    #[inline]
    pub fn reset(&self) {
        self.pending.take();
        self.callers_stack.take();
        self.allocated.take();
    }
}

impl Call {
    /// The first stack argument, as the caller passed it.
    pub(super) fn callers_stack(&self) -> *mut u8 {
        self.kept.callers_stack.get().unwrap_or(self.frame().stack)
    }

    /// For a method that gets a copy of `copied` bytes of the stack, and so leaves those as they are.
    /// They are kept only if an argument's address may be among them, since that is then replaced.
    pub(super) fn keep_indirect_arguments(&self, copied: usize) {
        let plan = &self.signature().plan;
        if plan.indirect_arguments().next().is_some() {
            let stack_size = if plan.stack_size > 0 { copied.max(plan.stack_size) } else { 0 };
            self.keep_memory_arguments(stack_size);
        }
    }

    /// Comes just before the method first runs.
    #[inline(never)]
    pub(super) fn keep_memory_arguments(&self, stack_size: usize) {
        let (plan, stack) = (&self.signature().plan, self.frame().stack);
        let size =
            stack_size + plan.indirect_arguments().map(|(_, size)| room(size)).sum::<usize>();
        let start: *mut u8 = if size <= size_of::<Room>() {
            // SAFETY: the record was made with its spare room.
            unsafe { &raw mut (*self.spare).room }.cast()
        } else {
            let mut allocated = Box::new_uninit_slice(size / size_of::<u128>());
            let start = allocated.as_mut_ptr().cast();
            self.kept.allocated.set(Some(allocated));
            start
        };
        // SAFETY: the plan is this call's, and the room has been measured for it.
        unsafe {
            for offset in (0..stack_size).step_by(size_of::<usize>()) {
                copy_value(stack.add(offset), start.add(offset), size_of::<usize>());
            }
            let mut next = start.add(stack_size);
            for (home, size) in plan.indirect_arguments() {
                let original = self.frame().pointer_at(home).read();
                copy_if_readable(original, slice::from_raw_parts_mut(next, size), stack);
                next = next.add(room(size));
            }
        }
        self.kept.callers_stack.set((stack_size > 0).then_some(stack));
        self.kept.stack_size.set(stack_size);
        self.kept.pending.set(Some(start));
        self.has_extras.set(true);
    }

    /// Comes when the method has returned or thrown.
    #[inline]
    pub(super) fn use_kept_arguments(&self) {
        if seldom(self.kept.pending.get().is_some()) {
            self.lead_to_copies();
        }
    }

    #[inline(never)]
    fn lead_to_copies(&self) {
        let Some(mut next) = self.kept.pending.take() else { return };
        let plan = &self.signature().plan;
        if self.kept.callers_stack.get().is_some() {
            self.frame().stack = next;
            next = next.wrapping_add(self.kept.stack_size.get());
        }
        for (home, size) in plan.indirect_arguments() {
            // SAFETY: the home is a word of this call's.
            unsafe { self.frame().pointer_at(home).write(next) };
            next = next.wrapping_add(room(size));
        }
    }

    /// Retains the objects among the first `count` arguments, which an after block names. The method
    /// may release them, and ARC retains a block's parameters as it begins.
    #[inline(never)]
    pub(super) fn hold_named_objects(&self, count: usize) {
        let signature = self.signature();
        for index in signature.objects_among(count) {
            let place = &signature.plan.arguments[index];
            // SAFETY: the place is this call's, and has an object, a block or nil.
            let reference = unsafe {
                if signature.types.arguments[index].ty.kind == Kind::Block {
                    let mut block: Option<Block> = None;
                    self.frame().read(place, ptr::from_mut(&mut block).cast());
                    // Any other outlives the call, and a copy would change the argument.
                    if !block.is_some_and(|it| it.has(BLOCK_ON_HEAP)) {
                        continue;
                    }
                }
                own_object(signature, Slot::Argument(index), self.frame.get(), place)
            };
            self.references().hold(reference);
        }
    }
}

/// A wrong encoding may take any word for the address of an argument.
fn copy_if_readable(from: *const u8, to: &mut [u8], stack: *const u8) {
    const PAGE: usize = 4096;
    if (stack.addr()..=stack.addr() | (PAGE - 1)).contains(&from.addr())
        && from.addr() % PAGE + to.len() <= PAGE
    {
        // SAFETY: the bytes are in the page of the caller's stack pointer.
        return unsafe { copy_value(from, to.as_mut_ptr(), to.len()) };
    }
    let _errno = KeptErrno::new();
    for (index, piece) in to.chunks_mut(PAGE).enumerate() {
        peek::read(from.addr().wrapping_add(index * PAGE), piece);
    }
}
