//! Associated objects. A value's own `retain`, `copy` and `release` run with no lock held.

use std::sync::Arc;

use super::death::{end_association, end_associations};
use super::retain::retain;
use super::side_data::{Association, SideData};
use super::strong::Strong;
use crate::abi::{Id, Object};
use crate::dispatch::send;
use crate::selector::{canonical_address, known};
use crate::sys::{Result, refuse, tsan};

// The parts of a policy.
pub const RETAINS: usize = 1;
const COPIES: usize = 3;
const ATOMIC: usize = 0o1400;

fn begin_association(value: Object, policy: usize) -> Result<Option<Association>> {
    let owned = match policy & !ATOMIC {
        0 if policy == 0 => return Ok(Some(Association::Assigned(value))),
        RETAINS => retain(value),
        // SAFETY: `copy` takes no arguments and returns an object.
        COPIES => unsafe { send::<Id>(value, known::COPY, ()) },
        _ => refuse!("{policy:#o} is not an association policy"),
    };
    Ok(owned.map(|owned| match policy & ATOMIC {
        0 => Association::Retained(owned),
        _ => {
            let share = Arc::new(owned);
            tsan::release(&*share);
            Association::Atomic(share)
        }
    }))
}

pub fn set(object: Object, key: usize, value: Id, policy: usize) -> Result<()> {
    let key = canonical_address(key);
    let old = match value.map(|value| begin_association(value, policy)).transpose()?.flatten() {
        Some(new) => SideData::find_or_add(&object).associations.lock().insert(key, new),
        None => SideData::find(&object).and_then(|data| data.associations.lock().remove(&key)),
    };
    if let Some(old) = old {
        end_association(old);
    }
    Ok(())
}

pub fn get(object: Object, key: usize) -> Id {
    let associations = SideData::find(&object)?.associations.lock();
    let share = match associations.get(&canonical_address(key))? {
        Association::Assigned(value) | Association::Retained(value) => return Some(*value),
        Association::Atomic(share) => Arc::clone(share),
    };
    drop(associations);
    tsan::acquire(&*share);
    let value = Strong::retain(*share);
    end_association(Association::Atomic(share));
    value?.autorelease()
}

pub fn keys(object: Object) -> Vec<usize> {
    let Some(side_data) = SideData::find(&object) else { return Vec::new() };
    side_data.associations.lock().keys().copied().collect()
}

pub fn remove_all(object: Object) {
    if let Some(side_data) = SideData::find(&object) {
        end_associations(side_data);
    }
}
