//! What clang emits, and what `<objc/objrt-constructor.h>` and `objrt-cc` add to it.

use std::cell::{Cell, UnsafeCell};
use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::atomic::AtomicU64;

use crate::abi::{Class, ClassFlags, Imp, Sel, Text};
use crate::loader::list::{Span, list};
use crate::loader::protocol::{ProtocolHead, ProtocolReference};
use crate::selector::{Selector, known};
use crate::{encoding, model};

/// What an image hands to `__objrt_load_image`.
#[repr(C)]
pub struct Sections {
    pub(super) version: AtomicU64,
    pub(super) selector_references: Span<SelectorReference>,
    pub(super) class_references: Span<ClassReference>,
    pub(super) super_references: Span<ClassReference>,
    pub(super) protocol_references: Span<ProtocolReference>,
    pub(super) classes: Span<Cell<Option<&'static Definition>>>,
    pub(super) classes_with_load: Span<Cell<Option<&'static Definition>>>,
    pub(super) categories: Span<Option<&'static Category>>,
    pub(super) protocols: Span<Option<&'static Protocol>>,
    pub(super) strings: Span<UnsafeCell<Literal>>,
    pub(super) ivar_stand_ins: Span<IvarStandIn>,
    /// Null unless some of the image is Objective-C++.
    pub(super) cxx_marker: *const c_void,
}

/// The word that `@selector` reads. It holds a name until it is bound.
#[repr(transparent)]
pub struct SelectorReference(Cell<Option<Text>>);

impl SelectorReference {
    #[inline]
    pub fn bind(&self, intern: impl FnOnce(Text) -> Selector) {
        if let Some(name) = self.0.get() {
            // SAFETY: the word is writable, and from now on is read only by compiled code.
            unsafe { self.0.as_ptr().cast::<Sel>().write(intern(name).into()) };
        }
    }
}

/// The word through which code reaches a class or a metaclass.
#[repr(transparent)]
pub struct ClassReference(Cell<Option<&'static Definition>>);

impl ClassReference {
    /// For a word that has not been bound. Nothing for a weakly imported class that is absent.
    pub fn definition(&self) -> Option<&'static Definition> {
        self.0.get()
    }

    pub fn bind(&self, class: Option<Class>) {
        // SAFETY: the word is writable, and from now on is read only by compiled code.
        unsafe { self.0.as_ptr().cast::<Option<Class>>().write(class) };
    }
}

/// What the symbol of a class or a metaclass leads to. Its first and fifth words tell its [`Form`].
#[repr(C)]
pub struct Definition {
    /// It and the words after it change, which the optimizer rules out for a plain field.
    first_word: Cell<usize>,
}

pub enum Form {
    Class(Class),
    /// Clang's record, before it has been made a class.
    Emitted(&'static EmittedClass),
    /// Takes the place of a class that was compiled for another ABI.
    StandIn {
        name: Text,
        is_meta: bool,
    },
}

impl Definition {
    /// The first word of a class's stand-in, which its name follows.
    const CLASS_STAND_IN: usize = 1;
    /// The only word of a metaclass's stand-in, which that of the class follows.
    const METACLASS_STAND_IN: usize = 2;
    /// As `CLASS_STAND_IN`, for a class that was imported weakly.
    const WEAK_STAND_IN: usize = 3;

    pub fn is_weak_stand_in(&self) -> bool {
        self.first_word.get() == Self::WEAK_STAND_IN
    }

    #[inline]
    pub fn form(&'static self) -> Form {
        let start = ptr::with_exposed_provenance::<usize>(ptr::from_ref(self).expose_provenance());
        // SAFETY: the first word tells what follows it, in an image that is never unloaded.
        unsafe {
            let name = |words| Text::new(CStr::from_ptr(start.add(words).cast()));
            match self.first_word.get() {
                Self::CLASS_STAND_IN | Self::WEAK_STAND_IN => {
                    Form::StandIn { name: name(1), is_meta: false }
                }
                Self::METACLASS_STAND_IN => Form::StandIn { name: name(2), is_meta: true },
                _ if start.add(4).cast::<u32>().read() & ClassFlags::IS_CLASS.bits() != 0 => {
                    Form::Class(Class(&*start.cast()))
                }
                _ => {
                    let record = &*start.cast::<EmittedClass>();
                    record.future.get().map_or(Form::Emitted(record), Form::Class)
                }
            }
        }
    }

    /// The symbol of a class's metaclass. A stand-in has none.
    pub fn isa(&self) -> Option<&'static Definition> {
        let word = self.first_word.get();
        // SAFETY: a class and clang's record both start with their metaclass.
        (word > Self::WEAK_STAND_IN).then(|| unsafe { &*ptr::with_exposed_provenance(word) })
    }

    pub fn address(&self) -> usize {
        ptr::from_ref(self).expose_provenance()
    }
}

