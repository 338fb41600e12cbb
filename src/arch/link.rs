//! The way from a hooked call back to its caller, which is kept off the stack.

/// Starts as a frame pointer's record does, on both CPUs.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub frame_pointer: usize,
    pub return_address: usize,
    /// The caller's value of the register in which the stub keeps the return address.
    pub saved_register: usize,
}

/// The offset of a field of a call's record, from the record's `link`.
macro_rules! from_link {
    ($Call:ty, $($field:ident).+) => {
        std::mem::offset_of!($Call, $($field).+) - std::mem::offset_of!($Call, link)
    };
}

pub(crate) use from_link;
