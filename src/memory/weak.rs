//! Zeroing weak references.
//!
//! A variable is its own lock: whoever uses it swaps in `LOCKED`, and puts a value back when done.
//! An object is not freed until every variable that points at it has been cleared, and a locked
//! one cannot be cleared. So whoever holds a variable may touch its object.
//!
//! A thread locks a variable first, and then the object's list of referrers. A dying object needs
//! them the other way round, so it only tries each variable, and unlocks its list between tries.
//!
//! Base 1.31 moves variables bytewise. Beside it, a store leaves a share of a [`WeakRecord`] in
//! the variable, and the object's list does not have its address. Each variable says for itself
//! which form it is in, so those from before Base loaded go on working.

use std::mem::{self, ManuallyDrop};
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};

use super::count::Count;
use super::retain::{
    ask, inline_count, is_dying, is_immortal, is_sent_weak_loads, retain, root_is_dying,
    root_try_retain,
};
use super::side_data::SideData;
use super::under_lock::UnderLock;
use super::weak_record::WeakRecord;
use super::weak_veto;
use crate::abi::{ClassFlags, Id, Object};
use crate::foundation;
use crate::model;
use crate::selector::known;
use crate::sys::fork::Gate;
use crate::sys::futex::spin_until;
use crate::sys::tsan;

/// Neither nil, nor a tagged value, nor a record, nor any object's address.
const LOCKED: usize = 8;

/// A `__weak` variable.
#[repr(transparent)]
pub struct Weak(AtomicUsize);

/// A locked variable, and what it is to hold when it is unlocked.
struct LockedVariable<'a> {
    variable: &'a Weak,
    word: usize,
    gate: Gate,
}

enum Content {
    Object(Id),
    /// The variable's own share.
    Record(ManuallyDrop<Arc<WeakRecord>>),
}

/// Whose variable is being loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Program,
    Runtime,
}

impl LockedVariable<'_> {
    #[inline]
    fn content(&self) -> Content {
        // SAFETY: the variable owns a share of a record, or holds nil or an object, which cannot be
        // freed while the variable is locked.
        unsafe {
            if WeakRecord::is_in(self.word) {
                Content::Record(ManuallyDrop::new(WeakRecord::from_word(self.word)))
            } else {
                Content::Object(Object::from_ptr(ptr::with_exposed_provenance::<u8>(self.word)))
            }
        }
    }

    #[inline]
    fn point_at(mut self, value: Id) -> Id {
        let address = self.variable.address();
        match self.content() {
            Content::Object(None) => {}
            // The old object is only a key: a program may have freed it without telling the runtime.
            Content::Object(Some(old)) => {
                if let Some(data) = SideData::find(&old) {
                    let mut referrers = data.referrers.lock_inside(&self.gate);
                    referrers.remove(address);
                    let is_blank = referrers.is_blank();
                    referrers.leave(is_blank);
                }
            }
            Content::Record(share) => drop(ManuallyDrop::into_inner(share)),
        }
        self.word = value.map_or(0, Object::address);
        if let Some(new) = value.filter(|&new| is_tracked(new)) {
            let mut referrers = SideData::find_or_add(&new).referrers.lock_inside(&self.gate);
            if foundation::current().moves_weak_variables {
                self.word = WeakRecord::into_word(referrers.share_record(new));
            } else {
                referrers.insert(address);
            }
        }
        tsan::release(self.variable);
        value
    }

    #[inline]
    fn load_retained(self) -> Id {
        if !WeakRecord::may_be_in(self.word)
            && let Content::Object(Some(object)) = self.content()
            && let Some(count) = plain_count(&object)
        {
            return count.try_increment().then_some(object);
        }
        self.load_slowly(Holder::Program)
    }

    /// A variable that is found cleared lets go of its record, since its owner may now forget it.
    #[cold]
    #[inline(never)]
    fn load_slowly(self, holder: Holder) -> Id {
        tsan::acquire(self.variable);
        let load = |object| {
            let needs_copy = holder == Holder::Program && is_sent_weak_loads(object);
            (!needs_copy).then(|| try_retain(object).then_some(object))
        };
        let loaded = match self.content() {
            Content::Object(value) => load(value?),
            Content::Record(record) => match record.read() {
                Some(reader) => load(reader.object()),
                None => return self.point_at(None),
            },
        };
        loaded.unwrap_or_else(|| self.load_from_copy())
    }

    /// The object's methods, and the hooks on them, may use the variable. So the lock that keeps the
    /// object's memory meanwhile is that of a copy.
    fn load_from_copy(self) -> Id {
        struct Copy(Weak);
        impl Drop for Copy {
            fn drop(&mut self) {
                self.0.clear();
            }
        }
        let copy = Copy(Weak(AtomicUsize::new(0)));
        self.copy_to(&copy.0);
        copy.0.lock().load_slowly(Holder::Runtime)
    }

    /// For a target that holds nil. While this variable is locked its object's list is not empty, so
    /// an object that is dying will come back to the list and clear the target too.
    fn copy_to(self, target: &Weak) {
        match self.content() {
            Content::Object(None) => {}
            Content::Object(value) => _ = target.lock_new().point_at(value),
            Content::Record(record) => {
                target.0.store(WeakRecord::into_word(Arc::clone(&record)), Relaxed)
            }
        }
    }
}

