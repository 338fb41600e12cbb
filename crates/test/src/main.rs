//! objrt-test: builds folders of Objective-C, and runs their XCTest cases.
//!
//! `build` plays Xcode's part, and has ninja make one program of the sources and of the host in
//! frameworks/TestHost. `run` starts that program, and starts it again after each test that ends it.

mod build;
mod children;
mod installation;
mod junit;
mod options;
mod report;
mod run;
mod text;

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::build::depfile;
use crate::installation::Installation;
use crate::options::Options;

const COULD_NOT_TEST: u8 = 2;

fn main() -> ExitCode {
    let result = match env::var_os(depfile::VARIABLE) {
        Some(list) => depfile::repair(list.as_ref()).map(|()| true).context("cannot list headers"),
        None => {
            let result = test(&Options::parse());
            children::end_all();
            result
        }
    };
    match result {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            let _ = writeln!(io::stderr(), "objrt-test: {}", text::visible(&format!("{error:#}")));
            ExitCode::from(COULD_NOT_TEST)
        }
    }
}

/// Whether no test failed.
fn test(options: &Options) -> Result<bool> {
    let installation = Installation::of_this_program()?;
    children::adopt_descendants()?;
    // A bad path is refused at once, and an earlier run's report is never taken for this one's.
    let junit =
        options.junit.as_ref().filter(|_| !options.only_lists).map(|path| {
            File::create(path).with_context(|| format!("cannot write {}", path.display()))
        });
    let junit = junit.transpose()?;

    let program = build::build(options, &installation)?;
    let report = run::run(&program.path, options)?;
    if !options.only_lists {
        report.print_totals()?;
    }
    if let Some(file) = junit {
        junit::write(file, &report.tests).context("cannot write the JUnit report")?;
    }
    Ok(!report.tests.iter().any(report::Test::has_failed))
}
