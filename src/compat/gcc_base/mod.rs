//! GNUstep Base as GCC builds it, such as Debian 12's 1.28 and Debian 13's 1.31.
//!
//! It allocates and counts its own objects, and has its own pools. It begins an object's life by
//! giving it a class, and ends it by giving it a misaligned pointer or, when asked to catch late
//! messages, the class `NSZombie`. Any root class that GCC compiled is taken to count as Base's does.

mod allocator;
mod decrement;
mod extra_count;
mod finalize;
mod instances;
mod invocation;
mod open_pools;
mod pools;
mod protocols;
mod release_guard;

use std::ffi::c_void;
use std::ptr;

pub use release_guard::LastReleases;

use super::{NO_FOUNDATION, base_classes, base_pool, rivals};
use crate::abi::Class;
use crate::foundation::{self, Foundation};
use crate::loader::gcc::records::{Compiled, Method};
use crate::loader::symbols;
use crate::memory::Header;
use crate::root;

/// In force from the first root class.
static PLAIN: Foundation = Foundation {
    forwarding: &invocation::BaseForwarding,
    lifetimes: Some(&release_guard::BaseLifetimes),
    frees_objects: true,
    compares_class_of: |object| Header::of(&object).is_none() && base_classes::is_bases(object),
    ..NO_FOUNDATION
};

/// Registers what is known so far. Base's classes load in no fixed order.
fn register(moves_weak_variables: bool) {
    static POOLED: Foundation = Foundation { pools: Some(&pools::BasePools), ..PLAIN };
    static MOVING: Foundation = Foundation { moves_weak_variables: true, ..PLAIN };
    static BOTH: Foundation = Foundation { moves_weak_variables: true, ..POOLED };
    foundation::register(match (pools::POOL_CLASS.get().is_some(), moves_weak_variables) {
        (false, false) => &PLAIN,
        (true, false) => &POOLED,
        (false, true) => &MOVING,
        (true, true) => &BOTH,
    });
}

fn adapt_to(root: Class) {
    root::add_hook_methods(root);
    let imp = |name| Some(compiled_method(root, name)?.imp);
    let Some((retain, release)) = imp(b"retain").zip(imp(b"release")) else { return };
    let base = release as *const c_void;
    if let Some(distance) = extra_count::find_distance(base) {
        let release = instances::replace_release(root);
        extra_count::learn(root, [retain, release], imp(b"retainCount"), distance);
        if decrement::take_over(base) {
            // SAFETY: both have just been replaced.
            unsafe { instances::record_births(base) };
        }
    }
    allocator::learn(root, base);
    finalize::adapt(root);
    protocols::make_ordinary();
    rivals::take_over_from(base, rivals::BLOCKS);
    // If objrt was opened together with Base, only now does it have the symbols for them.
    root::install_classes_of_literals();
    // From 1.31 on, Base has weak references of its own, and its collections expect their form.
    if symbols::defined_beside(base, "objc_delete_weak_refs").is_some() {
        rivals::take_over_from(base, rivals::WEAK_REFERENCES);
        register(true);
    }
}

fn compiled_method(side: Class, name: &[u8]) -> Option<&'static Method> {
    Compiled::of(side)?.methods().find(|method| method.name.bytes() == name)
}

pub fn class_loaded(class: Class) {
    if Compiled::of(class).is_none() {
        return;
    }
    if class.superclass().is_none() && ptr::eq(foundation::current(), &NO_FOUNDATION) {
        foundation::register(&PLAIN);
    }
    match class.name.bytes() {
        b"NSObject" => adapt_to(class),
        b"NSProxy" => {
            allocator::PROXY_CLASS.get_or_init(|| class);
            root::add_hook_methods(class);
        }
        b"NSAutoreleasePool" if compiled_method(class.metaclass(), b"addObject:").is_some() => {
            pools::POOL_CLASS.get_or_init(|| class);
            base_pool::adapt(class);
            open_pools::adapt(class);
            register(foundation::current().moves_weak_variables);
        }
        b"GSFFIInvocation" => {
            if let Some(method) = compiled_method(class, b"invokeWithTarget:") {
                invocation::note_invoker(method.imp);
            }
        }
        _ => {}
    }
}
