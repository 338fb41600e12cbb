//! One installed hook. The chains that include it share it, and the last to go releases its context.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::Call;
use super::block::BlockHandler;
use super::chain::Callback;
use super::options::{Options, Position};
use super::reentry::Inside;
use crate::abi::{Class, Object};
use crate::invocation::Signature;
use crate::memory::UnderLock;
use crate::model::{Guarded, Locked};
use crate::pattern::Pattern;
use crate::selector::Selector;
use crate::sys::{HASHER, Map};

pub type Handler = unsafe extern "C-unwind" fn(info: *mut Call, context: *mut c_void);
pub type Release = unsafe extern "C-unwind" fn(context: *mut c_void);

#[derive(Clone, Copy)]
pub enum Target {
    Class(Class),
    Object(Object),
}

/// What is hooked. The signature is the method's, when the hook was installed.
pub enum Scope {
    Class(Class, Selector, &'static Signature),
    Object(Object, Selector, &'static Signature),
    Matching(Box<Pattern>),
}

pub enum Action {
    Function { handler: Handler, context: *mut c_void, release: Option<Release> },
    Block(BlockHandler),
}

pub struct Hook {
    /// Tokens rise, so they also give the order of installation.
    pub token: u64,
    pub options: Options,
    action: Action,
    has_run: AtomicBool,
    /// Changes under the runtime lock. Calls do not read it: a paused hook is not among their steps.
    is_paused: AtomicBool,
    /// The runtime made it to serve another hook, and does not list it.
    pub is_companion: bool,
    pub scope: Scope,
}

// SAFETY: the API tells callers that a handler and its release run on any thread.
unsafe impl Send for Hook {}
// SAFETY: the API tells callers that a handler runs on several threads at once.
unsafe impl Sync for Hook {}

struct Tokens {
    last: u64,
    installed: Map<u64, Arc<Hook>>,
}

static TOKENS: Guarded<Tokens> =
    Guarded::new(Tokens { last: 0, installed: Map::with_hasher(HASHER) });

impl Hook {
    fn new(
        token: u64,
        scope: Scope,
        options: Options,
        action: Action,
        is_companion: bool,
    ) -> Arc<Hook> {
        let [has_run, is_paused] = Default::default();
        Arc::new(Hook { token, options, action, has_run, is_paused, is_companion, scope })
    }

    /// Nothing may fail after this.
    pub fn register(
        lock: &mut Locked,
        scope: Scope,
        options: Options,
        action: Action,
    ) -> Arc<Hook> {
        let tokens = TOKENS.open(lock);
        tokens.last += 1;
        let hook = Hook::new(tokens.last, scope, options, action, false);
        tokens.installed.insert(hook.token, Arc::clone(&hook));
        hook
    }

    /// An after hook that goes with this one.
    pub fn companion(&self, scope: Scope, action: Action) -> Arc<Hook> {
        Hook::new(self.token, scope, Options::empty(), action, true)
    }

    pub fn find(lock: &mut Locked, token: u64) -> Option<Arc<Hook>> {
        TOKENS.open(lock).installed.get(&token).cloned()
    }

    /// The hook lasts until the lock is released, so that its `release` does not run under that.
    pub fn unregister(lock: &mut Locked, token: u64) {
        let installed = &mut TOKENS.open(lock).installed;
        let hook = installed.remove(&token);
        if installed.capacity() > 64.max(installed.len() * 8) {
            installed.shrink_to(installed.len() * 2);
        }
        lock.retire(hook.map(Into::into));
    }

    /// The selector and the signature of a hook on one method.
    pub fn method(&self) -> Option<(Selector, &'static Signature)> {
        match self.scope {
            Scope::Class(_, selector, signature) | Scope::Object(_, selector, signature) => {
                Some((selector, signature))
            }
            Scope::Matching(_) => None,
        }
    }

    pub fn is_installed_on(&self, class: Class) -> bool {
        matches!(self.scope, Scope::Class(own, ..) if own == class)
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused.load(Relaxed)
    }

    pub fn set_paused(&self, _: &mut Locked, is_paused: bool) {
        self.is_paused.store(is_paused, Relaxed);
    }

    /// Whether sends must come to the hook's sites. It answers for an optional method even while
    /// it is paused.
    pub fn needs_sends(&self) -> bool {
        !self.is_paused() || self.options.contains(Options::OPTIONAL_METHOD)
    }

    /// What a chain calls. An ordinary function is called with nothing in between.
    pub fn callback(self: &Arc<Hook>) -> Callback {
        let own = Arc::as_ptr(self).cast_mut().cast();
        let (handler, context): (Handler, _) = match self.action {
            _ if self.options.contains(Options::NO_REENTRY) => (Hook::run_unless_inside, own),
            _ if self.options.contains(Options::AUTOMATIC_REMOVAL) => (Hook::run, own),
            Action::Function { .. } if self.options.contains(Options::OUTSIDE_LOCKS) => {
                (Hook::run_function_outside_locks, own)
            }
            Action::Function { handler, context, .. } => (handler, context),
            Action::Block(_) => (Hook::run, own),
        };
        Callback { handler: Some(handler), context }
    }

    /// How many of a call's arguments the handler has as its own parameters.
    pub fn named_arguments(&self) -> usize {
        match &self.action {
            Action::Function { .. } => 0,
            Action::Block(block) => block.argument_count(),
        }
    }

    #[inline(always)]
    unsafe extern "C-unwind" fn run(info: *mut Call, hook: *mut c_void) {
        // SAFETY: the chain that is running keeps the hook, and passes its own call.
        let (call, hook) = unsafe { (&*info, &*hook.cast::<Hook>()) };
        if hook.options.contains(Options::OUTSIDE_LOCKS) && UnderLock::is_now()
            || matches!(&hook.action, Action::Block(block) if !block.suits(call))
        {
            return hook.pass(call);
        }
        let is_due = !hook.options.contains(Options::AUTOMATIC_REMOVAL) || hook.take_only_run();
        match &hook.action {
            // SAFETY: the program installed this function with this context.
            Action::Function { handler, context, .. } if is_due => unsafe {
                handler(info, *context)
            },
            Action::Block(block) if is_due => block.run(call),
            _ => hook.pass(call),
        }
    }

    /// The part of `run` that a wildcard's or a tracer's hook needs. It ends in a jump.
    unsafe extern "C-unwind" fn run_function_outside_locks(info: *mut Call, hook: *mut c_void) {
        // SAFETY: the chain that is running keeps the hook, and passes its own call. The program
        // installed the function with this context.
        unsafe {
            let hook = &*hook.cast::<Hook>();
            match hook.action {
                Action::Function { handler, context, .. } if !UnderLock::is_now() => {
                    handler(info, context)
                }
                _ => hook.pass(&*info),
            }
        }
    }

    unsafe extern "C-unwind" fn run_unless_inside(info: *mut Call, context: *mut c_void) {
        struct Leaving<'a>(&'a Call);
        impl Drop for Leaving<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.inside.take().map(Inside::leave);
            }
        }
        // SAFETY: the chain that is running keeps the hook, and passes its own call.
        let (call, hook) = unsafe { (&*info, &*context.cast::<Hook>()) };
        let Some(inside) = Inside::enter(hook.token) else { return hook.pass(call) };
        call.inside.set(Some(inside));
        let _leaving = Leaving(call);
        // SAFETY: they are a running call and its hook.
        unsafe { Hook::run(info, context) }
    }

    /// Lets the call go on without this hook.
    #[inline(never)]
    fn pass(&self, call: &Call) {
        if self.options.position() == Position::Instead {
            call.invoke_original();
        }
    }

    /// Gives true to one caller alone, and removes the hook.
    #[cold]
    fn take_only_run(&self) -> bool {
        let is_first = !self.has_run.swap(true, Relaxed);
        if is_first {
            let _ = super::remove(self.token);
        }
        is_first
    }
}

impl Drop for Hook {
    fn drop(&mut self) {
        if let Action::Function { context, release: Some(release), .. } = self.action {
            // SAFETY: the program installed this function with this context.
            unsafe { release(context) };
        }
    }
}
