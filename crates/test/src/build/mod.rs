//! Makes one program of the folders, as their Xcode project would. What such a project would say is
//! worked out from the files on every run, and ninja decides what is out of date.

pub mod depfile;
mod diagnostics;
mod directives;
mod generated;
mod headers;
mod modules;
mod ninja;
mod plan;
mod prefix;
mod project;
mod resources;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::generated::Generated;
use self::project::Project;
use crate::installation::Installation;
use crate::options::Options;

/// All that is written goes in a folder of this name, since the build folder may hold other things.
const WORK_FOLDER: &str = "Tests.build";
const OBJECTS: &str = "objects";

pub struct Program {
    pub path: PathBuf,
    /// Keeps another run from building here while this one uses the program.
    _lock: File,
}

pub fn build(options: &Options, installation: &Installation) -> Result<Program> {
    let project = Project::find(options)?;
    let work = Path::new(".").join(&options.build_folder).join(WORK_FOLDER);
    let lock = lock(&work).with_context(|| format!("cannot build in {}", work.display()))?;

    let mut generated = Generated::new(work.join("generated"));
    headers::add_frameworks(&project, &mut generated);
    let path = work.join("Tests.xctest/Tests");
    let plan = plan::Plan { options, installation, project: &project, work: &work, program: &path };
    let ninja_file = plan.ninja_file(&mut generated)?;
    generated.write()?;
    resources::of(&project, path.with_file_name("Resources")).write()?;

    ninja::run(&ninja_file, &work.join(OBJECTS), installation)?;
    Ok(Program { path, _lock: lock })
}

fn lock(work: &Path) -> io::Result<File> {
    fs::create_dir_all(work.join(OBJECTS))?;
    fs::write(work.join(".gitignore"), "*\n")?;
    let lock = File::create(work.join("lock"))?;
    if lock.try_lock().is_err() {
        writeln!(io::stderr(), "waiting for another objrt-test that uses {}", work.display())?;
        lock.lock()?;
    }
    Ok(lock)
}
