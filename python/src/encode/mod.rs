//! Python values as C values. One that does not suit its type is refused before anything is sent.

pub mod callable;
mod role;

use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString, PyTuple};
use smallvec::SmallVec;

use crate::buffer::{Buffer, View, read_bits, read_word, write_word};
use crate::interpreter::{self, imported};
use crate::pointer::{Memory, Pointer};
use crate::runtime::{Id, Sel, Strong, c_string};
use crate::types::{Kind, Pointee, Signature, Type};
use crate::{class, holder, object};

/// Memory that the callee may fill, and where its values then go.
pub struct Out {
    pub ty: &'static Type,
    pub memory: Box<Buffer>,
    pub destination: Destination,
}

pub enum Destination {
    Ref(Py<PyAny>),
    List(Py<PyList>),
    /// Beside the result, in a tuple.
    Result,
}

#[expect(dead_code, reason = "each is only kept alive")]
enum Kept {
    Object(Py<PyAny>),
    Memory(Box<Buffer>),
    View(View),
}

#[derive(Clone, Copy)]
struct Lent {
    /// How many values there is room for.
    count: usize,
    /// It is a copy, which goes as the send returns.
    is_temporary: bool,
}

/// Owns all that the values which it has encoded point at.
#[derive(Default)]
pub struct Encoder {
    kept: SmallVec<[Kept; 2]>,
    pub outs: Vec<Out>,
    /// For a callable, where the encoding says only that it is a block.
    pub block_signature: Option<&'static Signature>,
    /// Of the last pointer that was to Python's memory.
    lent: Option<Lent>,
}

pub fn mismatch(expected: &str, value: &Bound<PyAny>) -> PyErr {
    let name = value.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    PyTypeError::new_err(format!("expected {expected}, not {name}"))
}

/// The bits of an integer that fits the width.
fn integer(value: &Bound<PyAny>, signed: bool, width: usize) -> PyResult<u128> {
    let (py, unused) = (value.py(), 128 - width);
    let mask = u128::MAX >> unused;
    let small = match value.extract::<i64>() {
        Err(error) if !error.is_instance_of::<PyOverflowError>(py) => return Err(error),
        small => small.ok(),
    };
    let bits = if signed {
        let number = small.map(i128::from).or_else(|| value.extract().ok());
        number.filter(|it| it << unused >> unused == *it).map(|it| it.cast_unsigned() & mask)
    } else {
        let number = small.map_or_else(|| value.extract().ok(), |it| u128::try_from(it).ok());
        number.filter(|&it| it <= mask)
    };
    bits.ok_or_else(|| {
        let (least, most) = if signed { (i128::MIN >> unused, mask >> 1) } else { (0, mask) };
        PyOverflowError::new_err(format!("the number must be from {least} to {most}"))
    })
}

fn float(py: Python, number: f64, bytes: &mut [u8]) -> PyResult<()> {
    match bytes.len() {
        8 => bytes.copy_from_slice(&number.to_ne_bytes()),
        4 if number.is_finite() && (number as f32).is_infinite() => {
            return Err(PyOverflowError::new_err("the number is too large for a float"));
        }
        4 => bytes.copy_from_slice(&(number as f32).to_ne_bytes()),
        size => {
            let packed =
                interpreter::call(imported!(py, "_c_values", "pack_float")?, (number, size))?;
            bytes.copy_from_slice(packed.cast::<PyBytes>()?.as_bytes());
        }
    }
    Ok(())
}

/// The items of a tuple or a list, as they are now.
fn items<'py>(value: &Bound<'py, PyAny>) -> Option<Bound<'py, PyTuple>> {
    value.cast::<PyTuple>().cloned().ok().or_else(|| Some(value.cast::<PyList>().ok()?.to_tuple()))
}

