//! Which classes have hooks on which selectors. A station is the bookkeeping behind one site.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::chain::Chain;
use super::record::Hook;
use super::site::Site;
use crate::abi::{Class, Entry};
use crate::dispatch;
use crate::model::{Guarded, Locked, Method};
use crate::selector::{Selector, SelectorFlags};
use crate::sys::{HASHER, Map};

struct Station {
    site: Box<Site>,
    hooks: Vec<Arc<Hook>>,
    /// How many objects of exactly this class have hooks of their own on the selector.
    marks: usize,
}

impl Station {
    fn site(&self) -> &'static Site {
        // SAFETY: it stays in its box for as long as its class lives.
        unsafe { &*ptr::from_ref(&*self.site) }
    }
}

static STATIONS: Guarded<Map<Class, Map<Selector, Station>>> =
    Guarded::new(Map::with_hasher(HASHER));

fn find(lock: &mut Locked, class: Class, selector: Selector) -> Option<&mut Station> {
    STATIONS.open(lock).get_mut(&class)?.get_mut(&selector)
}

fn open<'a>(lock: &'a mut Locked, class: Class, hook: &Hook) -> &'a mut Station {
    let Hook { selector, signature, .. } = *hook;
    selector.set(SelectorFlags::LAYERED);
    STATIONS.open(lock).entry(class).or_default().entry(selector).or_insert_with(|| Station {
        site: Box::new(Site::new(class, selector, signature)),
        hooks: Vec::new(),
        marks: 0,
    })
}

/// The classes that dispatch passes on its way from `class` to the method, both ends included.
fn path(class: Class, method: Option<Method>) -> impl Iterator<Item = Class> {
    let end = method.map_or(class, Method::owner).superclass();
    class.ancestry().take_while(move |&passed| Some(passed) != end)
}

/// What the cache of `class` should hold for a method that it has or inherits.
pub fn entry_with_hooks(lock: &mut Locked, class: Class, method: Method) -> &'static Entry {
    let site = path(class, Some(method)).find_map(|passed| {
        let station = find(lock, passed, method.selector())?;
        (!station.hooks.is_empty() || passed == class && station.marks > 0).then(|| station.site())
    });
    site.map_or(method.entry(), |site| &site.entry)
}

fn rebind(lock: &mut Locked, class: Class, selector: Selector) {
    let Some(site) = find(lock, class, selector).map(|station| station.site()) else { return };
    let method = class.search(lock, selector);
    let mut hooks = Vec::new();
    for passed in path(class, method) {
        hooks.extend(find(lock, passed, selector).iter().flat_map(|station| station.hooks.clone()));
    }
    site.bind(selector, method);
    let chain = Chain::new(hooks).map(|chain| Chain { method: Some(site.hooked()), ..chain });
    lock.retire(site.chain.replace(chain));
}

/// Brings the sites of `class` and the classes below it up to date, for one selector or for all.
pub fn rebind_hooks(lock: &mut Locked, class: Class, selector: Option<Selector>) {
    for below in class.subtree(lock) {
        match selector {
            Some(selector) => rebind(lock, below, selector),
            None => selectors(lock, below).into_iter().for_each(|each| rebind(lock, below, each)),
        }
    }
}

fn selectors(lock: &mut Locked, class: Class) -> Vec<Selector> {
    STATIONS.open(lock).get(&class).iter().flat_map(|all| all.keys().copied()).collect()
}

pub fn hooks_of(lock: &mut Locked, class: Class) -> impl Iterator<Item = &Arc<Hook>> {
    STATIONS
        .open(lock)
        .get(&class)
        .into_iter()
        .flat_map(Map::values)
        .flat_map(|station| &station.hooks)
}

/// A superclass or subclass that has a class hook on `selector`.
pub fn hooked_relative(lock: &mut Locked, class: Class, selector: Selector) -> Option<Class> {
    if !selector.is(SelectorFlags::LAYERED) {
        return None;
    }
    let below = class.subtree(lock);
    let mut relatives = class.ancestry().chain(below).filter(|&relative| relative != class);
    let is_imp_locked =
        |s: &mut Station| s.hooks.iter().any(|hook| hook.options.reserves_hierarchy());
    relatives.find(|&relative| find(lock, relative, selector).is_some_and(is_imp_locked))
}

fn hooks_changed(lock: &mut Locked, class: Class, selector: Selector) {
    rebind_hooks(lock, class, Some(selector));
    dispatch::forget(lock, class, selector);
}

pub fn add(lock: &mut Locked, class: Class, hook: &Arc<Hook>) {
    open(lock, class, hook).hooks.push(Arc::clone(hook));
    hooks_changed(lock, class, hook.selector);
}

pub fn remove(lock: &mut Locked, class: Class, hook: &Hook) {
    open(lock, class, hook).hooks.retain(|other| other.token != hook.token);
    hooks_changed(lock, class, hook.selector);
}

/// Makes sends of the hook's selector to instances of exactly `class` look for their own hooks.
pub fn mark(lock: &mut Locked, class: Class, hook: &Hook) {
    let station = open(lock, class, hook);
    station.marks += 1;
    if station.marks == 1 {
        station.site.is_marked.store(true, Relaxed);
        rebind(lock, class, hook.selector);
        dispatch::forget_here(lock, class, hook.selector);
    }
}

pub fn unmark(lock: &mut Locked, class: Class, hook: &Hook) {
    let Some(station) = find(lock, class, hook.selector) else { return };
    station.marks = station.marks.saturating_sub(1);
    if station.marks == 0 {
        station.site.is_marked.store(false, Relaxed);
        dispatch::forget_here(lock, class, hook.selector);
    }
}

/// Ends the hooks of a class that is being disposed of.
pub fn class_disposed(lock: &mut Locked, class: Class) {
    for station in STATIONS.open(lock).remove(&class).into_iter().flat_map(Map::into_values) {
        lock.retire(station.site.chain.replace(None));
        station.hooks.iter().for_each(|hook| drop(Hook::unregister(lock, hook.token)));
    }
}
