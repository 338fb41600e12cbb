//! C values as Python values.

use std::ptr;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyComplex, PyDict, PyTuple};
use smallvec::SmallVec;

use crate::buffer::{Buffer, read_bits, read_word, write_word};
use crate::interpreter::{self, imported};
use crate::object::{self, Arrivals};
use crate::pointer::Pointer;
use crate::runtime::{Id, Sel, Strong, text};
use crate::types::{Kind, Type};

/// # Safety
/// The bytes must be a value of the type, and what they point at must be alive.
pub unsafe fn decode<'py>(
    py: Python<'py>,
    ty: &Type,
    bytes: &[u8],
    arrivals: &mut Arrivals,
) -> PyResult<Bound<'py, PyAny>> {
    let word = read_word(bytes);
    let mut members = || {
        let values = ty.members().map(|(offset, member)| {
            // SAFETY: a member of a valid value is valid.
            unsafe { decode(py, member, &bytes[offset..][..member.size], arrivals) }
        });
        PyTuple::new(py, values.collect::<PyResult<Vec<_>>>()?)
    };
    match &ty.kind {
        &Kind::Integer { signed, shift, width } => {
            let (top, unused) = (read_bits(bytes) << (128 - shift - width), 128 - width);
            match (signed, width <= 64) {
                (true, true) => ((top.cast_signed() >> unused) as i64).into_bound_py_any(py),
                (true, false) => (top.cast_signed() >> unused).into_bound_py_any(py),
                (false, true) => ((top >> unused) as u64).into_bound_py_any(py),
                (false, false) => (top >> unused).into_bound_py_any(py),
            }
        }
        Kind::Bool => (bytes[0] != 0).into_bound_py_any(py),
        Kind::Float => match ty.size {
            8 => f64::from_bits(word as u64).into_bound_py_any(py),
            4 => f32::from_bits(read_bits(bytes) as u32).into_bound_py_any(py),
            _ => interpreter::call(
                imported!(py, "_c_values", "unpack_float")?,
                (PyBytes::new(py, bytes),),
            ),
        },
        Kind::Complex(_) => {
            let (real, imaginary) = members()?.extract()?;
            PyComplex::from_doubles(py, real, imaginary).into_bound_py_any(py)
        }
        Kind::Union => PyBytes::new(py, bytes).into_bound_py_any(py),
        Kind::Array(..) => members()?.into_bound_py_any(py),
        Kind::Struct { tag, fields } => {
            let named = imported!(py, "_c_values", "STRUCTS")?.cast::<PyDict>()?;
            match named.get_item((tag, fields.len()))? {
                Some(constructor) => interpreter::call(&constructor, members()?),
                None => members()?.into_bound_py_any(py),
            }
        }
        Kind::Void | Kind::Opaque => Ok(py.None().into_bound(py)),
        _ if word == 0 => Ok(py.None().into_bound(py)),
        // SAFETY: the word is a live object.
        Kind::Object | Kind::Block(_) | Kind::Class => unsafe {
            object::wrap(py, Id::at(word), arrivals)
        },
        Kind::Selector => {
            // SAFETY: the word is a selector.
            let selector = unsafe { Sel::at(word) };
            selector.map(|it| it.name().to_string_lossy()).into_bound_py_any(py)
        }
        Kind::CString { .. } => {
            // SAFETY: the word is a C string.
            let string = unsafe { text(ptr::with_exposed_provenance(word)) };
            PyBytes::new(py, string.to_bytes()).into_bound_py_any(py)
        }
        Kind::Pointer(pointee) => Pointer::at(word, pointee.ty).into_bound_py_any(py),
    }
}

/// Owns what some C values point at, so that they can be decoded after their pool is drained.
#[derive(Default)]
pub struct Retained {
    objects: SmallVec<[Strong; 2]>,
    #[expect(clippy::vec_box, reason = "the values have the addresses")]
    strings: Vec<Box<Buffer>>,
}

impl Retained {
    /// Points the value at copies of its strings and blocks.
    ///
    /// # Safety
    /// The bytes must be a value of the type, and what they point at must be alive.
    pub unsafe fn add(&mut self, ty: &Type, bytes: &mut [u8]) {
        let word = read_word(bytes);
        // SAFETY: the word is what the type says, and so is each member.
        unsafe {
            match ty.kind {
                _ if ty.is_plain() => {}
                Kind::Object | Kind::Block(_) => {
                    if let Some(object) = Id::at(word).and_then(|it| Strong::retain(it)) {
                        write_word(bytes, object.id().address());
                        self.objects.push(object);
                    }
                }
                Kind::CString { .. } if word != 0 => {
                    let copy =
                        Buffer::terminated(text(ptr::with_exposed_provenance(word)).to_bytes());
                    write_word(bytes, copy.ok().map_or(0, |copy| self.keep(copy)));
                }
                _ => ty
                    .members()
                    .for_each(|(at, member)| self.add(member, &mut bytes[at..][..member.size])),
            }
        }
    }

    fn keep(&mut self, mut string: Box<Buffer>) -> usize {
        let address = string.address();
        self.strings.push(string);
        address
    }

    /// Takes one of the references to an object.
    pub fn take_object(&mut self, object: Id) -> Option<Strong> {
        let index = self.objects.iter().position(|it| it.id() == object)?;
        Some(self.objects.swap_remove(index))
    }

    pub fn adopt(&mut self, object: Strong) {
        self.objects.push(object);
    }
}
