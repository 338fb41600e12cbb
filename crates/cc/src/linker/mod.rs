//! The linker that clang runs. It adds the runtime, Base, the near copies and the stand-ins for
//! classes of other ABIs to the command, and then becomes the real linker.

mod archive;
mod bitcode;
mod class_address;
mod class_symbol;
mod command_line;
mod definitions;
mod forced;
mod input;
mod libraries;
mod lto;
mod near;
mod resolution;
mod script;
mod search;
mod shared_code;
mod stand_in_object;
mod stand_ins;
mod symbols;
mod underscore;

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::{self, Command};

use anyhow::{Context, Result, ensure};

use self::command_line::CommandLine;
use self::resolution::Resolution;
use self::stand_ins::StandIns;
use crate::installation::Installation;
use crate::launch::{self, PRINT_OPTION, file_in_memory, joined};
use crate::{apple_ld, response_file};

pub const NAME: &str = "objrt-ld";
pub const FOUNDATION_NAME: &str = "objrt-foundation-ld";
pub const LINKER_VARIABLE: &str = "OBJRT_LD";
pub const CXX_LIBRARY_VARIABLE: &str = "OBJRT_CXX_LIBRARY";
/// As for Apple's linker, it names the program that will load the plug-in being linked.
const HOST_OPTION: &str = "-bundle_loader";

pub fn run(arguments: Vec<OsString>, uses_foundation: bool) -> Result<()> {
    let words: Vec<_> =
        arguments.iter().flat_map(|word| response_file::expand_for_linker(word)).collect();
    let had_response_file = words != arguments;
    let (mut words, names_base) = apple_ld::translate(words)?;
    let uses_foundation = uses_foundation || names_base;
    let prints_command = words.extract_if(.., |word| word == PRINT_OPTION).count() > 0;
    let may_call_near = words.extract_if(.., |word| word == near::OPT_OUT).count() == 0;
    let host = words.windows(2).position(|pair| pair[0] == HOST_OPTION);
    let host = host.and_then(|index| words.drain(index..index + 2).next_back()).map(PathBuf::from);

    let mut line = CommandLine::parse(words);
    let mut command = Command::new(real_linker(line.cpu)?);
    forced::add_members(&mut line)?;
    let review = match line.makes_image() {
        true => complete(&mut line, host, uses_foundation, may_call_near, !prints_command)?,
        false => None,
    };
    let words = line.into_words();
    if prints_command {
        return launch::print(command.args(words));
    }
    if had_response_file {
        command.arg(joined("@", file_in_memory(&response_file::join(&words))?));
    } else {
        command.args(words);
    }
    match review {
        Some(review) => process::exit(review.link(command)?),
        None => launch::exec(command),
    }
}

fn complete(
    line: &mut CommandLine,
    host: Option<PathBuf>,
    uses_foundation: bool,
    may_call_near: bool,
    will_run: bool,
) -> Result<Option<lto::Review>> {
    let installation = Installation::of_this_program()?.for_cpu(line.cpu)?;
    libraries::add_runtime(line, &installation, uses_foundation)?;

    let mut inputs = input::read_all(line);
    libraries::keep_classes_and_categories(line, &inputs);
    underscore::respell(line, &inputs)?;
    inputs.push(input::of_options(line, &inputs));
    inputs.extend(host.map(input::read_host).transpose()?);
    let resolution = Resolution::of(&inputs);
    if may_call_near && near::would_help(&inputs, &resolution) {
        line.add([installation.private_libraries().join(near::OBJECT)]);
    }
    let stand_ins = StandIns::for_link(&resolution);
    stand_ins.keep_classes(line);
    stand_ins::keep_addresses(line, &resolution, libraries::has_static_runtime(&inputs))?;
    if !stand_ins.is_empty() {
        let object = stand_in_object::write(&stand_ins, line.cpu)?;
        line.add([generated_file(line, "stand-ins.o", &object)?]);
    }
    libraries::claim_other_runtimes_names(line, &installation, &inputs);
    libraries::add_system_libraries(line);
    if will_run { lto::Review::prepare(line, &resolution, &stand_ins) } else { Ok(None) }
}

/// Whether the real linker is gold or lld, by its name.
pub fn linker_is(kind: &str) -> bool {
    let linker =
        which::which(env::var_os(LINKER_VARIABLE).unwrap_or("ld".into())).unwrap_or_default();
    let paths = [linker.canonicalize().unwrap_or_default(), linker];
    paths.iter().any(|path| path.file_name().is_some_and(|it| it.to_string_lossy().contains(kind)))
}

fn real_linker(cpu: &str) -> Result<PathBuf> {
    let name = env::var_os(LINKER_VARIABLE).filter(|name| !name.is_empty()).unwrap_or_else(|| {
        if cpu == env::consts::ARCH { "ld".into() } else { format!("{cpu}-linux-gnu-ld").into() }
    });
    let path = which::which(&name).ok().with_context(|| {
        let package = match name.to_string_lossy() {
            name if name.contains("lld") => "lld-19".into(),
            name if name.contains("mold") => "mold".into(),
            _ => format!("binutils-{}-linux-gnu", cpu.replace('_', "-")),
        };
        format!("there is no linker {}: install the Debian package {package}", name.display())
    })?;
    ensure!(path.canonicalize()? != env::current_exe()?, "{} is not a real linker", path.display());
    Ok(path)
}

fn generated_file(line: &CommandLine, ending: &str, contents: &[u8]) -> Result<PathBuf> {
    let Some(list) = &line.dependency_file else { return file_in_memory(contents) };
    // The build system will look for every input again, and relink if one is gone.
    let path = list.with_added_extension(ending);
    fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}
