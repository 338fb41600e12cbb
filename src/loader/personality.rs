//! The personality routines that compilers name. Only the unwinder calls them: no header has them.

use std::ffi::c_int;

use super::{apple, clang, gcc};
use crate::exception::personality::{Routine, Visit};
use crate::exception::unwinder::{Actions, Context, Exception, FATAL_PHASE1_ERROR, Reason};

macro_rules! personalities {
    ($($symbol:ident => $routine:path,)+) => {
        /// The routine behind the symbol at this address.
        pub fn routine_at(address: usize) -> Option<Routine> {
            $(if address == $symbol as *const () as usize {
                return Some($routine);
            })+
            None
        }
        $(
        /// # Safety
        /// Only the unwinder may call this, for a frame whose compiler named this routine.
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $symbol(
            version: c_int,
            actions: Actions,
            _class: u64,
            exception: Option<Exception>,
            context: Option<Context>,
        ) -> Reason {
            match (version, exception, context) {
                // SAFETY: the unwinder is visiting a frame that names this routine, and gets the
                // result.
                (1, Some(exception), Some(context)) => unsafe {
                    $routine(Visit::new(actions, exception, context))
                },
                _ => FATAL_PHASE1_ERROR,
            }
        }
    )+};
}

personalities! {
    __objc_personality_v0 => apple::personality::objc,
    __gnustep_objc_personality_v0 => clang::personality::objc,
    __gnustep_objcxx_personality_v0 => clang::personality::objcxx,
    __gnu_objc_personality_v0 => gcc::personality::objc,
}
