//! The options of Apple's linker, put into the words of an ELF linker or refused.
//!
//! GNU ld would read most of them as one of its own letters with a value: `-framework` as `-f`, and
//! `-export_dynamic` as `-e`. So none may reach it.

mod frameworks;
pub mod options;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use self::frameworks::Search;
pub use self::frameworks::is_beside_base;
use crate::launch::{joined, value_of};
use crate::{linker, response_file};

/// What holds for the whole link, wherever on the line it was said.
struct Link {
    search: Search,
    is_shared: bool,
    has_host: bool,
    /// Apple's linker wants every symbol of a library defined, unless `-undefined` says otherwise.
    wants_definitions: bool,
    allows_undefined: bool,
    uses_foundation: bool,
    words: Vec<OsString>,
}

/// Also returns whether one of the frameworks brings in Base.
pub fn translate(words: Vec<OsString>) -> Result<(Vec<OsString>, bool)> {
    let has = |option: &str| words.iter().any(|word| word == option);
    let mut link = Link {
        search: Search::of(&words),
        is_shared: has("-shared") || has("--shared"),
        has_host: has("-bundle_loader"),
        wants_definitions: false,
        allows_undefined: false,
        uses_foundation: false,
        words: Vec::new(),
    };
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        let option = word.to_str().unwrap_or_default();
        options::refuse_if_impossible(option)?;
        if options::WITH_VALUE.contains(&option) {
            let value = words.next().with_context(|| format!("{option} needs a value"))?;
            link.add_with_value(option, value)?;
        } else {
            link.add_word(word)?;
        }
    }
    // The C library and the last start files have to stay at the end.
    if link.wants_definitions && !link.allows_undefined && !link.has_host {
        link.words.insert(0, "--no-undefined".into());
    }
    Ok((link.words, link.uses_foundation))
}

impl Link {
    fn add(&mut self, words: impl IntoIterator<Item: Into<OsString>>) {
        self.words.extend(words.into_iter().map(Into::into));
    }

    fn add_word(&mut self, word: OsString) -> Result<()> {
        if let Some(path) = value_of("-rpath=", &word).or(value_of("--rpath=", &word)) {
            return self.add_with_value("-rpath", path.into());
        }
        match word.to_str().unwrap_or_default() {
            option @ ("-dylib" | "-bundle") => {
                ensure!(self.is_shared, "{option} is for the linker alone: give objrt-cc -shared");
                self.wants_definitions = true;
            }
            "-dead_strip" => {
                self.add(["--gc-sections"]);
                // lld would drop the sections that list the classes of gnustep-2.x.
                self.add(linker::linker_is("lld").then_some("-znostart-stop-gc"));
            }
            "-dead_strip_dylibs" => self.add(["--as-needed"]),
            "-export_dynamic" => self.add(["--export-dynamic"]),
            "-bind_at_load" => self.add(["-z", "now"]),
            "-fatal_warnings" => self.add(["--fatal-warnings"]),
            "-no_pie" => bail!("-no_pie is for the linker alone: give objrt-cc -no-pie"),
            "-U" => bail!("-U is not supported: give -undefined dynamic_lookup"),
            option if options::ALREADY_SO.contains(&option) => {}
            option if options::is_unknown_to_elf(option) => {
                bail!("{option} is not supported: only Apple's linker has it, so remove it")
            }
            _ if value_of("-F", &word).is_some_and(|folder| Path::new(folder).is_dir()) => {}
            _ => self.add([self.search.dylib(&word).unwrap_or(word)]),
        }
        Ok(())
    }

    fn add_with_value(&mut self, option: &str, value: OsString) -> Result<()> {
        match (option, value.to_str().unwrap_or_default()) {
            ("-framework" | "-needed_framework" | "-weak_framework", _) => {
                let framework = self.search.find(option, &value)?;
                self.uses_foundation |= framework.is_beside_base;
                self.add(framework.words());
            }
            ("-F", _) if Path::new(&value).is_dir() => {}
            ("-install_name" | "-dylib_install_name", _) => {
                let name = match value_of("@rpath/", &value) {
                    Some(name) => name_on_run_path(name)?,
                    None => self.with_origin(option, &value)?,
                };
                self.add(["-soname".into(), name]);
            }
            ("-rpath", _) => self.add([option.into(), self.with_origin(option, &value)?]),
            ("-undefined", "error") => self.allows_undefined = false,
            ("-undefined", treatment @ ("dynamic_lookup" | "suppress" | "warning")) => {
                ensure!(
                    self.is_shared,
                    "-undefined {treatment} is not supported for a program, whose symbols an ELF \
                     linker must find: declare the optional ones weak"
                );
                self.allows_undefined = true;
                self.add((treatment == "warning").then_some("--no-undefined"));
                self.add((treatment == "warning").then_some("--warn-unresolved-symbols"));
            }
            ("-force_load", _) if !Path::new(&value).is_file() => {
                bail!("{option} {}: there is no such file", value.display())
            }
            // Mach-O puts an underscore before each name.
            ("-u", name) if name.starts_with("_OBJC_CLASS_$_") => self.add([option, &name[1..]]),
            ("-filelist", _) => self.add(listed_files(&value)?),
            ("-map", _) => self.add([joined("-Map=", value)]),
            ("-objc_abi_version", version) => {
                ensure!(version == "2", "{option} {version} is not supported: the ABI is version 2")
            }
            _ => self.add([option.into(), value]),
        }
        Ok(())
    }

    fn with_origin(&self, option: &str, path: &OsStr) -> Result<OsString> {
        let beside_program = value_of("@executable_path", path);
        ensure!(
            beside_program.is_none() || !self.is_shared,
            "{option} {} is not supported for a library, since ELF has no name for the program's \
             folder: use @loader_path or @rpath",
            path.display()
        );
        Ok(match beside_program.or(value_of("@loader_path", path)) {
            Some(rest) => joined("$ORIGIN", rest),
            None => path.into(),
        })
    }
}

/// glibc searches the run path only for a name with no slash. `-framework` puts a framework's own
/// folder there.
fn name_on_run_path(path: &OsStr) -> Result<OsString> {
    let mut parts = Path::new(path).iter();
    let name = parts.next_back().unwrap_or_default();
    ensure!(
        parts.next().is_none_or(|folder| folder.as_bytes().ends_with(b".framework")),
        "-install_name @rpath/{} is not supported: move its folder into the run path",
        path.display()
    );
    Ok(name.into())
}

/// The value is a file with a name on each line, and after a comma perhaps the names' folder.
fn listed_files(value: &OsStr) -> Result<Vec<PathBuf>> {
    let mut parts = value.as_bytes().splitn(2, |byte| *byte == b',').map(OsStr::from_bytes);
    let (list, folder) = match (parts.next(), parts.next()) {
        (Some(list), Some(folder)) if !Path::new(value).exists() => (list, Path::new(folder)),
        _ => (value, Path::new("")),
    };
    let text = response_file::read_text(list.as_ref())
        .with_context(|| format!("-filelist {}: cannot read it", list.display()))?;
    let names = text.split(|byte| b"\r\n".contains(byte)).filter(|name| !name.is_empty());
    Ok(names.map(|name| folder.join(OsStr::from_bytes(name))).collect())
}
