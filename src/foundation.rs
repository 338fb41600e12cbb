//! All that the runtime asks of a Foundation.
//!
//! A Foundation is a library with its own root class, strings and collections. The runtime knows two:
//! GNUstep Base as GCC builds it, and as clang does. Each has a folder in `compat`, which fills in a
//! [`Foundation`] and registers it as the library's classes load. Where a part is `None`, the runtime
//! does that job itself, as Apple's does.

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use crate::abi::{Class, Id, Imp, Object, Sel, Text};
use crate::seam;
use crate::sys::Result;

pub struct Foundation {
    pub forwarding: &'static dyn Forwarding,
    pub invocations: &'static dyn Invocations,
    pub lifetimes: Option<&'static dyn Lifetimes>,
    pub pools: Option<&'static dyn Pools>,
    /// GCC's Base frees its objects itself. The runtime hears of a death only by `object_setClass`.
    pub frees_objects: bool,
    /// Base 1.31 moves weak variables bytewise, as `realloc` does. They then take a form that can be
    /// moved, and no longer hold their objects' addresses.
    pub moves_weak_variables: bool,
    /// In clang's Base, `autorelease` calls `objc_autorelease`, which must not send it again.
    pub autorelease_calls_runtime: bool,
    /// Whether its code may compare this object's real class, as Base does for its own classes.
    pub compares_class_of: fn(Object) -> bool,
    /// Whether the object stays in the pool when manually counted code returns it to ARC.
    pub needs_pool: fn(Object) -> bool,
}

/// Takes part in finding the code that a message runs.
pub trait Forwarding: Sync {
    /// Another receiver for a message that has no method. Asked before `imp`.
    fn target(&self, _receiver: Object, _name: Sel) -> Id {
        None
    }

    /// The IMP for a message that has no method; nothing leaves it to the runtime's forwarding. The
    /// IMP may be good for one call only, and asking may throw.
    fn imp(&self, receiver: Object, name: Sel) -> Option<Imp>;

    /// The signature with which the runtime forwards a message. It is most often the receiver's answer.
    fn signature(&self, receiver: Object, name: Sel) -> Id;

    /// Makes `model::typing` know every type that a selector has anywhere in the process.
    fn complete_typings(&self);

    /// Whether the code at this address sends messages by calling a method's own IMP, which would
    /// skip the layers in front of it. The `NSInvocation` of GCC's Base does. Told that the method
    /// has no IMP, it looks one up.
    fn bypasses_dispatch(&self, _caller: usize) -> bool {
        false
    }

    /// Whether the receiver's `forwardInvocation:` may release what its message owns, as manually
    /// counted code for Apple's runtime must. OCMock's does.
    fn may_count_by_hand(&self, receiver: Object) -> bool;
}

/// Lets an invocation of the runtime's be an instance of the Foundation's `NSInvocation`. Such an
/// object owns the runtime's state, which is a boxed `Invocation`, and its methods work on that.
pub trait Invocations: Sync {
    /// Whether the Foundation has such a class.
    fn exist(&self) -> bool;

    /// An object that the caller owns. Once one has been made, this sends no message, which might
    /// run the hook that is asking.
    ///
    /// # Safety
    /// The state must be from `Box::into_raw`. It is the object's, unless this fails.
    unsafe fn wrap(&self, state: NonNull<c_void>) -> Result<Object>;

    /// The state of an object that `wrap` made.
    fn state(&self, object: Object) -> Option<NonNull<c_void>>;

    /// Releases an object that `wrap` made. The last release sends no `dealloc`.
    ///
    /// # Safety
    /// The caller must own a reference, which ends.
    unsafe fn discard(&self, object: Object);

    /// The Foundation's `NSMethodSignature` for an encoding. It lives for ever.
    fn signature(&self, types: Text) -> Result<Object>;

    /// The encoding of a signature of the Foundation's, valid while that lives.
    fn types(&self, signature: Object) -> Option<Text>;
}

/// For GCC's Base, which allocates, counts and frees its objects without the runtime.
pub trait Lifetimes: Sync {
    /// A zeroed instance with one reference, if the class is one whose instances it counts.
    fn allocate(&self, class: Class, extra_bytes: usize) -> Id;

    /// Destructs and frees an object with no header, if its class is such a one.
    ///
    /// # Safety
    /// If this gives true, the object must not be used again.
    unsafe fn deallocate(&self, object: Object) -> bool;

    /// If these two methods do no more to a shared object than change a count of its references
    /// beyond the first: how many 32-bit words before the object that is, from 1 to 31.
    fn count_distance(&self, retain: Imp, release: Imp) -> Option<usize>;

    /// The same distance, if this `retainCount` answers from that count.
    fn count_read_by(&self, retain_count: Imp) -> Option<usize>;

    /// Comes before a weak variable points at an instance of a class that keeps its own count.
    fn prepare_for_weak_references(&self, class: Class);

    /// Retains such an instance for a weak load, unless it is dying.
    fn try_retain(&self, object: Object) -> bool;

    /// Whether the last release of an object with no side data has begun.
    fn is_dying(&self, object: Object) -> bool;

    /// The object's life has ended, and its address may be used again.
    fn died(&self, object: Object);
}

/// For GCC's Base, whose autorelease pools are not built on the runtime's. The runtime then uses
/// Base's, so that one pool holds the objects of both.
pub trait Pools: Sync {
    fn push(&self) -> Id;

    /// # Safety
    /// `pool` must come from `push` on this thread, and must not have been popped.
    unsafe fn pop(&self, pool: Object);

    /// # Safety
    /// The caller must own a reference to the object, which passes to the innermost pool.
    unsafe fn add(&self, object: Object);

    /// # Safety
    /// `pool` must come from `push` on this thread, and must not have been popped.
    unsafe fn contents(&self, pool: Object) -> Vec<Object>;
}

static CURRENT: AtomicPtr<Foundation> = AtomicPtr::new((&raw const seam::NO_FOUNDATION).cast_mut());

pub fn register(foundation: &'static Foundation) {
    CURRENT.store(ptr::from_ref(foundation).cast_mut(), Release);
}

#[inline]
pub fn current() -> &'static Foundation {
    // SAFETY: only static references are stored.
    unsafe { &*CURRENT.load(Acquire) }
}