impl Encoder {
    /// `bytes` has the type's size, and starts as zeros.
    pub fn encode(&mut self, ty: &Type, value: &Bound<PyAny>, bytes: &mut [u8]) -> PyResult<()> {
        let py = value.py();
        match &ty.kind {
            &Kind::Integer { signed, shift, width } => {
                let bits = read_bits(bytes) | integer(value, signed, width)? << shift;
                bytes.copy_from_slice(&bits.to_le_bytes()[..ty.size]);
            }
            Kind::Bool => bytes[0] = integer(value, false, 1)? as u8,
            Kind::Float => float(py, value.extract()?, bytes)?,
            Kind::Void => {}
            Kind::Opaque => return Err(PyTypeError::new_err("the type's layout is not known")),
            Kind::Complex(part) => {
                let (real, imaginary) = bytes.split_at_mut(part.size);
                let get = |name| value.getattr(name).map_err(|_| mismatch("a number", value));
                self.encode_part(part, &get("real")?, real)?;
                self.encode_part(part, &get("imag")?, imaginary)?;
            }
            Kind::Union => match value.cast::<PyBytes>() {
                Ok(given) if given.as_bytes().len() == ty.size => {
                    bytes.copy_from_slice(given.as_bytes());
                }
                _ => return Err(mismatch(&format!("a union's {} bytes", ty.size), value)),
            },
            Kind::Array(..) | Kind::Struct { .. } => self.members(ty, value, bytes)?,
            Kind::Pointer(pointee) if pointee.count > 0 && value.is_none() => {
                return Err(mismatch(&format!("{} values", pointee.count), value));
            }
            _ if value.is_none() => {}
            Kind::Object => write_word(bytes, self.object(value)?),
            Kind::Block(types) => {
                let own = types.as_deref().map(Signature::of_block).transpose()?;
                write_word(
                    bytes,
                    self.object(&callable::from_value(value, own.or(self.block_signature))?)?,
                );
            }
            Kind::Class => {
                let class = class::of_type(value).ok_or_else(|| mismatch("a class", value))?;
                write_word(bytes, class.id().address());
            }
            Kind::Selector => {
                let name =
                    value.cast::<PyString>().map_err(|_| mismatch("a selector's name", value))?;
                write_word(bytes, Sel::named(&c_string(name.to_str()?)?).address());
            }
            &Kind::CString { is_const } => write_word(bytes, self.c_string(value, is_const)?),
            Kind::Pointer(pointee) => write_word(bytes, self.pointer(pointee, value)?),
        }
        Ok(())
    }

    /// Python's complex numbers have floating-point parts, and C's may have integers.
    fn encode_part(&mut self, ty: &Type, part: &Bound<PyAny>, bytes: &mut [u8]) -> PyResult<()> {
        let is_whole =
            matches!(ty.kind, Kind::Integer { .. }) && part.extract::<f64>()?.fract() == 0.0;
        self.encode(ty, &if is_whole { part.call_method0("__int__")? } else { part.clone() }, bytes)
    }

    fn members(&mut self, ty: &Type, value: &Bound<PyAny>, bytes: &mut [u8]) -> PyResult<()> {
        let count = ty.members().count();
        let given = match (&ty.kind, value.cast::<PyBytes>()) {
            (Kind::Array(element, _), Ok(text)) if element.size == 1 && text.len()? <= count => {
                bytes[..text.as_bytes().len()].copy_from_slice(text.as_bytes());
                return Ok(());
            }
            _ => items(value)
                .ok_or_else(|| mismatch(&format!("a tuple of {count} values"), value))?,
        };
        if given.len() != count {
            return Err(PyTypeError::new_err(format!(
                "expected {count} values, not {}",
                given.len()
            )));
        }
        ty.members().zip(given).try_for_each(|((offset, member), item)| {
            self.encode(member, &item, &mut bytes[offset..][..member.size])
        })
    }

    fn object(&mut self, value: &Bound<PyAny>) -> PyResult<usize> {
        let (id, owner) = object::convert(value)?;
        self.kept.push(Kept::Object(owner.unbind()));
        Ok(id.address())
    }

    fn memory(&mut self, mut memory: Box<Buffer>) -> usize {
        let address = memory.address();
        self.kept.push(Kept::Memory(memory));
        address
    }

    fn c_string(&mut self, value: &Bound<PyAny>, is_const: bool) -> PyResult<usize> {
        if let Ok(text) = value.cast::<PyString>() {
            let text = c_string(text.to_str()?)?;
            self.lent = Some(Lent { count: text.count_bytes() + 1, is_temporary: true });
            return Ok(self.memory(Buffer::terminated(text.as_bytes())?));
        }
        if let Some(view) = View::of(value)? {
            // Text that is only read needs its zero.
            let is_copied = is_const || view.is_read_only();
            let count = view.size() + usize::from(is_copied);
            self.lent = Some(Lent { count, is_temporary: is_copied });
            return self.view(view, is_copied);
        }
        if let Some(path) = role::text_of_path(value)? {
            return self.c_string(&path, is_const);
        }
        // clang writes a pointer to any kind of `char` so.
        let ty = Type::parse(c"C")?;
        self.pointer(&Pointee { ty, is_const, is_out: false, count: 0 }, value)
    }

    fn view(&mut self, view: View, is_copied: bool) -> PyResult<usize> {
        if is_copied || view.size() == 0 {
            return Ok(self.memory(view.terminated_copy()?));
        }
        let address = view.address();
        self.kept.push(Kept::View(view));
        Ok(address)
    }

