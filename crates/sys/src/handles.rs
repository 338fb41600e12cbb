//! The handles, and the calls that only read them.
//!
//! Safe code can make an [`Id`] of any address, so each use of one is `unsafe`. The other handles
//! come only from the runtime. Whoever calls [`objc_disposeClassPair`] promises that the class, its
//! members and its name are no longer in use.

use std::ffi::{CStr, c_char, c_uint, c_void};
use std::ptr::{self, NonNull};
use std::{iter, slice};

use crate::generated::*;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)+) => {$(
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonNull<c_void>);
        // SAFETY: the runtime's API may be used on any thread.
        unsafe impl Send for $name {}
        // SAFETY: the handle is only an address.
        unsafe impl Sync for $name {}

        impl $name {
            pub fn address(self) -> usize {
                self.0.as_ptr().expose_provenance()
            }
        }
    )+};
}

handles! {
    /// The address of an object, which need not be alive.
    Id
    /// A selector, which lives for ever.
    Sel
    /// A class or a metaclass.
    Class
    /// A method of a [`Class`].
    Method
    /// An instance variable of a [`Class`].
    Ivar
    /// A property of a [`Class`] or a [`Protocol`].
    Property
    /// A protocol, which lives for ever.
    Protocol
}

/// The empty string for null.
///
/// # Safety
/// The pointer must be null, or a C string that outlives the result.
pub unsafe fn text<'a>(pointer: *const c_char) -> &'a CStr {
    // SAFETY: it is a C string that lives long enough.
    if pointer.is_null() { c"" } else { unsafe { CStr::from_ptr(pointer) } }
}

/// Why this thread's last failed call failed.
pub fn last_error() -> String {
    // SAFETY: the reason is valid until the next call fails.
    unsafe { text(objrt_lastError()) }.to_string_lossy().into()
}

/// Calls one of the runtime's `copy...List` functions, and frees its list.
///
/// # Safety
/// `copy` must give null, or as many items as it counts in a block from `malloc`.
pub unsafe fn list<T: Copy>(copy: impl FnOnce(&mut c_uint) -> *mut T) -> Vec<T> {
    let mut count = 0;
    let Some(start) = NonNull::new(copy(&mut count)) else { return Vec::new() };
    // SAFETY: the list has that many items, and is ours to free.
    unsafe {
        let items = slice::from_raw_parts(start.as_ptr(), count as usize).to_vec();
        libc::free(start.as_ptr().cast());
        items
    }
}

/// As [`list`], for handles.
///
/// # Safety
/// `copy` must give null, or as many handles as it counts in a block from `malloc`.
pub unsafe fn handle_list<T: Copy>(copy: impl FnOnce(&mut c_uint) -> *mut Option<T>) -> Vec<T> {
    // SAFETY: `copy` gives such a list.
    unsafe { list(copy) }.into_iter().flatten().collect()
}

impl Id {
    pub fn at(address: usize) -> Option<Id> {
        NonNull::new(ptr::with_exposed_provenance_mut(address)).map(Id)
    }

    /// # Safety
    /// The object must be alive.
    pub unsafe fn class(self) -> Class {
        // SAFETY: the object is alive, so it has a class.
        unsafe { object_getClass(Some(self)).unwrap_unchecked() }
    }

    /// # Safety
    /// The object must be alive.
    pub unsafe fn as_class(self) -> Option<Class> {
        // SAFETY: the object is alive.
        unsafe { self.class() }.is_metaclass().then_some(Class(self.0))
    }
}

impl Sel {
    pub fn named(name: &CStr) -> Sel {
        // SAFETY: the name is a C string, so the call cannot fail.
        unsafe { sel_registerName(name.as_ptr()).unwrap_unchecked() }
    }

    /// # Safety
    /// The address must be zero or a selector's.
    pub unsafe fn at(address: usize) -> Option<Sel> {
        NonNull::new(ptr::with_exposed_provenance_mut(address)).map(Sel)
    }

    pub fn name(self) -> &'static CStr {
        // SAFETY: a selector's name lives for ever.
        unsafe { text(sel_getName(Some(self))) }
    }

    /// Each encoding that the process has for a selector of this name.
    pub fn known_types(self) -> Vec<&'static CStr> {
        // SAFETY: the name is a C string, and the types are null or live for ever.
        unsafe {
            let typed = list(|count| sel_copyTypedSelectorList(self.name().as_ptr(), count));
            let all = typed.into_iter().map(|it| text(sel_getTypeEncoding(it)));
            all.filter(|types| !types.is_empty()).collect()
        }
    }
}

impl Class {
    /// May throw, since a hook of the program's may be asked for a class that is missing.
    pub fn named(name: &CStr) -> Option<Class> {
        // SAFETY: the name is a C string.
        unsafe { objc_getClass(name.as_ptr()) }
    }

