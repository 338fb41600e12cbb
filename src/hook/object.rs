//! The hooks of one object. They hang off the object, and its class is marked, once for each hook,
//! so that its sends look for them.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicPtr, fence};
use std::{iter, ptr};

use super::chain::Chain;
use super::record::Hook;
use super::station;
use crate::abi::{Class, ClassRecord, Entry, Object};
use crate::memory::{SideData, instance};
use crate::model::{self, Locked};
use crate::selector::Selector;
use crate::sys::hazard::Published;

/// Each selector's chain is published apart, so that a running call keeps no other's hooks alive.
struct Link {
    selector: Selector,
    chain: Published<Chain>,
    older: *mut Link,
}

/// Changes under the runtime lock. The list only grows, so a call walks it with no protection.
#[derive(Default)]
pub struct ObjectHooks {
    newest: AtomicPtr<Link>,
    /// The class that is marked for the object; null while it has no hooks.
    marked: AtomicPtr<ClassRecord>,
}

impl ObjectHooks {
    pub fn is_empty(&self) -> bool {
        self.marked.load(Acquire).is_null()
    }

    /// If so, a thread that has just removed the last hook may still be using the object, and its
    /// death must wait for the runtime lock.
    pub fn was_ever_used(&self) -> bool {
        !self.newest.load(Acquire).is_null()
    }

    #[inline(always)]
    fn links(&self) -> impl Iterator<Item = &Link> {
        // SAFETY: links are freed only with the list.
        unsafe { iter::successors(self.newest.load(Acquire).as_ref(), |link| link.older.as_ref()) }
    }

    #[inline(always)]
    pub fn chain(&self, key: *const Entry) -> Option<&Published<Chain>> {
        self.links().find(|link| ptr::eq(link.selector.key(), key)).map(|link| &link.chain)
    }

    fn open(&self, _: &mut Locked, selector: Selector) -> &Published<Chain> {
        self.chain(selector.key()).unwrap_or_else(|| {
            let older = self.newest.load(Relaxed);
            let link = Box::into_raw(Box::new(Link { selector, chain: Published::new(), older }));
            self.newest.store(link, Release);
            // SAFETY: the list now owns it.
            unsafe { &(*link).chain }
        })
    }

    /// The class that is marked for the object, and the object's hooks.
    fn current(&self, _: &mut Locked) -> Option<(Class, Vec<Arc<Hook>>)> {
        // SAFETY: a class outlives its instances, and a chain is retired only under the lock.
        unsafe {
            let marked = Class::from_ptr(self.marked.load(Relaxed))?;
            let chains = self.links().filter_map(|link| link.chain.peek());
            Some((marked, chains.flat_map(Chain::hooks).cloned().collect()))
        }
    }
}

impl Drop for ObjectHooks {
    fn drop(&mut self) {
        let mut next = *self.newest.get_mut();
        while !next.is_null() {
            // SAFETY: `open` leaked it, and `object_died` has emptied its chain.
            next = unsafe { Box::from_raw(next) }.older;
        }
    }
}

pub fn hooks_of(lock: &mut Locked, object: Object) -> Vec<Arc<Hook>> {
    SideData::find(object)
        .and_then(|extra| extra.hooks.current(lock))
        .map(|(_, hooks)| hooks)
        .unwrap_or_default()
}

/// Replaces the object's hooks, which differ at most in those of one selector, and gives it `class`.
/// The new marks come first and the old ones go last. Gives the old class back.
fn publish(
    lock: &mut Locked,
    object: Object,
    class: Class,
    hooks: &[Arc<Hook>],
    changed: Option<Selector>,
    moves: Moves,
) -> Class {
    let (extra, was) = (SideData::of(object), object.class());
    let old = extra.hooks.current(lock);
    hooks.iter().for_each(|hook| station::mark(lock, class, hook));
    if let Some(selector) = changed {
        let chain = Chain::new(hooks.iter().filter(|h| h.selector == selector).cloned().collect());
        let old_chain = extra.hooks.open(lock, selector).replace(chain);
        lock.retire(old_chain);
    }
    let marked = if hooks.is_empty() { ptr::null_mut() } else { class.as_ptr() };
    extra.hooks.marked.store(marked, Release);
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
    publish(lock, object, to, &hooks, Some(hook.selector), Moves::From(from));
    // `object_setClass` takes no lock for an object that it finds unhooked.
    fence(SeqCst);
    let class = object.class();
    if class != to {
        publish(lock, object, class, &hooks, None, Moves::From(class));
    }
}

pub fn remove(lock: &mut Locked, object: Object, hook: &Hook) {
    let (mut hooks, class) = (hooks_of(lock, object), object.class());
    hooks.retain(|other| other.token != hook.token);
    let next = if hooks.is_empty() { class.visible() } else { class };
    publish(lock, object, next, &hooks, Some(hook.selector), Moves::From(class));
}

/// `object_setClass` for an object that has hooks.
pub fn set_hooked_class(object: Object, class: Class) -> Class {
    let lock = &mut model::lock();
    let hooks = hooks_of(lock, object);
    publish(lock, object, class, &hooks, None, Moves::Always)
}

pub fn object_died(extra: &SideData) {
    let lock = &mut model::lock();
    let Some((marked, hooks)) = extra.hooks.current(lock) else { return };
    extra.hooks.marked.store(ptr::null_mut(), Release);
    extra.hooks.links().for_each(|link| lock.retire(link.chain.replace(None)));
    for hook in &hooks {
        station::unmark(lock, marked, hook);
        Hook::unregister(lock, hook.token);
    }
}
