//! Instance variables, and who owns what they point at.

use std::borrow::Cow;
use std::ffi::{CStr, CString};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::{Index, Keyed, Locked};
use crate::abi::{Class, ClassFlags, Text};
use crate::sys::{Result, refuse};

const WORD: usize = size_of::<usize>();
const MAX_ALIGNMENT_LOG2: u8 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ownership {
    Unknown,
    Strong,
    Weak,
    Unretained,
}

#[derive(Clone)]
pub struct Ivar {
    pub(crate) name: Cow<'static, CStr>,
    pub(crate) types: Text,
    pub(crate) offset: usize,
    /// As the compiler or `objrt_addProperty` recorded it.
    pub(crate) ownership: Ownership,
}

impl Keyed for Ivar {
    type Key = CStr;
    const NEWER_WINS: bool = false;

    fn key(&self) -> &CStr {
        &self.name
    }
}

/// Unnamed bit-fields share the empty name, which finds none of them.
fn find_in<'a>(ivars: &'a Index<Ivar>, name: &CStr) -> Option<&'a Ivar> {
    ivars.find(name).filter(|_| !name.is_empty())
}

/// Which words of an instance hold strong references, and which weak, in Apple's run-length form.
/// Each byte skips as many words as its high half says, then lists as many as its low half.
#[derive(Clone, Default)]
pub struct Layouts {
    pub strong: Option<CString>,
    pub weak: Option<CString>,
    /// The offset that they count from, if it is not the end of the superclass's ivars.
    pub start: Option<usize>,
}

impl Layouts {
    fn slot(&mut self, ownership: Ownership) -> &mut Option<CString> {
        if ownership == Ownership::Weak { &mut self.weak } else { &mut self.strong }
    }

    fn offsets(&self, class: Class, ownership: Ownership) -> impl Iterator<Item = usize> {
        let layout = if ownership == Ownership::Weak { &self.weak } else { &self.strong };
        let start = self.start.or(class.superclass().map(Class::instance_size));
        let mut next = start.unwrap_or(0).div_ceil(WORD);
        let runs = layout.as_deref().map_or(&[][..], CStr::to_bytes).iter().flat_map(move |&run| {
            let start = next + usize::from(run >> 4);
            next = start + usize::from(run & 0xf);
            start..next
        });
        runs.map(|word| word * WORD).filter(move |&it| it > 0 && it < class.instance_size())
    }

    /// Nothing if neither layout lists the word.
    pub fn ownership_at(&self, class: Class, offset: usize) -> Option<Ownership> {
        let lists = |&ownership: &Ownership| self.offsets(class, ownership).any(|it| it == offset);
        [Ownership::Weak, Ownership::Strong].into_iter().find(lists)
    }
}

impl Class {
    pub(crate) fn add_ivar(
        self,
        name: Text,
        size: usize,
        align_log2: u8,
        types: Option<Text>,
    ) -> Result<()> {
        self.add_owning_ivar(name, size, align_log2, types, Ownership::Unknown)
    }

    pub(crate) fn add_owning_ivar(
        self,
        name: Text,
        size: usize,
        align_log2: u8,
        types: Option<Text>,
        ownership: Ownership,
    ) -> Result<()> {
        let lock = &mut super::lock();
        self.require_under_construction("an ivar")?;
        if self.is_meta() {
            refuse!("ivar {name} cannot be added to the metaclass of {self}");
        }
        if self.is(ClassFlags::HAS_INSTANCES)
            || !self.data(lock).subclasses.iter().all(|c| c.is_meta())
        {
            refuse!("ivar {name} cannot be added to {self}, which has instances or subclasses");
        }
        let ivars = &self.declarations_locked(lock).ivars;
        if find_in(ivars, name.c_str()).is_some() {
            refuse!("class {self} already has an ivar named {name}");
        }
        if align_log2 > MAX_ALIGNMENT_LOG2 {
            refuse!("ivar {name} of {self}: the alignment is a log2, at most {MAX_ALIGNMENT_LOG2}");
        }
        let offset = self.next_ivar_offset(1 << align_log2);
        let Some(end) = offset.checked_add(size).filter(|&end| u32::try_from(end).is_ok()) else {
            refuse!("ivar {name} would make instances of {self} larger than 4 GiB");
        };
        let types = lock.intern(types.as_ref().map_or(c"", Text::c_str));
        let name = name.c_str().to_owned().into();
        let ivar = Ivar { name, types, offset, ownership };
        ivars.add(lock, ivar);
        self.0.instance_size.store(end, Relaxed);
        self.require_alignment(align_log2);
        Ok(())
    }

