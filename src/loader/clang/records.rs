//! What clang emits. Any section can hold all-zero placeholders, which have no name.

use std::cell::Cell;
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::abi::{Class, ClassFlags, ClassRecord, Entry, Imp, Sel, Text, WholeClass};
use crate::loader::list::{Span, list};
use crate::loader::protocol::{ProtocolHead, ProtocolReference};
use crate::loader::{Abi, register};
use crate::selector::Selector;

/// What an image hands to `__objc_load`.
#[repr(C)]
pub struct Sections {
    pub(super) version: AtomicU64,
    pub(super) selectors: Span<SelectorUse>,
    classes: Span<Option<ClassSymbol>>,
    pub(super) class_references: Span<Cell<Option<ClassSymbol>>>,
    pub(super) categories: Span<Category>,
    pub(super) protocols: Span<Protocol>,
    pub(super) protocol_references: Span<ProtocolReference>,
    pub(super) aliases: Span<Alias>,
    pub(super) strings: Span<StringLiteral>,
}

impl Sections {
    pub fn lists_built_in_class(&self) -> bool {
        self.classes().any(|symbol| symbol.built_in().is_some())
    }

    /// As the dynamic linker has bound them, so some may be another image's.
    pub(super) fn classes(&self) -> impl Iterator<Item = ClassSymbol> {
        self.classes.as_slice().iter().flatten().copied()
    }
}

#[repr(C)]
pub struct StringLiteral {
    pub class: Cell<Option<ClassSymbol>>,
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

/// Where a `._OBJC_CLASS_` symbol leads: to a class, or to a record whose image is yet to be loaded.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ClassSymbol(NonNull<ClassRecord>);

// SAFETY: a record is written only while its own image loads.
unsafe impl Send for ClassSymbol {}
// SAFETY: a record is written only while its own image loads.
unsafe impl Sync for ClassSymbol {}

impl From<Class> for ClassSymbol {
    fn from(class: Class) -> ClassSymbol {
        ClassSymbol(NonNull::from(class.0))
    }
}

impl ClassSymbol {
    /// # Safety
    /// The address must be that of such a symbol, in an image that stays loaded.
    pub unsafe fn at(address: NonNull<ClassRecord>) -> ClassSymbol {
        ClassSymbol(address)
    }

    pub fn address(self) -> usize {
        self.0.addr().get()
    }

    pub fn class(self) -> Option<Class> {
        // SAFETY: the symbol leads to a class or to clang's record.
        unsafe { register::taken_over(self.0.as_ptr()) }
    }

    pub fn built_in(self) -> Option<Class> {
        self.class().filter(|class| class.is(ClassFlags::BUILT_IN))
    }

    pub fn name(self) -> Text {
        // SAFETY: the symbol leads to a class or to clang's record.
        unsafe { register::name_of(self.0.as_ptr()) }
    }

    pub fn superclass(self) -> Option<ClassSymbol> {
        // SAFETY: a class and clang's record both have their superclass in this word.
        NonNull::new(unsafe { self.0.as_ref() }.superclass.load(Relaxed)).map(ClassSymbol)
    }

    /// Makes a class of the record, if it is still to be made and belongs to this image. Where two
    /// images export a class, the dynamic linker points both at one record. Its selectors tell whose
    /// it is.
    pub fn take_over(self, sections: &Sections) -> Option<FullClass> {
        if self.class().is_some() {
            return None;
        }
        let record = self.0.as_ptr();
        // SAFETY: it is clang's record, as its metaclass is. Their methods are where a class has them.
        unsafe {
            let methods = |side: *mut ClassRecord| {
                let list = (&raw const (*side.cast::<WholeClass>()).info.compiled[1]).read();
                MethodList::entries(list.into_inner().cast::<MethodList>().as_ref())
            };
            let first = methods((*record).isa.load(Relaxed)).chain(methods(record)).next();
            let is_here = first.is_none_or(|it| sections.selectors.contains(it.name));
            is_here.then(|| FullClass(register::take_over(record, Abi::Gnustep2.flags())))
        }
    }
}

/// The four words that follow those of a whole class.
#[repr(C)]
pub struct ClassTail {
    pub protocols: Option<&'static ProtocolList>,
    /// Left zero for the runtime. Here, the superclass of a class that is waiting for it.
    pub awaited: Cell<Option<ClassSymbol>>,
    abi_version: usize,
    pub properties: Option<&'static PropertyList>,
}

const _: () = assert!(size_of::<Category>() == 56 && size_of::<Protocol>() == 88);

/// A class or metaclass that was compiled for this ABI.
#[derive(Clone, Copy)]
pub struct FullClass(Class);

impl FullClass {
    pub fn of(class: Class) -> Option<FullClass> {
        (Abi::of(class) == Some(Abi::Gnustep2)).then_some(FullClass(class))
    }

    pub fn class(self) -> Class {
        self.0
    }

    pub fn tail(self) -> &'static ClassTail {
        // SAFETY: clang's record goes on for these words.
        unsafe { &*self.0.as_ptr().byte_add(size_of::<WholeClass>()).cast() }
    }

    pub fn methods(self) -> Option<&'static MethodList> {
        // SAFETY: in this ABI's classes the word is null or a method list.
        unsafe { self.0.compiled[1].load(Relaxed).cast::<MethodList>().as_ref() }
    }

    pub fn ivars(self) -> Option<&'static IvarList> {
        // SAFETY: in this ABI's classes the word is null or an ivar list.
        unsafe { self.0.compiled[0].load(Relaxed).cast::<IvarList>().as_ref() }
    }
}
