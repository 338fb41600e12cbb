//! The class record: the thirteen words that compilers emit, so that their classes are used in
//! place.

use std::ffi::c_void;
use std::hash::{Hash, Hasher};
use std::mem::offset_of;
use std::ops::Deref;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicIsize, AtomicPtr, AtomicUsize};
use std::{fmt, iter, ptr};

use super::{Cache, EMPTY_CACHE, Text};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct ClassFlags: usize {
        const META = 1 << 1;
        /// Found by name: no longer under construction.
        const REGISTERED = 1 << 2;
        /// `+initialize` has returned. Compiled code tests this very bit.
        const INITIALIZED = 1 << 8;

        /// One of the runtime's own classes.
        const BUILT_IN = 1 << 9;
        /// The `Name_Aspects_` subclass of hooked objects, which `-class` skips.
        const HIDDEN = 1 << 12;
        /// The subclass that holds one object's own methods, which `object_getClass` skips.
        const PRIVATE = 1 << 3;
        /// Instances are static or on the stack, and their references are not counted.
        const IMMORTAL = 1 << 13;
        /// Instances are protocols.
        const PROTOCOL = 1 << 11;
        /// A program cannot make another class of this built-in one's name at run time.
        const RESERVES_NAME = 1 << 14;
        /// Its `_ARCCompliantRetainRelease` is not believed: the class was compiled for a runtime
        /// that counts no references, so it keeps its own count all the same.
        const PREDATES_ARC = 1 << 15;
        /// Its instances are dead, and report late messages. So they are sent `retain`, `release`
        /// and `autorelease`, though they have no such methods.
        const ZOMBIE = 1 << 6;
        /// An instance has been made, so the size of instances is fixed.
        const HAS_INSTANCES = 1 << 16;
        /// An instance may die while a hook is still to run on it, so hooked calls are told of its
        /// death. Never unset. A subclass has it by the time its traits are known.
        const DEATHS_WATCHED = 1 << 10;

        /// The loaders' number for the format of a compiled class's lists; zero for any other.
        const FORMAT = 0b111 << 17;

        // What the class's methods imply, worked out on demand.
        const TRAITS_KNOWN = 1 << 24;
        /// `retain`, `release` and `autorelease` are the defaults, and need not be sent.
        const DEFAULT_COUNTING = 1 << 25;
        /// The root class keeps its own count, which the runtime cannot see.
        const SELF_COUNTING = 1 << 26;
        /// `retainWeakReference`, `allowsWeakReference` or the methods behind them must be sent.
        const CUSTOM_WEAK = 1 << 27;
        const CONSTRUCTS = 1 << 28;
        const DESTRUCTS = 1 << 29;
        /// Has weak ivars that no compiled `.cxx_destruct` looks after.
        const WEAK_LAYOUT = 1 << 30;
        /// One bit for each of those four methods, set if the class may have it.
        const WEAK_ANSWERS = 0xf << 20;
        /// If not zero: `retain` and `release` only change a Foundation's count of the references
        /// beyond the first, which is this many 32-bit words before the object.
        const COUNT_DISTANCE = 0x1f << 40;
        const TRAITS = 0x7f << 24 | Self::WEAK_ANSWERS.bits() | Self::COUNT_DISTANCE.bits();

        /// Log2 of the instances' alignment, where that is more than `malloc` gives.
        const ALIGNMENT = 0x3f << 32;
    }
}

impl ClassFlags {
    /// A class with any of these was not made at run time, and lives for ever.
    pub const COMPILED: ClassFlags = Self::BUILT_IN.union(Self::FORMAT);
}

#[repr(C)]
pub struct ClassRecord {
    pub(crate) isa: AtomicPtr<ClassRecord>,
    pub(crate) superclass: AtomicPtr<ClassRecord>,
    pub(crate) name: Text,
    pub(crate) version: AtomicIsize,
    pub(crate) flags: AtomicUsize,
    /// Where the last ivar ends.
    pub(crate) instance_size: AtomicUsize,
    /// The compiler's own lists, read when the class is first used.
    pub(crate) compiled_ivars: *const c_void,
    pub(crate) compiled_methods: AtomicPtr<c_void>,
    pub(crate) cache: AtomicPtr<Cache>,
    /// A copy of the cache's mask, which a send can load without waiting for the cache. It is
    /// written second and read first, so it is never too large.
    pub(crate) cache_mask: AtomicUsize,
    /// A class's own metaclass, or the class that a metaclass describes. A program may change `isa`.
    pub(crate) counterpart: AtomicPtr<ClassRecord>,
    pub(crate) compiled_protocols: *const c_void,
    /// Everything else, once the class has been used.
    pub(crate) data: AtomicPtr<c_void>,
}

const _: () = {
    assert!(offset_of!(ClassRecord, superclass) == 8);
    assert!(offset_of!(ClassRecord, flags) == 32);
    assert!(offset_of!(ClassRecord, compiled_methods) == 56);
    assert!(offset_of!(ClassRecord, compiled_protocols) == 88);
    assert!(size_of::<ClassRecord>() == 104);
};

