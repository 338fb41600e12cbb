//! `class_createInstance`, `object_copy` and `object_dispose` for Base's classes. Base's count is
//! where the runtime's header would be, so only Base can make and free their instances.

use std::ffi::c_void;
use std::sync::OnceLock;
use std::{mem, ptr};

use crate::abi::{Class, Id, Object};
use crate::dispatch;
use crate::loader::symbols;

type Allocate = unsafe extern "C-unwind" fn(Class, usize, *const c_void) -> Id;
type Deallocate = unsafe extern "C-unwind" fn(Object);

static FUNCTIONS: OnceLock<(Allocate, Deallocate)> = OnceLock::new();
static OBJECT_CLASS: OnceLock<Class> = OnceLock::new();
pub static PROXY_CLASS: OnceLock<Class> = OnceLock::new();

/// `base` is an address in the library of this `NSObject`.
pub fn learn(root: Class, base: *const c_void) {
    let find = |name| symbols::defined_beside(base, name);
    if let Some((allocate, deallocate)) = find("NSAllocateObject").zip(find("NSDeallocateObject")) {
        // SAFETY: Base declares the functions with these types.
        FUNCTIONS.get_or_init(|| unsafe {
            type Address = ptr::NonNull<c_void>;
            (
                mem::transmute::<Address, Allocate>(allocate),
                mem::transmute::<Address, Deallocate>(deallocate),
            )
        });
        OBJECT_CLASS.get_or_init(|| root);
    }
}

fn functions_for(class: Class) -> Option<&'static (Allocate, Deallocate)> {
    let (object_class, root) = (*OBJECT_CLASS.get()?, class.ancestry().last()?);
    if class.is_meta() || (root != object_class && PROXY_CLASS.get() != Some(&root)) {
        return None;
    }
    // Base prepares both functions there.
    dispatch::initialize(object_class);
    FUNCTIONS.get()
}

pub fn allocate(class: Class, extra_bytes: usize) -> Id {
    // Base works the size out in an `int`.
    let fits = class.instance_size().saturating_add(extra_bytes) < i32::MAX as usize / 2;
    // SAFETY: the class descends from one of Base's roots. Null is the default zone.
    unsafe { functions_for(class).filter(|_| fits)?.0(class, extra_bytes, ptr::null()) }
}

/// # Safety
/// The object must have no header. If this gives true, it must not be used again.
pub unsafe fn deallocate(object: Object) -> bool {
    let Some((_, deallocate)) = functions_for(object.class()) else { return false };
    // SAFETY: the runtime did not allocate this instance of Base's class, so Base did.
    unsafe { deallocate(object) };
    true
}
