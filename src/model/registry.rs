//! Classes by name. A pair under construction holds its name here, but is not found by it.

use std::ffi::{CStr, c_char};
use std::sync::atomic::Ordering::{Acquire, Release};

use crate::abi::{Bool, Class, ClassFlags, ClassRecord, TAG_MASK, TAGGED_CLASSES, Text};
use crate::sys::hazard::{self, Announcement};
use crate::sys::names::{NameTable, Named};
use crate::sys::{CallbackCell, HASHER, Lock, Map, Result, refuse};

static TABLE: NameTable<ClassRecord> = NameTable::new();

impl Named for ClassRecord {
    fn name(&self) -> Text {
        self.name
    }
}

fn registered(record: &'static ClassRecord) -> Option<Class> {
    Some(Class(record)).filter(|class| class.is(ClassFlags::REGISTERED))
}

/// Looks in the table alone.
#[inline]
pub fn find(name: Text) -> Option<Class> {
    let reading = Announcement::new(&TABLE);
    let found = TABLE.find(name).and_then(registered);
    drop(reading);
    found.or_else(|| TABLE.write().find(name).and_then(registered))
}

pub fn all() -> Vec<Class> {
    TABLE.write().records().filter_map(registered).collect()
}

/// Gives `class` its name. A built-in class gives way to it, if `displaces` says so.
pub fn take_name(class: Class, displaces: impl FnOnce(Class) -> bool) -> Result<()> {
    let mut table = TABLE.write();
    let holder = table.find(class.name).map(Class);
    if holder.is_some_and(|holder| !(holder.is(ClassFlags::BUILT_IN) && displaces(holder))) {
        refuse!("a class named {class} already exists");
    }
    table.insert(class.0);
    Ok(())
}

/// Frees the name. Once this returns, no look-up is still reading the class.
pub fn give_up_name(class: Class) {
    TABLE.write().remove(class.0);
    hazard::wait_for_readers(&TABLE);
}

static ALIASES: Lock<Map<&CStr, Class>> = Lock::new(Map::with_hasher(HASHER));

/// Gives a compiled class a second name, which lives for ever. The first use of the name counts.
pub fn add_alias(name: Text, class: Class) {
    ALIASES.lock().entry(name.as_c_str()).or_insert(class);
}

#[cold]
fn find_alias(name: Text) -> Option<Class> {
    ALIASES.lock().get(name.as_c_str()).and_then(|class| registered(class.0))
}

/// Makes `class` the class of the tagged values with this tag.
pub fn take_tag(class: Class, tag: usize) -> Result<()> {
    if !(1..=TAG_MASK).contains(&tag) || class.is_meta() {
        refuse!("{class} cannot have tag {tag}: a tag is from 1 to {TAG_MASK}, and for a class");
    }
    let _lock = super::lock();
    let holder = &TAGGED_CLASSES[tag];
    // SAFETY: only classes are stored.
    match unsafe { Class::from_ptr(holder.load(Acquire)) } {
        Some(other) if !other.is(ClassFlags::BUILT_IN) => refuse!("tag {tag} belongs to {other}"),
        _ => holder.store(class.as_ptr(), Release),
    }
    Ok(())
}

pub type LookupHook = unsafe extern "C-unwind" fn(*const c_char, *mut Option<Class>) -> Bool;

static LOOKUP_HOOK: CallbackCell<LookupHook> = CallbackCell::new();

/// Looks in the table and among the aliases, then asks the program's hook.
#[inline]
pub fn look_up(name: Text) -> Option<Class> {
    find(name).or_else(|| find_alias(name)).or_else(|| ask_hook(name))
}

fn ask_hook(name: Text) -> Option<Class> {
    let mut class = None;
    // SAFETY: the program installed the hook to be called like this.
    let is_known = unsafe { LOOKUP_HOOK.get()?(name.as_ptr(), &mut class) } != 0;
    class.filter(|_| is_known)
}

/// `keep_old` gets the hook to chain to before any thread can run the new one.
pub fn set_lookup_hook(hook: LookupHook, mut keep_old: impl FnMut(LookupHook)) {
    extern "C-unwind" fn knows_none(_: *const c_char, _: *mut Option<Class>) -> Bool {
        0
    }
    LOOKUP_HOOK.chain(hook, |old| keep_old(old.unwrap_or(knows_none)));
}
