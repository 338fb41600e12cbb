//! The work that all personality routines share.
//!
//! The unwinder calls a frame's personality routine to ask what the frame does about an exception:
//! once while it searches for a handler, and again while it runs the cleanups.

use super::lsda::{self, Landing};
use super::thrown::Thrown;
use super::unwinder::{
    Actions, CONTINUE_UNWIND, CallSite, Context, Exception, FATAL_PHASE1_ERROR, HANDLER_FOUND,
    Reason,
};
use crate::sys::fatal;

/// A compiler's personality routine. The frame must name it, and an unwinder must be given the result.
pub type Routine = unsafe fn(Visit) -> Reason;

#[derive(Clone, Copy)]
pub enum Visited {
    ByUnwinder(Context),
    /// The runtime's own search is asking. A routine that needs a context answers with an error.
    Known(CallSite),
}

/// The arguments of one call of a personality routine.
#[derive(Clone, Copy)]
pub struct Visit {
    pub actions: Actions,
    pub exception: Exception,
    pub frame: Visited,
}

impl Visit {
    pub fn new(actions: Actions, exception: Exception, context: Context) -> Visit {
        Visit { actions, exception, frame: Visited::ByUnwinder(context) }
    }

    pub fn site(self) -> CallSite {
        match self.frame {
            Visited::ByUnwinder(context) => context.site(),
            Visited::Known(site) => site,
        }
    }

    /// Whether the unwinder asks for any of these actions.
    pub fn is(self, actions: Actions) -> bool {
        self.actions.intersects(actions)
    }

    /// Answers the unwinder from the frame's table. `catches` tells whether a clause for a
    /// type catches the exception, and gets `None` for a clause that catches everything. `enter`
    /// runs just before a handler is entered, and may delete the exception.
    ///
    /// # Safety
    /// The types in the frame's table must be `T`s or null. `enter` must return the value that
    /// a handler's landing pad expects. The result must be returned to the unwinder.
    pub unsafe fn answer<T>(
        self,
        mut catches: impl FnMut(Option<T>) -> bool,
        enter: impl FnOnce() -> usize,
    ) -> Reason {
        let may_catch = self.is(Actions::SEARCH | Actions::HANDLER_FRAME | Actions::FORCED);
        // SAFETY: a compiler wrote the table, and the caller guarantees the form of its types.
        let landing = unsafe { lsda::landing(self.site(), |ty| may_catch && catches(ty)) };
        let landing = landing.unwrap_or_else(|error| {
            fatal(format_args!("bad exception table at {:#x}: {error}", self.site().address))
        });
        let (pad, value, filter) = match landing {
            Landing::Handler { .. } if self.is(Actions::SEARCH) => return self.found(),
            Landing::Handler { pad, filter } => (pad, enter(), filter),
            _ if self.is(Actions::HANDLER_FRAME) => handler_lost(),
            Landing::Cleanup { pad } if !self.is(Actions::SEARCH) => {
                (pad, self.exception.address(), 0)
            }
            _ => return CONTINUE_UNWIND,
        };
        let Visited::ByUnwinder(context) = self.frame else { return FATAL_PHASE1_ERROR };
        // SAFETY: the pad and the filter are from the frame's own table. A cleanup expects the
        // exception, and a handler expects what `enter` returned.
        unsafe { context.land(pad, value, filter) }
    }

    fn found(self) -> Reason {
        if let Some(thrown) = Thrown::of(&self.exception) {
            thrown.has_objc_handler.set(true);
        }
        HANDLER_FOUND
    }

    /// Retains the thrown object if `reason` says that a handler was found, and returns `reason`.
    /// This is for handlers that report their end, which is when the object is released.
    pub fn retain_object_if_found(self, reason: Reason) -> Reason {
        if let Some(thrown) = Thrown::of(&self.exception).filter(|_| reason == HANDLER_FOUND) {
            thrown.has_objc_handler.set(true);
            thrown.retain_object();
        }
        reason
    }
}

/// Aborts because the frame that the search chose no longer catches the exception.
pub fn handler_lost() -> ! {
    fatal("the exception matcher changed its mind")
}
