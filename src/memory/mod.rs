//! The life of an object. `birth` and `death` each tell their end of it from top to bottom.
//!
//! Threads that work on unrelated objects of ours share no lock, except at the death of one that
//! has had hooks or whose class has a weak layout. The files are listed from the lowest up: each
//! uses only those before it.

// What an object's count and its attachments are stored in.
mod count;

mod extra_count;

mod weak_record;

mod referrers;

pub mod monitor;

mod side_data;

pub mod header_map;

mod census;

mod header;

pub mod foreign;

pub mod side_table;

pub mod watch;

pub mod death_count;

// References, and their end.
mod under_lock;
pub mod unoverridden;

mod retain;

pub mod weak_veto;

pub mod weak;

pub mod death;

pub mod pool;

pub mod pool_loan;

pub mod return_value;

mod strong;

// What is built on those.
pub mod accessor;

pub mod association;

pub mod ivar;

pub mod birth;

mod native;

pub mod instances;

pub use count::Count;
pub use death::{release, root_release};
pub use extra_count::ExtraCount;
pub use header::{Header, allocated_size};
pub use native::{Native, Payload};
pub use pool::{autorelease, retain_and_autorelease, root_autorelease};
pub use retain::*;
pub use side_data::SideData;
pub use strong::{Strong, store_strong};
pub use under_lock::{LockedSections, UnderLock};
