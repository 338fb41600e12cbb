//! Base's `NSMethodSignature`, to and from an encoding.

use std::ffi::{CStr, CString};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::wrapper;
use crate::abi::{Class, Id, Object, Text};
use crate::dispatch::send;
use crate::encoding::{self, Kind, MethodTypes, Type};
use crate::invocation::Signature;
use crate::model::registry;
use crate::selector::{Selector, known};
use crate::sys::names::{NameTable, Named};
use crate::sys::{Result, refuse};

struct Made {
    types: Box<CStr>,
    object: Object,
}

impl Named for Made {
    fn name(&self) -> Text {
        // SAFETY: a record in the table is never freed.
        unsafe { Text::borrow(&self.types) }
    }
}

/// They are kept, so that a hook on `dealloc` can ask for one without causing another death.
static MADE: NameTable<Made> = NameTable::new();

/// Set once the methods of Base's class are the runtime's.
static TAKES_ANY_TYPE: AtomicBool = AtomicBool::new(false);

pub fn accept_any_type() {
    TAKES_ANY_TYPE.store(true, Release);
}

pub fn class() -> Option<Class> {
    wrapper::base().and_then(|_| registry::find(Text::new(c"NSMethodSignature")))
}

/// Base's parser crashes on some of these, and gives a wrong size for the rest.
fn is_beyond_base(ty: &Type) -> bool {
    match &ty.kind {
        Kind::Float => ![4, 8].contains(&ty.size),
        Kind::Integer { .. } => ty.size > 8,
        Kind::Union(fields) => fields.iter().all(|field| field.ty.size < ty.size),
        Kind::Vector(_) | Kind::Atomic(_) | Kind::BitField { .. } | Kind::Unknown => true,
        _ => false,
    }
}

pub fn require_known_to_base(signature: &Signature) -> Result<()> {
    let MethodTypes { result, arguments } = &signature.types;
    if arguments.iter().chain([result]).any(|it| it.ty.contains(&is_beyond_base)) {
        refuse!("GNUstep Base cannot read the encoding {}", signature.text());
    }
    Ok(())
}

/// The signature lives for ever.
pub fn with_types(types: Text) -> Result<Object> {
    if let Some(made) = MADE.find(types) {
        return Ok(made.object);
    }
    let known_to_base = require_known_to_base(Signature::intern(types)?);
    let is_known = known_to_base.is_ok();
    if !TAKES_ANY_TYPE.load(Acquire) {
        known_to_base?;
    }
    let Some(class) = class() else { refuse!("GNUstep Base has no NSMethodSignature") };
    let plain = CString::new(encoding::plain_method_types(types.bytes())).unwrap_or_default();
    // The class method would autorelease it, and the thread may have no pool.
    // SAFETY: both methods return an owned object, and the second takes a C string, which it copies.
    let object = unsafe {
        let blank: Id = send(class.into(), known::ALLOC, ());
        let initializer = Selector::named(c"_initWithObjCTypes:");
        let new = blank.and_then(|it| send::<Id>(it, initializer, (plain.as_ptr(),)));
        let Some(new) = new else { refuse!("GNUstep Base cannot read the encoding {types}") };
        // Base fills in the rest on first use, with no lock.
        if is_known {
            send::<usize>(new, Selector::named(c"methodInfo"), ());
        }
        new
    };
    // A thread that loses a race leaves its own unreleased.
    Ok(MADE
        .intern(types, || Box::leak(Box::new(Made { types: types.c_str().into(), object })))
        .object)
}

pub fn types(signature: Object) -> Option<Text> {
    if !signature.class().inherits_from(class()?) {
        return None;
    }
    // SAFETY: `methodType` takes no arguments and returns a C string.
    unsafe { send(signature, known::METHOD_TYPE, ()) }
}
