//! Arguments whose selector says more than their type does.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString, PyTuple};

use super::{Encoder, Lent, mismatch};
use crate::interpreter::{self, imported};
use crate::object::Proxy;
use crate::roles::{Role, Roles};
use crate::types::{Kind, Type};

fn paths_as_text<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    interpreter::call(imported!(value.py(), "_values", "paths_as_text")?, (value,))
}

/// Nothing unless the value is a Python path.
pub fn text_of_path<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    if value.is_instance_of::<PyString>()
        || value.is_instance_of::<Proxy>()
        || !value.get_type().hasattr("__fspath__")?
    {
        return Ok(None);
    }
    Ok(Some(paths_as_text(value)?).filter(|text| !text.is(value)))
}

/// A number, or the length of a range.
fn extent(ty: &Type, value: &Bound<PyAny>) -> Option<usize> {
    match &ty.kind {
        Kind::Integer { .. } => value.extract().ok(),
        Kind::Struct { .. } => value.extract::<[usize; 2]>().ok().map(|range| range[1]),
        _ => None,
    }
}

impl Encoder {
    /// Encodes the argument at the index, after those before it.
    pub fn encode_in_role(
        &mut self,
        roles: &Roles,
        index: usize,
        ty: &Type,
        arguments: &Bound<PyTuple>,
        bytes: &mut [u8],
    ) -> PyResult<()> {
        let (value, role) = (arguments.get_borrowed_item(index)?, roles.at(index));
        if role == Role::Text && matches!(ty.kind, Kind::Object) {
            if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
                return self.encode(ty, &paths_as_text(&value)?, bytes);
            } else if let Some(text) = text_of_path(&value)? {
                return self.encode(ty, &text, bytes);
            }
        }
        let before = self.lent.take();
        self.encode(ty, &value, bytes)?;
        match (role, before, self.lent) {
            (Role::Extent, Some(Lent { count, .. }), _) => {
                if let Some(wanted) = extent(ty, &value).filter(|&it| it > count) {
                    let reason =
                        format!("it asks for {wanted} values, and there is room for {count}");
                    return Err(PyValueError::new_err(reason));
                }
            }
            (Role::Filled, _, Some(_))
                if value.is_instance_of::<PyBytes>() || value.is_instance_of::<PyString>() =>
            {
                return Err(mismatch("memory to fill, such as a bytearray", &value));
            }
            (Role::Adopted, _, Some(lent)) => {
                let frees = match roles.position(Role::Frees) {
                    Some(position) => arguments.get_item(position)?.is_truthy()?,
                    None => true,
                };
                if frees || lent.is_temporary {
                    return Err(PyTypeError::new_err(
                        "the method would keep or free Python's memory: use one that copies",
                    ));
                }
            }
            // Keys and objects have one count.
            (_, Some(before), Some(lent)) if before.count < lent.count => self.lent = Some(before),
            _ => {}
        }
        Ok(())
    }
}
