//! The hooks of one object. They are in the object's side data. Each is also counted at a site of
//! the object's class, so that sends to instances of that class look for them.
//!
//! A send may read the object's class, and then wait for any length of time while another thread
//! gives it a new one. So the hooks stay counted by each class that the object has left.

use std::mem::offset_of;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{self, AtomicBool, AtomicPtr, AtomicUsize};

use smallvec::SmallVec;

use super::chain::{Chain, End};
use super::options::Options;
use super::record::{Hook, Scope};
use super::{former, optional, site_table, subclass};
use crate::abi::{Class, ClassRecord, Object};
use crate::dispatch;
use crate::memory::{Header, SideData};
use crate::model::{self, Index, Keyed, Locked};
use crate::selector::Selector;
use crate::sys::hazard::Published;
use crate::sys::{fence, read_mostly};

/// Each selector's chain is published apart, so that a running call keeps no other's hooks alive.
struct HookedSelector {
    selector: Selector,
    chain: Published<Chain>,
}

impl Keyed for HookedSelector {
    type Key = Selector;

    fn key(&self) -> &Selector {
        &self.selector
    }
}

/// Changes under the runtime lock. The index only grows, so a call reads it with no protection.
#[derive(Default)]
pub struct ObjectHooks {
    selectors: Index<HookedSelector>,
    count: AtomicUsize,
    /// The class whose sites count these hooks; null while it has no hooks.
    counted_by: AtomicPtr<ClassRecord>,
}

/// For the stub: where the index's newest node is, and where things are in a node.
#[cfg_attr(target_arch = "aarch64", allow(unused, reason = "its stub takes no shortcut"))]
impl ObjectHooks {
    pub const NEWEST_OFFSET: usize = offset_of!(ObjectHooks, selectors);
    pub const OLDER_OFFSET: usize = Index::<HookedSelector>::OLDER_OFFSET;
    const ITEM_OFFSET: usize = Index::<HookedSelector>::ITEM_OFFSET;
    pub const SELECTOR_OFFSET: usize = Self::ITEM_OFFSET + offset_of!(HookedSelector, selector);
    pub const CHAIN_OFFSET: usize = Self::ITEM_OFFSET + offset_of!(HookedSelector, chain);
}

impl ObjectHooks {
    fn is_empty(&self) -> bool {
        self.counted_by.load(Acquire).is_null()
    }

    fn counted_by(&self, _: &mut Locked) -> Option<Class> {
        // SAFETY: a class outlives its instances.
        unsafe { Class::from_ptr(self.counted_by.load(Relaxed)) }
    }

