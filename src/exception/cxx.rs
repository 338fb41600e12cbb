//! C++ exceptions: reading them, ending them, and wrapping an object in one.
//!
//! The records are those of the Itanium C++ ABI, as libstdc++ has them.

use std::ffi::{c_int, c_void};
use std::mem::offset_of;
use std::ptr::{self, NonNull};

use super::cxx_library::CxxLibrary;
use super::type_info::{THROWN_OBJECT, TypeInfo};
use super::unwinder::{_Unwind_DeleteException, Actions, Context, Exception, Header, Reason};
use crate::abi::{Id, Object};
use crate::memory::Strong;

const PRIMARY: u64 = u64::from_be_bytes(*b"GNUCC++\0");
/// What `std::rethrow_exception` throws: a record that refers to a primary one.
const DEPENDENT: u64 = PRIMARY + 1;

/// `__cxa_exception`. In a primary one, the thrown value follows.
#[repr(C)]
struct Record {
    /// A primary record points at the value's type here, and a dependent one at the value.
    subject: *const c_void,
    destructor_handlers_and_link: [usize; 4],
    /// Negative while the exception is being rethrown.
    handler_count: c_int,
    search_results: [c_int; 9],
    header: Header,
}

const _: () = assert!(offset_of!(Record, header) == 80 && size_of::<Record>() == 112);

/// The value of a C++ exception whose type is `THROWN_OBJECT`.
#[repr(C)]
struct Wrapped {
    object: Id,
    reference: Option<Strong>,
}

fn record_of(exception: Exception) -> *mut Record {
    exception.as_ptr().wrapping_byte_sub(offset_of!(Record, header)).cast()
}

fn is_cxx(exception: Exception) -> bool {
    [PRIMARY, DEPENDENT].contains(&exception.header().class)
}

/// The library that threw an exception, if it is a C++ exception.
fn library_of(exception: Exception) -> Option<CxxLibrary> {
    CxxLibrary::near(exception.header().cleanup.filter(|_| is_cxx(exception))? as usize)
}

impl CxxLibrary {
    /// Calls the personality routine of C++.
    ///
    /// # Safety
    /// The frame must have a C++ table. Unless `actions` is a search, the exception must be in
    /// flight, and the result must be returned to the unwinder.
    pub unsafe fn ask(self, actions: Actions, exception: Exception, context: Context) -> Reason {
        // SAFETY: the frame's table is one that this routine reads, and 1 is the ABI's version.
        unsafe { (self.personality)(1, actions, exception.header().class, exception, context) }
    }

    /// Makes a C++ exception that stands for the object, without throwing it or retaining the
    /// object. Pass the result to `discard` or `substitute`.
    pub fn wrap(self, object: Id) -> Exception {
        /// # Safety
        /// `value` must point at a `Wrapped` that is not used again.
        unsafe extern "C-unwind" fn destroy(value: *mut c_void) {
            // SAFETY: the library calls this once, with the `Wrapped` that `wrap` wrote.
            unsafe { value.cast::<Wrapped>().drop_in_place() }
        }
        let value = (self.allocate)(size_of::<Wrapped>());
        // SAFETY: the library allocated room for a `Wrapped` directly after a header. `initialize`
        // returns the address of the record's reference count, which a throw would set to one.
        unsafe {
            value.cast().write(Wrapped { object, reference: None });
            (self.initialize)(value, &THROWN_OBJECT, destroy).write(1);
            Exception::new(value.cast::<Header>().sub(1))
        }
    }

    /// Deletes an exception that was never thrown.
    ///
    /// # Safety
    /// `wrapped` must come from `wrap`, and must not be used again.
    pub unsafe fn discard(self, wrapped: Exception) {
        // SAFETY: the exception was never thrown, so only the caller has it, and gives it up.
        unsafe { _Unwind_DeleteException(wrapped) }
    }

    /// Puts `wrapped` in flight in place of `original`, and deletes `original`. The wrapper owns
    /// `reference` from now on.
    ///
    /// # Safety
    /// `wrapped` must come from `wrap`. `original` must be in flight on this thread, at the frame
    /// that catches it, and must not be used again.
    pub unsafe fn substitute(
        self,
        wrapped: Exception,
        reference: Option<Strong>,
        original: Exception,
    ) {
        // SAFETY: `wrap` put a `Wrapped` after the header, the globals belong to this thread, and
        // the caller gives up `original`.
        unsafe {
            (*wrapped.as_ptr().add(1).cast::<Wrapped>()).reference = reference;
            (*wrapped.as_ptr()).progress = original.header().progress;
            (self.globals)().as_mut().uncaught_count += 1;
            _Unwind_DeleteException(original);
        }
    }

