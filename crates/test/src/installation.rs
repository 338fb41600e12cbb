//! Where objrt's files are. They are found from the binary's own path, in the build folder as in an
//! installation.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// In the order that they are linked. The host is first, since it stands in for `pthread_create`.
const LIBRARIES: [&str; 3] = ["objrt-test-host", "XCTest", "CoreData"];

pub struct Installation {
    prefix: PathBuf,
}

impl Installation {
    pub fn of_this_program() -> Result<Installation> {
        let program = env::current_exe().context("cannot find this program's own path")?;
        let prefix = program.ancestors().nth(2).unwrap_or(Path::new("/"));
        let installation = Installation { prefix: prefix.into() };
        ensure!(
            installation.library(LIBRARIES[0]).is_file(),
            "there is no XCTest in {}: run `make gnustep` in objrt's sources, and then \
             `make install` if you use that",
            prefix.join("gnustep").display()
        );
        Ok(installation)
    }

    pub fn compiler(&self) -> PathBuf {
        self.prefix.join("bin/objrt-cc")
    }

    /// What every test program is linked with, beyond Foundation.
    pub fn test_libraries(&self) -> Vec<PathBuf> {
        LIBRARIES.iter().map(|name| self.library(name)).filter(|path| path.exists()).collect()
    }

    pub fn library(&self, name: &str) -> PathBuf {
        self.prefix.join(format!("gnustep/lib/lib{name}.so"))
    }

    /// A `PATH` with which objrt-cc takes this Base, and not the system's.
    pub fn search_path(&self) -> OsString {
        let mut path = self.prefix.join("gnustep/bin:").into_os_string();
        path.push(env::var_os("PATH").unwrap_or("/usr/bin:/bin".into()));
        path
    }
}
