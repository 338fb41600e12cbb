//! Moves values in and out of a register frame, and makes calls from one.

use std::mem::MaybeUninit;
use std::ptr;

use smallvec::SmallVec;

use super::{Exit, Frame, Home, Place, Plan, Returning, Route, cpu};
use crate::abi::Imp;

/// Uninitialized bytes, aligned for any argument, on the stack if they are few.
pub struct Scratch(SmallVec<[MaybeUninit<u128>; 16]>);

impl Scratch {
    #[inline]
    pub fn new(size: usize) -> Scratch {
        Scratch(SmallVec::with_capacity(size.div_ceil(16)))
    }

    #[inline]
    pub fn as_ptr(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }
}

/// Copies a value, which is nearly always too short to be worth a call of `memcpy`.
///
/// # Safety
/// Both must be valid for `size` bytes. They may overlap.
#[inline]
pub unsafe fn copy_value(from: *const u8, to: *mut u8, size: usize) {
    // SAFETY: the caller gave `size` bytes at each pointer, and `copy` allows overlap.
    unsafe {
        match size {
            8 => ptr::copy(from, to, 8),
            4 => ptr::copy(from, to, 4),
            _ => ptr::copy(from, to, size),
        }
    }
}

impl Frame {
    #[inline]
    fn at(&mut self, home: Home) -> *mut u8 {
        match home {
            Home::Register(offset) => ptr::from_mut(self).cast::<u8>().wrapping_add(offset),
            Home::Stack(offset) => self.stack.wrapping_add(offset),
        }
    }

    #[inline]
    pub fn pointer_at(&mut self, home: Home) -> *mut *mut u8 {
        self.at(home).cast()
    }

    /// The integer argument register at `index`.
    ///
    /// # Safety
    /// The register must hold a valid `T`.
    #[inline]
    pub unsafe fn register<T: Copy>(&self, index: usize) -> T {
        const { assert!(size_of::<T>() == 8) };
        // SAFETY: the caller knows that the register holds a `T`, and a `T` is one word.
        unsafe { self.integers[index].as_ptr().cast::<T>().read() }
    }

    /// The first integer result register.
    ///
    /// # Safety
    /// A stub or a handler must have put a valid `T` there.
    #[inline]
    pub unsafe fn integer_result<T: Copy>(&self) -> T {
        const { assert!(size_of::<T>() == 8) };
        // SAFETY: the caller knows that the register holds a `T`, and a `T` is one word.
        unsafe { self.integer_results[0].as_ptr().cast::<T>().read() }
    }

    #[inline]
    pub fn set_register(&mut self, index: usize, value: usize) {
        self.integers[index].write(value as u64);
    }

    /// # Safety
    /// `place` must belong to the call that the frame holds, and `value` must have room for its
    /// size.
    #[inline(always)]
    pub unsafe fn read(&mut self, place: &Place, value: *mut u8) {
        // SAFETY: `place` is one of this call's, and `value` has room for its size.
        unsafe {
            match place.route {
                Route::Integer { home, .. } if place.size == 8 => {
                    copy_value(self.at(home), value, 8)
                }
                _ => self.read_any(place, value),
            }
        }
    }

    /// # Safety
    /// `place` must belong to the call that the frame holds, and `value` must have room for its
    /// size.
    unsafe fn read_any(&mut self, place: &Place, value: *mut u8) {
        // SAFETY: `place` is one of this call's, and `value` has room for its size.
        unsafe {
            match place.route {
                Route::Integer { home, .. } => copy_value(self.at(home), value, place.size),
                Route::Stack(offset) => copy_value(self.stack.add(offset), value, place.size),
                Route::Indirect(home) => copy_value(*self.pointer_at(home), value, place.size),
                Route::Registers(ref pieces) => pieces.iter().for_each(|piece| {
                    let register = self.at(Home::Register(piece.register.into()));
                    copy_value(register, value.add(piece.offset.into()), piece.length.into());
                }),
            }
        }
    }

    /// # Safety
    /// `place` must belong to the call that the frame holds, and `value` must have that many bytes.
    #[inline]
    pub unsafe fn write(&mut self, place: &Place, value: *const u8) {
        // SAFETY: `place` is one of this call's, `value` has its size, and an integer's home is a
        // whole word.
        unsafe {
            match place.route {
                Route::Integer { home, signed } => {
                    self.at(home).cast::<u64>().write(extend(value, place.size, signed));
                }
                Route::Stack(offset) => copy_value(value, self.stack.add(offset), place.size),
                Route::Indirect(home) => copy_value(value, *self.pointer_at(home), place.size),
                Route::Registers(ref pieces) => pieces.iter().for_each(|piece| {
                    let register = self.at(Home::Register(piece.register.into()));
                    copy_value(value.add(piece.offset.into()), register, piece.length.into());
                }),
            }
        }
    }

    /// # Safety
    /// `plan` must describe the call that the frame holds.
    pub unsafe fn zero_result(&mut self, plan: &Plan) {
        self.zero_result_registers();
        if let Route::Indirect(home) = plan.result.route {
            // SAFETY: `plan` is this call's, so its home holds the address of room for the result.
            unsafe { (*self.pointer_at(home)).write_bytes(0, plan.result.size) };
        }
    }