    /// Unlike the instance size, this is not rounded up to a word.
    pub(crate) fn next_ivar_offset(self, alignment: usize) -> usize {
        self.0.instance_size.load(Relaxed).next_multiple_of(alignment)
    }

    fn require_under_construction(self, what: &str) -> Result<()> {
        if self.is(ClassFlags::REGISTERED) {
            refuse!("{what} cannot be given to {self}, which is already registered");
        }
        Ok(())
    }

    /// Newest first.
    #[inline]
    pub(crate) fn ivars(self) -> impl ExactSizeIterator<Item = &'static Ivar> {
        self.declarations().ivars.newest_first()
    }

    pub(crate) fn find_ivar(self, name: Text) -> Option<&'static Ivar> {
        let name = name.c_str();
        self.ancestry().find_map(|class| find_in(&class.declarations().ivars, name))
    }

    #[inline]
    pub(crate) fn has_layout(self) -> bool {
        self.declarations().has_layout.load(Acquire)
    }

    /// How an instance of this class owns what `ivar` points at.
    #[inline]
    pub(crate) fn ownership_of(self, ivar: &Ivar) -> Ownership {
        if ivar.ownership != Ownership::Unknown {
            return ivar.ownership;
        }
        let holds =
            |class: &Class| class.superclass().is_none_or(|s| s.instance_size() <= ivar.offset);
        match self.ancestry().find(holds) {
            Some(class) if !class.is(ClassFlags::COMPILED) && class.has_layout() => {
                class.listed_ownership(ivar.offset)
            }
            _ => Ownership::Unknown,
        }
    }

    #[cold]
    #[inline(never)]
    fn listed_ownership(self, offset: usize) -> Ownership {
        let listed = self.data(&mut super::lock()).layouts.ownership_at(self, offset);
        listed.unwrap_or(Ownership::Unknown)
    }

    /// The offsets that the strong or the weak layouts of this class and its superclasses list.
    pub(crate) fn layout_offsets(self, lock: &mut Locked, ownership: Ownership) -> Vec<usize> {
        Class::offsets_in(self.ancestry(), lock, ownership)
    }

    /// The offsets of the weak variables that no compiled `.cxx_destruct` looks after.
    pub(crate) fn unmanaged_weak_offsets(self, lock: &mut Locked) -> Vec<usize> {
        let made_at_run_time = self.ancestry().filter(|class| !class.is(ClassFlags::COMPILED));
        Class::offsets_in(made_at_run_time, lock, Ownership::Weak)
    }

    fn offsets_in(
        classes: impl Iterator<Item = Class>,
        lock: &mut Locked,
        ownership: Ownership,
    ) -> Vec<usize> {
        let mut offsets = Vec::new();
        for class in classes {
            offsets.extend(class.data(lock).layouts.offsets(class, ownership));
        }
        offsets
    }

    pub(crate) fn layout(self, ownership: Ownership) -> Option<Text> {
        let mut lock = super::lock();
        let layout = self.data(&mut lock).layouts.slot(ownership);
        // SAFETY: a layout is fixed once its class is registered.
        layout.as_deref().map(|text| unsafe { Text::borrow(text) })
    }

    pub(crate) fn store_layout(
        self,
        lock: &mut Locked,
        ownership: Ownership,
        layout: Option<Text>,
    ) -> Result<()> {
        self.require_under_construction("an ivar layout")?;
        *self.data(lock).layouts.slot(ownership) = layout.map(|text| text.c_str().to_owned());
        self.declarations_locked(lock).has_layout.store(true, Release);
        Ok(())
    }
}
