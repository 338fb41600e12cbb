//! Keeps a call's arguments for the handlers that read them after the method has run.
//!
//! A method owns its arguments in memory, and may write over them. It runs on the originals, since a
//! C++ object cannot be moved by copying its bytes.

use std::cell::Cell;
use std::mem::{self, MaybeUninit};
use std::{ptr, slice};

use super::Call;
use crate::abi::BLOCK_ON_HEAP;
use crate::arch::{self, copy_value, room};
use crate::block::Block;
use crate::encoding::Kind;
use crate::invocation::{Slot, own_object};
use crate::sys::{KeptErrno, peek};

/// Room for the copies. A call that needs more allocates it.
pub type Room = [MaybeUninit<u128>; 52];

#[derive(Default)]
pub struct Kept {
    /// The last copy of stack arguments. It is this call's if the frame leads to it.
    stack: Cell<*mut u8>,
    /// What that is a copy of.
    callers_stack: Cell<*mut u8>,
    /// The copies of arguments that travel by their address, until the frame leads to them.
    pending: Cell<Option<*mut u8>>,
    allocated: Cell<Option<Box<[MaybeUninit<u128>]>>>,
}

impl Kept {
    #[inline]
    pub fn reset(&self) {
        self.pending.take();
        if self.allocated.take().is_some() {
            self.stack.take();
        }
    }
}

impl Call {
    /// The first stack argument, as the caller passed it.
    #[inline]
    pub(super) fn callers_stack(&self) -> *mut u8 {
        let stack = self.stack();
        if stack == self.kept.stack.get() { self.kept.callers_stack.get() } else { stack }
    }

    /// For a method that gets a copy of `copied` bytes of the stack, and so leaves those as they are.
    /// They are kept only if an argument's address may be among them, since that is then replaced.
    ///
    /// # Safety
    /// The stack must have that many bytes.
    pub(super) unsafe fn keep_indirect_arguments(&self, copied: usize) {
        let plan = &self.signature().plan;
        if plan.has_indirect_arguments() {
            let stack_size = if plan.stack_size > 0 { copied.max(plan.stack_size) } else { 0 };
            // SAFETY: the stack has those bytes, and the arguments of the plan.
            unsafe { self.keep_memory_arguments(stack_size) };
        }
    }

    /// Comes before the method first runs.
    ///
    /// # Safety
    /// The stack must have that many bytes.
    #[inline]
    pub(super) unsafe fn keep_memory_arguments(&self, stack_size: usize) {
        let (plan, stack) = (&self.signature().plan, self.stack());
        let indirect_size: usize = plan.indirect_arguments().map(|(_, size)| room(size)).sum();
        let start = self.room_for(stack_size + indirect_size);
        // SAFETY: the plan is this call's, and the room has been measured for it.
        unsafe {
            if stack_size > 0 {
                self.keep_stack(start, stack_size);
            }
            if indirect_size > 0 {
                let mut next = start.add(stack_size);
                self.kept.pending.set(Some(next));
                self.has_extras.set(true);
                for (home, size) in plan.indirect_arguments() {
                    let original = self.frame().pointer_at(home).read();
                    copy_if_readable(original, slice::from_raw_parts_mut(next, size), stack);
                    next = next.add(room(size));
                }
            }
        }
    }

    #[inline]
    pub(super) fn room_for(&self, size: usize) -> *mut u8 {
        if size <= size_of::<Room>() {
            // SAFETY: the record was made with its spare room.
            return unsafe { &raw mut (*self.spare).room }.cast();
        }
        let mut allocated = Box::new_uninit_slice(size.div_ceil(size_of::<u128>()));
        let start = allocated.as_mut_ptr().cast();
        self.kept.allocated.set(Some(allocated));
        self.has_extras.set(true);
        start
    }

    /// Makes the frame lead to a copy of the stack arguments.
    ///
    /// # Safety
    /// `copy` must be the call's room, for `size` bytes, and the stack must have that many.
    #[inline]
    pub(super) unsafe fn keep_stack(&self, copy: *mut u8, size: usize) {
        // SAFETY: the borrow ends with the statement.
        let stack = mem::replace(unsafe { &mut self.frame().stack }, copy);
        self.kept.stack.set(copy);
        self.kept.callers_stack.set(stack);
        // By words, since a wider load would stall on the stores that the caller has just made.
        for index in 0..size / size_of::<usize>() {
            // SAFETY: both have `size` bytes.
            unsafe {
                let word = stack.cast::<MaybeUninit<usize>>().add(index).read_volatile();
                copy.cast::<MaybeUninit<usize>>().add(index).write(word);
            }
        }
    }

    /// Comes when the method has returned or thrown.
    #[inline]
    pub(super) fn use_kept_arguments(&self) {
        if arch::PASSES_ARGUMENTS_INDIRECTLY
            && let Some(mut next) = self.kept.pending.take()
        {
            for (home, size) in self.signature().plan.indirect_arguments() {
                // SAFETY: the home is a word of this call's.
                unsafe { self.frame().pointer_at(home).write(next) };
                next = next.wrapping_add(room(size));
            }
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
