//! Lends an `NSAutoreleasePool` to a hook's block.
//!
//! A pool object raises at `retain`, and its `release` pops it. ARC sends both to any receiver that
//! a block looks at. So while a pool is on loan, its methods count those pairs here and do no more.

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicPtr};

use super::pool::Pools;
use crate::abi::{Class, ClassRecord, Object};

static POOL_CLASS: AtomicPtr<ClassRecord> = AtomicPtr::new(ptr::null_mut());
static WAS_ANY_LENT: AtomicBool = AtomicBool::new(false);

/// The class's `retain`, `release` and `autorelease` must first try [`borrow`] or [`give_back`].
pub fn set_pool_class(class: Class) {
    POOL_CLASS.store(class.as_ptr(), Relaxed);
}

#[inline]
pub fn is_pool(object: Object) -> bool {
    let pools = POOL_CLASS.load(Relaxed);
    object.class().ancestry().any(|class| class.as_ptr() == pools)
}

/// Ends the loan when it is dropped.
pub struct Loan(Object);

impl Loan {
    /// Nothing, unless the object is a pool.
    #[inline]
    pub fn of(object: Object) -> Option<Loan> {
        if !is_pool(object) {
            return None;
        }
        WAS_ANY_LENT.store(true, Relaxed);
        Pools::current().loans.borrow_mut().push((object, 0));
        Some(Loan(object))
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let mut loans = Pools::current().loans.borrow_mut();
        if let Some(index) = loans.iter().rposition(|&(pool, _)| pool == self.0) {
            loans.remove(index);
        }
        if loans.is_empty() {
            *loans = Vec::new();
        }
    }
}

fn count(pool: Object, change: isize) -> bool {
    if !WAS_ANY_LENT.load(Relaxed) {
        return false;
    }
    let mut loans = Pools::current().loans.borrow_mut();
    let Some((_, count)) = loans.iter_mut().rfind(|it| it.0 == pool) else { return false };
    let Some(changed) = count.checked_add_signed(change) else { return false };
    *count = changed;
    true
}

/// Takes a `retain`, if the pool is on loan.
pub fn borrow(pool: Object) -> bool {
    count(pool, 1)
}

/// Takes a `release` or an `autorelease`, if it balances such a `retain`.
pub fn give_back(pool: Object) -> bool {
    count(pool, -1)
}
