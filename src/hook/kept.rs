//! The IMPs that `class_getMethodImplementation` gives for hooked methods.
//!
//! Each remembers the IMP that the method had. While it still has it, a call runs the hooks as a
//! send would. Once it has another, the call runs the remembered IMP alone: a swizzler has kept it
//! as "the original", and the hooks have already run on the way into the swizzler's code.

use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::{iter, ptr};

use super::site::Site;
use crate::abi::{Entry, Imp};
use crate::arch::{self, Exit, Frame};
use crate::model::{self, Method};
use crate::sys::{fatal, trampoline};

const STUB: [Imp; 1] = [arch::kept_imp_stub];

pub struct KeptImp {
    site: &'static Site,
    remembered: Imp,
    trampoline: Imp,
    older: *mut KeptImp,
}

/// One for each IMP that a site has been asked about. Grows under the runtime lock.
#[derive(Default)]
pub struct KeptImps(AtomicPtr<KeptImp>);

impl KeptImps {
    #[inline]
    fn find(&self, imp: Imp) -> Option<Imp> {
        // SAFETY: the list only grows for as long as its site lives.
        let mut all =
            unsafe { iter::successors(self.0.load(Acquire).as_ref(), |kept| kept.older.as_ref()) };
        all.find(|kept| ptr::fn_addr_eq(kept.remembered, imp)).map(|kept| kept.trampoline)
    }

    #[cold]
    #[inline(never)]
    fn add(&self, site: &'static Site, remembered: Imp) -> Imp {
        let _lock = model::lock();
        self.find(remembered).unwrap_or_else(|| {
            let kept = Box::leak(Box::<KeptImp>::new_uninit());
            // Giving the plain IMP instead would skip hooks that may be guarding something.
            let trampoline =
                trampoline::allocate(STUB[0], kept.as_ptr()).unwrap_or_else(|error| fatal(error));
            let older = self.0.load(Acquire);
            self.0.store(kept.write(KeptImp { site, remembered, trampoline, older }), Release);
            trampoline
        })
    }
}

impl Drop for KeptImps {
    fn drop(&mut self) {
        let mut next = *self.0.get_mut();
        while !next.is_null() {
            // SAFETY: `add` leaked it, and its class is being disposed of.
            let kept = unsafe { Box::from_raw(next) };
            trampoline::free::<KeptImp>(kept.trampoline, &STUB);
            next = kept.older;
        }
    }
}

#[inline(always)]
pub fn keepable_imp(site: &'static Entry) -> Imp {
    let site = Site::from_entry(site);
    let imp = site.imp();
    site.kept.find(imp).unwrap_or_else(|| site.kept.add(site, imp))
}

/// When a swizzler puts its "original" back, the method gets its old IMP and not our stand-in.
pub fn without_hooks(method: Method, imp: Imp) -> Imp {
    // SAFETY: the context of such a trampoline is its record, and the runtime lock is held.
    let kept = trampoline::context::<KeptImp>(imp, &STUB).map(|kept| unsafe { &*kept });
    kept.filter(|kept| ptr::eq(kept.site.hooked(), method.entry()))
        .map_or(imp, |kept| kept.remembered)
}

/// # Safety
/// `frame` must hold a call of the method.
pub unsafe extern "C-unwind" fn run_kept_imp(frame: *mut Frame, kept: &KeptImp) -> Exit {
    if !ptr::fn_addr_eq(kept.site.imp(), kept.remembered) {
        return Exit::jump(kept.remembered);
    }
    // SAFETY: the caller's promise.
    unsafe { super::run::run(frame, kept.site, Some(kept.remembered)) }
}
