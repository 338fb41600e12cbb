//! Associated objects. Values are retained, copied and released with no lock held.

use std::mem;
use std::sync::Arc;

use super::{SideData, Strong};
use crate::abi::{Id, Object};
use crate::dispatch::send;
use crate::selector::known;
use crate::sys::{Map, Result, refuse};

// The parts of a policy.
const RETAINS: usize = 1;
const COPIES: usize = 3;
const ATOMIC: usize = 0o1400;

pub enum Value {
    Assigned(Object),
    Owned(Strong),
    /// A getter takes a share under the lock, which keeps the value alive while it is retained.
    Atomic(Arc<Strong>),
}

pub type Associations = Map<usize, Value>;

fn hold(value: Object, policy: usize) -> Result<Option<Value>> {
    let owned = match policy & !ATOMIC {
        0 if policy == 0 => return Ok(Some(Value::Assigned(value))),
        RETAINS => Strong::retain(value),
        // SAFETY: that is the type of `copy`.
        COPIES => unsafe { send::<Id>(value, known::COPY, ()) }.map(Strong::adopt),
        _ => refuse!("{policy:#o} is not an association policy"),
    };
    Ok(owned.map(|owned| {
        if policy & ATOMIC == 0 { Value::Owned(owned) } else { Value::Atomic(owned.into()) }
    }))
}

pub fn set(object: Object, key: usize, value: Id, policy: usize) -> Result<()> {
    let old = match value.map(|value| hold(value, policy)).transpose()?.flatten() {
        Some(new) => SideData::of(object).associations.lock().insert(key, new),
        None => SideData::find(object).and_then(|extra| extra.associations.lock().remove(&key)),
    };
    drop(old);
    Ok(())
}

pub fn get(object: Object, key: usize) -> Id {
    let associations = SideData::find(object)?.associations.lock();
    let share = match associations.get(&key)? {
        Value::Assigned(value) => return Some(*value),
        Value::Owned(value) => return Some(value.get()),
        Value::Atomic(value) => Arc::clone(value),
    };
    drop(associations);
    Strong::retain(share.get())?.autorelease()
}

pub fn remove_all(object: Object) {
    if let Some(extra) = SideData::find(object) {
        remove_all_from(extra);
    }
}

/// Gives whether there were any.
pub(super) fn remove_all_from(extra: &SideData) -> bool {
    let removed = mem::take(&mut *extra.associations.lock());
    !removed.is_empty()
}
