//! Compares Rust's types with a method's.
//!
//! This is stricter than `typecheck` is with C's, where a sign or the kind of a pointer may differ.

use std::iter;

use super::class::with_text;
use super::error::{Error, Result, refuse};
use super::value::Travels;
use crate::encoding::{self, Kind, Type};
use crate::invocation::{Signature, Slot};
use crate::typecheck::Value;

/// What Rust does with a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Gives,
    Takes,
}

impl Role {
    fn opposite(self) -> Role {
        if self == Role::Gives { Role::Takes } else { Role::Gives }
    }
}

/// The signature of a method that returns `R`, and whose arguments `encode` writes.
pub(super) fn signature_of<R: Travels>(encode: fn(&mut String)) -> Result<&'static Signature> {
    let mut text = String::with_capacity(32);
    R::encode(&mut text);
    text.push_str("@:");
    encode(&mut text);
    with_text(&text, |text| Signature::intern(text).map_err(|error| Error::refusal(error.0)))
}

fn fits(ours: &Type, theirs: &Type, role: Role) -> bool {
    let takes = role == Role::Takes;
    (ours.size, ours.align) == (theirs.size, theirs.align)
        && match (&ours.kind, &theirs.kind) {
            // `BOOL` is a `char` of either sign, or a `bool`.
            (Kind::Bool, Kind::Integer { .. }) => true,
            (Kind::Integer { .. }, Kind::Bool) => takes,
            (Kind::Object, Kind::Class | Kind::Block) => takes,
            // A class is checked as it is taken.
            (Kind::Class, Kind::Object) => true,
            (Kind::Pointer, Kind::CString | Kind::Block) => true,
            (Kind::Array { element: ours, .. }, Kind::Array { element: theirs, .. }) => {
                fits(ours, theirs, role)
            }
            (Kind::Struct(ours), Kind::Struct(theirs)) => {
                ours.len() == theirs.len()
                    && iter::zip(ours, theirs).all(|(ours, theirs)| {
                        // Nothing counts the references in a struct, so they are only pointers.
                        let are_pointers = ours.ty.kind == Kind::Pointer && theirs.ty.is_pointer();
                        ours.offset == theirs.offset
                            && (are_pointers || fits(&ours.ty, &theirs.ty, role))
                    })
            }
            (ours, theirs) => ours == theirs,
        }
}

fn compare(
    ours: Value,
    theirs: Value,
    slot: Slot,
    role: Role,
    method: &dyn Fn() -> String,
) -> Result<()> {
    if fits(ours.ty, theirs.ty, role) {
        return Ok(());
    }
    let value = match slot {
        Slot::Result => "the result".into(),
        Slot::Argument(index) => format!("argument {}", index - 2),
    };
    refuse!("{value} of {} is {}, not {}", method(), in_c(theirs), in_c(ours))
}

/// A type as C declares it. Two structs may have one name, so those are left as encodings.
fn in_c(value: Value) -> String {
    let text = value.text.to_bytes();
    let declared = if text.contains(&b'{') { None } else { encoding::declare(text, b"").ok() };
    String::from_utf8_lossy(declared.as_deref().unwrap_or(text)).into()
}

/// `role` is what Rust does with the arguments.
pub(super) fn whole_call(
    ours: &'static Signature,
    theirs: &'static Signature,
    role: Role,
    method: &dyn Fn() -> String,
) -> Result<()> {
    let (count, wanted) = (ours.arguments.len(), theirs.arguments.len());
    if count != wanted {
        let (count, wanted) = (count - 2, wanted.saturating_sub(2));
        let plural = if wanted == 1 { "" } else { "s" };
        refuse!("{} takes {wanted} argument{plural}, not {count}", method());
    }
    for (index, ours, theirs) in Value::argument_pairs(ours, theirs) {
        compare(ours, theirs, Slot::Argument(index), role, method)?;
    }
    compare(Value::result(ours), Value::result(theirs), Slot::Result, role.opposite(), method)
}

pub(super) fn one_value<T: Travels>(
    theirs: &'static Signature,
    slot: Slot,
    role: Role,
    method: &dyn Fn() -> String,
) -> Result<()> {
    let Some(real) = Value::at(theirs, slot) else {
        refuse!("{} has {} arguments", method(), theirs.arguments.len().saturating_sub(2));
    };
    compare(Value::result(signature_of::<T>(|_| ())?), real, slot, role, method)
}
