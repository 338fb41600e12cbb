//! Puts hook tokens and infos under the `NSObject` of GCC's Base, so that they have its methods and
//! the program's categories. The runtime still counts and frees them.

use crate::abi::Class;
use crate::change;
use crate::compat::libobjc2::blocks::COMPLIANT;
use crate::hook::ASPECT_INFO;
use crate::memory::death;
use crate::root::{ASPECT_TOKEN, COUNTING, Methods, add_methods, methods};
use crate::sys::OrRecord;

static DEALLOC: Methods = methods! {
    fn c"dealloc"(this) {
        // SAFETY: `dealloc` is the last message to an object.
        unsafe { death::dispose(this) }
    }
};

pub fn move_under(root: Class) {
    // An info has a `dealloc` of its own.
    add_methods(ASPECT_TOKEN.class(), &[DEALLOC]);
    for class in [ASPECT_INFO.class(), ASPECT_TOKEN.class()] {
        add_methods(class, &[COUNTING, COMPLIANT]);
        change::set_superclass(class, root).or_record();
    }
}
