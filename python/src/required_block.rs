//! Refuses None for a block that GNUstep Base needs. Its encodings do not say which those are, and
//! it calls many of them without looking.

use std::ffi::c_void;
use std::mem;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::message::Message;
use crate::object::Proxy;
use crate::runtime::*;
use crate::{class, guard};

/// By Cocoa's conventions, for the argument at that index.
fn is_optional(selector: &str, index: usize) -> bool {
    let label = selector.split(':').nth(index).unwrap_or_default().to_ascii_lowercase();
    selector.starts_with("set")
        || ["handler", "completion", "deallocator"].iter().any(|word| label.contains(word))
}

/// It takes the dynamic linker's lock, so the thread must not hold the GIL.
fn is_in_base(code: Imp) -> bool {
    // SAFETY: any address may be asked about, zeros are a valid result, and the name is a C string.
    unsafe {
        let mut found: libc::Dl_info = mem::zeroed();
        libc::dladdr(code as *const c_void, &mut found);
        text(found.dli_fname).to_string_lossy().contains("libgnustep-base")
    }
}

/// For None as the block at that index. `start` and `imp` are those of the `Send`.
#[cold]
pub fn check(
    receiver: &Bound<PyAny>,
    start: Option<Class>,
    imp: Option<Imp>,
    message: &Message,
    index: usize,
) -> PyResult<()> {
    if is_optional(&message.name, index) {
        return Ok(());
    }
    let class = match (start, receiver.cast::<Proxy>()) {
        (Some(start), _) => start,
        // SAFETY: the proxy keeps its object alive.
        (None, Ok(proxy)) => unsafe { proxy.get().existing()?.class() },
        (None, Err(_)) => class::require(receiver)?.metaclass(),
    };
    let selector = message.selector;
    // SAFETY: the method is the runtime's.
    let search = || unsafe { method_getImplementation(class.method(selector)) };
    if guard::run(receiver.py(), || imp.or_else(search).is_some_and(is_in_base))? {
        let place = format!("argument {} of {}", index + 1, message.name);
        return Err(PyTypeError::new_err(format!("{place}: expected a block, not None")));
    }
    Ok(())
}
