//! Which classes have hooks on which selectors: the bookkeeping behind each site.
//!
//! A site's chain has the hooks of every class on the way to the method. When a class's hooks
//! change, the chains below it are only marked as outdated, and each is rebuilt by its next call.
//!
//! The way goes on past a wrapper (`dispatch/wrapper.rs`), to the method that it calls. A send stops
//! at the wrapper, so its class has a site for as long as there are hooks beyond.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::{iter, ptr};

use super::chain::{Chain, End};
use super::optional;
use super::options::Options;
use super::record::Hook;
use super::site::Site;
use crate::abi::Class;
use crate::dispatch::layer::{Reach, search_path};
use crate::invocation::Signature;
use crate::model::{
    self, Guarded, Locked, Method, MethodKind, MethodMark, MethodSpec, MethodTable,
};
use crate::selector::{Selector, SelectorFlags};
use crate::sys::hazard::Protected;
use crate::sys::{HASHER, KeptErrno, Map};

/// A method's selector and signature.
pub type Named = (Selector, &'static Signature);

struct Row {
    site: Box<Site>,
    /// A site with the same chain, which takes the place of the other for messages but not for `super`
    /// sends. It is made for the first hook that must tell them apart: an object's, or one that
    /// covers overrides. Only this one looks for an object's own hooks.
    site_for_messages: Option<Box<Site>>,
    /// The class's method is a wrapper, and there are class hooks beyond it.
    carries_hooks: bool,
    /// Those that were installed on this very class, or have spread to it.
    class_hooks: Vec<Arc<Hook>>,
    /// How many hooks the objects of exactly this class have on the selector.
    object_hook_count: usize,
    /// As the site's chain says.
    is_outdated: bool,
    /// The methods that have stood in for an optional one. A program may have been given them.
    zero_methods: Option<Box<MethodTable>>,
}

impl Row {
    fn site(&self) -> &'static Site {
        // SAFETY: it stays in its box for as long as its class lives.
        unsafe { &*ptr::from_ref(&*self.site) }
    }

    fn sites(&self) -> impl Iterator<Item = &'static Site> + use<> {
        // SAFETY: it stays in its box for as long as its class lives.
        let second = self.site_for_messages.as_deref().map(|it| unsafe { &*ptr::from_ref(it) });
        iter::once(self.site()).chain(second)
    }

    fn needs_sends(&self) -> bool {
        self.class_hooks.iter().any(|hook| hook.needs_sends())
    }

    fn reach(&self) -> Reach {
        match self.object_hook_count {
            _ if self.carries_hooks || self.needs_sends() => Reach::Subclasses,
            0 => Reach::Off,
            _ => Reach::OwnClass,
        }
    }

    fn is_unused(&self) -> bool {
        self.class_hooks.is_empty() && self.object_hook_count == 0 && !self.carries_hooks
    }
}

static TABLE: Guarded<Map<Class, Map<Selector, Row>>> = Guarded::new(Map::with_hasher(HASHER));

fn find(lock: &mut Locked, class: Class, selector: Selector) -> Option<&mut Row> {
    TABLE.open(lock).get_mut(&class)?.get_mut(&selector)
}

fn find_or_add(lock: &mut Locked, class: Class, (selector, signature): Named) -> &mut Row {
    if let Some(row) = find(lock, class, selector).filter(|it| it.is_unused()) {
        row.sites().for_each(|site| site.set_signature(lock, signature));
    }
    TABLE.open(lock).entry(class).or_default().entry(selector).or_insert_with(|| Row {
        site: Box::new(Site::new(class, selector, signature)),
        site_for_messages: None,
        carries_hooks: false,
        class_hooks: Vec::new(),
        object_hook_count: 0,
        is_outdated: false,
        zero_methods: None,
    })
}

/// The method that returns zero while this very class has a hook for an optional one.
fn zero_method(lock: &mut Locked, class: Class, selector: Selector) -> Option<Method> {
    let is_optional = |hook: &Arc<Hook>| hook.options.contains(Options::OPTIONAL_METHOD);
    let row = find(lock, class, selector).filter(|row| row.class_hooks.iter().any(is_optional))?;
    let signature = row.site.signature();
    let (types, imp) = (signature.text(), optional::zero_imp(lock, signature));
    let made = find(lock, class, selector)?.zero_methods.get_or_insert_default();
    let spec = MethodSpec { selector, types, imp, kind: MethodKind::Ordinary };
    Some(
        made.find(selector)
            .filter(|it| it.types() == types)
            .unwrap_or_else(|| made.add(class, spec)),
    )
}

