//! The hooks of one object. They hang off the object, and its class is marked, once for each hook,
//! so that its sends look for them.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::fence;

use super::chain::Chain;
use super::record::Hook;
use super::station;
use crate::abi::{Class, Entry, Object};
use crate::memory::{Extra, instance};
use crate::model::{self, Locked};
use crate::selector::Selector;

pub struct ObjectHooks {
    marked: Class,
    chains: Box<[(Selector, Chain)]>,
}

impl ObjectHooks {
    fn new(marked: Class, mut hooks: Vec<Arc<Hook>>) -> Option<ObjectHooks> {
        hooks.sort_by_key(|hook| hook.selector.key().as_ptr());
        let groups = hooks.chunk_by(|a, b| a.selector == b.selector);
        let mut chains = Vec::with_capacity(groups.clone().count());
        chains.extend(
            groups.filter_map(|group| Some((group[0].selector, Chain::new(group.to_vec())?))),
        );
        (!hooks.is_empty()).then(|| ObjectHooks { marked, chains: chains.into() })
    }

    #[inline(always)]
    pub fn chain(&self, key: *const Entry) -> Option<&Chain> {
        if let [(selector, chain)] = &*self.chains {
            return std::ptr::eq(selector.key(), key).then_some(chain);
        }
        let found = self.chains.binary_search_by_key(&key, |(selector, _)| selector.key());
        found.ok().map(|index| &self.chains[index].1)
    }
}

/// The class that is marked for the object, and the object's hooks.
fn current(_: &mut Locked, extra: &Extra) -> Option<(Class, Vec<Arc<Hook>>)> {
    // SAFETY: the current version is retired only under the lock.
    let own = unsafe { extra.hooks.peek() }?;
    Some((own.marked, own.chains.iter().flat_map(|(_, chain)| chain.hooks()).cloned().collect()))
}

pub fn hooks_of(lock: &mut Locked, object: Object) -> Vec<Arc<Hook>> {
    Extra::find(object)
        .and_then(|extra| current(lock, extra))
        .map(|(_, hooks)| hooks)
        .unwrap_or_default()
}

/// Replaces the object's hooks and gives it `class`. The new marks come first and the old ones go
/// last, so a send meanwhile finds the hooks by either class. Gives the old class back.
fn publish(
    lock: &mut Locked,
    object: Object,
    class: Class,
    hooks: Vec<Arc<Hook>>,
    moves: Moves,
) -> Class {
    let (extra, was) = (Extra::of(object), object.class());
    let old = current(lock, extra);
    hooks.iter().for_each(|hook| station::mark(lock, class, hook));
    lock.retire(extra.hooks.replace(ObjectHooks::new(class, hooks)));
    instance::inherit_storage(was, class);
    match moves {
        Moves::Always => object.isa().store(class.as_ptr(), SeqCst),
        Moves::From(from) if from != class => {
            let _ = object.isa().compare_exchange(from.as_ptr(), class.as_ptr(), SeqCst, SeqCst);
        }
        Moves::From(_) => {}
    }
    if let Some((marked, hooks)) = old {
        hooks.iter().for_each(|hook| station::unmark(lock, marked, hook));
    }
    was
}

#[derive(Clone, Copy)]
enum Moves {
    Always,
    /// Unless someone has given the object another class meanwhile.
    From(Class),
}

/// Adds a hook to an object of class `from`, which moves to `to`.
pub fn add(lock: &mut Locked, object: Object, (from, to): (Class, Class), hook: &Arc<Hook>) {
    let mut hooks = hooks_of(lock, object);
    hooks.push(Arc::clone(hook));
    publish(lock, object, to, hooks.clone(), Moves::From(from));
    // `object_setClass` takes no lock for an object that it finds unhooked.
    fence(SeqCst);
    let class = object.class();
    if class != to {
        publish(lock, object, class, hooks, Moves::From(class));
    }
}

pub fn remove(lock: &mut Locked, object: Object, hook: &Hook) {
    let (mut hooks, class) = (hooks_of(lock, object), object.class());
    hooks.retain(|other| other.token != hook.token);
    let next = if hooks.is_empty() { class.visible() } else { class };
    publish(lock, object, next, hooks, Moves::From(class));
}

/// `object_setClass` for an object that has hooks.
pub fn set_hooked_class(object: Object, class: Class) -> Class {
    let lock = &mut model::lock();
    let hooks = hooks_of(lock, object);
    publish(lock, object, class, hooks, Moves::Always)
}

pub fn object_died(extra: &Extra) {
    let lock = &mut model::lock();
    let Some((marked, hooks)) = current(lock, extra) else { return };
    lock.retire(extra.hooks.replace(None));
    for hook in &hooks {
        station::unmark(lock, marked, hook);
        Hook::unregister(lock, hook.token);
    }
}
