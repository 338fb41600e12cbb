//! Functions from which code for Apple's ABI and code for another ABI expect different results. One
//! side keeps the exported function, and the other's images are bound to a version of their own.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::abi::{Id, Sel};
use crate::block::class::_NSConcreteStackBlock;
use crate::dispatch::send;
use crate::loader::image;
use crate::loader::rebind::{bind_in_image, imports};
use crate::memory;
use crate::model::Method;
use crate::selector::known;
use crate::sys::{Lock, report};

/// An address in each image for gnustep-2.x, until the exported `objc_retain` stops copying blocks.
static WAITING: Lock<Option<Vec<usize>>> = Lock::new(Some(Vec::new()));

/// An address in the latest image for Apple's ABI, or zero.
static LATEST: AtomicUsize = AtomicUsize::new(0);

/// clang compiles `[block retain]` for gnustep-2.2 to a call of `objc_retain`, and Base keeps the
/// result.
extern "C-unwind" fn retain_or_copy(value: Id) -> Id {
    let object = value?;
    let stack_class = (&raw mut _NSConcreteStackBlock).cast();
    if !object.is_tagged() && ptr::eq(object.isa().load(Relaxed), stack_class) {
        // SAFETY: `retain` takes no arguments and returns an object.
        return unsafe { send(object, known::RETAIN, ()) };
    }
    memory::retain(object)
}

/// GCC's code expects the name of a compiled method to carry its types. Apple's compares it with `==`.
extern "C-unwind" fn canonical_name(method: Option<Method>) -> Option<Sel> {
    Some(method?.behind_view().selector().into())
}

/// # Safety
/// The image must stay loaded, and `function` must have the interface of the one that is named.
unsafe fn bind(address: usize, name: &str, function: *const c_void) {
    // SAFETY: the caller promises both.
    if let Err(error) = unsafe { bind_in_image(address, name, function.addr()) } {
        let image = image::describe(ptr::without_provenance(address));
        report(format_args!("{image} cannot be given the {name} that it expects: {error}"));
    }
}

fn bind_gnustep_image(address: usize) {
    // SAFETY: an image with Objective-C is never unloaded, and the function is an `objc_retain`.
    unsafe {
        // In an image with both kinds of code, ARC's need comes first.
        if !imports(address, "__objrt_load_image") {
            bind(address, "objc_retain", retain_or_copy as *const c_void);
        }
    }
}

/// Comes before any code of an image for gnustep-2.x runs.
pub fn note_gnustep_image(address: usize) {
    if let Some(waiting) = &mut *WAITING.lock() {
        return waiting.push(address);
    }
    bind_gnustep_image(address);
}

/// Comes before the exported `objc_retain` stops copying blocks.
pub(super) fn bind_gnustep_images() {
    let waiting = WAITING.lock().take();
    waiting.into_iter().flatten().for_each(bind_gnustep_image);
}

/// Comes before any code of an image for Apple's ABI runs.
pub fn note_apple_image(address: usize) {
    LATEST.store(address, Relaxed);
    // SAFETY: an image with Objective-C is never unloaded, and this is a `method_getName`.
    unsafe { bind(address, "method_getName", canonical_name as *const c_void) }
}

pub fn is_latest_apple_image(address: usize) -> bool {
    LATEST.load(Relaxed) == address
}

/// The name of a protocol's method, which GCC's code finds typed. Its types stand beside it, so all
/// code gets the canonical one once some may compare it with `==`.
pub fn described_name(name: Sel) -> Sel {
    if LATEST.load(Relaxed) == 0 { name } else { name.canonical().into() }
}
