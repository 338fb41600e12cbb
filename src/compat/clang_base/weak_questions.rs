//! What a weak reference asks of a class, which Base's root class has no answers to. An override that
//! was written for Apple's root class passes the question on to `super`.

use crate::dispatch::send;
use crate::memory;
use crate::root::{Methods, methods};
use crate::selector::known;

/// This Base's `BOOL` is unsigned.
pub static ANSWERS: Methods = methods! {
    fn c"_isDeallocating"(this) -> u8 { memory::root_is_dying(this).into() }
    fn c"_tryRetain"(this) -> u8 { memory::root_try_retain(this).into() }
    fn c"allowsWeakReference"(this) -> u8 { (!memory::is_dying(this)).into() }
    fn c"retainWeakReference"(this) -> u8 {
        // SAFETY: `_tryRetain` takes no arguments and returns a BOOL.
        unsafe { send(this, known::TRY_RETAIN, ()) }
    }
};
