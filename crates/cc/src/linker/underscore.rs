//! Options that name a symbol as Mach-O spells it, with an underscore in front. An ELF linker would
//! find no such symbol, and link without a word.

use anyhow::{Result, bail};

use super::command_line::CommandLine;
use super::input::Input;
use super::resolution::Resolution;

/// Comes before the inputs are searched for what options want.
pub fn respell(line: &mut CommandLine, inputs: &[Input]) -> Result<()> {
    let names = line.wanted.iter().chain(line.start_functions.iter().map(|(_, name)| name));
    if !names.into_iter().any(|name| name.starts_with('_')) {
        return Ok(());
    }
    let definitions = Resolution::of(inputs).definitions;
    let elf_name = |name: &str| {
        let bare = name.strip_prefix('_')?;
        (!definitions.contains_key(name) && definitions.contains_key(bare)).then(|| bare.to_owned())
    };
    // These cannot simply be spelled anew: in ELF each would run before the image's classes load.
    for (option, name) in &line.start_functions {
        if let Some(bare) = elf_name(name) {
            let cure = match *option {
                "-init" => format!("mark {bare} __attribute__((constructor))"),
                _ => format!("call {bare} from main"),
            };
            bail!("{option} {name} is not supported, as it means something else for ELF: {cure}");
        }
    }
    for bare in Vec::from_iter(line.wanted.iter().filter_map(|name| elf_name(name))) {
        line.add_first(["-u", &bare]);
        line.wanted.push(bare);
    }
    Ok(())
}
