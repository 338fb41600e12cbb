//! The IMP of every site, and what its shortcut needs besides the general path of `run`.

#![cfg_attr(target_arch = "aarch64", allow(unused, reason = "its stub takes no shortcut"))]

use std::mem::offset_of;
use std::ptr;

use super::call::Call;
use super::chain::Chain;
use super::own_chain::own_chain;
use super::site::Site;
use crate::arch;
use crate::memory::death_count;
use crate::sys::{Thread, fence};

/// # Safety
/// The arguments must be those of the hooked method, and the scratch register must hold its site.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn hook_stub() {
    arch::hook_stub!(
        entries,
        Call,
        Site,
        Chain,
        death_count,
        offset_of!(Thread, locals.calls.next_free),
        fence::SYMMETRIC
    )
}

/// All that the stub calls.
mod entries {
    use super::*;
    use crate::hook::run::{imp_for, is_super_send};
    use crate::invocation::Signature;
    use crate::memory::{Header, SideData};

    pub(crate) use crate::arch::no_record_stub;
    pub use crate::hook::chain::Shortcut;
    pub use crate::hook::object::ObjectHooks;
    pub use crate::hook::run::{Next, begin, end};
    pub use crate::hook::unwind::{personality, unwind};
    pub use crate::memory::header_map;

    pub use crate::sys::checkers::IS_PRESENT as IS_CHECKED;

    pub const RESULT_RETURNED_TO: usize = offset_of!(Thread, locals.pools.result_returned_to);
    pub const SIDE_DATA_DISTANCE: usize = Header::SIDE_DATA_DISTANCE;
    pub const NEWEST_SELECTOR: usize = offset_of!(SideData, hooks) + ObjectHooks::NEWEST_OFFSET;
    pub const WIDE_BYTES: usize = offset_of!(Signature, wide_bytes);

    /// What `find_shortcut` gives in place of a chain.
    const TAKES_GENERAL_PATH: *const Chain = ptr::null();
    const HAS_NO_HOOKS: *const Chain = ptr::without_provenance(1);

    /// For a call that the stub cannot judge by itself: announces its chain, and finds the IMP.
    ///
    /// # Safety
    /// The stub must just have taken the record, which must have a slot.
    pub unsafe extern "C-unwind" fn find_shortcut(call: &Call) -> *const Chain {
        // SAFETY: the receiver is alive, and so is its site. The slot is this call's alone.
        unsafe {
            let site: &'static Site = &*call.site.get();
            let signature = site.signature();
            let located = call.locate(signature, site.layer.selector(), Some(site.layer.class));
            if !ptr::eq(located, signature) || signature.wide_bytes != 0 {
                return TAKES_GENERAL_PATH;
            }
            let receiver = call.frame().register(signature.returning.receiver_register());
            let own = match receiver {
                Some(ref receiver) if site.has_object_hooks() => own_chain(site, receiver),
                _ => None,
            };
            let (of_class, own) = match own {
                None => (site.chain.hold_in(&call.slot), None),
                Some(own) if site.chain.is_empty() => (None, own.hold_in(&call.slot)),
                Some(_) => return TAKES_GENERAL_PATH,
            };
            call.imp.set(imp_for(site, of_class, own));
            let Some(chain) = of_class.or(own) else { return HAS_NO_HOOKS };
            match chain.shortcut {
                _ if !ptr::eq(chain.signature, signature) => TAKES_GENERAL_PATH,
                Shortcut::Yes => chain,
                Shortcut::Perhaps
                    if chain.for_super().is_none() || !is_super_send(chain, site, receiver) =>
                {
                    let size = signature.plan.stack_size;
                    if size > 0 && !chain.after.is_empty() {
                        call.keep_stack(call.room_for(size), size);
                    }
                    chain
                }
                _ => TAKES_GENERAL_PATH,
            }
        }
    }

    /// Runs a class's chain whose shortcut is `Instead`. The stub then withdraws it.
    ///
    /// # Safety
    /// The stub must just have taken the record, and announced the chain.
    pub unsafe extern "C-unwind" fn run_only_instead(call: &Call, chain: &'static Chain) {
        let (Some(method), [step]) = (chain.method, &*chain.instead) else { return };
        call.imp.set(method.imp());
        // SAFETY: the result is a scalar, so the receiver comes first.
        call.watch_receiver(unsafe { call.frame().register(0) });
        call.run_instead(step, 0);
        if arch::seldom(call.is_general.get() || !call.has_result.get()) {
            call.leave_shortcut();
            call.return_after_instead();
        }
    }

    /// The before handler has changed the call, or the chain has been replaced.
    ///
    /// # Safety
    /// Only the stub may call this.
    pub unsafe extern "C-unwind" fn begin_after_shortcut(call: &Call) -> Next {
        if call.is_general.get() {
            call.watcher_returned();
        }
        call.leave_shortcut();
        call.outer.get().map_or(Next::Call, |chain| call.go_on(chain))
    }

    /// The after handler has changed the call.
    ///
    /// # Safety
    /// Only the stub may call this.
    pub unsafe extern "C-unwind" fn end_after_shortcut(call: &Call) {
        call.watcher_returned();
        call.run_after_and_return();
    }

    /// The call was the last to use a chain that has been replaced.
    ///
    /// # Safety
    /// Only the stub may call this.
    pub unsafe extern "C-unwind" fn reclaim(call: &Call) {
        call.slot.withdraw();
    }
}
