//! The personality routines that compilers name. Only the unwinder calls them: no header has them.

use std::ffi::c_int;

use crate::exception::personality::{self, Visit};
use crate::exception::unwinder::{Actions, Context, Exception, FATAL_PHASE1_ERROR, Reason};

macro_rules! personalities {
    ($($symbol:ident => $routine:path,)+) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $symbol(
            version: c_int,
            actions: Actions,
            _class: u64,
            exception: Option<Exception>,
            context: Option<Context>,
        ) -> Reason {
            match (version, exception, context) {
                (1, Some(exception), Some(context)) => $routine(Visit { actions, exception, context }),
                _ => FATAL_PHASE1_ERROR,
            }
        }
    )+};
}

personalities! {
    __gnustep_objc_personality_v0 => personality::clang,
    __gnustep_objcxx_personality_v0 => personality::clang_cxx,
    __gnu_objc_personality_v0 => personality::gcc,
}
