//! The slow path: finds the entry for a class and a selector, and fills the cache with it.
//!
//! Nothing is cached for a class until its `+initialize` has returned, so a hit needs no test.

use super::last_look_up::{Purpose, note_look_up};
use super::layer::{self, Layer};
use super::{cache, initialize, relay, resolver, wrapper};
use crate::abi::{Class, ClassFlags, Entry, EntryKind, Imp, Object, Sel};
use crate::arch;
use crate::model::{self, Method};
use crate::selector::{Selector, SelectorFlags};

/// What a send runs. This may run `+initialize` and a resolver.
#[inline]
pub fn look_up(class: Class, selector: Selector) -> &'static Entry {
    cache::probe(class, selector).unwrap_or_else(|| {
        initialize(class);
        resolve_uncached(class, selector)
    })
}

/// What a send runs, as an IMP that anyone can call; or nothing, if the send would be forwarded.
#[inline]
pub fn implementation(class: Class, selector: Selector) -> Option<Imp> {
    implementation_for_send(class, selector, None)
}

/// Like `implementation`, for a caller that may say to whom it is about to send the message, and how.
#[inline]
pub fn implementation_for_send(
    class: Class,
    selector: Selector,
    send: Option<(Object, Purpose)>,
) -> Option<Imp> {
    let entry = relay::behind(look_up(class, selector));
    match entry.kind {
        EntryKind::Method => Some(entry.imp()),
        _ => Layer::from_entry(entry).map(|layer| imp_of_layer(layer, send)),
    }
}

#[inline(always)]
fn imp_of_layer(layer: &'static Layer, send: Option<(Object, Purpose)>) -> Imp {
    let imp = layer.plain().callable_imp();
    note_look_up(layer, imp, send);
    imp
}

/// Like `implementation_for_send`, for a caller that will pass the IMP this very record of the
/// selector.
#[inline(always)]
pub fn implementation_for(class: Class, name: Sel, send: Option<(Object, Purpose)>) -> Option<Imp> {
    let layer = cache::probe(class, name.canonical()).and_then(Layer::from_entry);
    let minds =
        |layer: &Layer| Method::from_entry(layer.covered()).is_some_and(Method::minds_aliases);
    match layer.filter(|layer| !minds(layer)) {
        Some(layer) => Some(imp_of_layer(layer, send)),
        None => any_implementation_for(class, name, send),
    }
}

#[inline(never)]
fn any_implementation_for(class: Class, name: Sel, send: Option<(Object, Purpose)>) -> Option<Imp> {
    let imp = implementation_for_send(class, name.canonical(), send)?;
    if name.is_alias()
        && let Some(method) = find_method(class, name.canonical())
        && method.minds_aliases()
    {
        return Some(relay::trampoline_to(method, imp));
    }
    Some(imp)
}

/// The IMP of a method that is in the cache, if nothing need come between it and this caller.
#[inline(always)]
pub fn cached_implementation(class: Class, name: Sel) -> Option<Imp> {
    let Some(method) = cache::probe(class, name.canonical()).and_then(Method::from_entry) else {
        arch::less_common();
        return None;
    };
    if method.minds_aliases() {
        arch::less_common();
        return (!name.is_alias()).then(|| method.imp());
    }
    Some(method.imp())
}

/// Whether the class has such a method, after asking its resolver.
#[inline]
pub fn responds(class: Class, selector: Selector) -> bool {
    let entry = cache::probe(class, selector).unwrap_or_else(|| resolve_uncached(class, selector));
    match entry.kind {
        EntryKind::Method => true,
        EntryKind::Missing => false,
        _ => behind_layers(entry).kind != EntryKind::Missing,
    }
}

#[inline(never)]
fn behind_layers(entry: &'static Entry) -> &'static Entry {
    let entry = relay::behind(entry);
    Layer::from_entry(entry).map_or(entry, Layer::covered)
}

/// The method, with no layer, after asking the resolver.
pub fn resolve_method(class: Class, selector: Selector) -> Option<Method> {
    if responds(class, selector) { find_method(class, selector) } else { None }
}

/// Like `resolve_method`, for a program that may be about to swizzle it.
pub fn method_for_program(class: Class, selector: Selector) -> Option<Method> {
    let method = resolve_method(class, selector)?;
    wrapper::note_inquiry(class, method);
    Some(method)
}

/// The method, with no layer. Runs none of the program's code.
#[inline]
pub fn find_method(class: Class, selector: Selector) -> Option<Method> {
    let entry =
        cache::probe(class, selector).or_else(|| search_and_fill(class, selector, false))?;
    match entry.kind {
        EntryKind::Method | EntryKind::Missing => Method::from_entry(entry),
        _ => Method::from_entry(behind_layers(entry)),
    }
}

/// The IMP of a method that `class` has or inherits, behind any layer on the way to it. Runs none of
/// the program's code.
#[inline]
pub fn imp_from(class: Class, method: Method) -> Imp {
    #[cold]
    fn layered(class: Class, method: Method) -> Imp {
        find_layer(class, method.selector()).map_or(method.imp(), |it| imp_of_layer(it, None))
    }
    if method.selector().is(SelectorFlags::LAYERED) { layered(class, method) } else { method.imp() }
}

/// The plain layer that a send would meet. Runs none of the program's code.
#[inline]
pub fn find_layer(class: Class, selector: Selector) -> Option<&'static Layer> {
    let entry = cache::probe(class, selector).or_else(|| search_and_fill(class, selector, false));
    Layer::from_entry(relay::behind(entry?)).map(Layer::plain)
}

#[cold]
fn resolve_uncached(class: Class, selector: Selector) -> &'static Entry {
    search_and_fill(class, selector, false)
        .or_else(|| {
            let was_asked = resolver::ask(class, selector);
            search_and_fill(class, selector, was_asked)
        })
        .unwrap_or(selector.key())
}

/// Gives nothing if the method is missing but a resolver might yet supply it.
#[cold]
fn search_and_fill(
    class: Class,
    selector: Selector,
    resolver_was_asked: bool,
) -> Option<&'static Entry> {
    let lock = &mut model::lock();
    let method = class.search(lock, selector);
    if method.is_none() && !resolver_was_asked && resolver::exists(lock, class) {
        // A layer may supply the method, and the resolver had its chance before that.
        let layer = layer::first_met(lock, class, selector, None);
        layer.and_then(|layer| Method::from_entry(layer.covered()))?;
    }
    if let Some(place) = layer::placer(lock) {
        place(lock, class, selector, method);
    }
    let layer = layer::first_met(lock, class, selector, method).map(|it| it.for_messages().entry());
    let entry = match method {
        Some(method) => relay::in_front_of(lock, method, layer.unwrap_or(method.entry())),
        None => layer.unwrap_or(selector.key()),
    };
    if class.is(ClassFlags::INITIALIZED) {
        cache::fill(lock, class, selector, entry);
    }
    Some(entry)
}
