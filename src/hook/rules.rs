//! The reasons to refuse a hook.

use super::options::{Options, Position};
use super::{Target, forwarded, optional};
use crate::abi::{Class, Object};
use crate::invocation::Signature;
use crate::model::Method;
use crate::selector::{Selector, known};
use crate::sys::{Error, refusal};
use crate::{dispatch, memory};

#[derive(Clone, Copy)]
pub enum Code {
    SelectorBlacklisted = 0,
    DoesNotRespondToSelector = 1,
    SelectorDeallocPosition = 2,
    SelectorAlreadyHookedInClassHierarchy = 3,
    FailedToAllocateClassPair = 4,
    MissingBlockSignature = 5,
    IncompatibleBlockSignature = 6,
    InvalidArgument = 7,
    UnsupportedSignature = 8,
    RemoveObjectAlreadyDeallocated = 100,
}

pub struct Refusal {
    pub code: Code,
    pub reason: Error,
}

impl Code {
    pub fn because(self, reason: Error) -> Refusal {
        Refusal { code: self, reason }
    }
}

/// Returns a [`Refusal`] made from a code and a format.
macro_rules! reject {
    ($code:ident, $($format:tt)+) => {
        return Err($crate::hook::Code::$code.because($crate::sys::refusal!($($format)+)))
    };
}

pub(super) use reject;

/// Applies the rules that need no lock, and gives the method's signature. May run the resolver, and
/// the methods by which an object forwards.
pub fn check(
    target: Target,
    selector: Selector,
    options: Options,
) -> Result<&'static Signature, Refusal> {
    let class = match target {
        Target::Class(class) => class,
        Target::Object(_) if options.contains(Options::OVERRIDES) => {
            reject!(
                InvalidArgument,
                "AspectOptionOverrides is for a class: an object's hook already covers them"
            )
        }
        Target::Object(object) => class_of_hookable(object)?,
    };
    let name = || class.describe(selector);
    if is_blacklisted(selector) {
        reject!(SelectorBlacklisted, "{} cannot be hooked", name());
    }
    if comes_too_late(selector, options) {
        reject!(SelectorDeallocPosition, "{} can be hooked only before it runs", name());
    }
    let is_optional = options.contains(Options::OPTIONAL_METHOD);
    let types = dispatch::resolve_method(class, selector).map(Method::types);
    let types =
        if types.is_none() && is_optional { optional::find_types(class, selector) } else { types };
    let Some(types) = types.or_else(|| forwarded::find_types(target, selector)) else {
        let nor = if is_optional { ", and is not optional in an adopted protocol" } else { "" };
        let (side, unregistered) =
            (other_side_hint(target, class, selector), class.registration_hint());
        reject!(DoesNotRespondToSelector, "{} does not exist{nor}{side}{unregistered}", name());
    };
    Signature::of_hooked(types, selector)
        .map_err(|error| Code::UnsupportedSignature.because(refusal!("{}: {error}", name())))
}

/// What to add to the reason for a missing method, if the class has it on its other side.
fn other_side_hint(target: Target, class: Class, selector: Selector) -> String {
    let (other, advice) = match target {
        _ if class.is_meta() => (class.non_meta(), "pass the class, not its metaclass"),
        Target::Class(_) => (class.metaclass(), "pass the metaclass, object_getClass((id)cls)"),
        Target::Object(_) => (class.metaclass(), "a class method is hooked on the metaclass"),
    };
    match dispatch::find_method(other, selector) {
        Some(_) => format!(", but {} does: {advice}", other.describe(selector)),
        None => String::new(),
    }
}

pub fn is_blacklisted(selector: Selector) -> bool {
    [known::RETAIN, known::RELEASE, known::AUTORELEASE, known::FORWARD_INVOCATION]
        .contains(&selector)
}

pub fn comes_too_late(selector: Selector, options: Options) -> bool {
    selector == known::DEALLOC && options.position() != Position::Before
}

fn class_of_hookable(object: Object) -> Result<Class, Refusal> {
    if object.is_tagged() {
        reject!(InvalidArgument, "the tagged value {object:p} cannot be hooked");
    }
    if memory::is_dying(object) {
        reject!(InvalidArgument, "this instance of {} is being deallocated", object.class());
    }
    Ok(object.class())
}
