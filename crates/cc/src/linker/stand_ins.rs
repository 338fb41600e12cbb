//! Decides which stand-ins a link needs.
//!
//! Code of Apple's ABI refers to a class by symbols that the other ABIs do not define. A stand-in
//! has such a symbol and holds only a name, which the runtime looks up as the image loads. A class
//! that no input has gets none, and so stays an error of the real linker's.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::class_address::{self, Reach};
use super::class_symbol::{CLASS, ClassSymbol, Part};
use super::command_line::CommandLine;
use super::input::{Contents, Input};
use super::linker_is;
use super::resolution::Resolution;

#[derive(Default)]
pub struct StandIns {
    /// Each with whether the image requires it, or only imports it weakly.
    pub classes: BTreeMap<String, bool>,
    pub catch_types: BTreeSet<String>,
    /// Each with its class first.
    pub ivars: BTreeSet<(String, String)>,
    /// The marks of the real classes that are in archives.
    member_marks: BTreeSet<String>,
}

impl StandIns {
    pub fn for_link(resolution: &Resolution) -> StandIns {
        let mut stand_ins = StandIns::default();
        for name in &resolution.wanted {
            if let Some(ClassSymbol { class, part }) = ClassSymbol::parse(name)
                && !resolution.is_defined_outside_runtime(name)
                && let Some((mark, definition)) = resolution.mark(class)
            {
                if definition.member.is_some() {
                    stand_ins.member_marks.insert(mark);
                }
                if !resolution.definitions.contains_key(name.as_str()) {
                    stand_ins.add(class, part, resolution);
                }
            }
        }
        stand_ins
    }

    pub fn is_empty(&self) -> bool {
        self.classes.is_empty() && self.catch_types.is_empty() && self.ivars.is_empty()
    }

    /// Nothing refers to the real classes now, so the real linker would leave them out.
    pub fn keep_classes(&self, line: &mut CommandLine) {
        line.add_first(self.member_marks.iter().flat_map(|mark| ["-u", mark]));
    }

    fn add(&mut self, class: &str, part: Part, resolution: &Resolution) {
        // The other stand-ins point at the class's.
        let symbol = format!("{CLASS}{class}");
        if !resolution.definitions.contains_key(symbol.as_str()) || matches!(part, Part::Class) {
            self.classes.insert(class.into(), resolution.required.contains(&symbol));
        }
        match part {
            Part::Class => false,
            Part::CatchType => self.catch_types.insert(class.into()),
            Part::Ivar(ivar) => self.ivars.insert((class.into(), ivar.into())),
        };
    }
}

/// Where code takes the address of a stand-in or a built-in class, the runtime puts the class into
/// the word that the dynamic linker relocated. This makes sure of such a word, or refuses the link.
pub fn keep_addresses(
    line: &mut CommandLine,
    resolution: &Resolution,
    has_static_runtime: bool,
) -> Result<()> {
    for (name, reach) in &resolution.addressed {
        let Some(ClassSymbol { class, .. }) = ClassSymbol::parse(name) else { continue };
        let (mark, is_built_in) =
            (resolution.mark(class), resolution.definitions.contains_key(&**name));
        let is_the_class = resolution.is_defined_outside_runtime(name)
            || mark.is_none() && (has_static_runtime || !is_built_in);
        if is_the_class {
            if *reach == Reach::Fixed {
                refuse_stray_copy(resolution, name, class)?;
            }
            continue;
        }
        ensure!(
            *reach != Reach::Fixed,
            "code that is not position-independent takes the address of class {class}, which is \
             built in or has another ABI: compile it with -fPIC"
        );
        ensure!(
            *reach != Reach::OddWord,
            "a packed struct or a thread-local variable starts with the address of class {class}, \
             which is built in or has another ABI: store the address at run time"
        );
        ensure!(
            mark.is_none() || resolution.loads_image(),
            "code takes the address of class {class}, which has another ABI, in an image with no \
             Objective-C: compile one of its files as Objective-C, with objrt-cc"
        );
        ensure!(
            if is_built_in { !has_static_runtime } else { line.is_relocated() },
            "code takes the address of class {class}, which has another ABI: link with -pie or \
             -shared, and with the shared runtime"
        );
        ensure!(
            *reach != Reach::Literal
                || class != "NSConstantString"
                || mark.is_none_or(|(mark, _)| !mark.starts_with('.')),
            "literals compiled with -fno-constant-cfstrings do not fit an NSConstantString for \
             gnustep-2.x: compile them with objrt-cc, or without that flag"
        );
        // The real linker would turn a load from the table into the stand-in's own address.
        if *reach == Reach::Table && !is_built_in {
            ensure!(
                !linker_is("gold"),
                "code takes the address of class {class}, which has another ABI, and gold ignores \
                 --no-relax: link with -fuse-ld=bfd or -fuse-ld=lld"
            );
            line.add(["--no-relax"]);
        }
    }
    Ok(())
}

/// A fixed address makes the linker copy a library's class into the program, and the library has to
/// use that copy.
fn refuse_stray_copy(resolution: &Resolution, name: &str, class: &str) -> Result<()> {
    if let Some(definition) = resolution.definitions.get(name)
        && let Input { path, contents: Contents::Library(_), .. } = definition.input
    {
        ensure!(
            class_address::is_bound_inside(path, name) != Some(true),
            "code that is not position-independent takes the address of class {class}, and {} binds \
             that to itself, as -Bsymbolic does: compile the code with -fPIC",
            path.display()
        );
    }
    Ok(())
}
