//! Writes a file of random signatures, to be linked with a driver in `c-tests/signatures`.
//!
//! It shares no code with the runtime, so that the compiler alone says what is right.

mod claim;
mod method;
mod passed;
mod record;
mod scalars;
mod signature;
mod types;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use fastrand::Rng;

use method::Method;
use passed::{Language, Stock};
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
    /// Writes methods for `watcher.c`, in this language, and not signatures for `driver.c`.
    #[arg(long)]
    watched: Option<Language>,
    /// The size in bytes of the largest vector that a watched method may take.
    #[arg(long, default_value_t = 16, requires = "watched")]
    widest_vector: usize,
}

fn main() -> ExitCode {
    let Options { seed, count, watched, widest_vector } = Options::parse();
    let text = match watched {
        Some(language) => watched_program(seed, count as usize, language, widest_vector),
        None => program(seed, count as usize),
    };
    match io::stdout().write_all(text.as_bytes()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("objrt-signatures: cannot write the program: {error}");
            ExitCode::FAILURE
        }
    }
}

fn program(seed: u64, count: usize) -> String {
    let mut rng = Rng::with_seed(seed);
    let catalogue = Catalogue::random(&mut rng, count, true);
    let signatures: Vec<_> =
        (0..count).map(|index| Signature::random(&mut rng, &catalogue, index)).collect();
    let functions: String = signatures.iter().map(Signature::functions).collect();
    let rows: String = signatures.iter().map(Signature::table_row).collect();
    format!(
        "// Written by objrt-signatures --seed {seed} --count {count}.\n\
         #include \"signatures.h\"\n\n{types}{functions}\
         const struct signature signatures[] = {{\n{rows}}};\n\
         const size_t signature_count = {count};\n",
        types = catalogue.source(),
    )
}

fn watched_program(seed: u64, count: usize, language: Language, widest_vector: usize) -> String {
    let mut rng = Rng::with_seed(seed);
    let stock = Stock::random(&mut rng, count, language, widest_vector);
    let methods: Vec<_> = (0..count).map(|index| Method::random(&mut rng, &stock, index)).collect();
    let all = |text: fn(&Method) -> String| methods.iter().map(text).collect::<String>();
    let callees = match language {
        Language::C => all(Method::callee),
        Language::ObjectiveCxx => {
            format!("@implementation Compiled\n{}@end\n", all(Method::callee))
        }
    };
    format!(
        "// Written by objrt-signatures, from seed {seed}.\n\
         #include \"watched.h\"\n\n{types}{callees}{functions}\
         const struct method methods[] = {{\n{rows}}};\n\
         const size_t method_count = {count};\n",
        types = stock.source(),
        functions = all(Method::functions),
        rows = all(Method::table_row),
    )
}

#[cfg(test)]
mod tests {
    use super::{Language, program, watched_program};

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

    #[test]
    fn every_sort_of_method_is_watched() {
        let program = watched_program(1, 100, Language::ObjectiveCxx, 64);
        let used = program.split_once("@implementation").unwrap().1;
        let types = "packed aligned vector32 vector64 destructor copier pointing weak template";
        for word in types.split(' ').chain(["va_arg", "a200"]).chain(super::claim::LIES) {
            assert!(used.contains(word), "{word}");
        }
    }
}
