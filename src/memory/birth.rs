//! An object's birth, in order: memory and a header, zeroed ivars, its class, and then each
//! `.cxx_construct` from the root class down. An object can also be born as a copy of another, or
//! in memory that the program brings.

use std::ffi::c_void;
use std::sync::atomic::Ordering::Release;
use std::{iter, mem};

use smallvec::SmallVec;

use super::header::{Allocation, Header};
use super::{death, ivar, watch};
use crate::abi::{Class, ClassFlags, Id, Object};
use crate::dispatch::{Arguments, find_method, imp_from};
use crate::foundation;
use crate::selector::known;
use crate::sys::{Result, refuse};

const WORD: usize = size_of::<usize>();

/// A zeroed instance with one reference.
#[inline]
pub fn create(class: Class, extra_bytes: usize) -> Result<Object> {
    let needed = ClassFlags::TRAITS_KNOWN | ClassFlags::HAS_INSTANCES;
    let unusual = ClassFlags::META | ClassFlags::CONSTRUCTS | ClassFlags::ALIGNMENT;
    if class.flags() & (needed | unusual) == needed
        && !watch::is_on()
        && let Some(size @ WORD..) = class.instance_size().checked_add(extra_bytes)
    {
        // SAFETY: the memory has `size` bytes, and becomes an object as they are written.
        let object = unsafe {
            Allocation::create(size, |object| {
                object.as_ptr::<u8>().add(WORD).write_bytes(0, size - WORD);
                object.as_ptr::<Class>().write(class);
            })
        };
        if let Some(object) = object {
            return Ok(object);
        }
    }
    create_any(class, extra_bytes)
}

#[cold]
#[inline(never)]
fn create_any(class: Class, extra_bytes: usize) -> Result<Object> {
    let traits = class.traits();
    if traits.contains(ClassFlags::META) {
        refuse!("the metaclass of {class} cannot have instances");
    }
    if let Some(object) = from_foundation(class, extra_bytes) {
        return Ok(object);
    }
    let size = class.instance_size().saturating_add(extra_bytes).max(WORD);
    let constructs = traits.contains(ClassFlags::CONSTRUCTS);
    // SAFETY: the object has a header, and the bytes after its class pointer are zeroed.
    unsafe {
        let object = allocate(class, size, |object| {
            object.as_ptr::<u8>().add(WORD).write_bytes(0, size - WORD);
            if constructs {
                Header::of_unchecked(&object).count.begin_construction();
            }
        })?;
        if constructs {
            run_constructors(Unfinished { object, constructed: None, is_allocated: true })?;
            Header::of_unchecked(&object).count.end_construction();
        }
        Ok(object)
    }
}

/// GCC's Base can count only the instances that it has allocated.
fn from_foundation(class: Class, extra_bytes: usize) -> Id {
    foundation::current().lifetimes?.allocate(class, extra_bytes)
}

/// An instance with one reference. `fill` gets it with nothing in it but its class, and must not
/// retain it.
///
/// # Safety
/// `size` must be at least a word. `fill` must write the ivars, unless `instances` leaves out the
/// class and the caller writes them.
#[inline]
pub unsafe fn allocate(class: Class, size: usize, fill: impl FnOnce(Object)) -> Result<Object> {
    let fill = |object: Object| {
        // SAFETY: the memory has a first word, and no other thread has it yet.
        unsafe { object.as_ptr::<Class>().write(class) };
        fill(object);
    };
    // SAFETY: the class and the ivars are written before the memory is used as an object.
    let memory = unsafe {
        if class.is(ClassFlags::ALIGNMENT) {
            Allocation::create_aligned(size, 1 << class.alignment_log2(), fill)
        } else {
            Allocation::create(size, fill)
        }
    };
    let Some(object) = memory else {
        refuse!("no memory for an instance of {} of {} bytes", { class }, { size });
    };
    class.set(ClassFlags::HAS_INSTANCES);
    watch::allocated(object, class);
    Ok(object)
}

