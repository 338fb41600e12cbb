//! objrt's C API, and handles on its selectors, classes and objects.
//!
//! A call that can run the program's code may throw, and must be made inside `guard::catch`.

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::{iter, slice};

use crate::guard;

pub type Handler = unsafe extern "C-unwind" fn(*mut c_void, *mut c_void);
pub type Release = unsafe extern "C-unwind" fn(*mut c_void);
pub type Imp = NonNull<c_void>;
type Text = *const c_char;
pub type Bool = i8;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)+) => {$(
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(NonNull<c_void>);
        // SAFETY: the runtime's API may be used on any thread.
        unsafe impl Send for $name {}
        // SAFETY: the handle is only an address.
        unsafe impl Sync for $name {}
    )+};
}

handles! {
    /// The address of an object, which need not be alive.
    Id
    /// A selector, which lives for ever.
    Sel
    /// A class or a metaclass. One that Python has seen must not be disposed of while it is in use.
    Class
    /// A method of a [`Class`].
    Method
    /// A protocol, which lives for ever.
    Protocol
}

#[repr(C)]
pub struct HookError {
    pub code: c_int,
    pub message: [u8; 252],
}

#[repr(C)]
struct Description {
    name: Option<Sel>,
    types: Text,
}

unsafe extern "C-unwind" {
    pub static _NSConcreteStackBlock: [usize; 32];
    pub static _NSConcreteGlobalBlock: [usize; 32];
    pub static _NSConcreteMallocBlock: [usize; 32];
    pub fn _Block_copy(block: *const c_void) -> Option<Id>;
    pub fn _Block_signature(block: Id) -> Text;

    pub fn NSGetSizeAndAlignment(types: Text, size: &mut usize, align: &mut usize) -> Text;

    safe fn objrt_lastError() -> Text;
    pub fn objc_msgSend();
    pub safe fn objrt_onClassRegistered(
        callback: extern "C" fn(Class, *mut c_void),
        context: *mut c_void,
    ) -> Bool;
    pub safe fn objrt_onMethodAdded(
        callback: extern "C" fn(Class, Method, *mut c_void),
        context: *mut c_void,
    ) -> Bool;
    pub fn objrt_try(body: Release, context: *mut c_void) -> Option<Id>;
    pub fn objc_exception_throw(exception: Id) -> !;

    fn sel_registerName(name: Text) -> Option<Sel>;
    fn sel_copyTypedSelectorList(name: Text, count: &mut c_uint) -> *mut Sel;
    safe fn sel_getTypeEncoding(selector: Sel) -> Text;
    safe fn sel_getName(selector: Sel) -> Text;

    fn objc_getClass(name: Text) -> Option<Class>;
    safe fn objc_copyClassList(count: &mut c_uint) -> *mut Class;
    pub fn objc_allocateClassPair(superclass: Class, name: Text, extra: usize) -> Option<Class>;
    pub safe fn objc_registerClassPair(class: Class);
    safe fn class_getName(class: Class) -> Text;
    safe fn class_getSuperclass(class: Class) -> Option<Class>;
    pub safe fn class_isMetaClass(class: Class) -> Bool;
    safe fn class_getInstanceMethod(class: Class, selector: Sel) -> Option<Method>;
    safe fn class_copyMethodList(class: Class, count: &mut c_uint) -> *mut Method;
    safe fn class_copyProtocolList(class: Class, count: &mut c_uint) -> *mut Protocol;
    pub fn class_addMethod(class: Class, selector: Sel, imp: Imp, types: Text) -> Bool;
    pub safe fn class_addProtocol(class: Class, protocol: Protocol) -> Bool;
    pub safe fn method_getName(method: Method) -> Sel;
    safe fn method_getTypeEncoding(method: Method) -> Text;
    pub safe fn method_getImplementation(method: Method) -> Imp;

    fn objc_getProtocol(name: Text) -> Option<Protocol>;
    safe fn objc_copyProtocolList(count: &mut c_uint) -> *mut Protocol;
    safe fn protocol_getName(protocol: Protocol) -> Text;
    safe fn protocol_copyProtocolList(protocol: Protocol, count: &mut c_uint) -> *mut Protocol;
    safe fn protocol_copyMethodDescriptionList(
        protocol: Protocol,
        is_required: Bool,
        is_instance: Bool,
        count: &mut c_uint,
    ) -> *mut Description;
    safe fn _protocol_getMethodTypeEncoding(
        protocol: Protocol,
        selector: Sel,
        is_required: Bool,
        is_instance: Bool,
    ) -> Text;

    fn object_getClass(object: Id) -> Class;
    fn objc_retain(object: Id) -> Option<Id>;
    fn objc_retainBlock(object: Id) -> Option<Id>;
    pub fn objc_release(object: Id);
    fn objc_autorelease(object: Id) -> Option<Id>;
    pub fn objc_initWeak(variable: *mut Option<Id>, object: Id) -> Option<Id>;
    pub fn objc_loadWeakRetained(variable: *mut Option<Id>) -> Option<Id>;
    pub fn objc_destroyWeak(variable: *mut Option<Id>);
    pub safe fn objc_autoreleasePoolPush() -> *mut c_void;
    pub fn objc_autoreleasePoolPop(token: *mut c_void);
    pub fn objc_setAssociatedObject(object: Id, key: *const u8, value: Id, policy: usize);
    pub fn objc_getAssociatedObject(object: Id, key: *const u8) -> Option<Id>;

    pub fn objrt_signatureWithTypes(types: Text) -> Option<Id>;
    pub fn objrt_signatureGetArgumentCount(signature: Id) -> c_uint;
    pub fn objrt_signatureGetArgumentType(signature: Id, index: c_uint) -> Text;
    pub fn objrt_signatureGetReturnType(signature: Id) -> Text;
    pub fn objrt_invocationCreate(signature: Id) -> Option<Id>;
    pub fn objrt_invocationGetArgument(invocation: Id, index: c_uint, value: *mut u8) -> Bool;
    pub fn objrt_invocationSetArgument(invocation: Id, index: c_uint, value: *const u8) -> Bool;
    pub fn objrt_invocationGetReturnValue(invocation: Id, value: *mut u8) -> Bool;
    pub fn objrt_invocationSetReturnValue(invocation: Id, value: *const u8) -> Bool;
    pub fn objrt_invocationInvoke(invocation: Id) -> Bool;
    pub fn objrt_invocationInvokeSuper(invocation: Id, start: Class) -> Bool;
    pub fn objrt_implementationWithHandler(
        types: Text,
        handler: unsafe extern "C-unwind" fn(Id, *const c_void),
        context: *const c_void,
    ) -> Option<Imp>;

    pub fn aspect_hookClass(
        class: Class,
        selector: Sel,
        options: c_uint,
        handler: Handler,
        context: *mut c_void,
        release: Release,
        error: &mut HookError,
    ) -> u64;
    pub fn aspect_hookObject(
        object: Id,
        selector: Sel,
        options: c_uint,
        handler: Handler,
        context: *mut c_void,
        release: Release,
        error: &mut HookError,
    ) -> u64;
    pub fn aspect_hookMatching(
        pattern: Text,
        options: c_uint,
        handler: Handler,
        context: *mut c_void,
        release: Release,
        error: &mut HookError,
    ) -> u64;
    pub safe fn aspect_remove(token: u64, error: Option<&mut HookError>) -> Bool;
    pub safe fn aspect_setEnabled(token: u64, enabled: Bool) -> Bool;
    pub safe fn aspect_isInstalled(token: u64) -> Bool;
    pub fn aspect_getInstance(info: *mut c_void) -> Option<Id>;
    pub fn aspect_getSelector(info: *mut c_void) -> Sel;
    pub fn aspect_getException(info: *mut c_void) -> Option<Id>;
    pub fn aspect_getArgumentCount(info: *mut c_void) -> c_uint;
    pub fn aspect_getArgumentType(info: *mut c_void, index: c_uint) -> Text;
    pub fn aspect_getReturnType(info: *mut c_void) -> Text;
    pub fn aspect_getArgument(info: *mut c_void, index: c_uint, value: *mut u8) -> Bool;
    pub fn aspect_setArgument(info: *mut c_void, index: c_uint, value: *const u8) -> Bool;
    pub fn aspect_getReturnValue(info: *mut c_void, value: *mut u8) -> Bool;
    pub fn aspect_setReturnValue(info: *mut c_void, value: *const u8) -> Bool;
    pub fn aspect_invokeOriginal(info: *mut c_void);
    pub fn aspect_describeCall(info: *mut c_void, buffer: *mut u8, size: usize) -> usize;
}

