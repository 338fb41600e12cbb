//! The hooks that one message runs, in order. A chain never changes: a new one replaces it.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use super::kept::Room;
use super::options::{Options, Position};
use super::record::{Handler, Hook};
use crate::abi::{Class, Entry, Imp};
use crate::invocation::{Family, Signature};
use crate::selector::Selector;
use crate::sys::checkers;

/// A handler and its context. The stub reads this.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Callback {
    pub handler: Option<Handler>,
    pub context: *mut c_void,
}

// SAFETY: the context is the hook's, which any thread may use, or the hook itself.
unsafe impl Send for Callback {}
// SAFETY: handlers are documented to run on any thread, with their context.
unsafe impl Sync for Callback {}

pub struct Step {
    pub callback: Callback,
    hook: Arc<Hook>,
}

impl Step {
    fn new(hook: &Arc<Hook>) -> Step {
        Step { callback: hook.callback(), hook: Arc::clone(hook) }
    }

    pub fn runs_when_unwound(&self) -> bool {
        self.hook.options.intersects(Options::ALWAYS | Options::ON_UNWIND)
    }
}

/// Where a chain leads.
#[derive(Clone, Copy)]
pub struct End {
    /// The method, for a class's chain.
    pub method: Option<&'static Entry>,
    pub owner: Option<Class>,
    pub selector: Selector,
    pub signature: &'static Signature,
}

/// Whether the stub can run a chain by itself: one before and one after hook at most, or one
/// instead hook, round a method for which the call need own nothing and allocate nothing.
#[repr(u8)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortcut {
    No,
    Yes,
    /// Unless the call is an override's `super` send, or its result does not travel as encoded. Its
    /// stack arguments may need keeping.
    Perhaps,
    /// The chain is one instead hook, and the result a scalar.
    Instead,
}

pub struct Chain {
    /// The method that a class's chain leads to. A new override changes both which hooks are met
    /// and the method, and a call must not mix the old with the new.
    pub method: Option<&'static Entry>,
    pub first_before: Callback,
    pub first_after: Callback,
    pub shortcut: Shortcut,
    pub receiver_register: u8,
    /// Some after hook runs also for an exception that nothing else would catch.
    pub catches: bool,
    /// It is not to be run: the hooks of a superclass have changed, and the site needs a new chain.
    pub is_outdated: bool,
    /// How many arguments the after blocks name, if any of those is an object; otherwise zero.
    pub named_after: u32,
    pub before: Box<[Step]>,
    pub instead: Box<[Step]>,
    pub after: Box<[Step]>,
    /// The class that had the method when the chain was made.
    pub owner: Option<Class>,
    pub selector: Selector,
    pub signature: &'static Signature,
    rare: Option<Box<Rare>>,
}

/// What few chains have. Each hooked object has chains of its own, so they are kept small.
#[derive(Default)]
struct Rare {
    for_super: Option<Chain>,
    zero_method: Option<(&'static Signature, Imp)>,
    paused: Vec<Arc<Hook>>,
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
        Chain { is_outdated: true, shortcut: Shortcut::No, ..Chain::of(Vec::new(), end) }
    }

    fn of(mut hooks: Vec<Arc<Hook>>, end: End) -> Chain {
        let paused: Vec<_> = hooks.extract_if(.., |hook| hook.is_paused()).collect();
        let any_has = |option| hooks.iter().any(|hook| hook.options.contains(option));
        let for_super = any_has(Options::OVERRIDES).then(|| {
            let others = hooks.iter().filter(|hook| !hook.options.contains(Options::OVERRIDES));
            Chain::of(others.cloned().collect(), end)
        });
        let catches = any_has(Options::ALWAYS);
        let at = |position| hooks.iter().filter(move |hook| hook.options.position() == position);
        let named = at(Position::After).map(|hook| hook.named_arguments()).max().unwrap_or(0);
        let names_object = end.signature.objects_among(named).next().is_some();
        let [before, instead, after] = [Position::Before, Position::Instead, Position::After]
            .map(|position| Box::from_iter(at(position).map(Step::new)));
        let first = |steps: &[Step]| match steps.first() {
            Some(step) => step.callback,
            None => Callback { handler: None, context: ptr::null_mut() },
        };
        let mut chain = Chain {
            method: end.method,
            first_before: first(&before),
            first_after: first(&after),
            shortcut: Shortcut::No,
            receiver_register: end.signature.returning.receiver_register() as u8,
            catches,
            is_outdated: false,
            named_after: if names_object { named as u32 } else { 0 },
            before,
            instead,
            after,
            owner: end.owner,
            selector: end.selector,
            signature: end.signature,
            rare: (for_super.is_some() || !paused.is_empty())
                .then(|| Box::new(Rare { for_super, paused, zero_method: None })),
        };
        chain.shortcut = chain.best_shortcut();
        chain
    }

    fn best_shortcut(&self) -> Shortcut {
        let signature = self.signature;
        let needs_keeping = signature.plan.stack_size > size_of::<Room>() || self.named_after > 0;
        let is_bare = signature.wide_bytes == 0
            && Family::of(self.selector, signature, false) == Family::None
            && !checkers::walk_only_the_stack();
        let is_sure = self.for_super().is_none() && signature.returns_scalar();
        // The address of a result that the encoding hides would take one of x86-64's six registers.
        let words: usize = signature.arguments.iter().map(|it| it.size.div_ceil(8)).sum();
        let stays_in_registers = signature.fits_registers && words < 6;
        match (self.before.len(), self.instead.len(), self.after.len()) {
            _ if !is_bare => Shortcut::No,
            (_, _, 1) if needs_keeping => Shortcut::No,
            (0..=1, 0, 0) if is_sure => Shortcut::Yes,
            (0..=1, 0, 1) if is_sure && stays_in_registers => Shortcut::Yes,
            (0..=1, 0, 0..=1) => Shortcut::Perhaps,
            (0, 1, 0) if is_sure && !signature.plan.has_indirect_arguments() => Shortcut::Instead,
            _ => Shortcut::No,
        }
    }

    /// Whether any call that finds it is to run it whole.
    #[inline]
    pub fn is_for_every_call(&self) -> bool {
        !self.is_outdated && self.for_super().is_none()
    }

    pub fn set_zero_method(&mut self, signature: &'static Signature, imp: Imp) {
        self.rare.get_or_insert_default().zero_method = Some((signature, imp));
    }

    /// For an object's chain, what runs if the method is missing.
    #[inline]
    pub fn zero_method(&self) -> Option<(&'static Signature, Imp)> {
        self.rare.as_ref()?.zero_method
    }

    /// What runs in its place when an override's `super` send arrives, if that differs.
    #[inline]
    pub fn for_super(&self) -> Option<&Chain> {
        self.rare.as_ref()?.for_super.as_ref()
    }

    pub fn hooks(&self) -> impl Iterator<Item = &Arc<Hook>> {
        let paused = self.rare.iter().flat_map(|rare| &rare.paused);
        let steps = self.before.iter().chain(&self.instead).chain(&self.after);
        steps.map(|step| &step.hook).chain(paused)
    }
}
