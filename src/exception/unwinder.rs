//! The system's unwinder, as the Itanium C++ ABI specifies it.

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
pub struct Header {
    pub class: u64,
    pub cleanup: Option<unsafe extern "C-unwind" fn(Reason, Exception)>,
    /// The unwinder's: the stop function of a forced unwind, then the frame that is to catch.
    pub progress: [usize; 2],
}

/// An exception of any language, from its throw until it is deleted.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq)]
pub struct Exception(pub NonNull<Header>);

/// A frame, while the unwinder is at it.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Context(NonNull<c_void>);

pub type Personality =
    unsafe extern "C-unwind" fn(c_int, Actions, u64, Exception, Context) -> Reason;

// The handles can only be had from the unwinder or from a throw, which makes these safe.
unsafe extern "C-unwind" {
    pub safe fn _Unwind_RaiseException(exception: Exception) -> Reason;
    pub safe fn _Unwind_Resume_or_Rethrow(exception: Exception) -> Reason;
    pub fn _Unwind_DeleteException(exception: Exception);
}

#[allow(improper_ctypes)] // A `Search` is only handed back.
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
    pub fn header<'a>(self) -> &'a Header {
        // SAFETY: a handle is valid while it is used.
        unsafe { self.0.as_ref() }
    }

    pub fn address(self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    /// Whether this is the exit or the cancellation of a thread, which nothing may stop.
    pub fn is_forced(self) -> bool {
        self.header().progress[0] != 0
    }

    /// The personality routine of the frame that the search has chosen, if it can be told.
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

struct Search {
    frame: usize,
    personality: Option<usize>,
}

impl Context {
    /// An address within the instruction that threw.
    pub fn call_site(self) -> usize {
        let mut is_exact = 0;
        _Unwind_GetIPInfo(self, &mut is_exact).wrapping_sub(usize::from(is_exact == 0))
    }

    /// Has the frame go on at a landing pad. DWARF registers 0 and 1 carry the two values on every
    /// CPU that the runtime supports.
    ///
    /// # Safety
    /// The pad must be this call site's, and expect these values.
    pub unsafe fn land(self, pad: usize, value: usize, filter: i64) -> Reason {
        // SAFETY: the caller's promise.
        unsafe {
            _Unwind_SetGR(self, 0, value);
            _Unwind_SetGR(self, 1, filter as usize);
            _Unwind_SetIP(self, pad);
        }
        INSTALL_CONTEXT
    }

    fn personality(self) -> Option<usize> {
        let description = NonNull::new(_Unwind_Find_FDE(self.call_site(), &mut [0; 3]).cast_mut())?;
        // SAFETY: a frame description's second word is the distance back to the common entry,
        // which starts with the length of its rest.
        let common = unsafe {
            let link = description.as_ptr().add(4);
            let start = link.sub(link.cast::<u32>().read_unaligned() as usize);
            slice::from_raw_parts(start, 4 + start.cast::<u32>().read_unaligned() as usize)
        };
        let bases = BaseAddresses::default().set_eh_frame(common.as_ptr().addr() as u64);
        let entry = EhFrame::new(common, NativeEndian).cie_from_offset(&bases, EhFrameOffset(0));
        Some(match entry.ok()?.personality()? {
            Pointer::Direct(address) => address as usize,
            // SAFETY: the linker made that word.
            Pointer::Indirect(place) => unsafe { *ptr::with_exposed_provenance(place as usize) },
        })
    }
}