    /// The exception of the innermost C++ handler, unless that handler has rethrown it.
    pub fn caught(self) -> Option<Exception> {
        // SAFETY: the globals belong to this thread, and the exception lives until its handler
        // ends. For another language's exception the library points at where a record would start,
        // so the header is at the same offset, and no other field is read.
        unsafe {
            let record = NonNull::new((self.globals)().as_ref().caught)?.cast::<Record>().as_ptr();
            let exception = Exception::new(NonNull::new(&raw mut (*record).header)?);
            (!is_cxx(exception) || (*record).handler_count > 0).then_some(exception)
        }
    }

    /// Does what `throw;` does in C++.
    ///
    /// # Safety
    /// `caught` must return an exception.
    pub unsafe fn rethrow_caught(self) -> ! {
        // SAFETY: the caller guarantees that a C++ handler is active and has not yet rethrown.
        unsafe { (self.rethrow)() }
    }
}

/// The exception of the innermost C++ or Objective-C++ handler.
pub(super) fn caught() -> Option<Exception> {
    CxxLibrary::known()?.caught()
}

/// The address of a C++ exception's value, which directly follows its primary record.
fn value_of(exception: Exception) -> Option<*const Record> {
    match exception.header().class {
        PRIMARY => Some(record_of(exception).wrapping_add(1)),
        // SAFETY: a header of this class is the last field of a `Record`.
        DEPENDENT => Some(unsafe { (*record_of(exception)).subject.cast() }),
        _ => None,
    }
}

/// The object in a thrown C++ value, if `wrap` made that value.
///
/// # Safety
/// `value` must point at a live value of the type `value_type`.
pub unsafe fn object_in(value: *const c_void, value_type: *const TypeInfo) -> Option<Id> {
    // SAFETY: only `wrap` makes values of this type, and each is a `Wrapped`.
    ptr::eq(value_type, &THROWN_OBJECT).then(|| unsafe { (*value.cast::<Wrapped>()).object })
}

/// The object for which a C++ exception stands.
pub(super) fn object_of(exception: Exception) -> Option<Id> {
    let value = value_of(exception)?;
    // SAFETY: the primary record directly precedes the value, and points at the value's type.
    unsafe { object_in(value.cast(), (*value.sub(1)).subject.cast()) }
}

/// Finds the object that `@throw` means.
///
/// In Objective-C++, a bare `@throw` inside `@catch (...)` passes the address of the C++ value, or
/// nil if there is none. If that value is not a wrapped object, this rethrows its exception.
pub(super) fn resolve_operand(operand: Id) -> Id {
    let Some(library) = CxxLibrary::known() else { return operand };
    let is_meant = |&caught: &Exception| {
        value_of(caught).map(<*const _>::addr) == operand.map(Object::address)
    };
    let Some(exception) = library.caught().filter(is_meant) else { return operand };
    // SAFETY: `caught` has just returned an exception.
    object_of(exception).unwrap_or_else(|| unsafe { library.rethrow_caught() })
}

/// Ends a C++ exception as an empty `catch (...)` would, so that the library's counts stay right.
/// Does nothing and returns false for any other exception.
///
/// # Safety
/// The exception must have been thrown on this thread, and no C++ handler may have caught it since.
/// If this returns true, it must not be used again.
pub(super) unsafe fn swallow(exception: Exception) -> bool {
    // SAFETY: no C++ handler has caught the exception, and this one ends as soon as it has begun.
    unsafe { begin_handler(exception).then(|| end_handler(exception)).is_some() }
}

/// Tells the C++ library that a handler has caught the exception. Gives false if it is not its own.
///
/// # Safety
/// The exception must have been thrown on this thread, and no C++ handler may have caught it since.
pub(super) unsafe fn begin_handler(exception: Exception) -> bool {
    // SAFETY: no C++ handler has caught the exception, so the library counts it as in flight.
    library_of(exception).map(|library| unsafe { (library.begin_catch)(exception) }).is_some()
}

/// # Safety
/// The innermost C++ handler must be one that `begin_handler` began, and must not use it again.
pub(super) unsafe fn end_handler(exception: Exception) {
    if let Some(library) = library_of(exception) {
        // SAFETY: the library has such a handler.
        unsafe { (library.end_catch)() };
    }
}

/// Does what `throw;` does in C++. Returns only if the exception is another language's.
///
/// # Safety
/// A C++ handler must have the exception, and must not have rethrown it.
pub(super) unsafe fn rethrow(exception: Exception) {
    if let Some(library) = library_of(exception) {
        // SAFETY: the library has such a handler.
        unsafe { library.rethrow_caught() };
    }
}

/// Calls `std::terminate` for an uncaught C++ exception. Returns for any other exception.
///
/// # Safety
/// The exception must have been thrown on this thread, and no C++ handler may have caught it since.
pub(super) unsafe fn terminate_with(exception: Exception) {
    if let Some(library) = library_of(exception) {
        // SAFETY: no C++ handler has caught the exception, so the library counts it as in flight.
        unsafe { (library.begin_catch)(exception) };
        (library.terminate)();
    }
}
