//! The subclass of Base's invocation whose instances hold an invocation of the runtime's.
//!
//! Base's own storage stays empty. It knows fewer types, retains every result, does not copy blocks,
//! and is made of autoreleased objects, whose deaths would run a hook on `dealloc` again.

use std::ffi::c_void;
use std::mem;
use std::ptr::{self, NonNull};
use std::sync::OnceLock;

use crate::abi::{Class, Id, Imp, Object, Text};
use crate::dispatch;
use crate::invocation::Invocation;
use crate::loader::symbols;
use crate::memory::{self, SideData};
use crate::model::pair;
use crate::root::{self, Methods};
use crate::sys::fork::Gate;
use crate::sys::{Result, refusal, refuse};

pub struct Base {
    /// The concrete class, `GSFFIInvocation`.
    pub class: Class,
    /// Base's own `initWithMethodSignature:`.
    pub initializer: Imp,
    allocate: unsafe extern "C-unwind" fn(Class, usize, *const c_void) -> Id,
    deallocate: unsafe extern "C-unwind" fn(Object),
    extra_count: unsafe extern "C-unwind" fn(Object) -> usize,
}

struct Subclass {
    class: Class,
    state_at: usize,
}

static BASE: OnceLock<Base> = OnceLock::new();
/// Made on first use, so that a program with no hooks does not list it.
static SUBCLASS: OnceLock<Option<Subclass>> = OnceLock::new();

#[inline]
pub fn base() -> Option<&'static Base> {
    BASE.get()
}

pub fn is_concrete(class: Class) -> bool {
    base().is_some_and(|base| base.class == class)
}

/// Takes Base's concrete class, and the IMP of its initializer.
pub fn learn(class: Class, initializer: Imp) -> Option<&'static Base> {
    let find = |name| symbols::defined_beside(initializer as *const c_void, name);
    type Address = NonNull<c_void>;
    // SAFETY: Base declares the functions with these types.
    #[allow(clippy::missing_transmute_annotations, reason = "the fields give the types")]
    let base = unsafe {
        Base {
            class,
            initializer,
            allocate: mem::transmute::<Address, _>(find("NSAllocateObject")?),
            deallocate: mem::transmute::<Address, _>(find("NSDeallocateObject")?),
            extra_count: mem::transmute::<Address, _>(find("NSExtraRefCount")?),
        }
    };
    Some(BASE.get_or_init(|| base))
}

fn make_subclass(base: &Base, overrides: Methods) -> Result<Subclass> {
    let class = pair::allocate(Some(base.class), Text::new(c"ObjrtInvocation"), 0)?;
    let (name, size) = (Text::new(c"_state"), size_of::<usize>());
    class.add_ivar(name, size, size.ilog2() as u8, Some(Text::new(c"^v")))?;
    let using_imp = root::INVOCATION.iter().position(|it| it.name == c"invokeUsingIMP:");
    root::add_methods(class, &[overrides, using_imp.map_or(&[], |it| &root::INVOCATION[it..=it])]);
    pair::register(class)?;
    Ok(Subclass { class, state_at: class.instance_size() - size })
}

/// # Safety
/// The state must be from `Box::into_raw`. It is the object's, unless this fails.
pub unsafe fn create(state: NonNull<Invocation>, overrides: Methods) -> Result<Object> {
    let Some(base) = base() else { refuse!("GNUstep Base is not loaded") };
    let subclass = SUBCLASS.get().unwrap_or_else(|| {
        let _gate = Gate::enter();
        SUBCLASS.get_or_init(|| make_subclass(base, overrides).ok())
    });
    let Some(subclass) = subclass else { refuse!("another class has the name ObjrtInvocation") };
    dispatch::initialize(subclass.class);
    // SAFETY: the class descends from Base's root, and its instances have that ivar.
    unsafe {
        let object = (base.allocate)(subclass.class, 0, ptr::null());
        let object = object.ok_or_else(|| refusal!("there is no memory for an invocation"))?;
        object.as_ptr::<u8>().add(subclass.state_at).cast::<NonNull<Invocation>>().write(state);
        Ok(object)
    }
}

#[inline]
fn ivar(object: Object) -> Option<*mut Option<NonNull<Invocation>>> {
    let subclass = SUBCLASS.get()?.as_ref()?;
    let address = object.as_ptr::<u8>().wrapping_add(subclass.state_at);
    object.class().inherits_from(subclass.class).then_some(address.cast())
}

#[inline]
pub fn state(object: Object) -> Option<NonNull<Invocation>> {
    // SAFETY: the instances of the subclass have that ivar.
    unsafe { *ivar(object)? }
}

/// Frees an instance of the concrete class with no message, which a hook on `dealloc` would see.
///
/// # Safety
/// It must not have been initialized, and must not be used again.
pub unsafe fn free_blank(object: Object) {
    // SAFETY: Base allocated the object, and it owns nothing.
    unsafe { (BASE.wait().deallocate)(object) }
}

/// Frees the object with no message.
///
/// # Safety
/// [`create`] must have made the object, which must not be used again.
pub unsafe fn dispose(object: Object) {
    // SAFETY: the ivar owns the box, and Base allocated the object.
    unsafe {
        if let Some(state) = ivar(object).and_then(|ivar| (*ivar).take()) {
            drop(Box::from_raw(state.as_ptr()));
        }
        (BASE.wait().deallocate)(object);
    }
}

/// # Safety
/// [`create`] must have made the object. The caller must own a reference, which ends.
pub unsafe fn discard(object: Object) {
    // SAFETY: with no other reference, and no weak one, nothing else can reach the object.
    unsafe {
        if (BASE.wait().extra_count)(object) == 0 && SideData::find(&object).is_none() {
            dispose(object);
        } else {
            memory::release(object);
        }
    }
}
