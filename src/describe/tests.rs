//! Any bytes, as any type, give bounded text that is safe for a terminal.

use std::ffi::CString;
use std::mem::MaybeUninit;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{fill, write_value};
use crate::abi::Text;

fn describe(types: &str, value: &[u8]) -> String {
    let types = CString::new(types).unwrap();
    // SAFETY: the string outlives the call.
    let types = unsafe { Text::borrow(&types) };
    let address = value.as_ptr().expose_provenance();
    let mut buffer = vec![MaybeUninit::new(0); 1 << 14];
    let length = fill(&mut buffer, |draft| write_value(draft, Some(types), address));
    // SAFETY: the buffer began as zeros.
    String::from_utf8(unsafe { buffer[..length].assume_init_ref() }.to_vec()).unwrap()
}

fn well_formed_type() -> impl Strategy<Value = String> {
    "[cCsSiIqQtTBfdD @#:*]|\\^v|@\\?|j[fdDi]".prop_recursive(4, 64, 20, |inner| {
        let members = || prop::collection::vec(inner.clone(), 0..20).prop_map(|it| it.concat());
        prop_oneof![
            members().prop_map(|members| format!("{{S={members}}}")),
            members().prop_map(|members| format!("(U={members})")),
            (0..40, inner.clone()).prop_map(|(count, element)| format!("[{count}{element}]")),
            inner.clone().prop_map(|value| format!("A{value}")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn text_is_short_and_printable(
        types in prop_oneof![well_formed_type(), "[\\[\\]{}()=^@#:*Abjv?!,0-9ciqdD\"]{0,24}"],
        value in prop::collection::vec(any::<u8>(), 1..600),
    ) {
        let text = describe(&types, &value);
        prop_assert!(text.len() < 8192 && !text.contains(char::is_control), "{text}");
    }

    #[test]
    fn any_c_string_is_escaped(mut bytes in prop::collection::vec(1..=u8::MAX, 0..100)) {
        bytes.push(0);
        let text = describe("*", &bytes.as_ptr().expose_provenance().to_ne_bytes());
        prop_assert!(text.starts_with('"') && !text.contains(char::is_control), "{text}");
        prop_assert_eq!(text.ends_with("..."), bytes.len() > 65);
    }

    #[test]
    fn numbers_read_back(integer: i128, float: f64) {
        prop_assert_eq!(describe("t", &integer.to_ne_bytes()).parse(), Ok(integer));
        prop_assert_eq!(describe("s", &integer.to_ne_bytes()).parse(), Ok(integer as i16));
        prop_assert_eq!(describe("d", &float.to_ne_bytes()).parse(), Ok(float));
    }
}
