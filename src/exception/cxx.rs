//! C++ exceptions: reading them, ending them, and wrapping an object in one.
//!
//! The records are those of the Itanium C++ ABI, as libstdc++ and libc++abi have them.

use std::ffi::{c_int, c_void};
use std::mem::offset_of;
use std::ptr::{self, NonNull};

use super::cxx_library::CxxLibrary;
use super::type_info::{THROWN_OBJECT, TypeInfo};
use super::unwinder::{_Unwind_DeleteException, Actions, Context, Exception, Header, Reason};
use crate::abi::{Id, Object};
use crate::memory::Strong;
use crate::sys::fatal;

/// The classes of primary exceptions. What `std::rethrow_exception` throws is a dependent one, which
/// refers to a primary one, and whose class is one more.
const GNU: u64 = u64::from_be_bytes(*b"GNUCC++\0");
const LLVM: u64 = u64::from_be_bytes(*b"CLNGC++\0");

/// `__cxa_exception`, less the two words that libc++abi has in front. The second of those is a
/// primary record's reference count, or a dependent one's value. A primary record's value follows it.
#[repr(C)]
struct Record {
    /// The value's type. In a dependent record of libstdc++, the value.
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
    /// The exception that this one took over from, if handlers that have rethrown it are yet to end.
    original: Option<Exception>,
}

/// # Safety
/// `value` must point at a `Wrapped` that is not used again.
unsafe extern "C-unwind" fn destroy(value: *mut c_void) {
    // SAFETY: the library calls this once, and the wrapper owns the original.
    unsafe {
        if let Some(original) = value.cast::<Wrapped>().read().original {
            _Unwind_DeleteException(original);
        }
    }
}

fn record_of(exception: Exception) -> *mut Record {
    exception.as_ptr().wrapping_byte_sub(offset_of!(Record, header)).cast()
}

fn cleanup_address(header: &Header) -> usize {
    header.cleanup.map_or(0, |cleanup| cleanup as usize)
}

/// The library that made an exception's value, if it is a C++ exception.
pub fn library_of(exception: Exception) -> Option<&'static CxxLibrary> {
    // SAFETY: the primary record directly precedes the value.
    let primary = unsafe { (*value_of(exception)?.sub(1)).header };
    CxxLibrary::owner_of(cleanup_address(&primary), |it| cleanup_address(it.sample()))
}

/// The library whose personality routine is at this address.
pub(super) fn library_with_personality(routine: usize) -> Option<&'static CxxLibrary> {
    CxxLibrary::owner_of(routine, |library| library.personality as usize)
}

impl CxxLibrary {
    /// Calls the personality routine of C++.
    ///
    /// # Safety
    /// The frame must have a C++ table. Unless `actions` is a search, the exception must be in
    /// flight, and the result must be returned to the unwinder.
    pub unsafe fn ask(&self, actions: Actions, exception: Exception, context: Context) -> Reason {
        // SAFETY: the frame's table is one that this routine reads, and 1 is the ABI's version.
        unsafe { (self.personality)(1, actions, exception.header().class, exception, context) }
    }

    /// Makes a C++ exception that stands for the object, without throwing it or retaining the
    /// object. Pass the result to `discard` or `substitute`.
    pub fn wrap(&self, object: Id) -> Exception {
        let Some(initialize) = self.initialize else {
            fatal("Objective-C++ needs libstdc++, or the libc++abi of LLVM 18 or later")
        };
        let value = self.new_value(object, None);
        // SAFETY: the value directly follows a header. `initialize` returns the start of the record,
        // where each library has the reference count that a throw would set to one.
        unsafe {
            let start = initialize(value, &THROWN_OBJECT, destroy);
            if self.is_llvm() {
                start.cast::<usize>().add(1).write(1);
            } else {
                start.cast::<c_int>().write(1);
            }
            Exception::new(value.cast::<Header>().sub(1))
        }
    }

    fn is_llvm(&self) -> bool {
        self.sample().class == LLVM
    }

    fn new_value(&self, object: Id, original: Option<Exception>) -> NonNull<c_void> {
        let value = (self.allocate)(size_of::<Wrapped>());
        // SAFETY: the library allocated room for a `Wrapped`.
        unsafe { value.cast().write(Wrapped { object, reference: None, original }) };
        value
    }

    /// Throws the object as a C++ exception.
    ///
    /// # Safety
    /// `original` must keep the object alive and not be in flight. The new exception deletes it.
    pub(super) unsafe fn throw_in_place_of(&self, original: Exception, object: Id) -> ! {
        // SAFETY: the value is new, and is of that type.
        unsafe {
            (self.throw)(self.new_value(object, Some(original)), &THROWN_OBJECT, Some(destroy))
        }
    }

