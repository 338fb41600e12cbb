//! Bitcode does not show whether it takes the address of a class, and the optimizer builds a
//! stand-in's address into the code, where the runtime cannot correct it. So the real linker is asked
//! to keep the objects that it compiles, and those are read after the link.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::class_address::Reach;
use super::class_symbol::ClassSymbol;
use super::command_line::CommandLine;
use super::linker_is;
use super::resolution::Resolution;
use super::stand_ins::StandIns;
use super::symbols::Symbols;
use crate::launch::joined;

pub struct Review {
    objects: TempDir,
    output: PathBuf,
    stand_ins: BTreeSet<String>,
    /// Whether the runtime will put the classes into words of data.
    fills_words: bool,
}

impl Review {
    pub fn prepare(
        line: &mut CommandLine,
        resolution: &Resolution,
        stand_ins: &StandIns,
    ) -> Result<Option<Review>> {
        let mentions = |text| {
            let mut words = line.arguments.iter().flat_map(|argument| &argument.words);
            words.any(|word| {
                word.to_str().is_some_and(|it| it.starts_with('-') && it.contains(text))
            })
        };
        let can_compile = mentions("-plugin") || linker_is("lld");
        let user_keeps_objects = mentions("obj-path") || mentions("save-temps");
        if !resolution.has_bitcode
            || stand_ins.classes.is_empty()
            || !can_compile
            || user_keeps_objects
        {
            return Ok(None);
        }
        let objects =
            TempDir::with_prefix("objrt-ld-").context("cannot make a temporary folder")?;
        line.add([joined("-plugin-opt=obj-path=", objects.path().join("lto.o"))]);
        Ok(Some(Review {
            objects,
            output: line.output.clone().unwrap_or("a.out".into()),
            stand_ins: stand_ins.classes.keys().cloned().collect(),
            fills_words: line.is_relocated() && resolution.loads_image(),
        }))
    }

    /// Runs the real linker, and returns its status as a shell would.
    pub fn link(self, mut command: Command) -> Result<i32> {
        let status = command.status().context("cannot run the linker")?;
        if status.success()
            && let Some(class) = self.misplaced_class()?
        {
            if self.output.is_file() {
                fs::remove_file(&self.output)?;
            }
            bail!(
                "code that was compiled with -flto takes the address of class {class}, which has \
                 another ABI: compile that file with -fno-lto"
            );
        }
        Ok(status.code().unwrap_or(128 + status.signal().unwrap_or(0)))
    }

    fn misplaced_class(&self) -> Result<Option<String>> {
        for entry in self.objects.path().read_dir()? {
            let symbols = Symbols::read(fs::read(entry?.path())?.as_slice()).unwrap_or_default();
            for (name, reach) in symbols.addressed {
                if let Some(ClassSymbol { class, .. }) = ClassSymbol::parse(&name)
                    && self.stand_ins.contains(class)
                    && !(self.fills_words && matches!(reach, Reach::Word | Reach::Literal))
                {
                    return Ok(Some(class.into()));
                }
            }
        }
        Ok(None)
    }
}
