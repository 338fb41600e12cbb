//! `objrt._bridge`: the parts of the Python package that touch memory, or that each call runs.
//!
//! The package's Python modules hold the rules that a user sees, and this calls them by name.

mod attribute;
mod block;
mod buffer;
mod cache;
mod call;
mod class;
mod decode;
mod direct;
mod encode;
mod error;
mod gil;
mod guard;
mod holder;
mod hook;
mod implementation;
mod info;
mod message;
mod method;
mod object;
mod pointer;
mod reflect;
mod runtime;
mod send;
mod table;
mod types;
mod weak;
mod word;

use pyo3::prelude::*;
use pyo3::types::PyType;

#[pymodule(gil_used = true)]
mod _bridge {
    #[pymodule_export]
    use super::attribute::{Selector, bind, send};
    #[pymodule_export]
    use super::block::{call_block, declare_block, make_block};
    #[pymodule_export]
    use super::cache::forget_methods;
    #[pymodule_export]
    use super::call::Call;
    #[pymodule_export]
    use super::hook::Tokens;
    #[pymodule_export]
    use super::implementation::define_class;
    #[pymodule_export]
    use super::message::follow;
    #[pymodule_export]
    use super::object::Proxy;
    #[pymodule_export]
    use super::pointer::Pointer;
    #[pymodule_export]
    use super::reflect::{
        address, class_names, find_class, find_protocol, is_class, is_unfinished, is_usable,
        known_types, method_types, methods, overrides, protocol_addresses, protocol_methods,
        split_types,
    };
    #[pymodule_export]
    use super::weak::Weak;
    use super::*;

    #[pymodule_init]
    fn start(module: &Bound<PyModule>) -> PyResult<()> {
        let py = module.py();
        cache::watch_runtime();
        module.add("Method", method::Method::python_type(py)?)?;
        module
            .add("Metatype", attribute::with_methods::<PyType>(py, c"objrt._bridge.Metatype")?)?;
        module.add("Instance", attribute::with_methods::<Proxy>(py, c"objrt._bridge.Instance")?)
    }
}
