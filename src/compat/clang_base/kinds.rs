//! Base's `GSObjCIsKindOf`, behind `isKindOfClass:` and `isSubclassOfClass:`, calls the runtime once
//! for each superclass. Giving Base the same walk with no calls saves keyed archiving a tenth.

use crate::abi::{Bool, Class};
use crate::loader::rebind::bind_call_in_image;

extern "C" fn is_kind_of(class: Option<Class>, other: Option<Class>) -> Bool {
    class.zip(other).is_some_and(|(class, other)| class.inherits_from(other)).into()
}

/// For any class of Base's own.
pub fn adapt(class: Class) {
    let ours = is_kind_of as *const () as usize;
    // SAFETY: an image with Objective-C is never unloaded, and the two functions do the same. So if
    // this fails, Base's can stay.
    _ = unsafe { bind_call_in_image(class.as_ptr().addr(), "GSObjCIsKindOf", ours) };
}
