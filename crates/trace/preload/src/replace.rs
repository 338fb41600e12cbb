//! `--return`: methods that give the user's value, and do not run.

use std::collections::BTreeSet;
use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use objrt_trace_session::{Escaped, Filter, Kind, Value};

use crate::runtime::*;
use crate::selection::Rule;
use crate::startup::Tracer;
use crate::thread::{SavedErrno, untraced};
use crate::{events, heap};

pub struct Replacement {
    rule: &'static Rule,
    value: &'static Value,
    /// The object for a text, made at its first use and never released.
    string: AtomicUsize,
}

/// The first letter of an encoding that is no qualifier, and the one after it.
fn codes(encoding: &[u8]) -> (u8, Option<u8>) {
    let mut rest = encoding.iter().copied().skip_while(|code| b"rnNoORV".contains(code));
    (rest.next().unwrap_or(b'?'), rest.next())
}

fn integer(text: &str, code: u8) -> Option<u128> {
    let number =
        text.strip_prefix("0x").map_or(text.parse(), |it| i128::from_str_radix(it, 16)).ok()?;
    let bits = match code.to_ascii_lowercase() {
        b'b' => 1,
        b'c' => 8,
        b's' => 16,
        b'i' | b'l' => 32,
        _ => 64,
    };
    let least = if code.is_ascii_lowercase() { -1 << (bits - 1) } else { 0 };
    (least..least + (1 << bits)).contains(&number).then_some(number as u128)
}

fn real(text: &str, code: u8) -> Option<u128> {
    let number = text.parse::<f64>().ok().or_else(|| Some(integer(text, b'Q')? as f64))?;
    match code {
        b'f' if number.is_finite() && (number as f32).is_infinite() => return None,
        b'f' => return Some((number as f32).to_bits().into()),
        b'd' => return Some(number.to_bits().into()),
        _ => {}
    }
    // Rust has no `long double`. With no decimal point, the C library reads this in any locale.
    let digits = format!("{number:.17e}").replace('.', "");
    let (digits, exponent) = digits.split_once('e')?;
    let text = CString::new(format!("{digits}e{}", exponent.parse::<i32>().ok()? - 17)).ok()?;
    let mut bytes = 0u128;
    // SAFETY: both texts are C strings, and the result has room for a `long double`.
    (unsafe { libc::sscanf(text.as_ptr(), c"%Lf".as_ptr(), &raw mut bytes) } == 1).then_some(bytes)
}

/// The bytes of the value as a result of that type, with zero for a text. Nothing if it does not fit.
fn convert(value: &Value, encoding: &[u8]) -> Option<u128> {
    match (value, codes(encoding)) {
        (Value::Number(text), (code, _)) if b"BcCsSiIlLqQ".contains(&code) => integer(text, code),
        (Value::Number(text), (code @ (b'f' | b'd' | b'D'), _)) => real(text, code),
        (&Value::Truth(truth), (b'B' | b'c' | b'C', _)) => Some(truth.into()),
        (Value::Nil, (b'@' | b'#' | b':' | b'*' | b'^', _)) => Some(0),
        (Value::Text(_), (b'@', next)) if next != Some(b'?') => Some(0),
        _ => None,
    }
}

impl Replacement {
    /// Reports a method that the value does not suit.
    fn suits(&self, tracer: &Tracer, (owner, method): (Class, Method)) -> bool {
        let types = method.types();
        if convert(self.value, types.to_bytes()).is_some() {
            return true;
        }
        let name = method_name(owner, method.selector());
        // SAFETY: the types are a C string, and `text_of` gives a buffer of that size.
        let result = text_of(|to, size| unsafe {
            objrt_describeType(types.as_ptr(), ptr::null(), to, size)
        });
        let text = format!(
            "--return: {} returns {result}, which cannot be {}",
            Escaped(&name),
            self.value
        );
        events::report(tracer, Kind::Complaint, b"", &text);
        tracer.session.seen.fault.store(true, Relaxed);
        false
    }

    /// Its address, or zero if there is no `NSString` to make it.
    fn string(&self, text: &str) -> usize {
        if self.string.load(Acquire) == 0 {
            let (_errno, text) = (SavedErrno::new(), CString::new(text).unwrap_or_default());
            // SAFETY: the method takes a C string and returns an object.
            let make = || unsafe {
                let class = objc_lookUpClass(c"NSString".as_ptr()).map(Class::id);
                let string = objc_retain(send(class, c"stringWithUTF8String:", text.as_ptr()));
                let address = string.map_or(0, Id::address);
                heap::show_to_leak_checker(address);
                let _ = self.string.compare_exchange(0, address, AcqRel, Acquire);
            };
            untraced(|| in_pool(make));
        }
        self.string.load(Acquire)
    }
}

/// Replaces nothing, and gives false, if a value does not suit a method.
pub fn install(tracer: &'static Tracer) -> bool {
    let rules = tracer.selection.rules(Filter::Return).zip(&tracer.settings.returns);
    let new = |(rule, value)| Replacement { rule, value, string: 0.into() };
    let (all, mut is_suited) = (tracer.replacements.get_or_init(|| rules.map(new).collect()), true);
    for replacement in all {
        Class::with_all(|classes| {
            let sides = classes.iter().flat_map(|&it| [it, it.metaclass()]);
            for method in BTreeSet::from_iter(sides.flat_map(|it| replacement.rule.methods_of(it)))
            {
                is_suited &= replacement.suits(tracer, method);
            }
        });
    }
    for replacement in all.iter().filter(|_| is_suited) {
        let context = ptr::from_ref(replacement).expose_provenance();
        // SAFETY: the handler gets the context that it expects.
        unsafe { hook_matching(&replacement.rule.text, AspectPositionInstead, replace, context) };
    }
    is_suited
}

/// Follows new classes, or a class's new method. One that the value does not suit is reported, and
/// runs as it is.
pub fn follow(tracer: &'static Tracer, classes: &[Class], added: Option<Method>) {
    for replacement in tracer.replacements.get().into_iter().flatten() {
        let methods = classes.iter().flat_map(|&class| replacement.rule.methods_of(class));
        let new = methods.filter(|&(_, method)| added.is_none_or(|it| it == method));
        for method in new {
            replacement.suits(tracer, method);
        }
    }
}

/// # Safety
/// Only the runtime may call this, as an instead handler whose context is a [`Replacement`].
unsafe extern "C-unwind" fn replace(info: Info, context: *mut c_void) {
    // SAFETY: the runtime passes a running call and our context. The bytes suit the result's type.
    unsafe {
        let (replacement, encoding) =
            (&*context.cast::<Replacement>(), bytes(aspect_getReturnType(info)));
        let Some(mut result) = convert(replacement.value, encoding) else {
            return aspect_invokeOriginal(info);
        };
        if let Value::Text(text) = replacement.value {
            result = replacement.string(text) as u128;
        }
        aspect_setReturnValue(info, ptr::from_ref(&result).cast());
    }
}
