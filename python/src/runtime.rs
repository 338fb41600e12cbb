//! objrt's C API, an owning reference to an object, and the catching of what is thrown.
//!
//! A call that can run the program's code may throw, and must be made inside [`catch`].

use std::ffi::{CString, c_void};
use std::mem::ManuallyDrop;

pub use objrt_sys::*;
use pyo3::PyResult;
use pyo3::exceptions::PyValueError;

pub type Imp = unsafe extern "C-unwind" fn();

pub fn c_string(text: &str) -> PyResult<CString> {
    CString::new(text).map_err(|_| PyValueError::new_err("embedded null character"))
}

/// What was thrown, which may be nil.
pub struct Thrown(pub Option<Strong>);

#[inline(always)]
pub fn catch<T, F: FnOnce() -> T>(work: F) -> Result<T, Thrown> {
    unsafe extern "C-unwind" fn body<T, F: FnOnce() -> T>(state: *mut c_void) {
        // SAFETY: `catch` passes its state, which has this type.
        let (work, result) = unsafe { &mut *state.cast::<(Option<F>, Option<T>)>() };
        *result = work.take().map(|work| work());
    }
    let mut state = (Some(work), None);
    // SAFETY: the body expects this state, and what is thrown comes retained.
    let thrown = unsafe {
        objrt_try(Some(body::<T, F>), (&raw mut state).cast()).map(|it| Strong::adopt(it))
    };
    state.1.ok_or(Thrown(thrown))
}

/// Catches, and releases what was autoreleased.
#[inline(always)]
pub fn in_pool<T>(work: impl FnOnce() -> T) -> Result<T, Thrown> {
    let mut open = None;
    // SAFETY: the pool is this call's own, and is popped once.
    let pop = |pool| unsafe { objc_autoreleasePoolPop(pool) };
    let outcome = catch(|| {
        // SAFETY: the pool is popped below, on this thread.
        open = Some(unsafe { objc_autoreleasePoolPush() });
        let result = work();
        if let Some(pool) = open.take() {
            pop(pool);
        }
        result
    });
    if let Some(pool) = open {
        _ = catch(|| pop(pool));
    }
    outcome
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
