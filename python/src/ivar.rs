//! An object's instance variables.

use std::ffi::CStr;
use std::ptr;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::buffer::{Buffer, read_word};
use crate::decode::decode;
use crate::encode::Encoder;
use crate::guard;
use crate::object::{Arrivals, Proxy};
use crate::pointer::{Pointer, Pointers};
use crate::runtime::*;
use crate::types::{Kind, Type};

/// One ivar of one object.
#[pyclass(frozen, module = "objrt._bridge")]
pub struct Variable {
    owner: Py<Proxy>,
    ivar: Ivar,
    ty: &'static Type,
    /// It backs a property that neither retains nor copies.
    is_assigned: bool,
}

fn backs_assigned_property(class: Class, name: &CStr) -> bool {
    let backing = [b"V", name.to_bytes()].concat();
    // SAFETY: the function gives such a list.
    let properties = unsafe { handle_list(|count| class_copyPropertyList(Some(class), count)) };
    properties.into_iter().any(|property| {
        // SAFETY: the attributes are a C string that lives as long as the class.
        let attributes = unsafe { text(property_getAttributes(Some(property))) }.to_bytes();
        let has = |wanted: &[u8]| attributes.split(|&byte| byte == b',').any(|it| it == wanted);
        // A read-only property need not say how its class keeps the value.
        has(&backing) && !has(b"&") && !has(b"C") && !has(b"R")
    })
}

/// The ivars by name, from the root class down. `isa` is left out, and so is any whose encoding does
/// not tell its place, such as a bit-field.
#[pyfunction]
pub fn variables(proxy: &Bound<Proxy>) -> PyResult<Vec<(String, Variable)>> {
    // SAFETY: the proxy keeps the object alive.
    let ancestry = Vec::from_iter(unsafe { proxy.get().existing()?.class() }.ancestry());
    let mut found = Vec::new();
    for class in ancestry.into_iter().rev() {
        // SAFETY: the function gives such a list.
        for ivar in unsafe { handle_list(|count| class_copyIvarList(Some(class), count)) } {
            // SAFETY: the ivar is the runtime's, and its texts live as long as its class.
            let (name, encoding, offset) = unsafe {
                let ivar = Some(ivar);
                (text(ivar_getName(ivar)), text(ivar_getTypeEncoding(ivar)), ivar_getOffset(ivar))
            };
            if let Ok(ty) = Type::parse(encoding)
                && offset > 0
                && ty.size > 0
            {
                let is_assigned = ty.is_object() && backs_assigned_property(class, name);
                let variable = Variable { owner: proxy.clone().unbind(), ivar, ty, is_assigned };
                found.push((name.to_string_lossy().into(), variable));
            }
        }
    }
    Ok(found)
}

/// What an ivar held at one moment.
struct Value {
    bytes: Buffer,
    description: String,
    /// It is a pointer that does not lead to what its type says, or to an object that can be kept.
    dangles: bool,
    _object: Option<Strong>,
}

fn describe(encoding: &CStr, bytes: &[u8]) -> String {
    let mut line = [0u8; 1024];
    // SAFETY: the encoding is a C string, any value may be given, and the buffer has that size.
    unsafe {
        objrt_describeValue(
            encoding.as_ptr(),
            bytes.as_ptr().cast(),
            line.as_mut_ptr().cast(),
            line.len(),
        )
    };
    CStr::from_bytes_until_nul(&line).unwrap_or_default().to_string_lossy().into()
}

