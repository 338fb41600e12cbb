//! A linker's command line: which files it names, and the places where more can be added.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::forced;
use super::search::Search;
use crate::launch::value_of;

/// Options whose next word could be mistaken for an input. Each may have one dash or two.
#[rustfmt::skip]
const OPTIONS_WITH_VALUE: &[&str] = &[
    "L", "library-path", "l", "library", "m", "dependency-file", "o", "output", "h", "soname",
    "dynamic-linker", "plugin", "rpath", "rpath-link", "R", "just-symbols", "T", "script", "Map",
    "version-script", "dynamic-list", "exclude-libs", "f", "auxiliary", "F", "filter", "audit",
    "e", "entry", "u", "undefined", "y", "z", "require-defined", "undefined-glob", "defsym", "wrap",
    "init", "fini", "export-dynamic-symbol", "sysroot", "force_load",
];

/// What clang puts after the user's inputs.
#[rustfmt::skip]
const CLOSING_WORDS: &[&str] = &[
    "-lc", "-lgcc", "-lgcc_s", "-lgcc_eh", "-lpthread", "-lunwind",
    "--as-needed", "--no-as-needed", "--start-group", "--end-group",
];

/// The options that hold for the inputs after them.
#[derive(Clone, Copy, Default)]
pub struct Mode {
    pub is_static: bool,
    pub takes_whole_archives: bool,
    /// Between `--start-lib` and `--end-lib`.
    pub is_in_lib: bool,
}

pub enum Operand {
    File(PathBuf),
    /// The value of `-l`.
    Library(OsString),
}

/// One option with its value, or one input.
pub struct Argument {
    pub words: Vec<OsString>,
    pub operand: Option<Operand>,
    pub mode: Mode,
}

#[derive(Default)]
pub struct CommandLine {
    /// Everything up to the user's last input.
    pub arguments: Vec<Argument>,
    /// The C library and the last start files.
    closing: Vec<OsString>,
    pub mode: Mode,
    saved_modes: Vec<Mode>,
    pub search: Search,
    /// The symbols that options ask for, which take members from archives as an object's do.
    pub wanted: Vec<String>,
    /// `-init` and `-e`, each with its symbol.
    pub start_functions: Vec<(&'static str, String)>,
    pub wanted_patterns: Vec<glob::Pattern>,
    pub forced: forced::Request,
    /// The values of `--exclude-libs`.
    hidden_archives: Vec<String>,
    pub cpu: &'static str,
    pub dependency_file: Option<PathBuf>,
    pub output: Option<PathBuf>,
    is_partial: bool,
    is_in_group: bool,
}

impl CommandLine {
    pub fn parse(mut words: Vec<OsString>) -> CommandLine {
        let last_own = words.iter().rposition(|word| !is_closing(word));
        let closing = words.split_off(last_own.map_or(0, |index| index + 1));
        let mut line = CommandLine { closing, cpu: env::consts::ARCH, ..CommandLine::default() };
        line.add(words);
        line
    }

    /// The result of `-r` is linked again, and gets its libraries and stand-ins then.
    pub fn makes_image(&self) -> bool {
        !self.is_partial && self.arguments.iter().any(|argument| argument.operand.is_some())
    }

    /// Whether the dynamic linker will choose the image's address.
    pub fn is_relocated(&self) -> bool {
        let has = |option: &str| self.arguments.iter().any(|it| it.words == [option]);
        ["-shared", "--shared", "-pie", "--pie"].into_iter().any(has) && !has("--no-dynamic-linker")
    }

    pub fn has_c_library(&self) -> bool {
        self.closing.iter().any(|word| word == "-lc")
    }

    pub fn has_shared_unwinder(&self) -> bool {
        self.closing.iter().any(|word| word == "-lgcc_s")
    }

