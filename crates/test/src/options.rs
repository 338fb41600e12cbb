//! What the command line asks for.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use glob::Pattern;

pub struct Options {
    pub folders: Vec<PathBuf>,
    pub excluded: Vec<Pattern>,
    pub without_arc: Vec<Pattern>,
    pub filters: Vec<Pattern>,
    pub only_lists: bool,
    pub junit: Option<PathBuf>,
    pub timeout: Duration,
    pub build_folder: PathBuf,
    pub for_compiler: Vec<String>,
}

impl Options {
    /// Exits after `--help`, and with status 2 after a mistake.
    pub fn parse() -> Options {
        let mut matches = interface().get_matches();
        Options {
            folders: all(&mut matches, "folders"),
            excluded: all(&mut matches, "exclude"),
            without_arc: all(&mut matches, "no-arc"),
            filters: all(&mut matches, "filter"),
            only_lists: matches.get_flag("list"),
            junit: matches.remove_one("junit"),
            timeout: matches.remove_one("timeout").unwrap_or_default(),
            build_folder: matches.remove_one("build-dir").unwrap_or_default(),
            for_compiler: all(&mut matches, "arguments"),
        }
    }
}

fn all<T: Clone + Send + Sync + 'static>(matches: &mut ArgMatches, name: &str) -> Vec<T> {
    matches.remove_many(name).into_iter().flatten().collect()
}

fn interface() -> Command {
    let option = |name, value, help| Arg::new(name).long(name).value_name(value).help(help);
    let path = |name, value, help| option(name, value, help).value_parser(value_parser!(PathBuf));
    let glob = |name, help| option(name, "GLOB", help).action(ArgAction::Append).value_parser(glob);
    let list = |name, value, help| Arg::new(name).value_name(value).help(help).num_args(1..);
    Command::new("objrt-test")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Builds folders of Objective-C, and runs their XCTest cases.")
        .after_help(
            "The status is 0 if no test failed, 1 if one did, and 2 if the build failed or there \
             is no test.",
        )
        .args_override_self(true)
        .args([
            list("folders", "FOLDER", "Has sources, headers or resources, at any depth")
                .required(true)
                .action(ArgAction::Append)
                .value_parser(value_parser!(PathBuf)),
            list("arguments", "ARGUMENT", "Goes to objrt-cc").last(true),
            glob("exclude", "Leave out these files or folders"),
            glob("no-arc", "Compile these files or folders without ARC"),
            glob("filter", "Run only the tests whose Class/method matches"),
            Arg::new("list")
                .long("list")
                .action(ArgAction::SetTrue)
                .help("Print the tests' names, and run none"),
            path("junit", "FILE", "Write JUnit XML too"),
            option("timeout", "TIME", "Fail a test that takes longer")
                .default_value("60s")
                .value_parser(timeout),
            path("build-dir", "FOLDER", "Build here").default_value(".objrt-test"),
        ])
}

fn glob(text: &str) -> Result<Pattern, glob::PatternError> {
    Pattern::new(text.trim_start_matches("./").trim_end_matches('/'))
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    (humantime::parse_duration(text).ok().filter(|time| !time.is_zero()))
        .ok_or("give a time above zero with its unit, such as 500ms, 60s or 2m")
}
