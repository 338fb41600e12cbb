//! The program's C++ library, which is found at run time, and objects as exceptions of its own.
//!
//! The functions and the two records are those of the Itanium C++ ABI, as libstdc++ has them.

use std::ffi::{c_int, c_uint, c_void};
use std::mem::{self, MaybeUninit, offset_of};
use std::ptr::{self, NonNull};
use std::sync::OnceLock;

use super::personality::Visit;
use super::throw::{hold, throw_object};
use super::type_info::{self, TypeInfo};
use super::unwinder::*;
use crate::abi::{Id, Object};
use crate::memory::Strong;
use crate::sys::fork::Gate;

const PRIMARY: u64 = u64::from_be_bytes(*b"GNUCC++\0");
/// What `std::rethrow_exception` throws: a record that refers to a primary one.
const DEPENDENT: u64 = PRIMARY + 1;

/// `__cxa_exception`. In a primary one, the thrown value follows.
#[repr(C)]
struct Record {
    /// The value's type; in a dependent record, the value.
    subject: *const c_void,
    destructor_handlers_and_link: [usize; 4],
    /// Negative while the exception is being rethrown.
    handler_count: c_int,
    search_results: [c_int; 9],
    header: Header,
}

const _: () = assert!(offset_of!(Record, header) == 80 && size_of::<Record>() == 112);

/// `__cxa_eh_globals`.
#[repr(C)]
struct Globals {
    caught: *mut Record,
    uncaught_count: c_uint,
}

/// The value of a C++ exception that stands for an object.
#[repr(C)]
pub(super) struct Wrapped {
    pub object: Id,
    reference: Option<Strong>,
}

type Destructor = unsafe extern "C-unwind" fn(*mut Wrapped);

macro_rules! runtime {
    ($($field:ident = $symbol:literal: $type:ty,)+) => {
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub(super) struct Runtime { $($field: $type,)+ }

        /// Each ends in a zero, as C wants.
        const SYMBOLS: [&str; [$($symbol),+].len()] = [$(concat!($symbol, "\0")),+];

        // Weak references also reach a library that is linked into the program statically.
        std::arch::global_asm!(
            ".pushsection .data.rel.ro, \"aw\"",
            ".p2align 3",
            ".globl objrt_linked_cxx_runtime",
            ".hidden objrt_linked_cxx_runtime",
            "objrt_linked_cxx_runtime:",
            $(concat!(".weak ", $symbol), concat!(".quad ", $symbol),)+
            ".popsection",
        );
    };
}

