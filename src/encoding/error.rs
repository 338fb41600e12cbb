//! Why an encoding was refused.

use super::{MAX_DEPTH, MAX_LENGTH};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad type encoding at offset {offset}: {reason}")]
pub struct Error {
    /// Where in the encoding the fault is, in bytes.
    pub offset: usize,
    pub(super) reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Reason {
    #[error("it is longer than {MAX_LENGTH} bytes")]
    TooLong,
    #[error("it is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("the type's size overflows")]
    TooLarge,
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("expected '{}'", char::from(*.0))]
    ExpectedByte(u8),
    #[error("'{}' is not a type", .0.escape_ascii())]
    NotAType(u8),
    #[error("the bit-field is wider than its type")]
    WideBitField,
    #[error("the vector's size, alignment and element do not agree")]
    BadVector,
    #[error("the type is passed by value, but its layout is not given")]
    UnknownLayout,
    #[error("{0} cannot be passed here")]
    NotPassable(&'static str),
    #[error("a type is missing (clang writes nothing for a vector)")]
    MissingType,
    #[error(
        "the type is recorded as {recorded} bytes, but reads as {described} \
         (it is packed, or holds something that has no encoding)"
    )]
    SizeMismatch { recorded: usize, described: usize },
}

impl Error {
    /// Whether the encoding is well formed, and only fails to say how a value is laid out.
    pub(crate) fn is_about_layout(&self) -> bool {
        use Reason::*;
        matches!(self.reason, UnknownLayout | MissingType | SizeMismatch { .. })
    }
}

impl Reason {
    pub(super) fn at(self, offset: usize) -> Error {
        Error { offset, reason: self }
    }
}
