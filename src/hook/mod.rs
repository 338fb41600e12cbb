//! Hooks: a layer of dispatch that runs handlers before, instead of and after a method.
//!
//! No method is replaced. A cache that would point at a hooked method points at a [`site::Site`],
//! whose IMP runs the hooks and then the IMP that the method had when the call began. All the
//! bookkeeping is under the runtime lock; a call reads immutable [`chain::Chain`]s through hazard
//! pointers.
//!
//! To follow a hook, read `install`, `site_table` and `chain`. To follow a call, read `run`, and
//! then `call` for its record.

mod block;
mod call;
mod caller;
mod chain;
mod conversion;
mod former;
pub mod forwarded;
mod info;
mod install;
mod invocation;
mod kept;
mod locate;
mod object;
mod open_calls;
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
mod stack_place;
mod stub;
mod subclass;
mod unwind;

pub use call::Call;
pub use forwarded::find_types as forwarded_types;
pub use info::{ASPECT_INFO, Info, SpareInfos};
pub use install::*;
pub use object::{ObjectHooks, has_hooks, is_any_object_hooked, set_hooked_class};
pub use open_calls::{OpenCalls, find_free_record};
pub use record::Target;
pub use reentry::RunningHooks;
pub use rules::{Code, Refusal};
pub use site_table::rebind_sites;
