//! Plays the part of GCC's runtime and of libobjc2, and adapts both builds of GNUstep Base. The core
//! reaches it only through a [`Foundation`] and through `seam`.
//!
//! To add a Foundation, make a folder that fills in a [`Foundation`] and registers it when it sees
//! its classes, and name that folder in [`class_loaded`].

mod apple_code;
mod base_classes;
pub mod base_invocation;
mod base_pool;
pub mod block_classes;
mod by_hand;
mod clang_base;
pub mod conflicts;
mod forwarding;
pub mod gcc;
mod gcc_base;
pub mod libdispatch;
pub mod libobjc2;
pub mod lookup;
mod original;
pub mod rivals;
mod symbolic;
mod weak_collections;
mod weak_keys;

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;

pub use apple_code::by_image::described_name;

use crate::abi::{Class, ClassFlags};
use crate::foundation::Foundation;
use crate::loader::apple;
use crate::loader::clang::{self, Sections};

/// Apple's behaviour. A program may still define its own strings, or set the forwarding hooks.
pub static NO_FOUNDATION: Foundation = Foundation {
    forwarding: &forwarding::Hooks,
    invocations: &base_invocation::BaseInvocations,
    lifetimes: None,
    pools: None,
    frees_objects: false,
    moves_weak_variables: false,
    autorelease_calls_runtime: false,
    compares_class_of: |_| false,
    needs_pool: |_| false,
};

/// Loads an image that clang compiled for gnustep-2.x.
pub fn load_image(sections: &'static Sections) {
    let image = ptr::from_ref(sections).cast();
    conflicts::check_gnustep_image(sections);
    rivals::take_over_blocks_of(image);
    libdispatch::supply_pools(Some(image));
    clang_base::displace_built_in_classes(sections);
    apple_code::by_image::note_gnustep_image(image.addr());
    weak_collections::bind_in(image);
    clang::load_image(sections, class_loaded);
    clang_base::image_loaded();
    apple::resume(class_loaded);
}

/// Loads an image that clang compiled for Apple's ABI. Each of its files asks for that.
pub fn load_apple_image(sections: &'static apple::Sections) {
    let image: *const c_void = ptr::from_ref(sections).cast();
    if apple_code::by_image::is_latest_apple_image(image.addr()) {
        return;
    }
    rivals::take_over_blocks_of(image);
    apple_code::prepare_base();
    libdispatch::supply_pools(Some(image));
    clang::declare_aliases();
    apple_code::by_image::note_apple_image(image.addr());
    weak_collections::bind_in(image);
    apple::load_image(sections, class_loaded);
}

/// Shows a newly loaded class to each Foundation's folder.
pub fn class_loaded(class: Class) {
    // Every build of Base has this class, for objects that it keeps after their death.
    if class.name.bytes() == b"NSZombie" && class.superclass().is_none() {
        class.set(ClassFlags::ZOMBIE);
    }
    gcc_base::class_loaded(class);
    clang_base::class_loaded(class);
    by_hand::class_loaded(class);
    weak_collections::class_loaded(class);
    // Only Base has this class.
    if class.name.bytes() == b"GSFFIInvocation" {
        base_invocation::adapt(class);
    }
}

/// The state that this module keeps for each thread.
#[derive(Default)]
pub struct ThreadLocals {
    slot: Cell<libobjc2::variables::objc_slot>,
    uncacheable_slot: Cell<libobjc2::variables::objc_slot2>,
    last_releases: gcc_base::LastReleases,
}
