//! The record that carries a thrown object up the stack.
//!
//! The unwinder searches for a handler before it runs any cleanup, so the record need not retain
//! the object until the search has ended. It does so only for a handler that reports its end. For
//! a handler that never reports its end, there would be no time at which to release the object.

use std::cell::{Cell, OnceCell};
use std::ptr::NonNull;

use super::cxx;
use super::cxx_library::CxxLibrary;
use super::unwinder::{Exception, Header, Reason};
use crate::abi::{Id, Object};
use crate::dispatch::find_method;
use crate::memory::Strong;
use crate::selector::known;

/// The exception class that marks a header as the start of a `Thrown`.
const CLASS: u64 = u64::from_be_bytes(*b"OBRTOBJC");

#[repr(C)]
pub struct Thrown {
    header: Header,
    object: Id,
    reference: OnceCell<Option<Strong>>,
    /// Whether the last search found a handler in Objective-C or Objective-C++.
    pub(super) has_objc_handler: Cell<bool>,
    /// How many of the C++ libraries count it among their uncaught exceptions.
    counted_by: Cell<usize>,
}

impl Thrown {
    /// Makes an exception that carries the object, without throwing it.
    pub(super) fn allocate(object: Id) -> Exception {
        let thrown = Box::new(Thrown {
            header: Header { class: CLASS, cleanup: Some(Thrown::delete), progress: [0; 2] },
            object,
            reference: OnceCell::new(),
            has_objc_handler: Cell::new(false),
            counted_by: Cell::new(0),
        });
        // SAFETY: a `Thrown` starts with its header, and lives until the exception is deleted.
        unsafe { Exception::new(NonNull::from(Box::leak(thrown)).cast()) }
    }

    /// The record of an exception, if this runtime threw it.
    pub fn of(exception: &Exception) -> Option<&Thrown> {
        // SAFETY: only `allocate` uses this class, and the handle points at a live exception.
        (exception.header().class == CLASS).then(|| unsafe { &*exception.as_ptr().cast() })
    }

    pub fn object(&self) -> Id {
        self.object
    }

    /// Retains the object until the exception is deleted. A second call does nothing.
    pub(super) fn retain_object(&self) {
        self.reference.get_or_init(|| self.object.and_then(retain_if_counted));
    }

    /// Lets the destructors that it runs see it in `std::uncaught_exceptions`.
    pub(super) fn begin_flight(&self) {
        for library in CxxLibrary::all().skip(self.counted_by.get()) {
            library.count_uncaught(1);
            self.counted_by.set(self.counted_by.get() + 1);
        }
    }

    pub(super) fn end_flight(&self) {
        for library in CxxLibrary::all().take(self.counted_by.take()) {
            library.count_uncaught(-1);
        }
    }

    pub fn has_retained_object(&self) -> bool {
        self.reference.get().is_some()
    }

    /// # Safety
    /// The exception must come from `allocate`, and must not be used again.
    unsafe extern "C-unwind" fn delete(_: Reason, exception: Exception) {
        // SAFETY: `allocate` leaked this box, and the unwinder calls a cleanup only once.
        unsafe { Box::from_raw(exception.as_ptr().cast::<Thrown>()) }.end_flight();
    }
}

/// Retains an object, unless its class has no `retain` method. The program may free such an object
/// inside the handler, so it could not be released afterwards.
pub fn retain_if_counted(object: Object) -> Option<Strong> {
    find_method(object.class(), known::RETAIN).and_then(|_| Strong::retain(object))
}

/// The object or nil that was thrown, or `None` if the exception is another language's.
pub fn object_of(exception: Exception) -> Option<Id> {
    Thrown::of(&exception).map(Thrown::object).or_else(|| cxx::object_of(exception))
}
