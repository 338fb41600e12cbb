//! What the package's Python modules ask of the runtime.

use std::collections::HashMap;
use std::ffi::CStr;

use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::message::Message;
use crate::method::class_of;
use crate::object::{self, Arrivals, Proxy};
use crate::runtime::*;
use crate::types::Signature;
use crate::{class, guard, interpreter};

fn string(text: &CStr) -> String {
    text.to_string_lossy().into()
}

#[pyfunction]
pub fn find_class<'py>(py: Python<'py>, name: &str) -> PyResult<Option<&'py Bound<'py, PyType>>> {
    let name = c_string(name)?;
    let class =
        interpreter::without_python(py, || catch(|| Class::named(&name))).unwrap_or_default();
    class.map(|class| Ok(class::mirror(py, class)?.ty.bind(py))).transpose()
}

#[pyfunction]
pub fn class_names() -> Vec<String> {
    let mut names = Vec::new();
    Class::with_all(|all| names.extend(all.iter().map(|class| string(class.name()))));
    names
}

/// Each stays a proxy, since another thread may not have initialized a string or a number yet.
#[pyfunction]
pub fn instances<'py>(class: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (py, class) = (class.py(), class::require(class)?);
    // SAFETY: the function gives such a list, and a reference to each object.
    let find = || unsafe {
        let found = handle_list(|count| objrt_copyInstances(Some(class), count));
        Vec::from_iter(found.into_iter().map(|it| Strong::adopt(it)))
    };
    guard::run(py, find)?.into_iter().map(|it| object::adopt_as(py, it, true)).collect()
}

#[pyfunction]
pub fn is_class(value: &Bound<PyAny>) -> bool {
    class::of_type(value).is_some()
}

/// The selectors of a class's instance methods, or of its class methods, with their types.
#[pyfunction]
pub fn methods(class: &Bound<PyAny>, is_for_class: bool) -> PyResult<HashMap<String, String>> {
    let class = class::require(class)?;
    let ancestry: Vec<_> =
        if is_for_class { class.metaclass() } else { class }.ancestry().collect();
    let methods =
        ancestry.into_iter().rev().flat_map(|owner| owner.own_methods().into_iter().rev());
    Ok(methods.map(|it| (string(it.selector().name()), string(it.types()))).collect())
}

/// The types of the method that a send would run, or None.
#[pyfunction]
pub fn method_types(receiver: &Bound<PyAny>, selector: &str) -> PyResult<Option<String>> {
    let route = Message::named(selector)?.find(receiver.py(), class_of(receiver)?)?;
    Ok(route.map(|route| string(route.types)))
}

/// The types that compiled code gives the selector, in any class.
#[pyfunction]
pub fn known_types(selector: &str) -> PyResult<Vec<String>> {
    Ok(Message::named(selector)?.selector.known_types().into_iter().map(string).collect())
}

/// Whether a class below the root has its own method for what the receiver is sent.
#[pyfunction]
pub fn overrides(receiver: &Bound<PyAny>, selector: &str) -> PyResult<bool> {
    let (class, selector) = (class_of(receiver)?, Message::named(selector)?.selector);
    let root = class.ancestry().last().unwrap_or(class);
    // A root class that forwards, as `NSProxy` does, cannot answer for itself.
    let is_proxy = root.name() != c"NSObject";
    guard::run(receiver.py(), || {
        class.method(selector).is_some_and(|own| is_proxy || root.method(selector) != Some(own))
    })
}

/// The encodings of a method's result and of its arguments after the selector.
#[pyfunction]
pub fn split_types(types: &str) -> PyResult<Vec<String>> {
    let Signature { result, arguments, .. } = Signature::of_method(&c_string(types)?)?;
    Ok([result].into_iter().chain(&arguments[2..]).map(|ty| string(&ty.encoding)).collect())
}

#[pyfunction]
pub fn find_protocol<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: a protocol lives for ever.
    unsafe {
        object::wrap(
            py,
            Protocol::named(&c_string(name)?).map(Protocol::id),
            &mut Arrivals::default(),
        )
    }
}

/// The address of each protocol, by its name.
#[pyfunction]
pub fn protocol_addresses() -> HashMap<String, usize> {
    Protocol::all().into_iter().map(|it| (string(it.name()), it.id().address())).collect()
}

/// The methods of the protocols that a class inherits and of those that are named. Each is a
/// selector, its types, whether it is a class method, and whether a named protocol requires it.
#[pyfunction]
pub fn protocol_methods(
    class: &Bound<PyAny>,
    names: Vec<String>,
) -> PyResult<Vec<(String, String, bool, bool)>> {
    let inherited = class::require(class)?.ancestry().flat_map(Class::own_protocols);
    let mut pending: Vec<_> = inherited.map(|protocol| (protocol, false)).collect();
    for name in names {
        pending.extend(Protocol::named(&c_string(&name)?).map(|protocol| (protocol, true)));
    }
    let mut methods = Vec::new();
    while let Some((protocol, is_named)) = pending.pop() {
        pending.extend(protocol.adopted().into_iter().map(|it| (it, is_named)));
        for (is_required, is_instance) in
            [(true, true), (true, false), (false, true), (false, false)]
        {
            methods.extend(protocol.methods(is_required, is_instance).into_iter().map(
                |(selector, types)| {
                    (string(selector.name()), string(types), !is_instance, is_named && is_required)
                },
            ));
        }
    }
    Ok(methods)
}

/// The address of a proxy's object or of a class; zero if the object is gone.
#[pyfunction]
pub fn address(value: &Bound<PyAny>) -> PyResult<usize> {
    match value.cast::<Proxy>() {
        Ok(proxy) => Ok(proxy.get().living().map_or(0, Id::address)),
        Err(_) => Ok(class::require(value)?.id().address()),
    }
}

/// Whether the proxy has an object that can be sent messages.
#[pyfunction]
pub fn is_usable(proxy: &Bound<Proxy>) -> bool {
    proxy.get().id().is_ok()
}

/// Whether a handler has the object while it is being made or freed.
#[pyfunction]
pub fn is_unfinished(proxy: &Bound<Proxy>) -> bool {
    proxy.get().is_unfinished()
}
