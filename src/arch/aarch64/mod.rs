//! AArch64, AAPCS64. Between a call and its callee x9 to x17 are free. A send jumps to an IMP with
//! its cache entry in x9: a linker's veneers may overwrite x16 and x17. Indirect jumps go through
//! x17, which branch target identification accepts at the start of a function.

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

/// Whether a large struct travels as a pointer to a copy.
pub const PASSES_ARGUMENTS_INDIRECTLY: bool = true;

/// Whether the address of a result in memory takes the place of the first argument.
pub const RESULT_ADDRESS_SHIFTS_ARGUMENTS: bool = false;

/// Starts to bring the memory into the CPU's cache. Any address will do.
#[inline]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: the instruction is a hint, which cannot fault.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address.addr(), options(nomem, nostack, preserves_flags));
    }
}
