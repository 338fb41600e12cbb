//! Writes a C file of random signatures, to be linked with `c-tests/signatures/driver.c`.
//!
//! It shares no code with the runtime, so that the C compiler alone says what is right.

mod record;
mod scalars;
mod signature;
mod types;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use fastrand::Rng;

use signature::Signature;
use types::Catalogue;

/// Writes C functions of random signatures to standard output.
#[derive(Parser)]
struct Options {
    /// The same seed gives the same file.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many signatures to write.
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
}

fn main() -> ExitCode {
    let Options { seed, count } = Options::parse();
    match io::stdout().write_all(program(seed, count as usize).as_bytes()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("objrt-signatures: cannot write the program: {error}");
            ExitCode::FAILURE
        }
    }
}

fn program(seed: u64, count: usize) -> String {
    let mut rng = Rng::with_seed(seed);
    let catalogue = Catalogue::random(&mut rng, count);
    let signatures: Vec<_> =
        (0..count).map(|index| Signature::random(&mut rng, &catalogue, index)).collect();
    let functions: String = signatures.iter().map(Signature::functions).collect();
    let rows: String = signatures.iter().map(Signature::table_row).collect();
    format!(
        "// Written by objrt-signatures --seed {seed} --count {count}.\n\
         {prelude}\n{types}{functions}\
         const struct signature signatures[] = {{\n{rows}}};\n\
         const size_t signature_count = {count};\n",
        prelude = include_str!("prelude.c"),
        types = catalogue.source(),
    )
}

#[cfg(test)]
mod tests {
    use super::program;

    #[test]
    fn the_seed_decides_the_program() {
        let body = |seed| program(seed, 20).split_once('\n').unwrap().1.to_owned();
        assert_eq!(body(1), body(1));
        assert_ne!(body(1), body(2));
    }

    #[test]
    fn every_sort_of_type_is_passed() {
        let program = program(1, 300);
        let table = program.split_once("signatures[] =").unwrap().1;
        for code in ["(u", "=}", "b0I", "=b", "jD", "![16,16", "Ai", "HALF", "[", "T", "\\\"f0"] {
            assert!(table.contains(code), "{code}");
        }
    }
}
