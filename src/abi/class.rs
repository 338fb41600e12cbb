//! The class record: five words, which every compiler's record has room for. So a compiled class is
//! used in place, and its symbol is the class.

use std::cell::Cell;
use std::ffi::c_void;
use std::hash::{Hash, Hasher};
use std::mem::offset_of;
use std::ops::Deref;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8, AtomicU32, AtomicUsize};
use std::{fmt, iter, ptr};

use super::{Cache, EMPTY_CACHE, Text};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct ClassFlags: u32 {
        /// Every class has it. Clang's record for Apple's ABI has an aligned pointer here instead.
        const IS_CLASS = 1;
        const META = 1 << 1;
        /// Found by name: no longer under construction.
        const REGISTERED = 1 << 2;
        /// `+initialize` has returned. Code for gnustep-2.2 tests this very bit.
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
        /// Its `_ARCCompliantRetainRelease` is not believed: the class was compiled for GCC's
        /// runtime, which counts no references, so it keeps its own count anyway.
        const PREDATES_ARC = 1 << 15;
        /// Its instances are dead, and report late messages. So they are sent `retain`, `release`
        /// and `autorelease`, though they have no such methods.
        const ZOMBIE = 1 << 19;
        /// An instance has been made, so the size of instances is fixed.
        const HAS_INSTANCES = 1 << 16;
        /// An instance may die while a hook is still to run on it, so hooked calls are told of its
        /// death. Never unset. A subclass has it by the time its traits are known.
        const DEATHS_WATCHED = 1 << 10;

        /// The loaders' number for the format of a compiled class's lists; zero for any other.
        const FORMAT = 0b11 << 17;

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
        const WEAK_ANSWERS = 0xf << 4;
        /// If not zero: `retain` and `release` only change the count that GCC's Base keeps of the
        /// references beyond the first, which is this many 32-bit words before the object.
        const COUNT_DISTANCE = 0xf << 20;
        const TRAITS = 0x7f << 24 | Self::WEAK_ANSWERS.bits() | Self::COUNT_DISTANCE.bits();

        /// Instances need more alignment than `malloc` gives.
        const ALIGNMENT = 1 << 31;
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
    pub(crate) cache: AtomicPtr<Cache>,
    info: Cell<*const ClassInfo>,
    pub(crate) flags: AtomicU32,
    /// A copy of the cache's mask, which a send can load without waiting for the cache. It is
    /// written second and read first, so it is never too large.
    pub(crate) cache_mask: AtomicU32,
}

/// What a send has no use for. It fits the next eight words of GCC's and gnustep-2.x's records, and
/// leaves their size and their lists where they are.
#[repr(C)]
pub struct ClassInfo {
    /// Where the last ivar ends.
    pub(crate) instance_size: AtomicUsize,
    /// The loader's own, from which it reads the class's members when those are first used.
    pub(crate) compiled: [AtomicPtr<c_void>; 2],
    pub(crate) name: Text,
    pub(crate) version: AtomicU32,
    alignment_log2: AtomicU8,
    /// For Apple's ABI: the class's own image has been loaded, and has said that it has a `+load`.
    pub(crate) is_listed: AtomicBool,
    pub(crate) has_load: AtomicBool,
    /// A class's own metaclass, or the class that a metaclass describes. A program may change `isa`.
    pub(crate) counterpart: AtomicPtr<ClassRecord>,
    /// Also the loader's own.
    pub(crate) compiled_extra: AtomicPtr<c_void>,
    /// The members, once the class has been used.
    pub(crate) data: AtomicPtr<c_void>,
}

/// A record with its info right behind it. Only a class compiled for Apple's ABI has them apart.
#[repr(C)]
pub struct WholeClass {
    pub(crate) record: ClassRecord,
    pub(crate) info: ClassInfo,
}

// Compiled code reads the superclass, and code for gnustep-2.2 the flags.
const _: () = {
    assert!(offset_of!(ClassRecord, superclass) == 8 && offset_of!(ClassRecord, flags) == 32);
    assert!(size_of::<ClassRecord>() == 40 && size_of::<WholeClass>() == 104);
    assert!(offset_of!(WholeClass, info.compiled) == 48);
    assert!(offset_of!(WholeClass, info.compiled_extra) == 88);
};

// SAFETY: the one field that is not atomic never changes once the class is in use.
unsafe impl Sync for ClassRecord {}

impl ClassRecord {
    pub(crate) const INFO_OFFSET: usize = offset_of!(ClassRecord, info);

    /// A record that is linked to no other yet.
    ///
    /// # Safety
    /// `info` must be valid whenever the record is used.
    pub(crate) const unsafe fn new(info: *const ClassInfo, flags: ClassFlags) -> ClassRecord {
        ClassRecord {
            isa: AtomicPtr::new(ptr::null_mut()),
            superclass: AtomicPtr::new(ptr::null_mut()),
            cache: AtomicPtr::new(EMPTY_CACHE),
            info: Cell::new(info),
            flags: AtomicU32::new(flags.union(ClassFlags::IS_CLASS).bits()),
            cache_mask: AtomicU32::new(0),
        }
    }

    /// Replaces the last three words of a compiler's record.
    ///
    /// # Safety
    /// The record must not be in use as a class yet.
    pub(crate) unsafe fn take_over(&self, info: &'static ClassInfo, flags: ClassFlags) {
        self.cache.store(EMPTY_CACHE, Relaxed);
        self.info.set(info);
        self.cache_mask.store(0, Relaxed);
        self.flags.store((flags | ClassFlags::IS_CLASS).bits(), Relaxed);
    }
}

impl Deref for ClassRecord {
    type Target = ClassInfo;

    #[inline]
    fn deref(&self) -> &ClassInfo {
        // SAFETY: `new` or `take_over` stored an info that lasts as long as the record.
        unsafe { &*self.info.get() }
    }
}

impl ClassInfo {
    pub(crate) const fn new(name: Text, instance_size: usize) -> ClassInfo {
        ClassInfo {
            instance_size: AtomicUsize::new(instance_size),
            compiled: [const { AtomicPtr::new(ptr::null_mut()) }; 2],
            name,
            version: AtomicU32::new(0),
            alignment_log2: AtomicU8::new(4),
            is_listed: AtomicBool::new(false),
            has_load: AtomicBool::new(false),
            counterpart: AtomicPtr::new(ptr::null_mut()),
            compiled_extra: AtomicPtr::new(ptr::null_mut()),
            data: AtomicPtr::new(ptr::null_mut()),
        }
    }
}

impl WholeClass {
    /// # Safety
    /// The value must be put at `place`, and stay there.
    pub(crate) const unsafe fn new(
        place: *const WholeClass,
        info: ClassInfo,
        flags: ClassFlags,
    ) -> WholeClass {
        // SAFETY: the info will be at that place.
        WholeClass { record: unsafe { ClassRecord::new(&raw const (*place).info, flags) }, info }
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
        self.0.alignment_log2.load(Relaxed)
    }

    /// Raises the alignment of instances, before there are any.
    pub(crate) fn require_alignment(self, log2: u8) {
        if log2 > self.alignment_log2() {
            self.0.alignment_log2.store(log2, Relaxed);
            self.set(ClassFlags::ALIGNMENT);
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
