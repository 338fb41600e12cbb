//! The options, their help, and the combinations that are refused.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgGroup, Command, value_parser};
use objrt_trace_session::Filter;

/// The options that trace calls, or say how.
const OF_CALLS: [&str; 8] =
    ["tree", "count", "flame", "chrome", "backtrace", "beneath", "depth", "min-time"];

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

fn file(name: &'static str, help: &'static str) -> Arg {
    option(name, "FILE", help).value_parser(value_parser!(PathBuf))
}

fn filter(filter: Filter, value: &'static str, help: &'static str) -> Arg {
    // A pattern starts with its sign.
    option(filter.option(), value, help)
        .action(ArgAction::Append)
        .allow_hyphen_values(value != "GLOB")
}

fn count(name: &'static str, help: &'static str) -> Arg {
    option(name, "N", help).value_parser(value_parser!(u32).range(1..))
}

pub fn command() -> Command {
    Command::new("objrt-trace")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Shows what an Objective-C program does: its calls, objects and exceptions")
        .override_usage("objrt-trace [OPTIONS] -- PROGRAM [ARGUMENT]...\n       objrt-trace [OPTIONS] --attach PID")
        .after_help(
            "A GLOB has *, ? and [...]. A PATTERN is like '-[NS*Array add*]', with -, + or * first.\n\
             Options that take either may be repeated, and so may --load.",
        )
        .arg(
            Arg::new("PROGRAM")
                .help("The program to run, and its arguments")
                .value_parser(value_parser!(OsString))
                .num_args(1..)
                .required_unless_present("attach")
                .trailing_var_arg(true),
        )
        .args([
            option("attach", "PID", "Trace this running program until Ctrl-C; it then goes on")
                .value_parser(value_parser!(i32).range(1..))
                .conflicts_with("PROGRAM"),
            flag("keep", "With --attach, leave Python's hooks in the program")
                .requires("attach")
                .conflicts_with("PROGRAM")
                .requires("python"),
        ])
        .next_help_heading("What to show (by default, the tree)")
        .args([
            flag("tree", "The calls, with their arguments and results"),
            flag("backtrace", "The tree, with the callers of each call"),
            flag("count", "A table of calls and times").short('c'),
            file("flame", "A flame graph of the whole run, as SVG"),
            file("chrome", "A Chrome trace-event file, for Perfetto"),
            flag("exceptions", "Each throw, with its reason and backtrace"),
            flag("objects", "A table by class: made, alive at the end, most alive at once"),
            flag("zombies", "Stop at a message to a freed object, and say where it was freed"),
            flag("list", "The classes as @interface text, without running main")
                .conflicts_with_all(OF_CALLS)
                .conflicts_with_all(["exceptions", "objects", "zombies", "return", "script", "repl"]),
            flag("quiet", "Nothing, as --script, --load or --return do by themselves")
                .short('q')
                .requires("changes")
                .conflicts_with_all(OF_CALLS)
                .conflicts_with_all(["output", "list"])
                .conflicts_with_all(Filter::SELECTING.map(Filter::option)),
        ])
        .next_help_heading("Which calls")
        .args([
            filter(Filter::Method, "PATTERN", "Only these methods, own or inherited"),
            filter(Filter::Class, "GLOB", "Only the methods that these classes define"),
            filter(Filter::Selector, "GLOB", "Only these selectors"),
            filter(Filter::ExcludeClass, "GLOB", "Leave out these classes"),
            filter(Filter::ExcludeSelector, "GLOB", "Leave out these selectors"),
            filter(Filter::Beneath, "PATTERN", "Only these calls, and those inside them"),
            count("depth", "Only this many levels of calls"),
            option("min-time", "TIME", "Only what takes this long, such as 2ms")
                .value_parser(humantime::parse_duration),
        ])
        .next_help_heading("Output")
        .args([
            file("output", "Write the text here, not to stderr").short('o'),
            option("sort", "COLUMN", "Sort a table by this, from the largest")
                .value_parser(["calls", "total", "own", "made", "alive", "peak"])
                .requires_ifs(["calls", "total", "own"].map(|column| (column, "count")))
                .requires_ifs(["made", "alive", "peak"].map(|column| (column, "objects"))),
            count("top", "Only the first rows of each table").requires("tables"),
        ])
        .next_help_heading("Changing the program")
        .args([
            filter(Filter::Return, "PATTERN=VALUE", "Return a number, YES, NO, nil or @\"text\" instead"),
            file("script", "Run this Python file in the program, with the package objrt"),
            flag("repl", "Run Python from stdin in the program, with objrt imported"),
            file("load", "Open this library before main, to run its hooks").action(ArgAction::Append),
        ])
        .group(ArgGroup::new("changes").args(["script", "repl", "load", "return"]).multiple(true))
        .group(ArgGroup::new("python").args(["script", "repl"]).multiple(true))
        .group(ArgGroup::new("tables").args(["count", "objects"]).multiple(true))
}
