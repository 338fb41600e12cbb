//! Carries the first step of a two-step send over to the second, since an IMP does not say what it
//! was looked up for.

use std::cell::Cell;

use super::layer::Layer;
use crate::abi::{Imp, Object};
use crate::selector::Selector;
use crate::sys::Thread;

/// What the IMP of a two-step send was looked up for.
#[repr(u8)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Message,
    Super,
}

/// The first step of a two-step send. A class is only an address, since it may have gone.
#[derive(Clone, Copy)]
pub(super) struct LookUp {
    pub purpose: Purpose,
    receiver: usize,
    pub class: usize,
    pub selector: Selector,
    imp: usize,
}

/// A thread's last look-up at a layer that tells calls apart, until its IMP is called.
#[derive(Default)]
pub struct LastLookUp(Cell<Option<LookUp>>);

fn last_look_up() -> &'static Cell<Option<LookUp>> {
    &Thread::current().locals.dispatch.last_look_up.0
}

/// Comes as the layer's IMP is given out: for a send to this receiver, or for nobody yet.
#[inline(always)]
pub(super) fn note_look_up(layer: &'static Layer, imp: Imp, send: Option<(Object, Purpose)>) {
    if layer.tells_calls_apart() {
        last_look_up().set(send.map(|(receiver, purpose)| LookUp {
            purpose,
            receiver: receiver.address(),
            class: layer.class.as_ptr().addr(),
            selector: layer.selector(),
            imp: imp as usize,
        }));
    }
}

/// Comes as this thread gives a hooked object another class, or changes a method. An IMP that it
/// looked up before was not for a send that is still under way.
pub fn forget_look_up() {
    last_look_up().set(None);
}

/// The look-up that gave this IMP for this receiver, if that was the thread's last.
#[inline]
pub(super) fn take_look_up(receiver: Object, imp: Imp) -> Option<LookUp> {
    let last = last_look_up().get()?;
    let is_this = last.receiver == receiver.address() && last.imp == imp as usize;
    if is_this { last_look_up().take() } else { None }
}