    /// Returns the frame's result to the caller.
    #[inline]
    pub fn finish(&mut self, plan: &Plan) -> Exit {
        if plan.returns_in_memory() {
            self.return_result_address();
        }
        Exit::returning(plan.stacked_results)
    }

    /// Returns zero from a call whose types are not known. A result in memory is left as it is.
    pub fn finish_with_zero(&mut self, returning: Returning) -> Exit {
        self.zero_result_registers();
        if returning == Returning::Memory {
            self.return_result_address();
        }
        Exit::returning(returning.stacked_results())
    }

    /// Calls `imp`, which gets its own copy of every argument in memory. Its result is left in the
    /// frame. The frame is not borrowed, since the callee may use the invocation that it belongs to.
    ///
    /// # Safety
    /// `plan` must describe both the call that the frame holds and `imp`.
    #[inline]
    pub unsafe fn call(frame: *mut Frame, plan: &Plan, imp: Imp) {
        // SAFETY: `plan` describes both the frame and `imp`.
        unsafe {
            Frame::with_copies(frame, plan, || {
                cpu::call_with_stack(frame, imp, plan.stack_size, plan.stacked_results)
            })
        }
    }

    /// Runs `call` while each argument that travels by its address is a copy.
    ///
    /// # Safety
    /// `plan` must describe the call that the frame holds.
    #[inline]
    pub unsafe fn with_copies<T>(frame: *mut Frame, plan: &Plan, call: impl FnOnce() -> T) -> T {
        if !cpu::PASSES_ARGUMENTS_INDIRECTLY {
            return call();
        }
        let mut copies = Scratch::new(plan.indirect_arguments().map(|(_, size)| room(size)).sum());
        let mut next = copies.as_ptr();
        let mut with_copies = FrameWithCopies { frame, originals: SmallVec::new() };
        for (home, size) in plan.indirect_arguments() {
            // SAFETY: the home is this call's, and `copies` has room for every such argument.
            unsafe { with_copies.substitute_copy(home, next, size) };
            next = next.wrapping_add(room(size));
        }
        call()
    }
}

/// What a value takes among others that are each aligned for any type.
pub fn room(size: usize) -> usize {
    size.next_multiple_of(16)
}

/// A frame whose indirect arguments point at copies, since a callee may write to them. Dropping it
/// restores the original addresses.
struct FrameWithCopies {
    frame: *mut Frame,
    originals: SmallVec<[(Home, *mut u8); 16]>,
}

impl FrameWithCopies {
    /// # Safety
    /// `home` must hold the address of `size` bytes, and `copy` must have room for them.
    unsafe fn substitute_copy(&mut self, home: Home, copy: *mut u8, size: usize) {
        // SAFETY: `home` holds the address of `size` bytes, and `copy` has room for them.
        unsafe {
            let original = (*self.frame).pointer_at(home).replace(copy);
            copy_value(original, copy, size);
            self.originals.push((home, original));
        }
    }
}

impl Drop for FrameWithCopies {
    fn drop(&mut self) {
        for &(home, original) in &self.originals {
            // SAFETY: `substitute_copy` read the address from this same word of the call.
            unsafe { (*self.frame).pointer_at(home).write(original) };
        }
    }
}

/// # Safety
/// `value` must point at an integer of `size` bytes, which is 1, 2, 4 or 8.
#[inline]
unsafe fn extend(value: *const u8, size: usize, signed: bool) -> u64 {
    // SAFETY: `value` is an integer of `size` bytes.
    unsafe {
        match (size, signed) {
            (8, _) => value.cast::<u64>().read_unaligned(),
            (4, true) => value.cast::<i32>().read_unaligned() as u64,
            (4, false) => value.cast::<u32>().read_unaligned().into(),
            (2, true) => value.cast::<i16>().read_unaligned() as u64,
            (2, false) => value.cast::<u16>().read_unaligned().into(),
            (_, true) => value.cast::<i8>().read() as u64,
            (_, false) => value.read().into(),
        }
    }
}

/// Calls `imp` with the frame's registers alone, and leaves its result there.
///
/// # Safety
/// The frame must hold a call of `imp` that fits the registers. If `returns_integers` is set, the
/// result must be one integer or pointer, or nothing.
#[inline(always)]
pub unsafe fn call_without_stack(frame: *mut Frame, imp: Imp, returns_integers: bool) {
    // SAFETY: the frame holds all the arguments of `imp`, and the flag says how it returns.
    unsafe {
        if returns_integers {
            cpu::call_for_integer(frame, imp);
        } else {
            less_common();
            cpu::call_with_registers(frame, imp);
        }
    }
}

/// Tells the optimizer that the branch which calls it is unlikely.
#[cold]
#[inline]
pub fn less_common() {}

/// The condition, which the optimizer is told seldom holds.
#[inline(always)]
pub fn seldom(condition: bool) -> bool {
    if condition {
        less_common();
    }
    condition
}
