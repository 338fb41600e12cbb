//! Classes by name.
//!
//! A name leads to the program's registered class, or else to an alias, or else to a built-in
//! class. One table, read with no lock, answers nearly every look-up: it has the program's classes,
//! even those under construction, and each built-in class whose name the program has not used.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::revision;
use crate::abi::{Bool, Class, ClassFlags, ClassRecord, TAG_MASK, TAGGED_CLASSES, Text};
use crate::sys::hazard::{self, Announcement};
use crate::sys::names::{NameTable, Named};
use crate::sys::{AddressSet, CallbackCell, HASHER, Lock, Map, Result, Thread, refuse};

static TABLE: NameTable<ClassRecord> = NameTable::new();

impl Named for ClassRecord {
    fn name(&self) -> Text {
        self.name
    }
}

fn registered(record: &'static ClassRecord) -> Option<Class> {
    Some(Class(record)).filter(|class| class.is(ClassFlags::REGISTERED))
}

/// What a name leads to when the table has no registered class for it.
struct Fallbacks {
    aliases: Map<Text, Class>,
    built_in: Map<Text, Class>,
}

/// Taken before the table's own lock.
static FALLBACKS: Lock<Fallbacks> =
    Lock::new(Fallbacks { aliases: Map::with_hasher(HASHER), built_in: Map::with_hasher(HASHER) });

/// How many changes have begun that may hide a class from a reader of the table, and how many have
/// ended. A removal moves other records. An alias is never in the table, so its change never ends.
static HIDINGS_BEGUN: AtomicUsize = AtomicUsize::new(0);
static HIDINGS_ENDED: AtomicUsize = AtomicUsize::new(0);

#[inline]
fn find_with(name: Text, follows_aliases: bool) -> Option<Class> {
    let ended = HIDINGS_ENDED.load(Acquire);
    let reading = Announcement::new(&TABLE);
    let found = TABLE.find(name).map(registered);
    drop(reading);
    match found {
        Some(Some(class)) => Some(class),
        None if HIDINGS_BEGUN.load(Acquire) == ended => None,
        _ => find_under_lock(name, follows_aliases),
    }
}

#[cold]
fn find_under_lock(name: Text, follows_aliases: bool) -> Option<Class> {
    let fallbacks = FALLBACKS.lock();
    let alias = || fallbacks.aliases.get(&name).filter(|_| follows_aliases);
    (TABLE.write().find(name).and_then(registered))
        .or_else(|| registered(alias()?.0))
        .or_else(|| fallbacks.built_in.get(&name).copied())
}

/// The class that has this very name. Runs none of the program's code.
#[inline]
pub fn find(name: Text) -> Option<Class> {
    find_with(name, false)
}

/// Whether a class has taken the name, but is not registered.
pub fn is_under_construction(name: Text) -> bool {
    TABLE.write().find(name).is_some_and(|record| registered(record).is_none())
}

/// The built-in class of this name, even if the program's hides it.
pub fn built_in(name: Text) -> Option<Class> {
    FALLBACKS.lock().built_in.get(&name).copied()
}

/// Every class that `find` can give.
pub fn all() -> Vec<Class> {
    let (fallbacks, table) = (FALLBACKS.lock(), TABLE.write());
    let is_in_front = |name| table.find(name).and_then(registered).is_some();
    let behind = fallbacks.built_in.values().copied().filter(|class| !is_in_front(class.name));
    let mut all = Vec::with_capacity(table.count() + fallbacks.built_in.len());
    table.records().filter_map(registered).chain(behind).for_each(|class| all.push(class));
    all
}

/// Where the built-in classes are, and those that have reserved a name.
static ADDRESSES: AddressSet = AddressSet::new();

/// Shows `inspect` the registered class at an address, which may point at anything or nothing. The
/// class cannot be disposed of meanwhile. It takes no lock.
pub fn inspect_at<T>(address: usize, inspect: impl FnOnce(Class) -> T) -> Option<T> {
    let _reading = Announcement::new(&TABLE);
    if !ADDRESSES.contains(address) {
        return None;
    }
    // SAFETY: a class leaves the set, and waits for the table's readers, before it is freed.
    let class = registered(unsafe { &*ptr::with_exposed_provenance(address) })?;
    Some(inspect(class))
}

/// Makes a built-in class the last resort for its name, in place of any earlier one.
pub fn add_built_in(class: Class) {
    let (mut fallbacks, mut table) = (FALLBACKS.lock(), TABLE.write());
    fallbacks.built_in.insert(class.name, class);
    ADDRESSES.insert(class.as_ptr().expose_provenance());
    if table.find(class.name).is_none_or(|holder| Class(holder).is(ClassFlags::BUILT_IN)) {
        table.insert(class.0);
    }
}

/// Gives one of the program's classes its name, unless another of them has it. A class made at run
/// time is also refused a name that a built-in class reserves.
pub fn reserve_name(class: Class) -> Result<()> {
    let mut table = TABLE.write();
    check_holder(table.find(class.name), class.is(ClassFlags::COMPILED))?;
    table.insert(class.0);
    ADDRESSES.insert(class.as_ptr().expose_provenance());
    revision::note_change();
    Ok(())
}

/// Refuses a name that a class made at run time could not have.
pub fn check_name(name: Text) -> Result<()> {
    check_holder(TABLE.write().find(name), false)
}