/// # Safety
/// The pointer must be null, or a C string that outlives the result.
pub unsafe fn text<'a>(pointer: Text) -> &'a CStr {
    // SAFETY: it is a C string that lives long enough.
    if pointer.is_null() { c"" } else { unsafe { CStr::from_ptr(pointer) } }
}

pub fn last_error() -> String {
    // SAFETY: the reason is valid until the next call fails.
    unsafe { text(objrt_lastError()) }.to_string_lossy().into()
}

/// Calls one of the runtime's `copy...List` functions, which give `count` items from `malloc`.
fn list<T, R>(copy: impl FnOnce(&mut c_uint) -> *mut T, convert: impl Fn(&T) -> R) -> Vec<R> {
    let mut count = 0;
    let Some(start) = NonNull::new(copy(&mut count)) else { return Vec::new() };
    // SAFETY: this module passes only such functions.
    unsafe {
        let items = slice::from_raw_parts(start.as_ptr(), count as usize);
        let converted = items.iter().map(convert).collect();
        libc::free(start.as_ptr().cast());
        converted
    }
}

impl Id {
    pub fn at(address: usize) -> Option<Id> {
        NonNull::new(std::ptr::with_exposed_provenance_mut(address)).map(Id)
    }

    pub fn address(self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    /// # Safety
    /// The object must be alive.
    pub unsafe fn class(self) -> Class {
        // SAFETY: the object is alive.
        unsafe { object_getClass(self) }
    }

    /// # Safety
    /// The object must be alive.
    pub unsafe fn as_class(self) -> Option<Class> {
        // SAFETY: the object is alive.
        (class_isMetaClass(unsafe { self.class() }) != 0).then_some(Class(self.0))
    }
}

impl Sel {
    pub fn named(name: &CStr) -> Sel {
        // SAFETY: the name is a C string, so the call cannot fail.
        unsafe { sel_registerName(name.as_ptr()).unwrap_unchecked() }
    }

