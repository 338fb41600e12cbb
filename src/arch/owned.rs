//! A call that is being built or stored: a frame, with memory of its own for what no register
//! carries.

use std::mem::MaybeUninit;

use super::{Frame, Place, Plan, Route, Scratch, room};

pub struct OwnedFrame {
    pub frame: Frame,
    /// The stack arguments, then each value that travels by its address.
    _memory: Option<Box<[MaybeUninit<u128>]>>,
}

fn indirect_places(plan: &Plan) -> impl Iterator<Item = &Place> {
    let places = plan.arguments.iter().chain([&plan.result]);
    places.filter(|place| matches!(place.route, Route::Indirect(_)))
}

impl OwnedFrame {
    /// For a call that needs nothing but registers. Its values are not set.
    #[inline(always)]
    pub fn registers_only() -> OwnedFrame {
        OwnedFrame { frame: Frame::outgoing(std::ptr::null_mut()), _memory: None }
    }

    /// For any call. Its values are zero.
    pub fn new(plan: &Plan) -> OwnedFrame {
        let mut memory = Box::new_zeroed_slice(Frame::memory_size(plan) / 16);
        // SAFETY: the box has `memory_size` bytes, is aligned to 16, and is stored beside the
        // frame.
        let frame = unsafe { Frame::in_memory(plan, memory.as_mut_ptr().cast()) };
        OwnedFrame { frame, _memory: Some(memory) }
    }
}

impl Frame {
    /// The bytes that a call needs for what no register carries.
    pub fn memory_size(plan: &Plan) -> usize {
        plan.stack_size + indirect_places(plan).map(|it| room(it.size)).sum::<usize>()
    }

    /// A frame with zeroed registers, whose other values are in `memory`.
    ///
    /// # Safety
    /// `memory` must be aligned to 16, have [`Frame::memory_size`] bytes, and outlive the frame.
    pub unsafe fn in_memory(plan: &Plan, memory: *mut u8) -> Frame {
        let mut frame = Frame::outgoing(memory);
        frame.zero_registers();
        let mut next = memory.wrapping_add(plan.stack_size);
        for place in indirect_places(plan) {
            if let Route::Indirect(home) = place.route {
                // SAFETY: the home is a word of the frame, or of the stack arguments in `memory`.
                unsafe { frame.pointer_at(home).write(next) };
                next = next.wrapping_add(room(place.size));
            }
        }
        frame
    }

    /// Copies a value from another frame, where it may travel another way.
    ///
    /// # Safety
    /// Each place must be one of its frame's, and the two must have one size.
    pub unsafe fn transfer(&mut self, place: &Place, other: &mut Frame, other_place: &Place) {
        let mut value = Scratch::new(place.size);
        // SAFETY: each place is one of its frame's, and `value` has room for their common size.
        unsafe {
            other.read(other_place, value.as_ptr());
            self.write(place, value.as_ptr());
        }
    }

    /// Copies the integers word by word, since a wider load would stall on the stores that have
    /// just saved them.
    #[inline(always)]
    pub fn copy_argument_registers(&mut self, other: &Frame) {
        self.vectors = other.vectors;
        for (to, from) in self.integers.iter_mut().zip(&other.integers) {
            // SAFETY: `from` is a reference, so it is valid and aligned.
            *to = unsafe { std::ptr::read_volatile(from) };
        }
    }

    #[inline(always)]
    pub fn copy_result_registers(&mut self, other: &Frame) {
        self.vector_results = other.vector_results;
        for (to, from) in self.integer_results.iter_mut().zip(&other.integer_results) {
            // SAFETY: `from` is a reference, so it is valid and aligned.
            *to = unsafe { std::ptr::read_volatile(from) };
        }
    }

    #[inline]
    pub fn zero_registers(&mut self) {
        self.zero_result_registers();
        self.vectors.fill(MaybeUninit::zeroed());
        self.integers.fill(MaybeUninit::zeroed());
    }
}
