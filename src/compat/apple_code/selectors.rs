//! The selectors that Base's objects give back, which may be records of Base's own.

use crate::abi::Text;
use crate::compat::original::Original;
use crate::model::registry;
use crate::root::{Methods, methods};
use crate::selector::canonical_address;

/// The IMPs that `ADAPTERS` took the place of, in its order.
static ORIGINALS: [Original; 2] = [const { Original::new() }; _];

static ADAPTERS: Methods = methods! {
    fn c"selector"(this) -> usize {
        // SAFETY: the method takes nothing and returns a selector.
        canonical_address(unsafe { ORIGINALS[0].call(this, ()) })
    }
    fn c"customSelector"(this) -> usize {
        // SAFETY: the method takes nothing and returns a selector.
        canonical_address(unsafe { ORIGINALS[1].call(this, ()) })
    }
};

pub fn adapt() {
    let classes = [c"NSSortDescriptor", c"NSComparisonPredicate"];
    for ((class, adapter), original) in classes.into_iter().zip(ADAPTERS).zip(&ORIGINALS) {
        original.replace(registry::find(Text::new(class)), adapter);
    }
}