    /// Shows `work` every class. In a running program another thread may dispose of one meanwhile.
    pub fn with_all(mut work: impl FnMut(&[Class])) {
        type Work<'a> = &'a mut dyn FnMut(&[Class]);
        unsafe extern "C-unwind" fn run(
            all: *const Option<Class>,
            count: c_uint,
            work: *mut c_void,
        ) {
            // SAFETY: the runtime gives that many classes, none Nil, and the address of our reference.
            unsafe { (*work.cast::<Work>())(slice::from_raw_parts(all.cast(), count as usize)) }
        }
        let mut work: Work = &mut work;
        // SAFETY: `run` gets what it expects.
        unsafe { objrt_withClassList(Some(run), ptr::from_mut(&mut work).cast()) };
    }

    pub fn id(self) -> Id {
        Id(self.0)
    }

    pub fn name(&self) -> &CStr {
        // SAFETY: the name lives as long as the class.
        unsafe { text(class_getName(Some(*self))) }
    }

    pub fn metaclass(self) -> Class {
        // SAFETY: a class is a live object.
        unsafe { self.id().class() }
    }

    pub fn is_metaclass(self) -> bool {
        // SAFETY: the class is the runtime's.
        unsafe { class_isMetaClass(Some(self)) != 0 }
    }

    pub fn superclass(self) -> Option<Class> {
        // SAFETY: the class is the runtime's.
        unsafe { class_getSuperclass(Some(self)) }
    }

    /// The class and its superclasses.
    pub fn ancestry(self) -> impl Iterator<Item = Class> {
        iter::successors(Some(self), |class| class.superclass())
    }

    pub fn is_of_blocks(self) -> bool {
        let classes = [
            &raw const _NSConcreteMallocBlock,
            &raw const _NSConcreteStackBlock,
            &raw const _NSConcreteGlobalBlock,
        ];
        classes.contains(&self.0.as_ptr().cast_const().cast())
    }

    /// May throw, if the class lacks the method.
    pub fn method(self, selector: Sel) -> Option<Method> {
        // SAFETY: the class and the selector are the runtime's.
        unsafe { class_getInstanceMethod(Some(self), Some(selector)) }
    }

    /// A method and the class that has it, found with no look-up, which would run a resolver.
    pub fn listed_method(self, selector: Sel) -> Option<(Class, Method)> {
        let is_it = |method: &Method| method.selector().name() == selector.name();
        self.ancestry()
            .find_map(|owner| Some((owner, owner.own_methods().into_iter().find(is_it)?)))
    }

    pub fn own_methods(self) -> Vec<Method> {
        // SAFETY: the class is the runtime's, which gives a list from `malloc`.
        unsafe { handle_list(|count| class_copyMethodList(Some(self), count)) }
    }

    pub fn own_protocols(self) -> Vec<Protocol> {
        // SAFETY: the class is the runtime's, which gives a list from `malloc`.
        unsafe { handle_list(|count| class_copyProtocolList(Some(self), count)) }
    }
}

impl Method {
    pub fn selector(self) -> Sel {
        // SAFETY: the method is the runtime's, and each has a selector.
        unsafe { method_getName(Some(self)).unwrap_unchecked() }
    }

    pub fn types(self) -> &'static CStr {
        // SAFETY: the runtime keeps every encoding for ever.
        unsafe { text(method_getTypeEncoding(Some(self))) }
    }
}

impl Protocol {
    pub fn named(name: &CStr) -> Option<Protocol> {
        // SAFETY: the name is a C string.
        unsafe { objc_getProtocol(name.as_ptr()) }
    }

    pub fn all() -> Vec<Protocol> {
        // SAFETY: the function gives a list from `malloc`, and its length.
        unsafe { handle_list(|count| objc_copyProtocolList(count)) }
    }

    pub fn id(self) -> Id {
        Id(self.0)
    }

    pub fn name(self) -> &'static CStr {
        // SAFETY: the name lives for ever.
        unsafe { text(protocol_getName(Some(self))) }
    }

    pub fn adopted(self) -> Vec<Protocol> {
        // SAFETY: the protocol is the runtime's, which gives a list from `malloc`.
        unsafe { handle_list(|count| protocol_copyProtocolList(Some(self), count)) }
    }

    /// Its own methods of one kind, with the fullest types that are known.
    pub fn methods(self, is_required: bool, is_instance: bool) -> Vec<(Sel, &'static CStr)> {
        let (this, required, instance) = (Some(self), is_required.into(), is_instance.into());
        // SAFETY: the list is from `malloc`. Its encodings are null, or live for ever.
        unsafe {
            let all =
                list(|count| protocol_copyMethodDescriptionList(this, required, instance, count));
            let describe = |method: objc_method_description| {
                let full = _protocol_getMethodTypeEncoding(this, method.name, required, instance);
                Some((method.name?, text(if full.is_null() { method.types } else { full })))
            };
            all.into_iter().filter_map(describe).collect()
        }
    }
}
