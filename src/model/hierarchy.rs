//! The links between classes. A root class is the superclass of its own metaclass, so the classes
//! and metaclasses under one root form one tree.

use std::ptr;
use std::sync::atomic::Ordering::{Relaxed, Release};

use smallvec::{SmallVec, smallvec};

use super::{ClassData, Locked, MethodMark};
use crate::abi::Class;
use crate::selector::Selector;
use crate::sys::{Result, refuse};

impl Class {
    /// Joins a class to its metaclass, and both to the tree.
    pub(crate) fn link(self, metaclass: Class, superclass: Option<Class>) {
        let meta_super = superclass.map_or(self, Class::metaclass);
        let root_meta = superclass.map_or(metaclass, |_| meta_super.metaclass());
        if self.0.counterpart.load(Relaxed).is_null() {
            self.0.isa.store(metaclass.as_ptr(), Release);
            self.0.counterpart.store(metaclass.as_ptr(), Release);
        }
        self.0.superclass.store(superclass.map_or(ptr::null_mut(), Class::as_ptr), Release);
        metaclass.0.isa.store(root_meta.as_ptr(), Release);
        metaclass.0.superclass.store(meta_super.as_ptr(), Release);
        metaclass.0.counterpart.store(self.as_ptr(), Release);
    }

    /// This class and every class in use below it, each before its subclasses.
    pub(crate) fn subtree(self, lock: &mut Locked) -> SmallVec<[Class; 4]> {
        self.subtree_until(lock, |_| false)
    }

    /// The subtree, less what is below a subclass that has its own method for `selector`: a search
    /// from there never comes this far.
    pub(crate) fn heirs(self, lock: &mut Locked, selector: Selector) -> SmallVec<[Class; 4]> {
        self.subtree_until(lock, |data| data.methods.find(selector).is_some())
    }

    /// Like `heirs`, but goes on below a subclass whose method only wraps the inherited one.
    pub(crate) fn heirs_past_wrappers(
        self,
        lock: &mut Locked,
        selector: Selector,
    ) -> SmallVec<[Class; 4]> {
        self.subtree_until(lock, |data| {
            data.methods.find(selector).is_some_and(|it| !it.has_mark(MethodMark::Wrapper))
        })
    }

    fn subtree_until(
        self,
        lock: &mut Locked,
        is_last: impl Fn(&ClassData) -> bool,
    ) -> SmallVec<[Class; 4]> {
        let mut classes: SmallVec<[Class; 4]> = smallvec![self];
        let mut next = 0;
        while let Some(&class) = classes.get(next) {
            let data = class.data(lock);
            if !data.subclasses.is_empty() && (class == self || !is_last(data)) {
                classes.extend(data.subclasses.iter().copied());
            }
            next += 1;
        }
        classes
    }

    /// Takes the class out of its superclass's list.
    pub(super) fn detach(self, lock: &mut Locked) {
        self.data(lock);
        if let Some(superclass) = self.superclass() {
            let siblings = &mut superclass.data(lock).subclasses;
            siblings.remove(&self);
            // Walking a set costs its capacity.
            if siblings.capacity() > 64.max(siblings.len() * 8) {
                siblings.shrink_to(siblings.len() * 2);
            }
        }
    }

    /// Moves the class and its metaclass under `new`, and gives the old superclass back.
    pub(crate) fn relink(self, lock: &mut Locked, new: Class) -> Result<Option<Class>> {
        let (old, metaclass) = (self.superclass(), self.metaclass());
        if self.is_meta() || new.is_meta() || metaclass.non_meta() != self {
            refuse!("a metaclass or a duplicate cannot take part in moving {self} under {new}");
        }
        // A duplicate is no subclass of its original, but has the same metaclass.
        if new.inherits_from(self) || new.metaclass().inherits_from(metaclass) {
            refuse!("class {new} cannot be the superclass of {self}, from which it inherits");
        }
        self.detach(lock);
        metaclass.detach(lock);
        self.link(metaclass, Some(new));
        new.data(lock).subclasses.insert(self);
        new.metaclass().data(lock).subclasses.insert(metaclass);
        for below in metaclass.subtree(lock) {
            below.0.isa.store(metaclass.metaclass().as_ptr(), Release);
        }
        Ok(old)
    }
}