    pub fn name(self) -> &'static CStr {
        // SAFETY: a selector's name lives for ever.
        unsafe { text(sel_getName(self)) }
    }

    pub fn address(self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    /// Each encoding that the process has for a selector of this name.
    pub fn known_types(self) -> Vec<&'static CStr> {
        // SAFETY: the name is a C string, and the types are null or live for ever.
        let mut all = unsafe {
            let copy = |count: &mut _| sel_copyTypedSelectorList(sel_getName(self), count);
            list(copy, |&typed| text(sel_getTypeEncoding(typed)))
        };
        all.retain(|types| !types.is_empty());
        all
    }
}

impl Class {
    /// May throw.
    pub fn named(name: &CStr) -> Option<Class> {
        // SAFETY: the name is a C string.
        unsafe { objc_getClass(name.as_ptr()) }
    }

    pub fn all() -> Vec<Class> {
        list(|count| objc_copyClassList(count), |&class| class)
    }

    pub fn id(self) -> Id {
        Id(self.0)
    }

    pub fn name(self) -> &'static CStr {
        // SAFETY: the name lives as long as the class.
        unsafe { text(class_getName(self)) }
    }

    pub fn metaclass(self) -> Class {
        // SAFETY: a class is a live object.
        unsafe { self.id().class() }
    }

    pub fn superclass(self) -> Option<Class> {
        class_getSuperclass(self)
    }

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
        class_getInstanceMethod(self, selector)
    }

    /// A method and the class that has it, found with no look-up, which would run a resolver.
    pub fn listed_method(self, selector: Sel) -> Option<(Class, Method)> {
        let is_it = |&method: &Method| method_getName(method).name() == selector.name();
        self.ancestry()
            .find_map(|owner| Some((owner, owner.own_methods().into_iter().find(is_it)?)))
    }

    pub fn own_methods(self) -> Vec<Method> {
        list(|count| class_copyMethodList(self, count), |&method| method)
    }

    pub fn own_protocols(self) -> Vec<Protocol> {
        list(|count| class_copyProtocolList(self, count), |&protocol| protocol)
    }
}

