//! What happens as the library is loaded, and as a thread ends.

use std::sync::Once;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::compat;
use crate::dispatch;
use crate::exception::catch::ActiveHandlers;
use crate::exception::search::{self, KnownSites};
use crate::exception::{cxx_library, forced, rival_unwinder, unwinder};
use crate::hook::{OpenCalls, RunningHooks, SpareInfos};
use crate::loader::{LoadQueue, image, personality};
use crate::memory::LockedSections;
use crate::memory::monitor::HeldMonitors;
use crate::memory::pool::Pools;
use crate::model::registry::SoughtNames;
use crate::sys::{self, Thread};
use crate::{arch, root, selector};

/// In a static link, the priority puts this before the program's own constructors.
#[used]
#[unsafe(link_section = ".init_array.00099")]
static ON_LOAD: extern "C" fn() = start;

/// Makes the runtime ready. Loading an image calls this too, in case that comes first.
pub extern "C" fn start() {
    static STARTED: Once = Once::new();
    static STARTER: AtomicU64 = AtomicU64::new(0);
    // SAFETY: the call has no preconditions.
    let thread = unsafe { libc::pthread_self() };
    // Starting opens libraries, which runs this one's constructor if that is still to come.
    if STARTER.load(Relaxed) == thread {
        return;
    }
    STARTED.call_once(|| {
        STARTER.store(thread, Relaxed);
        if cfg!(feature = "standalone") {
            std::panic::set_hook(Box::new(|panic| {
                sys::fatal(format_args!("internal error: {panic}"))
            }));
            // SAFETY: no other code of the library has run.
            unsafe { forced::guard_against_libunwind() };
        }
        compat::conflicts::check_link_order();
        compat::rivals::take_over_blocks();
        arch::detect_features();
        sys::checkers::detect();
        sys::fence::detect_barrier();
        Thread::watch_exits();
        sys::fork::watch_forks(!image::is_in_c_library(libc::malloc as _));
        unwinder::prime_ours();
        search::enable(personality::routine_at);
        if let Some((own_image, _)) = image::extent(start as *const _) {
            search::note_lasting_code(own_image);
        }
        rival_unwinder::share_ours();
        cxx_library::find_linked();
        selector::known::register();
        root::install();
        compat::libdispatch::supply_pools(None);
    });
}

/// The state that the modules keep for each thread.
#[derive(Default)]
pub struct ThreadLocals {
    pub calls: OpenCalls,
    pub pools: Pools,
    pub monitors: HeldMonitors,
    pub locked_sections: LockedSections,
    pub dispatch: dispatch::ThreadLocals,
    pub sought_names: SoughtNames,
    pub infos: SpareInfos,
    pub running_hooks: RunningHooks,
    pub loads: LoadQueue,
    pub compat: compat::ThreadLocals,
    pub handlers: ActiveHandlers,
    pub known_sites: KnownSites,
}

impl ThreadLocals {
    pub fn thread_exiting(&self) {
        self.calls.end_abandoned();
        self.pools.drain(0);
        self.infos.clear();
        self.running_hooks.clear();
        self.handlers.clear();
        self.known_sites.clear();
        self.sought_names.clear();
        self.monitors.leave_all();
    }
}
