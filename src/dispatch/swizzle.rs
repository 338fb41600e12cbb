//! Reads and changes a method's own IMP. Caches point at the method, so they need no change, and
//! the layers in front of it stay where they are.

use super::{invalidate_all, layer, relay, version};
use crate::abi::{EntryKind, Imp};
use crate::foundation;
use crate::model::{self, Locked, Method};
use crate::selector::SelectorFlags;

/// The method's own IMP, unless the code at `caller` would use it to skip a layer, or pass it a
/// selector that it does not expect.
pub extern "C-unwind" fn own_imp(method: Option<Method>, caller: usize) -> Option<Imp> {
    #[inline(never)]
    extern "C-unwind" fn unless_skipped(method: Method, caller: usize) -> Option<Imp> {
        let real = method.behind_view();
        let would_skip =
            has_go_between(real) && foundation::current().forwarding.bypasses_dispatch(caller);
        (!would_skip).then(|| method.imp())
    }
    #[inline(always)]
    fn has_go_between(method: Method) -> bool {
        method.selector().is(SelectorFlags::LAYERED) || method.minds_aliases()
    }
    let method = method?;
    if method.entry().kind == EntryKind::View || has_go_between(method) {
        return unless_skipped(method, caller);
    }
    Some(method.imp())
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