/// A class or a metaclass.
#[repr(C)]
pub struct EmittedClass {
    /// For a class, its metaclass.
    pub isa: Cell<&'static Definition>,
    pub superclass: Cell<Option<&'static Definition>>,
    cache: Cell<*const c_void>,
    /// Left zero for the runtime. Here, the class if `objc_getFutureClass` gave it another address.
    pub future: Cell<Option<Class>>,
    pub contents: Cell<&'static Contents>,
}

#[unsafe(export_name = "_objc_empty_cache")]
static EMPTY_CACHE: [usize; 2] = [0; 2];

bitflags::bitflags! {
    #[repr(transparent)]
    #[derive(Clone, Copy)]
    pub struct ContentFlags: u32 {
        const META = 1;
        const ROOT = 2;
        const ARC = 1 << 7;
    }
}

/// The part of a class or a metaclass that never changes.
#[repr(C)]
pub struct Contents {
    pub flags: ContentFlags,
    /// Where the class's own ivars start, as the compiler saw its superclass.
    pub instance_start: u32,
    pub instance_end: u32,
    pub strong_layout: Option<Text>,
    pub name: Text,
    pub methods: Option<&'static MethodList>,
    pub protocols: Option<&'static ProtocolList>,
    pub ivars: Option<&'static IvarList>,
    pub weak_layout: Option<Text>,
    pub properties: Option<&'static PropertyList>,
}

list!(MethodList of Method { stride: u32, count: u32 }, |list| list.stride as usize);
list!(IvarList of Ivar { stride: u32, count: u32 }, |list| list.stride as usize);
list!(PropertyList of Property { stride: u32, count: u32 }, |list| list.stride as usize);
list!(ProtocolList of Option<&'static ProtocolHead> { count: u64 }, |list| 8);

impl MethodList {
    pub fn load_method(list: Option<&MethodList>) -> Option<Imp> {
        MethodList::entries(list).find(|it| it.name == known::LOAD.name())?.imp
    }
}

#[repr(C)]
pub struct Method {
    pub name: Text,
    pub types: Text,
    /// A protocol's method has none.
    pub imp: Option<Imp>,
}

#[repr(C)]
pub struct Ivar {
    /// The variable that compiled code reads. On x86-64 this is its low half.
    pub offset: Option<&'static Cell<u32>>,
    pub name: Text,
    pub types: Text,
    pub alignment_log2: u32,
    pub size: u32,
}

#[repr(C)]
pub struct Property {
    pub name: Text,
    pub attributes: Text,
}

impl Property {
    pub fn is_optional(&self) -> bool {
        encoding::property::parse(self.attributes.bytes()).iter().any(|it| it.name == b"?")
    }
}

impl From<&'static Property> for model::Property {
    fn from(it: &Property) -> Self {
        // SAFETY: the strings are in an image that is never unloaded.
        unsafe { Self::new(it.name.into_static().into(), it.attributes.into_static()) }
    }
}

#[repr(C)]
pub struct Category {
    name: Text,
    pub class: Cell<Option<&'static Definition>>,
    pub instance_methods: Option<&'static MethodList>,
    pub class_methods: Option<&'static MethodList>,
    pub protocols: Option<&'static ProtocolList>,
    pub instance_properties: Option<&'static PropertyList>,
    pub class_properties: Option<&'static PropertyList>,
}

impl Category {
    pub fn load_method(&self) -> Option<Imp> {
        MethodList::load_method(self.class_methods)
    }
}

#[repr(C)]
pub struct Protocol {
    pub head: ProtocolHead,
    pub adopted: Option<&'static ProtocolList>,
    /// Instance, class, optional instance, optional class.
    pub methods: [Option<&'static MethodList>; 4],
    pub instance_properties: Option<&'static PropertyList>,
    size_and_flags: [u32; 2],
    /// Null, or one for each method of the four lists, in their order.
    pub extended_types: *const Text,
    demangled_name: usize,
    pub class_properties: Option<&'static PropertyList>,
}

/// A string literal, before it is converted.
#[repr(C)]
pub struct Literal {
    isa: usize,
    flags: u32,
    pub data: Text,
    /// In code units.
    pub length: usize,
}

impl Literal {
    /// Any other is ASCII.
    pub fn is_utf16(&self) -> bool {
        self.flags & 0x10 != 0
    }
}

/// Takes the place of the offset variable of an ivar of a class that has a stand-in.
#[repr(C)]
pub struct IvarStandIn {
    pub offset: Cell<usize>,
    pub class: Cell<Option<&'static Definition>>,
    pub name: Text,
}

const _: () = {
    assert!(size_of::<Sections>() == 176);
    assert!(size_of::<EmittedClass>() == 40);
    assert!(size_of::<Contents>() == 72);
    assert!(size_of::<Protocol>() == 96);
};