/// The class that a program takes the method to be in.
pub fn visible_owner(method: Method) -> Class {
    method.owner().visible()
}

/// The classes whose hooks a send to an instance of `class` runs: those on the way to its method, and
/// if that is a wrapper, on to the method that it calls.
pub fn hooked_path(
    lock: &mut Locked,
    class: Class,
    mut method: Option<Method>,
) -> impl Iterator<Item = Class> + use<> {
    while let Some(wrapper) = method.filter(|it| it.has_mark(MethodMark::Wrapper))
        && let Some(above) = wrapper.owner().superclass()
        && let Some(inherited) = above.search(lock, wrapper.selector())
    {
        method = Some(inherited);
    }
    search_path(class, method)
}

/// Gives the class a site if its own method is a wrapper with hooks beyond it. A call that comes to
/// those from the wrapper must then not run them again.
fn carry_hooks(lock: &mut Locked, class: Class, selector: Selector) {
    let own = class.data(lock).methods.find(selector);
    let mut signature = None;
    if own.is_some_and(|it| it.has_mark(MethodMark::Wrapper)) {
        for passed in hooked_path(lock, class, own).skip(1) {
            let Some(row) = find(lock, passed, selector) else { continue };
            if signature.is_none() && row.needs_sends() {
                signature = Some(row.site.signature());
            }
            row.site().layer.tell_calls_apart(lock);
        }
    }
    if let Some(signature) = signature {
        find_or_add(lock, class, (selector, signature)).carries_hooks = true;
    } else if let Some(row) = find(lock, class, selector) {
        row.carries_hooks = false;
    }
}

/// Gives a class's sites the method that it has now, and a chain of the class hooks on the way
/// there. The chains come first, so that a send that meets a site finds its hooks there.
fn rebind(lock: &mut Locked, class: Class, selector: Selector) {
    carry_hooks(lock, class, selector);
    let Some(row) = find(lock, class, selector) else { return };
    row.is_outdated = false;
    let (plain, reach, has_object_hooks) = (row.site(), row.reach(), row.object_hook_count > 0);
    let method = class.search(lock, selector);
    let mut hooks = Vec::new();
    for passed in hooked_path(lock, class, method) {
        hooks.extend(find(lock, passed, selector).iter().flat_map(|row| &row.class_hooks).cloned());
    }
    hooks.retain(|hook| !hook.is_paused());
    let method = method.or_else(|| class.ancestry().find_map(|it| zero_method(lock, it, selector)));
    let Some(row) = find(lock, class, selector) else { return };
    if has_object_hooks || hooks.iter().any(|hook| hook.options.contains(Options::OVERRIDES)) {
        let site = row.site_for_messages.get_or_insert_with(|| {
            let mut site = Box::new(Site::new(class, selector, plain.signature()));
            // SAFETY: both sites are in one row, and are freed with it.
            unsafe { site.layer.make_second_to(&plain.layer) };
            site
        });
        site.has_object_hooks.store(has_object_hooks, Relaxed);
    }
    let for_messages = row.sites().nth(1);
    for site in row.sites() {
        // SAFETY: the class has or inherits the method, so it lasts as long.
        unsafe { site.bind(lock, method) };
        let end = End {
            method: Some(site.layer.covered()),
            owner: method.map(visible_owner),
            selector,
            signature: site.signature(),
        };
        lock.retire(site.chain.replace(Chain::new(hooks.clone(), end)));
    }
    if let Some(site) = for_messages {
        // SAFETY: both sites are in one row, and are freed with it.
        unsafe { plain.layer.admit(lock, &site.layer) };
    }
    plain.layer.set_reach(lock, reach);
}

/// The sites let go of their superclasses' hooks, so that one which was removed can be released.
fn outdate(lock: &mut Locked, class: Class, selector: Selector) {
    let Some(row) = find(lock, class, selector).filter(|row| !row.is_outdated) else { return };
    row.is_outdated = true;
    for site in row.sites() {
        let end = End { method: None, owner: None, selector, signature: site.signature() };
        lock.retire(site.chain.replace(Some(Chain::outdated(end))));
    }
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
            for heir in class.heirs_past_wrappers(lock, selector) {
                rebind(lock, heir, selector);
            }
        }
        None => {
            for below in class.subtree(lock) {
                let mut selectors = selectors(lock, below);
                let methods = below.data(lock).methods.newest_first();
                let wrappers = methods.filter(|it| it.has_mark(MethodMark::Wrapper));
                selectors.extend(wrappers.map(Method::selector));
                selectors.into_iter().for_each(|each| rebind(lock, below, each));
            }
        }
    }
}

