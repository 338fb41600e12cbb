//! `+load`, in Apple's order: classes, superclasses first, and then categories.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::register;
use crate::abi::{Class, Imp};
use crate::memory::pool;
use crate::sys::Thread;

/// The calls that a thread has yet to make. If one of them opens an image, that image's join them.
#[derive(Default)]
pub struct LoadQueue {
    classes: RefCell<VecDeque<(Class, Imp)>>,
    categories: RefCell<VecDeque<(Class, Imp)>>,
    is_running: Cell<bool>,
}

struct Running<'a>(&'a Cell<bool>);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.set(false);
    }
}

/// Each call is a class, and the IMP of its own or its category's `+load`.
pub(super) fn run(
    classes: impl Iterator<Item = (Class, Imp)>,
    categories: impl Iterator<Item = (Class, Imp)>,
) {
    let queue = &Thread::current().locals.loads;
    queue.classes.borrow_mut().extend(classes);
    queue.categories.borrow_mut().extend(categories);
    if queue.is_running.replace(true) {
        return;
    }
    let _running = Running(&queue.is_running);
    let next =
        || [&queue.classes, &queue.categories].iter().find_map(|it| it.borrow_mut().pop_front());
    while let Some((class, imp)) = next() {
        pool::scoped(|| register::call_load(class, imp));
    }
}
