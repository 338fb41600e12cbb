//! Key-value coding of a weak ivar that has no accessor. Base takes every object ivar for a strong
//! one: it returns the variable's word, which may be a record, and it releases the old value.

use std::ffi::{CStr, CString};
use std::sync::Once;

use super::original::Original;
use crate::abi::{Bool, Class, ClassFlags, Id, Object, Text};
use crate::dispatch::send;
use crate::memory::ivar;
use crate::model::{self, Index, Ivar, Keyed, Ownership, registry};
use crate::root::{Methods, methods};
use crate::selector::{Selector, known};
use crate::sys::OrRecord;

/// The IMPs that `ADAPTERS` took the place of, in its order.
static ORIGINALS: [Original; 2] = [const { Original::new() }; _];

static ADAPTERS: Methods = methods! {
    fn c"valueForKey:"(this, key: Id) -> Id {
        // SAFETY: the ivar is a weak one of the object's. The method takes and returns an object.
        unsafe {
            match weak_ivar(this, key, GETTERS) {
                Some(ivar) => ivar::get(this, ivar).or_record()?,
                None => ORIGINALS[0].call(this, (key,)),
            }
        }
    }
    fn c"setValue:forKey:"(this, value: Id, key: Id) {
        match weak_ivar(this, key, SETTERS) {
            Some(ivar) => store(this, ivar, value, key),
            // SAFETY: the method takes two objects and returns nothing.
            None => unsafe { ORIGINALS[1].call(this, (value, key)) },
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
#[inline]
fn weak_ivar(object: Object, key: Id, accessors: Forms) -> Option<&'static Ivar> {
    if may_have_weak_ivars(object.class()) { search(object, key?, accessors) } else { None }
}

#[inline(never)]
fn search(object: Object, key: Object, accessors: Forms) -> Option<&'static Ivar> {
    let class = object.class();
    // SAFETY: `UTF8String` returns a C string, which lasts as long as the current pool.
    let key = unsafe { send::<Option<Text>>(key, known::UTF8_STRING, ()) }?;
    // SAFETY: each name outlives the search for it.
    let find = |name: CString| class.find_ivar(unsafe { Text::borrow(&name) });
    let ivar = names(IVARS, key.bytes()).find_map(find)?;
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

fn store(object: Object, ivar: &Ivar, value: Id, key: Id) {
    let notifies = ask_class(object, c"automaticallyNotifiesObserversForKey:", key);
    let notify = |message| {
        if notifies {
            // SAFETY: each message takes a key and returns nothing.
            unsafe { send::<()>(object, Selector::named(message), (key,)) }
        }
    };
    notify(c"willChangeValueForKey:");
    // SAFETY: the ivar is a weak one of the object's.
    unsafe { ivar::set(object, ivar, value, Ownership::Weak) }.or_record();
    notify(c"didChangeValueForKey:");
}

/// The address of a compiled class, which is never freed, and whether its instances have a weak ivar.
struct Answer(usize, bool);

impl Keyed for Answer {
    type Key = usize;

    fn key(&self) -> &usize {
        &self.0
    }
}

static ANSWERS: Index<Answer> = Index::new();

#[inline]
fn may_have_weak_ivars(class: Class) -> bool {
    match ANSWERS.find(&class.as_ptr().addr()) {
        Some(answer) => answer.1,
        None => examine(class),
    }
}

#[inline(never)]
fn examine(class: Class) -> bool {
    let answer = class.ivars().any(|ivar| ivar.ownership == Ownership::Weak)
        || !class.is(ClassFlags::COMPILED) && class.has_layout()
        || class.superclass().is_some_and(may_have_weak_ivars);
    if class.is(ClassFlags::COMPILED) {
        ANSWERS.add(&mut model::lock(), Answer(class.as_ptr().addr(), answer));
    }
    answer
}

/// Comes after Base's categories have been attached.
pub fn adapt() {
    static ADAPTED: Once = Once::new();
    ADAPTED.call_once(|| {
        for (adapter, original) in ADAPTERS.iter().zip(&ORIGINALS) {
            original.replace(registry::find(Text::new(c"NSObject")), adapter);
        }
    });
}
