//! A method as a Python object: a [`Selector`] in its class, and a [`Method`] once it has a receiver.

use std::ffi::{CStr, c_int, c_ulong, c_void};
use std::mem::offset_of;
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::exceptions::{PyAttributeError, PyTypeError};
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit};

use crate::interpreter::{self, imported};
use crate::message::{Message, Route};
use crate::object::Proxy;
use crate::runtime::Class;
use crate::send::Send;
use crate::{class, direct};

/// A method of a class. Calling it with a receiver runs that class's method, as `super()` would.
#[pyclass(frozen, module = "objrt._bridge")]
pub struct Selector {
    pub message: &'static Message,
    class: Class,
    pub name: Py<PyString>,
    /// The Python function that implements it, or None.
    #[pyo3(get)]
    function: Py<PyAny>,
    /// The message's, when this was made. A later one means that the method may have been patched.
    revision: usize,
    /// What the methods were before each later patch.
    #[pyo3(get)]
    history: Py<PyAny>,
}

#[pymethods]
impl Selector {
    #[new]
    fn new(
        owner: &Bound<PyAny>,
        name: &str,
        selector: &str,
        function: Py<PyAny>,
        history: Py<PyAny>,
    ) -> PyResult<Self> {
        let name = PyString::intern(owner.py(), name).unbind();
        let (message, class) = (Message::named(selector)?, class::require(owner)?);
        Ok(Selector { message, class, name, function, revision: message.revision(), history })
    }

    fn __get__<'py>(
        this: Bound<'py, Self>,
        instance: Option<Bound<'py, PyAny>>,
        owner: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let receiver =
            instance.or(owner).ok_or_else(|| PyTypeError::new_err("there is no receiver"))?;
        Method::create(&receiver, this, None)
    }

    #[pyo3(signature = (receiver, /, *arguments))]
    fn __call__<'py>(
        this: &Bound<'py, Self>,
        receiver: &Bound<'py, PyAny>,
        arguments: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if this.get().is_outdated() {
            let call = imported!(this.py(), "_patches", "call_unbound")?;
            return interpreter::call(call, (this, receiver, arguments));
        }
        this.get().send_to_super(receiver, arguments)
    }

    /// The selector's name, with its colons.
    #[getter]
    fn selector(&self) -> &str {
        &self.message.name
    }

    #[getter]
    fn __name__(&self) -> &Py<PyString> {
        &self.name
    }

    #[getter]
    fn __objclass__(&self, py: Python) -> PyResult<&'static Py<PyType>> {
        Ok(&class::mirror(py, self.class)?.ty)
    }

    fn __repr__(&self) -> String {
        format!("<method {} of {}>", self.message.name, self.class.name().to_string_lossy())
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.function)?;
        visit.call(&self.history)
    }
}

impl Selector {
    #[inline(always)]
    fn is_outdated(&self) -> bool {
        self.revision != self.message.revision()
    }

    fn send_to_super<'py>(
        &self,
        receiver: &Bound<'py, PyAny>,
        arguments: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, actual) = (receiver.py(), class_of(receiver)?);
        let is_for_class = !receiver.is_instance_of::<Proxy>();
        let start = if is_for_class { self.class.metaclass() } else { self.class };
        if !actual.ancestry().any(|it| it == start) {
            return Err(PyTypeError::new_err(format!("the receiver is not a {:?}", start.name())));
        }
        let route = self.message.find(py, start)?.ok_or_else(|| missing(start, self.message))?;
        Send { start: Some(start), ..Send::new(self.message, route.signature()?) }
            .to(receiver, arguments)
    }
}

pub fn missing(class: Class, message: &Message) -> PyErr {
    let class = class.name().to_string_lossy();
    PyAttributeError::new_err(format!("{class} has no method for the selector {}", message.name))
}

/// The class at which a send to a proxy or to a mirror starts.
pub fn class_of(receiver: &Bound<PyAny>) -> PyResult<Class> {
    match receiver.cast::<Proxy>() {
        // SAFETY: the proxy keeps its object alive.
        Ok(proxy) => Ok(unsafe { proxy.get().existing()?.class() }),
        Err(_) => class::require(receiver).map(Class::metaclass),
    }
}

