//! `NSPointerArray`'s primitive methods.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{mem, ptr};

use super::LoopState;
use super::slot::{Item, PointerFunctions, Slot};
use super::subclass::Subclass;
use crate::abi::{Bool, Id, Object, Text};
use crate::dispatch::send;
use crate::exception::raise;
use crate::model::registry;
use crate::root::{Methods, Zone, methods};
use crate::selector::{Selector, known};
use crate::sys::{Lock, refusal};

struct Array {
    functions: PointerFunctions,
    /// No slot is loaded or dropped under this lock.
    slots: Lock<Vec<Option<Arc<Slot>>>>,
    mutations: AtomicUsize,
}

static CLASS: Subclass<Array> =
    Subclass::new(c"ObjrtWeakPointerArray", c"NSPointerArray", &METHODS);

pub fn create(functions: PointerFunctions) -> Id {
    CLASS.create(Array { functions, slots: Lock::default(), mutations: AtomicUsize::new(0) })
}

impl Array {
    fn slots(&self) -> Vec<Option<Arc<Slot>>> {
        self.slots.lock().clone()
    }

    fn read(&self, index: usize) -> Option<Item> {
        let slot = self.slots.lock().get(index)?.clone();
        Some(slot.map_or(ptr::null_mut(), |slot| slot.read()))
    }

    /// `change` gives what it has taken out.
    fn change<R>(&self, change: impl FnOnce(&mut Vec<Option<Arc<Slot>>>) -> R) -> R {
        self.mutations.fetch_add(1, Relaxed);
        change(&mut self.slots.lock())
    }
}

fn count(array: Object) -> usize {
    CLASS.state(&array).map_or(0, |it| it.slots.lock().len())
}

fn out_of_range(index: usize) -> ! {
    raise(c"NSRangeException", refusal!("index {index} is beyond the end of the pointer array"))
}

static METHODS: Methods = methods! {
    fn c"count"(this) -> usize { count(this) }
    fn c"hash"(this) -> usize { count(this) }
    fn c"setCount:"(this, count: usize) {
        let Some(array) = CLASS.state(&this) else { return };
        array.change(|slots| {
            let cut = slots.split_off(count.min(slots.len()));
            slots.resize(count, None);
            cut
        });
    }
    fn c"pointerAtIndex:"(this, index: usize) -> *mut c_void {
        CLASS.state(&this).and_then(|it| it.read(index)).unwrap_or_else(|| out_of_range(index))
    }
    fn c"insertPointer:atIndex:"(this, item: *mut c_void, index: usize) {
        let Some(array) = CLASS.state(&this) else { return };
        // SAFETY: the program passes an object or nil.
        let slot = unsafe { array.functions.keep(item) };
        let insert = |slots: &mut Vec<_>| (index <= slots.len()).then(|| slots.insert(index, Some(slot.clone())));
        if array.change(insert).is_none() {
            out_of_range(index);
        }
    }
    fn c"removePointerAtIndex:"(this, index: usize) {
        let Some(array) = CLASS.state(&this) else { return };
        if array.change(|slots| (index < slots.len()).then(|| slots.remove(index))).is_none() {
            out_of_range(index);
        }
    }
    fn c"replacePointerAtIndex:withPointer:"(this, index: usize, item: *mut c_void) {
        let Some(array) = CLASS.state(&this) else { return };
        // SAFETY: the program passes an object or nil.
        let slot = unsafe { array.functions.keep(item) };
        if array.change(|slots| Some(slots.get_mut(index)?.replace(slot.clone()))).is_none() {
            out_of_range(index);
        }
    }
    fn c"compact"(this) {
        let Some(array) = CLASS.state(&this) else { return };
        let mut live = array.slots();
        live.retain(|slot| slot.as_ref().is_some_and(|slot| slot.load().is_some()));
        array.change(|slots| mem::replace(slots, live));
    }
    fn c"allObjects"(this) -> Id {
        let loaded: Vec<_> = CLASS.state(&this)?.slots().iter().flatten().filter_map(|it| it.load()).collect();
        let objects: Vec<Item> = loaded.iter().map(|it| it.0).collect();
        let (arrays, make) = (registry::find(Text::new(c"NSArray"))?, c"arrayWithObjects:count:");
        // SAFETY: the method takes that many objects, which are alive, and returns an array.
        unsafe { send(arrays.into(), Selector::named(make), (objects.as_ptr(), objects.len())) }
    }
    fn c"countByEnumeratingWithState:objects:count:"(
        this, state: *mut c_void, buffer: *mut Id, room: usize
    ) -> usize {
        let Some(array) = CLASS.state(&this) else { return 0 };
        let next = |index: &mut usize| array.read(mem::replace(index, *index + 1));
        // SAFETY: these are that method's arguments.
        unsafe { LoopState::step((state, buffer, room), array.mutations.as_ptr(), next) }
    }
    fn c"isEqual:"(this, other: Id) -> Bool {
        let (Some(array), Some(other)) = (CLASS.state(&this), other) else { return 0 };
        let arrays = registry::find(Text::new(c"NSPointerArray"));
        // SAFETY: each method takes what it is given, and returns that type. The items are alive.
        unsafe {
            let is_same_at = |index| {
                let theirs = send(other, Selector::named(c"pointerAtIndex:"), (index,));
                array.read(index).is_some_and(|ours| array.functions.equal(ours, theirs))
            };
            Bool::from(
                send::<Bool>(other, known::IS_KIND_OF_CLASS, (arrays,)) != 0
                    && send::<usize>(other, Selector::named(c"count"), ()) == count(this)
                    && (0..count(this)).all(is_same_at),
            )
        }
    }
    fn c"pointerFunctions"(this) -> Id { CLASS.state(&this)?.functions.for_program() }
    fn c"copyWithZone:"(this, _: Zone) -> Id {
        let array = CLASS.state(&this)?;
        // Nothing is ever stored in a slot again, so two arrays can share it.
        let (functions, slots) = (array.functions.copy()?, Lock::new(array.slots()));
        CLASS.create(Array { functions, slots, mutations: AtomicUsize::new(0) })
    }
    fn c"dealloc"(this) {
        // SAFETY: this is the class's `dealloc`.
        unsafe { CLASS.dealloc(this) }
    }
};
