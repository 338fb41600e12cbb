//! What hangs off a class record. A compiled class gets it on first use, so loading a program
//! costs nothing for the methods of classes that it never touches.

use std::mem::offset_of;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::conformance::Conformance;
use super::revision;
use super::{Guarded, Index, Ivar, Layouts, Locked, MethodSpec, MethodTable, Property, Protocol};
use crate::abi::{Class, ClassFlags};
use crate::seam;
use crate::sys::Set;

struct Realized {
    declarations: Declarations,
    data: Guarded<ClassData>,
}

/// From where a class's `data` points, for debuggers.
pub const IVARS_OFFSET: usize = offset_of!(Realized, declarations.ivars);
pub const METHODS_OFFSET: usize = offset_of!(Realized, data) + offset_of!(ClassData, methods);

/// The part that is read with no lock.
#[derive(Default)]
pub(super) struct Declarations {
    pub ivars: Index<Ivar>,
    pub properties: Index<Property>,
    /// Those that the class itself adopts.
    pub protocols: Index<Protocol>,
    pub conformance: Conformance,
    /// The class has had a strong or a weak layout. Most have neither, and need no lock to say so.
    pub has_layout: AtomicBool,
    holds: AtomicUsize,
}

/// The part that needs the runtime lock.
#[derive(Default)]
pub struct ClassData {
    pub methods: MethodTable,
    /// Those that have data themselves; the others have no caches to keep right.
    pub subclasses: Set<Class>,
    pub layouts: Layouts,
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
    pub layouts: Option<Layouts>,
}

impl Class {
    #[inline]
    fn realized(self) -> Option<&'static Realized> {
        // SAFETY: `realize` stored a box of this type, which lives as long as the class.
        unsafe { self.0.data.load(Acquire).cast::<Realized>().as_ref() }
    }

    #[inline]
    pub(crate) fn has_data(self) -> bool {
        self.realized().is_some()
    }

    #[inline]
    pub(crate) fn data(self, lock: &mut Locked) -> &mut ClassData {
        self.realized().unwrap_or_else(|| self.realize(lock)).data.open(lock)
    }

    /// Takes the runtime lock if the class has not been used.
    #[inline]
    pub(super) fn declarations(self) -> &'static Declarations {
        #[cold]
        fn first_use(class: Class) -> &'static Declarations {
            class.declarations_locked(&mut super::lock())
        }
        self.realized().map_or_else(|| first_use(self), |realized| &realized.declarations)
    }

    /// How many `ClassHold`s it has.
    pub(crate) fn holds(&self) -> &AtomicUsize {
        &self.declarations().holds
    }

    pub(super) fn declarations_locked(self, lock: &mut Locked) -> &'static Declarations {
        &self.realized().unwrap_or_else(|| self.realize(lock)).declarations
    }

    #[cold]
    fn realize(self, lock: &mut Locked) -> &'static Realized {
        let above = self.ancestry().skip(1).take_while(|class| !class.has_data());
        for class in above.collect::<Vec<_>>().into_iter().rev() {
            class.realize_alone(lock);
        }
        self.realize_alone(lock)
    }

    fn realize_alone(self, lock: &mut Locked) -> &'static Realized {
        let data = Guarded::new(ClassData::default());
        let new = Box::into_raw(Box::new(Realized { declarations: Declarations::default(), data }));
        // SAFETY: the box is the class's from here on.
        let realized = unsafe { &*new };
        if self.is(ClassFlags::COMPILED) {
            let members = seam::compiled_members(lock, self);
            realized.add(lock, self, members);
        }
        // Last, since a reader with no lock believes what it does not find.
        self.0.data.store(new.cast(), Release);
        if let Some(superclass) = self.superclass() {
            superclass.data(lock).subclasses.insert(self);
        }
        self.note_typings(lock, usize::MAX);
        realized
    }

    /// Whether the class itself adopts a protocol or has a property.
    pub(crate) fn declares_anything(self, lock: &mut Locked) -> bool {
        !self.declarations_locked(lock).properties.is_empty()
            || !self.declarations_locked(lock).protocols.is_empty()
    }

    /// The methods take the place of any that the class has of the same name.
    pub(crate) fn add_members(self, lock: &mut Locked, members: Members) {
        let count = members.methods.len();
        self.realized().unwrap_or_else(|| self.realize(lock)).add(lock, self, members);
        self.note_typings(lock, count);
        revision::note_change();
    }

    /// # Safety
    /// The class must not be used again.
    pub(crate) unsafe fn free_data(self) {
        let realized = self.0.data.load(Relaxed).cast::<Realized>();
        if !realized.is_null() {
            // SAFETY: it came from a box, which nothing else refers to any more.
            drop(unsafe { Box::from_raw(realized) });
        }
    }
}

impl Realized {
    fn add(&self, lock: &mut Locked, class: Class, members: Members) {
        let Declarations { ivars, properties, protocols, conformance, has_layout, .. } =
            &self.declarations;
        let data = self.data.open(lock);
        if let Some(layouts) = members.layouts {
            has_layout.store(layouts.strong.is_some() || layouts.weak.is_some(), Release);
            data.layouts = layouts;
        }
        data.methods.reserve(members.methods.len());
        for spec in members.methods.into_iter().rev() {
            data.methods.add(class, spec);
        }
        for ivar in members.ivars {
            ivars.add(lock, ivar);
        }
        for property in members.properties.into_iter().rev() {
            properties.add(lock, property);
        }
        for protocol in members.protocols.into_iter().rev() {
            protocols.add(lock, protocol);
            conformance.extend(lock, protocol);
        }
    }
}
