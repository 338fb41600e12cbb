//! Selectors: one canonical record for each name, which lives for ever.

use std::ffi::CStr;
use std::hash::{Hash, Hasher};
use std::mem::{self, MaybeUninit};
use std::sync::atomic::Ordering::Relaxed;
use std::{fmt, ptr};

use crate::abi::{Entry, EntryKind, Sel, SelectorRecord, Text};
use crate::arch;
use crate::sys::names::{NameTable, Named};
use crate::sys::{AddressSet, Lock};

#[repr(C)]
pub struct Canonical {
    entry: Entry,
    name: Text,
}

// A record's address is its hash. An odd number of words apart, neighbours fall in different
// buckets of a cache of any size.
const _: () = assert!(size_of::<Canonical>() % 16 == 8);

impl Canonical {
    pub const NAME_OFFSET: usize = mem::offset_of!(Canonical, name);

    const fn new(address: *const Canonical, name: Text) -> Canonical {
        let entry = Entry::new(EntryKind::Missing, address.cast(), None, arch::_objc_msgForward);
        Canonical { entry, name }
    }
}

impl Named for Canonical {
    fn name(&self) -> Text {
        self.name
    }
}

bitflags::bitflags! {
    /// What has happened to a selector, so that a change to a method can skip needless work. No
    /// flag is ever unset.
    #[derive(Clone, Copy)]
    pub struct SelectorFlags: u8 {
        /// Some class has had it in its cache.
        const CACHED = 1;
        /// Some class has had a layer, such as a hook, in front of a method of this name.
        const LAYERED = 2;
        /// A class's traits, or its cached absences, depend on the methods of this name.
        const AFFECTS_TRAITS = 4;
        /// Some code sends it with a record that is not the canonical one, and a method may mind.
        const SENT_AS_ALIAS = 8;
    }
}

/// A canonical selector, which can be compared by address.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Selector(&'static Canonical);

static TABLE: NameTable<Canonical> = NameTable::new();

const CHUNK: usize = 400;

/// Records are allocated a chunk at a time. This is what is left of the newest.
static SPARE: Lock<&mut [MaybeUninit<Canonical>]> = Lock::new(&mut []);

/// The addresses of the canonical records.
static KEYS: AddressSet = AddressSet::new();

fn allocate(name: Text) -> &'static Canonical {
    let mut spare = SPARE.lock();
    if spare.is_empty() {
        *spare = Box::leak(Box::new_uninit_slice(CHUNK));
    }
    let (first, rest) = mem::take(&mut *spare).split_at_mut(1);
    *spare = rest;
    let address = first[0].as_ptr();
    let record = first[0].write(Canonical::new(address, name));
    KEYS.insert(ptr::from_ref(record).expose_provenance());
    record
}

impl Selector {
    #[inline]
    pub fn intern(name: Text) -> Selector {
        let copy = || Text::new(Box::leak(Box::<CStr>::from(name.c_str())));
        Selector(TABLE.intern(name, || allocate(copy())))
    }

    pub fn find(name: Text) -> Option<Selector> {
        TABLE.find(name).map(Selector)
    }

    /// Like `intern`, with no copy of the name.
    ///
    /// # Safety
    /// The name must never be freed or changed.
    #[inline]
    pub unsafe fn intern_static(name: Text) -> Selector {
        Selector(TABLE.intern(name, || allocate(name)))
    }

    pub fn named(name: &'static CStr) -> Selector {
        // SAFETY: the name is static.
        unsafe { Selector::intern_static(Text::new(name)) }
    }

    /// Interns up to `count` names, all under one lock.
    ///
    /// # Safety
    /// No name that the result is given may ever be freed or changed.
    pub unsafe fn static_interner(count: usize) -> impl FnMut(Text) -> Selector {
        let mut table = TABLE.write();
        table.reserve(count);
        move |name| Selector(table.intern(name, || allocate(name)))
    }

    /// Compares addresses alone, so any readable pointer may be asked about.
    pub fn is_known(candidate: Sel) -> bool {
        Selector::with_key(candidate.0.key.expose_provenance()).is_some()
    }

    /// The selector whose key is this address, which may point at anything or nothing.
    pub fn with_key(address: usize) -> Option<Selector> {
        // SAFETY: a key is the address of a canonical record, which lives for ever.
        KEYS.contains(address).then(|| Selector(unsafe { &*ptr::with_exposed_provenance(address) }))
    }

    pub fn name(self) -> Text {
        self.0.name
    }

    /// How many arguments it names.
    pub fn colons(self) -> usize {
        self.name().bytes().iter().filter(|&&byte| byte == b':').count()
    }

    /// The selector's key, which is also the cache entry for "no such method".
    #[inline]
    pub fn key(self) -> &'static Entry {
        &self.0.entry
    }

    #[inline]
    pub fn is(self, flag: SelectorFlags) -> bool {
        self.key().flags.load(Relaxed) & flag.bits() != 0
    }

    pub fn set(self, flag: SelectorFlags) {
        if !self.is(flag) {
            self.key().flags.fetch_or(flag.bits(), Relaxed);
        }
    }
}

/// The records besides the canonical ones that a program can come by.
static ALIASES: AddressSet = AddressSet::new();

