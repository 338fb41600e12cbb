//! Optional methods that a class lacks: their types, and the zero methods that answer for them.

use std::ffi::c_void;
use std::sync::Arc;
use std::{mem, ptr};

use super::Call;
use super::forwarded::agreed_types;
use super::options::Options;
use super::record::{Action, Handler, Hook, Scope};
use crate::abi::{Bool, Class, Id, Imp, Sel, Text};
use crate::arch::{Exit, Frame, FrameHandler};
use crate::dispatch::send_if_implemented;
use crate::invocation::{Signature, Slot};
use crate::memory::SideData;
use crate::model::{self, Guarded, Locked, registry};
use crate::selector::{Selector, known};
use crate::sys::{HASHER, Map, fatal, trampoline};
use crate::{arch, foundation};

pub fn find_types(class: Class, selector: Selector) -> Option<Text> {
    foundation::current().forwarding.complete_typings();
    declared_types(&mut model::lock(), class, selector, true)
}

/// The types that a protocol of the class or of a superclass gives an optional method. Where the
/// compiler did not record those, and the caller has named this very selector, they are the types that
/// the name has elsewhere.
pub fn declared_types(
    lock: &mut Locked,
    class: Class,
    selector: Selector,
    is_named: bool,
) -> Option<Text> {
    let adopters = || class.ancestry().filter(|it| it.is_meta() == class.is_meta());
    adopters().find_map(|it| it.optional_method_types(lock, selector)).or_else(|| {
        let may_have_it = is_named && adopters().any(|it| it.has_unknown_optional_methods(lock));
        if may_have_it { agreed_types(selector) } else { None }
    })
}

#[repr(C)]
struct ZeroAnswer(FrameHandler, &'static Signature);

/// # Safety
/// `start` must be that of a [`ZeroAnswer`], and the frame must hold a call of its signature.
unsafe extern "C-unwind" fn answer_zero(frame: &mut Frame, start: *const FrameHandler) -> Exit {
    // SAFETY: an answer is never freed, and its plan is the call's.
    unsafe {
        let plan = &(*start.cast::<ZeroAnswer>()).1.plan;
        frame.zero_result(plan);
        frame.finish(plan)
    }
}

/// An IMP that does nothing and returns zero. It lives for ever.
pub fn zero_imp(lock: &mut Locked, signature: &'static Signature) -> Imp {
    /// By the address of the signature.
    static MADE: Guarded<Map<usize, Imp>> = Guarded::new(Map::with_hasher(HASHER));
    extern "C-unwind" fn zero_integers() -> u128 {
        0
    }
    if signature.is_register_only && signature.returns_integers {
        // SAFETY: the function reads no argument, and sets every register of such a result.
        return unsafe { mem::transmute::<extern "C-unwind" fn() -> u128, Imp>(zero_integers) };
    }
    *MADE.open(lock).entry(ptr::from_ref(signature).addr()).or_insert_with(|| {
        let context = Box::leak(Box::new(ZeroAnswer(FrameHandler(answer_zero), signature)));
        trampoline::allocate(arch::handler_stub, context).unwrap_or_else(|e| fatal(e))
    })
}

/// The hooks by which one object owns up to an optional method that its class does not have. They
/// share the token of the hook that they serve.
pub fn companions(lock: &mut Locked, served: &Hook) -> Vec<Arc<Hook>> {
    let object = match served.scope {
        Scope::Object(object, ..) if served.options.contains(Options::OPTIONAL_METHOD) => object,
        _ => return Vec::new(),
    };
    let questions: [(_, Handler); 2] =
        [(known::RESPONDS_TO_SELECTOR, say_it_responds), (known::METHOD_SIGNATURE, give_signature)];
    let companion = |(question, handler)| {
        let signature = Signature::intern(object.class().search(lock, question)?.types()).ok()?;
        let action = Action::Function { handler, context: ptr::null_mut(), release: None };
        Some(served.companion(Scope::Object(object, question, signature), action))
    };
    questions.into_iter().filter_map(companion).collect()
}

/// The signature of the optional method that the call asks about, if its receiver has a hook for it.
///
/// # Safety
/// The call's first argument must be a selector.
unsafe fn asked_about(call: &Call) -> Option<&'static Signature> {
    let mut name: Option<Sel> = None;
    // SAFETY: the argument is a selector.
    unsafe { call.get(Slot::Argument(2), ptr::from_mut(&mut name).cast()) }.ok()?;
    let object = call.instance()?;
    let chain = SideData::find(&object)?.hooks.chain(name?.canonical())?.hold()?;
    chain.zero_method().map(|(signature, _)| signature)
}

unsafe extern "C-unwind" fn say_it_responds(call: *mut Call, _: *mut c_void) {
    // SAFETY: this is a running call of `respondsToSelector:`, which takes a selector and returns a
    // BOOL.
    unsafe {
        if asked_about(&*call).is_some() {
            let _ = (*call).set(Slot::Result, ptr::from_ref::<Bool>(&1).cast());
        }
    }
}

unsafe extern "C-unwind" fn give_signature(call: *mut Call, _: *mut c_void) {
    // SAFETY: this is a running call of `methodSignatureForSelector:`, which takes a selector and
    // returns an object. `signatureWithObjCTypes:` takes a C string and returns an object.
    unsafe {
        let make = |signature: &Signature| {
            let class = registry::find(Text::new(c"NSMethodSignature"))?;
            let maker = Selector::named(c"signatureWithObjCTypes:");
            send_if_implemented::<Id>(class.into(), maker, (signature.text(),))?
        };
        if let Some(object) = asked_about(&*call).and_then(make) {
            let _ = (*call).set(Slot::Result, ptr::from_ref(&object).cast());
        }
    }
}
