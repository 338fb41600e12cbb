//! A subclass of one of Base's abstract classes, each of whose instances owns a Rust value.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::sync::OnceLock;

use crate::abi::{Class, Id, Object, Text};
use crate::dispatch::{self, Arguments, Purpose, send};
use crate::model::{pair, registry};
use crate::root::{self, Methods, Zone, methods};
use crate::selector::{Selector, known};
use crate::sys::fork::Gate;
use crate::sys::{OrRecord, Result, refusal};

pub struct Subclass<T> {
    name: &'static CStr,
    superclass: &'static CStr,
    methods: &'static Methods,
    /// Made on first use, so that a program with no weak collections does not list it.
    class: OnceLock<Option<Class>>,
    state: PhantomData<fn() -> T>,
}

/// As in `[[table class] new]`, the program gets what the abstract class makes.
static CLASS_METHODS: Methods = methods! {
    fn c"allocWithZone:"(class, zone: Zone) -> Id {
        // SAFETY: the method takes a zone and returns an object.
        unsafe { send(class.as_class()?.superclass()?.into(), known::ALLOC_WITH_ZONE, (zone,)) }
    }
};

impl<T> Subclass<T> {
    pub const fn new(
        name: &'static CStr,
        superclass: &'static CStr,
        methods: &'static Methods,
    ) -> Subclass<T> {
        Subclass { name, superclass, methods, class: OnceLock::new(), state: PhantomData }
    }

    fn make(&self) -> Result<Class> {
        let superclass = registry::find(Text::new(self.superclass))
            .ok_or_else(|| refusal!("there is no class {:?}", self.superclass))?;
        let class = pair::allocate(Some(superclass), Text::new(self.name), 0)?;
        let size = size_of::<usize>();
        class.add_ivar(Text::new(c"_state"), size, size.ilog2() as u8, Some(Text::new(c"^v")))?;
        root::add_methods(class, &[self.methods]);
        root::add_methods(class.metaclass(), &[CLASS_METHODS]);
        pair::register(class)?;
        Ok(class)
    }

    /// An instance that the caller owns.
    pub fn create(&self, state: T) -> Id {
        let class = (*self.class.get().unwrap_or_else(|| {
            let _gate = Gate::enter();
            self.class.get_or_init(|| self.make().or_record())
        }))?;
        dispatch::initialize(class);
        let above = class.superclass()?.metaclass();
        // SAFETY: the inherited method takes a zone and returns an instance of its receiver.
        unsafe {
            let object =
                send_from::<Id>(above, class.into(), known::ALLOC_WITH_ZONE, (Zone::DEFAULT,))??;
            self.ivar(object)?.write(Box::into_raw(Box::new(state)));
            Some(object)
        }
    }

    fn ivar(&self, object: Object) -> Option<*mut *mut T> {
        let class = (*self.class.get()?).filter(|&class| object.class().inherits_from(class))?;
        Some(object.as_ptr::<*mut T>().wrapping_byte_add(class.instance_size()).wrapping_sub(1))
    }

    /// Nothing for an object of another class.
    pub fn state<'a>(&self, object: &'a Object) -> Option<&'a T> {
        // SAFETY: the ivar is null or owns a box, which lasts as long as the object.
        unsafe { (*self.ivar(*object)?).as_ref() }
    }

    /// # Safety
    /// This must be the subclass's `dealloc`.
    pub unsafe fn dealloc(&self, object: Object) {
        let (Some(ivar), Some(Some(class))) = (self.ivar(object), self.class.get()) else { return };
        // SAFETY: the ivar is null or owns a box. `dealloc` takes and returns nothing.
        unsafe {
            let state = ivar.replace(std::ptr::null_mut());
            if !state.is_null() {
                drop(Box::from_raw(state));
            }
            if let Some(above) = class.superclass() {
                send_from::<()>(above, object, known::DEALLOC, ());
            }
        }
    }
}

/// A `super` send.
///
/// # Safety
/// The method must take these arguments and return an `R`.
unsafe fn send_from<R>(
    class: Class,
    receiver: Object,
    selector: Selector,
    arguments: impl Arguments,
) -> Option<R> {
    let imp = dispatch::implementation_for_send(class, selector, Some((receiver, Purpose::Super)))?;
    // SAFETY: the method has these types.
    Some(unsafe { arguments.call(imp, receiver, selector) })
}
