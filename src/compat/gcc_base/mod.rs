//! GNUstep Base as GCC builds it, such as Debian's 1.28.
//!
//! It allocates and counts its own objects, and has its own pools. It begins an object's life by
//! giving it a class, and ends it by giving it a misaligned pointer or, when asked to catch late
//! messages, the class `NSZombie`. Any root class that GCC compiled is taken to count as Base's does.

mod invocation;
mod pools;
mod release_guard;

use std::ptr;

pub use release_guard::LastReleases;

use super::{NO_FOUNDATION, values};
use crate::abi::Class;
use crate::foundation::{self, Foundation, Habits};
use crate::loader::gcc::records::{Compiled, Method};
use crate::root;

/// In force from the first root class.
static WITHOUT_POOLS: Foundation = Foundation {
    values: &values::ByClassName,
    forwarding: &invocation::BaseForwarding,
    lifetimes: Some(&release_guard::BaseLifetimes),
    pools: None,
    moves_weak_variables: false,
    habits: Habits::empty(),
};

/// In force once the class of pools has been loaded too.
static WITH_POOLS: Foundation = Foundation { pools: Some(&pools::BasePools), ..WITHOUT_POOLS };

fn compiled_method(side: Class, name: &[u8]) -> Option<&'static Method> {
    Compiled::of(side)?.methods().find(|method| method.name.bytes() == name)
}

pub fn class_loaded(class: Class) {
    if Compiled::of(class).is_none() {
        return;
    }
    if class.superclass().is_none() && ptr::eq(foundation::current(), &NO_FOUNDATION) {
        foundation::register(&WITHOUT_POOLS);
    }
    match class.name.bytes() {
        b"NSObject" => root::add_hook_methods(class),
        b"NSAutoreleasePool" if compiled_method(class.metaclass(), b"addObject:").is_some() => {
            pools::POOL_CLASS.get_or_init(|| class);
            foundation::register(&WITH_POOLS);
        }
        b"NSZombie" if class.superclass().is_none() => {
            release_guard::ZOMBIE_CLASS.get_or_init(|| class);
        }
        b"GSFFIInvocation" => {
            compiled_method(class, b"invokeWithTarget:")
                .inspect(|it| invocation::note_invoker(it.imp));
        }
        _ => {}
    }
}
