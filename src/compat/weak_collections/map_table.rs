//! `NSMapTable`'s primitive methods. Base's others, and most of its functions, send these.

use std::ffi::c_void;

use super::LoopState;
use super::slot::{AsObject, PointerFunctions};
use super::subclass::Subclass;
use super::table::{self, Side, Table};
use crate::abi::Id;
use crate::root::{Methods, Zone, methods};

pub static CLASS: Subclass<Table> = Subclass::new(c"ObjrtWeakMapTable", c"NSMapTable", &METHODS);

pub fn create(keys: PointerFunctions, values: PointerFunctions) -> Id {
    CLASS.create(Table::new(keys, Some(values)))
}

static METHODS: Methods = methods! {
    fn c"count"(this) -> usize { CLASS.state(&this).map_or(0, Table::count) }
    fn c"objectForKey:"(this, key: AsObject) -> AsObject {
        // SAFETY: the program passes a key of the table's kind.
        table::result(CLASS.state(&this).and_then(|it| unsafe { it.find(key.0) }), Side::Value)
    }
    fn c"setObject:forKey:"(this, value: AsObject, key: AsObject) {
        let Some(table) = CLASS.state(&this) else { return };
        // SAFETY: the program passes items of the table's kinds.
        unsafe { if value.0.is_null() { table.remove(key.0) } else { table.insert(key.0, value.0) } }
    }
    fn c"removeObjectForKey:"(this, key: AsObject) {
        if let Some(table) = CLASS.state(&this) {
            // SAFETY: the program passes a key of the table's kind.
            unsafe { table.remove(key.0) }
        }
    }
    fn c"removeAllObjects"(this) {
        if let Some(table) = CLASS.state(&this) {
            table.clear();
        }
    }
    fn c"keyEnumerator"(this) -> Id { table::enumerator(&CLASS, this, Side::Key) }
    fn c"objectEnumerator"(this) -> Id { table::enumerator(&CLASS, this, Side::Value) }
    fn c"countByEnumeratingWithState:objects:count:"(
        this, state: *mut c_void, buffer: *mut Id, room: usize
    ) -> usize {
        let Some(table) = CLASS.state(&this) else { return 0 };
        let next = |place: &mut usize| Some(table.next(place)?.hand_out_both().0);
        // SAFETY: these are that method's arguments.
        unsafe { LoopState::step((state, buffer, room), table.mutations.as_ptr(), next) }
    }
    fn c"keyPointerFunctions"(this) -> Id { CLASS.state(&this)?.keys.for_program() }
    fn c"valuePointerFunctions"(this) -> Id { CLASS.state(&this)?.values.as_ref()?.for_program() }
    fn c"copyWithZone:"(this, _: Zone) -> Id { CLASS.create(CLASS.state(&this)?.copy()?) }
    fn c"dealloc"(this) {
        // SAFETY: this is the class's `dealloc`.
        unsafe { CLASS.dealloc(this) }
    }
};
