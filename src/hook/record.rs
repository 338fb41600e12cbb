//! One installed hook. The chains that include it share it, and the last to go releases its context.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::Call;
use super::block::BlockHandler;
use super::rules::{Options, Position};
use crate::abi::{Class, Object};
use crate::invocation::Signature;
use crate::model::{Guarded, Locked};
use crate::selector::Selector;
use crate::sys::{HASHER, Map};

pub type Handler = unsafe extern "C-unwind" fn(info: *mut Call, context: *mut c_void);
pub type Release = unsafe extern "C-unwind" fn(context: *mut c_void);

#[derive(Clone, Copy)]
pub enum Target {
    Class(Class),
    Object(Object),
}

pub enum Action {
    Function { handler: Handler, context: *mut c_void, release: Option<Release> },
    Block(BlockHandler),
}

pub struct Hook {
    /// Tokens rise, so they also give the order of installation.
    pub token: u64,
    pub target: Target,
    pub selector: Selector,
    pub options: Options,
    /// The method's, when the hook was installed.
    pub signature: &'static Signature,
    action: Action,
    has_run: AtomicBool,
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
    /// Nothing may fail after this.
    pub fn register(
        lock: &mut Locked,
        (target, selector, options): (Target, Selector, Options),
        signature: &'static Signature,
        action: Action,
    ) -> Arc<Hook> {
        let tokens = TOKENS.open(lock);
        tokens.last += 1;
        let (token, has_run) = (tokens.last, AtomicBool::new(false));
        let hook = Arc::new(Hook { token, target, selector, options, signature, action, has_run });
        tokens.installed.insert(token, Arc::clone(&hook));
        hook
    }

    pub fn is_installed(lock: &mut Locked, token: u64) -> bool {
        TOKENS.open(lock).installed.contains_key(&token)
    }

    /// A chain still shares the hook, so dropping the result runs no callback under the lock.
    pub fn unregister(lock: &mut Locked, token: u64) -> Option<Arc<Hook>> {
        let installed = &mut TOKENS.open(lock).installed;
        let hook = installed.remove(&token);
        if installed.capacity() > 64.max(installed.len() * 8) {
            installed.shrink_to(installed.len() * 2);
        }
        hook
    }

    /// What a chain calls. An ordinary function is called with nothing in between.
    pub fn entry_point(self: &Arc<Hook>) -> (Handler, *mut c_void) {
        match self.action {
            Action::Function { handler, context, .. } if !self.options.runs_once() => {
                (handler, context)
            }
            _ => (Hook::run, Arc::as_ptr(self).cast_mut().cast()),
        }
    }

    unsafe extern "C-unwind" fn run(info: *mut Call, hook: *mut c_void) {
        // SAFETY: the chain that is running keeps the hook, and passes its own call.
        let (call, hook) = unsafe { (&*info, &*hook.cast::<Hook>()) };
        let is_due = !hook.options.runs_once() || hook.take_only_run();
        match &hook.action {
            // SAFETY: the program installed this function with this context.
            Action::Function { handler, context, .. } if is_due => unsafe {
                handler(info, *context)
            },
            Action::Block(block) if is_due && block.suits(call.signature(), hook.signature) => {
                block.run(call)
            }
            _ if hook.options.position() == Position::Instead => call.invoke_original(),
            _ => {}
        }
    }

    /// Gives true to one caller alone, and removes the hook.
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
