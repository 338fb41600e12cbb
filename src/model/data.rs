//! What hangs off a class record. A compiled class gets it on first use, so loading a program
//! costs nothing for the methods of classes that it never touches.

use std::ffi::CString;
use std::sync::atomic::Ordering::Relaxed;

use super::{Ivar, Locked, MethodSpec, MethodTable, Properties, Property, Protocol, observer};
use crate::abi::{Class, ClassFlags};
use crate::seam;
use crate::sys::{HASHER, Lock, Set};

/// The addresses of the classes that have data. No other lock is taken under this one.
pub(super) static IN_USE: Lock<Set<usize>> = Lock::new(Set::with_hasher(HASHER));

/// Whether a word that may be anything is a class that has been used. It is not followed.
pub fn is_class_in_use(address: usize) -> bool {
    IN_USE.lock().contains(&address)
}

#[derive(Default)]
pub struct ClassData {
    pub methods: MethodTable,
    /// Boxed, since callers keep their addresses.
    #[allow(clippy::vec_box)]
    pub ivars: Vec<Box<Ivar>>,
    pub properties: Properties,
    pub protocols: Vec<Protocol>,
    /// Those that have data themselves; the others have no caches to keep right.
    pub subclasses: Set<Class>,
    /// Which words hold strong references, and which weak, in Apple's run-length form.
    pub strong_layout: Option<CString>,
    pub weak_layout: Option<CString>,
    /// In a metaclass: how many duplicates of its class share it.
    pub duplicates: u32,
}

/// What a compiler emitted for one side of a class, or of a category. Of two methods or properties
/// with one name, the first counts.
#[derive(Default)]
pub struct Members {
    pub methods: Vec<MethodSpec>,
    pub ivars: Vec<Ivar>,
    pub properties: Vec<Property>,
    pub protocols: Vec<Protocol>,
}

impl Class {
    #[inline]
    pub fn data(self, lock: &mut Locked) -> &mut ClassData {
        if !self.has_data() {
            self.realize(lock);
        }
        // SAFETY: `realize` put it there, and the lock stays borrowed.
        unsafe { &mut *self.0.data.load(Relaxed).cast() }
    }

    #[inline]
    pub fn has_data(self) -> bool {
        !self.0.data.load(Relaxed).is_null()
    }

    #[cold]
    fn realize(self, lock: &mut Locked) {
        let pending: Vec<Class> = self.ancestry().take_while(|class| !class.has_data()).collect();
        for &class in pending.iter().rev() {
            class.0.data.store(Box::into_raw(Box::<ClassData>::default()).cast(), Relaxed);
            if !class.is_meta() {
                IN_USE.lock().insert(class.as_ptr().addr());
            }
            if let Some(superclass) = class.superclass() {
                superclass.data(lock).subclasses.insert(class);
            }
            if class.is(ClassFlags::COMPILED) {
                let members = seam::compiled_members(lock, class);
                class.take_members(lock, members);
            }
        }
    }

    fn take_members(self, lock: &mut Locked, members: Members) {
        let data = self.data(lock);
        data.methods.reserve(members.methods.len());
        for spec in members.methods.into_iter().rev() {
            data.methods.add(self, spec);
        }
        data.ivars.extend(members.ivars.into_iter().map(Box::new));
        members.properties.into_iter().rev().for_each(|property| data.properties.add(property));
        data.protocols.splice(0..0, members.protocols);
    }

    /// Adds one side of a category. Its methods take the place of the class's own.
    pub fn attach_category(self, members: impl FnOnce(&mut Locked) -> Members) {
        let mut lock = super::lock();
        let members = members(&mut lock);
        let count = members.methods.len();
        self.take_members(&mut lock, members);
        let added: Vec<_> = self.data(&mut lock).methods.newest_first().take(count).collect();
        for method in &added {
            seam::method_added(&mut lock, self, method.selector());
        }
        drop(lock);
        added.into_iter().for_each(observer::method_added);
    }
}
