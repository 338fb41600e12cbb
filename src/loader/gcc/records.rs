//! What GCC emits. Every record is static and writable, and is trusted to be well formed.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::atomic::Ordering::Relaxed;
use std::{iter, slice};

use crate::abi::{Class, ClassFlags, ClassRecord, Imp, Sel, SelectorRecord, Text};
use crate::loader::{Abi, register};
use crate::selector::Selector;

pub const VERSION: usize = 8;

#[repr(C)]
pub struct Module {
    pub version: Cell<usize>,
    pub size: usize,
    name: Option<Text>,
    pub symbols: Option<&'static Symbols>,
}

#[repr(C)]
pub struct Symbols {
    /// Always zero.
    selector_count: usize,
    selectors: *mut Named,
    class_count: u16,
    category_count: u16,
    /// The classes, the categories, and then the array of static instances.
    definitions: [*const c_void; 0],
}

/// A selector that has its name where its key will be.
#[repr(C)]
pub struct Named {
    name: Option<Text>,
    types: Option<Text>,
}

#[repr(C)]
pub struct Category {
    name: Text,
    pub class_name: Text,
    instance_methods: Option<&'static MethodList>,
    class_methods: Option<&'static MethodList>,
    pub protocols: Option<&'static ProtocolList>,
}

/// Instances of one class, whose first words are for the runtime to fill.
#[repr(C)]
pub struct Statics {
    pub class_name: Text,
    instances: [*mut Class; 0],
}

#[repr(C)]
pub struct MethodList {
    next: Option<&'static MethodList>,
    methods: Counted<Method>,
}

#[repr(C)]
pub struct Method {
    pub name: Text,
    pub types: Text,
    pub imp: Imp,
}

#[repr(C)]
pub struct Ivar {
    /// An unnamed bit-field has none.
    pub name: Option<Text>,
    pub types: Text,
    pub offset: c_int,
}

#[repr(C)]
pub struct Protocol {
    /// A version number until the protocol is loaded.
    pub isa: Cell<*const ClassRecord>,
    pub name: Text,
    pub adopted: Option<&'static ProtocolList>,
    pub instance_methods: *mut Counted<Named>,
    pub class_methods: *mut Counted<Named>,
}

#[repr(C)]
pub struct ProtocolList {
    next: Option<&'static ProtocolList>,
    count: usize,
    protocols: [&'static Protocol; 0],
}

#[repr(C)]
pub struct Counted<T> {
    count: c_int,
    items: [T; 0],
}

// SAFETY: a record is written only while its module is being loaded, under the loader's lock.
unsafe impl Sync for Symbols {}
// SAFETY: the instances are written only under the loader's lock.
unsafe impl Sync for Statics {}
// SAFETY: the class pointer is written only under the loader's lock.
unsafe impl Sync for Protocol {}

/// The items that follow a record's fixed part.
///
/// # Safety
/// There must be that many.
unsafe fn trailing<T>(start: &[T; 0], count: usize) -> &'static [T] {
    // SAFETY: there are that many items, in an image that is never unloaded.
    unsafe {
        slice::from_raw_parts(std::ptr::with_exposed_provenance(start.as_ptr().addr()), count)
    }
}

/// # Safety
/// `start` must be null, or an array that ends with a null pointer.
unsafe fn until_null<T>(start: *const *mut T) -> impl Iterator<Item = *mut T> {
    (0..).map_while(move |i| {
        // SAFETY: the walk stops at the null pointer that ends the array.
        unsafe { start.wrapping_add(i).as_ref() }.copied().filter(|item| !item.is_null())
    })
}

impl<T> Counted<T> {
    pub fn items(&self) -> &'static [T] {
        // SAFETY: the count is the compiler's.
        unsafe { trailing(&self.items, self.count as usize) }
    }
}

impl Named {
    /// Turns the record into a selector, in place.
    ///
    /// # Safety
    /// `record` must not be in use, and must not have been turned already.
    pub unsafe fn register(record: *mut Named) -> Option<Sel> {
        // SAFETY: the record still holds a name, nothing else is using it, the two layouts agree,
        // and its image is never unloaded.
        unsafe {
            let key = Selector::intern_static((*record).name?).key();
            let record = record.cast::<SelectorRecord>();
            (*record).key = key;
            Some(Sel(&*record).note_alias())
        }
    }
}

