//! The system's unwinder, as the Itanium C++ ABI specifies it.
//!
//! An image that is linked with a static unwinder has its own copy, so one copy may walk the stack
//! while a personality routine calls another. A copy aborts in `_Unwind_SetGR` unless it has itself
//! begun a walk at some time. To *prime* a copy is to make it do so.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::slice;

use gimli::{
    BaseAddresses, CfaRule, EhFrame, EhFrameOffset, EndianSlice, FrameDescriptionEntry,
    NativeEndian, Pointer, RegisterRule, UnwindContext, UnwindSection,
};

use crate::arch;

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
    pub fn _Unwind_Resume(exception: Exception) -> !;
    pub fn _Unwind_DeleteException(exception: Exception);
}

/// `_Unwind_Backtrace`, from any copy of the unwinder.
#[allow(improper_ctypes_definitions)] // It passes a `Search` on without reading it.
pub type Backtrace =
    extern "C" fn(extern "C" fn(Context, &mut Search) -> Reason, &mut Search) -> Reason;

// The safe functions only read a valid `Context`, or look an address up in the unwind tables.
#[allow(improper_ctypes)] // The unwinder passes a `Search` on without reading it.
unsafe extern "C" {
    safe fn _Unwind_GetLanguageSpecificData(context: Context) -> usize;
    safe fn _Unwind_GetRegionStart(context: Context) -> usize;
    pub safe fn _Unwind_FindEnclosingFunction(return_address: usize) -> usize;
    safe fn _Unwind_GetIPInfo(context: Context, is_exact: &mut c_int) -> usize;
    pub safe fn _Unwind_GetGR(context: Context, register: c_int) -> usize;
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

    /// Leaves the exception as libgcc's search would, had it chosen the frame with this stack pointer.
    ///
    /// # Safety
    /// The exception must not be in flight.
    pub unsafe fn set_catching_frame(self, stack_pointer: usize) {
        // SAFETY: the exception is live, and no unwinder is using it.
        unsafe { (*self.as_ptr()).progress = [0, stack_pointer] };
    }

    /// The personality routine of the frame that the search has chosen, if it can be found.
    pub fn catcher(self) -> Option<usize> {
        extern "C" fn visit(context: Context, search: &mut Search) -> Reason {
            // A hooked call's frame has no size, and so is known by the same address as its caller's.
            if _Unwind_GetCFA(context) == search.frame {
                search.personality = Some(context.personality());
            } else if search.personality.is_some() {
                return NORMAL_STOP;
            }
            NO_REASON
        }
        let mut search = Search { frame: self.header().progress[1], ..Search::default() };
        _Unwind_Backtrace(visit, &mut search);
        search.personality?
    }
}

#[derive(Default)]
pub struct Search {
    frame: usize,
    personality: Option<Option<usize>>,
    call_sites: Vec<usize>,
}

/// An address within the call that each frame is making, from the innermost out.
pub fn call_sites() -> Vec<usize> {
    extern "C" fn visit(context: Context, search: &mut Search) -> Reason {
        // The outermost frame returns to zero.
        if context.call_site() != usize::MAX {
            search.call_sites.push(context.call_site());
        }
        NO_REASON
    }
    let mut search = Search::default();
    _Unwind_Backtrace(visit, &mut search);
    search.call_sites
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

pub(super) const OWN_BACKTRACE: Backtrace = _Unwind_Backtrace;

/// Primes the copy that the runtime is linked to.
pub fn prime_ours() {
    prime(OWN_BACKTRACE);
}

/// Primes the copy that an image is linked to.
pub fn prime_other(backtrace: Backtrace) {
    if !ptr::fn_addr_eq(backtrace, OWN_BACKTRACE) {
        prime(backtrace);
    }
}

/// What a personality routine needs to know of a frame in order to read its table.
#[derive(Clone, Copy)]
pub struct CallSite {
    /// Within the instruction that threw.
    pub address: usize,
    pub function: usize,
    /// The function's table of landing pads, or zero.
    pub table: usize,
}

impl Context {
    pub fn site(self) -> CallSite {
        CallSite {
            address: self.call_site(),
            function: _Unwind_GetRegionStart(self),
            table: _Unwind_GetLanguageSpecificData(self),
        }
    }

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
        description_of(self.call_site())?.entry.personality().map(resolve)
    }
}

fn resolve(pointer: Pointer) -> usize {
    match pointer {
        Pointer::Direct(address) => address as usize,
        // SAFETY: an indirect pointer names a word of the image, which holds the address.
        Pointer::Indirect(place) => unsafe { *ptr::with_exposed_provenance(place as usize) },
    }
}

type Bytes = EndianSlice<'static, NativeEndian>;

/// An entry of the unwind tables, and the part of them that holds it.
struct Description {
    entry: FrameDescriptionEntry<Bytes>,
    table: EhFrame<Bytes>,
    bases: BaseAddresses,
}

