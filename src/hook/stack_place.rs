//! Where a hooked call and its values are in memory, for a tool that watches it.

use super::Call;
use crate::arch::{Place, Route};

impl Call {
    /// The caller's, as it made the call.
    #[inline]
    pub(crate) fn stack_pointer(&self) -> usize {
        self.callers_stack().addr()
    }

    /// Whether a hooked method has made this call in its own place, and waits for the result.
    #[inline]
    pub(crate) fn is_tail_call(&self) -> bool {
        self.own_link.get().return_address != 0
    }

    /// Nothing for a value in registers. A wrong encoding may give any address.
    ///
    /// # Safety
    /// The place must be one of this call's.
    pub(crate) unsafe fn address_of(&self, place: &Place) -> Option<usize> {
        let address = match place.route {
            Route::Stack(offset) => self.stack().wrapping_add(offset),
            // SAFETY: the home is a word of this call's.
            Route::Indirect(home) => unsafe { self.frame().pointer_at(home).read() },
            Route::Integer { .. } | Route::Registers(_) => return None,
        };
        Some(address.expose_provenance())
    }
}
