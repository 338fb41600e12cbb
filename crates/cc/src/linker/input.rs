//! The files that a link reads. One that is missing or malformed is passed over here, so that the
//! real linker reports it.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use object::{ReadCache, ReadRef};

use super::archive::{Archive, Form};
use super::command_line::{CommandLine, Mode, Operand};
use super::script::Script;
use super::search::find_library;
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
    let (mut inputs, mut scripts_folders) = (Vec::new(), Vec::new());
    for (index, argument) in line.arguments.iter().enumerate() {
        let find = |operand: &Operand, folders: &[PathBuf]| match (
            line.find(operand, argument.mode),
            operand,
        ) {
            (None, Operand::Library(name)) => find_library(folders, name, argument.mode),
            (path, _) => path,
        };
        let mut paths =
            Vec::from_iter(argument.operand.iter().filter_map(|it| find(it, &scripts_folders)));
        let mut next = 0;
        while let Some(path) = paths.get(next).cloned() {
            next += 1;
            let input = |contents| Input { path: path.clone(), argument: index, contents };
            if let Some(all) = read(&path, argument.mode) {
                inputs.extend(all.into_iter().map(input));
            } else if let Some(script) = Script::read(&path, &line.search) {
                inputs.push(input(wanting(script.wanted)));
                scripts_folders.extend(script.folders.iter().map(|it| line.search.rooted(it)));
                for named in script.inputs.iter().filter_map(|it| find(it, &scripts_folders)) {
                    // Scripts may name one another in a circle.
                    if !paths.contains(&named) {
                        paths.push(named);
                    }
                }
            }
        }
    }
    inputs
}

/// What `-u` and its kin ask for, as if an object did.
pub fn of_options(line: &CommandLine, inputs: &[Input]) -> Input {
    let mut wanted = line.wanted.clone();
    for pattern in &line.wanted_patterns {
        for input in inputs {
            if let Contents::Archive(archive) = &input.contents {
                let names = archive.index.iter().map(|(name, _)| name);
                wanted.extend(names.filter(|name| pattern.matches(name)).cloned());
            }
        }
    }
    Input { path: PathBuf::new(), argument: 0, contents: wanting(wanted) }
}

fn wanting(wanted: Vec<String>) -> Contents {
    Contents::Object(Symbols { wanted, ..Symbols::default() })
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
            true => archive.all_members().into_iter().map(|it| Contents::Object(it.1)).collect(),
            false => vec![Contents::Archive(archive)],
        });
    }
    let symbols = Symbols::read(file.range(0, (&file).len().ok()?))?;
    Some(vec![if symbols.is_shared {
        Contents::Library(symbols)
    } else if mode.is_in_lib && !mode.takes_whole_archives {
        Contents::Archive(Archive::scan(path, Form::LoneObject))
    } else {
        Contents::Object(symbols)
    }])
}
