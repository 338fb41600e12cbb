//! Reads and changes a method's own IMP. Caches point at the method, so they need no change, and
//! the layers in front of it stay where they are.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::{forget_look_up, invalidate_all, layer, relay, version, wrapper};
use crate::abi::Imp;
use crate::foundation;
use crate::model::{self, Locked, Method, MethodMark};
use crate::selector::SelectorFlags;

/// Notes that the code at `caller` is given the method's own IMP. Gives false if it must not be: the
/// `NSInvocation` of GCC's Base would use it to skip a layer, or pass it an alias.
pub fn give_out_imp(method: Method, caller: usize) -> bool {
    let has_go_between = method.selector().is(SelectorFlags::LAYERED) || method.minds_aliases();
    let is_first = !method.has_mark(MethodMark::ImpTaken);
    if (is_first || has_go_between) && bypasses_dispatch(caller) {
        return !has_go_between;
    }
    if is_first {
        wrapper::note_imp_taken(method);
    }
    true
}

/// The answer takes a search of the unwind tables, and Base's invocations come here from one place.
fn bypasses_dispatch(caller: usize) -> bool {
    static KNOWN: AtomicUsize = AtomicUsize::new(0);
    if KNOWN.load(Relaxed) == caller {
        return true;
    }
    let does = foundation::current().forwarding.bypasses_dispatch(caller);
    if does {
        KNOWN.store(caller, Relaxed);
    }
    does
}

/// Gives the old IMP back.
pub fn set_imp(method: Method, imp: Imp) -> Imp {
    let lock = &mut model::lock();
    let imp = layer::unwrap_imp(lock, method, imp);
    let old = method.replace_imp(lock, imp);
    imp_changed(lock, method);
    old
}

pub fn exchange_imps(first: Method, second: Method) {
    wrapper::end_inquiries(first);
    wrapper::end_inquiries(second);
    if first == second {
        return;
    }
    let lock = &mut model::lock();
    let for_first = layer::unwrap_imp(lock, first, second.imp());
    let for_second = layer::unwrap_imp(lock, second, first.imp());
    second.replace_imp(lock, for_second);
    first.replace_imp(lock, for_first);
    imp_changed(lock, first);
    imp_changed(lock, second);
}

fn imp_changed(lock: &mut Locked, method: Method) {
    version::raise();
    forget_look_up();
    relay::follow_imp(lock, method);
    if method.selector().is(SelectorFlags::AFFECTS_TRAITS) {
        method.end_default();
        invalidate_all(lock, method.owner());
    }
}