impl Variable {
    fn read(&self, py: Python) -> PyResult<Value> {
        // A pointer that the runtime cannot follow is described by its address alone.
        let is_address = |description: &str| description.starts_with("0x");
        let ((owner, place), mut bytes) = (self.place()?, Buffer::zeroed(self.ty.size)?);
        if !self.ty.is_object() {
            // SAFETY: the ivar lies inside the object, which the proxy keeps alive.
            unsafe { place.copy_to(bytes.as_mut_ptr(), bytes.len()) };
            let description = describe(&self.ty.encoding, &bytes);
            let dangles = is_address(&description)
                && matches!(self.ty.kind, Kind::Class | Kind::Selector | Kind::CString { .. });
            return Ok(Value { bytes, description, dangles, _object: None });
        }
        let ivar = Some(self.ivar);
        // SAFETY: the ivar is the object's. Only what the runtime takes for an object is retained.
        let (address, description, object) = guard::run(py, || unsafe {
            let value = object_getIvar(Some(owner), ivar);
            let address = value.map_or(0, Id::address);
            let description = describe(c"@", &address.to_ne_bytes());
            let object =
                value.filter(|_| !is_address(&description)).and_then(|it| Strong::retain(it));
            (address, description, object)
        })?;
        bytes.copy_from_slice(&address.to_ne_bytes());
        Ok(Value { bytes, dangles: address != 0 && object.is_none(), description, _object: object })
    }

    fn value<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        // Nothing tells whether the pointers inside it are still good.
        if matches!(self.ty.kind, Kind::Struct { .. } | Kind::Array(..)) && !self.ty.is_plain() {
            let pointer = Pointer::at(self.place()?.1.addr(), self.ty);
            return Ok(Bound::new(py, pointer)?.into_any());
        }
        let value = self.read(py)?;
        if value.dangles {
            let pointer = Pointer::at(read_word(&value.bytes), Type::parse(c"v")?);
            return Ok(Bound::new(py, pointer)?.into_any());
        }
        // SAFETY: the bytes have the ivar's type, and an object is kept alive by `value`.
        unsafe { decode(py, self.ty, &value.bytes, &mut Arrivals::default()) }
    }

    fn place(&self) -> PyResult<(Id, *mut u8)> {
        let object = self.owner.get().existing()?;
        // SAFETY: the ivar is the runtime's.
        let offset = unsafe { ivar_getOffset(Some(self.ivar)) };
        Ok((object, ptr::with_exposed_provenance_mut(object.address().wrapping_add_signed(offset))))
    }
}

#[pymethods]
impl Variable {
    /// The value as the tracer shows it, which is safe whatever the ivar holds.
    fn describe(&self, py: Python) -> PyResult<String> {
        Ok(self.read(py)?.description)
    }

    fn load<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (value, mut pointers) = (self.value(py)?, Pointers::default());
        pointers.add(&value);
        pointers.tie(|| PyTuple::new(py, [&self.owner]))?;
        Ok(value)
    }

    /// `is_unretained` says how an object is kept where no compiler has recorded that.
    fn store(&self, value: &Bound<PyAny>, is_unretained: bool) -> PyResult<()> {
        if !self.ty.is_object() && !self.ty.is_plain() {
            return Err(PyTypeError::new_err("nothing would own what the value points at"));
        }
        if matches!(self.ty.kind, Kind::Pointer(_))
            && !(value.is_none() || value.is_instance_of::<Pointer>())
        {
            return Err(PyTypeError::new_err("expected an objrt.Pointer or None"));
        }
        let (mut encoder, mut bytes) = (Encoder::default(), Buffer::zeroed(self.ty.size)?);
        encoder.encode(self.ty, value, &mut bytes)?;
        let (object, place) = self.place()?;
        if !self.ty.is_object() {
            // SAFETY: the ivar lies inside the object, and the bytes have its type.
            unsafe { place.copy_from(bytes.as_ptr(), bytes.len()) };
            return Ok(());
        }
        let (ivar, new) = (Some(self.ivar), Id::at(read_word(&bytes)));
        let store = match is_unretained || self.is_assigned {
            true => object_setIvar,
            false => object_setIvarWithStrongDefault,
        };
        // SAFETY: the ivar is the object's and holds an object, and the encoder keeps the new one.
        guard::run(value.py(), || unsafe { store(Some(object), ivar, new) })
    }
}