    pub fn add(&mut self, words: impl IntoIterator<Item: Into<OsString>>) {
        let mut words = words.into_iter().map(Into::into);
        while let Some(word) = words.next() {
            let name = word.to_str().filter(|word| word.starts_with('-'));
            let name = name.unwrap_or_default().trim_start_matches('-');
            let value = OPTIONS_WITH_VALUE.contains(&name).then(|| words.next()).flatten();
            let operand = match &value {
                Some(value) => self.note_option(name, value),
                None => self.note_word(name, &word),
            };
            let words = match (name, value) {
                // The real linker does not know Apple's options.
                ("ObjC" | "objc-once" | "all_load", _) => Vec::new(),
                ("force_load", Some(archive)) => vec![archive],
                (_, value) => [word].into_iter().chain(value).collect(),
            };
            self.arguments.push(Argument { words, operand, mode: self.mode });
        }
    }

    /// Adds options ahead of all others. They must not name inputs.
    pub fn add_first(&mut self, words: impl IntoIterator<Item: Into<OsString>>) {
        let words = words.into_iter().map(Into::into).collect();
        self.arguments.insert(0, Argument { words, operand: None, mode: Mode::default() });
    }

    /// CMake ends its run path with a colon, and empties it as it installs the image. That entry must
    /// be the last: an empty one between two others would mean the current folder.
    pub fn add_run_path(&mut self, words: [&OsStr; 2]) {
        let cmakes = self.arguments.iter().position(|it| {
            matches!(&it.words[..], [option, path] if option == "-rpath" && path.as_bytes().ends_with(b":"))
        });
        let words = words.map(OsString::from).into();
        let argument = Argument { words, operand: None, mode: self.mode };
        self.arguments.insert(cmakes.unwrap_or(self.arguments.len()), argument);
    }

    /// Makes the output depend on this argument's shared libraries, even under `--as-needed`.
    pub fn keep(&mut self, index: usize) {
        if let Some(Argument { words, .. }) = self.arguments.get_mut(index) {
            words.splice(..0, ["--push-state".into(), "--no-as-needed".into()]);
            words.push("--pop-state".into());
        }
    }

    /// Links a whole archive just ahead of an argument.
    pub fn insert_whole(&mut self, index: usize, archive: PathBuf, option: Option<OsString>) {
        let words = ["--push-state".into(), "--whole-archive".into(), archive.clone().into()];
        let words = words.into_iter().chain(option).chain(["--pop-state".into()]).collect();
        let mode = Mode { takes_whole_archives: true, ..Mode::default() };
        self.arguments
            .insert(index, Argument { words, operand: Some(Operand::File(archive)), mode });
    }

    /// Has these archives searched again, until none has more to give.
    pub fn search_again(&mut self, archives: Vec<OsString>) {
        // gold lets no group stand in another.
        let group = |word: &str| (!self.is_in_group).then(|| word.into());
        let mut words = vec!["--push-state".into(), "--no-whole-archive".into()];
        words
            .extend(group("--start-group").into_iter().chain(archives).chain(group("--end-group")));
        words.push("--pop-state".into());
        self.arguments.push(Argument { words, operand: None, mode: self.mode });
    }

    /// Makes an ordinary object of one that stands between `--start-lib` and `--end-lib`.
    pub fn take_out_of_lib(&mut self, index: usize) {
        if let Some(Argument { words, mode, .. }) = self.arguments.get_mut(index)
            && std::mem::take(&mut mode.is_in_lib)
        {
            words.insert(0, "--end-lib".into());
            words.push("--start-lib".into());
        }
    }

    pub fn hides_symbols_of(&self, archive: &OsStr) -> bool {
        let name = archive.to_string_lossy();
        self.hidden_archives.iter().any(|it| *it == name || Some(&**it) == name.strip_suffix(".a"))
    }

    pub fn add_kept(&mut self, library: PathBuf) {
        self.add([library]);
        self.keep(self.arguments.len() - 1);
    }

    pub fn find(&self, operand: &Operand, mode: Mode) -> Option<PathBuf> {
        match operand {
            Operand::File(path) => Some(self.search.rooted(path)),
            Operand::Library(name) => self.search.find(name, mode, self.cpu),
        }
    }

    pub fn into_words(self) -> Vec<OsString> {
        self.arguments.into_iter().flat_map(|argument| argument.words).chain(self.closing).collect()
    }