impl Method {
    pub fn types(self) -> &'static CStr {
        // SAFETY: the runtime keeps every encoding for ever.
        unsafe { text(method_getTypeEncoding(self)) }
    }
}

impl Protocol {
    pub fn named(name: &CStr) -> Option<Protocol> {
        // SAFETY: the name is a C string.
        unsafe { objc_getProtocol(name.as_ptr()) }
    }

    pub fn all() -> Vec<Protocol> {
        list(|count| objc_copyProtocolList(count), |&protocol| protocol)
    }

    pub fn id(self) -> Id {
        Id(self.0)
    }

    pub fn name(self) -> &'static CStr {
        // SAFETY: the name lives for ever.
        unsafe { text(protocol_getName(self)) }
    }

    pub fn adopted(self) -> Vec<Protocol> {
        list(|count| protocol_copyProtocolList(self, count), |&protocol| protocol)
    }

    /// Its own methods of one kind, with the fullest types that are known.
    pub fn methods(self, is_required: bool, is_instance: bool) -> Vec<(Sel, CString)> {
        let (required, instance) = (is_required.into(), is_instance.into());
        let describe = |method: &Description| {
            let full = _protocol_getMethodTypeEncoding(self, method.name?, required, instance);
            // SAFETY: both are C strings or null.
            let types = unsafe { text(if full.is_null() { method.types } else { full }) };
            Some((method.name?, types.into()))
        };
        let copy =
            |count: &mut _| protocol_copyMethodDescriptionList(self, required, instance, count);
        list(copy, describe).into_iter().flatten().collect()
    }
}

/// A reference to an object.
pub struct Strong(Id);

impl Strong {
    /// # Safety
    /// The caller must own a reference, and gives it up.
    pub unsafe fn adopt(object: Id) -> Strong {
        Strong(object)
    }

    /// Copies a block that is on the stack. Gives nothing for an object that refuses to be
    /// retained, as an autorelease pool does.
    ///
    /// # Safety
    /// The object must be alive.
    pub unsafe fn retain(object: Id) -> Option<Strong> {
        // SAFETY: the object is alive, and a throw is caught.
        let retain = || unsafe {
            if object.class().is_of_blocks() {
                objc_retainBlock(object)
            } else {
                objc_retain(object)
            }
        };
        guard::catch(retain).ok()?.map(Strong)
    }

    pub fn id(&self) -> Id {
        self.0
    }

    pub fn into_raw(self) -> Id {
        ManuallyDrop::new(self).0
    }

    pub fn autorelease(self) -> Id {
        let object = self.into_raw();
        // SAFETY: this owned a reference. If the object refuses, that is leaked.
        _ = guard::catch(|| unsafe { objc_autorelease(object) });
        object
    }
}

impl Drop for Strong {
    fn drop(&mut self) {
        // SAFETY: this owned a reference. An exception from `dealloc` has nowhere to go.
        _ = guard::catch(|| unsafe { objc_release(self.0) });
    }
}
