//! x86-64, System V. Between a call and its callee only r10 and r11 are free: rax counts the vector
//! arguments of a variadic call. A send jumps to an IMP with its cache entry in r11.

mod convention;
mod detour;
mod frame;
mod hook;
mod layer;
mod relay;
mod return_site;
mod send;
mod stub;
mod thread;
mod throw;
mod trampoline;
mod wide;

pub use convention::*;
pub(crate) use detour::*;
pub use frame::Frame;
pub(crate) use hook::*;
pub(crate) use layer::*;
pub use relay::*;
pub use return_site::*;
pub(crate) use send::*;
pub(crate) use stub::*;
pub use thread::*;
pub(crate) use throw::*;
pub use trampoline::*;
pub use wide::*;

/// Whether a large struct travels as a pointer to a copy.
pub const PASSES_ARGUMENTS_INDIRECTLY: bool = false;

/// Whether the address of a result in memory takes the place of the first argument.
pub const RESULT_ADDRESS_SHIFTS_ARGUMENTS: bool = true;

/// Starts to bring the memory into the CPU's cache. Any address will do.
#[inline]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: the instruction is a hint, which cannot fault.
    unsafe {
        std::arch::asm!("prefetcht0 [{}]", in(reg) address.addr(), options(nomem, nostack, preserves_flags));
    }
}
