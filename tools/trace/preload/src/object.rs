//! Describes an object without sending it a message.
//!
//! What is passed as an object may be dangling, or no object at all. So it is read through the
//! kernel, and its first word is believed only if that is a registered class.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::iter;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use objrt_trace_session::Escaped;

use crate::memory::{self, number};
use crate::runtime::{self, *};

/// How many bytes or UTF-16 units of a string are shown.
pub const MAX_STRING: usize = 64;

/// The tag of clang's literals of up to eight ASCII characters.
const TINY_STRING: usize = 4;

static GENERATION: AtomicUsize = AtomicUsize::new(0);

/// A new class may have the address of one that was disposed of.
pub fn classes_changed() {
    GENERATION.fetch_add(1, Relaxed);
}

/// The strings whose characters can be found from their first four words.
#[derive(Clone, Copy)]
enum Layout {
    GccLiteral,
    ClangLiteral,
    GnustepString,
}

struct Known {
    name: String,
    layout: Option<Layout>,
}

#[derive(Default)]
pub struct Objects {
    generation: usize,
    classes: BTreeMap<Class, Known>,
}

impl Objects {
    pub fn write(&mut self, out: &mut String, address: usize) -> fmt::Result {
        let tiny_length = address >> 3 & 0x1f;
        match address & 7 {
            0 if address == 0 => return out.write_str("nil"),
            0 => {}
            TINY_STRING if (1..=8).contains(&tiny_length) && address >> 57 != 0 => {
                let text: [u8; 8] =
                    std::array::from_fn(|at| (address >> (57 - 7 * at)) as u8 & 0x7f);
                out.push('@');
                return quote(out, &text[..tiny_length], false);
            }
            TINY_STRING if address == TINY_STRING => return out.write_str("@\"\""),
            _ => return write!(out, "{address:#x}"),
        }
        let generation = GENERATION.load(Relaxed);
        if self.generation != generation {
            *self = Objects { generation, classes: BTreeMap::new() };
        }
        if let Some(class) = self.classes.get(&address) {
            return out.write_str(&class.name);
        }

        let mut buffer = [0; 32];
        let fields = memory::read(address, &mut buffer);
        let Some(isa) = fields.get(..8).map(|word| number(word) as Class) else {
            return write!(out, "{address:#x}");
        };
        if !self.classes.contains_key(&isa) {
            let found = runtime::classes().into_iter().find(|class| [isa, address].contains(class));
            // SAFETY: the class came from the runtime's list of registered classes.
            self.classes.extend(found.map(|class| (class, unsafe { Known::new(class) })));
        }
        match (self.classes.get(&address), self.classes.get(&isa)) {
            (Some(class), _) => out.write_str(&class.name),
            (_, Some(class)) => class
                .layout
                .and_then(|layout| write_string(out, layout, fields))
                .unwrap_or_else(|| write!(out, "<{} {address:#x}>", class.name)),
            _ => write!(out, "{address:#x}"),
        }
    }
}

impl Known {
    /// # Safety
    /// `class` must be a registered class.
    unsafe fn new(class: Class) -> Known {
        // SAFETY: the caller passes a class, and so its ancestors are classes too.
        unsafe {
            let superclass = |&class: &Class| Some(class_getSuperclass(class)).filter(|&c| c != 0);
            let layout = iter::successors(Some(class), superclass).find_map(|class| {
                match (bytes(class_getName(class)), class_getInstanceSize(class)) {
                    (b"NSConstantString" | b"NXConstantString", 20..=24) => {
                        Some(Layout::GccLiteral)
                    }
                    (b"NSConstantString", 32) => Some(Layout::ClangLiteral),
                    (b"GSString" | b"GSMutableString", 24..) => Some(Layout::GnustepString),
                    _ => None,
                }
            });
            Known { name: Escaped(bytes(class_getName(class))).to_string(), layout }
        }
    }
}

/// Gives nothing if the characters cannot be read, as before the string is initialized.
fn write_string(out: &mut String, layout: Layout, fields: &[u8]) -> Option<fmt::Result> {
    let field = |offset: usize, size| Some(number(fields.get(offset..offset + size)?) as usize);
    let (start, length, is_wide) = match layout {
        Layout::GccLiteral => (field(8, 8)?, field(16, 4)?, false),
        Layout::GnustepString => (field(8, 8)?, field(16, 4)?, field(20, 4)? & 1 != 0),
        Layout::ClangLiteral => (field(24, 8)?, field(12, 4)?, field(8, 4)? & 3 == 2),
    };
    let mut buffer = [0; 2 * MAX_STRING];
    let size = length.min(MAX_STRING) << usize::from(is_wide);
    let text = Some(memory::read(start, &mut buffer[..size]));
    let text = text.filter(|text| start != 0 && text.len() == size)?;
    out.push('@');
    if !is_wide {
        return Some(quote(out, text, length > MAX_STRING));
    }
    let units: Vec<u16> = text.chunks(2).map(|unit| number(unit) as u16).collect();
    Some(quote(out, String::from_utf16_lossy(&units).as_bytes(), length > MAX_STRING))
}

pub fn quote(out: &mut String, text: &[u8], is_cut: bool) -> fmt::Result {
    write!(out, "\"{}\"{}", Escaped(text), if is_cut { "..." } else { "" })
}
