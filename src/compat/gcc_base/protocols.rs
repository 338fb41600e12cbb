//! Protocols as ordinary objects. GCC's, and their class, cannot even be retained, which code for
//! Apple's ABI and other languages' bindings do to every object that they meet.

use crate::loader::gcc::classes;
use crate::sys::OrRecord;
use crate::{change, model, root};

pub fn make_ordinary() {
    let named = classes::PROTOCOL.class();
    root::add_methods(named, &root::PROTOCOL_AS_OBJECT);
    root::add_methods(classes::OBJECT.class().metaclass(), &[root::COUNTING]);
    // GCC's class has taken the name, so every other protocol must be a kind of that class.
    change::set_superclass(model::PROTOCOL.class(), named).or_record();
}
