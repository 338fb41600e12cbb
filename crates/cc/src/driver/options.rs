//! The driver's own options, and the few of clang's that its linker must hear of.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::Result;

use super::darwin;
use crate::launch::{PRINT_OPTION, joined, value_of};
use crate::{apple_ld, response_file};

/// The word after one of these is meant for another program, or is a file's name.
pub const QUOTING_OPTIONS: [&str; 6] =
    ["-Xlinker", "-Xclang", "-Xassembler", "-Xpreprocessor", "-mllvm", "-o"];

#[derive(Default)]
pub struct Options {
    pub for_clang: Vec<OsString>,
    /// Those for clang that it would call unused, though its linker acts on them.
    pub for_clang_quietly: Vec<OsString>,
    pub wants_help: bool,
    pub prints_command: bool,
    pub uses_foundation: bool,
    pub uses_modules: bool,
    pub stops_before_linking: bool,
    /// The words came from one, and have changed. They may be too many for a command line.
    pub needs_response_file: bool,
    pub is_sanitized: bool,
    pub declines_init_array: bool,
    /// The options that change where clang looks for a linker.
    pub toolchain: Vec<OsString>,
    for_linker: Vec<OsString>,
    linker_path: Option<OsString>,
    linker_flavour: Option<OsString>,
    uses_arc: bool,
    uses_lto: bool,
    declines_cfstrings: bool,
    has_own_string_class: bool,
    has_objective_c_source: bool,
    uses_libcxx: bool,
    has_static_cxx_library: bool,
    has_no_cxx_library: bool,
}

impl Options {
    pub fn parse(arguments: &[OsString]) -> Result<Options> {
        let given: Vec<_> = arguments.iter().flat_map(|word| response_file::expand(word)).collect();
        let mut words = darwin::translate(&given)?;
        let mut options = Options::default();
        let mut previous = OsString::new();
        words.retain(|word| {
            let stays = options.note(&previous, word);
            previous.clone_from(word);
            stays
        });
        options.uses_foundation = options.uses_foundation || options.names_a_part_of_base();
        options.needs_response_file = given != arguments && words != given;
        options.for_clang = if words == given { arguments.into() } else { words };
        Ok(options)
    }

    fn names_a_part_of_base(&self) -> bool {
        let is_framework = |option: &OsStr| option.as_bytes().ends_with(b"framework");
        let mut pairs = self.for_linker.windows(2);
        pairs.any(|pair| is_framework(&pair[0]) && apple_ld::is_beside_base(&pair[1]))
    }

    /// Returns whether the word should stay where it is among clang's arguments.
    fn note(&mut self, previous: &OsStr, word: &OsStr) -> bool {
        if previous == "-Xlinker" {
            self.for_linker.push(word.into());
        }
        if QUOTING_OPTIONS.iter().any(|option| previous == *option) {
            return true;
        }
        if let Some(list) = value_of("-Wl,", word) {
            let words = list.as_bytes().split(|byte| *byte == b',');
            self.for_linker.extend(words.map(|word| OsStr::from_bytes(word).into()));
        }
        if let Some(path) = value_of("--ld-path=", word) {
            self.linker_path = Some(path.into());
            return false;
        }
        if let Some(flavour) = value_of("-fuse-ld=", word) {
            self.linker_flavour = Some(flavour.into());
        }
        let toolchain_options = ["-B", "--target=", "-target", "--gcc-", "--sysroot="];
        if toolchain_options.iter().any(|option| value_of(option, word).is_some())
            || ["-B", "-target"].iter().any(|option| previous == *option)
        {
            self.toolchain.push(word.into());
        }
        self.has_objective_c_source |= is_objective_c(word);
        match word.to_str().unwrap_or_default() {
            "--help" => self.wants_help = true,
            "--foundation" => self.uses_foundation = true,
            PRINT_OPTION => self.prints_command = true,
            option @ ("-static-libstdc++" | "-nostdlib++" | "-stdlib=libc++"
            | "-stdlib=libstdc++") => {
                self.note_clang_option(option);
                self.for_clang_quietly.push(word.into());
            }
            option => {
                self.note_clang_option(option);
                return true;
            }
        }
        false
    }

    fn note_clang_option(&mut self, option: &str) {
        match option {
            "-c" | "-S" | "-E" | "-M" | "-MM" | "-fsyntax-only" => self.stops_before_linking = true,
            "-fmodules" => self.uses_modules = true,
            "-stdlib=libc++" => self.uses_libcxx = true,
            "-stdlib=libstdc++" => self.uses_libcxx = false,
            "-static-libstdc++" => self.has_static_cxx_library = true,
            "-nostdlib++" | "-nostdlib" | "-nodefaultlibs" => self.has_no_cxx_library = true,
            "-fobjc-arc" => self.uses_arc = true,
            "-fno-objc-arc" => self.uses_arc = false,
            "-ObjC" | "-ObjC++" => self.has_objective_c_source = true,
            "-fno-use-init-array" => self.declines_init_array = true,
            "-flto" => self.uses_lto = true,
            "-fno-lto" => self.uses_lto = false,
            "-fconstant-cfstrings" => self.declines_cfstrings = false,
            "-fno-constant-cfstrings" => self.declines_cfstrings = true,
            _ if option.starts_with("-fconstant-string-class=") => {
                self.has_own_string_class = !option.ends_with("=NSConstantString")
            }
            _ if option.starts_with("-flto=") => self.uses_lto = true,
            _ if option.starts_with("-fsanitize=") => self.is_sanitized = true,
            _ => {}
        }
    }

    pub fn compiles_arc_for_lto(&self) -> bool {
        self.uses_lto && self.uses_arc && self.has_objective_c_source
    }

    /// With `-fno-constant-cfstrings`, clang gives literals one layout, whichever `NSConstantString`
    /// has. Without it they become instances of the same class, and the runtime makes them fit.
    pub fn must_keep_cfstrings(&self) -> bool {
        self.declines_cfstrings && !self.has_own_string_class
    }

    /// The name or path of the linker that clang would run, if that may not be plain `ld`.
    pub fn linker(&self) -> Option<OsString> {
        let flavour = self.linker_flavour.as_ref().filter(|name| !name.is_empty() && *name != "ld");
        match (&self.linker_path, flavour) {
            (Some(path), _) => Some(path.clone()),
            (None, Some(path)) if Path::new(path).is_absolute() => Some(path.clone()),
            (None, Some(name)) => Some(joined("ld.", name)),
            (None, None) => (!self.toolchain.is_empty()).then(|| "ld".into()),
        }
    }

    /// The C++ library as `-l` names it, if it is not the usual one. An empty name means none.
    pub fn cxx_library(&self) -> Option<&'static str> {
        match (self.uses_libcxx, self.has_static_cxx_library) {
            _ if self.has_no_cxx_library => Some(""),
            (true, true) => Some(":libc++.a"),
            (true, false) => Some("c++"),
            (false, true) => Some(":libstdc++.a"),
            (false, false) => None,
        }
    }
}

/// Whether the word names such a file, or the language for `-x`.
fn is_objective_c(word: &OsStr) -> bool {
    let language = value_of("-x", word).or(value_of("--language=", word)).unwrap_or(word);
    let ending = Path::new(word).extension().and_then(OsStr::to_str);
    matches!(ending, Some("m" | "mm" | "M" | "mi" | "mii"))
        || value_of("objective-c", language).is_some()
}
