//! Sends messages from Rust.

use std::mem;

use super::lookup::find_method;
use crate::abi::{Imp, Object};
use crate::arch;
use crate::selector::Selector;

/// The arguments that follow `self` and `_cmd`.
pub trait Arguments {
    /// # Safety
    /// `imp` must take these arguments and return an `R`.
    unsafe fn call<R>(self, imp: Imp, receiver: Object, selector: Selector) -> R;
}

macro_rules! arguments {
    ($($name:ident: $type:ident),*) => {
        impl<$($type),*> Arguments for ($($type,)*) {
            #[inline]
            unsafe fn call<R>(self, imp: Imp, receiver: Object, selector: Selector) -> R {
                type Typed<R, $($type),*> = unsafe extern "C-unwind" fn(Object, Selector, $($type),*) -> R;
                let ($($name,)*) = self;
                // SAFETY: the IMP takes these arguments and returns an `R`.
                unsafe { mem::transmute::<Imp, Typed<R, $($type),*>>(imp)(receiver, selector, $($name),*) }
            }
        }
    };
}

arguments!();
arguments!(a: A);
arguments!(a: A, b: B);
arguments!(a: A, b: B, c: C);
arguments!(a: A, b: B, c: C, d: D);

/// # Safety
/// The method must take these arguments and return an `R`, in ordinary registers.
#[inline]
pub unsafe fn send<R>(receiver: Object, selector: Selector, arguments: impl Arguments) -> R {
    // SAFETY: `objc_msgSend` passes the arguments on to a method that has these types.
    unsafe { arguments.call(arch::objc_msgSend, receiver, selector) }
}

/// Sends the message only if the receiver has a method for it, so that nothing is forwarded or raised.
///
/// # Safety
/// Any such method must take these arguments and return an `R`, in ordinary registers.
#[inline]
pub unsafe fn send_if_implemented<R>(
    receiver: Object,
    selector: Selector,
    arguments: impl Arguments,
) -> Option<R> {
    find_method(receiver.class(), selector)?;
    // SAFETY: the method has these types.
    Some(unsafe { send(receiver, selector, arguments) })
}