    fn key(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    /// `class`, and those that the object has left.
    fn with_former(&self, lock: &mut Locked, class: Class) -> SmallVec<[Class; 4]> {
        former::of(lock, self.key()).iter().copied().chain([class]).collect()
    }

    #[inline]
    pub fn has_had_any(&self) -> bool {
        !self.selectors.is_empty()
    }

    /// Ends the hooks of an object that is dying, and gives whether there were any. If it ever had
    /// one, this waits for the runtime lock: a thread that has just removed the last may still be
    /// using the object.
    #[inline]
    pub fn end(&self) -> bool {
        self.has_had_any() && self.end_locked(&mut model::lock())
    }

    fn end_locked(&self, lock: &mut Locked) -> bool {
        let Some(counted_by) = self.counted_by(lock) else { return false };
        let hooks = self.all(lock);
        self.count.store(0, Relaxed);
        let classes = self.with_former(lock, counted_by);
        former::forget(lock, self.key());
        self.counted_by.store(ptr::null_mut(), Release);
        self.selectors.newest_first().for_each(|it| lock.retire(it.chain.replace(None)));
        for hook in &hooks {
            classes.iter().for_each(|&it| site_table::uncount_object_hook(lock, it, hook));
            Hook::unregister(lock, hook.token);
        }
        true
    }

    #[inline(always)]
    pub fn chain(&self, selector: Selector) -> Option<&Published<Chain>> {
        self.selectors.find(&selector).map(|it| &it.chain)
    }

    fn all(&self, lock: &mut Locked) -> Vec<Arc<Hook>> {
        self.selectors.newest_first().flat_map(|it| hooks_in(lock, &it.chain)).collect()
    }

    /// Makes a new chain for the hook's selector, with this edit.
    fn change(&self, lock: &mut Locked, hook: &Hook, edit: impl FnOnce(&mut Vec<Arc<Hook>>)) {
        let Scope::Object(object, selector, signature) = hook.scope else { return };
        let chain = self.chain(selector).unwrap_or_else(|| {
            &self.selectors.add(lock, HookedSelector { selector, chain: Published::new() }).chain
        });
        let mut hooks = hooks_in(lock, chain);
        let others = self.count.load(Relaxed) - hooks.len();
        edit(&mut hooks);
        self.count.store(others + hooks.len(), Relaxed);
        let is_optional = hooks.iter().any(|it| it.options.contains(Options::OPTIONAL_METHOD));
        let owner = object.class().search(lock, selector).map(site_table::visible_owner);
        let mut new = Chain::new(hooks, End { method: None, owner, selector, signature });
        if is_optional && let Some(new) = &mut new {
            new.set_zero_method(signature, optional::zero_imp(lock, signature));
        }
        lock.retire(chain.replace(new));
    }
}

fn hooks_in(_: &mut Locked, chain: &Published<Chain>) -> Vec<Arc<Hook>> {
    // SAFETY: a chain is retired only under the lock, and reclaimed after it is released.
    unsafe { chain.peek() }.into_iter().flat_map(Chain::hooks).cloned().collect()
}

read_mostly! {
    static IS_ANY_HOOKED: AtomicBool = AtomicBool::new(false);
}

/// Whether any object has ever had a hook of its own.
#[inline(always)]
pub fn is_any_object_hooked() -> bool {
    IS_ANY_HOOKED.load(Acquire)
}

pub fn has_hooks(object: Object) -> bool {
    SideData::find(&object).is_some_and(|side_data| !side_data.hooks.is_empty())
}

pub fn hooks_of(lock: &mut Locked, object: Object) -> Vec<Arc<Hook>> {
    SideData::find(&object).map(|side_data| side_data.hooks.all(lock)).unwrap_or_default()
}

/// Gives the object `class`, and perhaps one more hook. The new class counts the hooks before the
/// object moves, so no send misses them.
fn publish(
    lock: &mut Locked,
    object: Object,
    class: Class,
    added: Option<&Arc<Hook>>,
    moves: Moves,
) {
    let own = &SideData::find_or_add(&object).hooks;
    if let Some(old) = own.counted_by(lock).filter(|&old| old != class) {
        dispatch::forget_look_up();
        if !former::remove(lock, own.key(), class) {
            own.all(lock).iter().for_each(|hook| site_table::count_object_hook(lock, class, hook));
        }
        former::add(lock, own.key(), old);
    }
    if let Some(hook) = added {
        for class in own.with_former(lock, class) {
            site_table::count_object_hook(lock, class, hook);
        }
        own.change(lock, hook, |hooks| hooks.push(Arc::clone(hook)));
    }
    let counted_by = if own.count.load(Relaxed) == 0 { ptr::null_mut() } else { class.as_ptr() };
    own.counted_by.store(counted_by, Release);
    if counted_by.is_null() {
        former::forget(lock, own.key());
    }
    match moves {
        Moves::Always => object.isa().store(class.as_ptr(), SeqCst),
        Moves::From(from) if from != class => {
            let _ = object.isa().compare_exchange(from.as_ptr(), class.as_ptr(), SeqCst, SeqCst);
        }
        Moves::From(_) => {}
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
    publish(lock, object, to, Some(hook), Moves::From(from));
    // `object_setClass` stores a class and then looks for hooks, with no lock. With a fence on each
    // side, one of the two threads sees what the other did. Its side is the light one for an
    // object with no header, and for any object until the first is hooked.
    if Header::of(&object).is_some() && is_any_object_hooked() {
        atomic::fence(SeqCst)
    } else {
        IS_ANY_HOOKED.store(true, Release);
        fence::heavy_for_any_thread()
    }
    let class = object.class();
    if class != to {
        publish(lock, object, class, None, Moves::From(class));
    }
}

pub fn remove(lock: &mut Locked, object: Object, hook: &Hook) {
    let (own, class) = (&SideData::find_or_add(&object).hooks, object.class());
    let has_companions = hook.options.contains(Options::OPTIONAL_METHOD);
    let mut companions = if has_companions { own.all(lock) } else { Vec::new() };
    companions.retain(|it| it.is_companion && it.token == hook.token);
    for part in companions.iter().map(|it| &**it).chain([hook]) {
        own.change(lock, part, |hooks| hooks.retain(|other| !ptr::eq(&**other, part)));
        if let Some(counted_by) = own.counted_by(lock) {
            for class in own.with_former(lock, counted_by) {
                site_table::uncount_object_hook(lock, class, part);
            }
        }
    }
    let next =
        if own.count.load(Relaxed) == 0 { subclass::after_last_hook(lock, class) } else { class };
    publish(lock, object, next, None, Moves::From(class));
}

pub fn set_paused(lock: &mut Locked, object: Object, hook: &Hook, is_paused: bool) {
    let own = &SideData::find_or_add(&object).hooks;
    let Some(class) = own.counted_by(lock) else { return };
    // A hook that goes on needing the sends must not lose them even for a moment.
    let is_recounted = !hook.options.contains(Options::OPTIONAL_METHOD);
    let classes = if is_recounted { own.with_former(lock, class) } else { SmallVec::new() };
    classes.iter().for_each(|&it| site_table::uncount_object_hook(lock, it, hook));
    hook.set_paused(lock, is_paused);
    own.change(lock, hook, |_| {});
    classes.iter().for_each(|&it| site_table::count_object_hook(lock, it, hook));
}

/// `object_setClass` for an object that has hooks. Gives the old first word back.
pub fn set_hooked_class(object: Object, class: Class) -> *mut ClassRecord {
    let lock = &mut model::lock();
    let old = object.isa().load(Acquire);
    publish(lock, object, class, None, Moves::Always);
    old
}
