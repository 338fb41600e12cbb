//! Libraries that export their own versions of some of the runtime's functions.
//!
//! If one comes first in the link order, it gets those calls and objrt gets the others, and neither
//! can use what the other has made. So objrt takes such symbols over as soon as both are loaded.

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::symbolic;
use crate::block::class::{_NSConcreteGlobalBlock, _NSConcreteMallocBlock};
use crate::block::expect_rival_copies;
use crate::loader::rebind::{Rebinding, rebind};
use crate::loader::relocations::LoadedImage;
use crate::loader::{image, symbols};
use crate::sys::report;

/// From GNUstep Base, which has part of a blocks runtime, and from `libBlocksRuntime`, which comes
/// with libdispatch. The other block classes are built wherever their symbols lead.
pub const BLOCKS: &[&str] = &[
    "_Block_object_assign",
    "_Block_object_dispose",
    "_Block_copy",
    "_Block_release",
    "_NSConcreteStackBlock",
    "objc_create_block_classes_as_subclasses_of",
];

/// How many of those every blocks runtime has.
const BLOCK_FUNCTIONS: usize = 4;

/// From GNUstep Base 1.31 as GCC builds it. Those know only Base's objects, and can load one that
/// another thread is freeing.
pub const WEAK_REFERENCES: &[&str] = &[
    "objc_initWeak",
    "objc_storeWeak",
    "objc_loadWeak",
    "objc_loadWeakRetained",
    "objc_copyWeak",
    "objc_moveWeak",
    "objc_destroyWeak",
    "objc_delete_weak_refs",
];

fn own_definition(name: &str) -> Option<NonNull<c_void>> {
    match name {
        "_NSConcreteGlobalBlock" => NonNull::new((&raw mut _NSConcreteGlobalBlock).cast()),
        "_NSConcreteMallocBlock" => NonNull::new((&raw mut _NSConcreteMallocBlock).cast()),
        _ => symbols::defined_beside(own_definition as *const c_void, name),
    }
}

/// `find` gives the rival's definition of a name.
fn take_over(rival: *const c_void, names: &[&str], find: impl Fn(&str) -> Option<NonNull<c_void>>) {
    if symbolic::is_base(rival) {
        for name in names {
            if let Some((bases, ours)) = find(name).zip(own_definition(name)) {
                // SAFETY: ours has the same interface, and Base is loading.
                unsafe { symbolic::replace(name, bases, ours) };
            }
        }
    }
    let rebinding = |name: &&str| {
        let ours = own_definition(name).filter(|&ours| symbols::global(name) != Some(ours))?;
        Some(Rebinding { from: find(name)?.addr().get(), to: ours.addr().get() })
    };
    let rebindings: Vec<_> = names.iter().filter_map(rebinding).collect();
    // A program's calls to its own definitions do not pass through the dynamic linker.
    if rebindings.is_empty() || image::is_program(rival) {
        return;
    }
    // SAFETY: each of ours has the same interface, and objrt is never unloaded. This runs in a
    // constructor, and the dynamic linker loads one image at a time.
    if let Err(error) = unsafe { rebind(&rebindings) } {
        let (rival, name) = (image::describe(rival), names[0]);
        report(format_args!(
            "{rival} has its own {name}, which does not work with objrt's objects and cannot be \
             replaced: {error}. Link objrt before it, or name objrt in LD_PRELOAD"
        ));
    }
}

/// For a library whose constructors have just begun. `address` is any in it.
pub fn take_over_from(address: *const c_void, names: &[&str]) {
    take_over(address, names, |name| symbols::defined_beside(address, name));
}

/// For start-up, before the classes of blocks are built.
pub fn take_over_blocks() {
    // In a program that is not PIE, a function whose address is taken seems to be the program's.
    let mut all = BLOCKS[..BLOCK_FUNCTIONS].iter().map(symbols::exported);
    if let Some(first) = all.find(|&it| !image::is_program(it)) {
        take_over_blocks_runtime(first, BLOCKS);
    }
}

/// For an image that is loading. Unless every image sees objrt, a plug-in may bring a rival that
/// comes first for itself alone, with arrays in which no classes have been built.
pub fn take_over_blocks_of(address: *const c_void) {
    static IS_GLOBAL: AtomicBool = AtomicBool::new(false);
    static LAST: AtomicUsize = AtomicUsize::new(0);
    if IS_GLOBAL.load(Relaxed) || LAST.swap(address.addr(), Relaxed) == address.addr() {
        return;
    }
    if symbols::is_global("objrt_lastError") {
        return IS_GLOBAL.store(true, Relaxed);
    }
    if let Some(first) =
        symbols::global(BLOCKS[0]).or_else(|| symbols::linked_to(address, BLOCKS[0]))
    {
        let names = [BLOCKS, &["_NSConcreteGlobalBlock", "_NSConcreteMallocBlock"]].concat();
        take_over_blocks_runtime(first.as_ptr(), &names);
    }
}

/// The library that holds `first` must not be opened to search it, which would run its constructors.
fn take_over_blocks_runtime(first: *const c_void, names: &[&str]) {
    let own_code = take_over_blocks as *const c_void;
    let Some((addresses, _)) = image::extent(first).filter(|it| !it.0.contains(&own_code.addr()))
    else {
        return;
    };
    // SAFETY: this runs in a constructor, while no image is unloaded.
    let rival = unsafe { LoadedImage::holding(first.addr()) };
    let find = |name: &str| {
        let address = rival.definition(name).filter(|it| addresses.contains(it))?;
        NonNull::new(ptr::with_exposed_provenance_mut(address))
    };
    // A library with fewer of the functions only wraps them.
    if BLOCKS[..BLOCK_FUNCTIONS].iter().all(|name| find(name).is_some()) {
        // libdispatch's runtime has this function and counts in twos. compiler-rt's counts in ones.
        expect_rival_copies(if find("_Block_tryRetain").is_some() { 2 } else { 1 });
        take_over(first, names, find);
    }
}

/// Whether the program's blocks are copied by objrt.
pub fn are_blocks_ours() -> bool {
    let first = symbols::exported(BLOCKS[0]);
    image::extent(first).is_none_or(|it| it.0.contains(&(are_blocks_ours as *const c_void).addr()))
}
