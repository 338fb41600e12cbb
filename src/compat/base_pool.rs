//! Lets Base's `NSAutoreleasePool` be lent to a hook's block.

use super::original::Original;
use crate::abi::{Class, Id};
use crate::memory::pool_loan;
use crate::root::{Methods, methods};

/// The IMPs that `ADAPTERS` took the place of, in its order.
static ORIGINALS: [Original; 3] = [const { Original::new() }; _];

static ADAPTERS: Methods = methods! {
    fn c"retain"(this) -> Id {
        // SAFETY: the method takes no arguments and returns an object.
        if pool_loan::borrow(this) { Some(this) } else { unsafe { ORIGINALS[0].call(this, ()) } }
    }
    fn c"autorelease"(this) -> Id {
        // SAFETY: the method takes no arguments and returns an object.
        if pool_loan::give_back(this) { Some(this) } else { unsafe { ORIGINALS[1].call(this, ()) } }
    }
    fn c"release"(this) {
        if !pool_loan::give_back(this) {
            // SAFETY: the method takes and returns nothing.
            unsafe { ORIGINALS[2].call(this, ()) }
        }
    }
};

pub fn adapt(pools: Class) {
    for (adapter, original) in ADAPTERS.iter().zip(&ORIGINALS) {
        original.replace_own(pools, adapter.name, adapter.imp());
    }
    pool_loan::set_pool_class(pools);
}
