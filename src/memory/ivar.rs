//! Reads and writes object ivars as their ownership demands.

use super::weak::Weak;
use super::{autorelease, retain, store_strong};
use crate::abi::{Id, Object};
use crate::model::{self, Ivar, Ownership};
use crate::sys::{Result, refuse};

fn variable<T>(object: Object, offset: usize) -> *mut T {
    object.as_ptr::<T>().wrapping_byte_add(offset)
}

fn locate(object: Object, ivar: &Ivar) -> Result<(*mut Id, Ownership)> {
    let class = object.class();
    if object.is_tagged() || ivar.offset + size_of::<Id>() > class.instance_size() {
        refuse!("an instance of {class} has no object in ivar {:?}", ivar.name);
    }
    Ok((variable(object, ivar.offset), class.ownership_of(ivar)))
}

pub fn get(object: Object, ivar: &Ivar) -> Result<Id> {
    let (location, ownership) = locate(object, ivar)?;
    // SAFETY: the word lies inside the object.
    Ok(unsafe {
        match ownership {
            Ownership::Weak => (*location.cast::<Weak>()).load_retained().and_then(autorelease),
            _ => location.read_unaligned(),
        }
    })
}

/// `assumed` is the ownership of an ivar whose own is unknown.
pub fn set(object: Object, ivar: &Ivar, value: Id, assumed: Ownership) -> Result<()> {
    let (location, ownership) = locate(object, ivar)?;
    // SAFETY: the word lies inside the object.
    unsafe {
        match if ownership == Ownership::Unknown { assumed } else { ownership } {
            Ownership::Weak => _ = (*location.cast::<Weak>()).store(value),
            Ownership::Strong => store_strong(&mut *location, value),
            _ => location.write_unaligned(value),
        }
    }
    Ok(())
}

/// The variables that the weak layouts of the object's classes mark.
pub(super) fn weak_variables<'a>(object: Object) -> impl Iterator<Item = &'a Weak> {
    let offsets = object.class().weak_offsets(&mut model::lock());
    // SAFETY: a layout marks only words inside the object.
    offsets.into_iter().map(move |offset| unsafe { &*variable(object, offset) })
}

/// Makes a bitwise copy of `original` an owner of what its ivars point at.
pub(super) fn own_copied_values(copy: Object, original: Object) {
    let class = copy.class();
    for ivar in class.ancestry().flat_map(|class| class.ivars()) {
        let is_object = ivar.types.bytes().starts_with(b"@");
        // SAFETY: the ivar belongs to the class of both objects.
        unsafe {
            match class.ownership_of(ivar) {
                Ownership::Strong if is_object => {
                    _ = (*variable::<Id>(copy, ivar.offset)).map(retain)
                }
                Ownership::Weak if is_object => {
                    (*variable::<Weak>(copy, ivar.offset))
                        .init_from(&*variable(original, ivar.offset));
                }
                _ => {}
            }
        }
    }
}