impl Drop for LockedVariable<'_> {
    #[inline]
    fn drop(&mut self) {
        self.variable.0.store(self.word, Release);
    }
}

impl Weak {
    fn address(&self) -> usize {
        ptr::from_ref(self).expose_provenance()
    }

    #[inline]
    fn lock(&self) -> LockedVariable<'_> {
        let gate = Gate::enter();
        let mut word = self.0.swap(LOCKED, Acquire);
        while word == LOCKED {
            spin_until(|| self.0.load(Relaxed) != LOCKED);
            word = self.0.swap(LOCKED, Acquire);
        }
        LockedVariable { variable: self, word, gate }
    }

    /// For a variable that holds nothing yet.
    pub fn init(&self, value: Id) -> Id {
        // It must be nil, not locked, if asking the object throws.
        self.0.store(0, Relaxed);
        let value = value.filter(|&object| allows_weak_reference(object));
        self.lock_new().point_at(value)
    }

    /// No other thread knows of a new variable, so none can hold it.
    #[inline]
    fn lock_new(&self) -> LockedVariable<'_> {
        let gate = Gate::enter();
        self.0.store(LOCKED, Relaxed);
        LockedVariable { variable: self, word: 0, gate }
    }

    /// Gives what was stored, which is nil for an object that is dying.
    pub fn store(&self, value: Id) -> Id {
        match value.filter(|&object| allows_weak_reference(object)) {
            Some(object) => self.lock().point_at(Some(object)),
            None => {
                self.clear();
                None
            }
        }
    }

    #[inline(never)]
    pub fn clear(&self) {
        if self.0.load(Acquire) != 0 {
            self.lock().point_at(None);
        }
    }

    /// A reference that the caller owns, or nil.
    #[inline]
    pub fn load_retained(&self) -> Id {
        if self.0.load(Relaxed) == 0 {
            return None;
        }
        self.lock().load_retained()
    }

    /// For a variable that holds nothing yet.
    pub fn init_from(&self, other: &Weak) {
        self.0.store(0, Relaxed);
        other.lock().copy_to(self);
    }

    /// For a variable that holds nothing yet. Leaves `other` nil.
    pub fn take_from(&self, other: &Weak) {
        self.0.store(0, Relaxed);
        let mut source = other.lock();
        let mut target = self.lock_new();
        if let Content::Object(Some(object)) = source.content() {
            if foundation::current().moves_weak_variables {
                target.point_at(Some(object));
                source.point_at(None);
                return;
            }
            if is_tracked(object) {
                let mut referrers =
                    SideData::find_or_add(&object).referrers.lock_inside(&source.gate);
                referrers.remove(other.address());
                referrers.insert(self.address());
            }
        }
        target.word = mem::take(&mut source.word);
        tsan::release(other);
        tsan::release(self);
    }
}