impl Symbols {
    fn definitions(&self) -> &'static [*const c_void] {
        let count = usize::from(self.class_count) + usize::from(self.category_count) + 1;
        // SAFETY: the counts are the compiler's.
        unsafe { trailing(&self.definitions, count) }
    }

    /// # Safety
    /// Once for each module, before its code runs.
    pub unsafe fn register_selectors(&self) {
        let mut next = self.selectors;
        // SAFETY: the array ends with a record that has no name.
        while !next.is_null() && unsafe { Named::register(next) }.is_some() {
            next = next.wrapping_add(1);
        }
    }

    /// Only after they were registered.
    fn selectors(&self) -> impl Iterator<Item = Sel> {
        let start = self.selectors.cast::<SelectorRecord>();
        // SAFETY: the array ends with a record that has no key.
        let record = move |index| unsafe { start.wrapping_add(index).as_ref() };
        (0..).map_while(record).take_while(|record| !record.key.is_null()).map(Sel)
    }

    /// The name and types of each send and method. Interns the methods' names as it goes.
    pub fn typings(&self) -> impl Iterator<Item = (Selector, Text)> {
        let sends = self.selectors().filter_map(|sel| Some((sel.canonical(), sel.0.types?)));
        let sides = self.classes().flat_map(|class| [class, class.metaclass()]);
        let of_categories = self.categories().flat_map(|it| [it.methods(false), it.methods(true)]);
        let methods = sides.flat_map(Compiled::methods).chain(of_categories.flatten());
        // SAFETY: the name is in an image that is never unloaded.
        sends.chain(methods.map(|it| (unsafe { Selector::intern_static(it.name) }, it.types)))
    }

    fn class_records(&self) -> impl Iterator<Item = *mut ClassRecord> + use<> {
        self.definitions()[..self.class_count.into()].iter().map(|it| it.cast_mut().cast())
    }

    /// Gives the classes that are new. Clang exports its records, so two images may list one.
    pub fn take_over_classes(&self) -> impl Iterator<Item = Compiled> + use<> {
        // SAFETY: the first definitions are GCC's records of classes.
        self.class_records().filter_map(|record| unsafe {
            let flags = Abi::Gcc.flags() | ClassFlags::PREDATES_ARC;
            let is_new = register::taken_over(record).is_none();
            is_new.then(|| Compiled(register::take_over(record, flags)))
        })
    }

    /// Those that have been taken over.
    fn classes(&self) -> impl Iterator<Item = Compiled> + use<> {
        // SAFETY: the first definitions are GCC's records of classes.
        self.class_records().filter_map(|it| Compiled::of(unsafe { register::taken_over(it) }?))
    }

    pub fn categories(&self) -> impl Iterator<Item = &'static Category> + use<> {
        let categories = &self.definitions()[self.class_count.into()..];
        // SAFETY: categories follow the classes.
        categories[..self.category_count.into()]
            .iter()
            .map(|&category| unsafe { &*category.cast() })
    }

    pub fn statics(&self) -> impl Iterator<Item = &'static Statics> + use<> {
        let groups = self.definitions().last().copied().unwrap_or_default();
        // SAFETY: the last definition is null or such an array.
        unsafe { until_null::<Statics>(groups.cast()).map(|group| &*group) }
    }
}

impl Statics {
    /// The address of each instance's first word.
    pub fn instances(&self) -> impl Iterator<Item = *mut Class> {
        // SAFETY: the array ends with a null pointer.
        unsafe { until_null(trailing(&self.instances, 0).as_ptr()) }
    }
}

impl Category {
    pub fn methods(&self, of_class: bool) -> impl Iterator<Item = &'static Method> + use<> {
        methods(if of_class { self.class_methods } else { self.instance_methods })
    }
}

fn methods(first: Option<&'static MethodList>) -> impl Iterator<Item = &'static Method> {
    iter::successors(first, |list| list.next).flat_map(|list| list.methods.items())
}

pub fn protocols(first: Option<&'static ProtocolList>) -> impl Iterator<Item = &'static Protocol> {
    // SAFETY: the count is the compiler's.
    let items = |list: &ProtocolList| unsafe { trailing(&list.protocols, list.count) };
    iter::successors(first, |list| list.next).flat_map(items).copied()
}

/// A class or metaclass that GCC compiled.
#[derive(Clone, Copy)]
pub struct Compiled(Class);

impl Compiled {
    pub fn of(class: Class) -> Option<Compiled> {
        (Abi::of(class) == Some(Abi::Gcc)).then_some(Compiled(class))
    }

    pub fn class(self) -> Class {
        self.0
    }

    fn metaclass(self) -> Compiled {
        Compiled(self.0.metaclass())
    }

    pub fn methods(self) -> impl Iterator<Item = &'static Method> {
        // SAFETY: in GCC's classes the word is null or a method list.
        methods(unsafe { self.0.compiled[1].load(Relaxed).cast::<MethodList>().as_ref() })
    }

    pub fn ivars(self) -> &'static [Ivar] {
        // SAFETY: in GCC's classes the word is null or an ivar list.
        unsafe { self.0.compiled[0].load(Relaxed).cast::<Counted<Ivar>>().as_ref() }
            .map_or(&[], Counted::items)
    }

    pub fn protocols(self) -> Option<&'static ProtocolList> {
        // SAFETY: in GCC's classes the word is null or a protocol list.
        unsafe { self.0.compiled_extra.load(Relaxed).cast::<ProtocolList>().as_ref() }
    }

    /// # Safety
    /// The class must not have been linked yet.
    pub unsafe fn superclass_name(self) -> Option<Text> {
        // SAFETY: until then, the word holds a name or null.
        unsafe { self.0.0.superclass.as_ptr().cast::<Option<Text>>().read() }
    }
}
