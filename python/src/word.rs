//! The types that travel in one register, converted with no buffer and no Python code.

use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};
use pyo3::{IntoPyObjectExt, ffi};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Void,
    /// With how many of its top bits are not the value's.
    Signed(u8),
    Unsigned(u8),
    Double,
    Object,
}

impl Word {
    /// The bits of a plain `int` or `float` that suits the type. Any other value, good or bad, is
    /// left to the encoder.
    #[inline(always)]
    pub fn encode_number(self, value: &Bound<PyAny>) -> Option<u64> {
        let integer = || {
            let (value, mut overflow) = (value.cast_exact::<PyInt>().ok()?, 0);
            // SAFETY: the value is an `int`, so the call cannot fail.
            let number =
                unsafe { ffi::PyLong_AsLongLongAndOverflow(value.as_ptr(), &mut overflow) };
            (overflow == 0).then_some(number)
        };
        match self {
            Word::Signed(unused) => {
                integer().filter(|it| it << unused >> unused == *it).map(i64::cast_unsigned)
            }
            Word::Unsigned(unused) => {
                u64::try_from(integer()?).ok().filter(|&it| it <= u64::MAX >> unused)
            }
            Word::Double => Some(value.cast_exact::<PyFloat>().ok()?.value().to_bits()),
            Word::Void | Word::Object => None,
        }
    }

    /// Nothing for an object.
    #[inline(always)]
    pub fn decode_number(self, py: Python, bits: u64) -> Option<Bound<PyAny>> {
        match self {
            Word::Signed(unused) => {
                (bits.cast_signed() << unused >> unused).into_bound_py_any(py).ok()
            }
            Word::Unsigned(unused) => (bits << unused >> unused).into_bound_py_any(py).ok(),
            Word::Double => Some(PyFloat::new(py, f64::from_bits(bits)).into_any()),
            Word::Void => Some(py.None().into_bound(py)),
            Word::Object => None,
        }
    }
}