    /// Deletes an exception that was never thrown.
    ///
    /// # Safety
    /// `wrapped` must come from `wrap`, and must not be used again.
    pub unsafe fn discard(&self, wrapped: Exception) {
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
        &self,
        wrapped: Exception,
        reference: Option<Strong>,
        original: Exception,
    ) {
        // SAFETY: `wrap` put a `Wrapped` after the header, and the caller gives up `original`.
        unsafe {
            (*wrapped.as_ptr().add(1).cast::<Wrapped>()).reference = reference;
            (*wrapped.as_ptr()).progress = original.header().progress;
            delete(original);
        }
        self.count_uncaught(1);
    }

    /// The exception of the innermost C++ handler, unless that handler has rethrown it.
    pub fn caught(&self) -> Option<Exception> {
        // SAFETY: the globals belong to this thread, and the exception lives until its handler
        // ends. For another language's exception the library points at where a record would start,
        // so the header is at the same offset, and no other field is read.
        unsafe {
            let start = NonNull::new((self.globals)().as_ref().caught)?.cast::<usize>().as_ptr();
            let record = start.wrapping_add(if self.is_llvm() { 2 } else { 0 }).cast::<Record>();
            let exception = Exception::new(NonNull::new(&raw mut (*record).header)?);
            let is_foreign = exception.header().class & !1 != self.sample().class;
            (is_foreign || (*record).handler_count > 0).then_some(exception)
        }
    }

    /// Does what `throw;` does in C++.
    ///
    /// # Safety
    /// `caught` must return an exception.
    pub unsafe fn rethrow_caught(&self) -> ! {
        // SAFETY: the caller guarantees that a C++ handler is active and has not yet rethrown.
        unsafe { (self.rethrow)() }
    }
}

/// The exception of the innermost C++ or Objective-C++ handler.
pub(super) fn caught() -> Option<Exception> {
    CxxLibrary::all().find_map(CxxLibrary::caught)
}

/// The address of a C++ exception's value, which directly follows its primary record.
fn value_of(exception: Exception) -> Option<*const Record> {
    let (record, class) = (record_of(exception), exception.header().class);
    // SAFETY: a header of one of these classes is the last field of that library's record.
    unsafe {
        match (class & !1, class & 1) {
            (GNU | LLVM, 0) => Some(record.add(1)),
            (GNU, _) => Some((*record).subject.cast()),
            (LLVM, _) => Some(*record.cast::<*const Record>().sub(1)),
            _ => None,
        }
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

/// A C++ exception's value, and its `std::type_info`.
pub(super) fn typed_value<T>(exception: Exception) -> Option<(*const c_void, *const T)> {
    let value = value_of(exception)?;
    // SAFETY: the primary record directly precedes the value, and points at the value's type.
    Some((value.cast(), unsafe { (*value.sub(1)).subject.cast() }))
}

/// The object for which a C++ exception stands.
pub(super) fn object_of(exception: Exception) -> Option<Id> {
    let (value, value_type) = typed_value(exception)?;
    // SAFETY: the exception keeps its value, which has that type.
    unsafe { object_in(value, value_type) }
}

/// Finds the object that `@throw` means.
///
/// In Objective-C++, a bare `@throw` inside `@catch (...)` passes the address of the C++ value, or
/// nil if there is none. If that value is not a wrapped object, this rethrows its exception.
pub(super) fn resolve_operand(operand: Id) -> Id {
    for library in CxxLibrary::all() {
        if let Some(exception) = library.caught()
            && value_of(exception).map(<*const _>::addr) == operand.map(Object::address)
        {
            // SAFETY: `caught` has just returned an exception.
            return object_of(exception).unwrap_or_else(|| unsafe { library.rethrow_caught() });
        }
    }
    operand
}

/// Deletes a caught exception of any language. One of C++ ends as in an empty `catch (...)`, so
/// that its library's counts stay right.
///
/// # Safety
/// The exception must have reached its handler on this thread. No C++ handler may have caught it
/// since it was last thrown, and nothing may use it again.
pub unsafe fn delete(exception: Exception) {
    // SAFETY: the caller gives the exception up, and exactly one of the branches deletes it.
    unsafe {
        if begin_handler(exception) {
            end_handler(exception);
        } else {
            _Unwind_DeleteException(exception);
        }
    }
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

/// Calls `std::terminate` if the program has given it a handler, in which `thrown` is then the
/// current exception. The default one would only repeat the runtime's report, less clearly.
pub(super) fn run_terminate_handler(thrown: Option<Id>) {
    let Some(library) = CxxLibrary::all().find(|it| it.has_terminate_handler()) else { return };
    if let Some(object) = thrown.filter(|_| library.initialize.is_some()) {
        library.count_uncaught(1);
        // SAFETY: the exception is new, and is counted as if it had been thrown.
        unsafe { (library.begin_catch)(library.wrap(object)) };
    }
    (library.terminate)();
}
