//! The options of a hook, and the reasons to refuse one.

use super::Target;
use crate::abi::{Class, Object};
use crate::invocation::Signature;
use crate::selector::{Selector, known};
use crate::sys::{Error, refusal, refuse};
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

/// In the order in which they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    Before,
    Instead,
    After,
}

#[derive(Clone, Copy)]
pub struct Options(u32);

impl Options {
    const POSITION: u32 = 3;
    const AUTOMATIC_REMOVAL: u32 = 8;
    const ALLOW_HIERARCHY: u32 = 16;
    const IGNORE_HIERARCHY: u32 = 1 << 22;
    const VARIADIC: u32 = 1 << 23;

    pub fn new(bits: usize) -> Result<Options, Refusal> {
        let known = Self::POSITION
            | Self::AUTOMATIC_REMOVAL
            | Self::ALLOW_HIERARCHY
            | Self::IGNORE_HIERARCHY
            | Self::VARIADIC;
        match u32::try_from(bits) {
            Ok(bits) if bits & !known == 0 && bits & Self::POSITION != 3 => Ok(Options(bits)),
            _ => reject!(InvalidArgument, "{bits:#x} is not a position with known options"),
        }
    }

    pub fn bits(self) -> u32 {
        self.0
    }

    pub fn position(self) -> Position {
        match self.0 & Self::POSITION {
            0 => Position::After,
            1 => Position::Instead,
            _ => Position::Before,
        }
    }

    pub fn runs_once(self) -> bool {
        self.0 & Self::AUTOMATIC_REMOVAL != 0
    }

    pub fn allows_hierarchy(self) -> bool {
        self.0 & (Self::ALLOW_HIERARCHY | Self::IGNORE_HIERARCHY) != 0
    }

    /// Whether the hook stands in the way of later ones in its hierarchy.
    pub fn reserves_hierarchy(self) -> bool {
        self.0 & Self::IGNORE_HIERARCHY == 0
    }

    pub fn is_variadic(self) -> bool {
        self.0 & Self::VARIADIC != 0
    }
}

/// Applies the rules that need no lock, and gives the method's signature. May run the resolver.
pub fn check(
    target: Target,
    selector: Selector,
    options: Options,
) -> Result<&'static Signature, Refusal> {
    let class = match target {
        Target::Class(class) => class,
        Target::Object(object) => class_of_hookable(object)?,
    };
    let name = || class.describe(selector);
    if [known::RETAIN, known::RELEASE, known::AUTORELEASE, known::FORWARD_INVOCATION]
        .contains(&selector)
    {
        reject!(SelectorBlacklisted, "{} cannot be hooked", name());
    }
    if selector == known::DEALLOC && options.position() != Position::Before {
        reject!(SelectorDeallocPosition, "{} can be hooked only before it runs", name());
    }
    let Some(method) = dispatch::resolve_method(class, selector) else {
        reject!(DoesNotRespondToSelector, "{} does not exist", name());
    };
    Signature::intern(method.types())
        .and_then(Signature::require_method)
        .and_then(require_no_templates)
        .map_err(|error| Code::UnsupportedSignature.because(refusal!("{}: {error}", name())))
}

/// A C++ class with a destructor travels by address, which its encoding does not show. Of those,
/// only the templates, such as `std::shared_ptr`, can be told from C structs.
fn require_no_templates(signature: &'static Signature) -> Result<&'static Signature, Error> {
    let Signature { types, plan, .. } = signature;
    let is_result_unsure = types.result.has_template && !plan.returns_in_memory();
    if is_result_unsure || types.arguments.iter().any(|argument| argument.has_template) {
        refuse!("an encoding does not tell how a C++ template's instance is passed by value");
    }
    Ok(signature)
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
