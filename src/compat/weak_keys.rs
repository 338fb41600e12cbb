//! Key-value coding of a weak ivar that has no accessor. Base takes every object ivar for a strong
//! one: it returns the variable's word, which may be a record, and it releases the old value.

use std::ffi::{CStr, CString};
use std::sync::Once;

use super::original::Original;
use crate::abi::{Bool, Class, ClassFlags, Id, Object, Text, tiny_length};
use crate::dispatch::send;
use crate::memory::ivar;
use crate::model::{self, Index, Ivar, Keyed, Ownership, registry};
use crate::root::{Methods, methods};
use crate::selector::{Selector, known};
use crate::sys::OrRecord;

/// The IMPs that `ADAPTERS` took the place of, in its order.
static ORIGINALS: [Original; 5] = [const { Original::new() }; _];

static ADAPTERS: Methods = methods! {
    fn c"valueForKey:"(this, key: Id) -> Id {
        // SAFETY: the ivar is a weak one of the object's. The method takes and returns an object.
        unsafe {
            match weak_ivar(this, key, GETTERS, IVARS) {
                Some(ivar) => ivar::get(this, ivar).or_record()?,
                None => ORIGINALS[0].call(this, (key,)),
            }
        }
    }
    fn c"setValue:forKey:"(this, value: Id, key: Id) {
        match weak_ivar(this, key, SETTERS, IVARS) {
            Some(ivar) => store_and_notify(this, ivar, value, key),
            // SAFETY: the method takes two objects and returns nothing.
            None => unsafe { ORIGINALS[1].call(this, (value, key)) },
        }
    }
    fn c"storedValueForKey:"(this, key: Id) -> Id {
        // SAFETY: the ivar is a weak one of the object's. The method takes and returns an object.
        unsafe {
            match stored_weak_ivar(this, key, &[("_get", ""), ("_", "")]) {
                Some(ivar) => ivar::get(this, ivar).or_record()?,
                None => ORIGINALS[2].call(this, (key,)),
            }
        }
    }
    fn c"takeStoredValue:forKey:"(this, value: Id, key: Id) {
        match stored_weak_ivar(this, key, &[("_set", ":")]) {
            Some(ivar) => store(this, ivar, value),
            // SAFETY: the method takes two objects and returns nothing.
            None => unsafe { ORIGINALS[3].call(this, (value, key)) },
        }
    }
    fn c"takeValue:forKey:"(this, value: Id, key: Id) {
        match weak_ivar(this, key, SETTERS, &[("", ""), ("_", "")]) {
            Some(ivar) => store(this, ivar, value),
            // SAFETY: the method takes two objects and returns nothing.
            None => unsafe { ORIGINALS[4].call(this, (value, key)) },
        }
    }
};

/// What Base puts before and after a key, which is capitalized after a letter.
type Forms = &'static [(&'static str, &'static str)];

const GETTERS: Forms = &[("get", ""), ("", ""), ("is", ""), ("_get", ""), ("_", "")];
const SETTERS: Forms = &[("set", ":"), ("_set", ":")];
const IVARS: Forms = &[("_", ""), ("_is", ""), ("", ""), ("is", "")];

fn names(forms: Forms, key: &[u8]) -> impl Iterator<Item = CString> {
    forms.iter().filter_map(move |(prefix, suffix)| {
        let mut name = [prefix.as_bytes(), key, suffix.as_bytes()].concat();
        if prefix.ends_with(char::is_alphabetic) {
            name.get_mut(prefix.len())?.make_ascii_uppercase();
        }
        CString::new(name).ok()
    })
}

/// The ivar that Base would use for the key, if that is a weak one.
#[inline(always)]
fn weak_ivar(object: Object, key: Id, accessors: Forms, ivars: Forms) -> Option<&'static Ivar> {
    let key = key?;
    if Sieve::of(object.class()).passes(key) { search(object, key, accessors, ivars) } else { None }
}

/// For the methods of stored values, which otherwise send the plain ones.
fn stored_weak_ivar(object: Object, key: Id, accessors: Forms) -> Option<&'static Ivar> {
    let ivar = weak_ivar(object, key, accessors, &[("_", ""), ("", "")])?;
    ask_class(object, c"useStoredAccessor", None).then_some(ivar)
}

#[inline(never)]
fn search(object: Object, key: Object, accessors: Forms, ivars: Forms) -> Option<&'static Ivar> {
    let class = object.class();
    // SAFETY: `UTF8String` returns a C string, which lasts as long as the current pool.
    let key = unsafe { send::<Option<Text>>(key, known::UTF8_STRING, ()) }?;
    // SAFETY: each name outlives the search for it.
    let find = |name: CString| class.find_ivar(unsafe { Text::borrow(&name) });
    let ivar = names(ivars, key.bytes()).find_map(find)?;
    // SAFETY: the name is copied. The method takes a selector and returns a `BOOL`.
    let responds = |name: CString| unsafe {
        let selector = Selector::intern(Text::borrow(&name));
        send::<Bool>(object, known::RESPONDS_TO_SELECTOR, (selector.key().as_ptr(),)) != 0
    };
    let is_used = class.ownership_of(ivar) == Ownership::Weak
        && ivar.types.first_byte() == b'@'
        && !names(accessors, key.bytes()).any(responds)
        && ask_class(object, c"accessInstanceVariablesDirectly", None);
    is_used.then_some(ivar)
}

