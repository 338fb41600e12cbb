//! `+load`, in Apple's order: classes, superclasses first, and then categories.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::records::{Category, FullClass, MethodList};
use crate::abi::{Class, Imp};
use crate::loader::register;
use crate::memory::pool;
use crate::selector::known;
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

fn load_method(class: Class, methods: Option<&MethodList>) -> Option<(Class, Imp)> {
    let method = MethodList::entries(methods).find(|it| it.name.selector() == known::LOAD)?;
    Some((class, method.imp))
}

pub fn run(classes: &[Class], categories: &[(Class, &Category)]) {
    let queue = &Thread::current().locals.loads;
    let of_class = |&class: &Class| load_method(class, FullClass::of(class.metaclass()).methods());
    let of_category = |&(class, it): &(Class, &Category)| load_method(class, it.class_methods);
    queue.classes.borrow_mut().extend(classes.iter().filter_map(of_class));
    queue.categories.borrow_mut().extend(categories.iter().filter_map(of_category));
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
