//! Which classes have hooks on which selectors: the bookkeeping behind each site.
//!
//! A site's chain has the hooks of every class on the way to the method. When a class's hooks
//! change, the chains below it are only marked as outdated, and each is rebuilt by its next call.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::chain::Chain;
use super::record::Hook;
use super::site::Site;
use crate::abi::Class;
use crate::dispatch::layer::{Reach, search_path};
use crate::model::{self, Guarded, Locked};
use crate::selector::{Selector, SelectorFlags};
use crate::sys::hazard::Protected;
use crate::sys::{HASHER, KeptErrno, Map};

struct Row {
    site: Box<Site>,
    /// Those that were installed on this very class.
    class_hooks: Vec<Arc<Hook>>,
    /// How many hooks the objects of exactly this class have on the selector.
    object_hook_count: usize,
    /// As the site's chain says.
    is_outdated: bool,
}

impl Row {
    fn site(&self) -> &'static Site {
        // SAFETY: it stays in its box for as long as its class lives.
        unsafe { &*ptr::from_ref(&*self.site) }
    }

    fn reach(&self) -> Reach {
        match (self.class_hooks.len(), self.object_hook_count) {
            (0, 0) => Reach::Off,
            (0, _) => Reach::OwnClass,
            _ => Reach::Subclasses,
        }
    }
}

static TABLE: Guarded<Map<Class, Map<Selector, Row>>> = Guarded::new(Map::with_hasher(HASHER));

fn find(lock: &mut Locked, class: Class, selector: Selector) -> Option<&mut Row> {
    TABLE.open(lock).get_mut(&class)?.get_mut(&selector)
}

fn find_or_add<'a>(lock: &'a mut Locked, class: Class, hook: &Hook) -> &'a mut Row {
    let Hook { selector, signature, .. } = *hook;
    TABLE.open(lock).entry(class).or_default().entry(selector).or_insert_with(|| Row {
        site: Box::new(Site::new(class, selector, signature)),
        class_hooks: Vec::new(),
        object_hook_count: 0,
        is_outdated: false,
    })
}

/// Gives a site the method that its class has now, and a chain of the class hooks on the way there.
fn rebind(lock: &mut Locked, class: Class, selector: Selector) {
    let Some(row) = find(lock, class, selector) else { return };
    row.is_outdated = false;
    let site = row.site();
    let method = class.search(lock, selector);
    let mut hooks = Vec::new();
    for passed in search_path(class, method) {
        hooks.extend(find(lock, passed, selector).iter().flat_map(|row| &row.class_hooks).cloned());
    }
    site.bind(lock, method);
    let method = Some(site.layer.covered());
    lock.retire(site.chain.replace(Chain::new(hooks).map(|chain| Chain { method, ..chain })));
}

/// The site lets go of its superclasses' hooks, so that one which was removed can be released.
fn outdate(lock: &mut Locked, class: Class, selector: Selector) {
    let Some(row) = find(lock, class, selector).filter(|row| !row.is_outdated) else { return };
    row.is_outdated = true;
    let old = row.site.chain.replace(Some(Chain::outdated(row.class_hooks.clone())));
    lock.retire(old);
}

/// The site's chain, rebuilt if it was outdated.
#[inline(always)]
pub fn hold_chain(site: &'static Site) -> Option<Protected<Chain>> {
    #[cold]
    #[inline(never)]
    fn rebuild(site: &'static Site, outdated: Protected<Chain>) {
        let _errno = KeptErrno::new();
        drop(outdated);
        rebind(&mut model::lock(), site.layer.class, site.layer.selector());
    }
    loop {
        match site.chain.hold() {
            Some(chain) if chain.is_outdated => rebuild(site, chain),
            current => return current,
        }
    }
}

