//! Hooks: a layer of dispatch that runs handlers before, instead of and after a method.
//!
//! No method is replaced. A cache that would point at a hooked method points at a [`site::Site`],
//! whose IMP runs the hooks and then the IMP that the method had when the call began. All the
//! bookkeeping is under the runtime lock; a call reads immutable [`chain::Chain`]s through hazard
//! pointers.
//!
//! To follow a hook, read `install`, `site_table` and `chain`. To follow a call, read `run`.

mod block;
mod call;
mod chain;
mod forwarded;
mod info;
mod install;
mod invocation;
mod object;
mod optional;
mod options;
mod own_chain;
mod record;
mod reentry;
mod rules;
mod run;
mod site;
mod site_table;
mod spread;
mod subclass;

pub use call::Call;
pub use info::{ASPECT_INFO, Info, SpareInfos};
pub use install::*;
pub use object::{ObjectHooks, has_hooks, is_any_object_hooked, set_hooked_class};
pub use record::{Target, is_in_use};
pub use reentry::RunningHooks;
pub use rules::{Code, Refusal};
pub use run::run_hooks;
pub use site_table::rebind_sites;
