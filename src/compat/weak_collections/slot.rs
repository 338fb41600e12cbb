//! One item of a collection, kept as its `NSPointerFunctions` say.

use std::ffi::c_void;
use std::sync::{Arc, OnceLock};
use std::{mem, ptr};

use crate::abi::{Bool, Class, Id, Object, Text};
use crate::dispatch::send;
use crate::memory::Strong;
use crate::memory::weak::Weak;
use crate::model::registry;
use crate::selector::{Selector, known};

/// An object, unless the pointer functions say otherwise. It is passed as an `id` all the same.
pub type Item = *mut c_void;

type Size = Option<unsafe extern "C-unwind" fn(Item) -> usize>;
type Relinquish = unsafe extern "C-unwind" fn(Item, Size);

/// The ivar in which Base keeps pointer functions. It has no getter for the options.
#[repr(C)]
#[derive(Clone, Copy)]
struct Rules {
    acquire: Option<unsafe extern "C-unwind" fn(Item, Size, Bool) -> Item>,
    describe: Option<unsafe extern "C-unwind" fn(Item) -> Id>,
    hash: Option<unsafe extern "C-unwind" fn(Item, Size) -> usize>,
    equal: Option<unsafe extern "C-unwind" fn(Item, Item, Size) -> Bool>,
    relinquish: Option<Relinquish>,
    size: Size,
    options: usize,
}

const ZEROING_WEAK_MEMORY: usize = 1;
const WEAK_MEMORY: usize = 5;
const COPY_IN: usize = 1 << 16;

impl Rules {
    fn of(functions: Id) -> Option<Rules> {
        static IVAR: OnceLock<Option<(Class, usize)>> = OnceLock::new();
        let (class, offset) = (*IVAR.get_or_init(|| {
            let class = registry::find(Text::new(c"NSConcretePointerFunctions"))?;
            Some((class, class.find_ivar(Text::new(c"_x"))?.offset))
        }))?;
        let functions = functions.filter(|it| it.class().inherits_from(class))?;
        // SAFETY: each instance of the class has that ivar.
        Some(unsafe { functions.as_ptr::<Rules>().byte_add(offset).read() })
    }

    fn are_weak(&self) -> bool {
        matches!(self.options & 0xFF, ZEROING_WEAK_MEMORY | WEAK_MEMORY)
    }
}

/// A collection's own copy.
pub struct PointerFunctions {
    object: Strong,
    rules: Rules,
}

impl PointerFunctions {
    pub fn are_weak(functions: Id) -> bool {
        Rules::of(functions).is_some_and(|rules| rules.are_weak())
    }

    /// Nil gives those for strong objects.
    pub fn copy_of(functions: Id) -> Option<PointerFunctions> {
        // SAFETY: each method takes what it is given and returns an object, which the caller owns.
        let object = unsafe {
            Strong::adopt(if Rules::of(functions).is_some() {
                send::<Id>(functions?, known::COPY, ())?
            } else {
                let class = registry::find(Text::new(c"NSPointerFunctions"))?;
                let blank = send::<Id>(class.into(), known::ALLOC, ())?;
                send::<Id>(blank, Selector::named(c"initWithOptions:"), (0usize,))?
            })
        };
        Some(PointerFunctions { rules: Rules::of(Some(object.get()))?, object })
    }

    pub fn copy(&self) -> Option<PointerFunctions> {
        PointerFunctions::copy_of(Some(self.object.get()))
    }

    /// An autoreleased copy, which the program may change.
    pub fn for_program(&self) -> Id {
        self.copy()?.object.autorelease()
    }

    /// # Safety
    /// The item must be of the kind that these functions take, and alive.
    pub unsafe fn hash(&self, item: Item) -> usize {
        // SAFETY: the function takes such an item.
        self.rules.hash.map_or(item.addr(), |hash| unsafe { hash(item, self.rules.size) })
    }

    /// # Safety
    /// Each item must be null, or of the kind that these functions take and alive.
    pub unsafe fn equal(&self, one: Item, other: Item) -> bool {
        let equal = self.rules.equal.filter(|_| !one.is_null() && !other.is_null());
        // SAFETY: the function takes such items.
        one == other || equal.is_some_and(|it| unsafe { it(one, other, self.rules.size) } != 0)
    }

    /// # Safety
    /// The item must be of the kind that these functions take, and alive.
    pub unsafe fn describe(&self, item: Item) -> Id {
        // SAFETY: the function takes such an item.
        unsafe { self.rules.describe?(item) }
    }

    /// # Safety
    /// The item must be null, or of the kind that these functions take and alive.
    pub unsafe fn keep(&self, item: Item) -> Arc<Slot> {
        let Rules { acquire, relinquish, size, options, .. } = self.rules;
        // SAFETY: zero is a weak variable that holds nil. Weak items are objects, and `acquire` takes
        // the others.
        unsafe {
            let slot = Arc::new(match acquire {
                _ if self.rules.are_weak() => Slot::Weak(mem::zeroed()),
                Some(acquire) if !item.is_null() => Slot::Owned(
                    acquire(item, size, (options & COPY_IN != 0).into()),
                    relinquish,
                    size,
                ),
                _ => Slot::Owned(item, relinquish, size),
            });
            if let Slot::Weak(variable) = &*slot {
                variable.store(Object::from_ptr(item));
            }
            slot
        }
    }
}

/// It is shared, so that it can be read and dropped outside its collection's lock. Both may run the
/// program's code, which may use the collection.
pub enum Slot {
    Weak(Weak),
    Owned(Item, Option<Relinquish>, Size),
}

// SAFETY: an item may be used and given up on any thread, and a weak variable is its own lock.
unsafe impl Send for Slot {}
// SAFETY: nothing but a weak variable changes in a slot.
unsafe impl Sync for Slot {}

/// An item, which stays alive while this and its slot do.
pub struct Loaded(pub Item, Option<Strong>);

impl Slot {
    /// Fails if there is no object in a weak slot.
    pub fn load(&self) -> Option<Loaded> {
        match self {
            Slot::Weak(variable) => {
                let object = variable.load_retained()?;
                // SAFETY: the load has added a reference.
                Some(Loaded(object.as_ptr(), Some(unsafe { Strong::adopt(object) })))
            }
            Slot::Owned(item, ..) => Some(Loaded(*item, None)),
        }
    }

    /// A weak item is autoreleased.
    pub fn read(&self) -> Item {
        self.load().map_or(ptr::null_mut(), Loaded::hand_out)
    }
}

impl Loaded {
    /// A weak item is autoreleased.
    pub fn hand_out(self) -> Item {
        if let Some(reference) = self.1 {
            reference.autorelease();
        }
        self.0
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        match *self {
            Slot::Weak(ref variable) => variable.clear(),
            // SAFETY: the slot owns the item, and this function gives such items up.
            Slot::Owned(item, Some(relinquish), size) if !item.is_null() => unsafe {
                relinquish(item, size)
            },
            Slot::Owned(..) => {}
        }
    }
}

/// An item where a method's types say `id`.
#[repr(transparent)]
pub struct AsObject(pub Item);

impl crate::root::Encode for AsObject {
    const CODE: &'static str = "@";
}
