//! Finds the program's C++ libraries at run time, so that the runtime need not link one.
//!
//! A process may have several: libstdc++, libc++abi, and a hidden copy of either in any image. Each
//! counts its own exceptions and handlers. The functions are those of the Itanium C++ ABI.

use std::ffi::{c_int, c_uint, c_void};
use std::iter;
use std::mem::{self, MaybeUninit};
use std::ops::{Deref, Range};
use std::ptr::{self, NonNull};
use std::sync::OnceLock;

use super::type_info::{THROWN_OBJECT, TypeInfo};
use super::unwinder::{
    Actions, Exception, HANDLER_FOUND, Header, INSTALL_CONTEXT, Personality, Reason,
};
use crate::abi::Id;
use crate::arch;
use crate::sys::Lock;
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
type Initialize =
    unsafe extern "C" fn(NonNull<c_void>, &'static TypeInfo, Destructor) -> *mut c_void;

macro_rules! functions {
    ($($field:ident = $symbol:literal: $type:ty,)+) => {
        #[repr(C)]
        pub struct Functions { $(pub(super) $field: $type,)+ }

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

// objrt-constructor.h gives each image a table in this order. libc++abi has the first from LLVM 18.
functions! {
    initialize = "__cxa_init_primary_exception": Option<Initialize>,
    personality = "__gxx_personality_v0": Personality,
    allocate = "__cxa_allocate_exception": extern "C" fn(usize) -> NonNull<c_void>,
    throw = "__cxa_throw": Throw,
    begin_catch = "__cxa_begin_catch": unsafe extern "C" fn(Exception) -> *mut c_void,
    end_catch = "__cxa_end_catch": unsafe extern "C-unwind" fn(),
    rethrow = "__cxa_rethrow": unsafe extern "C-unwind" fn() -> !,
    globals = "__cxa_get_globals": extern "C" fn() -> NonNull<Globals>,
    terminate = "_ZSt9terminatev": extern "C" fn() -> !,
    set_terminate = "_ZSt13set_terminatePFvvE": unsafe extern "C" fn(usize) -> usize,
}

/// The address of each function, or zero.
pub type Addresses = [usize; SYMBOLS.len()];

unsafe extern "C" {
    safe static objrt_linked_cxx_library: Addresses;
}

/// A C++ library that stays loaded.
pub struct CxxLibrary {
    functions: Functions,
    sample: OnceLock<Header>,
    next: OnceLock<&'static CxxLibrary>,
}

impl Deref for CxxLibrary {
    type Target = Functions;

    fn deref(&self) -> &Functions {
        &self.functions
    }
}

/// The start of a list that only grows, under the lock of `USERS`.
static FIRST: OnceLock<&'static CxxLibrary> = OnceLock::new();

/// The library of any image that has not named one: the program's, or else the first to be found.
static USUAL: OnceLock<&'static CxxLibrary> = OnceLock::new();

/// The images that have another.
static USERS: Lock<Vec<(Range<usize>, &'static CxxLibrary)>> = Lock::new(Vec::new());

/// Searches the image that contains `code`, and its dependencies. On success they stay loaded.
fn look_up_near(code: usize) -> Option<&'static CxxLibrary> {
    let mut image = MaybeUninit::uninit();
    // SAFETY: `dladdr` fills `image` in if it succeeds, and every name ends in a zero byte. The
    // addresses are those of `SYMBOLS`, and the handle is never closed if they are kept.
    unsafe {
        if libc::dladdr(ptr::without_provenance(code), image.as_mut_ptr()) == 0 {
            return None;
        }
        let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD;
        let handle = NonNull::new(libc::dlopen(image.assume_init().dli_fname, flags))?.as_ptr();
        let find = |name: &str| libc::dlsym(handle, name.as_ptr().cast()).expose_provenance();
        let library = CxxLibrary::at(&SYMBOLS.map(find));
        if library.is_none() {
            libc::dlclose(handle);
        }
        library
    }
}

/// For start-up.
pub fn find_linked() {
    // SAFETY: the linker fills this table from `SYMBOLS`, with zero for a missing function.
    if let Some(library) = unsafe { CxxLibrary::at(&objrt_linked_cxx_library) } {
        USUAL.get_or_init(|| library);
    }
}

/// Notes which library an image uses. `keep` makes the image stay loaded, and gives its addresses.
///
/// # Safety
/// The table must be in that image, and be filled in by its linkers.
pub unsafe fn note_user(table: &Addresses, keep: impl FnOnce() -> Option<Range<usize>>) {
    let is_noted = |users: &[(Range<usize>, _)]| {
        users.last().is_some_and(|it| it.0.contains(&table.as_ptr().addr()))
    };
    if *table == objrt_linked_cxx_library || table[1..].contains(&0) || is_noted(&USERS.lock()) {
        return;
    }
    // SAFETY: the image is kept, and with it any library that it is bound to.
    if let Some(user) = keep().and_then(|image| Some((image, unsafe { CxxLibrary::at(table) }?))) {
        USERS.lock().push(user);
    }
}

impl CxxLibrary {
    /// # Safety
    /// Each address must be zero, or that of the matching function in `SYMBOLS` for the rest of the
    /// process's life.
    unsafe fn at(addresses: &Addresses) -> Option<&'static CxxLibrary> {
        if addresses[1..].contains(&0) {
            return None;
        }
        // SAFETY: only the first field may be zero, and the fields are in the order of `SYMBOLS`.
        let functions = unsafe { mem::transmute::<Addresses, Functions>(*addresses) };
        let _lock = USERS.lock();
        let is_same = |it: &&CxxLibrary| ptr::fn_addr_eq(it.globals, functions.globals);
        if let Some(known) = CxxLibrary::all().find(is_same) {
            return Some(known);
        }
        let new = CxxLibrary { functions, sample: OnceLock::new(), next: OnceLock::new() };
        let end = CxxLibrary::all().last().map_or(&FIRST, |last| &last.next);
        Some(end.get_or_init(|| Box::leak(Box::new(new))))
    }

    /// Those that have been found, oldest first.
    pub(super) fn all() -> impl Iterator<Item = &'static CxxLibrary> {
        iter::successors(FIRST.get().copied(), |library| library.next.get().copied())
    }

    /// The library that the code at an address uses.
    pub fn near(code: usize) -> Option<&'static CxxLibrary> {
        let named = USERS.lock().iter().find(|it| it.0.contains(&code)).map(|it| it.1);
        let library = named.or_else(|| USUAL.get().copied()).or_else(|| {
            let found = look_up_near(code)?;
            let _gate = Gate::enter();
            Some(USUAL.get_or_init(|| found))
        })?;
        library.sample();
        Some(library)
    }

    /// The library that has the function at `code`, which `address_of` reads from a library.
    pub(super) fn owner_of(
        code: usize,
        address_of: impl Fn(&CxxLibrary) -> usize,
    ) -> Option<&'static CxxLibrary> {
        let is_owner = |library: &&CxxLibrary| address_of(library) == code;
        CxxLibrary::all().find(is_owner).or_else(|| look_up_near(code).filter(is_owner))
    }

    /// The header of an exception that the library has thrown, which tells its exceptions from
    /// others. That throw is also the only way to prime a hidden unwinder that the library calls.
    pub(super) fn sample(&self) -> &Header {
        if let Some(sample) = self.sample.get() {
            return sample;
        }
        let value = (self.allocate)(size_of::<Id>());
        // SAFETY: the value directly follows its header, and nothing reads it or need destroy it.
        // The exception is caught at once, and is ended as an empty C++ handler would end it.
        let sample = unsafe {
            throw_and_catch(value, &THROWN_OBJECT, None, self.throw);
            let exception = Exception::new(value.cast::<Header>().sub(1));
            let sample = exception.header();
            (self.begin_catch)(exception);
            (self.end_catch)();
            sample
        };
        let _gate = Gate::enter();
        self.sample.get_or_init(|| sample)
    }

    /// Changes what `std::uncaught_exceptions` answers on this thread.
    pub(super) fn count_uncaught(&self, change: c_int) {
        // SAFETY: the globals belong to this thread.
        let count = unsafe { &mut (self.globals)().as_mut().uncaught_count };
        *count = count.wrapping_add_signed(change);
    }

    /// Whether the program has called `std::set_terminate`. Only for a process that is ending.
    pub(super) fn has_terminate_handler(&self) -> bool {
        // SAFETY: null stands for the default handler, and then the library's own answer goes back.
        unsafe {
            let handler = (self.set_terminate)(0);
            handler != (self.set_terminate)(handler)
        }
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
