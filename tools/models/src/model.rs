//! The runtime lock, and bare classes.

use std::ops::DerefMut;
use std::sync::atomic::AtomicPtr;

use crate::abi::{Class, ClassFlags, ClassRecord, Text};
use crate::sys::{Lock, Result};

pub struct Locked;

pub fn lock() -> impl DerefMut<Target = Locked> {
    static RUNTIME: Lock<Locked> = Lock::new(Locked);
    RUNTIME.lock()
}

/// A class and its metaclass, for a `static`.
pub struct Pair(ClassRecord, ClassRecord);

impl Pair {
    pub const fn new(own: &'static Pair, superclass: Option<&'static Pair>) -> Pair {
        let mut class = ClassRecord::new(Text::new(c""), ClassFlags::empty(), 8);
        let mut metaclass = ClassRecord::new(Text::new(c""), ClassFlags::META, 8);
        class.isa = AtomicPtr::new((&raw const own.1).cast_mut());
        metaclass.counterpart = AtomicPtr::new((&raw const own.0).cast_mut());
        if let Some(superclass) = superclass {
            class.superclass = AtomicPtr::new((&raw const superclass.0).cast_mut());
        }
        Pair(class, metaclass)
    }

    pub fn class(&'static self) -> Class {
        Class(&self.0)
    }
}

impl Class {
    pub fn traits(self) -> ClassFlags {
        self.flags()
    }

    pub fn unmanaged_weak_offsets(self, _: &mut Locked) -> Vec<usize> {
        unreachable!("no model has an ivar layout")
    }
}