    fn note_word(&mut self, name: &str, word: &OsStr) -> Option<Operand> {
        match name {
            "static" | "Bstatic" | "dn" | "non_shared" => self.mode.is_static = true,
            "Bdynamic" | "dy" | "call_shared" => self.mode.is_static = false,
            "whole-archive" => self.mode.takes_whole_archives = true,
            "no-whole-archive" => self.mode.takes_whole_archives = false,
            "start-lib" => self.mode.is_in_lib = true,
            "end-lib" => self.mode.is_in_lib = false,
            "start-group" | "(" => self.is_in_group = true,
            "end-group" | ")" => self.is_in_group = false,
            "ObjC" => self.forced.classes_and_categories = true,
            "objc-once" => self.forced.unshared_classes_and_categories = true,
            "all_load" => self.forced.everything = true,
            "push-state" => self.saved_modes.push(self.mode),
            "pop-state" => self.mode = self.saved_modes.pop().unwrap_or(self.mode),
            "r" | "i" | "Ur" | "relocatable" => self.is_partial = true,
            _ if value_of("-", word).is_none() => return Some(Operand::File(word.into())),
            _ => {
                let (name, value) = split_joined(word)?;
                return self.note_option(name, value);
            }
        }
        None
    }

    fn note_option(&mut self, name: &str, value: &OsStr) -> Option<Operand> {
        let text = value.to_string_lossy();
        match name {
            "l" | "library" => return Some(Operand::Library(value.into())),
            "T" | "script" => return Some(Operand::File(value.into())),
            "force_load" => {
                self.forced.archives.push(value.into());
                return Some(Operand::File(value.into()));
            }
            "u" | "undefined" | "require-defined" => self.wanted.push(text.into()),
            "e" | "entry" => {
                self.start_functions.push(("-e", text.to_string()));
                self.wanted.push(text.into());
            }
            "init" => self.start_functions.push(("-init", text.into())),
            "wrap" => self.wanted.push(format!("__wrap_{text}")),
            "defsym" => {
                let words = text.split(|it: char| !it.is_alphanumeric() && !"_.$".contains(it));
                self.wanted.extend(words.skip(1).map(String::from));
            }
            "undefined-glob" => self.wanted_patterns.extend(glob::Pattern::new(&text)),
            "exclude-libs" => self.hidden_archives.extend(text.split([',', ':']).map(String::from)),
            "sysroot" => self.search.sysroot = value.into(),
            "L" | "library-path" => self.search.folders.push(value.into()),
            "o" | "output" => self.output = Some(value.into()),
            "dependency-file" => self.dependency_file = Some(value.into()),
            "m" if value == "elf_x86_64" => self.cpu = "x86_64",
            "m" if value == "aarch64linux" => self.cpu = "aarch64",
            _ => {}
        }
        None
    }
}

/// The name and value of an option such as `--entry=main` or `-emain`. An option that is not known
/// here may be read as a letter with a value, which then names no symbol and no file.
fn split_joined(word: &OsStr) -> Option<(&'static str, &OsStr)> {
    let (has_one_dash, rest) = match word.as_bytes() {
        [b'-', b'-', rest @ ..] => (false, rest),
        word => (true, word.get(1..)?),
    };
    let value_after = |name: &'static str, sign: &[u8]| {
        Some((name, OsStr::from_bytes(rest.strip_prefix(name.as_bytes())?.strip_prefix(sign)?)))
    };
    let long = OPTIONS_WITH_VALUE.iter().filter(|name| name.len() > 1);
    let letters = ["L", "l", "T", "e", "m", "u"].into_iter().filter(|_| has_one_dash);
    let long = long.filter_map(|name| value_after(name, b"="));
    long.chain(letters.filter_map(|name| value_after(name, b""))).next()
}

fn is_closing(word: &OsStr) -> bool {
    let file = Path::new(word).file_name().and_then(OsStr::to_str).unwrap_or_default();
    CLOSING_WORDS.iter().any(|closing| word == *closing)
        || ["crtend", "crtn.", "clang_rt.crtend", "libclang_rt.builtins"]
            .iter()
            .any(|stem| file.starts_with(stem))
}
