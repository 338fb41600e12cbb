//! The options that clang acts on only for Darwin. For Linux it would ignore them, or hand them to
//! a linker that misreads them. Each is put into other words here, or refused.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::options::QUOTING_OPTIONS;
use crate::apple_ld;
use crate::launch::{joined, value_of};

/// Darwin's driver hands these to the linker as they are.
#[rustfmt::skip]
const LINKER_FLAGS: &[&str] = &[
    "-all_load", "-dead_strip", "-bind_at_load", "-dynamic", "-flat_namespace",
    "-force_flat_namespace", "-headerpad_max_install_names", "-single_module",
];
#[rustfmt::skip]
const LINKER_OPTIONS: &[&str] = &[
    "-framework", "-weak_framework", "-force_load", "-bundle_loader", "-install_name",
    "-undefined", "-filelist",
];

/// With those that `apple_ld` refuses, they are the ones that clang would only call unused.
#[rustfmt::skip]
const FOR_MACH_O: &[&str] = &[
    "-init", "-object", "-preload", "-private_bundle", "-nomultidefs", "-nofixprebinding", "-Mach",
    "-darwin-target-variant", "-target-variant", "-fapple-link-rtlib", "-iframeworkwithsysroot",
];

struct Translation {
    words: Vec<OsString>,
    /// What the whole command compiles for.
    cpu: &'static str,
    is_sanitized: bool,
}

pub fn translate(words: &[OsString]) -> Result<Vec<OsString>> {
    let is_sanitized = words.iter().any(|word| value_of("-fsanitize=", word).is_some());
    let mut translation = Translation { words: Vec::new(), cpu: cpu_of(words), is_sanitized };
    let mut words = words.iter().map(OsString::as_os_str);
    while let Some(word) = words.next() {
        translation.add(word, &mut words)?;
    }
    Ok(translation.words)
}

impl Translation {
    fn add<'a>(&mut self, word: &OsStr, rest: &mut impl Iterator<Item = &'a OsStr>) -> Result<()> {
        let option = word.to_str().unwrap_or_default();
        let mut value = || rest.next().with_context(|| format!("{option} needs a value"));
        match option {
            _ if QUOTING_OPTIONS.contains(&option) => {
                self.words.extend([word].into_iter().chain(rest.next()).map(OsString::from))
            }
            _ if LINKER_FLAGS.contains(&option) => self.add_for_linker([word]),
            _ if LINKER_OPTIONS.contains(&option) => self.add_for_linker([word, value()?]),
            // To the compiler these also say that a C file is Objective-C.
            "-ObjC" | "-ObjC++" => {
                self.add_quietly([word]);
                self.add_for_linker(["-ObjC"]);
            }
            "-fobjc-link-runtime" => self.add_for_linker(["-framework", "Foundation"]),
            "-dynamiclib" | "-bundle" => {
                self.add_quietly(["-shared"]);
                self.add_for_linker([if option == "-bundle" { option } else { "-dylib" }]);
                // On Linux a sanitizer's functions are in the program alone.
                if self.is_sanitized {
                    self.add_for_linker(["-undefined", "dynamic_lookup"]);
                }
            }
            "-fobjc-abi-version=2" => self.add_quietly([word]),
            _ if FOR_MACH_O.contains(&option) || option.starts_with("-fobjc-abi-version=") => {
                bail!("{option} is not supported: clang has it only for Apple's systems")
            }
            "-arch" => self.choose_cpu(value()?)?,
            "-Xarch_x86_64" | "-Xarch_arm64" => {
                let word = value()?;
                if cpu_named(&option["-Xarch_".len()..]) == Some(self.cpu) {
                    self.add(word, rest)?;
                }
            }
            "-F" | "-iframework" => self.add_framework_folder(word, value()?),
            "-target" | "-isysroot" => {
                let value = value()?;
                refuse_apples_system(option, value)?;
                self.words.extend([word.into(), value.into()]);
            }
            _ => self.add_other(word)?,
        }
        Ok(())
    }

    fn add_other(&mut self, word: &OsStr) -> Result<()> {
        for option in ["-F", "-iframework"] {
            if let Some(folder) = value_of(option, word) {
                self.add_framework_folder(option.as_ref(), folder);
                return Ok(());
            }
        }
        for option in ["--target=", "-isysroot"] {
            if let Some(value) = value_of(option, word) {
                refuse_apples_system(option.trim_end_matches('='), value)?;
            }
        }
        let option = word.to_str().unwrap_or_default();
        let names_a_version = option.starts_with("-m") && option.contains("-version-min=");
        ensure!(
            !names_a_version && !option.starts_with("-mtargetos="),
            "{option} is not supported: Linux has no version of Apple's systems, so remove it"
        );
        apple_ld::options::refuse_if_impossible(option)?;
        self.words.push(word.into());
        Ok(())
    }

    fn choose_cpu(&mut self, name: &OsStr) -> Result<()> {
        let cpu = name.to_str().and_then(cpu_named).with_context(|| {
            format!("-arch {} is not supported: objrt runs on x86_64 and arm64", name.display())
        })?;
        ensure!(
            self.cpu == cpu,
            "a second -arch is not supported: an ELF file is for one CPU, so build once for each"
        );
        if cpu != env::consts::ARCH {
            self.words.push(format!("--target={cpu}-linux-gnu").into());
        }
        Ok(())
    }

    /// clang finds `NAME.framework/Headers` there by itself, but not a plain folder `NAME`.
    fn add_framework_folder(&mut self, option: &OsStr, folder: &OsStr) {
        self.add_quietly([option, folder, "-idirafter".as_ref(), folder]);
        // Xcode names folders that do not exist.
        if Path::new(folder).is_dir() {
            self.add_for_linker([joined("-F", folder)]);
        }
    }

    fn add_for_linker(&mut self, words: impl IntoIterator<Item: Into<OsString>>) {
        self.add_quietly(words.into_iter().flat_map(|word| ["-Xlinker".into(), word.into()]));
    }

    fn add_quietly(&mut self, words: impl IntoIterator<Item: Into<OsString>>) {
        self.words.push("--start-no-unused-arguments".into());
        self.words.extend(words.into_iter().map(Into::into));
        self.words.push("--end-no-unused-arguments".into());
    }
}

fn cpu_named(name: &str) -> Option<&'static str> {
    match name {
        "x86_64" => Some("x86_64"),
        "arm64" | "aarch64" => Some("aarch64"),
        _ => None,
    }
}

fn cpu_of(words: &[OsString]) -> &'static str {
    let mut cpu = env::consts::ARCH;
    let mut previous = "";
    for word in words.iter().filter_map(|word| word.to_str()) {
        let is_value = ["-arch", "-target"].contains(&previous);
        if let Some(target) = if is_value { Some(word) } else { word.strip_prefix("--target=") } {
            cpu = target.split('-').next().and_then(cpu_named).unwrap_or(cpu);
        }
        previous = word;
    }
    cpu
}

fn refuse_apples_system(option: &str, value: &OsStr) -> Result<()> {
    let text = value.to_string_lossy();
    let is_apples = match option {
        "-isysroot" => text.trim_end_matches('/').ends_with(".sdk"),
        _ => text.split('-').any(|part| part == "apple" || part.starts_with("darwin")),
    };
    ensure!(
        !is_apples,
        "{option} {text} is not supported: objrt-cc builds for Linux, so remove it"
    );
    Ok(())
}
