//! All that the runtime asks of a Foundation.
//!
//! A Foundation is a library with its own root class, strings and collections. Each that the
//! runtime knows has a folder in `compat`, which fills in a [`Foundation`] and registers it as the
//! library's classes load. Where a part is `None`, the runtime does that job itself, as Apple's does.

use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use smallvec::SmallVec;

use crate::abi::{Class, Id, Imp, Object, Sel, Text};
use crate::encoding::Type;
use crate::seam;
use crate::sys::Result;

pub struct Foundation {
    pub values: &'static dyn Values,
    pub forwarding: &'static dyn Forwarding,
    pub invocations: &'static dyn Invocations,
    pub lifetimes: Option<&'static dyn Lifetimes>,
    pub pools: Option<&'static dyn Pools>,
    /// Whether it moves weak variables bytewise, as `realloc` does. They then take a form that can
    /// be moved, and no longer hold their objects' addresses.
    pub moves_weak_variables: bool,
    pub habits: Habits,
}

bitflags::bitflags! {
    /// What a Foundation's code takes for granted, where Apple's runtime does otherwise.
    #[derive(Clone, Copy)]
    pub struct Habits: u8 {
        /// Its `autorelease` calls `objc_autorelease`, which so must never send that message.
        const AUTORELEASE_CALLS_BACK = 1;
        /// `class_conformsToProtocol` searches superclasses too.
        const CONFORMANCE_IS_INHERITED = 2;
        /// It compares the real classes of objects that the runtime allocated.
        const COMPARES_REAL_CLASSES = 4;
        /// It asks `class_getMethodImplementation` about a method that returns a struct too.
        const NEVER_ASKS_FOR_STRET = 8;
    }
}

/// Whether the Foundation in force has this habit.
#[inline]
pub fn has_habit(habit: Habits) -> bool {
    current().habits.contains(habit)
}

/// Makes the objects that the runtime hands to a program. Each is autoreleased, or nil on failure.
pub trait Values: Sync {
    fn string(&self, text: &CStr) -> Id;
    fn error(&self, domain: &CStr, code: isize, description: &CStr) -> Id;
    fn exception(&self, name: &CStr, reason: &CStr) -> Id;

    /// The name and reason of a thrown object, if it is an exception that has them.
    fn describe_exception(&self, thrown: Object) -> Option<String>;

    /// Where the instances of a class keep their characters, if they are strings that can be read
    /// with no message. It runs under the class table's lock, and may take no other.
    fn string_layout(&self, class: Class) -> Option<StringLayout>;

    /// The characters of a tagged value, if it is a string.
    fn tagged_string(&self, value: usize) -> Option<SmallVec<[u8; 8]>>;

    /// Whether the program compiled the class, and each of its superclasses but the root.
    fn is_plain_subclass(&self, class: Class) -> bool;

    /// An object that stands for a C value: the object itself, a number, a string or a box.
    ///
    /// # Safety
    /// `value` must start with a value of the type, and be zero after it.
    unsafe fn boxed(&self, ty: &Type, encoding: &CStr, value: &[u128]) -> Result<Id>;

    /// An array with a placeholder for each nil. The caller owns it: it is not autoreleased.
    fn new_array(&self, elements: &[Id]) -> Id;
}

/// The offsets of three fields of a string object.
#[derive(Clone, Copy)]
pub struct StringLayout {
    /// A pointer to bytes, or to UTF-16 units.
    pub characters_at: usize,
    /// 32 bits, which count those.
    pub length_at: usize,
    /// 32 bits, from which `is_utf16` tells which of the two they are.
    pub flags_at: usize,
    pub is_utf16: fn(u32) -> bool,
}

impl StringLayout {
    /// Every field is within this many bytes of the object's start.
    pub const EXTENT: usize = 32;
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

    /// Makes `model::typing` know every type that a selector has anywhere in the process.
    fn complete_typings(&self);

    /// Whether the code at this address sends messages by calling a method's own IMP, which would
    /// skip the layers in front of it. Told that the method has no IMP, it must look one up.
    fn bypasses_dispatch(&self, _caller: usize) -> bool {
        false
    }

    /// Whether the receiver's `forwardInvocation:` may release what its message owns, as manually
    /// counted code for other runtimes must.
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

/// For a Foundation that allocates, counts and frees its objects without the runtime.
pub trait Lifetimes: Sync {
    /// If these two methods do no more to a shared object than change a count of its references
    /// beyond the first: how many 32-bit words before the object that is, from 1 to 31.
    fn count_distance(&self, retain: Imp, release: Imp) -> Option<usize>;

    /// Comes before a weak variable points at an instance of a class that keeps its own count.
    fn prepare_for_weak_references(&self, class: Class);

    /// Retains such an instance for a weak load, unless it is dying.
    fn try_retain(&self, object: Object) -> bool;

    /// Whether the last release of an object with no side data has begun.
    fn is_dying(&self, object: Object) -> bool;

    /// Whether giving an object this class ends its life.
    fn is_zombie_class(&self, class: Class) -> bool;

    /// The object's life has ended, and its address may be used again.
    fn died(&self, object: Object);
}

/// For a Foundation whose autorelease pools are not built on the runtime's. The runtime then uses
/// the Foundation's, so that one pool holds the objects of both.
pub trait Pools: Sync {
    fn push(&self) -> Id;

    /// # Safety
    /// `pool` must come from `push` on this thread, and must not have been popped.
    unsafe fn pop(&self, pool: Object);

    /// # Safety
    /// The caller must own a reference to the object, which passes to the innermost pool.
    unsafe fn add(&self, object: Object);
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
