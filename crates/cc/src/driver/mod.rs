//! The driver: runs clang with objrt's flags ahead of the user's, which can so override them.

mod clang;
mod darwin;
mod options;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::Command;

use anyhow::Result;

use self::clang::Clang;
use self::options::Options;
use crate::installation::Installation;
use crate::launch::{self, joined};
use crate::{base, linker, response_file};

// make/install.mk writes the same flags for pkg-config.
const FLAGS: [&str; 4] =
    ["-fobjc-runtime=macosx-10.15", "-fblocks", "-include", "objc/objrt-prefix.h"];
/// What clang's driver adds for Darwin and not for Linux, where code or its build can depend on it.
#[rustfmt::skip]
const DARWIN_FLAGS: [&str; 8] = [
    "-fPIC", "-fsigned-char", "-fmax-type-align=16", "-fregister-global-dtors-with-atexit",
    "-Xclang", "-fencode-extended-block-signature",
    "-Xclang", "-fcompatibility-qualified-id-block-type-checking",
];
/// The library of `crates/layout`.
const PLUGIN: &str = "layout.plugin";
const FOUNDATION_FLAGS: [&str; 4] =
    ["-DOBJRT_FOUNDATION", "-DGNUSTEP", "-DGNUSTEP_BASE_LIBRARY", "-D_NATIVE_OBJC_EXCEPTIONS"];

pub fn run(arguments: Vec<OsString>) -> Result<()> {
    let options = Options::parse(&arguments)?;
    if options.wants_help {
        return Ok(io::stdout().write_all(include_bytes!("help.txt"))?);
    }
    let command = command(&options)?;
    if options.prints_command { launch::print(&command) } else { launch::exec(command) }
}

fn command(options: &Options) -> Result<Command> {
    let installation = Installation::of_this_program()?;
    let clang = clang::find()?;
    let mut command = Command::new(&clang.path);
    command.arg("--start-no-unused-arguments").args(FLAGS).args(DARWIN_FLAGS);
    command.arg(joined("-fplugin=", installation.private_libraries().join(PLUGIN)));

    let headers = installation.headers()?;
    let mut folders = vec![headers.clone(), headers.join("darwin")];
    let mut linker_name = linker::NAME;
    if options.uses_foundation {
        command.args(FOUNDATION_FLAGS);
        folders.extend(base::header_folders()?);
        linker_name = linker::FOUNDATION_NAME;
    }
    for folder in folders {
        command.arg("-isystem").arg(folder);
    }
    // Otherwise clang would reuse a module that it built for another Base, or without libdispatch.
    if options.uses_modules {
        command.args(["-Xclang", "-fmodules-strict-context-hash"]);
    }
    command.arg(joined("--ld-path=", installation.private_libraries().join(linker_name)));
    command.args(&options.for_clang_quietly);
    // clang adds a sanitizer's C++ part only as clang++, and any link here may have C++ objects.
    if options.is_sanitized && options.cxx_library() != Some("") {
        command.arg("-fsanitize-link-c++-runtime");
    }
    command.arg("--end-no-unused-arguments");
    if options.needs_response_file && !options.prints_command {
        let text = response_file::join(&options.for_clang);
        command.arg(joined("@", launch::file_in_memory(&text)?));
    } else {
        command.args(&options.for_clang);
    }
    let overrides = overrides(options, &clang)?;
    if !overrides.is_empty() {
        command.arg("--start-no-unused-arguments").args(overrides);
        command.arg("--end-no-unused-arguments");
    }

    if !options.stops_before_linking {
        if let Some(name) = options.linker() {
            command.env(linker::LINKER_VARIABLE, clang.find_tool(options, name)?);
        }
        if let Some(library) = options.cxx_library() {
            command.env(linker::CXX_LIBRARY_VARIABLE, library);
        }
    }
    Ok(command)
}

/// The flags that follow the user's, where one of those would give a program that does not work.
fn overrides(options: &Options, clang: &Clang) -> Result<Vec<OsString>> {
    let mut flags = Vec::new();
    if options.compiles_arc_for_lto() && !clang.links_arc_bitcode() {
        flags.push("-fno-lto".into());
        // The link's other inputs may still be bitcode. lld ignores the option.
        if !options.stops_before_linking
            && let Some(plugin) = clang.lto_plugin()?
        {
            flags.extend(["-Xlinker".into(), "-plugin".into(), "-Xlinker".into(), plugin]);
        }
    }
    if options.must_keep_cfstrings() {
        flags.extend(["-fconstant-cfstrings".into(), "-U__CONSTANT_CFSTRINGS__".into()]);
    }
    // glibc runs nothing in .ctors, and lld does not move it, so no class would be loaded.
    if options.declines_init_array {
        flags.push("-fuse-init-array".into());
    }
    Ok(flags)
}
