//! A hooked call in the runtime, while one of its handlers is running.

use std::ffi::{CStr, c_uint};
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use smallvec::SmallVec;

use crate::buffer::Buffer;
use crate::interpreter;
use crate::message::{Family, Message};
use crate::runtime::*;
use crate::table::Table;
use crate::types::Type;
use crate::word::Word;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    After,
    Instead,
    Before,
}

/// The selector and the types of a hooked method.
pub struct Shape {
    /// The selector, and the address of the result's encoding, which is its signature's alone.
    key: (Sel, usize),
    pub message: &'static Message,
    /// After the receiver and the selector.
    pub arguments: Vec<&'static Type>,
    pub result: &'static Type,
    pub takes_objects: bool,
    /// The class of autorelease pools, if it or its instances have a method for the selector.
    pool: Option<Class>,
}

/// The shapes of recent calls, which a thread can read without the GIL.
static RECENT: [AtomicPtr<Shape>; 4096] = [const { AtomicPtr::new(ptr::null_mut()) }; _];

#[derive(Clone, Copy)]
pub struct Info {
    /// Of the `aspect_info_t`.
    pub address: usize,
    pub shape: &'static Shape,
}

/// The runtime refuses a value whose place its encoding does not tell.
#[inline(always)]
fn located(is_done: BOOL) -> PyResult<()> {
    if is_done != 0 { Ok(()) } else { Err(PyTypeError::new_err(last_error())) }
}

/// Nothing if Python cannot be run. Tables are locked only under the GIL, which a fork takes.
///
/// # Safety
/// The handler must be running, for a call that has this key.
#[cold]
unsafe fn find_shape(info: *mut aspect_info_t, key: (Sel, usize)) -> Option<&'static Shape> {
    static SHAPES: Table<(Sel, usize), &Shape> = Table::new();
    // SAFETY: the handler is running, and encodings live for ever.
    let read = || unsafe {
        let argument = |index| Type::of_parameter(text(aspect_getArgumentType(info, index)));
        let arguments: Vec<_> = (2..aspect_getArgumentCount(info)).map(argument).collect();
        let takes_objects = arguments.iter().any(|it| it.word == Some(Word::Object));
        let result = Type::of_parameter(text(aspect_getReturnType(info)));
        let has_method = |class: Class| class.listed_method(key.0).is_some();
        let pool = Class::named(c"NSAutoreleasePool")
            .filter(|&pool| has_method(pool) || has_method(pool.metaclass()));
        Shape { key, message: Message::of(key.0), arguments, result, takes_objects, pool }
    };
    interpreter::keeping_errno(|| {
        interpreter::enter_python(|_, _, _| {
            SHAPES.get(&key).unwrap_or_else(|| SHAPES.offer(key, Box::leak(read().into())))
        })
    })
}

