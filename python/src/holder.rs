//! Blocks that own a Rust value. They tie its life to a reference count of the runtime's.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::ptr;

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::interpreter;
use crate::runtime::*;

const HAS_HELPERS: u32 = 1 << 25;
const HAS_SIGNATURE: u32 = 1 << 30;

static FUNCTION_MARK: u8 = 0;

#[repr(C)]
struct Literal<T> {
    isa: *const c_void,
    flags: u32,
    reserved: u32,
    invoke: *const c_void,
    descriptor: *const Descriptor<T>,
    value: *mut T,
}

#[repr(C)]
pub struct Descriptor<T> {
    /// The ABI reserves this word. It is `FUNCTION_MARK` in a block that calls a Python function.
    mark: *const u8,
    size: usize,
    copy: extern "C" fn(*mut Literal<T>, *const Literal<T>),
    dispose: unsafe extern "C" fn(*const Literal<T>),
    types: *const c_char,
}

// SAFETY: it is never changed, and its text lives for ever.
unsafe impl<T> Sync for Descriptor<T> {}

impl<T: Send> Descriptor<T> {
    const HOLDER: Descriptor<T> = Descriptor::new(c"v@?");

    const fn new(types: &'static CStr) -> Descriptor<T> {
        // The literal is copied once, and the value moves with it.
        extern "C" fn copy<T>(_to: *mut Literal<T>, _from: *const Literal<T>) {}
        unsafe extern "C" fn dispose<T>(block: *const Literal<T>) {
            // SAFETY: the block owned the box, and is disposed of once.
            interpreter::drop_in_python(unsafe { Box::from_raw((*block).value) });
        }
        Descriptor {
            mark: ptr::null(),
            size: size_of::<Literal<T>>(),
            copy,
            dispose,
            types: types.as_ptr(),
        }
    }

    /// # Safety
    /// `invoke` must be a function of the descriptor's types.
    pub unsafe fn block(&'static self, invoke: *const c_void, value: T) -> PyResult<Strong> {
        let literal = Literal {
            isa: (&raw const _NSConcreteStackBlock).cast(),
            flags: HAS_HELPERS | HAS_SIGNATURE,
            reserved: 0,
            invoke,
            descriptor: self,
            value: Box::into_raw(Box::new(value)),
        };
        // SAFETY: the literal is laid out as a compiler's, and the caller owns the copy.
        let copy = unsafe {
            let copy = _Block_copy(ptr::from_ref(&literal).cast());
            Id::at(copy.expose_provenance()).map(|it| Strong::adopt(it))
        };
        copy.ok_or_else(|| PyMemoryError::new_err(last_error()))
    }
}

/// # Safety
/// The block must have been made with a `Descriptor<T>`, and must outlive the result.
pub unsafe fn value_of<'a, T>(block: Id) -> &'a T {
    // SAFETY: the block is such a literal, and owns its value.
    unsafe { &*(*ptr::with_exposed_provenance::<Literal<T>>(block.address())).value }
}

impl Descriptor<Py<PyAny>> {
    pub fn of_function(types: &'static CStr) -> Self {
        Descriptor { mark: &raw const FUNCTION_MARK, ..Descriptor::new(types) }
    }
}

/// The Python function of an object that is such a block.
///
/// # Safety
/// The object must be alive while the result is in use.
pub unsafe fn function_of<'a>(object: Id) -> Option<&'a Py<PyAny>> {
    let literal = ptr::with_exposed_provenance::<Literal<Py<PyAny>>>(object.address());
    // SAFETY: every block starts as a literal does, and its descriptor has the first word.
    unsafe {
        let is_function = object.class().is_of_blocks()
            && (*(*literal).descriptor).mark == &raw const FUNCTION_MARK;
        is_function.then(|| value_of(object))
    }
}

/// Whether a block has only one reference.
///
/// # Safety
/// The block must be alive.
pub unsafe fn is_unshared(block: Id) -> bool {
    unsafe extern "C" {
        fn object_getRetainCount_np(object: Id) -> usize;
    }
    // SAFETY: the block is alive.
    unsafe { object_getRetainCount_np(block) == 1 }
}

/// An object that does nothing but own the value.
pub fn hold<T: Send + 'static>(value: T) -> PyResult<Strong> {
    extern "C" fn do_nothing(_block: Id) {}
    // SAFETY: the function takes the block and returns nothing.
    unsafe { const { &Descriptor::HOLDER }.block(do_nothing as *const c_void, value) }
}

/// The key of a value that any object can own until it dies.
pub struct Attachment<T>(u8, PhantomData<fn() -> T>);

impl<T: Send + 'static> Attachment<T> {
    pub const fn new() -> Self {
        Attachment(0, PhantomData)
    }

    fn key(&'static self) -> *const c_void {
        (&raw const self.0).cast()
    }

    /// # Safety
    /// The object must be alive.
    pub unsafe fn set(&'static self, object: Id, value: T) -> PyResult<()> {
        let (holder, policy) = (hold(value)?, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        // SAFETY: both objects are alive.
        unsafe { objc_setAssociatedObject(Some(object), self.key(), Some(holder.id()), policy) };
        Ok(())
    }

    /// # Safety
    /// The object must be alive, and keep this value, while the result is in use.
    pub unsafe fn get<'a>(&'static self, object: Id) -> Option<&'a T> {
        // SAFETY: only `set` uses this key.
        unsafe { objc_getAssociatedObject(Some(object), self.key()).map(|holder| value_of(holder)) }
    }
}