/// The entry for the code at an address. It is valid while that code is loaded.
fn description_of(address: usize) -> Option<Description> {
    let description = NonNull::new(_Unwind_Find_FDE(address, &mut [0; 3]).cast_mut())?.as_ptr();
    // SAFETY: the unwinder found this description in a loaded image. Its first word counts the
    // bytes that follow it, and its second is the distance back to the common entry.
    let (bytes, offset) = unsafe {
        let [length, distance] =
            description.cast::<[u32; 2]>().read_unaligned().map(|it| it as usize);
        let offset = distance.checked_sub(4)?;
        (slice::from_raw_parts(description.sub(offset), offset + 4 + length), offset)
    };
    let bases = BaseAddresses::default().set_eh_frame(bytes.as_ptr().addr() as u64);
    let table = EhFrame::new(bytes, NativeEndian);
    let entry =
        table.fde_from_offset(&bases, EhFrameOffset(offset), EhFrame::cie_from_offset).ok()?;
    Some(Description { entry, table, bases })
}

/// The code of the function that holds an address.
pub fn function_around(address: usize) -> Option<Range<usize>> {
    let entry = description_of(address)?.entry;
    Some(entry.initial_address() as usize..entry.end_address() as usize)
}

/// What the unwind tables say of the size of a function's frame, at one of its calls.
pub enum FrameSize {
    Fixed(usize),
    /// It varies, so the function keeps a frame pointer.
    Varies,
    Unknown,
}

/// Room for the rules of the registers that a function saves, in a few remembered states. It is on
/// the stack, since the call may be in a signal handler.
struct Rules;

impl gimli::UnwindContextStorage<usize> for Rules {
    type Rules = [(gimli::Register, RegisterRule<usize>); 24];
    type Stack = [gimli::UnwindTableRow<usize, Rules>; 3];
}

pub fn frame_size_at(return_address: usize) -> FrameSize {
    let call_site = return_address - 1;
    let Some(Description { entry, table, bases }) = description_of(call_site) else {
        return FrameSize::Unknown;
    };
    let mut context = UnwindContext::<usize, Rules>::new_in();
    let row = entry.unwind_info_for_address(&table, &bases, &mut context, call_site as u64);
    match row.map(|row| row.cfa()) {
        Ok(&CfaRule::RegisterAndOffset { register, offset })
            if register.0 == arch::STACK_POINTER =>
        {
            usize::try_from(offset).map_or(FrameSize::Unknown, FrameSize::Fixed)
        }
        Ok(CfaRule::RegisterAndOffset { register, .. }) if register.0 != arch::FRAME_POINTER => {
            FrameSize::Unknown
        }
        // GCC writes an expression on the frame pointer, for a frame that it has realigned.
        Ok(_) => FrameSize::Varies,
        Err(_) => FrameSize::Unknown,
    }
}

/// The way from a frame to its caller's. The caller's stack pointer is at a distance from one of the
/// frame's two pointers, and its other registers are saved at offsets from there.
#[derive(Clone, Copy)]
pub struct Step {
    pub is_from_frame_pointer: bool,
    pub distance: i32,
    pub return_address: i32,
    /// `None` if the frame has left it as it was.
    pub frame_pointer: Option<i32>,
}

/// The call that returns to an address, its function's personality routine, and the step from there.
/// Gives nothing for a frame that a [`Step`] cannot describe.
pub fn describe_call(return_address: usize) -> Option<(CallSite, Option<usize>, Step)> {
    let address = return_address.checked_sub(1)?;
    let Description { entry, table, bases } = description_of(address)?;
    let mut context = UnwindContext::<usize, Rules>::new_in();
    let row = entry.unwind_info_for_address(&table, &bases, &mut context, address as u64).ok()?;
    let &CfaRule::RegisterAndOffset { register: base, offset } = row.cfa() else { return None };
    let rule = |register| row.register(gimli::Register(register));
    if entry.is_signal_trampoline()
        || ![arch::STACK_POINTER, arch::FRAME_POINTER].contains(&base.0)
        || rule(arch::STACK_POINTER).is_some()
    {
        return None;
    }
    let offset_in = |rule| match rule {
        RegisterRule::Offset(offset) => i32::try_from(offset).ok(),
        _ => None,
    };
    let step = Step {
        is_from_frame_pointer: base.0 == arch::FRAME_POINTER,
        distance: offset.try_into().ok()?,
        return_address: offset_in(rule(entry.cie().return_address_register().0)?)?,
        frame_pointer: match rule(arch::FRAME_POINTER) {
            None | Some(RegisterRule::SameValue) => None,
            Some(rule) => Some(offset_in(rule)?),
        },
    };
    let function = entry.initial_address() as usize;
    let site = CallSite { address, function, table: entry.lsda().map_or(0, resolve) };
    Some((site, entry.personality().map(resolve), step))
}