impl Info {
    /// Nothing if Python cannot be run.
    ///
    /// # Safety
    /// The result must be used only on the handler's thread, and only until that returns.
    #[inline(always)]
    pub unsafe fn new(info: *mut aspect_info_t) -> Option<Info> {
        // SAFETY: the handler is running, and its call has a selector. Shapes live for ever.
        unsafe {
            let key =
                (aspect_getSelector(info).unwrap_unchecked(), aspect_getReturnType(info).addr());
            let mixed = (key.0.address() + key.1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let slot = &RECENT[mixed >> (usize::BITS - RECENT.len().ilog2())];
            let shape = match slot.load(Acquire).as_ref() {
                Some(shape) if shape.key == key => shape,
                _ => {
                    let shape = find_shape(info, key)?;
                    slot.store(ptr::from_ref(shape).cast_mut(), Release);
                    shape
                }
            };
            Some(Info { address: info.expose_provenance(), shape })
        }
    }

    fn raw(self) -> *mut aspect_info_t {
        ptr::with_exposed_provenance_mut(self.address)
    }

    /// Nil if the method has freed it.
    pub fn receiver(self) -> Option<Id> {
        // SAFETY: the handler is running.
        unsafe { aspect_getInstance(self.raw()) }
    }

    /// Whether the receiver is an autorelease pool or their class.
    #[inline(always)]
    pub fn is_for_pool(self) -> bool {
        self.shape.pool.is_some_and(|pool| {
            // SAFETY: a receiver that is not nil is alive.
            self.receiver().is_some_and(|it| it == pool.id() || unsafe { it.class() } == pool)
        })
    }

    pub fn has_thrown(self) -> bool {
        // SAFETY: the handler is running.
        unsafe { aspect_getException(self.raw()) }.is_some()
    }

    /// May throw.
    pub fn invoke_original(self) {
        // SAFETY: the handler is running.
        unsafe { aspect_invokeOriginal(self.raw()) }
    }

    /// `index` counts from the first argument after the selector.
    #[inline(always)]
    pub fn argument(self, index: usize) -> PyResult<Buffer> {
        let mut bytes = Buffer::zeroed(self.shape.arguments[index].size)?;
        // SAFETY: the handler is running, and the buffer has the size of the argument.
        located(unsafe {
            aspect_getArgument(self.raw(), index as c_uint + 2, bytes.as_mut_ptr().cast())
        })?;
        Ok(bytes)
    }

    /// An argument that is a word, with its type.
    #[inline(always)]
    pub fn word_argument(self, index: usize) -> Option<(Word, u64)> {
        let (word, mut bits) = (self.shape.arguments[index].word?, 0);
        // SAFETY: the handler is running, and the argument has at most these bytes.
        let is_read =
            unsafe { aspect_getArgument(self.raw(), index as c_uint + 2, (&raw mut bits).cast()) };
        (is_read != 0).then_some((word, bits))
    }

    /// Those that cannot be located are the last ones.
    pub fn has_all_arguments(self) -> bool {
        self.shape.arguments.len().checked_sub(1).is_none_or(|last| self.argument(last).is_ok())
    }

    /// # Safety
    /// The bytes must be a value of the argument's type.
    pub unsafe fn set_argument(self, index: usize, bytes: &[u8]) {
        // SAFETY: the handler is running, and the value has the type.
        unsafe { aspect_setArgument(self.raw(), index as c_uint + 2, bytes.as_ptr().cast()) };
    }

    /// References to the objects among the arguments. For before the method has run.
    pub fn retain_arguments(self) -> SmallVec<[Strong; 2]> {
        let words = (0..self.shape.arguments.len()).filter_map(|index| self.word_argument(index));
        let objects =
            words.filter(|it| it.0 == Word::Object).filter_map(|it| Id::at(it.1 as usize));
        // SAFETY: the caller of the method keeps its arguments alive until it runs.
        objects.filter_map(|object| unsafe { Strong::retain(object) }).collect()
    }

    #[inline(always)]
    pub fn result(self) -> PyResult<Buffer> {
        let mut bytes = Buffer::zeroed(self.shape.result.size)?;
        // SAFETY: the handler is running, and the buffer has the size of the result.
        located(unsafe { aspect_getReturnValue(self.raw(), bytes.as_mut_ptr().cast()) })?;
        Ok(bytes)
    }

    /// # Safety
    /// The bytes must start with a value of the result's type.
    pub unsafe fn set_result(self, bytes: &[u8]) -> PyResult<()> {
        // SAFETY: the handler is running, and the value has the type.
        located(unsafe { aspect_setReturnValue(self.raw(), bytes.as_ptr().cast()) })
    }

    #[inline(always)]
    pub fn family(self) -> Option<Family> {
        let Shape { message, result, .. } = self.shape;
        message.family(result, false)?;
        // SAFETY: a receiver that is not nil is alive.
        message.family(result, self.receiver().is_some_and(|it| unsafe { it.as_class() }.is_some()))
    }

    pub fn describe(self) -> String {
        let mut line = [0u8; 1024];
        // SAFETY: the handler is running, and the buffer has that size.
        unsafe { aspect_describeCall(self.raw(), line.as_mut_ptr().cast(), line.len()) };
        CStr::from_bytes_until_nul(&line).unwrap_or_default().to_string_lossy().into()
    }
}
