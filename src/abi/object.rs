//! Objects: a class pointer in the first word, or a value packed into the pointer itself.

use std::ffi::c_void;
use std::fmt;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering};

use super::{Class, ClassRecord};

/// A pointer with any of these bits set is a tagged value, and points at nothing.
pub const TAG_MASK: usize = 7;

/// The tag that clang gives to a literal of up to eight ASCII characters.
pub const TINY_TAG: usize = 4;

/// Nothing for a value with another tag.
#[inline]
pub fn tiny_length(value: usize) -> Option<usize> {
    (value & TAG_MASK == TINY_TAG).then_some(value >> 3 & 0x1f)
}

pub fn tiny_character(value: usize, index: usize) -> u8 {
    (value >> (57 - 7 * index)) as u8 & 0x7f
}

/// The class of each tag. Start-up fills every entry but the first.
pub static TAGGED_CLASSES: [AtomicPtr<ClassRecord>; TAG_MASK + 1] =
    [const { AtomicPtr::new(ptr::null_mut()) }; TAG_MASK + 1];

#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Object(NonNull<c_void>);

// SAFETY: the runtime reaches an object's class and count through atomics alone.
unsafe impl Send for Object {}
// SAFETY: threads that share an object reach its class and count through atomics alone.
unsafe impl Sync for Object {}

/// An object or nil.
pub type Id = Option<Object>;

impl Object {
    /// # Safety
    /// `pointer` must be null, a tagged value, or an object that outlives the handle's uses.
    pub unsafe fn from_ptr<T>(pointer: *const T) -> Id {
        NonNull::new(pointer.cast_mut().cast()).map(Object)
    }

    pub fn as_ptr<T>(self) -> *mut T {
        self.0.as_ptr().cast()
    }

    pub(crate) fn address(self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    pub(crate) fn is_tagged(self) -> bool {
        self.address() & TAG_MASK != 0
    }

    /// The word that holds the class; for a tagged value, the one that its tag shares.
    #[inline]
    pub(crate) fn isa(&self) -> &AtomicPtr<ClassRecord> {
        match self.address() & TAG_MASK {
            // SAFETY: an object starts with its class pointer.
            0 => unsafe { &*self.as_ptr() },
            tag => &TAGGED_CLASSES[tag],
        }
    }

    #[inline]
    pub(crate) fn class(self) -> Class {
        // SAFETY: a live object has a class.
        unsafe { Class::from_ptr(self.isa().load(Ordering::Acquire)).unwrap_unchecked() }
    }

    /// The object as a class, if it is one.
    pub(crate) fn as_class(self) -> Option<Class> {
        // SAFETY: the instances of a metaclass are classes.
        self.class().is_meta().then(|| unsafe { Class::from_ptr(self.as_ptr()) })?
    }
}

impl From<Class> for Object {
    fn from(class: Class) -> Object {
        Object(NonNull::from(&*class).cast())
    }
}

impl fmt::Pointer for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
