//! Autorelease pools: one stack of objects for each thread. A pool is a depth in that stack. If the
//! Foundation has pools of its own, they are used instead.
//!
//! A dying object never goes in: no reference keeps it, so the pool would release freed memory.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::ffi::c_void;
use std::ptr;

use super::death::release;
use super::header::Header;
use super::retain::{inline_count, is_dying, is_immortal, overrides_counting, retain};
use crate::abi::{ClassFlags, Id, Object};
use crate::dispatch::send;
use crate::selector::known;
use crate::sys::Thread;
use crate::{arch, foundation};

/// A stack that has held more gives the memory back once it is mostly empty.
const RESTING_CAPACITY: usize = 16 * 1024;

/// Set in a token that is a Foundation's pool. A thread may still hold tokens that are depths.
const IS_FOUNDATION_POOL: usize = 1 << (usize::BITS - 1);

/// Set in `result_returned_to` for an object from `objc_autorelease`. That may have been the last
/// act of a method that returns nothing, so a hooked or forwarded call leaves it in the pool.
pub(super) const MAY_BE_NO_RESULT: usize = 1 << (usize::BITS - 1);

/// An object in the stack, with one reference. The low bit of its address says that it is a result
/// whose own `autorelease` method has yet to be sent, since the caller was expected to take it.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pooled(*mut c_void);

impl Pooled {
    #[inline]
    pub fn new(object: Object, awaits_message: bool) -> Pooled {
        Pooled(object.as_ptr::<c_void>().map_addr(|address| address | usize::from(awaits_message)))
    }

    #[inline]
    pub fn object(self) -> Object {
        // SAFETY: it was made from an object, which its reference keeps alive.
        unsafe { Object::from_ptr(self.0.map_addr(|address| address & !1)).unwrap_unchecked() }
    }

    /// # Safety
    /// It must have left the stack.
    #[inline]
    unsafe fn end(self) {
        #[cold]
        #[inline(never)]
        unsafe fn send_late(object: Object) {
            // SAFETY: the stack's reference passes on.
            unsafe { autorelease(object) };
        }
        // SAFETY: the stack's reference ends, or passes to the object's `autorelease`.
        unsafe {
            if self.0.addr() & 1 == 0 {
                release(self.object());
            } else {
                send_late(self.object());
            }
        }
    }
}

#[derive(Default)]
pub struct Pools {
    objects: UnsafeCell<Vec<Pooled>>,
    /// If the top object is a function's result, the address that the function returned to.
    pub result_returned_to: Cell<usize>,
    /// The pool objects that are on loan, innermost last, and how often each is retained.
    pub(super) loans: RefCell<Vec<(Object, usize)>>,
}

impl Pools {
    #[inline]
    pub(super) fn current() -> &'static Pools {
        &Thread::current().locals.pools
    }

    /// Nothing for a thread that has no record yet.
    #[inline]
    pub(super) fn existing() -> Option<&'static Pools> {
        Some(&Thread::existing()?.locals.pools)
    }

    /// # Safety
    /// `work` must run none of the program's code, and each object that it adds must bring a
    /// reference.
    #[inline]
    pub(super) unsafe fn with<T>(&self, work: impl FnOnce(&mut Vec<Pooled>) -> T) -> T {
        // SAFETY: only this thread comes here, and not again until `work` returns.
        work(unsafe { &mut *self.objects.get() })
    }

    #[inline]
    fn depth(&self) -> usize {
        // SAFETY: this only reads.
        unsafe { self.with(|all| all.len()) }
    }

    /// Releases all above `depth`, and all that their deallocation adds.
    pub fn drain(&self, depth: usize) {
        self.result_returned_to.set(0);
        // SAFETY: each entry owned a reference, and is released only after it has left the stack.
        unsafe {
            while let Some(pooled) = self.with(|all| pop_above(all, depth)) {
                pooled.end();
            }
            self.with(|all| {
                if all.capacity() > RESTING_CAPACITY && all.len() < all.capacity() / 4 {
                    all.shrink_to(RESTING_CAPACITY.max(all.len() * 2));
                }
            });
        }
    }
}

/// The objects of a large pool have left the CPU's caches, so each is asked for well before its turn.
#[inline]
fn pop_above(all: &mut Vec<Pooled>, depth: usize) -> Option<Pooled> {
    const AHEAD: usize = 12;
    if all.len() <= depth {
        return None;
    }
    if let Some(later) = all.get(all.len().wrapping_sub(AHEAD)) {
        arch::prefetch(later.0.wrapping_byte_sub(size_of::<Header>()));
        arch::prefetch(later.0.wrapping_byte_add(size_of::<Header>()));
    }
    all.pop()
}

