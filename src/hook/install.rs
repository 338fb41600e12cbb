//! Installing, pausing, removing and listing hooks. A hook that is refused leaves nothing behind.

use std::ffi::c_void;
use std::sync::Arc;

use super::block::BlockHandler;
use super::options::{Options, Position};
use super::record::{Action, Handler, Hook, Release, Scope, Target};
use super::rules::{self, Code, Refusal, reject};
use super::{former, object, optional, site_table, spread, subclass};
use crate::abi::{Class, Sel, Text};
use crate::block::Block;
use crate::invocation::Signature;
use crate::memory::death;
use crate::model::{self, Locked};
use crate::pattern::Pattern;
use crate::selector::Selector;
use crate::sys::null_class;

/// What to hook, as the caller gave it.
pub struct Request {
    pub target: Option<Target>,
    pub selector: Option<Sel>,
    pub options: usize,
}

/// A handler, as the caller gave it.
pub struct Function {
    pub handler: Option<Handler>,
    pub context: *mut c_void,
    pub release: Option<Release>,
}

impl Function {
    fn action(self) -> Result<Action, Refusal> {
        let Function { handler, context, release } = self;
        let Some(handler) = handler else { reject!(InvalidArgument, "the handler is NULL") };
        Ok(Action::Function { handler, context, release })
    }
}

impl Request {
    pub fn with_function(self, function: Function) -> Result<u64, Refusal> {
        let action = function.action()?;
        self.install(|_| Ok(action))
    }

    pub fn with_block(self, block: Option<Block>) -> Result<u64, Refusal> {
        let Some(block) = block else { reject!(InvalidArgument, "the block is NULL") };
        let block = block.checked().map_err(|reason| Code::InvalidArgument.because(reason))?;
        self.install(|method| BlockHandler::new(block, method).map(Action::Block))
    }

