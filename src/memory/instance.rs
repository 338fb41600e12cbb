//! Making, reclassing and destroying instances.

use std::ffi::c_void;
use std::sync::atomic::Ordering::{Acquire, SeqCst};

use super::extra::{self, SideData};
use super::header::Header;
use super::ivar;
use crate::abi::{Class, ClassFlags, ClassRecord, Id, Object, TAG_MASK};
use crate::dispatch::{Arguments, find_method};
use crate::selector::known;
use crate::sys::{Result, refuse};
use crate::{model, seam};

/// An instance with one reference, and nothing in it but its class.
#[inline(always)]
pub fn allocate_unzeroed(class: Class, size: usize) -> Result<Object> {
    let memory = Header::allocate(size, class);
    // SAFETY: the memory becomes an object as its class is stored.
    let Some(object) = (unsafe { Object::from_ptr(memory) }) else {
        refuse!("no memory for an instance of {} of {} bytes", { class }, { size });
    };
    class.set(ClassFlags::HAS_HEADERS);
    // SAFETY: no other thread has the object yet.
    unsafe { object.as_ptr::<Class>().write(class) };
    Ok(object)
}

/// Instances up to this size are zeroed in less time than it takes to call `memset`.
const SMALL: usize = 64;

#[inline(always)]
pub fn create(class: Class, extra_bytes: usize) -> Result<Object> {
    let needed = ClassFlags::TRAITS_KNOWN | ClassFlags::HAS_HEADERS;
    let unusual = ClassFlags::META | ClassFlags::CONSTRUCTS | ClassFlags::ALIGNMENT;
    let size = class.instance_size();
    if class.flags() & (needed | unusual) == needed && extra_bytes == 0 && size <= SMALL {
        // SAFETY: the memory has `size` bytes, and becomes an object as they are written.
        unsafe {
            if let Some(object) = Object::from_ptr(Header::allocate_aligned_as_malloc(size)) {
                (1..size / 8).for_each(|word| object.as_ptr::<u64>().add(word).write_volatile(0));
                object.as_ptr::<Class>().write(class);
                return Ok(object);
            }
        }
    }
    create_any(class, extra_bytes)
}

#[inline(never)]
fn create_any(class: Class, extra_bytes: usize) -> Result<Object> {
    let traits = class.traits();
    if traits.contains(ClassFlags::META) {
        refuse!("the metaclass of {class} cannot have instances");
    }
    let size = class.instance_size().saturating_add(extra_bytes).max(size_of::<Class>());
    let object = allocate_unzeroed(class, size)?;
    // SAFETY: these bytes follow the class pointer.
    unsafe {
        object.as_ptr::<Class>().add(1).cast::<u8>().write_bytes(0, size - size_of::<Class>())
    };
    if traits.contains(ClassFlags::CONSTRUCTS) {
        construct(Unfinished { object, constructed: None, is_allocated: true })?;
    }
    Ok(object)
}

/// # Safety
/// `bytes` must be null, or zeroed memory that is large enough for an instance.
pub unsafe fn construct_in_place(class: Class, bytes: *mut c_void) -> Result<Object> {
    // SAFETY: the caller's promise.
    let object = unsafe { Object::from_ptr(bytes) };
    let Some(object) = object.filter(|object| !object.is_tagged() && !class.is_meta()) else {
        refuse!("an instance of {class} cannot be constructed at {bytes:p}");
    };
    class.set(ClassFlags::HAS_IN_PLACE);
    object.isa().store(class.as_ptr(), SeqCst);
    // An earlier object here may have gone without a word.
    if extra::in_side_table(object).is_some() {
        SideData::tear_down(object);
    }
    extra::add_to_side_table(object);
    construct(Unfinished { object, constructed: None, is_allocated: false })?;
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
        run_destructors(self.object, self.constructed);
        SideData::tear_down(self.object);
        if self.is_allocated {
            // SAFETY: nobody was given the object.
            unsafe { Header::free(self.object) };
        }
    }
}

#[inline(never)]
fn construct(mut unfinished: Unfinished) -> Result<()> {
    let object = unfinished.object;
    let next = |class: Option<Class>| find_method(class?, known::CXX_CONSTRUCT);
    let constructors: smallvec::SmallVec<[_; 8]> =
        std::iter::successors(next(Some(object.class())), |m| next(m.owner().superclass()))
            .collect();
    for constructor in constructors.into_iter().rev() {
        unfinished.constructed = constructor.owner().superclass();
        // SAFETY: that is the type of `.cxx_construct`.
        if unsafe { ().call::<Id>(constructor.imp(), object, known::CXX_CONSTRUCT) }.is_none() {
            refuse!("the ivars of {} could not be constructed", constructor.owner());
        }
    }
    std::mem::forget(unfinished);
    Ok(())
}

/// Runs the `.cxx_destruct` of `class` and of each superclass that has one.
fn run_destructors(object: Object, mut class: Option<Class>) {
    while let Some(destructor) = class
        .filter(|class| class.traits().contains(ClassFlags::DESTRUCTS))
        .and_then(|class| find_method(class, known::CXX_DESTRUCT))
    {
        // SAFETY: that is the type of `.cxx_destruct`.
        unsafe { ().call::<()>(destructor.imp(), object, known::CXX_DESTRUCT) };
        class = destructor.owner().superclass();
    }
}

