//! Stand-ins: the symbols by which code of this ABI links to a class of another, or to a built-in
//! one. Each holds only a name. `objrt-cc` makes those of other libraries' classes.

use super::records::{Definition, Form, IvarStandIn, Sections};
use crate::abi::{Class, Text};
use crate::loader::symbols;
use crate::model::registry;
use crate::sys::{Lock, fatal};

/// Defines weak symbols in read-only data, so that a program which defines the class gets its own.
macro_rules! weak_data {
    ($($symbol:expr => $contents:expr),+; $($operand:tt)*) => {
        std::arch::global_asm!(
            ".pushsection .rodata",
            ".p2align 3",
            $(
                concat!(".weak \"", $symbol, "\""),
                concat!(".type \"", $symbol, "\", STT_OBJECT"),
                concat!("\"", $symbol, "\": ", $contents),
                concat!(".size \"", $symbol, "\", . - \"", $symbol, "\""),
            )+
            ".popsection",
            $($operand)*
        );
    };
}

macro_rules! stand_ins {
    ($($name:literal)+) => {$(
        weak_data!(
            concat!("OBJC_METACLASS_$_", $name) => ".quad {metaclass}",
            concat!("OBJC_CLASS_$_", $name) => concat!(".quad {class}; .asciz \"", $name, "\"");
            metaclass = const Definition::METACLASS_STAND_IN,
            class = const Definition::CLASS_STAND_IN,
        );
    )+};
}

stand_ins! {
    "NSAutoreleasePool" "NSConstantString" "NSError" "NSException" "NSInvocation"
    "NSMethodSignature" "NSObject" "NSProxy" "NSString" "Protocol"
}

weak_data!("OBJC_IVAR_$_NSObject.isa" => ".quad 0", "OBJC_IVAR_$_NSProxy.isa" => ".quad 0";);

/// The definitions that lost their symbols to the stand-ins above, since the runtime came before
/// their images in the link order.
struct Preempted(Vec<&'static Definition>);

// SAFETY: the records are in images that are never unloaded, and one image loads at a time.
unsafe impl Send for Preempted {}

static PREEMPTED: Lock<Preempted> = Lock::new(Preempted(Vec::new()));

/// The definition that an entry in the image's list of its classes means.
#[inline]
pub fn own_definition(
    listed: &'static Definition,
    sections: &Sections,
) -> Option<&'static Definition> {
    let Form::StandIn { name, .. } = listed.form() else { return Some(listed) };
    let address = symbols::defined_beside(sections, format_args!("OBJC_CLASS_$_{name}"))?;
    // SAFETY: a symbol of that name is a class, in an image that has been pinned.
    let own = unsafe { address.cast::<Definition>().as_ref() };
    PREEMPTED.lock().0.push(own);
    Some(own)
}

/// The class that a stand-in means. It may be yet to be linked.
pub fn find(name: Text) -> Option<Class> {
    let own = |it: &&'static Definition| it.compiled()?.class.get().filter(|it| it.name == name);
    let preempted = PREEMPTED.lock().0.iter().find_map(own);
    preempted.or_else(|| registry::find(name))
}

/// Gives false if the ivar's class is not ready.
pub fn bind_ivar(it: &IvarStandIn) -> bool {
    let Form::StandIn { name, .. } = it.class.form() else { return true };
    let Some(class) = registry::find(name) else { return false };
    let Some(ivar) = class.find_ivar(it.name) else {
        fatal(format_args!("class {class} lacks the ivar {}, which compiled code uses", it.name));
    };
    it.offset.set(ivar.offset);
    true
}
