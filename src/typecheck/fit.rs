//! Whether a value of one type can stand for a value of another.
//!
//! Names, qualifiers and signedness do not count, since they do not change where the bytes are.

use std::ffi::CStr;

use crate::encoding::{self, Kind, Type};
use crate::invocation::{Signature, Slot};

/// The result or an argument of a signature.
#[derive(Clone, Copy)]
pub struct Value {
    pub ty: &'static Type,
    pub text: &'static CStr,
}

impl Value {
    pub fn result(signature: &'static Signature) -> Value {
        Value { ty: &signature.types.result.ty, text: &signature.result.encoding }
    }

    pub fn at(signature: &'static Signature, slot: Slot) -> Option<Value> {
        let Slot::Argument(index) = slot else { return Some(Value::result(signature)) };
        let ty = &signature.types.arguments.get(index)?.ty;
        Some(Value { ty, text: &signature.arguments.get(index)?.encoding })
    }

    /// The arguments after `_cmd` that both signatures have, each with its index.
    pub fn argument_pairs(
        one: &'static Signature,
        other: &'static Signature,
    ) -> impl Iterator<Item = (usize, Value, Value)> {
        (2..).map_while(move |index| {
            let slot = Slot::Argument(index);
            Some((index, Value::at(one, slot)?, Value::at(other, slot)?))
        })
    }

    pub fn is_integer(self) -> bool {
        matches!(self.ty.kind, Kind::Integer { .. } | Kind::Bool)
    }

    /// The encoding of what a pointer points at, with no qualifiers.
    fn pointee(self) -> Option<&'static [u8]> {
        let unqualified = |text: &'static [u8]| {
            &text[text.iter().take_while(|byte| b"rnNoORV".contains(byte)).count()..]
        };
        match unqualified(self.text.to_bytes()) {
            b"*" => Some(b"c"),
            [b'^', pointee @ ..] => Some(unqualified(pointee)),
            _ => None,
        }
    }

    /// As C would write it, and then as it is encoded.
    pub fn name(self) -> String {
        let declared = match self.text.to_bytes() {
            // The macros write this for any pointer that they cannot describe.
            b"^?" => b"a pointer".to_vec(),
            text => encoding::declare(text, b"").unwrap_or_default(),
        };
        format!("{} ({})", String::from_utf8_lossy(&declared), self.text.to_string_lossy())
    }

    pub fn fits(self, other: Value) -> bool {
        if self.text == other.text {
            return true;
        }
        if self.ty.is_pointer() && other.ty.is_pointer() {
            return self.points_like(other);
        }
        let is_record = |it: Value| matches!(it.ty.kind, Kind::Struct(_) | Kind::Union(_));
        is_record(self) == is_record(other) && self.ty.same_layout(other.ty)
    }

    fn points_like(self, other: Value) -> bool {
        // C converts `void *` to any pointer, and its nil is one.
        if [self, other].iter().any(|it| it.pointee() == Some(b"v")) {
            return true;
        }
        if [self, other].iter().any(|it| it.ty.is_object() || it.ty.kind == Kind::Selector) {
            let is_either = |kind| self.ty.kind == kind || other.ty.kind == kind;
            // GCC writes a block as a pointer to a struct.
            let is_block = is_either(Kind::Block)
                && [self, other]
                    .iter()
                    .any(|it| it.pointee().is_some_and(|it| it.starts_with(b"{")));
            let are_objects = self.ty.is_object() && other.ty.is_object();
            return are_objects || is_block || self.ty.kind == other.ty.kind;
        }
        // A method that writes a `long` through a pointer to an `int` overwrites its neighbour.
        let pointee = |it: Value| {
            let (ty, _) = encoding::parse_type(it.pointee()?).ok()?;
            Some(ty).filter(|ty| ty.size > 0 && !matches!(ty.kind, Kind::Array { .. }))
        };
        match (pointee(self), pointee(other)) {
            (Some(one), Some(two)) => one.is_pointer() && two.is_pointer() || one.same_layout(&two),
            _ => true,
        }
    }
}
