//! objrt's C API, and an owning reference to one of its objects.
//!
//! A call that can run the program's code may throw, and must be made inside `guard::catch`.

use std::mem::ManuallyDrop;

pub use objrt_sys::*;

use crate::guard;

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
        guard::catch(retain).ok()?.map(Strong)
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
        _ = guard::catch(|| unsafe { objc_autorelease(Some(object)) });
        object
    }
}

impl Drop for Strong {
    fn drop(&mut self) {
        // SAFETY: this owned a reference. An exception from `dealloc` has nowhere to go.
        _ = guard::catch(|| unsafe { objc_release(Some(self.0)) });
    }
}
