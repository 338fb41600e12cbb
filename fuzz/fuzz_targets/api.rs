#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| objrt_fuzz::api::check(input));
