//! Hooks: a layer of dispatch that runs handlers before, instead of and after a method.
//!
//! No method is replaced. A cache that would point at a hooked method points at a [`site::Site`],
//! whose IMP runs the hooks and then whatever IMP the method has by then. All the bookkeeping is
//! under the runtime lock; a call reads immutable [`chain::Chain`]s through hazard pointers.

mod block;
mod call;
mod chain;
mod info;
mod install;
mod kept;
mod object;
mod record;
mod rules;
mod run;
mod site;
mod station;
mod subclass;

pub use call::Call;
pub use info::{Info, SpareInfos};
pub use install::*;
pub use kept::{keepable_imp, run_kept_imp, without_hooks};
pub use object::{ObjectHooks, object_died, set_hooked_class};
pub use record::Target;
pub use rules::{Code, Refusal};
pub use run::run_hooks;
pub use site::hooked_entry;
pub use station::{class_disposed, entry_with_hooks, rebind_hooks};
