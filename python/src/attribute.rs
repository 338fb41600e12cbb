//! Methods as attributes.
//!
//! A class's dict has a [`Selector`] for each name that has been used. Binding one gives a send that
//! starts at that class, which is right for `super()`. An ordinary look-up passes through
//! [`complete`], which makes it an ordinary send.

use std::ffi::{CStr, c_void};
use std::mem;

use pyo3::PyTypeInfo;
use pyo3::exceptions::PyAttributeError;
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::cache::{self, Key};
use crate::interpreter::{self, imported};
use crate::message::Message;
use crate::method::{Method, Selector, class_of, for_slot, make_type, missing};
use crate::object::Proxy;
use crate::runtime::c_string;
use crate::send::Send;
use crate::types::Signature;

/// What has methods as its attributes.
pub trait Receiver: PyTypeInfo {
    /// Nothing if the cache cannot answer for this receiver.
    fn key(receiver: &Bound<Self>, name: &Bound<PyAny>) -> Option<Key>;
}

impl Receiver for PyType {
    #[inline(always)]
    fn key(mirror: &Bound<Self>, name: &Bound<PyAny>) -> Option<Key> {
        Some(Key { mirror: mirror.as_ptr().addr(), name: name.as_ptr().addr(), class: None })
    }
}

impl Receiver for Proxy {
    #[inline(always)]
    fn key(proxy: &Bound<Self>, name: &Bound<PyAny>) -> Option<Key> {
        let object = proxy.get().living().filter(|_| !proxy.get().has_attribute(name))?;
        let mirror = proxy.as_any().get_type_ptr().addr();
        // SAFETY: the proxy keeps its object alive.
        Some(Key { mirror, name: name.as_ptr().addr(), class: Some(unsafe { object.class() }) })
    }
}

/// Finishes `receiver.name`, given what Python's own look-up finds.
fn complete<'py>(
    receiver: &Bound<'py, PyAny>,
    name: &Bound<'py, PyAny>,
    key: Option<Key>,
    look_up: impl FnOnce() -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, epoch) = (receiver.py(), cache::epoch());
    let value = match interpreter::running_python(look_up) {
        Err(error) if error.is_instance_of::<PyAttributeError>(py) => {
            let method =
                interpreter::call(imported!(py, "_selectors", "discover")?, (receiver, name))?;
            return if method.is_none() { Err(error) } else { Ok(method) };
        }
        found => found?,
    };
    // A method for `super` may also be the value of a variable.
    let is_named = |it: &Bound<Selector>| name.eq(&it.get().name).unwrap_or_default();
    let Some(selector) = Method::selector_for_super(&value, receiver).filter(is_named) else {
        return Ok(value);
    };
    let Some(route) = selector.get().message.find(py, class_of(receiver)?)? else {
        return interpreter::call(imported!(py, "_selectors", "rediscover")?, (receiver, name));
    };
    if let Some(key) = key {
        cache::add(key, epoch, &selector, route);
    }
    Method::create(receiver, selector, Some(route))
}

/// A subclass whose instances have their methods as attributes.
pub fn with_methods<'py, Base: Receiver>(
    py: Python<'py>,
    name: &'static CStr,
) -> PyResult<Bound<'py, PyType>> {
    unsafe extern "C" fn get<Base: Receiver>(
        receiver: *mut PyObject,
        name: *mut PyObject,
    ) -> *mut PyObject {
        // SAFETY: Python calls a slot with the thread attached, an instance of the base, and a name.
        // The base's slot has this type, and gives a new reference or an error.
        unsafe {
            let py = Python::assume_attached();
            let [receiver, name] = [receiver, name].map(|it| Borrowed::from_ptr(py, it));
            let key = Base::key(&receiver.cast_unchecked(), &name);
            if let Some((selector, route)) = key.and_then(|key| cache::find(py, key)) {
                return for_slot(py, Method::create(&receiver, selector, Some(route)));
            }
            let look_up = || {
                let slot = ffi::PyType_GetSlot(Base::type_object_raw(py), ffi::Py_tp_getattro);
                let inherited = mem::transmute::<*mut c_void, ffi::getattrofunc>(slot);
                Bound::from_owned_ptr_or_err(py, inherited(receiver.as_ptr(), name.as_ptr()))
            };
            interpreter::attached(py, || for_slot(py, complete(&receiver, &name, key, look_up)))
        }
    }
    let slots = [(ffi::Py_tp_getattro, get::<Base> as *mut c_void)];
    // SAFETY: the slot has its type, and the size is the base's.
    unsafe { make_type(name, &Base::type_object(py), 0, ffi::Py_TPFLAGS_BASETYPE, &slots) }
}

/// Binds a selector to a receiver as an ordinary send, or gives None if it has no such method.
#[pyfunction]
pub fn bind<'py>(
    selector: Bound<'py, Selector>,
    receiver: &Bound<'py, PyAny>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let route = selector.get().message.find(receiver.py(), class_of(receiver)?)?;
    route.map(|route| Method::create(receiver, selector, Some(route))).transpose()
}

/// Sends a message, with the method's own types unless others are given.
#[pyfunction]
#[pyo3(signature = (receiver, selector, arguments = None, types = None, is_raw = false))]
pub fn send<'py>(
    receiver: &Bound<'py, PyAny>,
    selector: &str,
    arguments: Option<Bound<'py, PyTuple>>,
    types: Option<&str>,
    is_raw: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, message, class) = (receiver.py(), Message::named(selector)?, class_of(receiver)?);
    let signature = match types {
        Some(types) => Signature::of_method(&c_string(types)?)?,
        None => message.find(py, class)?.ok_or_else(|| missing(class, message))?.signature()?,
    };
    let arguments = arguments.unwrap_or_else(|| PyTuple::empty(py));
    Send { is_raw, ..Send::new(message, signature) }.to(receiver, &arguments)
}
