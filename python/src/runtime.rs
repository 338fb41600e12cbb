//! objrt's C API, an owning reference to an object, and the catching of what is thrown.
//!
//! A call that can run the program's code may throw, and must be made inside [`catch`].

use std::ffi::{CString, c_void};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr::{self, NonNull};

pub use objrt_sys::*;
use pyo3::PyResult;
use pyo3::exceptions::PyValueError;

use crate::thread::{self, Caller};

pub type Imp = unsafe extern "C-unwind" fn();

pub fn c_string(text: &str) -> PyResult<CString> {
    CString::new(text).map_err(|_| PyValueError::new_err("embedded null character"))
}

/// What has ended some work early.
pub enum Thrown {
    /// It may be nil.
    Object(Option<Strong>),
    Foreign(Box<Foreign>),
    /// `pthread_exit`, or a cancellation. The thread has a note of it.
    Exit,
}

/// An exception of C++ or of another language.
pub struct Foreign(objrt_foreign_t);

// SAFETY: the runtime lets any thread delete it or send it on.
unsafe impl Send for Foreign {}

impl Foreign {
    /// The mangled name of its type, and its `what()`. Each may be empty.
    pub fn type_and_reason(&self) -> [String; 2] {
        // SAFETY: each is null, or lasts as long as the exception.
        [self.0.type_name, self.0.reason].map(|it| unsafe { text(it) }.to_string_lossy().into())
    }

    pub fn into_header(self) -> *mut c_void {
        ManuallyDrop::new(self).0.unwind_header
    }
}

impl Drop for Foreign {
    fn drop(&mut self) {
        // SAFETY: this owned the exception.
        _ = catch(|| unsafe { objrt_deleteForeign(self.0.unwind_header) });
    }
}

/// # Safety
/// The arguments must be what `objrt_tryAny` left, of a struct whose header was null before.
#[cold]
#[inline(never)]
unsafe fn stopped(object: Option<Id>, foreign: *const objrt_foreign_t) -> Thrown {
    // SAFETY: an object comes retained, and the runtime fills in all of the struct or none.
    let foreign = unsafe {
        if (*foreign).unwind_header.is_null() {
            return Thrown::Object(object.map(|it| Strong::adopt(it)));
        }
        foreign.read()
    };
    if foreign.is_exit == 0 {
        return Thrown::Foreign(Box::new(Foreign(foreign)));
    }
    let thread = thread::current();
    if thread.caller.get() == Caller::Unwound {
        // SAFETY: the exit is this thread's, which has no interpreter to go back to.
        unsafe { objrt_rethrowForeign(foreign.unwind_header) }
    }
    thread.exit.set(NonNull::new(foreign.unwind_header));
    Thrown::Exit
}

/// Stops whatever would unwind the caller.
#[inline(always)]
pub fn catch<T, F: FnOnce() -> T>(work: F) -> Result<T, Thrown> {
    unsafe extern "C-unwind" fn body<T, F: FnOnce() -> T>(state: *mut c_void) {
        // SAFETY: `catch` passes its state, which has this type.
        let (work, result) = unsafe { &mut *state.cast::<(Option<F>, Option<T>)>() };
        *result = work.take().map(|work| work());
    }
    let (mut state, mut foreign) = ((Some(work), None), MaybeUninit::<objrt_foreign_t>::uninit());
    // SAFETY: the body expects this state.
    unsafe {
        let foreign = foreign.as_mut_ptr();
        (*foreign).unwind_header = ptr::null_mut();
        let object = objrt_tryAny(Some(body::<T, F>), (&raw mut state).cast(), foreign);
        match state.1 {
            Some(result) => Ok(result),
            None => Err(stopped(object, foreign)),
        }
    }
}

/// Catches, and releases what was autoreleased.
#[inline(always)]
pub fn in_pool<T>(work: impl FnOnce() -> T) -> Result<T, Thrown> {
    let mut open = None;
    let outcome = catch(|| {
        // SAFETY: the pool is popped below, on this thread.
        open = Some(unsafe { objc_autoreleasePoolPush() });
        let result = work();
        if let Some(pool) = open.take() {
            // SAFETY: the pool is this call's own, and is popped once.
            unsafe { objc_autoreleasePoolPop(pool) };
        }
        result
    });
    if let (Err(_), Some(pool)) = (&outcome, open) {
        // SAFETY: the work ended before the pool was popped.
        unsafe { pop_after_throw(pool) };
    }
    outcome
}

/// # Safety
/// The pool must be this thread's, and must not have been popped.
#[cold]
#[inline(never)]
unsafe fn pop_after_throw(pool: *mut c_void) {
    // SAFETY: the caller has promised that the pool is open.
    _ = catch(|| unsafe { objc_autoreleasePoolPop(pool) });
}

/// Also gives a reference to each object that the work autoreleased. It is for inside [`in_pool`],
/// whose pool takes this one's with it.
pub fn keeping_pool<T>(kept: &mut Vec<Strong>, work: impl FnOnce() -> T) -> T {
    // SAFETY: the pool is this thread's, and keeps the objects of the list alive.
    unsafe {
        let (pool, result) = (objc_autoreleasePoolPush(), work());
        let objects = handle_list(|count| objrt_copyPoolContents(pool, count));
        kept.extend(objects.into_iter().filter_map(|it| Strong::retain(it)));
        result
    }
}

/// A reference to an object.
pub struct Strong(Id);

impl Strong {
    /// # Safety
    /// The caller must own a reference, and gives it up.
    pub unsafe fn adopt(object: Id) -> Strong {
        Strong(object)
    }

    /// Copies a block that is on the stack. Gives nothing for an object that refuses to be
    /// retained, as an autorelease pool does.
    ///
    /// # Safety
    /// The object must be alive.
    pub unsafe fn retain(object: Id) -> Option<Strong> {
        // SAFETY: the object is alive, and a throw is caught.
        let retain = || unsafe {
            if object.class().is_of_blocks() {
                objc_retainBlock(Some(object))
            } else {
                objc_retain(Some(object))
            }
        };
        catch(retain).ok()?.map(Strong)
    }

    pub fn id(&self) -> Id {
        self.0
    }

    /// Whether the object has no other reference.
    pub fn is_last(&self) -> bool {
        type RetainCount = unsafe extern "C-unwind" fn(Id, Sel) -> usize;
        // SAFETY: the object is alive, and the method takes nothing and returns a count.
        let count = || unsafe {
            let send = std::mem::transmute::<Imp, RetainCount>(objc_msgSend);
            send(self.0, Sel::named(c"retainCount"))
        };
        catch(count).is_ok_and(|count| count == 1)
    }

    pub fn into_raw(self) -> Id {
        ManuallyDrop::new(self).0
    }

    pub fn autorelease(self) -> Id {
        let object = self.into_raw();
        // SAFETY: this owned a reference. If the object refuses, that is leaked.
        _ = catch(|| unsafe { objc_autorelease(Some(object)) });
        object
    }
}

impl Drop for Strong {
    fn drop(&mut self) {
        // SAFETY: this owned a reference. An exception from `dealloc` has nowhere to go.
        _ = catch(|| unsafe { objc_release(Some(self.0)) });
    }
}
