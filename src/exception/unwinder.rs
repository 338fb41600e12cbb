//! The system's unwinder, as the Itanium C++ ABI specifies it.
//!
//! An image that is linked with a static unwinder has its own copy, so one copy may walk the stack
//! while a personality routine calls another. A copy aborts in `_Unwind_SetGR` unless it has itself
//! begun a walk at some time. To *prime* a copy is to make it do so.

use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};
use std::slice;

use gimli::{BaseAddresses, EhFrame, EhFrameOffset, NativeEndian, Pointer, UnwindSection};

pub type Reason = c_int;
const NO_REASON: Reason = 0;
pub const FATAL_PHASE1_ERROR: Reason = 3;
const NORMAL_STOP: Reason = 4;
pub const HANDLER_FOUND: Reason = 6;
pub const INSTALL_CONTEXT: Reason = 7;
pub const CONTINUE_UNWIND: Reason = 8;

bitflags::bitflags! {
    #[repr(transparent)]
    #[derive(Clone, Copy)]
    pub struct Actions: c_int {
        const SEARCH = 1;
        const HANDLER_FRAME = 4;
        const FORCED = 8;
    }
}

/// `struct _Unwind_Exception`.
#[repr(C, align(16))]
#[derive(Clone, Copy)]
pub struct Header {
    pub class: u64,
    pub cleanup: Option<unsafe extern "C-unwind" fn(Reason, Exception)>,
    /// The unwinder stores a forced unwind's stop function here, and then the catching frame.
    pub progress: [usize; 2],
}

/// An exception of any language. A handle always points at a live exception, because every
/// function that makes a handle or deletes an exception is unsafe.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq)]
pub struct Exception(NonNull<Header>);

/// The frame that the unwinder is visiting. Only the unwinder makes one, as the argument of a
/// callback, and it is valid until that callback returns.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Context(NonNull<c_void>);

pub type Personality =
    unsafe extern "C-unwind" fn(c_int, Actions, u64, Exception, Context) -> Reason;

unsafe extern "C-unwind" {
    pub fn _Unwind_RaiseException(exception: Exception) -> Reason;
    pub fn _Unwind_Resume_or_Rethrow(exception: Exception) -> Reason;
    pub fn _Unwind_DeleteException(exception: Exception);
}

/// `_Unwind_Backtrace`, from any copy of the unwinder.
#[allow(improper_ctypes_definitions)] // It passes a `Search` on without reading it.
pub type Backtrace =
    extern "C" fn(extern "C" fn(Context, &mut Search) -> Reason, &mut Search) -> Reason;

// The safe functions only read a valid `Context`, or look an address up in the unwind tables.
#[allow(improper_ctypes)] // The unwinder passes a `Search` on without reading it.
unsafe extern "C" {
    pub safe fn _Unwind_GetLanguageSpecificData(context: Context) -> usize;
    pub safe fn _Unwind_GetRegionStart(context: Context) -> usize;
    pub safe fn _Unwind_FindEnclosingFunction(return_address: usize) -> usize;
    safe fn _Unwind_GetIPInfo(context: Context, is_exact: &mut c_int) -> usize;
    safe fn _Unwind_GetCFA(context: Context) -> usize;
    fn _Unwind_SetGR(context: Context, register: c_int, value: usize);
    fn _Unwind_SetIP(context: Context, address: usize);
    safe fn _Unwind_Backtrace(
        visit: extern "C" fn(Context, &mut Search) -> Reason,
        search: &mut Search,
    ) -> Reason;
    safe fn _Unwind_Find_FDE(address: usize, bases: &mut [usize; 3]) -> *const u8;
}

impl Exception {
    /// # Safety
    /// `header` must belong to an exception that outlives every use of the handle. The record
    /// around it must be the one that its class stands for.
    pub unsafe fn new(header: NonNull<Header>) -> Exception {
        Exception(header)
    }

    pub fn as_ptr(self) -> *mut Header {
        self.0.as_ptr()
    }

    /// Returns a copy, since the unwinder writes to the original.
    pub fn header(self) -> Header {
        // SAFETY: `new` requires the exception to outlive the handle's uses.
        unsafe { self.0.read() }
    }

    pub fn address(self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    /// Whether this is the exit or the cancellation of a thread, which nothing may stop.
    pub fn is_forced(self) -> bool {
        self.header().progress[0] != 0
    }

    /// The personality routine of the frame that the search has chosen, if it can be found.
    pub fn catcher(self) -> Option<usize> {
        extern "C" fn visit(context: Context, search: &mut Search) -> Reason {
            if _Unwind_GetCFA(context) != search.frame {
                return NO_REASON;
            }
            search.personality = context.personality();
            NORMAL_STOP
        }
        let mut search = Search { frame: self.header().progress[1], personality: None };
        _Unwind_Backtrace(visit, &mut search);
        search.personality
    }
}

#[derive(Default)]
pub struct Search {
    frame: usize,
    personality: Option<usize>,
}

fn prime(backtrace: Backtrace) {
    extern "C" fn stop(_: Context, _: &mut Search) -> Reason {
        NORMAL_STOP
    }
    // A wholly static program registers its tables in a constructor, and a walk before that would
    // abort. Such a program has only one copy.
    if !_Unwind_Find_FDE(stop as *const () as usize, &mut [0; 3]).is_null() {
        backtrace(stop, &mut Search::default());
    }
}

/// Primes the copy that the runtime is linked to.
pub fn prime_ours() {
    prime(_Unwind_Backtrace);
}

/// Primes the copy that an image is linked to.
pub fn prime_other(backtrace: Backtrace) {
    if !ptr::fn_addr_eq(backtrace, _Unwind_Backtrace as Backtrace) {
        prime(backtrace);
    }
}

impl Context {
    /// An address within the instruction that threw.
    pub fn call_site(self) -> usize {
        let mut is_exact = 0;
        _Unwind_GetIPInfo(self, &mut is_exact).wrapping_sub(usize::from(is_exact == 0))
    }

    /// Makes the frame resume at a landing pad. DWARF registers 0 and 1 carry the two values on every
    /// CPU that the runtime supports.
    ///
    /// # Safety
    /// The pad must be this call site's, and expect these values.
    pub unsafe fn land(self, pad: usize, value: usize, filter: i64) -> Reason {
        // SAFETY: the caller guarantees that the pad belongs to this call site and expects these
        // two values.
        unsafe {
            _Unwind_SetGR(self, 0, value);
            _Unwind_SetGR(self, 1, filter as usize);
            _Unwind_SetIP(self, pad);
        }
        INSTALL_CONTEXT
    }

    fn personality(self) -> Option<usize> {
        let description = NonNull::new(_Unwind_Find_FDE(self.call_site(), &mut [0; 3]).cast_mut())?;
        // SAFETY: the unwinder found this description in a loaded image. Its second word is the
        // distance back to the common entry, whose first word counts the bytes that follow it.
        let common = unsafe {
            let link = description.as_ptr().add(4);
            let start = link.sub(link.cast::<u32>().read_unaligned() as usize);
            slice::from_raw_parts(start, 4 + start.cast::<u32>().read_unaligned() as usize)
        };
        let bases = BaseAddresses::default().set_eh_frame(common.as_ptr().addr() as u64);
        let entry = EhFrame::new(common, NativeEndian).cie_from_offset(&bases, EhFrameOffset(0));
        Some(match entry.ok()?.personality()? {
            Pointer::Direct(address) => address as usize,
            // SAFETY: an indirect pointer names a word of the image that holds the routine's address.
            Pointer::Indirect(place) => unsafe { *ptr::with_exposed_provenance(place as usize) },
        })
    }
}