/// Gives a token that is never null.
#[inline]
pub fn push() -> *mut c_void {
    match foundation::current().pools {
        Some(pools) => ptr::with_exposed_provenance_mut(
            pools.push().map_or(0, Object::address) | IS_FOUNDATION_POOL,
        ),
        None => ptr::without_provenance_mut(Pools::current().depth() + 1),
    }
}

/// # Safety
/// The token must be null or from `push` on this thread, and must not have been popped.
#[inline]
pub unsafe fn pop(token: *mut c_void) {
    if token.addr() & IS_FOUNDATION_POOL == 0 {
        if let Some(depth) = token.addr().checked_sub(1) {
            Pools::current().drain(depth);
        }
        return;
    }
    // SAFETY: `push` made the token from one of the Foundation's pools, or from nil.
    unsafe {
        let pool = Object::from_ptr(token.map_addr(|address| address & !IS_FOUNDATION_POOL));
        if let Some((pools, pool)) = foundation::current().pools.zip(pool) {
            pools.pop(pool);
        }
    }
}

/// What popping the innermost pool would release.
///
/// # Safety
/// The token must be null or from `push` on this thread, and must not have been popped.
pub unsafe fn contents(token: *mut c_void) -> Vec<Object> {
    // SAFETY: this only reads. `push` made a token that has the flag from a pool, or from nil.
    unsafe {
        if token.addr() & IS_FOUNDATION_POOL == 0 {
            let depth = token.addr().wrapping_sub(1);
            return Pools::current()
                .with(|all| all.iter().skip(depth).map(|it| it.object()).collect());
        }
        let pool = Object::from_ptr(token.map_addr(|address| address & !IS_FOUNDATION_POOL));
        foundation::current().pools.zip(pool).map_or_else(Vec::new, |it| it.0.contents(it.1))
    }
}

/// Runs `work` in a pool of its own. If `work` throws, the pool is left to the one around it.
pub fn scoped(work: impl FnOnce()) {
    let token = push();
    work();
    // SAFETY: the token is this thread's, and was given to nobody.
    unsafe { pop(token) };
}

/// Whether a function has just returned the object autoreleased, and no caller has taken it.
pub fn is_newest_result(object: Object) -> bool {
    let pools = Pools::current();
    // SAFETY: this only reads.
    let newest = unsafe { pools.with(|all| all.last().map(|it| it.object())) };
    (1..MAY_BE_NO_RESULT).contains(&pools.result_returned_to.get()) && newest == Some(object)
}

/// How many references this thread's pools hold: to one object, or to any.
pub fn count(only: Id) -> usize {
    let is_counted = |pooled: &&Pooled| only.is_none_or(|object| pooled.object() == object);
    // SAFETY: this only reads.
    unsafe { Pools::current().with(|all| all.iter().filter(is_counted).count()) }
}

/// Whether all that was added since the token was given has been taken out.
pub fn is_gone(token: *mut c_void) -> bool {
    Pools::current().depth() < token.addr()
}

/// # Safety
/// The caller must own a reference, which passes to the innermost pool.
#[inline]
unsafe fn add(object: Object) {
    // SAFETY: the object brings the caller's reference.
    unsafe {
        match foundation::current().pools {
            Some(pools) => pools.add(object),
            None => Pools::current().with(|all| all.push(Pooled::new(object, false))),
        }
    }
}

/// # Safety
/// The caller must own a reference, which passes to the innermost pool.
#[inline]
pub unsafe fn autorelease(object: Object) -> Id {
    #[cold]
    #[inline(never)]
    unsafe extern "C-unwind" fn slowly(object: Object) -> Id {
        if object.is_tagged() {
            return Some(object);
        }
        // SAFETY: `autorelease` returns an object, and either way takes the caller's reference.
        unsafe {
            if overrides_counting(object)
                && !foundation::current().autorelease_calls_runtime
                && !would_pool_dying(object)
            {
                send(object, known::AUTORELEASE, ())
            } else {
                root_autorelease(object)
            }
        }
    }
    // SAFETY: the caller's reference passes on.
    unsafe {
        match inline_count(&object) {
            Some(count) if count.is_dying() => {}
            Some(_) => add(object),
            None => return slowly(object),
        }
    }
    Some(object)
}

/// Whether the object is dying, and has a root class whose `autorelease` does not ask.
fn would_pool_dying(object: Object) -> bool {
    object.class().traits().contains(ClassFlags::SELF_COUNTING) && is_dying(object)
}

/// What `NSObject`'s `autorelease` does.
///
/// # Safety
/// The caller must own a reference, which passes to the innermost pool.
#[inline]
pub unsafe fn root_autorelease(object: Object) -> Id {
    if !is_immortal(object) && !is_dying(object) {
        // SAFETY: the caller's reference passes on.
        unsafe { add(object) };
    }
    Some(object)
}

#[inline]
pub fn retain_and_autorelease(object: Object) -> Id {
    // SAFETY: the pool gets the reference that is added here.
    unsafe { autorelease(retain(object)?) }
}
