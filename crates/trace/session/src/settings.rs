//! What the user asked for, as traced processes need to know it.

use std::ffi::CString;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::Escaped;

pub const MAX_PATTERNS: usize = 1024;
const CAPACITY: usize = 1 << 20;

/// The options that take a glob or a pattern.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Filter {
    Class,
    ExcludeClass,
    Selector,
    ExcludeSelector,
    Method,
    Beneath,
    Return,
}

impl Filter {
    /// Those that say which methods are traced.
    pub const SELECTING: [Filter; 5] = [
        Filter::Class,
        Filter::ExcludeClass,
        Filter::Selector,
        Filter::ExcludeSelector,
        Filter::Method,
    ];

    pub fn option(self) -> &'static str {
        ["class", "exclude-class", "selector", "exclude-selector", "method", "beneath", "return"]
            [self as usize]
    }

    /// What the option's argument names.
    pub fn subject(self) -> &'static str {
        match self {
            Filter::Class | Filter::ExcludeClass => "class",
            Filter::Selector | Filter::ExcludeSelector => "selector",
            Filter::Method | Filter::Beneath | Filter::Return => "method",
        }
    }

    /// The option's argument as a pattern of the runtime's, in which a space ends the class.
    pub fn pattern(self, argument: &str) -> String {
        let glob = argument.replace(' ', "?");
        match self {
            Filter::Class | Filter::ExcludeClass => format!("*[{glob} *]"),
            Filter::Selector | Filter::ExcludeSelector => format!("*[* {glob}]"),
            Filter::Method | Filter::Beneath | Filter::Return => argument.into(),
        }
    }
}

/// What `--return` gives.
#[derive(Clone, Serialize, Deserialize)]
pub enum Value {
    /// As the user wrote it.
    Number(String),
    Truth(bool),
    Nil,
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Number(text) => f.write_str(text),
            Value::Truth(truth) => f.write_str(if *truth { "YES" } else { "NO" }),
            Value::Nil => f.write_str("nil"),
            Value::Text(text) => write!(f, "@\"{}\"", Escaped(text.as_bytes())),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Settings {
    pub sends_events: bool,
    /// The tree shares a stream with the program, which must not run ahead of it.
    pub in_step: bool,
    pub counts: bool,
    pub draws_flame: bool,
    pub shows_callers: bool,
    pub max_depth: Option<u32>,
    pub shows_exceptions: bool,
    pub counts_objects: bool,
    pub keeps_zombies: bool,
    pub lists: bool,
    pub has_cycle_counter: bool,
    pub patterns: Vec<(Filter, String)>,
    /// One for each pattern of `Filter::Return`.
    pub returns: Vec<Value>,
    pub libraries: Vec<CString>,
    pub script: Option<Script>,
    /// The program was running before the tracer came, and goes on when it leaves.
    pub is_attached: bool,
    /// The script's hooks stay when the tracer leaves.
    pub keeps_hooks: bool,
    /// The number, in the program, of its end of a private stream socket to the command.
    pub channel: Option<i32>,
}

/// What Python is to do, and the Python that has the package.
#[derive(Serialize, Deserialize)]
pub struct Script {
    /// The file of `--script`.
    pub path: Option<CString>,
    pub has_repl: bool,
    pub interpreter: CString,
    pub library: CString,
    /// A file of its standard library.
    pub landmark: CString,
    /// The folder that has the package.
    pub packages: CString,
}

impl Settings {
    pub fn traces_calls(&self) -> bool {
        self.sends_events || self.counts || self.draws_flame
    }

    pub fn has_repl(&self) -> bool {
        self.script.as_ref().is_some_and(|it| it.has_repl)
    }

    pub fn has(&self, filter: Filter) -> bool {
        self.patterns.iter().any(|(kind, _)| *kind == filter)
    }
}

/// JSON, and then a zero.
#[repr(C)]
pub struct Stored([AtomicU8; CAPACITY]);

impl Stored {
    pub(crate) fn store(&self, settings: &Settings) -> io::Result<()> {
        let bytes = serde_json::to_vec(settings)?;
        if bytes.len() >= CAPACITY || settings.patterns.len() > MAX_PATTERNS {
            let limit = format!("more than {MAX_PATTERNS} patterns or {CAPACITY} bytes of options");
            return Err(io::Error::other(limit));
        }
        self.0.iter().zip(bytes).for_each(|(to, byte)| to.store(byte, Relaxed));
        Ok(())
    }

    pub fn load(&self) -> Option<Settings> {
        let bytes = self.0.iter().map(|byte| byte.load(Relaxed)).take_while(|&byte| byte != 0);
        serde_json::from_slice(&Vec::from_iter(bytes)).ok()
    }
}
