//! The hooks that one message runs, in order. A chain never changes: a new one replaces it.

use std::ffi::c_void;
use std::sync::Arc;

use super::options::{Options, Position};
use super::record::{Handler, Hook, Scope};
use crate::abi::{Class, Entry, Imp};
use crate::encoding::Kind;
use crate::invocation::Signature;

pub struct Step {
    pub handler: Handler,
    pub context: *mut c_void,
    hook: Arc<Hook>,
}

impl Step {
    pub fn runs_always(&self) -> bool {
        self.hook.options.contains(Options::ALWAYS)
    }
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

/// Where a chain leads.
#[derive(Clone, Copy)]
pub struct End {
    /// The method, for a class's chain.
    pub method: Option<&'static Entry>,
    pub owner: Option<Class>,
    pub signature: &'static Signature,
}

/// The shortest way in which a call that has no other chain can run this one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Path {
    /// It has only before and after hooks.
    Simple,
    /// It would be simple, but for instead hooks or a variadic method.
    Ordinary,
    /// It would be simple, but for `catches`, `for_super` or `stand_in`.
    NearlySimple,
    General,
    /// It is not to be run: the hooks of a superclass have changed, and the site needs a new chain.
    Outdated,
}

pub struct Chain {
    /// The method that a class's chain leads to. A new override changes both which hooks are met
    /// and the method, and a call must not mix the old with the new.
    pub method: Option<&'static Entry>,
    pub before: Steps,
    pub instead: Box<[Step]>,
    pub after: Steps,
    pub is_variadic: bool,
    /// Some after hook runs also when an exception passes.
    pub catches: bool,
    pub path: Path,
    /// The class that had the method when the chain was made.
    pub owner: Option<Class>,
    rare: Option<Box<Rare>>,
}

/// What few chains have. Each hooked object has chains of its own, so they are kept small.
#[derive(Default)]
struct Rare {
    for_super: Option<Chain>,
    stand_in: Option<(&'static Signature, Imp)>,
    paused: Vec<Arc<Hook>>,
}

/// Whoever hooks methods that they have not named cannot say which are variadic. Nearly all of those
/// end in a format or in the first of a list of objects.
fn may_be_variadic(hook: &Hook, signature: &Signature) -> bool {
    let last = signature.types.arguments.iter().skip(2).next_back().map(|it| &it.ty.kind);
    hook.options.contains(Options::VARIADIC)
        || matches!(&hook.scope, Scope::Matching(pattern) if !pattern.names_one_selector())
            && matches!(last, Some(Kind::Object | Kind::CString))
}

impl Chain {
    /// Gives nothing for no hooks. A hook that is listed twice runs once.
    pub fn new(mut hooks: Vec<Arc<Hook>>, end: End) -> Option<Chain> {
        hooks.sort_by_key(|hook| hook.token);
        hooks.dedup_by(|a, b| Arc::ptr_eq(a, b));
        (!hooks.is_empty()).then(|| Chain::of(hooks, end))
    }

    /// A chain that has no hooks, and so keeps none alive.
    pub fn outdated(end: End) -> Chain {
        Chain { path: Path::Outdated, ..Chain::of(Vec::new(), end) }
    }

    fn of(mut hooks: Vec<Arc<Hook>>, end: End) -> Chain {
        let paused: Vec<_> = hooks.extract_if(.., |hook| hook.is_paused()).collect();
        let any_has = |option| hooks.iter().any(|hook| hook.options.contains(option));
        let for_super = any_has(Options::OVERRIDES).then(|| {
            let others = hooks.iter().filter(|hook| !hook.options.contains(Options::OVERRIDES));
            Chain::of(others.cloned().collect(), end)
        });
        let is_variadic = hooks.iter().any(|hook| may_be_variadic(hook, end.signature));
        let Steps { first, rest, .. } = Steps::new(&hooks, Position::Instead);
        let catches = any_has(Options::ALWAYS);
        let path = match (is_variadic || first.is_some(), catches || for_super.is_some()) {
            (false, false) => Path::Simple,
            (true, false) => Path::Ordinary,
            (false, true) => Path::NearlySimple,
            (true, true) => Path::General,
        };
        Chain {
            method: end.method,
            before: Steps::new(&hooks, Position::Before),
            instead: first.into_iter().chain(rest).collect(),
            after: Steps::new(&hooks, Position::After),
            is_variadic,
            catches,
            path,
            owner: end.owner,
            rare: (for_super.is_some() || !paused.is_empty())
                .then(|| Box::new(Rare { for_super, paused, stand_in: None })),
        }
    }

    pub fn set_stand_in(&mut self, signature: &'static Signature, imp: Imp) {
        self.rare.get_or_insert_default().stand_in = Some((signature, imp));
        self.path = match self.path {
            Path::Simple => Path::NearlySimple,
            Path::Ordinary => Path::General,
            other => other,
        };
    }

    /// For an object's chain, what runs if the method is missing.
    #[inline(always)]
    pub fn stand_in(&self) -> Option<(&'static Signature, Imp)> {
        self.rare.as_ref()?.stand_in
    }

    /// What runs in its place when an override's `super` send arrives, if that differs.
    #[inline(always)]
    pub fn for_super(&self) -> Option<&Chain> {
        self.rare.as_ref()?.for_super.as_ref()
    }

    pub fn hooks(&self) -> impl Iterator<Item = &Arc<Hook>> {
        let steps = self.before.iter().chain(&self.instead).chain(self.after.iter());
        steps.map(|step| &step.hook).chain(self.rare.iter().flat_map(|rare| &rare.paused))
    }
}