runtime! {
    personality = "__gxx_personality_v0": Personality,
    allocate = "__cxa_allocate_exception": extern "C" fn(usize) -> NonNull<Wrapped>,
    initialize = "__cxa_init_primary_exception":
        unsafe extern "C" fn(NonNull<Wrapped>, &'static TypeInfo, Destructor) -> *mut c_int,
    begin_catch = "__cxa_begin_catch": unsafe extern "C" fn(Exception) -> *mut c_void,
    end_catch = "__cxa_end_catch": unsafe extern "C-unwind" fn(),
    rethrow = "__cxa_rethrow": unsafe extern "C-unwind" fn() -> !,
    globals = "__cxa_get_globals": extern "C" fn() -> NonNull<Globals>,
    terminate = "_ZSt9terminatev": extern "C" fn() -> !,
}

type Addresses = [usize; SYMBOLS.len()];

unsafe extern "C" {
    safe static objrt_linked_cxx_runtime: Addresses;
}

/// A library that came with an image that was opened later.
static OPENED: OnceLock<Runtime> = OnceLock::new();

/// Looks among the image that holds `code` and its dependencies, which then stay loaded.
fn look_up_near(code: usize) -> Option<Runtime> {
    let mut image = MaybeUninit::uninit();
    // SAFETY: `dladdr` fills `image` in if it succeeds, and the handle is used while it is open.
    unsafe {
        if libc::dladdr(ptr::without_provenance(code), image.as_mut_ptr()) == 0 {
            return None;
        }
        let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD;
        let handle = NonNull::new(libc::dlopen(image.assume_init().dli_fname, flags))?.as_ptr();
        let find = |name: &str| libc::dlsym(handle, name.as_ptr().cast()).expose_provenance();
        let runtime = Runtime::at(SYMBOLS.map(find));
        if runtime.is_none() {
            libc::dlclose(handle);
        }
        runtime
    }
}

fn record_of(exception: Exception) -> *mut Record {
    exception.0.as_ptr().wrapping_byte_sub(offset_of!(Record, header)).cast()
}

fn is_cxx(exception: Exception) -> bool {
    [PRIMARY, DEPENDENT].contains(&exception.header().class)
}

impl Runtime {
    fn at(addresses: Addresses) -> Option<Runtime> {
        if addresses.contains(&0) {
            return None;
        }
        // SAFETY: each is the address of the function that its field names.
        Some(unsafe { mem::transmute::<Addresses, Runtime>(addresses) })
    }

    fn known() -> Option<Runtime> {
        Runtime::at(objrt_linked_cxx_runtime).or_else(|| OPENED.get().copied())
    }

    /// The library that the code at an address uses.
    pub fn near(code: usize) -> Option<Runtime> {
        Runtime::known().or_else(|| {
            let found = look_up_near(code)?;
            let _gate = Gate::enter();
            Some(*OPENED.get_or_init(|| found))
        })
    }

    fn of(exception: Exception) -> Option<Runtime> {
        Runtime::near(exception.header().cleanup.filter(|_| is_cxx(exception))? as usize)
    }

    pub fn ask(self, Visit { actions, exception, context }: Visit) -> Reason {
        // SAFETY: these are what the unwinder would pass.
        unsafe { (self.personality)(1, actions, exception.header().class, exception, context) }
    }

    /// Makes what `throw object` would, were the object a C++ value, but does not throw it.
    pub fn wrap(self, object: Id) -> Exception {
        unsafe extern "C-unwind" fn destroy(value: *mut Wrapped) {
            // SAFETY: the library calls this once, on the value that is written below.
            unsafe { value.drop_in_place() }
        }
        let value = (self.allocate)(size_of::<Wrapped>());
        // SAFETY: the value follows its header. Initializing gives the count of the record's
        // owners, which a throw sets to one.
        unsafe {
            value.write(Wrapped { object, reference: None });
            (self.initialize)(value, &type_info::__objc_id_type_info, destroy).write(1);
            Exception(value.cast::<Header>().sub(1))
        }
    }

    /// Ends an exception from `wrap` that was never in flight.
    pub fn discard(self, wrapped: Exception) {
        // SAFETY: nothing else has it.
        unsafe { _Unwind_DeleteException(wrapped) }
    }

    /// Puts an exception from `wrap` in flight in place of `original`, which ends.
    pub fn substitute(self, wrapped: Exception, original: Exception) {
        // SAFETY: the value follows its header, and the globals are this thread's.
        unsafe {
            let value = wrapped.0.add(1).cast::<Wrapped>().as_mut();
            value.reference = value.object.and_then(hold);
            (*wrapped.0.as_ptr()).progress = original.header().progress;
            (self.globals)().as_mut().uncaught_count += 1;
            _Unwind_DeleteException(original);
        }
    }

    /// The exception of the innermost C++ handler, unless that has rethrown it.
    fn caught(self) -> Option<Exception> {
        // SAFETY: the library points at where the record would be even if only the header exists.
        unsafe {
            let record = NonNull::new((self.globals)().as_ref().caught)?.as_ptr();
            let exception = Exception(NonNull::new(&raw mut (*record).header)?);
            (!is_cxx(exception) || (*record).handler_count > 0).then_some(exception)
        }
    }

    /// At the end of `@finally`, clang hands the exception straight to the unwinder. The library
    /// would then free it in flight, and nothing would notice if it went uncaught. So this leaves
    /// that throw, for one that is made properly.
    pub fn take_over_rethrow(self, exception: Exception) {
        if self.caught() != Some(exception) {
            return;
        }
        match object_of(exception) {
            Some(object) => throw_object(object),
            // SAFETY: a handler is active.
            None => unsafe { (self.rethrow)() },
        }
    }
}

/// The exception of the innermost C++ or Objective-C++ handler.
pub(super) fn caught() -> Option<Exception> {
    Runtime::known()?.caught()
}

/// Where a C++ exception's value is: right after its primary record.
fn value_of(exception: Exception) -> Option<*const Record> {
    match exception.header().class {
        PRIMARY => Some(record_of(exception).wrapping_add(1)),
        // SAFETY: the class shows that there is a record.
        DEPENDENT => Some(unsafe { (*record_of(exception)).subject.cast() }),
        _ => None,
    }
}

/// The object for which a C++ exception stands.
pub(super) fn object_of(exception: Exception) -> Option<Id> {
    let value = value_of(exception)?;
    // SAFETY: the primary record gives the value's type.
    unsafe {
        let is_object = ptr::addr_eq((*value.sub(1)).subject, &type_info::__objc_id_type_info);
        is_object.then(|| (*value.cast::<Wrapped>()).object)
    }
}

/// The object that `@throw` means. Inside `@catch (...)` in Objective-C++, a bare one passes the
/// address of the C++ value, or nil if there is none. If that stands for no object, this rethrows.
pub(super) fn resolve_operand(operand: Id) -> Id {
    let Some(runtime) = Runtime::known() else { return operand };
    let is_meant = |&caught: &Exception| {
        value_of(caught).map(<*const _>::addr) == operand.map(Object::address)
    };
    let Some(exception) = runtime.caught().filter(is_meant) else { return operand };
    // SAFETY: a handler is active.
    object_of(exception).unwrap_or_else(|| unsafe { (runtime.rethrow)() })
}

/// Ends a C++ exception as an empty `catch (...)` would, which keeps the library's counts right.
/// Fails for any other.
pub(super) fn swallow(exception: Exception) -> bool {
    let Some(runtime) = Runtime::of(exception) else { return false };
    // SAFETY: the exception is in flight, as far as the library knows.
    unsafe {
        (runtime.begin_catch)(exception);
        (runtime.end_catch)();
    }
    true
}

/// Does what C++ does about an uncaught exception of its own. Returns for any other.
pub(super) fn terminate_with(exception: Exception) {
    if let Some(runtime) = Runtime::of(exception) {
        // SAFETY: the exception is in flight, as far as the library knows.
        unsafe { (runtime.begin_catch)(exception) };
        (runtime.terminate)();
    }
}

pub(super) fn is_personality(routine: usize) -> bool {
    Runtime::near(routine).is_some_and(|runtime| runtime.personality as usize == routine)
}