fn check_holder(holder: Option<&'static ClassRecord>, for_compiled: bool) -> Result<()> {
    let gives_way = |holder: &Class| {
        holder.is(ClassFlags::BUILT_IN) && (for_compiled || !holder.is(ClassFlags::RESERVES_NAME))
    };
    if let Some(holder) = holder.map(Class).filter(|it| !gives_way(it)) {
        refuse!("a class named {holder} already exists");
    }
    Ok(())
}

/// Whether a class is there, even one under construction.
pub fn has_class_at(address: usize) -> bool {
    ADDRESSES.contains(address)
}

/// Frees the name. Once this returns, no look-up is still reading the class.
pub fn give_up_name(class: Class) {
    HIDINGS_BEGUN.fetch_add(1, Release);
    let mut table = TABLE.write();
    table.remove(class.0);
    ADDRESSES.remove(class.as_ptr().addr());
    drop(table);
    let mut fallbacks = FALLBACKS.lock();
    fallbacks.aliases.retain(|_, named| *named != class);
    if class.is(ClassFlags::BUILT_IN) {
        fallbacks.built_in.remove(&class.name);
    }
    let built_in = fallbacks.built_in.get(&class.name).copied();
    let built_in = built_in.filter(|_| !fallbacks.aliases.contains_key(&class.name));
    drop(fallbacks);
    if let Some(built_in) = built_in {
        add_built_in(built_in);
    }
    HIDINGS_ENDED.fetch_add(1, Release);
    hazard::wait_for_readers(&TABLE);
}

/// Gives a class a second name, whose text must live for ever. The first use of the name counts.
pub fn add_alias(name: Text, class: Class) {
    HIDINGS_BEGUN.fetch_add(1, Release);
    let mut fallbacks = FALLBACKS.lock();
    fallbacks.aliases.entry(name).or_insert(class);
    if let Some(built_in) = fallbacks.built_in.get(&name) {
        TABLE.write().remove(built_in.0);
    }
}

/// Like `add_alias`, for a program's text. Succeeds if the name then leads to the class.
pub fn register_alias(name: Text, class: Class) -> Result<()> {
    if class.is_meta() || !class.is(ClassFlags::REGISTERED) {
        refuse!("{class} cannot have an alias: it is not a registered class");
    }
    if find_under_lock(name, true).is_none() {
        let copy = super::lock().intern(name.c_str());
        add_alias(copy, class);
    }
    match find_under_lock(name, true) {
        Some(other) if other != class => refuse!("{name} already stands for class {other}"),
        _ => Ok(()),
    }
}

/// Makes `class` the class of the tagged values with this tag.
pub fn take_tag(class: Class, tag: usize) -> Result<()> {
    if !(1..=TAG_MASK).contains(&tag) || class.is_meta() {
        refuse!("{class} cannot have tag {tag}: a tag is from 1 to {TAG_MASK}, and for a class");
    }
    let _lock = super::lock();
    let holder = &TAGGED_CLASSES[tag];
    // SAFETY: a tag's slot holds null or a class, which cannot be disposed of while it is there.
    match unsafe { Class::from_ptr(holder.load(Acquire)) } {
        Some(other) if !other.is(ClassFlags::BUILT_IN) => refuse!("tag {tag} belongs to {other}"),
        _ => holder.store(class.as_ptr(), Release),
    }
    Ok(())
}

pub type LookupHook = unsafe extern "C-unwind" fn(*const c_char, *mut Option<Class>) -> Bool;

static LOOKUP_HOOK: CallbackCell<LookupHook> = CallbackCell::new();

/// The class that has this name or alias; failing that, what the program's hook gives.
#[inline]
pub fn look_up(name: Text) -> Option<Class> {
    find_with(name, true).or_else(|| ask_hook(name))
}

#[inline]
fn ask_hook(name: Text) -> Option<Class> {
    let hook = LOOKUP_HOOK.get()?;
    ask_program(name, || {
        let mut class = None;
        // SAFETY: the program installed the hook to be called like this.
        let is_known = unsafe { hook(name.as_ptr(), &mut class) } != 0;
        class.filter(|_| is_known)
    })
}

/// The names that a thread is in the middle of asking the program about.
#[derive(Default)]
pub struct SoughtNames(RefCell<Vec<CString>>);

impl SoughtNames {
    pub fn clear(&self) {
        self.0.take();
    }
}

struct Seeking(&'static SoughtNames, CString);

impl Drop for Seeking {
    fn drop(&mut self) {
        self.0.0.borrow_mut().retain(|sought| *sought != self.1);
    }
}

/// Runs a callback that may supply a missing class. Such a callback often loads code and then looks
/// the name up again, and that inner look-up must not call it a second time.
#[cold]
#[inline(never)]
pub fn ask_program(name: Text, callback: impl FnOnce() -> Option<Class>) -> Option<Class> {
    let (names, copy) = (&Thread::current().locals.sought_names, name.c_str().to_owned());
    if names.0.borrow().contains(&copy) {
        return None;
    }
    names.0.borrow_mut().push(copy.clone());
    let _seeking = Seeking(names, copy);
    callback()
}

/// `keep_old` gets the hook to chain to before any thread can run the new one.
pub fn set_lookup_hook(hook: LookupHook, mut keep_old: impl FnMut(LookupHook)) {
    extern "C-unwind" fn knows_none(_: *const c_char, _: *mut Option<Class>) -> Bool {
        0
    }
    LOOKUP_HOOK.chain(hook, |old| keep_old(old.unwrap_or(knows_none)));
}
