//! Reads and changes a method's own IMP. Caches point at the method, so they need no change, and
//! the layers in front of it stay where they are.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::{invalidate_all, layer, relay, version, wrapper};
use crate::abi::Imp;
use crate::foundation;
use crate::model::{self, Locked, Method, MethodMark};
use crate::selector::SelectorFlags;

/// The method's own IMP, unless the code at `caller` would use it to skip a layer, or pass it a
/// selector that it does not expect.
pub extern "C-unwind" fn own_imp(method: Option<Method>, caller: usize) -> Option<Imp> {
    #[inline(never)]
    extern "C-unwind" fn unless_skipped(method: Method, caller: usize) -> Option<Imp> {
        let real = method.behind_view();
        if bypasses_dispatch(caller) {
            return (!has_go_between(real)).then(|| method.imp());
        }
        if !real.has_mark(MethodMark::ImpTaken) {
            wrapper::note_imp_taken(real);
        }
        Some(method.imp())
    }
    #[inline(always)]
    fn has_go_between(method: Method) -> bool {
        method.selector().is(SelectorFlags::LAYERED) || method.minds_aliases()
    }
    let method = method?;
    // A view has no marks.
    if !method.has_mark(MethodMark::ImpTaken) || has_go_between(method) {
        return unless_skipped(method, caller);
    }
    Some(method.imp())
}

/// The Foundation's answer is slow, and its invocations come here from one place.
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
#[inline]
pub fn set_imp(method: Method, imp: Imp) -> Imp {
    #[inline(never)]
    fn under_runtime_lock(method: Method, imp: Imp) -> Imp {
        let lock = &mut model::lock();
        let imp = layer::unwrap_imp(lock, method, imp);
        let old = method.lock_imp().replace(imp);
        imp_changed(lock, method);
        old
    }
    if method.selector().is(SelectorFlags::LAYERED | SelectorFlags::AFFECTS_TRAITS)
        || relay::would_mind(method, imp)
    {
        return under_runtime_lock(method, imp);
    }
    let old = method.lock_imp().replace(imp);
    version::imp_changed();
    old
}

pub fn exchange_imps(first: Method, second: Method) {
    if first == second {
        return;
    }
    let lock = &mut model::lock();
    let guards = (first.lock_imp(), second.lock_imp());
    let for_first = layer::unwrap_imp(lock, first, second.imp());
    guards.1.replace(layer::unwrap_imp(lock, second, first.imp()));
    guards.0.replace(for_first);
    drop(guards);
    imp_changed(lock, first);
    imp_changed(lock, second);
}

fn imp_changed(lock: &mut Locked, method: Method) {
    version::imp_changed();
    relay::follow_imp(lock, method);
    if method.selector().is(SelectorFlags::AFFECTS_TRAITS) {
        method.end_default();
        invalidate_all(lock, method.owner());
    }
}
