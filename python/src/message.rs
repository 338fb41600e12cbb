//! What is known of a selector: who owns its result, and which method it finds in each class.

use std::ffi::CStr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::guard;
use crate::roles::Roles;
use crate::runtime::{Class, Sel, c_string, catch};
use crate::table::Table;
use crate::types::{Kind, Signature, Type};
use crate::word::Word;

/// The method families, whose callers own the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Alloc,
    /// It also consumes its receiver.
    Init,
    /// `copy`, `mutableCopy` and `new`.
    Other,
}

pub struct Message {
    pub selector: Sel,
    pub name: String,
    pub roles: Option<Roles>,
    /// How often Python has changed a method of this name.
    revision: AtomicUsize,
    family: Option<Family>,
    /// A `char` that it returns is a number, and not a `BOOL`.
    returns_character: bool,
    /// The types of its block argument, if they have been declared.
    block_signature: Mutex<Option<&'static Signature>>,
    /// Is called before each send from Python, with the receiver and the arguments, and may refuse it.
    pub prelude: OnceLock<Py<PyAny>>,
    /// Is called after each send from Python, with the receiver, the arguments and the result.
    pub sequel: OnceLock<Py<PyAny>>,
    /// The classes that are known to have the method.
    found: Table<Class, &'static Route>,
    routes: Table<&'static CStr, &'static Route>,
}

/// How a message is sent to the methods that have some types.
pub struct Route {
    pub message: &'static Message,
    pub types: &'static CStr,
    /// Nothing if Python cannot call such a method.
    signature: Option<&'static Signature>,
    pub direct: Option<Direct>,
}

/// How many of each kind a direct send has, after the receiver and the selector.
pub const REGISTERS: usize = 4;

/// The plan of a send whose values are a few words, and which needs no invocation.
pub struct Direct {
    pub arguments: Vec<Word>,
    pub result: Word,
    pub is_owned: bool,
    pub may_be_truth: bool,
}

impl Direct {
    fn plan(message: &Message, signature: &Signature) -> Option<Direct> {
        let arguments: Vec<_> =
            signature.arguments[2..].iter().map(|it| it.word).collect::<Option<_>>()?;
        let doubles = arguments.iter().filter(|&&it| it == Word::Double).count();
        let family = message.family(signature.result, false);
        let fits = doubles.max(arguments.len() - doubles) <= REGISTERS;
        let is_simple = message.prelude.get().is_none()
            && message.sequel.get().is_none()
            && family.is_none_or(|it| it == Family::Other);
        (fits && is_simple).then_some(Direct {
            arguments,
            result: signature.result.word?,
            is_owned: family.is_some(),
            may_be_truth: message.may_be_truth(signature.result),
        })
    }
}

impl Route {
    pub fn signature(&self) -> PyResult<&'static Signature> {
        self.signature.map_or_else(|| Signature::of_method(self.types), Ok).map_err(|error| {
            PyTypeError::new_err(format!(
                "{} cannot be sent from Python: {error}",
                self.message.name
            ))
        })
    }
}

fn family_of(name: &str) -> Option<Family> {
    let families = [
        ("alloc", Family::Alloc),
        ("init", Family::Init),
        ("copy", Family::Other),
        ("mutableCopy", Family::Other),
        ("new", Family::Other),
    ];
    families.into_iter().find_map(|(word, family)| {
        let rest = name.trim_start_matches('_').strip_prefix(word)?;
        (!rest.starts_with(|next: char| next.is_ascii_lowercase())).then_some(family)
    })
}

impl Message {
    pub fn of(selector: Sel) -> &'static Message {
        static MESSAGES: Table<Sel, &Message> = Table::new();
        MESSAGES.get(&selector).unwrap_or_else(|| {
            let name = selector.name().to_string_lossy().into_owned();
            let first_word = name.split(':').next().unwrap_or_default().to_ascii_lowercase();
            let message = Message {
                selector,
                roles: Roles::of(&name),
                revision: AtomicUsize::new(0),
                family: family_of(&name),
                returns_character: ["charvalue", "char", "byte", "int8"]
                    .iter()
                    .any(|it| first_word.ends_with(it)),
                name,
                block_signature: Mutex::new(None),
                prelude: OnceLock::new(),
                sequel: OnceLock::new(),
                found: Table::new(),
                routes: Table::new(),
            };
            MESSAGES.offer(selector, Box::leak(message.into()))
        })
    }

    pub fn named(name: &str) -> PyResult<&'static Message> {
        Ok(Message::of(Sel::named(&c_string(name)?)))
    }

    #[inline(always)]
    pub fn revision(&self) -> usize {
        self.revision.load(Relaxed)
    }

    pub fn revise(&self) {
        self.revision.fetch_add(1, Relaxed);
    }

    /// Only a method that returns an object has a family, and a class has no initializer.
    pub fn family(&self, result: &Type, is_for_class: bool) -> Option<Family> {
        self.family.filter(|&it| result.is_object() && !(is_for_class && it == Family::Init))
    }

    /// An encoding does not tell `BOOL` from `char`, so this goes by the name.
    pub fn may_be_truth(&self, result: &Type) -> bool {
        result.size == 1 && matches!(result.kind, Kind::Integer { .. }) && !self.returns_character
    }

    pub fn as_truth(&self, result: &Type, bytes: &[u8]) -> Option<bool> {
        (self.may_be_truth(result) && bytes[0] <= 1).then(|| bytes[0] == 1)
    }

    /// Whether that argument, counted from the first colon, is by its name an `NSError **`.
    pub fn takes_error_at(&self, index: usize) -> bool {
        self.name.split(':').nth(index).is_some_and(|it| it == "error" || it.ends_with("Error"))
    }

    pub fn block_signature(&self) -> Option<&'static Signature> {
        *self.block_signature.lock().ok()?
    }

    pub fn declare_block(&self, signature: &'static Signature) {
        if let Ok(mut declared) = self.block_signature.lock() {
            *declared = Some(signature);
        }
    }

    fn route(&'static self, types: &'static CStr) -> &'static Route {
        self.routes.get(types).unwrap_or_else(|| {
            let signature = Signature::of_method(types).ok();
            let direct = signature.and_then(|signature| Direct::plan(self, signature));
            self.routes
                .offer(types, Box::leak(Route { message: self, types, signature, direct }.into()))
        })
    }

    /// For the method that a send to an instance of the class would run.
    pub fn find(&'static self, py: Python, class: Class) -> PyResult<Option<&'static Route>> {
        let look_up = || class.method(self.selector).map(|method| method.types());
        // The class has had the method, so this look-up runs no resolver and cannot block.
        if let Some(route) = self.found.get(&class)
            && catch(look_up).is_ok_and(|types| types == Some(route.types))
        {
            return Ok(Some(route));
        }
        Ok(guard::run(py, look_up)?.map(|types| self.found.set(class, self.route(types))))
    }
}

/// Gives a selector its prelude. It must not have been sent yet.
#[pyfunction]
pub fn precede(selector: &str, prelude: Py<PyAny>) -> PyResult<()> {
    _ = Message::named(selector)?.prelude.set(prelude);
    Ok(())
}

/// Gives a selector its sequel. It must not have been sent yet.
#[pyfunction]
pub fn follow(selector: &str, sequel: Py<PyAny>) -> PyResult<()> {
    _ = Message::named(selector)?.sequel.set(sequel);
    Ok(())
}
