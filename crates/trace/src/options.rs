//! What the command line asks for.

use std::ffi::{CStr, CString, OsString, c_char};
use std::os::unix::ffi::OsStringExt;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use clap::ArgMatches;
use libloading::{Library, Symbol};
use objrt_trace_session::{BAD_OPTIONS, Escaped, Filter, Settings, Value, clock};

use crate::{Failure, interface, launch, python};

pub struct Options {
    pub settings: Settings,
    pub shows_tree: bool,
    pub min_time: Duration,
    pub sort: Option<String>,
    pub top: usize,
    pub output: Option<PathBuf>,
    pub chrome: Option<PathBuf>,
    pub flame: Option<PathBuf>,
    /// The process of `--attach`.
    pub process: Option<i32>,
    /// With `--attach`, what to call it in messages.
    pub program: OsString,
    pub arguments: Vec<OsString>,
}

fn refusal(filter: Filter, argument: &str, reason: &str) -> Failure {
    let reason = format!("--{} '{}' {reason}", filter.option(), Escaped(argument.as_bytes()));
    Failure { status: BAD_OPTIONS, reason }
}

/// The program may change its directory, and its children open the file again.
fn file_to_load(path: &PathBuf) -> Result<CString, Failure> {
    let find = || -> std::io::Result<CString> {
        path.metadata()?;
        Ok(CString::new(path::absolute(path)?.into_os_string().into_vec())?)
    };
    find().map_err(|error| Failure::of_file("load", path, error))
}

/// The file need not exist yet.
fn real_path(path: &Path) -> PathBuf {
    let in_real_folder =
        || Some(path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.into())
}

/// Refuses a pattern that names a method which the option cannot work on.
fn check_selector(filter: Filter, argument: &str) -> Result<(), Failure> {
    let selector = argument.strip_suffix(']').and_then(|it| it.rsplit(' ').next());
    match (filter, selector.unwrap_or_default()) {
        (
            Filter::Method | Filter::Beneath | Filter::Return,
            "retain" | "release" | "autorelease" | "forwardInvocation:",
        ) => Err(refusal(filter, argument, "names a method that cannot be hooked")),
        (Filter::Beneath | Filter::Return, "dealloc") => {
            Err(refusal(filter, argument, "names a method that can be hooked only before it runs"))
        }
        _ => Ok(()),
    }
}

fn parse_return(argument: &str) -> Result<(&str, Value), Failure> {
    let refuse = |reason| refusal(Filter::Return, argument, reason);
    let end = argument.find("]=").ok_or_else(|| refuse("is not of the form PATTERN=VALUE"))?;
    let value = match &argument[end + 2..] {
        "YES" => Value::Truth(true),
        "NO" => Value::Truth(false),
        "nil" => Value::Nil,
        text if text.parse::<f64>().is_ok() => Value::Number(text.into()),
        text if text.strip_prefix("0x").is_some_and(|it| u64::from_str_radix(it, 16).is_ok()) => {
            Value::Number(text.into())
        }
        text => {
            let inside = text.strip_prefix("@\"").and_then(|it| it.strip_suffix('"'));
            let reason = "has a value that is not a number, YES, NO, nil or @\"text\"";
            Value::Text(inside.ok_or_else(|| refuse(reason))?.into())
        }
    };
    Ok((&argument[..=end], value))
}

/// Has the runtime parse each pattern, so that a bad one is refused before the program starts.
fn check_patterns(patterns: &[(Filter, String)]) -> Result<(), Failure> {
    type Create = unsafe extern "C-unwind" fn(*const c_char) -> *mut objrt_sys::objrt_pattern_t;
    type LastError = unsafe extern "C-unwind" fn() -> *const c_char;
    // This program is not linked to the runtime, so the declarations only check the types.
    const _: (Create, LastError) = (objrt_sys::objrt_patternCreate, objrt_sys::objrt_lastError);
    if patterns.is_empty() {
        return Ok(());
    }
    let path = launch::library_directory()?.join(launch::RUNTIME);
    let failure = |error| Failure::of_file("load", &path, error);
    // SAFETY: the library is objrt, whose functions have these types. A failure leaves a reason.
    unsafe {
        let runtime = Library::new(&path).map_err(failure)?;
        let create: Symbol<Create> = runtime.get(b"objrt_patternCreate").map_err(failure)?;
        let last_error: Symbol<LastError> = runtime.get(b"objrt_lastError").map_err(failure)?;
        for (filter, argument) in patterns {
            if create(CString::new(filter.pattern(argument)).unwrap_or_default().as_ptr()).is_null()
            {
                let error = CStr::from_ptr(last_error()).to_string_lossy();
                // The offset is the user's own only where they wrote the whole pattern.
                let reason = match filter.subject() {
                    "method" => error.trim_start_matches("bad pattern "),
                    _ => error.split_once(": ").map_or(&*error, |(_, reason)| reason),
                };
                return Err(refusal(*filter, argument, &format!("is not a pattern: {reason}")));
            }
        }
    }
    Ok(())
}

