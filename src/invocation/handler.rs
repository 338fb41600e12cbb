//! IMPs of any type that give their call to one function, as an invocation.

use std::ffi::c_void;
use std::ptr;

use super::{Invocation, Maker, Signature};
use crate::abi::{Id, Imp};
use crate::arch::{self, Exit, Frame, FrameHandler};
use crate::sys::{Result, fatal, trampoline};

pub type InvocationHandler = unsafe extern "C-unwind" fn(Id, *mut c_void);

#[repr(C)]
struct Implementation {
    /// First, where the stub looks for it.
    enter: FrameHandler,
    signature: &'static Signature,
    handler: InvocationHandler,
    context: *mut c_void,
}

/// The IMP is never freed.
pub fn implement_with_handler(
    signature: &'static Signature,
    handler: InvocationHandler,
    context: *mut c_void,
) -> Result<Imp> {
    let implementation =
        Box::new(Implementation { enter: FrameHandler(enter), signature, handler, context });
    let imp = trampoline::allocate(arch::handler_stub, ptr::from_ref(&*implementation))?;
    Box::leak(implementation);
    Ok(imp)
}

/// # Safety
/// `start` must be that of an [`Implementation`], and `frame` must hold a call of its signature.
unsafe extern "C-unwind" fn enter(frame: &mut Frame, start: *const FrameHandler) -> Exit {
    // SAFETY: an implementation is never freed.
    let &Implementation { signature, handler, context, .. } = unsafe { &*start.cast() };
    let (object, invocation) =
        Invocation::create(signature, Maker::Runtime).unwrap_or_else(|error| fatal(error));
    // SAFETY: the invocation has the signature of the frame's call, and `let_go` is its last use.
    // The program gave this handler with this context.
    unsafe {
        let invocation = invocation.as_ref();
        invocation.load_arguments(frame);
        handler(Some(object.get()), context);
        invocation.store_result(frame);
    }
    Invocation::let_go(object);
    frame.finish(&signature.plan)
}
