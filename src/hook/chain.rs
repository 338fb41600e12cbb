//! The hooks that one message runs, in order. A chain never changes: a new one replaces it.

use std::ffi::c_void;
use std::sync::Arc;

use super::record::{Handler, Hook};
use super::rules::Position;

pub struct Step {
    pub handler: Handler,
    pub context: *mut c_void,
    hook: Arc<Hook>,
}

// SAFETY: the context is the hook's, or the hook itself.
unsafe impl Send for Step {}
// SAFETY: as above.
unsafe impl Sync for Step {}

pub struct Chain {
    pub before: Box<[Step]>,
    pub instead: Box<[Step]>,
    pub after: Box<[Step]>,
    pub is_variadic: bool,
}

impl Chain {
    /// Gives nothing for no hooks.
    pub fn new(mut hooks: Vec<Arc<Hook>>) -> Option<Chain> {
        hooks.sort_by_key(|hook| hook.token);
        let steps = |position| {
            let here = hooks.iter().filter(|hook| hook.options.position() == position);
            let mut steps = Vec::with_capacity(here.clone().count());
            steps.extend(here.map(|hook| {
                let (handler, context) = hook.entry_point();
                Step { handler, context, hook: Arc::clone(hook) }
            }));
            steps.into_boxed_slice()
        };
        (!hooks.is_empty()).then(|| Chain {
            before: steps(Position::Before),
            instead: steps(Position::Instead),
            after: steps(Position::After),
            is_variadic: hooks.iter().any(|hook| hook.options.is_variadic()),
        })
    }

    pub fn hooks(&self) -> impl Iterator<Item = &Arc<Hook>> {
        self.before.iter().chain(&self.instead).chain(&self.after).map(|step| &step.hook)
    }
}
