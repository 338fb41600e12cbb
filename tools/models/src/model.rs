//! The runtime lock, and bare classes.

use std::ops::DerefMut;
use std::sync::atomic::AtomicPtr;

use crate::abi::{Class, ClassFlags, ClassInfo, Text, WholeClass};
use crate::sys::{Lock, Result};

pub struct Locked;

pub fn lock() -> impl DerefMut<Target = Locked> {
    static RUNTIME: Lock<Locked> = Lock::new(Locked);
    RUNTIME.lock()
}

/// A class and its metaclass, for a `static`.
pub struct Pair(WholeClass, WholeClass);

impl Pair {
    pub const fn new(own: &'static Pair, superclass: Option<&'static Pair>) -> Pair {
        let (info, meta_info) =
            (ClassInfo::new(Text::new(c""), 8), ClassInfo::new(Text::new(c""), 8));
        // SAFETY: the pair is the value of `own`.
        let (mut class, mut metaclass) = unsafe {
            (
                WholeClass::new(&raw const own.0, info, ClassFlags::empty()),
                WholeClass::new(&raw const own.1, meta_info, ClassFlags::META),
            )
        };
        class.record.isa = AtomicPtr::new((&raw const own.1.record).cast_mut());
        metaclass.info.counterpart = AtomicPtr::new((&raw const own.0.record).cast_mut());
        if let Some(superclass) = superclass {
            class.record.superclass = AtomicPtr::new((&raw const superclass.0.record).cast_mut());
        }
        Pair(class, metaclass)
    }

    pub fn class(&'static self) -> Class {
        Class(&self.0.record)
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
