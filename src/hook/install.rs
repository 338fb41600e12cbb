//! Installing, removing and listing hooks. A hook that is refused leaves nothing behind.

use std::ffi::c_void;

use super::block::BlockHandler;
use super::record::{Action, Handler, Hook, Release, Target};
use super::rules::{self, Options, Position, Refusal, reject};
use super::{object, site_table, subclass};
use crate::abi::Sel;
use crate::block::Block;
use crate::invocation::Signature;
use crate::memory::death;
use crate::model;
use crate::selector::Selector;

/// What to hook, as the caller gave it.
pub struct Request {
    pub target: Option<Target>,
    pub selector: Option<Sel>,
    pub options: usize,
}

impl Request {
    pub fn with_function(
        self,
        handler: Option<Handler>,
        context: *mut c_void,
        release: Option<Release>,
    ) -> Result<u64, Refusal> {
        let Some(handler) = handler else { reject!(InvalidArgument, "the handler is NULL") };
        self.install(|_| Ok(Action::Function { handler, context, release }))
    }

    pub fn with_block(self, block: Option<Block>) -> Result<u64, Refusal> {
        let Some(block) = block else { reject!(InvalidArgument, "the block is NULL") };
        let block =
            block.checked().map_err(|reason| super::Code::InvalidArgument.because(reason))?;
        self.install(|method| BlockHandler::new(block, method).map(Action::Block))
    }

    fn install(
        self,
        action: impl FnOnce(&Signature) -> Result<Action, Refusal>,
    ) -> Result<u64, Refusal> {
        let Some(target) = self.target else { reject!(InvalidArgument, "the target is NULL") };
        let Some(name) = self.selector else { reject!(InvalidArgument, "the selector is NULL") };
        let (selector, options) = (name.canonical(), Options::new(self.options)?);
        let signature = rules::check(target, selector, options)?;
        // Declared before the lock, so that a refused block is released after it.
        let action = action(signature)?;
        let stays = matches!(target, Target::Object(object) if subclass::must_stay(object));

        let lock = &mut model::lock();
        let what = (target, selector, options);
        let hook = match target {
            Target::Class(class) => {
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
                let hook = Hook::register(lock, what, signature, action);
                site_table::add_class_hook(lock, class, &hook);
                hook
            }
            Target::Object(object) => {
                let from = object.class();
                let to = if stays { from } else { subclass::choose(lock, object, from)? };
                let hook = Hook::register(lock, what, signature, action);
                object::add(lock, object, (from, to), &hook);
                hook
            }
        };
        Ok(hook.token)
    }
}

pub fn remove(token: u64) -> Result<(), Refusal> {
    let lock = &mut model::lock();
    let Some(hook) = Hook::unregister(lock, token) else {
        reject!(
            RemoveObjectAlreadyDeallocated,
            "hook {token} is gone: it was removed, or its target died"
        );
    };
    match hook.target {
        Target::Class(class) => site_table::remove_class_hook(lock, class, &hook),
        Target::Object(object) => object::remove(lock, object, &hook),
    }
    Ok(())
}

pub fn is_installed(token: u64) -> bool {
    Hook::is_installed(&mut model::lock(), token)
}

/// The token, selector and options of each hook on the target itself, as installed.
pub fn list(target: Target) -> Vec<(u64, Selector, u32)> {
    let lock = &mut model::lock();
    let hooks = match target {
        Target::Class(class) => site_table::class_hooks(lock, class).cloned().collect(),
        Target::Object(object) => object::hooks_of(lock, object),
    };
    let mut list: Vec<_> = hooks.iter().map(|h| (h.token, h.selector, h.options.bits())).collect();
    list.sort_by_key(|&(token, ..)| token);
    list
}