    fn pointer(&mut self, pointee: &Pointee, value: &Bound<PyAny>) -> PyResult<usize> {
        let (py, mut ty) = (value.py(), pointee.ty);
        if let Ok(pointer) = value.cast::<Pointer>() {
            if pointer.get().owners.get().is_some() {
                self.kept.push(Kept::Object(value.clone().unbind()));
            }
            return pointer.get().checked(value.py());
        }
        if let Some(view) = View::of(value)? {
            let least = ty.size.saturating_mul(pointee.count.max(usize::from(!pointee.is_const)));
            if view.size() < least || !ty.is_plain() {
                let expected =
                    if ty.is_plain() { format!("{least} bytes") } else { "a list".into() };
                return Err(mismatch(&expected, value));
            }
            let is_copied = view.is_read_only() && !pointee.is_const;
            self.lent = Some(Lent { count: view.size() / ty.size.max(1), is_temporary: is_copied });
            return self.view(view, is_copied);
        }
        let is_ref = value.is_instance(imported!(py, "_c_values", "Ref")?)?;
        let given = if is_ref {
            if let Some(own) = value.getattr("type")?.extract::<Option<&str>>()? {
                ty = Type::parse(&c_string(own)?)?;
            }
            PyTuple::new(py, [value.getattr("value")?])?
        } else {
            items(value)
                .ok_or_else(|| mismatch("None, a Ref, a Pointer, a list or a buffer", value))?
        };
        if ty.size == 0 {
            return Err(PyTypeError::new_err(
                "the pointer has no type: pass a buffer, or a Ref with one",
            ));
        }
        if given.len() < pointee.count || ty.size < pointee.ty.size {
            return Err(PyTypeError::new_err("the value is smaller than what the pointer is to"));
        }
        // An empty list still has room for the one value that a pointer stands for.
        let mut memory = Box::new(Buffer::zeroed(ty.size.saturating_mul(given.len().max(1)))?);
        for (item, bytes) in given.iter().zip(memory.chunks_mut(ty.size)) {
            if !(is_ref && item.is_none()) {
                self.encode(ty, &item, bytes)?;
            }
        }
        let room = ty.size * given.len();
        self.lent = Some(Lent { count: room / pointee.ty.size.max(1), is_temporary: true });
        Ok(match value.cast::<PyList>() {
            _ if pointee.is_const => self.memory(memory),
            _ if is_ref => self.out(ty, memory, Destination::Ref(value.clone().unbind())),
            Ok(list) => self.out(ty, memory, Destination::List(list.clone().unbind())),
            Err(_) => self.memory(memory),
        })
    }

    pub fn out(
        &mut self,
        ty: &'static Type,
        mut memory: Box<Buffer>,
        destination: Destination,
    ) -> usize {
        let address = memory.address();
        self.outs.push(Out { ty, memory, destination });
        address
    }

    /// Adds all that the values point at to the owners of a pointer.
    pub fn into_owners(self, py: Python, mut owners: Vec<Py<PyAny>>) -> PyResult<Bound<PyTuple>> {
        let mut memory = Vec::from_iter(self.outs.into_iter().map(|it| Kept::Memory(it.memory)));
        for kept in self.kept {
            match kept {
                Kept::Object(object) => owners.push(object),
                other => memory.push(other),
            }
        }
        if !memory.is_empty() {
            owners.push(Py::new(py, Memory::of(memory))?.into_any());
        }
        PyTuple::new(py, owners)
    }

    /// Keeps what the values point at until the thread's pool is drained.
    pub fn autorelease(self) -> PyResult<()> {
        if !self.kept.is_empty() || !self.outs.is_empty() {
            holder::hold(self)?.autorelease();
        }
        Ok(())
    }
}

/// A value for Objective-C to use after Python has returned. An object is retained if its receiver
/// is to own it. Otherwise the thread's pool keeps it, and all else that the value points at.
pub fn hand_over(ty: &Type, value: &Bound<PyAny>, is_owned: bool) -> PyResult<Buffer> {
    let (mut encoder, mut bytes) = (Encoder::default(), Buffer::zeroed(ty.size)?);
    encoder.encode(ty, value, &mut bytes)?;
    if !ty.is_object() {
        return encoder.autorelease().map(|()| bytes);
    }
    // SAFETY: the encoder keeps the object alive.
    let object = Id::at(read_word(&bytes)).and_then(|it| unsafe { Strong::retain(it) });
    if let Some(object) = object {
        _ = if is_owned { object.into_raw() } else { object.autorelease() };
    }
    Ok(bytes)
}