/// Each send makes and frees one, so the type is written by hand: PyO3's would cost more than the send.
#[repr(C)]
pub struct Method {
    header: PyObject,
    receiver: *mut PyObject,
    selector: *mut PyObject,
    /// The selector owns it.
    name: *mut PyObject,
    /// What an ordinary look-up found. Without it, the send is to `super`.
    route: Option<&'static Route>,
}

/// What a slot of a Python type gives for an outcome.
#[inline(always)]
pub fn for_slot(py: Python, outcome: PyResult<Bound<PyAny>>) -> *mut PyObject {
    outcome.map(Bound::into_ptr).unwrap_or_else(|error| {
        error.restore(py);
        ptr::null_mut()
    })
}

/// # Safety
/// Each slot must have the type of its number, and instances must have that size; zero is the base's.
pub unsafe fn make_type<'py>(
    name: &'static CStr,
    base: &Bound<'py, PyType>,
    size: usize,
    flags: c_ulong,
    slots: &[(c_int, *mut c_void)],
) -> PyResult<Bound<'py, PyType>> {
    let slots = slots.iter().chain(&[(0, ptr::null_mut())]);
    let mut slots: Vec<_> = slots.map(|&(slot, pfunc)| ffi::PyType_Slot { slot, pfunc }).collect();
    let (name, basicsize, slots) = (name.as_ptr(), size as _, slots.as_mut_ptr());
    let mut spec = ffi::PyType_Spec { name, basicsize, itemsize: 0, flags: flags as _, slots };
    // SAFETY: the spec is complete, its name lives for ever, and the result is a type.
    unsafe {
        let ty = ffi::PyType_FromSpecWithBases(&mut spec, base.as_ptr());
        Ok(Bound::from_owned_ptr_or_err(base.py(), ty)?.cast_into_unchecked())
    }
}

/// A class and its instances may have a method of one name. `NSObject.init(self)` means theirs.
#[inline(always)]
fn is_unbound(route: &Route, receiver: &Bound<PyAny>, arguments: &Bound<PyTuple>) -> bool {
    receiver.is_instance_of::<PyType>()
        && route.signature().is_ok_and(|it| it.arguments.len() == arguments.len() + 1)
}

unsafe extern "C" fn call(
    this: *mut Method,
    arguments: *mut PyObject,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: Python calls the slot with the thread attached, a tuple, and a dict or null.
    unsafe {
        let (py, this) = (Python::assume_attached(), &*this);
        let receiver = Borrowed::from_ptr(py, this.receiver);
        let arguments = Borrowed::from_ptr(py, arguments).cast_unchecked::<PyTuple>();
        let keywords =
            Borrowed::from_ptr_or_opt(py, keywords).map(|it| it.cast_unchecked::<PyDict>());
        if keywords.is_some_and(|it| !it.is_empty()) {
            let reason = "a method takes no keyword arguments: its name has the selector's parts";
            return interpreter::attached(py, || for_slot(py, Err(PyTypeError::new_err(reason))));
        }
        let selector = Borrowed::from_ptr(py, this.selector).cast_unchecked::<Selector>();
        if let Some(route) = this.route
            && !selector.get().is_outdated()
            && let Some(outcome) = direct::send(route, &receiver, &arguments)
        {
            return for_slot(py, outcome);
        }
        interpreter::attached(py, || {
            let outcome = match this.route {
                Some(route)
                    if selector.get().is_outdated() || is_unbound(route, &receiver, &arguments) =>
                {
                    imported!(py, "_patches", "call_bound").and_then(|call| {
                        interpreter::call(call, (&*selector, &*receiver, &*arguments))
                    })
                }
                Some(route) => route
                    .signature()
                    .and_then(|it| Send::new(route.message, it).to(&receiver, &arguments)),
                None => selector.get().send_to_super(&receiver, &arguments),
            };
            for_slot(py, outcome)
        })
    }
}

unsafe extern "C" fn traverse(
    this: *mut Method,
    visit: ffi::visitproc,
    context: *mut c_void,
) -> c_int {
    // SAFETY: Python calls the slot with an instance. Its receiver is null only while it is made.
    unsafe { if (*this).receiver.is_null() { 0 } else { visit((*this).receiver, context) } }
}

