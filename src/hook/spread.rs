//! Hooks that cover many classes: those with a pattern, and those that cover overrides.
//!
//! Such a hook is put on a class only as a cache is filled with a method that it covers. So it costs
//! nothing for methods that are never sent, and finds those that come later with no more ado.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::options::{Options, Position};
use super::record::{Hook, Scope};
use super::site_table::{self, Named};
use super::{optional, rules};
use crate::abi::{Class, ClassFlags};
use crate::dispatch::layer::{self, Layer};
use crate::invocation::Signature;
use crate::memory::death;
use crate::model::{Guarded, Locked, Method};
use crate::selector::Selector;
use crate::sys::{Map, Set};
use crate::{dispatch, foundation};

struct Spreading {
    hook: Arc<Hook>,
    /// Where it has been put.
    places: Map<Class, Set<Selector>>,
}

/// By token.
static SPREADING: Guarded<BTreeMap<u64, Spreading>> = Guarded::new(BTreeMap::new());

/// Does nothing for a hook that stays where it was installed, or is spreading already.
pub fn start(lock: &mut Locked, hook: &Arc<Hook>) {
    let spreads = hook.options.contains(Options::OVERRIDES) || hook.method().is_none();
    if spreads && hook.needs_sends() && !SPREADING.open(lock).contains_key(&hook.token) {
        let new = Spreading { hook: Arc::clone(hook), places: Map::default() };
        SPREADING.open(lock).insert(hook.token, new);
        layer::set_placer(lock, Some(place_all));
        match hook.scope {
            Scope::Class(class, ..) => dispatch::invalidate_all(lock, class),
            _ => dispatch::invalidate_everything(lock),
        }
    }
}

/// Comes before a hook with these options starts, with no lock held.
pub fn prepare(options: Options) {
    if options.contains(Options::OPTIONAL_METHOD) {
        foundation::current().forwarding.complete_typings();
    }
}

/// Takes the hook off every class that it has spread to.
pub fn stop(lock: &mut Locked, hook: &Hook) {
    let Some(Spreading { places, .. }) = SPREADING.open(lock).remove(&hook.token) else { return };
    if SPREADING.open(lock).is_empty() {
        layer::set_placer(lock, None);
    }
    for (class, selectors) in places {
        selectors.into_iter().for_each(|it| site_table::remove_class_hook(lock, class, it, hook));
    }
}

/// Follows a pause or its end.
pub fn refresh(lock: &mut Locked, hook: &Arc<Hook>) {
    if !hook.needs_sends() {
        return stop(lock, hook);
    }
    let places = SPREADING.open(lock).get(&hook.token).map(|it| it.places.clone());
    for (class, selectors) in places.into_iter().flatten() {
        selectors.into_iter().for_each(|it| site_table::class_hooks_changed(lock, class, it));
    }
    start(lock, hook);
}

/// Takes every such hook off the class. Those that still cover it come back as its cache is filled.
pub fn withdraw_from(lock: &mut Locked, class: Class) {
    let take = |it: &mut Spreading| Some((Arc::clone(&it.hook), it.places.remove(&class)?));
    let placed: Vec<_> = SPREADING.open(lock).values_mut().filter_map(take).collect();
    for (hook, selectors) in placed {
        selectors.into_iter().for_each(|it| site_table::remove_class_hook(lock, class, it, &hook));
    }
}

fn place_all(lock: &mut Locked, class: Class, selector: Selector, method: Option<Method>) {
    let all = SPREADING.open(lock).values().map(|it| &it.hook);
    let hooks: Vec<_> = all.filter(|hook| has_selector(hook, selector)).cloned().collect();
    for hook in hooks {
        if let Some((place, named)) = find_place(lock, &hook, class, selector, method) {
            put(lock, &hook, place, named);
        }
    }
}

fn has_selector(hook: &Hook, selector: Selector) -> bool {
    match &hook.scope {
        Scope::Matching(pattern) => {
            pattern.has_selector(selector)
                && !rules::is_blacklisted(selector)
                && !rules::comes_too_late(selector, hook.options)
        }
        Scope::Class(_, own, _) | Scope::Object(_, own, _) => *own == selector,
    }
}

/// Whether the hook was asked for on this very class.
fn is_origin(lock: &mut Locked, hook: &Hook, class: Class, selector: Selector) -> bool {
    let Scope::Matching(pattern) = &hook.scope else { return hook.is_installed_on(class) };
    !class.is(ClassFlags::HIDDEN | ClassFlags::PRIVATE)
        && pattern.has_class(class)
        && (class.search(lock, selector).is_some()
            || hook.options.contains(Options::OPTIONAL_METHOD)
                && optional::declared_types(lock, class, selector, pattern.names_one_selector())
                    .is_some())
}

/// The highest class on the way to the method that the hook covers, since that serves the most
/// subclasses.
fn find_place(
    lock: &mut Locked,
    hook: &Hook,
    class: Class,
    selector: Selector,
    method: Option<Method>,
) -> Option<(Class, Named)> {
    let mut above = method.into_iter().flat_map(|method| method.owner().ancestry().skip(1));
    let is_override = hook.options.contains(Options::OVERRIDES)
        && above.any(|it| is_origin(lock, hook, it, selector));
    let place = match method {
        Some(method) if is_override => method.owner(),
        _ => site_table::hooked_path(lock, class, method)
            .filter(|&it| is_origin(lock, hook, it, selector))
            .last()?,
    };
    let signature = match method.map(Method::types) {
        Some(types) if types.first_byte() == 0 => hook.method()?.1,
        Some(types) => Signature::of_hooked(types, selector).ok()?,
        None => {
            Signature::of_hooked(optional::declared_types(lock, place, selector, true)?, selector)
                .ok()?
        }
    };
    let has_other_layer = Layer::find(lock, place, selector).is_some()
        && !site_table::has_site(lock, place, selector);
    (!has_other_layer && !hook.is_installed_on(place)).then_some((place, (selector, signature)))
}

fn put(lock: &mut Locked, hook: &Arc<Hook>, class: Class, method: Named) {
    let spreading = SPREADING.open(lock).get_mut(&hook.token);
    if spreading.is_some_and(|it| it.places.entry(class).or_default().insert(method.0)) {
        if hook.options.position() != Position::Before {
            death::watch(lock, class);
        }
        site_table::add_class_hook(lock, class, method, hook);
    }
}
