//! Decides what a call runs when it comes to a layer in another way than by a plain send.
//!
//! An object's own hooks, and those that cover overrides, are for messages and not for `super` sends.
//! The receiver's class cannot tell the two apart, since another thread may change it at any time.
//! So caches have a second layer in place of the plain one, which always runs those hooks. `super`
//! sends and looked-up IMPs come here first, where one of the two layers is chosen.
//!
//! They come here too if a wrapper below the layer has run its hooks already.

use super::entrance::Entrance;
use super::last_look_up::{LookUp, Purpose, take_look_up};
use super::layer::Layer;
use super::lookup::{find_layer, find_method, look_up};
use super::relay;
use crate::abi::{Class, ClassRecord, Entry, EntryKind, Id, Object, Sel};
use crate::arch::{Exit, Frame, Returning};
use crate::model::{Method, MethodMark};
use crate::seam;

/// Where a send goes when the cache does not have its selector. So does a `super` send that finds an
/// entry with [`Entry::TELLS_CALLS_APART`]. For any `super` send, `class` has its lowest bit set.
///
/// # Safety
/// `frame` must hold a send whose search starts at that class.
pub unsafe extern "C-unwind" fn cache_missed(
    frame: &mut Frame,
    class: *mut ClassRecord,
    returning: Returning,
) -> Exit {
    let first = returning.receiver_register();
    // SAFETY: the fast path has tested the class, the receiver and the selector for null.
    let (start, receiver, selector) = unsafe {
        let start = Class::from_ptr(class.map_addr(|it| it & !1)).unwrap_unchecked();
        (start, frame.register::<Object>(first), frame.register::<Sel>(first + 1).canonical())
    };
    let mut entry = look_up(start, selector);
    if class.addr() & 1 != 0
        && let Some(layer) = Layer::from_entry(relay::behind(entry))
        && layer.tells_calls_apart()
    {
        if entry.kind == EntryKind::Relay {
            frame.set_register(first + 1, selector.key().as_ptr().expose_provenance());
        }
        entry = entry_for_super(layer.plain(), receiver.class());
    }
    if entry.kind == EntryKind::Missing {
        // SAFETY: the frame holds a send, which returns as the stub was told.
        return unsafe { seam::forward_message(frame, 0, returning) };
    }
    Exit::dispatch(entry)
}

/// Where a call of a trampoline goes when several layers share it, or its layer tells calls apart.
///
/// # Safety
/// `frame` must hold a call of the IMP that the entrance remembers.
pub unsafe extern "C-unwind" fn enter_shared(frame: &mut Frame, entrance: &Entrance) -> Exit {
    // SAFETY: the frame holds such a call, whose first arguments are its receiver and its selector.
    let (receiver, name): (Id, Option<Sel>) = unsafe {
        let first = entrance.receiver_register(frame);
        (frame.register(first), frame.register(first + 1))
    };
    let Some(receiver) = receiver else { return Exit::jump(entrance.imp()) };
    let class = receiver.class();
    let noted = take_look_up(receiver, entrance.code());
    let entered = layer_entered(entrance, class, name);

    // Another thread has changed the receiver's class or its method since the look-up, so the send
    // starts again.
    if let Some(LookUp { purpose: Purpose::Message, class: old, selector, .. }) = noted
        && (old != class.as_ptr().addr() || entered.is_none())
        && let entry = look_up(class, selector)
        && entry.kind != EntryKind::Missing
    {
        return Exit::dispatch(entry);
    }
    let Some(layer) = entered else { return Exit::jump(entrance.imp()) };
    // With no override in between, the call is what a message to the receiver would be.
    let is_message = || {
        class == layer.class
            || find_method(class, layer.selector()) == Method::from_entry(layer.covered())
    };
    Exit::dispatch(match noted.map(|it| it.purpose) {
        _ if !layer.tells_calls_apart() => layer.entry(),
        Some(Purpose::Message) => layer.for_messages().entry(),
        None if is_message() => layer.for_messages().entry(),
        _ => entry_for_super(layer, class),
    })
}

/// Nothing if the method now has another IMP than the entrance remembers.
fn layer_entered(entrance: &Entrance, class: Class, name: Option<Sel>) -> Option<&'static Layer> {
    let has_imp = |layer: &&Layer| layer.covered().imp() as usize == entrance.imp() as usize;
    if let Some(only) = entrance.only_layer() {
        return Layer::from_entry(only).filter(has_imp);
    }
    let find = |selector| {
        let mut layers = class.ancestry().filter_map(|it| find_layer(it, selector));
        layers.find(|layer| layer.is_entered_by(entrance))
    };
    // A program may call an IMP under another name, or with none. The receiver may have left the
    // class in which the IMP was looked up.
    name.and_then(|it| find(it.canonical()))
        .or_else(|| find(entrance.only_selector_for(class)?))
        .or_else(|| find_layer(class, name?.canonical()).filter(has_imp))
}

/// What runs when a method of an instance of `class` calls up to the layer.
fn entry_for_super(layer: &'static Layer, class: Class) -> &'static Entry {
    let (mut caller, mut next) = (None, Some(class));
    while let Some(class) = next
        && let Some(method) = find_method(class, layer.selector())
        && method.owner().superclass().is_some_and(|it| it.inherits_from(layer.class))
    {
        (caller, next) = (Some(method), method.owner().superclass());
    }
    let has_run = caller.is_some_and(|it| it.has_mark(MethodMark::Wrapper));
    if has_run { layer.covered() } else { layer.entry() }
}
