//! `sizeOfInstance`. Base asks `malloc` about the word before the object, where libobjc2's blocks
//! start, and would read our header as a block's size.

use std::sync::Once;

use crate::abi::Text;
use crate::dispatch::{self, find_method};
use crate::memory;
use crate::model::registry;
use crate::root::{Methods, methods};
use crate::selector::Selector;

static ANSWER: Methods = methods! {
    fn c"sizeOfInstance"(this) -> usize {
        let declared = || if this.is_tagged() { 0 } else { this.class().instance_size() };
        memory::allocated_size(this).unwrap_or_else(declared)
    }
};

/// Comes after Base's categories have been attached.
pub fn adapt() {
    static ADAPTED: Once = Once::new();
    ADAPTED.call_once(|| {
        for name in [c"NSObject", c"GSCInlineString", c"GSUInlineString"] {
            if let Some(class) = registry::find(Text::new(name))
                && let Some(method) = find_method(class, Selector::named(ANSWER[0].name))
            {
                dispatch::set_imp(method, ANSWER[0].imp());
            }
        }
    });
}
