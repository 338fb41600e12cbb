//! The files that a link reads. One that is missing or malformed is passed over here, so that the
//! real linker reports it.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use object::{ReadCache, ReadRef};

use super::archive::Archive;
use super::command_line::{CommandLine, Mode, Operand};
use super::script;
use super::symbols::Symbols;

pub enum Contents {
    Object(Symbols),
    Library(Symbols),
    Archive(Archive),
}

pub struct Input {
    pub path: PathBuf,
    /// Which of the command's arguments led to it.
    pub argument: usize,
    pub contents: Contents,
}

impl Input {
    pub fn is_runtime(&self) -> bool {
        self.path.file_stem() == Some("libobjrt".as_ref())
    }
}

pub fn read_all(line: &CommandLine) -> Vec<Input> {
    let mut inputs = Vec::new();
    for (index, argument) in line.arguments.iter().enumerate() {
        let find = |operand: &Operand| line.find(operand, argument.mode);
        let mut paths: Vec<_> = argument.operand.iter().filter_map(find).collect();
        let mut next = 0;
        while let Some(path) = paths.get(next).cloned() {
            next += 1;
            if let Some(all) = read(&path, argument.mode) {
                let input = |contents| Input { path: path.clone(), argument: index, contents };
                inputs.extend(all.into_iter().map(input));
                continue;
            }
            for named in script::inputs(&path).iter().filter_map(find) {
                // Scripts may name one another in a circle.
                if !paths.contains(&named) {
                    paths.push(named);
                }
            }
        }
    }
    inputs
}

/// The program that will load a plug-in. It has classes to offer, but is no part of the link.
pub fn read_host(path: PathBuf) -> Result<Input> {
    let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let symbols = Symbols::read(&ReadCache::new(file));
    let Symbols { defined, .. } =
        symbols.with_context(|| format!("{} is not a program", path.display()))?;
    Ok(Input {
        path,
        argument: 0,
        contents: Contents::Object(Symbols { defined, ..Symbols::default() }),
    })
}

fn read(path: &Path, mode: Mode) -> Option<Vec<Contents>> {
    // Reading a pipe would take its contents from the real linker.
    let file = ReadCache::new(File::open(path.is_file().then_some(path)?).ok()?);
    if let Some(archive) = Archive::read(path, &file) {
        return Some(match mode.takes_whole_archives {
            true => archive.all_members().into_iter().map(Contents::Object).collect(),
            false => vec![Contents::Archive(archive)],
        });
    }
    let symbols = Symbols::read(file.range(0, (&file).len().ok()?))?;
    Some(vec![if symbols.is_shared {
        Contents::Library(symbols)
    } else {
        Contents::Object(symbols)
    }])
}