    fn install(
        self,
        action: impl FnOnce(&'static Signature) -> Result<Action, Refusal>,
    ) -> Result<u64, Refusal> {
        let Some(target) = self.target else {
            reject!(InvalidArgument, "{}", null_class("target"))
        };
        let Some(name) = self.selector else { reject!(InvalidArgument, "the selector is NULL") };
        let (selector, options) = (name.canonical(), Options::new(self.options)?);
        let signature = rules::check(target, selector, options)?;
        // Declared before the lock, so that a refused block is released after it.
        let action = action(signature)?;
        let stays = matches!(target, Target::Object(object) if subclass::must_stay(object));

        let lock = &mut model::lock();
        match target {
            Target::Class(class) => {
                require_same_types(lock, class, selector, signature)?;
                if !options.allows_hierarchy()
                    && let Some(relative) = site_table::hooked_relative(lock, class, selector)
                {
                    reject!(
                        SelectorAlreadyHookedInClassHierarchy,
                        "{} is already hooked, in the same hierarchy as {class}",
                        relative.describe(selector)
                    );
                }
                if options.position() != Position::Before {
                    death::watch(lock, class);
                }
                let hook =
                    Hook::register(lock, Scope::Class(class, selector, signature), options, action);
                site_table::add_class_hook(lock, class, (selector, signature), &hook);
                spread::start(lock, &hook);
                Ok(hook.token)
            }
            Target::Object(object) => {
                let from = object.class();
                let stays = stays || object::has_hooks(object);
                let to = if stays { from } else { subclass::choose(lock, from)? };
                require_same_types(lock, to, selector, signature)?;
                let hook = Hook::register(
                    lock,
                    Scope::Object(object, selector, signature),
                    options,
                    action,
                );
                object::add(lock, object, (from, to), &hook);
                for companion in optional::companions(lock, &hook) {
                    object::add(lock, object, (to, to), &companion);
                }
                Ok(hook.token)
            }
        }
    }
}

/// Two proxies of one class may forward a selector with different types, but a site has only one.
fn require_same_types(
    lock: &mut Locked,
    class: Class,
    selector: Selector,
    signature: &Signature,
) -> Result<(), Refusal> {
    match site_table::signature_in_use(lock, class, selector) {
        Some(other) if !other.is_called_like(signature) => reject!(
            UnsupportedSignature,
            "{} has the types {}, but is already hooked with the types {}",
            class.visible().describe(selector),
            signature.text(),
            other.text()
        ),
        _ => Ok(()),
    }
}

pub fn install_matching(
    pattern: Option<Text>,
    options: usize,
    function: Function,
) -> Result<u64, Refusal> {
    let Some(text) = pattern else { reject!(InvalidArgument, "the pattern is NULL") };
    let pattern = Pattern::parse(text.bytes()).map_err(|e| Code::InvalidArgument.because(e))?;
    let (mut options, action) = (Options::new(options)?, function.action()?);
    if !pattern.names_one_selector() {
        options |= Options::OUTSIDE_LOCKS;
    }
    spread::prepare(options);
    let lock = &mut model::lock();
    let hook = Hook::register(lock, Scope::Matching(pattern.into()), options, action);
    spread::start(lock, &hook);
    Ok(hook.token)
}

fn installed(lock: &mut Locked, token: u64) -> Result<Arc<Hook>, Refusal> {
    let Some(hook) = Hook::find(lock, token) else {
        reject!(
            RemoveObjectAlreadyDeallocated,
            "hook {token} is gone: it was removed, or its target died"
        );
    };
    Ok(hook)
}

pub fn remove(token: u64) -> Result<(), Refusal> {
    let lock = &mut model::lock();
    let hook = installed(lock, token)?;
    take_away(lock, &hook);
    Ok(())
}

fn take_away(lock: &mut Locked, hook: &Hook) {
    Hook::unregister(lock, hook.token);
    spread::stop(lock, hook);
    match hook.scope {
        Scope::Class(class, selector, _) => {
            site_table::remove_class_hook(lock, class, selector, hook)
        }
        Scope::Object(object, ..) => object::remove(lock, object, hook),
        Scope::Matching(_) => {}
    }
}

pub fn set_enabled(token: u64, is_enabled: bool) -> Result<(), Refusal> {
    let lock = &mut model::lock();
    let hook = installed(lock, token)?;
    match hook.scope {
        _ if hook.is_paused() != is_enabled => {}
        Scope::Object(object, ..) => object::set_paused(lock, object, &hook, !is_enabled),
        Scope::Class(..) | Scope::Matching(_) => {
            hook.set_paused(lock, !is_enabled);
            if let Scope::Class(class, selector, _) = hook.scope {
                site_table::class_hooks_changed(lock, class, selector);
            }
            spread::refresh(lock, &hook);
        }
    }
    Ok(())
}

pub fn is_installed(token: u64) -> bool {
    let lock = &mut model::lock();
    Hook::find(lock, token).is_some()
}

/// The token, selector and options of each hook on the target itself, as installed.
pub fn list(target: Target) -> Vec<(u64, Selector, u32)> {
    let lock = &mut model::lock();
    let hooks = match target {
        Target::Class(class) => site_table::class_hooks(lock, class).cloned().collect(),
        Target::Object(object) => object::hooks_of(lock, object),
    };
    let describe = |hook: &Arc<Hook>| Some((hook.token, hook.method()?.0, hook.options.bits()));
    let mut list: Vec<_> =
        hooks.iter().filter(|it| !it.is_companion).filter_map(describe).collect();
    list.sort_by_key(|&(token, ..)| token);
    list
}

/// Follows the move of a class under another. The caller then empties its caches.
pub fn class_moved(lock: &mut Locked, class: Class) {
    class.subtree(lock).into_iter().for_each(|below| spread::withdraw_from(lock, below));
    site_table::rebind_sites(lock, class, None);
}

/// Ends the hooks of a class that is being disposed of, and frees its sites.
///
/// # Safety
/// No message may be sent to the class or its instances again.
pub unsafe fn class_disposed(lock: &mut Locked, class: Class) {
    spread::withdraw_from(lock, class);
    former::class_disposed(lock, class);
    for hook in Vec::from_iter(site_table::class_hooks(lock, class).cloned()) {
        take_away(lock, &hook);
    }
    // SAFETY: no message is sent to the class again.
    unsafe { site_table::free_sites(lock, class) }
}
