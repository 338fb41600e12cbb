//! Writes values as text that is safe for a terminal, and of bounded length.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::fmt::{self, Write};

use objrt_trace_session::Escaped;

use crate::memory::{self, number};
use crate::object::{MAX_STRING, Objects, quote};
use crate::runtime::{bytes, sel_getName, sel_isMapped};
use crate::shape::{Form, Shape};

const MAX_ELEMENTS: usize = 16;
const MAX_BYTES: usize = 32;
/// Past this, the values of an event are left out.
const MAX_TEXT: usize = 4096;

#[derive(Default)]
pub struct Printer {
    pub text: String,
    /// By the address of the encoding.
    shapes: BTreeMap<usize, Option<Shape>>,
    buffer: Vec<u8>,
    pointees: Pointees,
}

#[derive(Default)]
struct Pointees {
    objects: Objects,
    /// Names by the first word of the selector, which outlasts an image's reference to it.
    selectors: BTreeMap<u128, &'static [u8]>,
}

impl Printer {
    /// Adds the value that `fetch` copies out.
    ///
    /// # Safety
    /// `encoding` must be a C string that lives for ever.
    pub unsafe fn print(&mut self, encoding: *const c_char, fetch: impl FnOnce(*mut u8)) {
        // SAFETY: the caller's `encoding` is a C string that is never freed.
        let parse = || Shape::of_parameter(unsafe { CStr::from_ptr(encoding) });
        match self.shapes.entry(encoding.addr()).or_insert_with(parse) {
            None => self.text.push('?'),
            Some(Shape { form: Form::Void, .. }) => {}
            Some(shape) => {
                self.buffer.resize(shape.size, 0);
                fetch(self.buffer.as_mut_ptr());
                let _ = self.pointees.write(&mut self.text, shape, &self.buffer);
            }
        }
    }
}

impl Pointees {
    fn write(&mut self, out: &mut String, shape: &Shape, from: &[u8]) -> fmt::Result {
        let Some(from) = from.get(..shape.size).filter(|_| out.len() < MAX_TEXT) else {
            return out.write_str("...");
        };
        let bits = number(&from[..from.len().min(16)]);
        let address = bits as usize;
        match &shape.form {
            Form::Void => Ok(()),
            Form::Unsigned => write!(out, "{bits}"),
            Form::Signed => {
                let unused = 128 - 8 * shape.size;
                write!(out, "{}", (bits << unused) as i128 >> unused)
            }
            Form::Bool => write!(out, "{}", bits != 0),
            Form::Float => match shape.size {
                4 => write!(out, "{:?}", f32::from_bits(bits as u32)),
                8 => write!(out, "{:?}", f64::from_bits(bits as u64)),
                _ => write!(out, "{:?}", long_double(bits)),
            },
            Form::Object => self.objects.write(out, address),
            Form::Selector | Form::CString | Form::Pointer if bits == 0 => out.write_str("NULL"),
            Form::Pointer => write!(out, "{address:#x}"),
            Form::Selector => match self.selector_name(address) {
                Some(name) => write!(out, "@selector({})", Escaped(name)),
                None => write!(out, "{address:#x}"),
            },
            Form::CString => write_c_string(out, address),
            Form::Struct(fields) => {
                let fields = fields.iter().map(|(offset, field)| (*offset, field));
                self.write_members(out, ['{', '}'], fields, from)
            }
            Form::Array(element) => {
                let offsets = (0..shape.size).step_by(element.size.max(1));
                self.write_members(out, ['[', ']'], offsets.map(|at| (at, &**element)), from)
            }
            Form::Complex(part) => {
                self.write(out, part, from)?;
                out.push_str(" + ");
                self.write(out, part, &from[part.size..])?;
                out.write_char('i')
            }
            Form::Bytes => {
                out.push_str("<bytes");
                from.iter().take(MAX_BYTES).try_for_each(|byte| write!(out, " {byte:02x}"))?;
                out.write_str(if from.len() > MAX_BYTES { " ...>" } else { ">" })
            }
        }
    }

    fn write_members<'a>(
        &mut self,
        out: &mut String,
        [open, close]: [char; 2],
        members: impl Iterator<Item = (usize, &'a Shape)>,
        from: &[u8],
    ) -> fmt::Result {
        out.push(open);
        for (index, (offset, member)) in members.enumerate() {
            out.push_str(if index > 0 { ", " } else { "" });
            if index == MAX_ELEMENTS {
                out.push_str("...");
                break;
            }
            self.write(out, member, &from[offset..])?;
        }
        out.write_char(close)
    }

    fn selector_name(&mut self, address: usize) -> Option<&'static [u8]> {
        let mut words = [0; 2 * size_of::<usize>()];
        let is_readable = memory::read(address, &mut words).len() == words.len();
        if !is_readable || !address.is_multiple_of(align_of::<usize>()) {
            return None;
        }
        let key = number(&words[..size_of::<usize>()]);
        // SAFETY: any readable pointer may be asked about, and a selector's name lives for ever.
        unsafe {
            if !self.selectors.contains_key(&key) && sel_isMapped(address) != 0 {
                self.selectors.insert(key, bytes(sel_getName(address)));
            }
        }
        self.selectors.get(&key).copied()
    }
}

/// A `char *` is often a buffer: it may be unterminated, or not readable at all.
fn write_c_string(out: &mut String, address: usize) -> fmt::Result {
    let mut buffer = [0; MAX_STRING + 1];
    let readable = memory::read(address, &mut buffer);
    match readable.iter().position(|&byte| byte == 0) {
        Some(end) => quote(out, &readable[..end], false),
        None if readable.is_empty() => write!(out, "{address:#x}"),
        None => quote(out, &readable[..readable.len().min(MAX_STRING)], true),
    }
}

/// The nearest `double`, from x87's format or IEEE's quadruple one.
fn long_double(bits: u128) -> f64 {
    let (head, significand) = if cfg!(target_arch = "x86_64") {
        ((bits >> 64) as u16, bits as u64)
    } else {
        ((bits >> 112) as u16, (bits >> 49) as u64 | 1 << 63)
    };
    let magnitude = match i32::from(head & 0x7fff) {
        0x7fff if significand << 1 == 0 => f64::INFINITY,
        0x7fff => f64::NAN,
        exponent => significand as f64 / 2f64.powi(63) * 2f64.powi(exponent - 16383),
    };
    if head >> 15 == 0 { magnitude } else { -magnitude }
}