/// An object whose constructors are running. If one fails or throws, their work is undone.
struct Unfinished {
    object: Object,
    /// The lowest class whose constructor has returned.
    constructed: Option<Class>,
    is_allocated: bool,
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        // SAFETY: nobody was given the object, and only constructed ivars are destructed.
        unsafe {
            let _hold = death::hold_class(self.object, self.object.class());
            death::run_destructors(self.object, death::destructor_of(self.constructed));
            death::end_attachments(self.object);
            if !death::is_kept(self.object)
                && let Some(allocation) = Allocation::of(self.object).filter(|_| self.is_allocated)
            {
                allocation.free();
            }
        }
    }
}

#[inline(never)]
fn run_constructors(mut unfinished: Unfinished) -> Result<()> {
    let object = unfinished.object;
    let next = |class: Option<Class>| {
        let method = find_method(class?, known::CXX_CONSTRUCT)?;
        Some((imp_from(class?, method), method.owner()))
    };
    let constructors: SmallVec<[_; 8]> =
        iter::successors(next(Some(object.class())), |(_, owner)| next(owner.superclass()))
            .collect();
    for (imp, owner) in constructors.into_iter().rev() {
        unfinished.constructed = owner.superclass();
        // SAFETY: `.cxx_construct` takes no arguments, and returns the object or nil.
        if unsafe { ().call::<Id>(imp, object, known::CXX_CONSTRUCT) }.is_none() {
            refuse!("the ivars of {owner} could not be constructed");
        }
    }
    mem::forget(unfinished);
    Ok(())
}

/// A bitwise copy that has its own references to the values of strong and weak ivars.
///
/// # Safety
/// The original must have the extra bytes.
pub unsafe fn copy(original: Object, extra_bytes: usize) -> Result<Object> {
    let class = original.class().visible();
    if original.is_tagged() {
        return Ok(original);
    }
    if class.is_meta() {
        refuse!("class {class} cannot be copied as an object");
    }
    let size = class.instance_size().saturating_add(extra_bytes);
    // SAFETY: both objects have `size` bytes, and the copy is new.
    unsafe {
        if let Some(copy) = from_foundation(class, extra_bytes) {
            copy.as_ptr::<u8>().add(WORD).copy_from(original.as_ptr::<u8>().add(WORD), size - WORD);
            ivar::own_copied_values(copy, original);
            return Ok(copy);
        }
        let copy = allocate(class, size, |copy| {
            copy.as_ptr::<u8>().add(WORD).copy_from(original.as_ptr::<u8>().add(WORD), size - WORD);
            Header::of_unchecked(&copy).count.begin_construction();
        })?;
        ivar::own_copied_values(copy, original);
        Header::of_unchecked(&copy).count.end_construction();
        Ok(copy)
    }
}

/// # Safety
/// `bytes` must be null, or zeroed memory that is large enough for an instance.
pub unsafe fn construct_in_place(class: Class, bytes: *mut c_void) -> Result<Object> {
    // SAFETY: the memory becomes an object as its class is stored, below.
    let object = unsafe { Object::from_ptr(bytes) };
    let Some(object) = object.filter(|object| !object.is_tagged() && !class.is_meta()) else {
        refuse!("an instance of {class} cannot be constructed at {bytes:p}");
    };
    // This keeps ivars from being added. `create` would take it to mean that the runtime allocates.
    if !class.is(ClassFlags::REGISTERED) {
        class.set(ClassFlags::HAS_INSTANCES);
    }
    // SAFETY: the memory is zeroed, so no object lives there.
    unsafe {
        reuse_address(object);
        if watch::is_on() {
            watch::changing(object, Some(class));
        }
    }
    object.isa().store(class.as_ptr(), Release);
    run_constructors(Unfinished { object, constructed: None, is_allocated: false })?;
    Ok(object)
}

/// Comes before the program's memory becomes an object. The program may have freed an earlier
/// object at this address without telling the runtime, so its count and attachments are dropped.
///
/// # Safety
/// No object may be alive at the address.
pub unsafe fn reuse_address(object: Object) {
    // SAFETY: any earlier object at this address is gone.
    unsafe { death::end_attachments(object) };
    if let Some(header) = Header::of(&object) {
        header.count.reset();
    }
}
