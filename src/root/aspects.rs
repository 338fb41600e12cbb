//! The interface of the Aspects library: `aspect_hookSelector:withOptions:usingBlock:error:`, and
//! the classes behind its two protocols.

use super::define::{Definition, Methods, add_missing_methods, methods};
use super::string::to_c_string;
use super::{boxing, error};
use crate::abi::{Bool, Class, Id, Object, Sel};
use crate::block::Block;
use crate::hook::{self, ASPECT_INFO, Call, Info, Refusal, Request, Target};
use crate::invocation::Slot;
use crate::memory::{Native, Payload, Strong};
use crate::model::built_in_class;
use crate::sys::{OrRecord, Result, refusal};

struct Token(u64);

impl Payload for Token {
    fn class() -> Class {
        ASPECT_TOKEN.class()
    }
}

built_in_class!(ASPECT_TOKEN, "ObjrtAspectToken", size_of::<Native<Token>>());

pub static CLASSES: [Definition; 2] = [
    Definition {
        instance_methods: &[TOKEN, TOKEN_EXTRAS],
        protocols: &[c"AspectToken"],
        ..Definition::of(&ASPECT_TOKEN)
    },
    Definition {
        instance_methods: &[INFO, INFO_EXTRAS, INFO_DESTRUCTOR],
        protocols: &[c"AspectInfo"],
        ..Definition::of(&ASPECT_INFO)
    },
];

fn install(request: Request, block: Option<Block>, error: *mut Id) -> Id {
    match request.with_block(block) {
        Ok(token) => Native::create(Token(token)).or_record()?.autorelease(),
        Err(refusal) => {
            refusal.reason.record();
            // SAFETY: the `error:` argument is NULL or the address of a variable.
            let error = unsafe { error.as_mut() }?;
            let (code, reason) = (refusal.code as isize, to_c_string(&*refusal.reason.0));
            *error = error::autoreleased(c"AspectErrorDomain", code, &reason);
            None
        }
    }
}

/// Gives a Foundation's root class the method that hooks, on both sides, unless it has its own.
/// Comes before the class has been sent a message.
pub fn add_hook_methods(root: Class) {
    add_missing_methods(root, HOOK_OBJECT);
    add_missing_methods(root.metaclass(), HOOK_CLASS);
}

/// The arguments after `_cmd`, as the Aspects library boxes them.
fn boxed_arguments(call: &Call) -> Result<Strong> {
    let signature = call.signature();
    let mut elements = Vec::new();
    for (index, field) in signature.arguments.iter().enumerate().skip(2) {
        let mut value = vec![0u128; field.size.div_ceil(size_of::<u128>()).max(1)];
        // SAFETY: the zeroed buffer has room for the argument, whose type this is.
        elements.push(unsafe {
            call.get(Slot::Argument(index), value.as_mut_ptr().cast())?;
            boxing::boxed(&signature.types.arguments[index].ty, &field.encoding, &value)?
        });
    }
    // SAFETY: the caller of `new_array` owns the array.
    let array = boxing::new_array(&elements).map(|array| unsafe { Strong::adopt(array) });
    array.ok_or_else(|| refusal!("the arguments cannot be boxed without a Foundation"))
}

pub static HOOK_OBJECT: Methods = methods! {
    fn c"aspect_hookSelector:withOptions:usingBlock:error:"(
        this, selector: Option<Sel>, options: usize, block: Option<Block>, error: *mut Id
    ) -> Id {
        install(Request { target: Some(Target::Object(this)), selector, options }, block, error)
    }
};

pub static HOOK_CLASS: Methods = methods! {
    fn c"aspect_hookSelector:withOptions:usingBlock:error:"(
        this, selector: Option<Sel>, options: usize, block: Option<Block>, error: *mut Id
    ) -> Id {
        install(Request { target: this.as_class().map(Target::Class), selector, options }, block, error)
    }
};

fn with_token(
    object: Object,
    change: impl FnOnce(u64) -> std::result::Result<(), Refusal>,
) -> Bool {
    let token = Native::<Token>::get(&object).map_or(0, |token| token.0);
    change(token).map_err(|refusal| refusal.reason).or_record().is_some().into()
}

pub static TOKEN: Methods = methods! {
    fn c"remove"(this) -> Bool { with_token(this, hook::remove) }
};

// These two are optional in their protocols, which programs may have adopted.
pub static TOKEN_EXTRAS: Methods = methods! {
    fn c"setEnabled:"(this, is_enabled: Bool) -> Bool {
        with_token(this, |token| hook::set_enabled(token, is_enabled != 0))
    }
};

pub static INFO_EXTRAS: Methods = methods! {
    fn c"exception"(this) -> Id { Native::<Info>::get(&this)?.call()?.exception() }
    fn c"methodClass"(this) -> Option<Class> { Native::<Info>::get(&this)?.call()?.method_class() }
};

pub static INFO: Methods = methods! {
    fn c"instance"(this) -> Id { Native::<Info>::get(&this)?.instance() }
    fn c"arguments"(this) -> Id {
        let info = Native::<Info>::get(&this)?;
        let call = info.call().ok_or_else(|| refusal!("the arguments are gone once the hook has returned"));
        call.and_then(boxed_arguments).or_record().map(|array| info.add_temporary(array))
    }
    fn c"originalInvocation"(this) -> Id { Native::<Info>::get(&this)?.invocation() }
};

/// It does not go on to `super`, where a hook on every `dealloc` would need another info.
static INFO_DESTRUCTOR: Methods = methods! {
    fn c"dealloc"(this) {
        // SAFETY: `dealloc` is the last message to an object.
        unsafe { Native::<Info>::dispose(this) }
    }
};
