//! The steps by which a compiled class joins the runtime, whichever compiler emitted it.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::image;
use crate::abi::{Class, ClassFlags, ClassInfo, ClassRecord, Imp, Text, WholeClass};
use crate::dispatch::Arguments;
use crate::exception;
use crate::model::registry;
use crate::selector::known;
use crate::sys::{Error, refusal, report};

/// Whether to load the image whose record starts with this version. A second call gives false.
pub(super) fn begin_image(version: &'static AtomicU64, supported: u64) -> bool {
    const LOADED: u64 = u64::MAX;
    let (address, found) = (ptr::from_ref(version).cast(), version.load(Relaxed));
    if found == supported {
        version.store(LOADED, Relaxed);
        image::pin(address);
        exception::enable();
    } else if found != LOADED {
        let image = image::describe(address);
        complain(refusal!("{image} is ignored: its ABI version, {found}, is unknown"));
    }
    found == supported
}

/// How GCC's and gnustep-2.x's records of a class begin.
#[repr(C)]
struct Emitted {
    metaclass: *mut Emitted,
    superclass: *const c_void,
    name: Text,
    version: isize,
    flags: usize,
    instance_size: usize,
    ivars_and_methods: [*mut c_void; 2],
    for_the_runtime: [usize; 3],
    gcc_protocols: *mut c_void,
}

/// Makes a class and its metaclass of such records, in place. Their first two words stay as they are.
///
/// # Safety
/// `record` must be GCC's or gnustep-2.x's, in a pinned image, and not yet taken over.
pub(super) unsafe fn take_over(record: *mut ClassRecord, flags: ClassFlags) -> Class {
    let class = record.cast::<Emitted>();
    // SAFETY: each record is at least as long as a whole class, and is read before it is written.
    unsafe {
        let sides = [
            ((*class).metaclass, flags | ClassFlags::META, size_of::<WholeClass>()),
            (class, flags, (*class).instance_size),
        ];
        for (side, flags, size) in sides {
            let (old, whole) = (side.read(), side.cast::<WholeClass>());
            let mut info = ClassInfo::new(old.name, size);
            info.version = (old.version as u32).into();
            info.compiled = old.ivars_and_methods.map(Into::into);
            info.compiled_extra = old.gcc_protocols.into();
            (&raw mut (*whole).info).write(info);
            (*whole).record.take_over(&(*whole).info, flags);
        }
        Class(&*record)
    }
}

/// The class, if the record has been taken over. Neither compiler sets such a flag.
///
/// # Safety
/// `record` must be a compiled or built-in class, or a record that GCC or gnustep-2.x left for one.
pub(super) unsafe fn taken_over(record: *const ClassRecord) -> Option<Class> {
    // SAFETY: either has flags in its fifth word.
    let flags = ClassFlags::from_bits_retain(unsafe { (*record).flags.load(Relaxed) });
    // SAFETY: the flags say that it is a class.
    flags.intersects(ClassFlags::COMPILED).then(|| Class(unsafe { &*record }))
}

/// # Safety
/// `record` must be a compiled or built-in class, or a record that GCC or gnustep-2.x left for one.
pub(super) unsafe fn name_of(record: *const ClassRecord) -> Text {
    // SAFETY: it is one or the other.
    unsafe { taken_over(record).map_or_else(|| (*record.cast::<Emitted>()).name, |it| it.name) }
}

/// Links a class and gives it its name. A duplicate is linked too, since its own image refers to it.
#[inline]
pub(super) fn finish(class: Class, superclass: Option<Class>) {
    let metaclass = class.metaclass();
    class.link(metaclass, superclass);
    metaclass.set(ClassFlags::REGISTERED);
    class.set(ClassFlags::REGISTERED);
    if registry::reserve_name(class).is_err() {
        let first = registry::find(class.name).unwrap_or(class);
        report_duplicate(
            class.name,
            [first, class].map(|it| image::address_for(it).unwrap_or_default()),
        );
    }
}

/// Takes an address in each of the two images.
pub(super) fn report_duplicate(name: Text, images: [*const c_void; 2]) {
    let [first, second] = images.map(image::describe);
    complain(refusal!("class {name} is defined in both {first} and {second}; the first is kept"));
}

/// A constructor has no caller to refuse, so the user is told.
fn complain(reason: Error) {
    report(&reason);
    reason.record();
}

/// Calls the IMP itself: `+load` is neither inherited nor replaced by a category's, and does not
/// set off `+initialize`.
pub(super) fn call_load(class: Class, imp: Imp) {
    // SAFETY: `+load` takes no arguments and returns nothing.
    unsafe { ().call(imp, class.into(), known::LOAD) }
}
