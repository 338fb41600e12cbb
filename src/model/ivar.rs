//! Instance variables, and who owns what they point at.

use std::borrow::Cow;
use std::ffi::{CStr, CString};
use std::sync::atomic::Ordering::Relaxed;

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
    /// As the compiler recorded it.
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

/// The offsets that a layout lists. Each byte skips as many words as its high half says, then lists
/// as many as its low half, starting after the superclass's ivars.
fn layout_words(class: Class, layout: Option<&CStr>) -> impl Iterator<Item = usize> {
    let mut next = class.superclass().map_or(0, Class::instance_size) / WORD;
    let runs = layout.map_or(&[][..], CStr::to_bytes).iter().flat_map(move |&run| {
        let start = next + usize::from(run >> 4);
        next = start + usize::from(run & 0xf);
        start..next
    });
    runs.map(|word| word * WORD).filter(move |&offset| offset > 0 && offset < class.instance_size())
}

impl Class {
    pub(crate) fn add_ivar(
        self,
        name: Text,
        size: usize,
        align_log2: u8,
        types: Option<Text>,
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
        let offset = self.0.instance_size.load(Relaxed).next_multiple_of(1 << align_log2);
        let Some(end) = offset.checked_add(size).filter(|&end| u32::try_from(end).is_ok()) else {
            refuse!("ivar {name} would make instances of {self} larger than 4 GiB");
        };
        let types = lock.intern(types.as_ref().map_or(c"", Text::c_str));
        let name = name.c_str().to_owned().into();
        let ivar = Ivar { name, types, offset, ownership: Ownership::Unknown };
        ivars.add(lock, ivar);
        self.0.instance_size.store(end, Relaxed);
        self.require_alignment(align_log2);
        Ok(())
    }

    fn require_under_construction(self, what: &str) -> Result<()> {
        if self.is(ClassFlags::REGISTERED) {
            refuse!("{what} cannot be given to {self}, which is already registered");
        }
        Ok(())
    }

    pub(crate) fn ivars(self) -> Vec<&'static Ivar> {
        self.declarations().ivars.oldest_first()
    }

    pub(crate) fn find_ivar(self, name: Text) -> Option<&'static Ivar> {
        let name = name.c_str();
        self.ancestry().find_map(|class| find_in(&class.declarations().ivars, name))
    }

    /// How an instance of this class owns what `ivar` points at.
    pub(crate) fn ownership_of(self, ivar: &Ivar) -> Ownership {
        if ivar.ownership != Ownership::Unknown {
            return ivar.ownership;
        }
        let holds =
            |class: &Class| class.superclass().is_none_or(|s| s.instance_size() <= ivar.offset);
        let Some(class) = self.ancestry().find(holds).filter(|c| !c.is(ClassFlags::COMPILED))
        else {
            return Ownership::Unknown;
        };
        let mut lock = super::lock();
        let data = class.data(&mut lock);
        let lists = |layout: &Option<CString>| {
            layout_words(class, layout.as_deref()).any(|o| o == ivar.offset)
        };
        if lists(&data.weak_layout) {
            Ownership::Weak
        } else if lists(&data.strong_layout) {
            Ownership::Strong
        } else {
            Ownership::Unknown
        }
    }

    /// The offsets that the strong or the weak layouts of this class and its superclasses list.
    pub(crate) fn layout_offsets(self, lock: &mut Locked, ownership: Ownership) -> Vec<usize> {
        let mut offsets = Vec::new();
        for class in self.ancestry() {
            offsets.extend(layout_words(class, class.layout_slot(lock, ownership).as_deref()));
        }
        offsets
    }

    fn layout_slot(self, lock: &mut Locked, ownership: Ownership) -> &mut Option<CString> {
        let data = self.data(lock);
        if ownership == Ownership::Weak { &mut data.weak_layout } else { &mut data.strong_layout }
    }

    pub(crate) fn layout(self, ownership: Ownership) -> Option<Text> {
        let mut lock = super::lock();
        // SAFETY: a layout is fixed once its class is registered.
        self.layout_slot(&mut lock, ownership).as_deref().map(|text| unsafe { Text::borrow(text) })
    }

    pub(crate) fn store_layout(
        self,
        lock: &mut Locked,
        ownership: Ownership,
        layout: Option<Text>,
    ) -> Result<()> {
        self.require_under_construction("an ivar layout")?;
        *self.layout_slot(lock, ownership) = layout.map(|text| text.c_str().to_owned());
        Ok(())
    }
}
