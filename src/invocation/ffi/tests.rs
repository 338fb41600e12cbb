//! The cases that libffi gets wrong on its own. `c-tests/signatures` covers the rest.

use std::mem::transmute;
use std::panic;

use super::*;
use crate::encoding::parse_method;

/// Calls `function` and gives the first word of the result.
///
/// # Safety
/// `types` describes `function` and `arguments`, and the result is a word.
unsafe fn call(types: &str, function: *const (), arguments: &[*const ()]) -> u64 {
    let types = parse_method(types.as_bytes()).unwrap();
    let parameters: Vec<_> = types.arguments.iter().map(|argument| &argument.ty).collect();
    let plan = arch::plan(&types.result.ty, &parameters).unwrap();
    let description = Description::new(&types, &plan).unwrap();
    let mut arguments: Vec<_> = arguments.iter().map(|value| value.cast_mut().cast()).collect();
    let mut result = 0u128;
    // SAFETY: the description was made from the caller's `types`, and `result` has 16 aligned
    // bytes.
    unsafe {
        let function = transmute::<*const (), unsafe extern "C-unwind" fn()>(function);
        description.call(function, &mut arguments, (&raw mut result).cast());
    }
    result as u64
}

fn address<T>(value: &T) -> *const () {
    ptr::from_ref(value).cast()
}

#[test]
fn unions_empty_structs_and_wide_integers_arrive() {
    #[repr(C)]
    union Mixed {
        real: f64,
        whole: u64,
    }
    extern "C" fn sum(mixed: Mixed, wide: u128, real: f64) -> u64 {
        // SAFETY: both members fill the union.
        unsafe { mixed.whole + (wide >> 64) as u64 + wide as u64 + real as u64 }
    }
    let (mixed, wide) = (Mixed { whole: 1 }, 20u128 << 64 | 300);
    let arguments = [address(&mixed), address(&()), address(&wide), address(&4000f64)];
    // SAFETY: an empty struct takes no register, so the types match.
    assert_eq!(unsafe { call("Q(U=dQ){E=}{W=T}d", sum as _, &arguments) }, 4321);
}

#[test]
fn many_large_arguments_arrive_as_copies() {
    #[repr(C)]
    struct L([u64; 3]);
    #[rustfmt::skip]
    extern "C" fn sum(mut a: L, b: L, c: L, d: L, e: L, f: L, g: L, h: L, i: L, j: L) -> u64 {
        // SAFETY: the pointer is to a local variable. The write is volatile so that it is made in
        // place.
        unsafe { (&raw mut a.0[0]).write_volatile(1000) };
        [a, b, c, d, e, f, g, h, i, j].iter().flat_map(|large| large.0).sum()
    }
    let large = L([1, 2, 3]);
    let types = format!("Q{}", "{L=[3Q]}".repeat(10));
    // SAFETY: `sum` takes ten `L`s and returns a word, as `types` says.
    assert_eq!(unsafe { call(&types, sum as _, &[address(&large); 10]) }, 1059);
    assert_eq!(large.0, [1, 2, 3]);
}

#[test]
fn a_variadic_callee_finds_its_doubles() {
    let mut text = [0u8; 8];
    let (buffer, format) = (text.as_mut_ptr(), c"%.1f".as_ptr());
    let arguments = [address(&buffer), address(&8usize), address(&format), address(&2.5f64)];
    // SAFETY: the types match the format.
    assert_eq!(unsafe { call("i*Q*d", libc::snprintf as _, &arguments) }, 3);
    assert_eq!(&text[..3], b"2.5");
}

#[test]
fn unwinding_passes_through() {
    extern "C-unwind" fn throw() -> u64 {
        panic::resume_unwind(Box::new(()))
    }
    // SAFETY: `throw` takes nothing and returns a word, as "Q" says.
    assert!(panic::catch_unwind(|| unsafe { call("Q", throw as _, &[]) }).is_err());
}
