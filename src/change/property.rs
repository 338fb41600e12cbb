//! Gives a class under construction what `@synthesize` would: an ivar, a property and accessors.
//!
//! A strong or weak value is ended by a `.cxx_destruct`, since that is what every Foundation runs.
//! Each property's calls the one that the class had before it.

use std::collections::BTreeMap;
use std::ffi::{CString, c_uint};
use std::ptr;

use super::method::replace_method;
use crate::abi::{Class, Id, Imp, Object, Text};
use crate::arch::{self, Exit, Frame, FrameHandler, Scratch};
use crate::dispatch::Arguments;
use crate::encoding::property::Attribute;
use crate::encoding::{self, Kind};
use crate::invocation::{Family, Signature};
use crate::memory::accessor::{self, Storing, Variable};
use crate::memory::weak::Weak;
use crate::memory::{self, Strong};
use crate::model::{self, Ownership};
use crate::selector::{Selector, known};
use crate::sys::{Lock, Result, refusal, refuse, trampoline};
use crate::typecheck;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    struct Flags: c_uint {
        const STRONG = 1;
        const COPY = 2;
        const WEAK = 4;
        const ATOMIC = 8;
        const READONLY = 16;
        const OWNING = Self::STRONG.bits() | Self::COPY.bits();
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Getter,
    Setter,
    Destructor,
}

/// The context of an accessor's trampoline.
#[repr(C)]
struct Accessor {
    /// First, where the stub looks for it.
    enter: FrameHandler,
    role: Role,
    signature: &'static Signature,
    offset: usize,
    flags: Flags,
    earlier_destructor: Option<Imp>,
}

/// An accessor's role and flags, and then its signature, offset and earlier destructor.
type Key = (Role, Flags, [usize; 3]);

/// An IMP may outlive its class, in a duplicate or a swizzle, so none is freed. Equal accessors
/// share one, so that making and disposing of classes does not use up memory.
static IMPS: Lock<BTreeMap<Key, Imp>> = Lock::new(BTreeMap::new());

impl Accessor {
    fn into_imp(self) -> Result<Imp> {
        let earlier = self.earlier_destructor.map_or(0, |imp| imp as usize);
        let key =
            (self.role, self.flags, [ptr::from_ref(self.signature).addr(), self.offset, earlier]);
        if let Some(&imp) = IMPS.lock().get(&key) {
            return Ok(imp);
        }
        let context = Box::new(self);
        let imp = trampoline::allocate(arch::handler_stub, ptr::from_ref(&*context))?;
        Box::leak(context);
        IMPS.lock().insert(key, imp);
        Ok(imp)
    }

    /// # Safety
    /// The object must have the ivar, and `value` must have room for its type.
    unsafe fn get(&self, object: Object, value: *mut u8) {
        let (ivar, is_atomic) = (self.ivar(object), self.flags.contains(Flags::ATOMIC));
        // SAFETY: the ivar is of the kind that the flags say, and a load brings a reference.
        unsafe {
            let owned = if self.flags.contains(Flags::WEAK) {
                (*ivar.cast::<Weak>()).load_retained().map(|it| Strong::adopt(it))
            } else if self.flags.intersects(Flags::OWNING) && is_atomic {
                Variable::at(object, self.offset as isize).get_atomically()
            } else {
                let locked = [is_atomic.then_some(ivar.cast_const().cast()), None];
                let size = self.signature.result.size;
                return accessor::copy_struct(value.cast(), ivar.cast(), size, locked);
            };
            value.cast::<Id>().write(owned.and_then(Strong::autorelease));
        }
    }

    /// # Safety
    /// The object must have the ivar, and `value` must point at a value of its type.
    unsafe fn set(&self, object: Object, value: *const u8, size: usize) {
        let (ivar, is_atomic) = (self.ivar(object), self.flags.contains(Flags::ATOMIC));
        let storing =
            if self.flags.contains(Flags::COPY) { Storing::Copy } else { Storing::Reference };
        // SAFETY: the ivar is of the kind that the flags say.
        unsafe {
            if self.flags.contains(Flags::WEAK) {
                (*ivar.cast::<Weak>()).store(value.cast::<Id>().read());
            } else if self.flags.intersects(Flags::OWNING) {
                let variable = Variable::at(object, self.offset as isize);
                variable.set(value.cast::<Id>().read(), storing, is_atomic);
            } else {
                let locked = [is_atomic.then_some(ivar.cast_const().cast()), None];
                accessor::copy_struct(ivar.cast(), value.cast(), size, locked);
            }
        }
    }

    /// # Safety
    /// The object must be dying, and must have the ivar, which is strong or weak.
    unsafe fn destruct(&self, object: Object) {
        // SAFETY: the ivar is of the kind that the flags say, and a destructor takes nothing.
        unsafe {
            if self.flags.contains(Flags::WEAK) {
                (*self.ivar(object).cast::<Weak>()).clear();
            } else if let Some(value) = self.ivar(object).cast::<Id>().replace(None) {
                memory::release(value);
            }
            if let Some(earlier) = self.earlier_destructor {
                ().call::<()>(earlier, object, known::CXX_DESTRUCT);
            }
        }
    }

    fn ivar(&self, object: Object) -> *mut u8 {
        object.as_ptr::<u8>().wrapping_add(self.offset)
    }
}

