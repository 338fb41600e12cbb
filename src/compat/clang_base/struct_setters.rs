//! The setter that key-value observing gives an object for a struct. Base 1.31's reads and passes
//! the struct as variadic words, which loses any that travels in memory or in vector registers, as
//! an `NSRect` or an `NSPoint` does. It is replaced by one that passes the call on by its types.

use std::ffi::c_void;

use crate::abi::{Class, ClassFlags, Id, Imp, Object, Text};
use crate::dispatch::send;
use crate::exception::{INVALID_ARGUMENT, raise};
use crate::invocation::{Invocation, Signature, implement_with_handler};
use crate::loader::image;
use crate::memory::association;
use crate::model::{self, Index, Keyed, registry};
use crate::selector::{Selector, known};
use crate::sys::OrRecord;

/// An IMP is never freed, so there is one for each key and each signature's address.
struct Setter((Box<[u8]>, usize), Imp);

impl Keyed for Setter {
    type Key = (Box<[u8]>, usize);

    fn key(&self) -> &Self::Key {
        &self.0
    }
}

static SETTERS: Index<Setter> = Index::new();

/// The IMP that an object is given in place of `imp`, if that is Base's setter for a struct.
pub fn replacement(object: Object, name: Selector, imp: Imp, types: Option<Text>) -> Option<Imp> {
    let types = types.filter(|it| it.bytes().contains(&b'{'))?;
    let signature = Signature::intern(types).ok()?;
    let tables = registry::find(Text::new(c"NSMapTable"))?;
    let base = image::path(image::address_for(tables)?);
    let is_in_base = |address| image::path(address) == base;
    if !signature.encodings().last()?.to_bytes().starts_with(b"{") || !is_in_base(imp as _) {
        return None;
    }
    // Base has just noted the key in a table that it associates with the class.
    let class = object.class().skipping(ClassFlags::PRIVATE);
    let addresses = association::keys(class.into()).into_iter().filter(|&it| is_in_base(it as _));
    let mut values = addresses.filter_map(|it| association::get(class.into(), it));
    let table = values.find(|it| it.class().inherits_from(tables))?;
    // SAFETY: the table gives a string for the address of a selector's name.
    let key: Id = unsafe { send(table, Selector::named(c"objectForKey:"), (name.name(),)) };
    setter_for(key?, signature)
}

fn setter_for(key: Object, signature: &'static Signature) -> Option<Imp> {
    // SAFETY: `UTF8String` returns a C string, which lasts as long as the current pool.
    let text = unsafe { send::<Option<Text>>(key, known::UTF8_STRING, ()) }?;
    let identity = (text.bytes().into(), std::ptr::from_ref(signature).addr());
    if let Some(setter) = SETTERS.find(&identity) {
        return Some(setter.1);
    }
    // SAFETY: `copy` returns a string, which the IMP owns for ever.
    let key = unsafe { send::<Id>(key, known::COPY, ()) }?;
    let imp = implement_with_handler(signature, set, key.as_ptr()).or_record()?;
    Some(SETTERS.add(&mut model::lock(), Setter(identity, imp)).1)
}

/// # Safety
/// The invocation must be a call of a setter, and `key` a string.
unsafe extern "C-unwind" fn set(invocation: Id, key: *mut c_void) {
    let Some(invocation) = invocation.as_ref().and_then(Invocation::find) else { return };
    let Some(object) = invocation.target() else { return };
    let own = object.class().ancestry().find(|it| it.is(ClassFlags::PRIVATE));
    let Some(inherited) = own.and_then(Class::superclass) else { return };
    // SAFETY: each message takes a key and returns nothing, and the setter has the call's signature.
    unsafe {
        send::<()>(object, Selector::named(c"willChangeValueForKey:"), (key,));
        invocation.invoke_super(inherited).unwrap_or_else(|reason| raise(INVALID_ARGUMENT, reason));
        send::<()>(object, Selector::named(c"didChangeValueForKey:"), (key,));
    }
}
