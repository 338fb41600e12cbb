//! `objrt._bridge`: the parts of the Python package that touch memory, or that each call runs.
//!
//! The package's Python modules hold the rules that a user sees, and this calls them by name.
//!
//! A module may use only those that are declared before it. `make check SUITES=layers` checks that.

// Memory, and state that threads share or keep apart.
mod buffer;
mod gil;
mod roles;
mod table;
mod word;

// A thread, as both languages see it.
mod thread;

// What a thread is inside.
mod reentry;
mod visitor;

// The interpreter and the runtime, each alone.
mod interpreter;
mod runtime;

// What may befall a process or a thread at any time.
mod fork;
mod unwinding;

// What the runtime knows of callers and methods.
mod backtrace;
mod coverage;

// An Objective-C class or object in Python, and a Python value in Objective-C.
mod class;
mod holder;
mod object;

// The crossings between the languages, and the exceptions that pass them.
mod error;
mod guard;

// What an encoding means.
mod types;

// What has types: a selector's methods, and a pointer.
mod message;
mod pointer;

// C values as Python's, and back.
mod decode;
mod encode;
mod pointee;

// Sends from Python, and methods that are written in it.
mod direct;
mod implementation;
mod required_block;
mod send;

// Methods as Python objects.
mod method;

// The methods that names have led to.
mod cache;

// What the package's Python modules call.
mod attribute;
mod block;
mod cycle;
mod exporter;
mod ivar;
mod patch;
mod posts;
mod reflect;
mod weak;

// A hooked call, while a handler runs.
mod info;

// Hooks, and what their handlers are given.
mod call;
mod hook;

use pyo3::prelude::*;
use pyo3::types::PyType;

#[pymodule(gil_used = true)]
mod _bridge {
    #[pymodule_export]
    use super::attribute::{bind, send};
    #[pymodule_export]
    use super::block::{call_block, declare_block, make_block};
    #[pymodule_export]
    use super::cache::forget_methods;
    #[pymodule_export]
    use super::call::Call;
    #[pymodule_export]
    use super::cycle::{Sentinel, begin_finalizing, watch_for_cycle};
    #[pymodule_export]
    use super::hook::Tokens;
    #[pymodule_export]
    use super::implementation::define_class;
    #[pymodule_export]
    use super::ivar::{Variable, variables};
    #[pymodule_export]
    use super::message::{follow, precede};
    #[pymodule_export]
    use super::method::Selector;
    #[pymodule_export]
    use super::object::{Proxy, Stopped};
    #[pymodule_export]
    use super::patch::{Code, outdate, own_code, set_code};
    #[pymodule_export]
    use super::pointer::{Memory, Pointer};
    #[pymodule_export]
    use super::posts::{await_posts, watch_posts};
    #[pymodule_export]
    use super::reflect::{
        address, class_names, find_class, find_protocol, instances, is_class, is_unfinished,
        is_usable, known_types, method_types, methods, overrides, protocol_addresses,
        protocol_methods, split_types,
    };
    #[pymodule_export]
    use super::visitor::{
        after_fork_in_child, after_fork_in_parent, before_fork, close_to_visitors,
    };
    #[pymodule_export]
    use super::weak::Weak;
    use super::*;

    #[pymodule_init]
    fn start(module: &Bound<PyModule>) -> PyResult<()> {
        let py = module.py();
        // SAFETY: none of the module's code has run yet.
        unsafe { unwinding::take_over() };
        interpreter::keep_package(py)?;
        visitor::admit(py);
        fork::watch_forks(py);
        cache::watch_runtime();
        module.add("Exporter", exporter::python_type(py)?)?;
        module.add("Method", method::Method::python_type(py)?)?;
        module
            .add("Metatype", attribute::with_methods::<PyType>(py, c"objrt._bridge.Metatype")?)?;
        module.add("Instance", attribute::with_methods::<Proxy>(py, c"objrt._bridge.Instance")?)
    }
}
