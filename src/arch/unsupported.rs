//! Calls that have no plan, and the limits that hold on every CPU.

use crate::encoding::{Kind, Type};

/// The most bytes that the arguments in memory, or the result, may take. Both get copied to the
/// stack.
const MAX_BYTES: usize = 1 << 20;

/// The alignment of the stack at a call.
const MAX_ALIGN: usize = 16;

/// Why a well-formed signature cannot be called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unsupported(pub &'static str);

/// Refuses a type that no CPU can pass or return.
pub(super) fn check_type(ty: &Type) -> Result<(), Unsupported> {
    if ty.kind == Kind::Unknown {
        Err(Unsupported("the layout of a value is unknown"))
    } else if ty.align > MAX_ALIGN {
        Err(Unsupported("a value is aligned to more than 16 bytes"))
    } else if ty.size > MAX_BYTES {
        Err(Unsupported("a value is larger than 1 MiB"))
    } else {
        Ok(())
    }
}

/// Refuses a call whose arguments take this much memory, if that is too much.
pub(super) fn check_argument_bytes(bytes: usize) -> Result<(), Unsupported> {
    if bytes > MAX_BYTES { Err(Unsupported("the arguments are larger than 1 MiB")) } else { Ok(()) }
}
