//! `+resolveInstanceMethod:` and `+resolveClassMethod:`, a class's chance to add a missing method.

use std::cell::RefCell;

use super::send;
use crate::abi::{Bool, Class};
use crate::model::{self, Locked, MethodKind};
use crate::selector::{Selector, known};
use crate::sys::{KeptErrno, Thread};

/// The questions that this thread is in the middle of asking. A resolver that looks for the very
/// method it is asked about is not asked again.
#[derive(Default)]
pub struct Resolving(RefCell<Vec<(Class, Selector)>>);

struct Asking(&'static Resolving);

impl Drop for Asking {
    fn drop(&mut self) {
        self.0.0.borrow_mut().pop();
    }
}

/// The messages that may supply a method of `class`, and their receivers, in Apple's order.
fn resolvers(class: Class) -> impl Iterator<Item = (Class, Selector)> {
    let for_class_method = class.is_meta().then(|| (class.non_meta(), known::RESOLVE_CLASS_METHOD));
    for_class_method.into_iter().chain([(class, known::RESOLVE_INSTANCE_METHOD)])
}

fn is_implemented(lock: &mut Locked, (receiver, resolver): (Class, Selector)) -> bool {
    let metaclass = receiver.current_metaclass();
    let method = metaclass.search(lock, resolver);
    method.is_some_and(|it| !it.is(MethodKind::Default) || metaclass.has_layer_for(lock, resolver))
}

pub fn exists(lock: &mut Locked, class: Class) -> bool {
    resolvers(class).any(|resolver| is_implemented(lock, resolver))
}

/// Gives false if the resolvers are already at work on this selector.
pub fn ask(class: Class, selector: Selector) -> bool {
    let _errno = KeptErrno::new();
    let resolving = &Thread::current().locals.dispatch.resolving;
    if resolving.0.borrow().contains(&(class, selector)) {
        return false;
    }
    resolving.0.borrow_mut().push((class, selector));
    let _asking = Asking(resolving);
    for (receiver, resolver) in resolvers(class) {
        let mut lock = model::lock();
        if class.search(&mut lock, selector).is_none()
            && is_implemented(&mut lock, (receiver, resolver))
        {
            drop(lock);
            // SAFETY: a resolver takes a selector and returns a BOOL.
            let _: Bool = unsafe { send(receiver.into(), resolver, (selector,)) };
        }
    }
    true
}
