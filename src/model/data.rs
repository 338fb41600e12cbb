//! What hangs off a class record. A compiled class gets it on first use, so loading a program
//! costs nothing for the methods of classes that it never touches.

use std::ffi::CString;
use std::sync::atomic::Ordering::Relaxed;

use super::{Ivar, Locked, MethodSpec, MethodTable, Properties, Property, Protocol};
use crate::abi::{Class, ClassFlags};
use crate::seam;
use crate::sys::Set;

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
    pub(crate) fn data(self, lock: &mut Locked) -> &mut ClassData {
        if !self.has_data() {
            self.realize(lock);
        }
        // SAFETY: `realize` stored a box of this type, and the borrowed lock excludes other users.
        unsafe { &mut *self.0.data.load(Relaxed).cast() }
    }

    #[inline]
    pub(crate) fn has_data(self) -> bool {
        !self.0.data.load(Relaxed).is_null()
    }

    #[cold]
    fn realize(self, lock: &mut Locked) {
        let pending: Vec<Class> = self.ancestry().take_while(|class| !class.has_data()).collect();
        for &class in pending.iter().rev() {
            class.0.data.store(Box::into_raw(Box::<ClassData>::default()).cast(), Relaxed);
            if let Some(superclass) = class.superclass() {
                superclass.data(lock).subclasses.insert(class);
            }
            if class.is(ClassFlags::COMPILED) {
                let members = seam::compiled_members(lock, class);
                class.add_members(lock, members);
            }
        }
    }

    /// The methods take the place of any that the class has of the same name.
    pub(crate) fn add_members(self, lock: &mut Locked, members: Members) {
        let data = self.data(lock);
        data.methods.reserve(members.methods.len());
        for spec in members.methods.into_iter().rev() {
            data.methods.add(self, spec);
        }
        data.ivars.extend(members.ivars.into_iter().map(Box::new));
        members.properties.into_iter().rev().for_each(|property| data.properties.add(property));
        data.protocols.splice(0..0, members.protocols);
    }
}
