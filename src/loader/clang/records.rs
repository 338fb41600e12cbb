//! What clang emits. Any section can hold all-zero placeholders, which have no name.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::abi::{Class, ClassRecord, Entry, Imp, Sel, Text};
use crate::loader::list::{Span, list};
use crate::loader::protocol::{ProtocolHead, ProtocolReference};
use crate::selector::Selector;

/// What an image hands to `__objc_load`.
#[repr(C)]
pub struct Sections {
    pub(super) version: AtomicU64,
    pub(super) selectors: Span<SelectorUse>,
    classes: Span<Option<Class>>,
    pub(super) class_references: Span<Cell<Option<Class>>>,
    pub(super) categories: Span<Category>,
    pub(super) protocols: Span<Protocol>,
    pub(super) protocol_references: Span<ProtocolReference>,
    pub(super) aliases: Span<Alias>,
    pub(super) strings: Span<StringLiteral>,
}

impl Sections {
    /// As the dynamic linker has bound them, so some may be another image's.
    pub fn classes(&self) -> impl Iterator<Item = Class> {
        self.classes.as_slice().iter().flatten().copied()
    }
}

#[repr(C)]
pub struct StringLiteral {
    pub class: Cell<Option<Class>>,
    contents: [usize; 3],
}

/// A selector record, which holds its name until it is given its key.
#[repr(C)]
pub struct SelectorUse {
    name_or_key: Cell<Option<Text>>,
    pub types: Option<Text>,
}

// SAFETY: a record is shared only once it has been registered, and then never changes.
unsafe impl Sync for SelectorUse {}

impl SelectorUse {
    #[inline]
    pub fn register(&self, intern: impl FnOnce(Text) -> Selector) {
        if let Some(name) = self.name_or_key.get() {
            // SAFETY: the word is writable, and from now on is read only as a key.
            unsafe { self.name_or_key.as_ptr().cast::<&Entry>().write(intern(name).key()) };
            // SAFETY: it now has a selector's layout, and its image is never unloaded.
            unsafe { Sel(&*ptr::from_ref(self).cast()).note_alias() };
        }
    }

    /// Nothing for a placeholder or a selector with no types. For a record that has been registered.
    pub fn typing(&'static self) -> Option<(Selector, Text)> {
        self.types.map(|types| (self.selector(), types))
    }

    /// Nothing for a placeholder. For a record that has been registered.
    pub fn used(&'static self) -> Option<Selector> {
        self.name_or_key.get().map(|_| self.selector())
    }

    /// For a record that has been registered.
    pub fn selector(&'static self) -> Selector {
        // SAFETY: the layouts are the same.
        Sel(unsafe { &*ptr::from_ref(self).cast() }).canonical()
    }
}

list!(MethodList of Method { next: usize, count: u32, stride: usize }, |list| list.stride);
list!(IvarList of Ivar { count: u32, stride: usize }, |list| list.stride);
list!(PropertyList of Property { count: u32, stride: u32, next: usize }, |it| it.stride as usize);
list!(DeclarationList of Declaration { count: u32, stride: u32 }, |list| list.stride as usize);
list!(ProtocolList of Option<&'static ProtocolHead> { next: usize, count: u64 }, |list| 8);

#[repr(C)]
pub struct Method {
    pub imp: Imp,
    pub name: &'static SelectorUse,
    pub extended_types: Option<Text>,
}

/// A method of a protocol.
#[repr(C)]
pub struct Declaration {
    pub name: &'static SelectorUse,
    pub extended_types: Option<Text>,
}

#[repr(C)]
pub struct Ivar {
    pub name: Option<Text>,
    pub types: Option<Text>,
    /// The variable that compiled code reads.
    pub offset: &'static Cell<i32>,
    pub size: u32,
    pub flags: u32,
}

#[repr(C)]
pub struct Property {
    pub name: Text,
    pub attributes: Text,
}

#[repr(C)]
pub struct Category {
    name: Option<Text>,
    pub class_name: Option<Text>,
    pub instance_methods: Option<&'static MethodList>,
    pub class_methods: Option<&'static MethodList>,
    pub protocols: Option<&'static ProtocolList>,
    pub instance_properties: Option<&'static PropertyList>,
    pub class_properties: Option<&'static PropertyList>,
}

// SAFETY: a category's lists are only read, once its image's selectors are registered.
unsafe impl Sync for Category {}

#[repr(C)]
pub struct Protocol {
    pub head: ProtocolHead,
    pub adopted: Option<&'static ProtocolList>,
    /// Instance, class, optional instance, optional class.
    pub methods: [Option<&'static DeclarationList>; 4],
    /// Instance, optional instance, class, optional class.
    pub properties: [Option<&'static PropertyList>; 4],
}

#[repr(C)]
pub struct Alias {
    pub name: Option<Text>,
    pub class: Option<&'static Option<Class>>,
}

/// A class or a metaclass: the words that every class has, and four more.
#[repr(C)]
pub struct FullClass {
    common: ClassRecord,
    pub protocols: Option<&'static ProtocolList>,
    /// Left zero for the runtime. Here, the superclass of a class that is waiting for it.
    pub awaited: Cell<Option<Class>>,
    abi_version: usize,
    pub properties: Option<&'static PropertyList>,
}

const _: () = {
    assert!(size_of::<Category>() == 56);
    assert!(size_of::<Protocol>() == 88);
    assert!(size_of::<FullClass>() == 136);
};

impl FullClass {
    /// Only this loader can name the type, and it passes only the classes of its own images.
    pub fn of(class: Class) -> &'static FullClass {
        // SAFETY: clang's classes have this layout.
        unsafe { &*class.as_ptr().cast() }
    }

    fn list<T>(word: *const c_void) -> Option<&'static T> {
        // SAFETY: the word is null, or points at a list of its kind.
        unsafe { word.cast::<T>().as_ref() }
    }

    pub fn methods(&self) -> Option<&'static MethodList> {
        Self::list(self.common.compiled_methods.load(Relaxed))
    }

    pub fn ivars(&self) -> Option<&'static IvarList> {
        Self::list(self.common.compiled_ivars)
    }
}
