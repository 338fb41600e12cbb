//! The C functions of Base's that are wrong for any table but its own concrete ones. An image that
//! imports one is bound to ours, which passes every other table on.

use std::ffi::c_void;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{mem, ptr};

use super::slot::Item;
use super::table::Side;
use super::{hash_table, map_table};
use crate::abi::{Bool, Id, Text};
use crate::dispatch::send;
use crate::exception::{INVALID_ARGUMENT, raise};
use crate::loader::relocations::{LoadedImage, SymbolName};
use crate::loader::{image, symbols};
use crate::model::registry;
use crate::selector::Selector;
use crate::sys::{fatal, refusal, report};

/// Each body runs for a table of the class, and has its state.
macro_rules! functions {
    ($(fn $name:ident($state:ident of $class:path $(, $argument:ident: $type:ty)*) $(-> $result:ty)? $body:block)*) => {
        fn ours(symbol: SymbolName) -> Option<(&'static str, usize)> {
            $(if symbol.is(stringify!($name)) {
                unsafe extern "C-unwind" fn function(table: Id $(, $argument: $type)*) $(-> $result)? {
                    static BASES: OnceLock<usize> = OnceLock::new();
                    if let Some($state) = table.as_ref().and_then(|table| $class.state(table)) {
                        return $body;
                    }
                    type Function = unsafe extern "C-unwind" fn(Id $(, $type)*) $(-> $result)?;
                    let bases = ptr::with_exposed_provenance(bases(&BASES, stringify!($name)));
                    // SAFETY: Base declares its function with these types.
                    unsafe { mem::transmute::<*const (), Function>(bases)(table $(, $argument)*) }
                }
                return Some((stringify!($name), function as *const () as usize));
            })*
            None
        }
    };
}

functions! {
    fn NSCopyHashTableWithZone(table of hash_table::CLASS, _zone: Item) -> Id {
        hash_table::CLASS.create(table.copy()?)
    }
    fn NSCopyMapTableWithZone(table of map_table::CLASS, _zone: Item) -> Id {
        map_table::CLASS.create(table.copy()?)
    }
    fn NSStringFromHashTable(table of hash_table::CLASS) -> Id {
        let strings = registry::find(Text::new(c"NSMutableString"))?;
        // SAFETY: each method takes what it is given. The pair keeps its object alive.
        unsafe {
            let text = send::<Id>(strings.into(), Selector::named(c"string"), ())?;
            let end: Id = send(strings.into(), Selector::named(c"stringWithUTF8String:"), (c";\n".as_ptr(),));
            for pair in table.pairs() {
                for part in [table.keys.describe(pair.peek(Side::Key)), end].into_iter().flatten() {
                    send::<()>(text, Selector::named(c"appendString:"), (part,));
                }
            }
            Some(text)
        }
    }
    fn NSMapMember(table of map_table::CLASS, key: Item, found_key: Option<&mut Item>, value: Option<&mut Item>) -> Bool {
        // SAFETY: the program passes a key of the table's kind.
        let Some(pair) = (unsafe { table.find(key) }) else { return 0 };
        let items = pair.hand_out_both();
        for (place, item) in [(found_key, items.0), (value, items.1)] {
            if let Some(place) = place {
                *place = item;
            }
        }
        1
    }
    fn NSMapInsertIfAbsent(table of map_table::CLASS, key: Item, value: Item) -> Item {
        // SAFETY: the program passes items of the table's kinds.
        unsafe {
            if let Some(pair) = table.find(key) {
                return pair.hand_out(Side::Key);
            }
            table.insert(key, value);
        }
        ptr::null_mut()
    }
    fn NSMapInsertKnownAbsent(table of map_table::CLASS, key: Item, value: Item) {
        // SAFETY: the program passes items of the table's kinds.
        unsafe {
            if table.find(key).is_some() {
                raise(INVALID_ARGUMENT, refusal!("NSMapInsertKnownAbsent: the key is not absent"));
            }
            table.insert(key, value);
        }
    }
}

/// The search takes the dynamic linker's lock, so no thread may wait here for another's.
fn bases(known: &OnceLock<usize>, name: &str) -> usize {
    if let Some(&address) = known.get() {
        return address;
    }
    let found = super::base().and_then(|base| symbols::defined_beside(base, name));
    let found = found.unwrap_or_else(|| fatal(format_args!("GNUstep Base has no {name}")));
    *known.get_or_init(|| found.as_ptr().expose_provenance())
}

/// For an image that is loading. `address` is any in it. Base's own calls are never for weak tables.
pub fn bind_in(address: *const c_void) {
    // GCC's code loads an image one file at a time.
    static LAST: AtomicUsize = AtomicUsize::new(0);
    let (Some(base), Some((addresses, _))) = (super::base(), image::extent(address)) else {
        return;
    };
    if addresses.contains(&base.addr()) || LAST.swap(addresses.start, Relaxed) == addresses.start {
        return;
    }
    // SAFETY: this runs in one of the image's constructors.
    let image = unsafe { LoadedImage::holding(address.addr()) };
    for (word, symbol) in image.words_bound_to_symbols() {
        let Some((name, ours)) = ours(symbol) else { continue };
        // SAFETY: ours has the interface of Base's function, and objrt is never unloaded.
        if let Err(error) = unsafe { word.set(ours) } {
            report(format_args!("{name} cannot be made to work with weak tables: {error}"));
        }
    }
}
