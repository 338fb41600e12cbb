//! Makes every invocation that Base is asked for one of the runtime's, and has every signature read
//! by the runtime's parser. Base's own know fewer types, retain results, and do not copy blocks.

use std::ffi::{CStr, c_void};
use std::ptr;

use crate::abi::{Bool, Class, Id, Object, Text};
use crate::arch::Scratch;
use crate::compat::base_invocation::{self, signature};
use crate::compat::original::Original;
use crate::dispatch::send;
use crate::encoding::Kind;
use crate::exception::{INVALID_ARGUMENT, raise};
use crate::invocation::{Invocation, Maker, Signature, Slot};
use crate::memory::{self, Strong};
use crate::root::{self, Methods, methods};
use crate::selector::Selector;
use crate::sys::{Result, refuse};

static INITIALIZER: Original = Original::new();

static ADAPTERS: Methods = methods! {
    fn c"initWithMethodSignature:"(this, signature: Id) -> Id {
        let Some(signature) = signature.filter(|_| base_invocation::is_concrete(this.class())) else {
            // SAFETY: the method takes an object and returns one.
            return unsafe { INITIALIZER.call(this, (signature,)) };
        };
        // SAFETY: Base has just allocated the receiver, which an initializer owns.
        unsafe { base_invocation::free_blank(this) };
        let made = Signature::read(signature).and_then(|(it, _)| Invocation::create(it, Maker::Foundation));
        Some(or_raise(made).0.into_raw())
    }
    // Base's would decode into storage that the new invocation does not have.
    fn c"initWithCoder:"(this, coder: Id) -> Id {
        // SAFETY: an initializer owns its receiver.
        unsafe { memory::release(this) };
        Some(or_raise(decode(coder?)).into_raw())
    }
    fn c"signatureWithObjCTypes:"(_, types: Option<Text>) -> Id {
        Some(or_raise(signature::with_types(types.filter(|it| !it.bytes().is_empty())?)))
    }
};

fn or_raise<T>(outcome: Result<T>) -> T {
    outcome.unwrap_or_else(|reason| raise(INVALID_ARGUMENT, reason))
}

/// # Safety
/// `value` must have room for that type.
unsafe fn decode_value<T>(coder: Object, encoding: &CStr, value: *mut T) {
    let name = Selector::named(c"decodeValueOfObjCType:at:");
    // SAFETY: the method takes an encoding, and the address of a value of that type.
    unsafe { send(coder, name, (encoding.as_ptr(), value)) }
}

/// Base encodes the types, each argument, and then whether a result follows. A coder gives up each
/// object and C string that it decodes.
fn decode(coder: Object) -> Result<Strong> {
    let mut types: Option<Text> = None;
    // SAFETY: the variable is a C string. It is the runtime's to free, once it has been parsed.
    let signature = unsafe {
        decode_value(coder, c"*", &raw mut types);
        let Some(types) = types else { refuse!("the archive of an invocation has no types") };
        let signature = Signature::intern(types);
        libc::free(types.as_ptr().cast_mut().cast());
        signature?.require_method()?
    };
    let (object, invocation) = Invocation::create(signature, Maker::Foundation)?;
    // SAFETY: the state lives as long as the object.
    let invocation = unsafe { invocation.as_ref() };
    invocation.retain_arguments();

    let arguments = signature.arguments.iter().zip(&signature.types.arguments).enumerate();
    let arguments = arguments.map(|(index, types)| (Slot::Argument(index), types));
    let result = (Slot::Result, (&signature.result, &signature.types.result));
    for (slot, (field, parameter)) in arguments.chain([result]) {
        let (mut value, mut is_there) = (Scratch::new(field.size), Bool::from(field.size > 0));
        // SAFETY: `value` has room for the slot's type, and then holds what its kind says.
        unsafe {
            if matches!(slot, Slot::Result) && is_there != 0 {
                decode_value(coder, c"C", &raw mut is_there);
            }
            if is_there == 0 {
                continue;
            }
            let qualifiers =
                field.encoding.to_bytes().iter().take_while(|it| b"rnNoORV".contains(it));
            decode_value(coder, &field.encoding.as_c_str()[qualifiers.count()..], value.as_ptr());
            invocation.set(slot, value.as_ptr())?;
            match parameter.ty.kind {
                Kind::Object => {
                    drop(ptr::read(value.as_ptr().cast::<Id>()).map(|it| Strong::adopt(it)))
                }
                Kind::CString => libc::free(*value.as_ptr().cast::<*mut c_void>()),
                _ => {}
            }
        }
    }
    Ok(object)
}

/// Takes Base's concrete class of invocations.
pub fn adapt(invocations: Class) {
    let (Some(family), Some(signatures)) = (invocations.superclass(), signature::class()) else {
        return;
    };
    root::add_methods(signatures, &[root::SIGNATURE]);
    signature::accept_any_type();
    INITIALIZER.replace(Some(invocations), &ADAPTERS[0]);
    Original::new().replace(Some(family), &ADAPTERS[1]);
    Original::new().replace(Some(signatures.metaclass()), &ADAPTERS[2]);
}