fn ask_class(object: Object, question: &'static CStr, key: Id) -> bool {
    // SAFETY: `class` returns a class. Each question takes a key or nothing, and returns a `BOOL`.
    unsafe {
        let class: Id = send(object, known::CLASS, ());
        class.is_some_and(|class| send::<Bool>(class, Selector::named(question), (key,)) != 0)
    }
}

fn store(object: Object, ivar: &Ivar, value: Id) {
    // SAFETY: the ivar is a weak one of the object's.
    unsafe { ivar::set(object, ivar, value, Ownership::Weak) }.or_record();
}

fn store_and_notify(object: Object, ivar: &Ivar, value: Id, key: Id) {
    let notifies = ask_class(object, c"automaticallyNotifiesObserversForKey:", key);
    let notify = |message| {
        if notifies {
            // SAFETY: each message takes a key and returns nothing.
            unsafe { send::<()>(object, Selector::named(message), (key,)) }
        }
    };
    notify(c"willChangeValueForKey:");
    store(object, ivar, value);
    notify(c"didChangeValueForKey:");
}

/// Rules out most of the keys that name none of a class's weak ivars, in two sends at most. It has a bit
/// for the length of each that does, and one for its last character.
#[derive(Clone, Copy, Default)]
struct Sieve {
    lengths: u32,
    endings: u32,
}

/// Either case of a letter has the same bit.
fn bit(number: usize) -> u32 {
    1 << (number % 32)
}

impl Sieve {
    const OPEN: Sieve = Sieve { lengths: !0, endings: !0 };

    #[inline]
    fn of(class: Class) -> Sieve {
        match SIEVES.find(&class.as_ptr().addr()) {
            Some(known) => known.1,
            None => Sieve::make(class),
        }
    }

    #[inline(never)]
    fn make(class: Class) -> Sieve {
        let is_compiled = class.is(ClassFlags::COMPILED);
        if !is_compiled && class.has_layout() {
            return Sieve::OPEN;
        }
        let mut sieve = class.superclass().map(Sieve::of).unwrap_or_default();
        for ivar in class.ivars().filter(|ivar| ivar.ownership == Ownership::Weak) {
            sieve.admit(ivar.name.to_bytes());
        }
        if is_compiled {
            SIEVES.add(&mut model::lock(), KnownSieve(class.as_ptr().addr(), sieve));
        }
        sieve
    }

    fn admit(&mut self, ivar: &[u8]) {
        // A key's length is in UTF-16.
        if !ivar.is_ascii() {
            *self = Sieve::OPEN;
        }
        for key in IVARS.iter().filter_map(|(prefix, _)| ivar.strip_prefix(prefix.as_bytes())) {
            self.lengths |= bit(key.len());
            self.endings |= key.last().map_or(0, |&last| bit(last.into()));
        }
    }

    #[inline]
    fn passes(self, key: Object) -> bool {
        if self.lengths == 0 {
            return false;
        }
        // SAFETY: the key is a string, and the index is inside it.
        unsafe {
            let length = tiny_length(key.address()).unwrap_or_else(|| send(key, known::LENGTH, ()));
            length != 0
                && self.lengths & bit(length) != 0
                && self.endings
                    & bit(send::<u16>(key, known::CHARACTER_AT_INDEX, (length - 1,)).into())
                    != 0
        }
    }
}

/// By the address of a compiled class, which is never freed.
struct KnownSieve(usize, Sieve);

impl Keyed for KnownSieve {
    type Key = usize;

    fn key(&self) -> &usize {
        &self.0
    }
}

static SIEVES: Index<KnownSieve> = Index::new();

/// Comes after Base's categories have been attached.
pub fn adapt() {
    static ADAPTED: Once = Once::new();
    ADAPTED.call_once(|| {
        // Base's first `setValue:forKey:` initializes this class, and notes the IMP of
        // `takeValue:forKey:`. It would take a later one for every class's override.
        let has_noted = registry::find(Text::new(c"GSKVOBase"))
            .is_some_and(|it| it.is(ClassFlags::INITIALIZED));
        for (adapter, original) in ADAPTERS.iter().zip(&ORIGINALS) {
            if !has_noted || adapter.name != c"takeValue:forKey:" {
                original.replace(registry::find(Text::new(c"NSObject")), adapter);
            }
        }
    });
}