fn selectors(lock: &mut Locked, class: Class) -> Vec<Selector> {
    TABLE.open(lock).get(&class).iter().flat_map(|all| all.keys().copied()).collect()
}

/// Those that were installed on this very class.
pub fn class_hooks(lock: &mut Locked, class: Class) -> impl Iterator<Item = &Arc<Hook>> {
    let rows = TABLE.open(lock).get(&class).into_iter().flat_map(Map::values);
    rows.flat_map(|row| &row.class_hooks).filter(move |hook| hook.is_installed_on(class))
}

pub fn has_site(lock: &mut Locked, class: Class, selector: Selector) -> bool {
    find(lock, class, selector).is_some()
}

/// The signature by which the calls that pass this class are being read, if it has no such method.
pub fn signature_in_use(
    lock: &mut Locked,
    class: Class,
    selector: Selector,
) -> Option<&'static Signature> {
    if !selector.is(SelectorFlags::LAYERED) || class.search(lock, selector).is_some() {
        return None;
    }
    class.ancestry().find_map(|it| {
        Some(find(lock, it, selector).filter(|row| !row.is_unused())?.site.signature())
    })
}

/// A superclass or subclass that has a class hook on `selector`.
pub fn hooked_relative(lock: &mut Locked, class: Class, selector: Selector) -> Option<Class> {
    if !selector.is(SelectorFlags::LAYERED) {
        return None;
    }
    let below = class.subtree(lock);
    let mut relatives = class.ancestry().chain(below).filter(|&relative| relative != class);
    relatives.find(|&relative| {
        let reserves =
            |it: &Arc<Hook>| it.is_installed_on(relative) && it.options.reserves_hierarchy();
        find(lock, relative, selector).is_some_and(|row| row.class_hooks.iter().any(reserves))
    })
}

/// Follows a change to the class's hooks on the selector.
pub fn class_hooks_changed(lock: &mut Locked, class: Class, selector: Selector) {
    if !has_site(lock, class, selector) {
        return;
    }
    rebind(lock, class, selector);
    let is_missing = class.search(lock, selector).is_none();
    for heir in class.heirs_past_wrappers(lock, selector).into_iter().skip(1) {
        // The zero method is read with no call, so that cannot wait for one.
        // Nor can a wrapper, which may have no site yet.
        let own = heir.data(lock).methods.find(selector);
        if is_missing || own.is_some_and(|it| it.has_mark(MethodMark::Wrapper)) {
            rebind(lock, heir, selector);
        } else {
            outdate(lock, heir, selector);
        }
    }
}

pub fn add_class_hook(lock: &mut Locked, class: Class, method: Named, hook: &Arc<Hook>) {
    find_or_add(lock, class, method).class_hooks.push(Arc::clone(hook));
    class_hooks_changed(lock, class, method.0);
}

pub fn remove_class_hook(lock: &mut Locked, class: Class, selector: Selector, hook: &Hook) {
    if let Some(row) = find(lock, class, selector) {
        row.class_hooks.retain(|it| it.token != hook.token);
        class_hooks_changed(lock, class, selector);
    }
}

/// Makes sends of the hook's selector to instances of exactly `class` look for their own hooks.
pub fn count_object_hook(lock: &mut Locked, class: Class, hook: &Hook) {
    let (Some(method), true) = (hook.method(), hook.needs_sends()) else { return };
    let row = find_or_add(lock, class, method);
    row.object_hook_count += 1;
    if row.object_hook_count == 1 {
        rebind(lock, class, method.0);
    }
}

pub fn uncount_object_hook(lock: &mut Locked, class: Class, hook: &Hook) {
    let (Some((selector, _)), true) = (hook.method(), hook.needs_sends()) else { return };
    let Some(row) = find(lock, class, selector) else { return };
    row.object_hook_count = row.object_hook_count.saturating_sub(1);
    if row.object_hook_count == 0 {
        let (site, reach) = (row.site(), row.reach());
        row.sites().for_each(|site| site.has_object_hooks.store(false, Relaxed));
        site.layer.set_reach(lock, reach);
    }
}

/// Frees the sites of a class that is being disposed of.
///
/// # Safety
/// No message may be sent to the class or its instances again.
pub unsafe fn free_sites(lock: &mut Locked, class: Class) {
    for row in TABLE.open(lock).remove(&class).into_iter().flat_map(Map::into_values) {
        row.site().layer.set_reach(lock, Reach::Off);
        row.sites().for_each(|site| lock.retire(site.chain.replace(None)));
    }
}