/// # Safety
/// `start` must be that of an [`Accessor`], and `frame` must hold a call of it.
unsafe extern "C-unwind" fn enter(frame: &mut Frame, start: *const FrameHandler) -> Exit {
    // SAFETY: an accessor is never freed.
    let accessor = unsafe { &*start.cast::<Accessor>() };
    let plan = &accessor.signature.plan;
    // SAFETY: the plan is the call's, and its receiver is nil or has the ivar.
    unsafe {
        let receiver: Id = frame.register(accessor.signature.returning.receiver_register());
        match (receiver, accessor.role) {
            (None, _) => frame.zero_result(plan),
            (Some(object), Role::Getter) => {
                let mut value = Scratch::new(plan.result.size);
                accessor.get(object, value.as_ptr());
                frame.write(&plan.result, value.as_ptr());
            }
            (Some(object), Role::Setter) => {
                let place = &plan.arguments[2];
                let mut value = Scratch::new(place.size);
                frame.read(place, value.as_ptr());
                accessor.set(object, value.as_ptr(), place.size);
            }
            (Some(object), Role::Destructor) => accessor.destruct(object),
        }
    }
    frame.finish(plan)
}

/// Runs `work` with the parts joined as a C string.
fn joined<T>(parts: &[&[u8]], work: impl FnOnce(Text) -> T) -> T {
    let text = CString::new(parts.concat()).unwrap_or_default();
    // SAFETY: each caller's work copies what it keeps of the text.
    work(unsafe { Text::borrow(&text) })
}

/// Changes nothing if it refuses.
pub fn synthesize_property(class: Class, name: Text, types: Text, flags: c_uint) -> Result<()> {
    synthesize(class, name, types, flags)
        .map_err(|error| refusal!("property {name} of {class}: {error}"))
}

fn synthesize(class: Class, name: Text, types: Text, flags: c_uint) -> Result<()> {
    let is_in_name =
        |byte: &u8| byte.is_ascii_alphanumeric() || b"_$".contains(byte) || *byte > 127;
    let Some((first, rest)) = name.bytes().split_first() else { refuse!("it has no name") };
    if !name.bytes().iter().all(is_in_name) {
        refuse!("its name is not an identifier");
    }
    let (ty, length) =
        encoding::parse_type(types.bytes()).map_err(|error| refusal!("{error}, in \"{types}\""))?;
    if length < types.bytes().len() || ty.size == 0 {
        refuse!("\"{types}\" is not one type that has a size");
    }
    let Some(declared) = Flags::from_bits(flags) else { refuse!("{flags:#x} has unknown flags") };
    let (ownership, storage) = match declared & (Flags::OWNING | Flags::WEAK) {
        none if none.is_empty() && ty.is_object() => (Ownership::Unretained, None),
        none if none.is_empty() => (Ownership::Unknown, None),
        _ if !ty.is_object() => {
            refuse!("only an object can be strong, copied or weak, not \"{types}\"")
        }
        Flags::STRONG => (Ownership::Strong, Some(b"&")),
        Flags::COPY => (Ownership::Strong, Some(b"C")),
        Flags::WEAK => (Ownership::Weak, Some(b"W")),
        _ => refuse!("it can be only one of strong, copy and weak"),
    };
    // A block may be on the stack, where retaining it would not keep it.
    let is_kept_block = ty.kind == Kind::Block && ownership == Ownership::Strong;
    let flags = if is_kept_block { declared | Flags::COPY } else { declared };

    let plain = encoding::plain_method_types(types.bytes());
    let signature = |parts: &[&[u8]]| joined(parts, Signature::intern);
    let mut methods = vec![(Role::Getter, Selector::intern(name), signature(&[&plain, b"@:"])?)];
    if !flags.contains(Flags::READONLY) {
        let setter = joined(&[b"set", &[first.to_ascii_uppercase()], rest, b":"], Selector::intern);
        methods.push((Role::Setter, setter, signature(&[b"v@:", &plain])?));
    }
    let own = |selector| class.data(&mut model::lock()).methods.find(selector);
    if class.find_property(name).is_some() {
        refuse!("the class already has or inherits it");
    }
    for &(_, selector, signature) in &methods {
        if own(selector).is_some() {
            refuse!("{} is already implemented", class.describe(selector));
        }
        if Family::of(selector, signature, false) != Family::None {
            refuse!("by its name, callers would take the getter's result for theirs to release");
        }
        typecheck::require_inherited_types(class, selector, signature)?;
    }
    if storage.is_some() {
        methods.push((Role::Destructor, known::CXX_DESTRUCT, signature(&[b"v@:"])?));
    }

    let offset = class.next_ivar_offset(ty.align);
    let destructor = own(known::CXX_DESTRUCT).map(|method| method.imp());
    let mut imps = Vec::new();
    for &(role, _, signature) in &methods {
        let earlier_destructor = destructor.filter(|_| role == Role::Destructor);
        let enter = FrameHandler(enter);
        imps.push(
            Accessor { enter, role, signature, offset, flags, earlier_destructor }.into_imp()?,
        );
    }
    let ivar = [b"_", name.bytes()].concat();
    let align_log2 = ty.align.trailing_zeros() as u8;
    joined(&[&ivar], |ivar| {
        class.add_owning_ivar(ivar, ty.size, align_log2, Some(types), ownership)
    })?;

    // Nothing can fail from here on. The attributes are in clang's order.
    let attributes = [
        Some((b"T", types.bytes())),
        flags.contains(Flags::READONLY).then_some((b"R", &[][..])),
        storage.map(|name| (name, &[][..])),
        (!flags.contains(Flags::ATOMIC)).then_some((b"N", &[][..])),
        Some((b"V", &ivar[..])),
    ];
    let attributes =
        attributes.into_iter().flatten().map(|(name, value)| Attribute { name, value });
    class.replace_property(name, &attributes.collect::<Vec<_>>());
    for ((_, selector, signature), imp) in methods.into_iter().zip(imps) {
        replace_method(class, selector, imp, Some(signature.text()));
    }
    Ok(())
}
