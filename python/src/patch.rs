//! Reads and changes the methods of a class that exists.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::message::Message;
use crate::runtime::*;
use crate::send::Send;
use crate::types::Signature;
use crate::{cache, class, guard, implementation};

/// The code of a method, which can be run and put back after another has taken its place.
#[pyclass(frozen, module = "objrt._bridge")]
pub struct Code {
    message: &'static Message,
    signature: &'static Signature,
    imp: Imp,
}

fn side_of(class: &Bound<PyAny>, is_for_class: bool) -> PyResult<Class> {
    class::require(class).map(|it| if is_for_class { it.metaclass() } else { it })
}

#[pymethods]
impl Code {
    /// Code that calls the function. It lives for ever.
    #[new]
    fn new(selector: &str, types: &str, function: Py<PyAny>, is_for_class: bool) -> PyResult<Code> {
        let (message, signature) =
            (Message::named(selector)?, Signature::of_method(&c_string(types)?)?);
        let imp = implementation::imp_of(message, signature, function, is_for_class)?;
        Ok(Code { message, signature, imp })
    }

    #[pyo3(signature = (receiver, /, *arguments))]
    fn __call__<'py>(
        &self,
        receiver: &Bound<'py, PyAny>,
        arguments: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        Send { imp: Some(self.imp), ..Send::new(self.message, self.signature) }
            .to(receiver, arguments)
    }
}

/// Nothing if the class lacks the method, or only inherits it.
#[pyfunction]
pub fn own_code(
    class: &Bound<PyAny>,
    selector: &str,
    is_for_class: bool,
) -> PyResult<Option<Code>> {
    let (class, message) = (side_of(class, is_for_class)?, Message::named(selector)?);
    let Some((_, method)) = class.listed_method(message.selector).filter(|it| it.0 == class) else {
        return Ok(None);
    };
    let signature = Signature::of_method(method.types())?;
    // SAFETY: the method is the runtime's.
    let imp = unsafe { method_getImplementation(Some(method)) };
    Ok(imp.map(|imp| Code { message, signature, imp }))
}

/// Gives the class its own method with this code. With none, takes its own away.
#[pyfunction]
pub fn set_code(
    class: &Bound<PyAny>,
    selector: &str,
    is_for_class: bool,
    code: Option<&Bound<Code>>,
) -> PyResult<()> {
    let (side, name) = (side_of(class, is_for_class)?, Message::named(selector)?.selector);
    let code = code.map(Bound::get);
    // SAFETY: the class and the selector are the runtime's, and the code has these types.
    guard::run(class.py(), || unsafe {
        match code {
            Some(code) => {
                let types = code.signature.types.as_ptr();
                class_replaceMethod(Some(side), Some(name), Some(code.imp), types);
            }
            None => _ = objrt_removeMethod(Some(side), Some(name)),
        }
    })?;
    cache::forget_methods();
    Ok(())
}

/// From now on, each `Selector` that there is for this selector stands for what the method was.
#[pyfunction]
pub fn outdate(selector: &str) -> PyResult<()> {
    Message::named(selector).map(Message::revise)
}