// SAFETY: the fields that are not atomic never change once the class is in use.
unsafe impl Sync for ClassRecord {}

impl ClassRecord {
    /// A record that is linked to no other yet.
    pub(crate) const fn new(name: Text, flags: ClassFlags, instance_size: usize) -> ClassRecord {
        ClassRecord {
            isa: AtomicPtr::new(ptr::null_mut()),
            superclass: AtomicPtr::new(ptr::null_mut()),
            name,
            version: AtomicIsize::new(0),
            flags: AtomicUsize::new(flags.bits()),
            instance_size: AtomicUsize::new(instance_size),
            compiled_ivars: ptr::null(),
            compiled_methods: AtomicPtr::new(ptr::null_mut()),
            cache: AtomicPtr::new(EMPTY_CACHE),
            data: AtomicPtr::new(ptr::null_mut()),
            counterpart: AtomicPtr::new(ptr::null_mut()),
            compiled_protocols: ptr::null(),
            cache_mask: AtomicUsize::new(0),
        }
    }
}

/// A class or a metaclass.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Class(pub(crate) &'static ClassRecord);

impl Class {
    /// # Safety
    /// `record` must be null, or a class that outlives the handle's uses.
    #[inline]
    pub(crate) unsafe fn from_ptr(record: *const ClassRecord) -> Option<Class> {
        // SAFETY: the record is null or a class that outlives the handle.
        unsafe { record.as_ref().map(Class) }
    }

    pub fn as_ptr(self) -> *mut ClassRecord {
        ptr::from_ref(self.0).cast_mut()
    }

    #[inline]
    fn follow(link: &AtomicPtr<ClassRecord>) -> Option<Class> {
        // SAFETY: a class outlives the classes that link to it.
        unsafe { Class::from_ptr(link.load(Acquire)) }
    }

    /// The one that the class was made with, although a mock may have given it another for a time.
    pub(crate) fn metaclass(self) -> Class {
        let own = Class::follow(&self.0.counterpart).filter(|_| !self.is_meta());
        own.unwrap_or_else(|| self.current_metaclass())
    }

    /// Where a message to the class is looked up.
    pub(crate) fn current_metaclass(self) -> Class {
        super::Object::from(self).class()
    }

    #[inline]
    pub(crate) fn superclass(self) -> Option<Class> {
        Class::follow(&self.0.superclass)
    }

    /// The class itself, or the one that this metaclass describes.
    pub(crate) fn non_meta(self) -> Class {
        Class::follow(&self.0.counterpart).filter(|_| self.is_meta()).unwrap_or(self)
    }

    /// The class and its superclasses, the root last.
    pub(crate) fn ancestry(self) -> impl Iterator<Item = Class> {
        iter::successors(Some(self), |class| class.superclass())
    }

    pub(crate) fn inherits_from(self, ancestor: Class) -> bool {
        self.ancestry().any(|class| class == ancestor)
    }

    /// The class as a program should see it.
    pub(crate) fn visible(self) -> Class {
        self.skipping(ClassFlags::PRIVATE).skipping(ClassFlags::HIDDEN)
    }

    /// The superclass, if this class has the flag.
    #[inline]
    pub(crate) fn skipping(self, flag: ClassFlags) -> Class {
        if self.is(flag) { self.superclass().unwrap_or(self) } else { self }
    }

    #[inline]
    pub(crate) fn flags(self) -> ClassFlags {
        ClassFlags::from_bits_retain(self.0.flags.load(Acquire))
    }

    /// Whether the class has any of `flags`.
    #[inline]
    pub(crate) fn is(self, flags: ClassFlags) -> bool {
        self.flags().intersects(flags)
    }

    #[inline]
    pub(crate) fn is_meta(self) -> bool {
        self.is(ClassFlags::META)
    }

    /// Writes only if it must, since other threads read this word on every retain.
    #[inline]
    pub(crate) fn set(self, flags: ClassFlags) {
        if !self.flags().contains(flags) {
            self.0.flags.fetch_or(flags.bits(), AcqRel);
        }
    }

    pub(crate) fn clear(self, flags: ClassFlags) {
        self.0.flags.fetch_and(!flags.bits(), AcqRel);
    }

    /// The size of an instance, in whole words.
    #[inline]
    pub(crate) fn instance_size(self) -> usize {
        self.0.instance_size.load(Relaxed).next_multiple_of(size_of::<usize>())
    }

    #[inline]
    pub(crate) fn alignment_log2(self) -> u8 {
        (((self.flags() & ClassFlags::ALIGNMENT).bits() >> 32) as u8).max(4)
    }

    /// Raises the alignment of instances, before there are any.
    pub(crate) fn require_alignment(self, log2: u8) {
        if log2 > self.alignment_log2() {
            self.clear(ClassFlags::ALIGNMENT);
            self.set(ClassFlags::from_bits_retain(usize::from(log2) << 32));
        }
    }
}

impl Deref for Class {
    type Target = ClassRecord;

    fn deref(&self) -> &ClassRecord {
        self.0
    }
}

impl PartialEq for Class {
    fn eq(&self, other: &Class) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Class {}

impl Hash for Class {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_ptr().hash(state);
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(f)
    }
}
