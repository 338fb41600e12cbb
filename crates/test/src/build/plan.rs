//! The commands that build the program, as a file for ninja.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::generated::{Generated, fingerprint, unique_name};
use super::ninja::{Step, Steps, quoted};
use super::prefix::{self, Prefixes};
use super::project::{File, Kind, Project};
use super::{OBJECTS, headers, modules};
use crate::installation::Installation;
use crate::options::Options;

/// Those of Xcode's Debug configuration, and what lets one list of arguments serve every step.
/// clang 22 makes an error of what is a warning in Xcode.
const FLAGS: &str = "--foundation -g -O0 -DDEBUG=1 -fcommon -Qunused-arguments \
    -Wno-error=incompatible-pointer-types";

pub struct Plan<'a> {
    pub options: &'a Options,
    pub installation: &'a Installation,
    pub project: &'a Project,
    pub work: &'a Path,
    pub program: &'a Path,
}

impl Plan<'_> {
    pub fn ninja_file(&self, generated: &mut Generated) -> Result<PathBuf> {
        let search_files = self.search_files(generated)?;
        let foundation = generated.add("Foundation.h", "#import <Foundation/Foundation.h>\n");
        let mut steps = Steps::new(self.work)?;
        let (prefixes, mut precompiled) = (Prefixes::of(self.project), BTreeSet::new());
        let mut objects = Vec::new();

        for source in self.project.sources() {
            let prefix = prefixes.for_source(source);
            let files = Vec::from_iter(prefix.into_iter().chain([source]));
            let mut step = self.step(source, unique_name(&source.path) + ".o");
            let compiler =
                format!("{} @{}", self.compiler(source)?, quoted(&search_files[source.folder])?);
            let mut rest = format!("-c {} -o $out.new", quoted(&source.path)?);
            if let Some(prefix) = prefix {
                rest = format!("-include {} {rest}", quoted(&prefix.path)?);
            }

            let compile = if !source.is_objective_c() {
                format!("{compiler} {rest}")
            } else if self.may_precompile() && prefix::start_with_foundation(self.project, &files) {
                let header = self.precompile(source, &foundation)?;
                step.inputs.push(header.output.clone());
                let command = format!("{compiler} -include-pch {} {rest}", quoted(&header.output)?);
                if precompiled.insert(header.output.clone()) {
                    steps.add(header)?;
                }
                command
            } else {
                // Only a file that cannot do without Foundation is given it.
                let retry = format!("{compiler} -include {} {rest}", quoted(&foundation)?);
                format!("({compiler} {rest} 2>$out.log && cat $out.log || {retry})")
            };
            // The host has the program's `main`. objcopy cannot read what -flto makes.
            let hide_main =
                "(objcopy --localize-symbol=main $out.new 2>/dev/null; mv $out.new $out)";
            let reach = fingerprint(headers::within_reach(self.project, files));
            step.command = format!("{compile} && {hide_main} && : {reach} {}", surroundings());
            step.inputs.push(source.path.clone());
            objects.push(step.output.clone());
            steps.add(step)?;
        }
        steps.add(self.link(objects, generated)?)?;
        Ok(generated.add("build.ninja", steps.text))
    }

    /// One for each folder. No step depends on them, since any new subfolder changes them. A source's
    /// command instead has a fingerprint of the headers that it can reach.
    fn search_files(&self, generated: &mut Generated) -> Result<Vec<PathBuf>> {
        let rewriting = modules::rewriting_flags(self.project, generated)?;
        let files = self.project.folders.iter().enumerate().map(|(index, folder)| {
            let search = headers::search_flags(self.project, index, &generated.folder);
            let flags = response_file(&search) + &response_file(&rewriting);
            generated.add(format!("search/{}", unique_name(&folder.path)), flags)
        });
        Ok(files.collect())
    }

    fn step(&self, source: &File, output: String) -> Step {
        Step {
            title: format!("compiling {}", source.path.display()),
            output: self.work.join(OBJECTS).join(output),
            inputs: vec![self.installation.compiler()],
            command: String::new(),
            lists_headers: true,
        }
    }

    fn compiler(&self, source: &File) -> Result<String> {
        let memory = match (source.is_objective_c(), source.uses_arc) {
            (true, true) => "-fobjc-arc",
            (true, false) => "-fobjc-weak",
            (false, _) => "",
        };
        let asks_for_warnings = self.options.for_compiler.iter().any(|argument| {
            argument.starts_with("-W") && !argument.starts_with("-Wno-") && !argument.contains(',')
        });
        let warnings = if asks_for_warnings { "" } else { "-w" };
        let system = if prefix::is_for_macos(self.project) { "-DTARGET_OS_MAC=1" } else { "" };
        let compiler = quoted(self.installation.compiler())?;
        let arguments = self.arguments(source.kind)?;
        Ok(format!(
            "{compiler} {FLAGS} {memory} {system} {warnings} {arguments} -MD -MT output -MF $out.d"
        ))
    }

    /// The user's. clang refuses a standard of C for C++, and the reverse.
    fn arguments(&self, kind: Kind) -> Result<String> {
        let is_cxx = matches!(kind, Kind::Source(language) if language.ends_with("++"));
        let suits = |it: &&String| !it.starts_with("-std=") || it.contains("++") == is_cxx;
        let words: Result<Vec<_>> =
            self.options.for_compiler.iter().filter(suits).map(quoted).collect();
        Ok(words?.join(" "))
    }

    /// A precompiled header is not read with real modules, if the user asks for those.
    fn may_precompile(&self) -> bool {
        !self.options.for_compiler.iter().any(|argument| argument == "-fmodules")
    }

    /// Foundation, for every source that is compiled as this one is.
    fn precompile(&self, source: &File, foundation: &Path) -> Result<Step> {
        let language = if let Kind::Source(language) = source.kind { language } else { "c" };
        let memory = if source.uses_arc { "arc" } else { "manual" };
        let (compiler, input) = (self.compiler(source)?, quoted(foundation)?);
        Ok(Step {
            title: "precompiling Foundation".into(),
            command: format!(
                "{compiler} -x {language}-header -c {input} -o $out && : {}",
                surroundings()
            ),
            ..self.step(source, format!("Foundation-{language}-{memory}.pch"))
        })
    }

    fn link(&self, mut inputs: Vec<PathBuf>, generated: &mut Generated) -> Result<Step> {
        inputs.extend(self.installation.test_libraries());
        let list = generated.add("link-inputs", response_file(&inputs));
        let command = format!(
            "{} {FLAGS} -rdynamic @{} {} -o $out.new && mv $out.new $out",
            quoted(self.installation.compiler())?,
            quoted(&list)?,
            self.arguments(Kind::Resource)?
        );
        inputs.extend([list, self.installation.compiler()]);
        inputs.push(self.installation.library("objrt-foundation"));
        inputs.extend(self.named_libraries());
        let output = self.program.into();
        Ok(Step { title: "linking".into(), output, inputs, command, lists_headers: false })
    }

    /// The files that the user's arguments name, themselves or with -L and -l.
    fn named_libraries(&self) -> Vec<PathBuf> {
        let arguments = &self.options.for_compiler;
        let values = |option: &'static str| {
            let apart = arguments.windows(2).filter(move |it| it[0] == option).map(|it| &*it[1]);
            arguments.iter().filter_map(move |it| it.strip_prefix(option)).chain(apart)
        };
        let mut files = Vec::from_iter(arguments.iter().map(PathBuf::from));
        for folder in values("-L") {
            files.extend(values("-l").map(|name| Path::new(folder).join(format!("lib{name}.a"))));
        }
        files.retain(|file| file.is_file());
        files
    }
}

/// What a command's result depends on, though the command does not say it.
fn surroundings() -> String {
    fingerprint((env::current_dir().ok(), ["OBJRT_CLANG", "CPATH"].map(env::var_os)))
}

/// The words, as clang reads them from `@file`.
fn response_file(words: &[impl AsRef<OsStr>]) -> String {
    let escaped = |word: &OsStr| word.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
    words.iter().map(|word| format!("\"{}\"\n", escaped(word.as_ref()))).collect()
}
