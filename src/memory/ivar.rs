//! Reads and writes object ivars as their ownership demands.

use std::ffi::c_void;

use super::pool::autorelease;
use super::retain::retain;
use super::strong::store_strong;
use super::weak::Weak;
use crate::abi::{Class, Id, Object};
use crate::encoding::{self, Kind, Type};
use crate::model::{self, Ivar, Ownership};
use crate::sys::{Error, Result, refusal};

fn variable<T>(object: Object, offset: usize) -> *mut T {
    object.as_ptr::<T>().wrapping_byte_add(offset)
}

#[cold]
#[inline(never)]
fn misfit(class: Class, ivar: &Ivar) -> Error {
    refusal!("an instance of {class} has no object in ivar {:?}", ivar.name)
}

#[inline]
fn locate(object: Object, ivar: &Ivar) -> Result<(*mut Id, Ownership)> {
    let class = object.class();
    if object.is_tagged() || ivar.offset + size_of::<Id>() > class.instance_size() {
        return Err(misfit(class, ivar));
    }
    Ok((variable(object, ivar.offset), class.ownership_of(ivar)))
}

#[inline(never)]
fn load_weak(variable: &Weak) -> Id {
    // SAFETY: the pool gets the reference that the load adds.
    unsafe { autorelease(variable.load_retained()?) }
}

/// # Safety
/// The ivar must be one of the object's, and must hold an object.
#[inline]
pub unsafe fn get(object: Object, ivar: &Ivar) -> Result<Id> {
    let (location, ownership) = locate(object, ivar)?;
    // SAFETY: the word lies inside the object.
    Ok(unsafe {
        match ownership {
            Ownership::Weak => load_weak(&*location.cast()),
            _ => location.read_unaligned(),
        }
    })
}

/// # Safety
/// The location must be a variable that is weak or strong, as `ownership` says.
#[inline(never)]
unsafe fn store_owned(location: *mut Id, value: Id, ownership: Ownership) {
    // SAFETY: the variable is of that kind.
    unsafe {
        if ownership == Ownership::Weak {
            (*location.cast::<Weak>()).store(value);
        } else {
            store_strong(&mut *location, value);
        }
    }
}

/// `assumed` is the ownership of an ivar whose own is unknown.
///
/// # Safety
/// The ivar must be one of the object's, and must hold an object in that way.
#[inline]
pub unsafe fn set(object: Object, ivar: &Ivar, value: Id, assumed: Ownership) -> Result<()> {
    let (location, ownership) = locate(object, ivar)?;
    // SAFETY: the word lies inside the object.
    unsafe {
        match if ownership == Ownership::Unknown { assumed } else { ownership } {
            owning @ (Ownership::Weak | Ownership::Strong) => store_owned(location, value, owning),
            _ => location.write_unaligned(value),
        }
    }
    Ok(())
}

/// Where the extra bytes of an instance begin.
pub fn indexed_ivars(object: Object) -> *mut c_void {
    if object.is_tagged() {
        return std::ptr::null_mut();
    }
    variable(object, object.class().instance_size())
}

/// How many objects in a row a type is.
fn objects_in(ty: &Type) -> usize {
    match &ty.kind {
        Kind::Object | Kind::Block | Kind::Class => 1,
        Kind::Array { element, count } => objects_in(element) * count,
        _ => 0,
    }
}

/// The offsets of the references of one kind in an instance, by layouts and by compilers' records.
fn references(class: Class, ownership: Ownership) -> Vec<usize> {
    let mut offsets = class.layout_offsets(&mut model::lock(), ownership);
    for ivar in class.ancestry().flat_map(Class::ivars).filter(|ivar| ivar.ownership == ownership) {
        let count = encoding::parse_type(ivar.types.bytes()).map_or(0, |(ty, _)| objects_in(&ty));
        offsets.extend((0..count).map(|index| ivar.offset + index * size_of::<Id>()));
    }
    // A compiler may record an ivar in both ways.
    offsets.sort_unstable();
    offsets.dedup();
    offsets
}

/// Makes a bitwise copy of `original` an owner of what its ivars point at.
///
/// # Safety
/// The copy must be new, and of the original's visible class.
pub(super) unsafe fn own_copied_values(copy: Object, original: Object) {
    let is_owning = |ivar: &Ivar| matches!(ivar.ownership, Ownership::Strong | Ownership::Weak);
    if !copy.class().ancestry().any(|class| class.has_layout() || class.ivars().any(is_owning)) {
        return;
    }
    let weak = references(copy.class(), Ownership::Weak);
    let strong = references(copy.class(), Ownership::Strong);
    // SAFETY: each offset is that of a reference in both objects.
    unsafe {
        for &offset in &weak {
            (*variable::<Weak>(copy, offset)).init_from(&*variable(original, offset));
        }
        for &offset in strong.iter().filter(|offset| !weak.contains(offset)) {
            if let Some(value) = *variable::<Id>(copy, offset) {
                retain(value);
            }
        }
    }
}
