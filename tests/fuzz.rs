//! The fuzz targets on seeded inputs: the quick form of `make fuzz`.

#[path = "../fuzz/src/lib.rs"]
mod targets;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Pieces of the fuzzer's dictionary, and single characters.
fn fragments() -> impl Strategy<Value = Vec<u8>> {
    let words = include_str!("../fuzz/encodings.dict").lines();
    let words = words.map(|word| word.trim_matches('"').replace(r"\x22", "\""));
    let letters = "cCsiqtfdDBv@#:*^?rV}})]>0,\"".chars().map(String::from);
    vec(select(words.chain(letters).collect::<Vec<_>>()), 0..8).prop_map(|all| all.concat().into())
}

fn holds(check: fn(&[u8]), cases: u32, inputs: impl Strategy<Value = Vec<u8>>) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        // A failure leaves classes behind, so a smaller input would fail for another reason.
        max_shrink_iters: 0,
        ..Config::default()
    };
    let test = |input: Vec<u8>| {
        check(&input);
        Ok(())
    };
    TestRunner::new(config).run(&inputs, test).unwrap();
}

#[test]
fn encodings() {
    holds(targets::encoding::check, 20_000, fragments());
}

#[test]
fn signatures() {
    let methods = (fragments(), fragments()).prop_map(|(a, b)| [a, b"@:".into(), b].concat());
    holds(targets::signature::check, 30_000, methods);
}

#[test]
fn property_attributes() {
    holds(targets::property::check, 5_000, fragments());
}

#[test]
fn sequences_of_calls() {
    holds(targets::api::check, 500, vec(any::<u8>(), 0..1500));
}
