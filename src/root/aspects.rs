//! The interface of the Aspects library: `aspect_hookSelector:withOptions:usingBlock:error:`, and
//! the classes behind its two protocols.

use super::define::Methods;
use super::{error, foundation};
use crate::abi::{Bool, Class, Id, Sel};
use crate::block::Block;
use crate::hook::{self, Info, Request, Target};
use crate::memory::{Native, Payload};
use crate::sys::{OrRecord, refusal};

struct Token(u64);

impl Payload for Token {
    fn class() -> Class {
        ASPECT_TOKEN.class()
    }
}

built_in!(ASPECT_TOKEN {
    name: c"ObjrtAspectToken",
    instance_size: size_of::<Native<Token>>(),
    instance_methods: &[TOKEN],
    protocols: &[c"AspectToken"],
});

built_in!(ASPECT_INFO {
    name: c"ObjrtAspectInfo",
    instance_size: size_of::<Native<Info>>(),
    instance_methods: &[
        INFO,
        methods! { fn c".cxx_destruct"(this) { Native::<Info>::clear(this) } }
    ],
    protocols: &[c"AspectInfo"],
});

fn install(request: Request, block: Option<Block>, error: *mut Id) -> Id {
    match request.with_block(block) {
        Ok(token) => Native::create(Token(token)).or_record()?.autorelease(),
        Err(refusal) => {
            refusal.reason.record();
            // SAFETY: the caller passes NULL or a variable.
            let error = unsafe { error.as_mut() }?;
            *error =
                error::autoreleased("AspectErrorDomain", refusal.code as isize, &refusal.reason.0);
            None
        }
    }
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

pub static TOKEN: Methods = methods! {
    fn c"remove"(this) -> Bool {
        let token = Native::<Token>::get(this).map_or(0, |token| token.0);
        hook::remove(token).map_err(|refusal| refusal.reason).or_record().is_some().into()
    }
};

pub static INFO: Methods = methods! {
    fn c"instance"(this) -> Id { Native::<Info>::get(this)?.instance() }
    fn c"arguments"(this) -> Id {
        let info = Native::<Info>::get(this)?;
        let call = info.call().ok_or_else(|| refusal!("the arguments are gone once the hook has returned"));
        call.and_then(foundation::arguments).or_record().map(|array| info.lend(array))
    }
    fn c"originalInvocation"(this) -> Id { Native::<Info>::get(this)?.invocation() }
};
