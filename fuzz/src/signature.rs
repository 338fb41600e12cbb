//! Any string is refused as a signature with a reason, or makes an invocation that keeps its
//! arguments apart, copies exactly their sizes, and can be called.

use std::ffi::CString;

use objrt::capi::*;
use objrt::encoding::{self, Kind};

/// A call with more than this in values might overflow the stack, as it would in C.
const MOST_BYTES: usize = 1 << 14;

extern "C-unwind" fn do_nothing() {}

fn filling(index: u32) -> u8 {
    (index % 255 + 1) as u8
}

pub fn check(input: &[u8]) {
    let Ok(text) = CString::new(input) else { return };
    // SAFETY: every buffer has the size of its type, and no value is used as a pointer.
    unsafe {
        let signature = objrt_signatureWithTypes(Some(Text::borrow(&text)));
        if signature.is_none() {
            return assert!(objrt_lastError().is_some());
        }
        let method = encoding::parse_method(input).expect("a signature has a good encoding");
        assert_eq!(objrt_signatureGetArgumentCount(signature) as usize, method.arguments.len());
        assert_eq!(objrt_signatureGetReturnLength(signature), method.result.ty.size);
        if objrt_signatureGetFrameLength(signature).max(method.result.ty.size) > MOST_BYTES {
            return;
        }
        let invocation = objrt_invocationCreate(signature);
        if invocation.is_none() {
            return;
        }
        for (index, argument) in (0..).zip(&method.arguments) {
            let types = objrt_signatureGetArgumentType(signature, index).unwrap();
            assert_eq!(types.bytes(), &input[argument.span.clone()]);
            let value = vec![filling(index); argument.ty.size];
            assert_eq!(objrt_invocationSetArgument(invocation, index, value.as_ptr().cast()), YES);
        }
        objrt_invocationInvokeUsingIMP(invocation, Some(do_nothing));
        for (index, argument) in (0..).zip(&method.arguments) {
            let mut value = vec![0u8; argument.ty.size];
            objrt_invocationGetArgument(invocation, index, value.as_mut_ptr().cast());
            // Padding need not be kept.
            if argument.ty.is_pointer() || matches!(argument.ty.kind, Kind::Integer { .. }) {
                assert!(value.iter().all(|&byte| byte == filling(index)));
            }
        }
        let mut result = vec![0u8; method.result.ty.size];
        objrt_invocationGetReturnValue(invocation, result.as_mut_ptr().cast());
        objc_release(invocation);
    }
}
