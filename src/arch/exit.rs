//! What the stubs and the Rust functions behind them tell each other.

use std::ptr;

use super::entry_points::*;
use super::{Frame, Home, Plan};
use crate::abi::{Entry, Imp};

/// Which relative of `objc_msgSend` the caller chose, which is all it says of the result's type.
#[repr(usize)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returning {
    Registers,
    /// A `long double`, on the floating-point register stack.
    OneStacked,
    /// A `_Complex long double`, as two values on the floating-point register stack.
    TwoStacked,
    /// In memory, and the hidden argument moves `self` and `_cmd` along by one.
    Memory,
}

impl Returning {
    /// The position of `self` among the integer registers. `_cmd` follows it.
    pub fn receiver_register(self) -> usize {
        usize::from(self == Returning::Memory)
    }

    /// The relative of `objc_msgSend` for this kind of result.
    pub fn send(self) -> Imp {
        match self {
            Returning::Registers => objc_msgSend,
            Returning::OneStacked => objc_msgSend_fpret,
            Returning::TwoStacked => objc_msgSend_fp2ret,
            Returning::Memory => objc_msgSend_stret,
        }
    }

    /// The IMP that forwards a message with this kind of result.
    pub fn forward(self) -> Imp {
        if self == Returning::Memory { _objc_msgForward_stret } else { _objc_msgForward }
    }

    pub fn stacked_results(self) -> usize {
        if self == Returning::Memory { 0 } else { self as usize }
    }
}

/// How a stub that saved a frame is to go on.
#[repr(C)]
pub struct Exit {
    /// Where to jump with the frame's arguments; or 0, 1 or 2 to return the frame's results, with
    /// that many values on the floating-point register stack.
    target: usize,
    entry: *const Entry,
}

impl Exit {
    pub fn jump(imp: Imp) -> Exit {
        Exit { target: imp as usize, entry: ptr::null() }
    }

    /// Jumps as a cache hit on `entry` does.
    pub fn dispatch(entry: &Entry) -> Exit {
        Exit { target: entry.imp() as usize, entry }
    }

    pub(super) fn returning(stacked_results: usize) -> Exit {
        Exit { target: stacked_results, entry: ptr::null() }
    }
}

/// The start of the context of a trampoline that leads to `handler_stub`. The function is given the
/// saved call and that context.
#[repr(transparent)]
pub struct FrameHandler(pub unsafe extern "C-unwind" fn(&mut Frame, *const FrameHandler) -> Exit);

/// # Safety
/// The frame must hold a call that the handler expects.
pub(super) unsafe extern "C-unwind" fn run_frame_handler(
    frame: &mut Frame,
    handler: *const FrameHandler,
) -> Exit {
    // SAFETY: the trampoline's context starts with its handler, which expects this call.
    unsafe { ((*handler).0)(frame, handler) }
}

impl Plan {
    pub fn returns_in_memory(&self) -> bool {
        matches!(self.result.route, super::Route::Indirect(_))
    }

    /// Whether the result is one integer or pointer, or nothing.
    pub fn returns_integers(&self) -> bool {
        self.result.size == 0 || matches!(self.result.route, super::Route::Integer { .. })
    }

    pub fn returning(&self) -> Returning {
        match self.stacked_results {
            0 if self.returns_in_memory() && super::RESULT_ADDRESS_SHIFTS_ARGUMENTS => {
                Returning::Memory
            }
            0 => Returning::Registers,
            1 => Returning::OneStacked,
            _ => Returning::TwoStacked,
        }
    }

    /// Whether the registers alone carry the arguments, and the ordinary ones the result.
    pub fn fits_registers(&self) -> bool {
        self.stack_size == 0 && self.stacked_results == 0 && !self.has_indirect_arguments()
    }

    pub fn has_indirect_arguments(&self) -> bool {
        self.indirect_arguments().next().is_some()
    }

    /// The home of the address, and the size, of each argument that travels by its address.
    pub fn indirect_arguments(&self) -> impl Iterator<Item = (Home, usize)> {
        self.arguments.iter().filter_map(|place| match place.route {
            super::Route::Indirect(home) => Some((home, place.size)),
            _ => None,
        })
    }
}
