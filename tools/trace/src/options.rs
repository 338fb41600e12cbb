//! The command line.

use std::ffi::{CString, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{self, PathBuf};

use clap::{Arg, ArgAction, Command, value_parser};
use objrt_trace_session::{Escaped, Filter, Settings, clock};

use crate::Failure;

pub struct Options {
    pub settings: Settings,
    pub shows_tree: bool,
    pub output: Option<PathBuf>,
    pub chrome: Option<PathBuf>,
    pub program: OsString,
    pub arguments: Vec<OsString>,
}

fn interface() -> Command {
    let option = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    let flag = |name, help| option(name, help).action(ArgAction::SetTrue);
    let file =
        |name, help| option(name, help).value_name("FILE").value_parser(value_parser!(PathBuf));
    let glob = |filter: Filter, help| {
        option(filter.option(), help).value_name("GLOB").action(ArgAction::Append)
    };
    Command::new("objrt-trace")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Shows the Objective-C messages that a program sends")
        .override_usage("objrt-trace [OPTIONS] -- PROGRAM [ARGUMENT]...")
        .after_help("Patterns and --load may be repeated. A GLOB has *, ? and [...].")
        .args([
            glob(Filter::Class, "Trace only the methods that these classes define"),
            glob(Filter::Selector, "Trace only these selectors"),
            glob(Filter::ExcludeClass, "Leave out these classes"),
            glob(Filter::ExcludeSelector, "Leave out these selectors"),
            flag("count", "Write a table of calls and times, in place of the tree").short('c'),
            file("output", "Write the tree or the table here, not to stderr").short('o'),
            file("chrome", "Write a Chrome trace-event file, for Perfetto"),
            file("load", "Open this library before main, to run its hooks")
                .action(ArgAction::Append),
            flag("quiet", "Trace nothing: only run the hooks of --load")
                .short('q')
                .requires("load")
                .conflicts_with_all(["count", "output", "chrome"])
                .conflicts_with_all(Filter::ALL.map(Filter::option)),
            Arg::new("PROGRAM")
                .help("The program to run, and its arguments")
                .value_parser(value_parser!(OsString))
                .num_args(1..)
                .required(true)
                .trailing_var_arg(true),
        ])
}

/// The program may change its directory, and its children open the library again.
fn library(path: &PathBuf) -> Result<CString, Failure> {
    let find = || -> std::io::Result<CString> {
        path.metadata()?;
        Ok(CString::new(path::absolute(path)?.into_os_string().into_vec())?)
    };
    find().map_err(|error| Failure::of_file("load", path, error))
}

impl Options {
    pub fn parse() -> Result<Options, Failure> {
        let given = interface().get_matches();
        let mut patterns = Vec::new();
        for filter in Filter::ALL {
            for glob in given.get_many::<String>(filter.option()).unwrap_or_default() {
                if let Err(error) = glob::Pattern::new(glob) {
                    let (option, glob) = (filter.option(), Escaped(glob.as_bytes()));
                    let reason = format!("--{option} '{glob}' is not a pattern: {}", error.msg);
                    return Err(Failure { status: 2, reason });
                }
                patterns.push((filter, glob.clone()));
            }
        }
        let libraries = given.get_many("load").unwrap_or_default().map(library);
        let [output, chrome] = ["output", "chrome"].map(|name| given.get_one(name).cloned());
        if output.is_some() && output == chrome {
            return Err(Failure {
                status: 2,
                reason: "--output and --chrome name one file".into(),
            });
        }
        let counts = given.get_flag("count");
        let shows_tree =
            !counts && !given.get_flag("quiet") && (chrome.is_none() || output.is_some());
        let settings = Settings {
            sends_events: shows_tree || chrome.is_some(),
            in_step: shows_tree && output.is_none(),
            counts,
            has_cycle_counter: clock::has_cycle_counter(),
            patterns,
            libraries: libraries.collect::<Result<_, _>>()?,
        };
        let mut words = given.get_many::<OsString>("PROGRAM").unwrap_or_default().cloned();
        let program = words.next().unwrap_or_default();
        Ok(Options { settings, shows_tree, output, chrome, program, arguments: words.collect() })
    }
}
