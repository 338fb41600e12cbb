//! The hooks of one object. They are in the object's side data. Each is also counted at a site of
//! the object's class, so that sends to instances of that class look for them.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{self, AtomicPtr};
use std::{iter, ptr};

use super::chain::Chain;
use super::record::Hook;
use super::site_table;
use crate::abi::{Class, ClassRecord, Object};
use crate::memory::{Header, SideData};
use crate::model::{self, Locked};
use crate::selector::Selector;
use crate::sys::fence;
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
    /// The class whose sites count these hooks; null while it has no hooks.
    counted_by: AtomicPtr<ClassRecord>,
}

impl ObjectHooks {
    fn is_empty(&self) -> bool {
        self.counted_by.load(Acquire).is_null()
    }

    #[inline]
    pub fn has_had_any(&self) -> bool {
        !self.newest.load(Acquire).is_null()
    }

    /// Ends the hooks of an object that is dying, and gives whether there were any. If it ever had
    /// one, this waits for the runtime lock: a thread that has just removed the last may still be
    /// using the object.
    #[inline]
    pub fn end(&self) -> bool {
        self.has_had_any() && self.end_locked(&mut model::lock())
    }

    fn end_locked(&self, lock: &mut Locked) -> bool {
        let Some((counted_by, hooks)) = self.current(lock) else { return false };
        self.counted_by.store(ptr::null_mut(), Release);
        self.links().for_each(|link| lock.retire(link.chain.replace(None)));
        for hook in &hooks {
            site_table::uncount_object_hook(lock, counted_by, hook);
            Hook::unregister(lock, hook.token);
        }
        true
    }

    #[inline(always)]
    fn links(&self) -> impl Iterator<Item = &Link> {
        // SAFETY: links are freed only with the list.
        unsafe { iter::successors(self.newest.load(Acquire).as_ref(), |link| link.older.as_ref()) }
    }

    #[inline(always)]
    pub fn chain(&self, selector: Selector) -> Option<&Published<Chain>> {
        self.links().find(|link| link.selector == selector).map(|link| &link.chain)
    }

    fn open(&self, _: &mut Locked, selector: Selector) -> &Published<Chain> {
        self.chain(selector).unwrap_or_else(|| {
            let older = self.newest.load(Relaxed);
            let link = Box::into_raw(Box::new(Link { selector, chain: Published::new(), older }));
            self.newest.store(link, Release);
            // SAFETY: the list now owns it.
            unsafe { &(*link).chain }
        })
    }

    /// The class whose sites count the object's hooks, and those hooks.
    fn current(&self, _: &mut Locked) -> Option<(Class, Vec<Arc<Hook>>)> {
        // SAFETY: a class outlives its instances, and a chain is retired only under the lock.
        unsafe {
            let counted_by = Class::from_ptr(self.counted_by.load(Relaxed))?;
            let chains = self.links().filter_map(|link| link.chain.peek());
            Some((counted_by, chains.flat_map(Chain::hooks).cloned().collect()))
        }
    }
}

impl Drop for ObjectHooks {
    fn drop(&mut self) {
        let mut next = *self.newest.get_mut();
        while !next.is_null() {
            // SAFETY: `open` leaked it, and `end` has emptied its chain.
            next = unsafe { Box::from_raw(next) }.older;
        }
    }
}

pub fn has_hooks(object: Object) -> bool {
    SideData::find(object).is_some_and(|side_data| !side_data.hooks.is_empty())
}

pub fn hooks_of(lock: &mut Locked, object: Object) -> Vec<Arc<Hook>> {
    SideData::find(object)
        .and_then(|side_data| side_data.hooks.current(lock))
        .map(|(_, hooks)| hooks)
        .unwrap_or_default()
}

/// Replaces the object's hooks, which differ at most in those of one selector, and gives it `class`.
/// The new class counts the hooks before the object moves, and the old one stops after that, so no
/// send misses them.
fn publish(
    lock: &mut Locked,
    object: Object,
    class: Class,
    hooks: &[Arc<Hook>],
    changed: Option<Selector>,
    moves: Moves,
) {
    let side_data = SideData::find_or_add(object);
    let old = side_data.hooks.current(lock);
    hooks.iter().for_each(|hook| site_table::count_object_hook(lock, class, hook));
    if let Some(selector) = changed {
        let chain = Chain::new(hooks.iter().filter(|h| h.selector == selector).cloned().collect());
        let old_chain = side_data.hooks.open(lock, selector).replace(chain);
        lock.retire(old_chain);
    }
    let counted_by = if hooks.is_empty() { ptr::null_mut() } else { class.as_ptr() };
    side_data.hooks.counted_by.store(counted_by, Release);
    match moves {
        Moves::Always => object.isa().store(class.as_ptr(), SeqCst),
        Moves::From(from) if from != class => {
            let _ = object.isa().compare_exchange(from.as_ptr(), class.as_ptr(), SeqCst, SeqCst);
        }
        Moves::From(_) => {}
    }
    if let Some((counted_by, hooks)) = old {
        hooks.iter().for_each(|hook| site_table::uncount_object_hook(lock, counted_by, hook));
    }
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
    // `object_setClass` stores a class and then looks for hooks, with no lock. With a fence on each
    // side, one of the two threads sees what the other did. For an object with no header, its side
    // is the light one.
    if Header::of(object).is_some() {
        atomic::fence(SeqCst)
    } else {
        fence::heavy()
    }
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

/// `object_setClass` for an object that has hooks. Gives the old first word back.
pub fn set_hooked_class(object: Object, class: Class) -> *mut ClassRecord {
    let lock = &mut model::lock();
    let (old, hooks) = (object.isa().load(Acquire), hooks_of(lock, object));
    publish(lock, object, class, &hooks, None, Moves::Always);
    old
}
