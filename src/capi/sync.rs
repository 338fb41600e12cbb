//! `objc-sync.h`: `@synchronized`.

use std::ffi::c_int;

use super::*;
use crate::memory::monitor;
use crate::sys::OrRecord;

pub const OBJC_SYNC_SUCCESS: c_int = 0;
pub const OBJC_SYNC_NOT_OWNING_THREAD_ERROR: c_int = -1;

/// Takes the object's recursive lock. Does nothing for nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_sync_enter(obj: id) -> c_int {
    if let Some(obj) = obj {
        monitor::enter(obj);
    }
    OBJC_SYNC_SUCCESS
}

/// Releases the object's recursive lock once. Fails if this thread does not hold it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_sync_exit(obj: id) -> c_int {
    obj.map_or(Ok(()), monitor::exit)
        .or_record()
        .map_or(OBJC_SYNC_NOT_OWNING_THREAD_ERROR, |()| OBJC_SYNC_SUCCESS)
}
