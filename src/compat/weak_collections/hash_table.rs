//! `NSHashTable`'s primitive methods. Base's others, and most of its functions, send these.

use std::ffi::c_void;

use super::LoopState;
use super::slot::{AsObject, PointerFunctions};
use super::subclass::Subclass;
use super::table::{self, Side, Table};
use crate::abi::{Bool, Id};
use crate::root::{Methods, Zone, methods};

pub static CLASS: Subclass<Table> = Subclass::new(c"ObjrtWeakHashTable", c"NSHashTable", &METHODS);

pub fn create(items: PointerFunctions) -> Id {
    CLASS.create(Table::new(items, None))
}

static METHODS: Methods = methods! {
    fn c"count"(this) -> usize { CLASS.state(&this).map_or(0, Table::count) }
    fn c"member:"(this, item: AsObject) -> AsObject {
        // SAFETY: the program passes an object.
        table::result(CLASS.state(&this).and_then(|it| unsafe { it.find(item.0) }), Side::Key)
    }
    fn c"containsObject:"(this, item: AsObject) -> Bool {
        // SAFETY: the program passes an object.
        CLASS.state(&this).is_some_and(|it| unsafe { it.find(item.0) }.is_some()).into()
    }
    fn c"addObject:"(this, item: AsObject) {
        if let Some(table) = CLASS.state(&this) {
            // SAFETY: the program passes an object.
            unsafe { table.insert(item.0, item.0) }
        }
    }
    fn c"removeObject:"(this, item: AsObject) {
        if let Some(table) = CLASS.state(&this) {
            // SAFETY: the program passes an object.
            unsafe { table.remove(item.0) }
        }
    }
    fn c"removeAllObjects"(this) {
        if let Some(table) = CLASS.state(&this) {
            table.clear();
        }
    }
    fn c"objectEnumerator"(this) -> Id { table::enumerator(&CLASS, this, Side::Key) }
    fn c"countByEnumeratingWithState:objects:count:"(
        this, state: *mut c_void, buffer: *mut Id, room: usize
    ) -> usize {
        let Some(table) = CLASS.state(&this) else { return 0 };
        let next = |place: &mut usize| Some(table.next(place)?.hand_out(Side::Key));
        // SAFETY: these are that method's arguments.
        unsafe { LoopState::step((state, buffer, room), table.mutations.as_ptr(), next) }
    }
    fn c"pointerFunctions"(this) -> Id { CLASS.state(&this)?.keys.for_program() }
    fn c"copyWithZone:"(this, _: Zone) -> Id { CLASS.create(CLASS.state(&this)?.copy()?) }
    fn c"dealloc"(this) {
        // SAFETY: this is the class's `dealloc`.
        unsafe { CLASS.dealloc(this) }
    }
};
