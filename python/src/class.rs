//! The Python class that mirrors each Objective-C class. Both are kept for ever.

use std::ffi::CString;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::interpreter::{self, imported};
use crate::runtime::*;
use crate::table::Table;

pub struct Mirror {
    pub ty: Py<PyType>,
    /// Tells the class from one that had its address and was disposed of.
    name: CString,
    /// Gives the `str` or the number that stands for an instance.
    pub present: Option<Py<PyAny>>,
    /// The class or an ancestor was written in Python, so its instances have attributes.
    pub has_attributes: bool,
    /// An instance cannot be used before its initializer has run.
    pub needs_init: bool,
    /// It has `__del__`, or a `dealloc` in Python.
    pub has_finalizer: bool,
    pub retain_count: Option<Method>,
}

static MIRRORS: Table<Class, &Mirror> = Table::new();
/// By the address of the Python class.
static CLASSES: Table<usize, Class> = Table::new();

fn known(class: Class) -> Option<&'static Mirror> {
    MIRRORS.get(&class).filter(|mirror| *mirror.name == *class.name())
}

/// The class that a Python class mirrors.
pub fn of_type(value: &Bound<PyAny>) -> Option<Class> {
    CLASSES.get(&value.as_ptr().addr())
}

pub fn require(value: &Bound<PyAny>) -> PyResult<Class> {
    of_type(value).ok_or_else(|| PyTypeError::new_err("expected an Objective-C class"))
}

pub fn mirror(py: Python, class: Class) -> PyResult<&'static Mirror> {
    if let Some(mirror) = known(class) {
        return Ok(mirror);
    }
    let parent = class.superclass().map(|superclass| mirror(py, superclass)).transpose()?;
    let arguments = (class.name().to_string_lossy(), parent.map(|parent| &parent.ty));
    let ty = interpreter::call(imported!(py, "_objects", "make_mirror")?, arguments)?;
    register(class, ty.cast_into()?, parent.is_some_and(|parent| parent.has_attributes))
}

pub fn register(
    class: Class,
    ty: Bound<PyType>,
    has_attributes: bool,
) -> PyResult<&'static Mirror> {
    let present = ty.getattr("__objrt_present__")?;
    let may_be_presented =
        !has_attributes || ty.getattr("__dict__")?.contains("__objrt_present__")?;
    let find = |name| class.listed_method(Sel::named(name));
    let has_own_init = find(c"init").is_some_and(|(owner, _)| owner.superclass().is_some());
    let mirror = Mirror {
        name: class.name().into(),
        present: (may_be_presented && !present.is_none()).then(|| present.unbind()),
        has_attributes,
        needs_init: has_own_init && !has_attributes,
        has_finalizer: ty.getattr("__objrt_finalizes__")?.is_truthy()?,
        retain_count: find(c"retainCount").map(|it| it.1),
        ty: ty.unbind(),
    };
    // Another thread may have run while the Python class was being made.
    Ok(known(class).unwrap_or_else(|| {
        CLASSES.set(mirror.ty.as_ptr().addr(), class);
        MIRRORS.set(class, Box::leak(mirror.into()))
    }))
}
