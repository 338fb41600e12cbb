//! Readies a typed send, and checks it against the method that it would run.

use std::ffi::{c_uint, c_void};

use super::Value;
use super::site::*;
use crate::abi::{Class, Id, Imp, Object};
use crate::arch::{self, Returning};
use crate::dispatch;
use crate::encoding::Kind;
use crate::hook::{self, Target};
use crate::invocation::{Family, Signature};
use crate::model::Method;
use crate::selector::Selector;
use crate::sys::{Result, refuse};

impl Site {
    /// The signature, and how many of its arguments the selector names, with `self` and `_cmd`.
    pub fn signature_for(self, selector: Selector) -> Result<(&'static Signature, usize)> {
        let signature = self.signature()?;
        let colons = selector.colons();
        let given = signature.arguments.len() - 2;
        if given < colons || given > colons && !self.is(OBJRT_VARIADIC) {
            refuse!("{} takes {colons} arguments, but is given {given}", selector.name());
        }
        let is_float = |ty: &crate::encoding::Type| ty.kind == Kind::Float && ty.size < 8;
        if signature.types.arguments[2 + colons..].iter().any(|it| is_float(&it.ty)) {
            refuse!("an unnamed argument of {} is a float: pass a double", selector.name());
        }
        Ok((signature, 2 + colons))
    }

    /// Chooses the relative of `objc_msgSend`.
    pub fn prepare(self, selector: Option<Selector>) -> Result<()> {
        let signature = match selector {
            Some(selector) => self.signature_for(selector)?.0,
            None => self.signature()?,
        };
        let send: Imp = match signature.returning {
            returning if !self.is(OBJRT_SUPER) => returning.send(),
            Returning::Memory => arch::objc_msgSendSuper_stret,
            _ => arch::objc_msgSendSuper,
        };
        self.publish(selector, send as *mut c_void);
        Ok(())
    }

    /// `above` is where the search of a `super` send starts. This runs what the send would:
    /// `+initialize`, a resolver, and the methods by which an object forwards.
    ///
    /// # Safety
    /// `values` must point at the address of each of the site's arguments.
    pub unsafe fn check(
        self,
        receiver: Id,
        above: Option<Class>,
        selector: Selector,
        values: *const *const c_void,
    ) -> Result<()> {
        let (sent, count) = self.signature_for(selector)?;
        let Some(receiver) = receiver else { return Ok(()) };
        let class = above.unwrap_or(receiver.class());
        let Some(real) = find_signature(receiver, class, selector) else { return Ok(()) };
        let mismatch = |what: String| {
            let (name, real, sent) = (class.describe(selector), real.text(), sent.text());
            refuse!("{name} {what}; the method is \"{real}\", and the send \"{sent}\"")
        };
        if real.arguments.len() != count {
            let takes = real.arguments.len().saturating_sub(2);
            return mismatch(format!("takes {takes} arguments, but is given {}", count - 2));
        }
        let (result, wanted) = (Value::result(real), Value::result(sent));
        let is_ignored = wanted.ty.kind == Kind::Void && !real.plan.returns_in_memory();
        if !(is_ignored || wanted.fits(result)) || real.returning != sent.returning {
            return mismatch(format!("returns {}, not {}", result.name(), wanted.name()));
        }
        for (index, given, parameter) in Value::argument_pairs(sent, real) {
            // SAFETY: the caller gave the address of each argument.
            if !unsafe { can_pass(given, values.add(index - 2).read(), parameter) } {
                let (parameter, given) = (parameter.name(), given.name());
                return mismatch(format!(
                    "takes {parameter} as argument {index}, not this {given}"
                ));
            }
        }
        Ok(())
    }

    pub fn references_passed(self, receiver: Id, selector: Selector) -> Result<c_uint> {
        let is_class = receiver.is_some_and(|it| it.class().is_meta());
        Ok(match Family::of(selector, self.signature()?, is_class) {
            Family::None => 0,
            Family::Create => OBJRT_RETURNS_OWNED,
            Family::Init => OBJRT_RETURNS_OWNED | OBJRT_CONSUMES_SELF,
        })
    }
}

/// Where a `super` send starts, in a method of `class`.
pub fn superclass_for(class: Class, receiver: Object) -> Result<Class> {
    let is_class_method = receiver.class().is_meta() && !class.is_meta();
    let side = if is_class_method { class.metaclass() } else { class };
    if !receiver.class().inherits_from(side) {
        refuse!("a super send in a method of {class} has a {} as self", receiver.class());
    }
    match side.superclass() {
        Some(superclass) => Ok(superclass),
        None => refuse!("a super send in a method of {class}, which has no superclass"),
    }
}

/// Nothing if the message is not handled, or if its types are not known.
fn find_signature(
    receiver: Object,
    class: Class,
    selector: Selector,
) -> Option<&'static Signature> {
    // Unlike a search, a look-up runs `+initialize`, which may add the method.
    dispatch::look_up(class, selector);
    let types = dispatch::find_method(class, selector).map(Method::types);
    let types = types.or_else(|| hook::forwarded_types(Target::Object(receiver), selector))?;
    Signature::intern(types).ok()
}

/// # Safety
/// `value` must point at a value of the type `given`.
unsafe fn can_pass(given: Value, value: *const c_void, parameter: Value) -> bool {
    // SAFETY: each read is of the size that the type has.
    unsafe {
        match (&parameter.ty.kind, given.ty.size) {
            // C has no literal of a type that is narrower than `int`, and the macros widen the rest.
            (kind, 4) if given.is_integer() && parameter.is_integer() && parameter.ty.size < 4 => {
                let (value, bits) = (value.cast::<i32>().read(), 8 * parameter.ty.size);
                match kind {
                    Kind::Integer { signed: true } => matches!(value >> (bits - 1), 0 | -1),
                    Kind::Integer { signed: false } => value >> bits == 0,
                    _ => value >> 1 == 0,
                }
            }
            // The NULL of C++ is a `long`.
            (_, 8) if given.is_integer() && parameter.ty.is_pointer() => {
                value.cast::<u64>().read() == 0
            }
            (Kind::Class, _) if given.ty.is_object() => {
                value.cast::<Id>().read().is_none_or(|object| object.class().is_meta())
            }
            _ => given.fits(parameter),
        }
    }
}