/// Whether the object can go away. Of the immortal objects only a class made at run time can.
#[inline]
fn is_tracked(object: Object) -> bool {
    !is_immortal(object) || object.as_class().is_some_and(|c| !c.is(ClassFlags::COMPILED))
}

#[inline]
fn allows_weak_reference(object: Object) -> bool {
    let unusual = ClassFlags::CUSTOM_WEAK | ClassFlags::SELF_COUNTING;
    match inline_count(&object) {
        Some(count) if !object.class().is(unusual) => !count.is_dying(),
        _ => ask_for_weak_reference(object),
    }
}

#[inline(never)]
fn ask_for_weak_reference(object: Object) -> bool {
    if is_tracked(object) && object.class().traits().contains(ClassFlags::SELF_COUNTING) {
        let lifetimes = foundation::current().lifetimes;
        lifetimes.inspect(|lifetimes| lifetimes.prepare_for_weak_references(object.class()));
    }
    !root_is_dying(object)
        && ask(object, known::ALLOWS_WEAK_REFERENCE)
            .unwrap_or_else(|| ask(object, known::IS_DEALLOCATING) != Some(true))
}

/// The count, if raising it is all that a weak load need do.
#[inline]
fn plain_count(object: &Object) -> Option<&Count> {
    inline_count(object).filter(|_| !object.class().is(ClassFlags::CUSTOM_WEAK))
}

/// Fails if the object is dying.
fn try_retain(object: Object) -> bool {
    if let Some(count) = plain_count(&object) {
        return count.try_increment();
    }
    let _mark = UnderLock::begin();
    let answer =
        ask(object, known::RETAIN_WEAK_REFERENCE).or_else(|| ask(object, known::TRY_RETAIN));
    answer.or_else(|| weak_veto::try_retain(object)).unwrap_or_else(|| {
        match foundation::current().lifetimes {
            _ if !object.class().traits().contains(ClassFlags::SELF_COUNTING) => {
                root_try_retain(object)
            }
            Some(lifetimes) => lifetimes.try_retain(object),
            None => !is_dying(object) && retain(object).is_some(),
        }
    })
}

/// Makes every weak reference to an object read nil, ahead of the rest of its death.
pub fn clear_references(object: Object) {
    if let Some(side_data) = SideData::find(&object) {
        clear_referrers(side_data, object);
    }
}

/// Makes every variable that points at a dying object read nil.
#[inline]
pub(super) fn clear_referrers(side_data: &SideData, object: Object) {
    if !side_data.referrers.is_vacant() {
        clear_each_referrer(side_data, object);
    }
}

#[inline(never)]
fn clear_each_referrer(side_data: &SideData, object: Object) {
    let clear = |address: usize| {
        // SAFETY: a variable is taken off the list, whose lock is held, before its memory goes.
        let variable = unsafe { &*ptr::with_exposed_provenance::<Weak>(address) };
        // A release too, since whoever finds the variable nil may free it without taking any lock.
        variable.0.compare_exchange(object.address(), 0, AcqRel, Acquire) != Err(LOCKED)
    };
    let try_clear = || side_data.referrers.lock().try_clear(clear);
    if !try_clear() {
        spin_until(try_clear);
    }
    // Unless someone has asked for the era since the last death, this only reads.
    if ERA.load(SeqCst).is_multiple_of(2) {
        ERA.fetch_or(1, SeqCst);
    }
}

/// Odd if variables have been cleared since it was last given out.
static ERA: AtomicUsize = AtomicUsize::new(0);

/// Gives the same number again only if no object's weak variables have been cleared meanwhile.
pub fn era() -> usize {
    let end = |era: usize| (!era.is_multiple_of(2)).then(|| era + 1);
    ERA.fetch_update(SeqCst, SeqCst, end).map_or_else(|era| era, |era| era + 1)
}

/// Ends the weak variables that the layouts of a dying object's classes list.
#[cold]
pub fn destroy_layout_variables(object: Object) {
    let offsets = object.class().unmanaged_weak_offsets(&mut model::lock());
    for offset in offsets {
        // SAFETY: a weak layout lists only words inside the object that are weak variables.
        unsafe { &*object.as_ptr::<Weak>().byte_add(offset) }.clear();
    }
}
