//! Another language's exception, caught as an object of a class that the program names. This is
//! libobjc2's feature, and Base names its `CXXException`.

use super::thrown::Thrown;
use super::unwinder::Exception;
use super::variables::_objc_class_for_boxing_foreign_exception;
use crate::abi::{Class, Id, Object};
use crate::dispatch::{find_method, send};
use crate::selector::known;

/// The class that stands for exceptions of this one's kind.
pub fn class_for(exception: Exception) -> Option<Class> {
    // SAFETY: the program sets the variable, to a function of its type, as a library loads.
    unsafe { _objc_class_for_boxing_foreign_exception?(exception.header().class.cast_signed()) }
}

/// An exception of ours that carries a box, for a handler that reports its end.
///
/// # Safety
/// The unwinder must have no more use for `foreign`, which passes to the box.
pub unsafe fn substitute(class: Class, foreign: Exception) -> Exception {
    // SAFETY: a class for boxing has this method, which takes an exception and returns an object.
    let object: Id = unsafe { send(class.into(), known::BOX_EXCEPTION, (foreign,)) };
    let exception = Thrown::allocate(object);
    if let Some(thrown) = Thrown::of(&exception) {
        thrown.retain_object();
    }
    exception
}

/// Throwing a box sends on the exception in it. This returns if the object is no such box.
pub(super) fn rethrow_if_box(object: Object) {
    let class = object.class();
    // SAFETY: the program sets the variable as a library loads.
    let is_boxing = unsafe { _objc_class_for_boxing_foreign_exception }.is_some();
    if is_boxing
        && find_method(class, known::RETHROW).is_some()
        && find_method(class.metaclass(), known::BOX_EXCEPTION).is_some()
    {
        // SAFETY: `rethrow` takes and returns nothing.
        unsafe { send::<()>(object, known::RETHROW, ()) };
    }
}