/// The tree is written if it is asked for, if nothing else is, or if an option has no other use.
fn shows_tree(given: &ArgMatches) -> bool {
    let has = |name| given.value_source(name) == Some(clap::parser::ValueSource::CommandLine);
    let any = |names: &[&'static str]| names.iter().copied().any(has);
    let uses_selection = any(&["count", "flame", "chrome", "list"]);
    let uses_classes = uses_selection || any(&["objects", "zombies"]);
    let uses_output = any(&["count", "list", "objects", "zombies", "exceptions"]);
    any(&["tree", "backtrace"])
        || !uses_classes && !any(&["exceptions", "changes"])
        || !uses_selection
            && any(&["method", "selector", "exclude-selector", "beneath", "depth", "min-time"])
        || !uses_classes && any(&["class", "exclude-class"])
        || !uses_output && has("output")
}

impl Options {
    pub fn parse() -> Result<Options, Failure> {
        let given = interface::command().get_matches();
        let all = |filter: Filter| given.get_many::<String>(filter.option()).unwrap_or_default();
        let (mut patterns, mut returns) = (Vec::new(), Vec::new());
        for filter in Filter::SELECTING.into_iter().chain([Filter::Beneath]) {
            patterns.extend(all(filter).map(|argument| (filter, argument.clone())));
        }
        for argument in all(Filter::Return) {
            let (pattern, value) = parse_return(argument)?;
            patterns.push((Filter::Return, pattern.into()));
            returns.push(value);
        }
        check_patterns(&patterns)?;
        patterns.iter().try_for_each(|(filter, argument)| check_selector(*filter, argument))?;

        let process = given.get_one::<i32>("attach").copied();
        if process.is_some() && given.get_flag("zombies") {
            let reason = "--zombies cannot be used with --attach: it must see every death, and a \
                          program cannot go on after it. Start the program with objrt-trace";
            return Err(Failure { status: BAD_OPTIONS, reason: reason.into() });
        }
        let names = ["output", "chrome", "flame"];
        let files = names.map(|name| given.get_one::<PathBuf>(name).cloned());
        for (first, second) in [(0, 1), (0, 2), (1, 2)] {
            if files[first].is_some()
                && files[first].as_deref().map(real_path) == files[second].as_deref().map(real_path)
            {
                let reason = format!("--{} and --{} name one file", names[first], names[second]);
                return Err(Failure { status: BAD_OPTIONS, reason });
            }
        }
        let [output, chrome, flame] = files;
        let (shows_tree, min_time) = (shows_tree(&given), given.get_one("min-time").copied());
        let libraries = given.get_many("load").unwrap_or_default().map(file_to_load);
        let file = given.get_one("script").map(file_to_load).transpose()?;
        let has_repl = given.get_flag("repl");
        let script = (file.is_some() || has_repl).then(|| python::prepare(file, has_repl));
        let settings = Settings {
            sends_events: shows_tree || chrome.is_some(),
            in_step: shows_tree && process.is_none() && output.is_none() && min_time.is_none(),
            counts: given.get_flag("count"),
            draws_flame: flame.is_some(),
            shows_callers: given.get_flag("backtrace"),
            max_depth: given.get_one("depth").copied(),
            shows_exceptions: given.get_flag("exceptions"),
            counts_objects: given.get_flag("objects"),
            keeps_zombies: given.get_flag("zombies"),
            lists: given.get_flag("list"),
            has_cycle_counter: clock::has_cycle_counter(),
            patterns,
            returns,
            libraries: libraries.collect::<Result<_, _>>()?,
            script: script.transpose()?,
            is_attached: process.is_some(),
            keeps_hooks: given.get_flag("keep"),
            channel: None,
        };
        let mut words = given.get_many::<OsString>("PROGRAM").unwrap_or_default().cloned();
        Ok(Options {
            settings,
            shows_tree,
            min_time: min_time.unwrap_or_default(),
            sort: given.get_one("sort").cloned(),
            top: given.get_one::<u32>("top").map_or(usize::MAX, |&top| top as usize),
            output,
            chrome,
            flame,
            process,
            program: words
                .next()
                .unwrap_or_else(|| format!("process {}", process.unwrap_or(0)).into()),
            arguments: words.collect(),
        })
    }
}
