//! Finds a handler without the unwinder, which would read each frame's tables anew, and then again
//! as it unwinds. A thread remembers what they say of each call site. The unwinder still does all
//! the unwinding.
//!
//! The search gives up at a frame of another language, at one with unusual rules, and at code that
//! may be unloaded. The unwinder then searches from the start. A search changes no frame.

use std::cell::RefCell;
use std::ops::Range;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::personality::{Routine, Visit, Visited};
use super::unwinder::{self, Actions, CONTINUE_UNWIND, CallSite, Exception, HANDLER_FOUND, Step};
use crate::sys::{Lock, Map, Thread, checkers};

/// The registers of a frame, as it makes a call. The stubs of `arch::throw_stub` write this.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Registers {
    frame_pointer: usize,
    return_address: usize,
    stack_pointer: usize,
}

#[derive(Clone, Copy)]
struct Known {
    site: CallSite,
    routine: Option<Routine>,
    step: Step,
}

/// By return address. `None` is for a frame at which the search gives up.
#[derive(Default)]
pub struct KnownSites(RefCell<Map<usize, Option<Known>>>);

const MOST_SITES: usize = 1024;

impl KnownSites {
    pub fn clear(&self) {
        self.0.take();
    }

    fn get(&self, return_address: usize) -> Option<Known> {
        // A signal handler may have interrupted a search.
        let mut sites = self.0.try_borrow_mut().ok()?;
        if let Some(&known) = sites.get(&return_address) {
            return known;
        }
        if sites.len() == MOST_SITES {
            sites.clear();
        }
        *sites.entry(return_address).or_insert(read(return_address))
    }
}

static LASTING_CODE: Lock<Vec<Range<usize>>> = Lock::new(Vec::new());

/// For an image that is never unloaded.
pub fn note_lasting_code(addresses: Range<usize>) {
    LASTING_CODE.lock().push(addresses);
}

/// Gives the runtime's own personality routine that has this address.
type RoutineAt = fn(usize) -> Option<Routine>;

static ROUTINE_AT: OnceLock<RoutineAt> = OnceLock::new();

/// For start-up. AddressSanitizer learns of a throw from the call that starts the unwinder's own
/// search, so that one is kept under it.
pub fn enable(routine_at: RoutineAt) {
    if !checkers::is_sanitized() {
        ROUTINE_AT.get_or_init(|| routine_at);
    }
}

/// The unwinder has been seen to name a catching frame by its stack pointer. libgcc's and LLVM's do.
/// GNU libunwind takes an address in its code, and in a static link no name tells them apart.
static NAMES_FRAMES_ALIKE: AtomicBool = AtomicBool::new(false);

/// For an exception whose handler the unwinder's own search has just found.
pub(super) fn learn_from(exception: Exception) {
    if !NAMES_FRAMES_ALIKE.load(Relaxed) && exception.catcher().is_some() {
        NAMES_FRAMES_ALIKE.store(true, Relaxed);
    }
}

#[cold]
fn read(return_address: usize) -> Option<Known> {
    let routine_at = ROUTINE_AT.get()?;
    if !LASTING_CODE.lock().iter().any(|image| image.contains(&return_address)) {
        return None;
    }
    let (site, personality, step) = unwinder::describe_call(return_address)?;
    let routine = match personality {
        Some(address) => Some(routine_at(address)?),
        None => None,
    };
    Some(Known { site, routine, step })
}

/// Does the unwinder's first phase, and gives whether it found a handler. If so, `_Unwind_Resume`
/// takes the exception there.
///
/// # Safety
/// The registers must be those of a frame of this thread, and the exception must be the runtime's
/// own and not in flight.
pub(super) unsafe fn find_handler(exception: Exception, mut frame: Registers) -> bool {
    if !NAMES_FRAMES_ALIKE.load(Relaxed) {
        return false;
    }
    let sites = &Thread::current().locals.known_sites;
    while let Some(Known { site, routine, step }) = sites.get(frame.return_address) {
        let visit = Visit { actions: Actions::SEARCH, exception, frame: Visited::Known(site) };
        // SAFETY: the frame names this routine.
        match routine.map_or(CONTINUE_UNWIND, |routine| unsafe { routine(visit) }) {
            CONTINUE_UNWIND => {}
            HANDLER_FOUND => {
                // SAFETY: the exception is not in flight, and that frame catches it.
                unsafe { exception.set_catching_frame(frame.stack_pointer) };
                return true;
            }
            _ => break,
        }
        // SAFETY: the step is for the call that this frame is making.
        frame = unsafe { frame.caller(step) };
    }
    false
}

impl Registers {
    /// # Safety
    /// The frame must be live, and the step that of its call.
    unsafe fn caller(self, step: Step) -> Registers {
        let base = if step.is_from_frame_pointer { self.frame_pointer } else { self.stack_pointer };
        let stack_pointer = base.wrapping_add_signed(step.distance as isize);
        // SAFETY: the unwind table says that the frame has saved a register there.
        let saved_at = |offset: i32| unsafe {
            *ptr::with_exposed_provenance(stack_pointer.wrapping_add_signed(offset as isize))
        };
        Registers {
            frame_pointer: step.frame_pointer.map_or(self.frame_pointer, saved_at),
            return_address: saved_at(step.return_address),
            stack_pointer,
        }
    }
}
