//! Finds the program's C++ library at run time, so that the runtime need not link one.
//!
//! The functions are those of the Itanium C++ ABI, as libstdc++ has them.

use std::ffi::{c_int, c_uint, c_void};
use std::mem::{self, MaybeUninit};
use std::ptr::{self, NonNull};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::type_info::{THROWN_OBJECT, TypeInfo};
use super::unwinder::{
    Actions, Exception, HANDLER_FOUND, Header, INSTALL_CONTEXT, Personality, Reason,
};
use crate::abi::Id;
use crate::arch;
use crate::sys::fork::Gate;

/// `__cxa_eh_globals`, of which each thread has its own.
#[repr(C)]
pub(super) struct Globals {
    /// The `__cxa_exception` of the innermost handler, or null.
    pub caught: *mut c_void,
    pub uncaught_count: c_uint,
}

type Destructor = unsafe extern "C-unwind" fn(*mut c_void);
type Throw =
    unsafe extern "C-unwind" fn(NonNull<c_void>, &'static TypeInfo, Option<Destructor>) -> !;

macro_rules! library {
    ($($field:ident = $symbol:literal: $type:ty,)+) => {
        /// The functions of a C++ library that stays loaded.
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub struct CxxLibrary { $(pub(super) $field: $type,)+ }

        /// Each name ends in a zero byte, for `dlsym`.
        const SYMBOLS: [&str; [$($symbol),+].len()] = [$(concat!($symbol, "\0")),+];

        // Weak references also reach a library that is linked into the program statically.
        std::arch::global_asm!(
            ".pushsection .data.rel.ro, \"aw\"",
            ".p2align 3",
            ".globl objrt_linked_cxx_library",
            ".hidden objrt_linked_cxx_library",
            "objrt_linked_cxx_library:",
            $(concat!(".weak ", $symbol), concat!(".quad ", $symbol),)+
            ".popsection",
        );
    };
}

library! {
    personality = "__gxx_personality_v0": Personality,
    allocate = "__cxa_allocate_exception": extern "C" fn(usize) -> NonNull<c_void>,
    initialize = "__cxa_init_primary_exception":
        unsafe extern "C" fn(NonNull<c_void>, &'static TypeInfo, Destructor) -> *mut c_int,
    throw = "__cxa_throw": Throw,
    begin_catch = "__cxa_begin_catch": unsafe extern "C" fn(Exception) -> *mut c_void,
    end_catch = "__cxa_end_catch": unsafe extern "C-unwind" fn(),
    rethrow = "__cxa_rethrow": unsafe extern "C-unwind" fn() -> !,
    globals = "__cxa_get_globals": extern "C" fn() -> NonNull<Globals>,
    terminate = "_ZSt9terminatev": extern "C" fn() -> !,
}

type Addresses = [usize; SYMBOLS.len()];

unsafe extern "C" {
    safe static objrt_linked_cxx_library: Addresses;
}

/// A library that came with an image that was opened later.
static OPENED: OnceLock<CxxLibrary> = OnceLock::new();

/// Searches the image that contains `code`, and its dependencies. On success they stay loaded.
fn look_up_near(code: usize) -> Option<CxxLibrary> {
    let mut image = MaybeUninit::uninit();
    // SAFETY: `dladdr` fills `image` in if it succeeds, and every name ends in a zero byte. The
    // addresses are those of `SYMBOLS`, and the handle is never closed if they are returned.
    unsafe {
        if libc::dladdr(ptr::without_provenance(code), image.as_mut_ptr()) == 0 {
            return None;
        }
        let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD;
        let handle = NonNull::new(libc::dlopen(image.assume_init().dli_fname, flags))?.as_ptr();
        let find = |name: &str| libc::dlsym(handle, name.as_ptr().cast()).expose_provenance();
        let library = CxxLibrary::at(SYMBOLS.map(find));
        if library.is_none() {
            libc::dlclose(handle);
        }
        library
    }
}

impl CxxLibrary {
    /// # Safety
    /// Each address must be zero, or that of the matching function in `SYMBOLS` for the rest of the
    /// process's life.
    unsafe fn at(addresses: Addresses) -> Option<CxxLibrary> {
        if addresses.contains(&0) {
            return None;
        }
        // SAFETY: no address is zero, and the fields are in the order of `SYMBOLS`.
        Some(unsafe { mem::transmute::<Addresses, CxxLibrary>(addresses) })
    }

    /// The library that the program links, or else one that `near` has found.
    pub(super) fn known() -> Option<CxxLibrary> {
        // SAFETY: the linker fills this table from `SYMBOLS`, with zero for a missing function.
        unsafe { CxxLibrary::at(objrt_linked_cxx_library) }.or_else(|| OPENED.get().copied())
    }

    /// The library that the code at an address uses.
    pub fn near(code: usize) -> Option<CxxLibrary> {
        let library = CxxLibrary::known().or_else(|| {
            let found = look_up_near(code)?;
            let _gate = Gate::enter();
            Some(*OPENED.get_or_init(|| found))
        })?;
        library.prime_unwinder();
        Some(library)
    }

    /// A static library may call a static unwinder, whose symbols are hidden. The only way to prime
    /// that copy is to have the library throw.
    pub(super) fn prime_unwinder(self) {
        static IS_PRIMED: AtomicBool = AtomicBool::new(false);
        if IS_PRIMED.load(Acquire) {
            return;
        }
        let value = (self.allocate)(size_of::<Id>());
        // SAFETY: the value directly follows its header, and nothing reads it or need destroy it.
        // The exception is caught at once, and is ended as an empty C++ handler would end it.
        unsafe {
            throw_and_catch(value, &THROWN_OBJECT, None, self.throw);
            (self.begin_catch)(Exception::new(value.cast::<Header>().sub(1)));
            (self.end_catch)();
        }
        IS_PRIMED.store(true, Release);
    }
}

/// Calls `throw` with the other arguments, and returns when the exception reaches this frame.
///
/// # Safety
/// The arguments must suit `__cxa_throw`, and the caller must end the exception.
#[unsafe(naked)]
unsafe extern "C" fn throw_and_catch(
    value: NonNull<c_void>,
    value_type: &'static TypeInfo,
    destructor: Option<Destructor>,
    throw: Throw,
) {
    arch::call_with_personality!(resume_after_call)
}

/// A personality routine that catches everything. It names no landing pad, so the frame goes on as
/// if its call had returned.
extern "C" fn resume_after_call(_version: c_int, actions: Actions) -> Reason {
    if actions.contains(Actions::SEARCH) { HANDLER_FOUND } else { INSTALL_CONTEXT }
}

/// Whether the routine at this address is the personality routine of C++.
pub(super) fn is_cxx_personality(routine: usize) -> bool {
    CxxLibrary::near(routine).is_some_and(|library| library.personality as usize == routine)
}