/// The memory of a method that has been freed, for the next. The GIL guards it.
static SPARE: AtomicPtr<PyObject> = AtomicPtr::new(ptr::null_mut());

unsafe extern "C" fn free(this: *mut Method) {
    // SAFETY: Python calls the slot with an instance, which owns these and its type.
    unsafe {
        let owned = [(*this).receiver, (*this).selector, ffi::Py_TYPE(this.cast()).cast()];
        ffi::PyObject_GC_UnTrack(this.cast());
        if SPARE.load(Relaxed).is_null() {
            (*this).receiver = ptr::null_mut();
            SPARE.store(this.cast(), Relaxed);
        } else {
            ffi::PyObject_GC_Del(this.cast());
        }
        owned.into_iter().for_each(|it| ffi::Py_DECREF(it));
    }
}

impl Method {
    #[inline(always)]
    pub fn python_type(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
        static TYPE: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let make = || {
            let member = |name: &'static CStr, offset: usize| ffi::PyMemberDef {
                name: name.as_ptr(),
                type_code: ffi::Py_T_OBJECT_EX,
                offset: offset.cast_signed(),
                flags: ffi::Py_READONLY,
                doc: ptr::null(),
            };
            let members = Box::new([
                member(c"__self__", offset_of!(Method, receiver)),
                member(c"__func__", offset_of!(Method, selector)),
                member(c"__name__", offset_of!(Method, name)),
                ffi::PyMemberDef::default(),
            ]);
            let slots = [
                (ffi::Py_tp_call, call as *mut c_void),
                (ffi::Py_tp_traverse, traverse as _),
                (ffi::Py_tp_dealloc, free as _),
                (ffi::Py_tp_members, Box::into_raw(members).cast()),
            ];
            let flags = ffi::Py_TPFLAGS_HAVE_GC | ffi::Py_TPFLAGS_DISALLOW_INSTANTIATION;
            let (name, base) = (c"objrt._bridge.Method", py.get_type::<PyAny>());
            // SAFETY: the slots are those of this struct.
            unsafe { make_type(name, &base, size_of::<Method>(), flags, &slots) }.map(Bound::unbind)
        };
        Ok(TYPE.get_or_try_init(py, make)?.bind(py))
    }

    #[inline(always)]
    pub fn create<'py>(
        receiver: &Bound<'py, PyAny>,
        selector: Bound<'py, Selector>,
        route: Option<&'static Route>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = receiver.py();
        // SAFETY: an instance of the type is this struct, and starts with no receiver. The spare
        // memory was allocated for one.
        unsafe {
            let (ty, mut object) = (Method::python_type(py)?.as_type_ptr(), SPARE.load(Relaxed));
            if object.is_null() {
                object = ffi::PyType_GenericAlloc(ty, 0);
            } else {
                SPARE.store(ptr::null_mut(), Relaxed);
                ffi::PyObject_GC_Track(ffi::PyObject_Init(object, ty).cast());
            }
            let object = Bound::from_owned_ptr_or_err(py, object)?;
            let method = &mut *object.as_ptr().cast::<Method>();
            (method.name, method.route) = (selector.get().name.as_ptr(), route);
            (method.receiver, method.selector) = (receiver.clone().into_ptr(), selector.into_ptr());
            Ok(object)
        }
    }

    fn selector<'py>(&self, py: Python<'py>) -> Bound<'py, Selector> {
        // SAFETY: the field holds a selector.
        unsafe { Bound::from_borrowed_ptr(py, self.selector).cast_into_unchecked() }
    }

    /// The selector of a value that is a method of this receiver, for a send to `super`.
    pub fn selector_for_super<'py>(
        value: &Bound<'py, PyAny>,
        receiver: &Bound<PyAny>,
    ) -> Option<Bound<'py, Selector>> {
        let is_method = value.is_exact_instance(Method::python_type(value.py()).ok()?);
        // SAFETY: an instance of the type is this struct.
        let method = is_method.then(|| unsafe { &*value.as_ptr().cast::<Method>() })?;
        (method.route.is_none() && method.receiver == receiver.as_ptr())
            .then(|| method.selector(value.py()))
    }
}
