//! The hooks that one message runs, in order. A chain never changes: a new one replaces it.

use std::ffi::c_void;
use std::sync::Arc;

use super::record::{Handler, Hook};
use super::rules::Position;
use crate::abi::Entry;

pub struct Step {
    pub handler: Handler,
    pub context: *mut c_void,
    hook: Arc<Hook>,
}

// SAFETY: the context is the hook's, which any thread may use, or the hook itself.
unsafe impl Send for Step {}
// SAFETY: handlers are documented to run on any thread, with their context.
unsafe impl Sync for Step {}

/// The hooks of one position. The first is stored in line: there is seldom a second, and each pointer
/// that a call must follow delays its handlers.
pub struct Steps {
    pub first: Option<Step>,
    /// A copy of its context, which can be loaded without testing for it.
    first_context: usize,
    pub rest: Box<[Step]>,
}

impl Steps {
    fn new(hooks: &[Arc<Hook>], position: Position) -> Steps {
        let mut steps =
            hooks.iter().filter(|hook| hook.options.position() == position).map(|hook| {
                let (handler, context) = hook.entry_point();
                Step { handler, context, hook: Arc::clone(hook) }
            });
        let first = steps.next();
        let first_context = first.as_ref().map_or(0, |step| step.context.expose_provenance());
        Steps { first, first_context, rest: steps.collect() }
    }

    #[inline(always)]
    pub fn first_context(&self) -> *mut c_void {
        std::ptr::with_exposed_provenance_mut(self.first_context)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Step> {
        self.first.iter().chain(&self.rest)
    }
}

pub struct Chain {
    /// The method that a class's chain leads to. A new override changes both which hooks are met
    /// and the method, and a call must not mix the old with the new.
    pub method: Option<&'static Entry>,
    pub before: Steps,
    pub instead: Box<[Step]>,
    pub after: Steps,
    pub is_variadic: bool,
    /// It is not to be run: the hooks of a superclass have changed, and the site needs a new chain.
    pub is_outdated: bool,
    /// It is neither variadic nor outdated, and has no instead hooks.
    pub is_simple: bool,
}

impl Chain {
    /// Gives nothing for no hooks.
    pub fn new(hooks: Vec<Arc<Hook>>) -> Option<Chain> {
        (!hooks.is_empty()).then(|| Chain::of(hooks))
    }

    /// A chain that only keeps these hooks alive.
    pub fn outdated(hooks: Vec<Arc<Hook>>) -> Chain {
        Chain { is_outdated: true, is_simple: false, ..Chain::of(hooks) }
    }

    fn of(mut hooks: Vec<Arc<Hook>>) -> Chain {
        hooks.sort_by_key(|hook| hook.token);
        let is_variadic = hooks.iter().any(|hook| hook.options.is_variadic());
        let Steps { first, rest, .. } = Steps::new(&hooks, Position::Instead);
        Chain {
            method: None,
            is_simple: !is_variadic && first.is_none(),
            before: Steps::new(&hooks, Position::Before),
            instead: first.into_iter().chain(rest).collect(),
            after: Steps::new(&hooks, Position::After),
            is_variadic,
            is_outdated: false,
        }
    }

    pub fn hooks(&self) -> impl Iterator<Item = &Arc<Hook>> {
        self.before.iter().chain(&self.instead).chain(self.after.iter()).map(|step| &step.hook)
    }
}
