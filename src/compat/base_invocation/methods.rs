//! Makes the methods of Base's `NSInvocation` work on the runtime's state, in an object that has it.
//!
//! They are not overridden. Each method's IMP is replaced as Base loads, by one that chooses between
//! Base's code and the runtime's. So what a program later swizzles or hooks applies to both.

use std::ffi::CStr;
use std::mem;
use std::sync::OnceLock;

use super::plain::Plain;
use super::wrapper;
use crate::abi::{Bool, Class, Id, Imp, Object};
use crate::compat::original::Original;
use crate::dispatch::{self, Arguments, send};
use crate::exception::misuse;
use crate::invocation::{Invocation, Slot};
use crate::root::{self, Methods, methods};
use crate::selector::{Selector, known};
use crate::sys::Result;

/// The methods that touch Base's storage. The rest, such as `retainArguments`, call these.
const NAMES: [&CStr; 16] = [
    c"methodSignature",
    c"target",
    c"setTarget:",
    c"selector",
    c"setSelector:",
    c"getArgument:atIndex:",
    c"setArgument:atIndex:",
    c"getReturnValue:",
    c"setReturnValue:",
    c"argumentsRetained",
    c"targetRetained",
    c"retainArgumentsIncludingTarget:",
    c"invoke",
    c"invokeWithTarget:",
    c"description",
    c"encodeWithCoder:",
];

static BASES: [Original; NAMES.len()] = [const { Original::new() }; _];
static OURS: OnceLock<[Option<Imp>; NAMES.len()]> = OnceLock::new();

/// Each of those methods has at most two arguments and a result, all in integer registers.
type InWords = unsafe extern "C-unwind" fn(Object, usize, usize, usize) -> usize;

/// # Safety
/// This must be a call of the method of that index.
unsafe extern "C-unwind" fn choose<const INDEX: usize>(
    this: Object,
    name: usize,
    a: usize,
    b: usize,
) -> usize {
    let ours = wrapper::state(this).and_then(|_| OURS.wait()[INDEX]);
    let imp = ours.unwrap_or_else(|| BASES[INDEX].imp());
    // SAFETY: the registers go on as they came, to an IMP of the same method.
    unsafe { mem::transmute::<Imp, InWords>(imp)(this, name, a, b) }
}

macro_rules! choosers {
    ($($index:literal)+) => { [$(choose::<$index>),+] };
}

const CHOOSERS: [InWords; NAMES.len()] = choosers!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);

fn built_in(name: &CStr) -> Option<Imp> {
    Some(root::INVOCATION.iter().find(|it| it.name == name)?.imp())
}

/// Takes Base's concrete class, as it loads.
pub fn adapt(class: Class) {
    let is_ours = |name| OWN.iter().find(|it| it.name == name).map(|it| it.imp());
    OURS.get_or_init(|| NAMES.map(|name| is_ours(name).or_else(|| built_in(name))));
    let has = |class: Class, name| class.read_methods(|all| all.find(Selector::named(name)));
    let Some(initializer) = has(class, c"initWithMethodSignature:") else { return };
    if wrapper::learn(class, initializer.imp()).is_none() {
        return;
    }
    for ((name, chooser), original) in NAMES.into_iter().zip(CHOOSERS).zip(&BASES) {
        if let Some(owner) = class.ancestry().take(2).find(|&it| has(it, name).is_some()) {
            // SAFETY: a send calls it with the method's own arguments.
            original.replace_own(owner, name, unsafe { mem::transmute::<InWords, Imp>(chooser) });
        }
    }
}

fn with<T: Default>(this: Object, work: impl FnOnce(&Invocation) -> Result<T>) -> T {
    Invocation::from_object(&this).and_then(work).map_err(misuse).unwrap_or_default()
}

/// What a message to nil does.
fn give_zero(invocation: &Invocation) -> Result<()> {
    let zeros = vec![0; invocation.signature.result.size];
    // SAFETY: the bytes are as many as the result has, and zero is a value of every type.
    unsafe { invocation.set(Slot::Result, zeros.as_ptr()) }
}

/// Sends a message that reads Base's storage to a copy which has that.
///
/// # Safety
/// The method must take these arguments and return an `R`.
unsafe fn send_to_copy<R: Default>(
    this: Object,
    name: &'static CStr,
    arguments: impl Arguments,
) -> R {
    // SAFETY: the method takes these arguments and returns an `R`.
    with(this, |it| Ok(unsafe { send(Plain::copy_of(it)?, Selector::named(name), arguments) }))
}

/// Where Base's methods differ from those of the built-in class.
static OWN: Methods = methods! {
    fn c"targetRetained"(this) -> Bool { with(this, |it| Ok(it.retains_target().into())) }
    fn c"retainArgumentsIncludingTarget:"(this, includes_target: Bool) {
        with(this, |it| {
            if includes_target != 0 { it.retain_arguments() } else { it.retain_all_but_target() }
            Ok(())
        })
    }
    fn c"invoke"(this) {
        let target = with(this, |it| Ok(it.target()));
        // SAFETY: the method takes an object and returns nothing.
        unsafe { send(this, known::INVOKE_WITH_TARGET, (target,)) }
    }
    fn c"invokeWithTarget:"(this, target: Id) {
        let Some(receiver) = target else { return with(this, give_zero) };
        // SAFETY: `sendsToSuper` returns a BOOL. The invocation has the method's signature.
        with(this, |it| unsafe {
            let goes_to_super = send::<Bool>(this, known::SENDS_TO_SUPER, ()) != 0;
            match receiver.class().superclass().filter(|_| goes_to_super) {
                Some(superclass) => it.set_target(target).and_then(|()| it.invoke_super(superclass)),
                None => it.invoke_with_target(target),
            }
        })
    }
    fn c"description"(this) -> Id {
        let text = with(this, |it| {
            let name = it.selector().map_or("nil".into(), |it| it.canonical().name().to_string());
            let target = it.target().map_or("nil".into(), |it| it.class().visible().to_string());
            Ok(format!("<{} {this:p} selector: {name} target: {target}>", this.class()))
        });
        root::string::autoreleased(text)
    }
    fn c"encodeWithCoder:"(this, coder: Id) {
        // SAFETY: the method takes an object and returns nothing.
        unsafe { send_to_copy(this, c"encodeWithCoder:", (coder,)) }
    }
};

/// The subclass's own methods.
pub static OVERRIDES: Methods = methods! {
    // An archive then names a class that every process has, and a new instance is a plain one.
    fn c"class"(_) -> Option<Class> { Some(wrapper::base()?.class) }
    // It does not go on to `super`, where a hook on every `dealloc` might ask for an invocation.
    fn c"dealloc"(this) {
        // SAFETY: `dealloc` is the last message to an object, and takes and returns nothing.
        unsafe {
            if wrapper::state(this).is_some() {
                wrapper::dispose(this);
            } else if let Some(imp) = wrapper::base().and_then(|it| dispatch::implementation(it.class, known::DEALLOC)) {
                ().call(imp, this, known::DEALLOC)
            }
        }
    }
    // Base has this one in a category, which is attached after its class has loaded.
    fn c"encodeWithDistantCoder:passPointers:"(this, coder: Id, passes: Bool) -> Bool {
        // SAFETY: the method takes these arguments and returns a BOOL.
        unsafe { send_to_copy(this, c"encodeWithDistantCoder:passPointers:", (coder, passes)) }
    }
};