/// Does all that disposing does but free the memory. Gives whether the object has a header.
#[inline]
pub fn destruct(object: Object) -> bool {
    let (class, header) = (object.class(), Header::of(object));
    if let Some(header) = header {
        header.count.mark_dying();
    } else if let Some(extra) = extra::in_side_table(object) {
        extra.count.mark_dying();
    }
    let traits = class.traits();
    if traits.contains(ClassFlags::DESTRUCTS) {
        run_destructors(object, Some(class));
    }
    if traits.contains(ClassFlags::WEAK_LAYOUT) {
        ivar::weak_variables(object).for_each(|variable| _ = variable.store(None));
    }
    if !header.is_some_and(Header::is_bare) {
        SideData::tear_down(object);
    }
    header.is_some()
}

#[inline(always)]
pub fn dispose(object: Object) {
    let has_work = ClassFlags::DESTRUCTS | ClassFlags::WEAK_LAYOUT;
    let flags = if object.is_tagged() { ClassFlags::empty() } else { object.class().flags() };
    let is_simple = flags & (has_work | ClassFlags::TRAITS_KNOWN) == ClassFlags::TRAITS_KNOWN;
    if is_simple && Header::of_plain(object, flags).is_some_and(Header::is_bare) {
        // SAFETY: the caller has given the object up.
        unsafe { Header::free(object) };
    } else {
        destruct_and_free(object);
    }
}

/// An object with no header is taken to be in memory from `malloc`, as on Apple's runtime.
#[inline(never)]
fn destruct_and_free(object: Object) {
    if super::is_immortal(object) && Header::of(object).is_none() {
        return;
    }
    // SAFETY: the caller has given the object up.
    unsafe { if destruct(object) { Header::free(object) } else { libc::free(object.as_ptr()) } }
}

/// Ends what is attached to a class that is being disposed of.
pub fn drop_attachments(object: Object) {
    SideData::tear_down(object);
}

/// A bitwise copy that has its own references to the values of strong and weak ivars.
pub fn copy(object: Object, extra_bytes: usize) -> Result<Object> {
    let class = object.class().visible();
    if object.is_tagged() {
        return Ok(object);
    }
    if class.is_meta() {
        refuse!("class {class} cannot be copied as an object");
    }
    let (isa, size) = (size_of::<Class>(), class.instance_size().saturating_add(extra_bytes));
    let copy = allocate_unzeroed(class, size)?;
    // SAFETY: the caller says that the original has the extra bytes too.
    unsafe { copy.as_ptr::<u8>().add(isa).copy_from(object.as_ptr::<u8>().add(isa), size - isa) };
    ivar::own_copied_values(copy, object);
    Ok(copy)
}

pub fn indexed_ivars(object: Object) -> *mut c_void {
    if object.is_tagged() {
        return std::ptr::null_mut();
    }
    object.as_ptr::<c_void>().wrapping_byte_add(object.class().instance_size())
}

fn as_class(record: *const ClassRecord) -> Option<Class> {
    // SAFETY: an aligned pointer in an object's first word is a class.
    if record.addr() & TAG_MASK == 0 { unsafe { Class::from_ptr(record) } } else { None }
}

/// Does what `set_class` does, if that is to begin or end a life with nothing attached to it.
#[inline(always)]
pub fn set_class_plainly(object: Object, new: *mut ClassRecord) -> Option<*mut ClassRecord> {
    let isa = (!object.is_tagged() && !new.is_null()).then(|| object.isa())?;
    let old = isa.load(Acquire);
    let is_plain = as_class(old).is_none_or(|old| {
        as_class(new).is_none() && !old.is(ClassFlags::HAS_HEADERS) && !extra::is_side_table_used()
    });
    is_plain.then(|| {
        isa.store(new, std::sync::atomic::Ordering::Release);
        old
    })
}

/// Gives the old class back. GNUstep Base calls this on zeroed or uninitialized memory to begin an
/// object's life, and with a misaligned pointer to end it. None of those words is followed.
pub fn set_class(object: Object, new: *mut ClassRecord) -> Result<*mut ClassRecord> {
    if object.is_tagged() || new.is_null() {
        refuse!("object {object:p} cannot be given the class {new:p}");
    }
    let isa = object.isa();
    let may_be_raw = as_class(new).is_some_and(|new| new.is(ClassFlags::GCC) && !new.is_meta());
    let is_class = |old: &*mut ClassRecord| !may_be_raw || model::is_class_in_use(old.addr());
    let old = Some(isa.load(Acquire)).filter(is_class).and_then(|old| as_class(old));
    let (Some(old), Some(class)) = (old, as_class(new)) else {
        if old.is_some() && SideData::find(object).is_some() {
            SideData::tear_down(object);
        }
        super::foreign::end_last_release(object);
        let old = isa.load(Acquire);
        isa.store(new, std::sync::atomic::Ordering::Release);
        return Ok(old);
    };
    if class.is(ClassFlags::ZOMBIE) {
        SideData::tear_down(object);
    }
    if SideData::find(object).is_some_and(|extra| !extra.hooks.is_empty()) {
        return Ok(seam::set_hooked_class(object, class).as_ptr());
    }
    inherit_storage(old, class);
    let old = isa.swap(new, SeqCst);
    // A thread that hooks the object publishes the hook and then reads the class; this is the mirror.
    std::sync::atomic::fence(SeqCst);
    if SideData::find(object).is_some_and(|extra| !extra.hooks.is_empty()) {
        seam::set_hooked_class(object, class);
    }
    Ok(old)
}

/// Comes before an instance of `old` becomes one of `new`.
pub fn inherit_storage(old: Class, new: Class) {
    new.set(old.flags() & (ClassFlags::HAS_HEADERS | ClassFlags::HAS_IN_PLACE));
}