/// For a pointer that serves as a key, and may point at anything or nothing. If it is a selector,
/// gives one address for every record of its name, so that `_cmd` and `@selector` are one key.
#[inline]
pub fn canonical_address(address: usize) -> usize {
    if !ALIASES.contains(address) {
        return address;
    }
    // SAFETY: the set has only selector records, which live for ever.
    unsafe { (*ptr::with_exposed_provenance::<SelectorRecord>(address)).key.addr() }
}

impl Sel {
    /// Comes before a program is given a record that is not the canonical one.
    ///
    /// # Safety
    /// The record must never be freed.
    #[inline]
    pub(crate) unsafe fn note_alias(self) -> Sel {
        ALIASES.insert(ptr::from_ref(self.0).expose_provenance());
        self
    }

    #[inline]
    pub(crate) fn is_alias(self) -> bool {
        !ptr::eq(self.0.key.cast(), self.0)
    }

    #[inline]
    pub(crate) fn canonical(self) -> Selector {
        // SAFETY: every key is the address of a canonical record.
        Selector(unsafe { &*self.0.key.cast() })
    }
}

impl From<Selector> for Sel {
    fn from(selector: Selector) -> Sel {
        Sel(&selector.key().selector)
    }
}

impl PartialEq for Selector {
    fn eq(&self, other: &Selector) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Selector {}

impl Hash for Selector {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self.0, state);
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.name().fmt(f)
    }
}

macro_rules! known_selectors {
    ($($constant:ident = $name:literal $($flag:ident)?,)+) => {
        /// The selectors that the runtime itself sends or looks for.
        pub mod known {
            use super::*;

            $(pub static $constant: Selector = {
                static RECORD: Canonical = Canonical::new(&raw const RECORD, Text::new($name));
                Selector(&RECORD)
            };)+

            pub(super) static ALL: &[Selector] = &[$($constant),+];

            /// Comes before any other selector is interned.
            pub fn register() {
                let mut table = TABLE.write();
                for selector in ALL {
                    table.insert(selector.0);
                    KEYS.insert(ptr::from_ref(selector.0).expose_provenance());
                }
                $($($constant.set(SelectorFlags::$flag);)?)+
            }
        }
    };
}

known_selectors! {
    RETAIN = c"retain" AFFECTS_TRAITS,
    RELEASE = c"release" AFFECTS_TRAITS,
    AUTORELEASE = c"autorelease" AFFECTS_TRAITS,
    RETAIN_WEAK_REFERENCE = c"retainWeakReference" AFFECTS_TRAITS,
    ALLOWS_WEAK_REFERENCE = c"allowsWeakReference" AFFECTS_TRAITS,
    TRY_RETAIN = c"_tryRetain" AFFECTS_TRAITS,
    IS_DEALLOCATING = c"_isDeallocating" AFFECTS_TRAITS,
    ARC_COMPLIANT = c"_ARCCompliantRetainRelease" AFFECTS_TRAITS,
    USES_RUNTIME_COUNTING = c"_usesRuntimeRR" AFFECTS_TRAITS,
    CXX_CONSTRUCT = c".cxx_construct" AFFECTS_TRAITS,
    CXX_DESTRUCT = c".cxx_destruct" AFFECTS_TRAITS,
    RESOLVE_INSTANCE_METHOD = c"resolveInstanceMethod:" AFFECTS_TRAITS,
    RESOLVE_CLASS_METHOD = c"resolveClassMethod:" AFFECTS_TRAITS,
    LOAD = c"load",
    RETAIN_COUNT = c"retainCount",
    INITIALIZE = c"initialize",
    ALLOC = c"alloc",
    ALLOC_WITH_ZONE = c"allocWithZone:",
    INIT = c"init",
    RESPONDS_TO_SELECTOR = c"respondsToSelector:",
    NEW = c"new",
    SELF = c"self",
    IS_KIND_OF_CLASS = c"isKindOfClass:",
    ADD_OBJECT = c"addObject:",
    ENABLE_DOUBLE_RELEASE_CHECK = c"enableDoubleReleaseCheck:",
    DEALLOC = c"dealloc",
    CLASS = c"class",
    SUPERCLASS = c"superclass",
    COPY = c"copy",
    COPY_WITH_ZONE = c"copyWithZone:",
    MUTABLE_COPY_WITH_ZONE = c"mutableCopyWithZone:",
    DESCRIPTION = c"description",
    UTF8_STRING = c"UTF8String",
    LENGTH = c"length",
    CHARACTER_AT_INDEX = c"characterAtIndex:",
    FORWARDING_TARGET = c"forwardingTargetForSelector:",
    METHOD_SIGNATURE = c"methodSignatureForSelector:",
    FORWARD_INVOCATION = c"forwardInvocation:",
    METHOD_TYPE = c"methodType",
    SET_RETURN_VALUE = c"setReturnValue:",
    INVOKE_WITH_TARGET = c"invokeWithTarget:",
    SENDS_TO_SUPER = c"sendsToSuper",
    BOX_EXCEPTION = c"exceptionWithForeignException:",
    RETHROW = c"rethrow",
    DOES_NOT_RECOGNIZE = c"doesNotRecognizeSelector:",
}