/// Brings the sites of `class` and the classes below it up to date, for one selector or for all.
pub fn rebind_sites(lock: &mut Locked, class: Class, selector: Option<Selector>) {
    match selector {
        Some(selector) if !selector.is(SelectorFlags::LAYERED) => {}
        Some(selector) => {
            class.heirs(lock, selector).into_iter().for_each(|heir| rebind(lock, heir, selector));
        }
        None => {
            for below in class.subtree(lock) {
                selectors(lock, below).into_iter().for_each(|each| rebind(lock, below, each));
            }
        }
    }
}

fn selectors(lock: &mut Locked, class: Class) -> Vec<Selector> {
    TABLE.open(lock).get(&class).iter().flat_map(|all| all.keys().copied()).collect()
}

pub fn class_hooks(lock: &mut Locked, class: Class) -> impl Iterator<Item = &Arc<Hook>> {
    TABLE.open(lock).get(&class).into_iter().flat_map(Map::values).flat_map(|row| &row.class_hooks)
}

/// A superclass or subclass that has a class hook on `selector`.
pub fn hooked_relative(lock: &mut Locked, class: Class, selector: Selector) -> Option<Class> {
    if !selector.is(SelectorFlags::LAYERED) {
        return None;
    }
    let below = class.subtree(lock);
    let mut relatives = class.ancestry().chain(below).filter(|&relative| relative != class);
    let reserves = |row: &mut Row| row.class_hooks.iter().any(|it| it.options.reserves_hierarchy());
    relatives.find(|&relative| find(lock, relative, selector).is_some_and(reserves))
}

/// The chains come first, so that a send that meets the site finds its hooks there.
fn change_class_hooks(
    lock: &mut Locked,
    class: Class,
    hook: &Hook,
    change: impl FnOnce(&mut Vec<Arc<Hook>>),
) {
    let row = find_or_add(lock, class, hook);
    change(&mut row.class_hooks);
    let (site, reach) = (row.site(), row.reach());
    rebind(lock, class, hook.selector);
    for heir in class.heirs(lock, hook.selector).into_iter().skip(1) {
        outdate(lock, heir, hook.selector);
    }
    site.layer.set_reach(lock, reach);
}

pub fn add_class_hook(lock: &mut Locked, class: Class, hook: &Arc<Hook>) {
    change_class_hooks(lock, class, hook, |hooks| hooks.push(Arc::clone(hook)));
}

pub fn remove_class_hook(lock: &mut Locked, class: Class, hook: &Hook) {
    change_class_hooks(lock, class, hook, |hooks| hooks.retain(|it| it.token != hook.token));
}

/// Makes sends of the hook's selector to instances of exactly `class` look for their own hooks.
pub fn count_object_hook(lock: &mut Locked, class: Class, hook: &Hook) {
    let row = find_or_add(lock, class, hook);
    row.object_hook_count += 1;
    if row.object_hook_count == 1 {
        let (site, reach) = (row.site(), row.reach());
        site.has_object_hooks.store(true, Relaxed);
        rebind(lock, class, hook.selector);
        site.layer.set_reach(lock, reach);
    }
}

pub fn uncount_object_hook(lock: &mut Locked, class: Class, hook: &Hook) {
    let Some(row) = find(lock, class, hook.selector) else { return };
    row.object_hook_count = row.object_hook_count.saturating_sub(1);
    if row.object_hook_count == 0 {
        let (site, reach) = (row.site(), row.reach());
        site.has_object_hooks.store(false, Relaxed);
        site.layer.set_reach(lock, reach);
    }
}

/// Ends the hooks of a class that is being disposed of, and frees its sites.
///
/// # Safety
/// No message may be sent to the class or its instances again.
pub unsafe fn class_disposed(lock: &mut Locked, class: Class) {
    for row in TABLE.open(lock).remove(&class).into_iter().flat_map(Map::into_values) {
        row.site().layer.set_reach(lock, Reach::Off);
        lock.retire(row.site.chain.replace(None));
        row.class_hooks.iter().for_each(|hook| drop(Hook::unregister(lock, hook.token)));
    }
}
