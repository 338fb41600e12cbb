//! Python functions as the code of methods.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::encode::callable::{Waiting, answer};
use crate::message::{Family, Message};
use crate::object;
use crate::runtime::*;
use crate::types::Signature;
use crate::{class, guard, thread};

struct Implementation {
    function: Py<PyAny>,
    message: &'static Message,
    family: Option<Family>,
    signature: &'static Signature,
    is_observer: bool,
}

/// An initializer's reference to its receiver, which a superclass's may free whatever its count.
struct Consumed {
    id: Id,
    has_died: Option<Arc<AtomicBool>>,
}

impl Drop for Consumed {
    fn drop(&mut self) {
        if !self.has_died.as_ref().is_some_and(|it| it.load(Relaxed)) {
            // SAFETY: the object is alive, and the initializer's caller has given up a reference.
            drop(unsafe { Strong::adopt(self.id) });
        }
    }
}

/// A reference to a key-value observer that is being told of a change. If it becomes the last, it
/// goes to the pool: Base holds a lock here, under which removing the observer can deadlock.
struct Observer(Option<Strong>);

impl Drop for Observer {
    fn drop(&mut self) {
        if let Some(observer) = self.0.take().filter(Strong::is_last) {
            observer.autorelease();
        }
    }
}

unsafe extern "C-unwind" fn run_method(invocation: Option<Id>, context: *mut c_void) {
    // SAFETY: the context is an implementation, which is never freed, and the invocation has its
    // signature. An initializer owns its receiver, also if it throws.
    unsafe {
        let Implementation { function, message, family, signature, is_observer } = &*context.cast();
        let mut target: Option<Id> = None;
        if *is_observer || *family == Some(Family::Init) {
            objrt_invocationGetArgument(invocation, 0, (&raw mut target).cast());
        }
        let _observer = is_observer.then(|| Observer(target.and_then(|it| Strong::retain(it))));
        let consumed = target.filter(|_| *family == Some(Family::Init));
        let mut receiver = consumed.map(|id| Consumed { id, has_died: None });
        let waiting = Waiting::new(invocation, signature, usize::from(consumed.is_some()));
        guard::callback(|py| {
            if let Some(receiver) = &mut receiver {
                receiver.has_died = Some(object::watch(py, receiver.id));
            }
            answer(invocation, signature, function.bind(py), Some((message, *family)), waiting)
        });
    }
    // Python's own cancellation points were put off, and may be the thread's only ones.
    thread::pthread_testcancel();
}

/// The code of a method that calls the function. It lives for ever.
pub fn imp_of(
    message: &'static Message,
    signature: &'static Signature,
    function: Py<PyAny>,
    is_for_class: bool,
) -> PyResult<Imp> {
    let family = message.family(signature.result, is_for_class);
    let is_observer = message.name == "observeValueForKeyPath:ofObject:change:context:";
    let implementation = Implementation { function, message, family, signature, is_observer };
    let context = Box::into_raw(Box::new(implementation));
    // SAFETY: the handler expects this context.
    let imp = unsafe {
        objrt_implementationWithHandler(signature.types.as_ptr(), Some(run_method), context.cast())
    };
    imp.ok_or_else(|| PyValueError::new_err(last_error()))
}

/// Makes and registers the Objective-C class of a class statement. A method is a selector, its
/// types, its function, and whether it is the class's own.
#[pyfunction]
pub fn define_class(
    ty: Bound<PyType>,
    name: &str,
    superclass: &Bound<PyAny>,
    methods: Vec<(String, String, Py<PyAny>, bool)>,
    protocols: Vec<String>,
) -> PyResult<()> {
    let refusal = || PyValueError::new_err(last_error());
    let (name, superclass) = (c_string(name)?, class::require(superclass)?);
    // All that can fail comes first, so that a refused class leaves its name free.
    let mut added = Vec::new();
    for (selector, types, function, is_for_class) in methods {
        let (message, signature) =
            (Message::named(&selector)?, Signature::of_method(&c_string(&types)?)?);
        let imp = imp_of(message, signature, function, is_for_class)?;
        added.push((message.selector, imp, signature, is_for_class));
    }
    let find = |name: &String| Protocol::named(&c_string(name)?).ok_or_else(refusal);
    let protocols = protocols.iter().map(find).collect::<PyResult<Vec<_>>>()?;

    // SAFETY: the name is a C string.
    let class = unsafe { objc_allocateClassPair(Some(superclass), name.as_ptr(), 0) }
        .ok_or_else(refusal)?;
    for (selector, imp, signature, is_for_class) in added {
        let side = if is_for_class { class.metaclass() } else { class };
        // SAFETY: the IMP has these types.
        unsafe { class_addMethod(Some(side), Some(selector), Some(imp), signature.types.as_ptr()) };
    }
    for protocol in protocols {
        // SAFETY: both are the runtime's.
        unsafe { class_addProtocol(Some(class), Some(protocol)) };
    }
    let py = ty.py();
    class::register(class, ty, true)?;
    // SAFETY: the class was allocated above.
    guard::run(py, || unsafe { objc_registerClassPair(Some(class)) })
}
