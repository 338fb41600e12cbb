//! Where objrt's files are. They are found from the binary's own path, so an installation can be
//! moved. The build folder has the same layout.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub struct Installation {
    prefix: PathBuf,
}

impl Installation {
    pub fn of_this_program() -> Result<Installation> {
        let program = env::current_exe().context("cannot find this program's own path")?;
        let prefix = program.ancestors().nth(2).unwrap_or(Path::new("/"));
        Ok(Installation { prefix: prefix.into() })
    }

    /// `make TARGET=triple` builds in a folder of that name, inside the build folder.
    pub fn for_cpu(self, cpu: &str) -> Result<Installation> {
        if cpu == env::consts::ARCH {
            return Ok(self);
        }
        let triple = format!("{cpu}-unknown-linux-gnu");
        let prefix = self.prefix.join(&triple);
        ensure!(
            prefix.join("lib").is_dir(),
            "there is no objrt for {cpu} in {}: build it with make TARGET={triple}",
            prefix.display()
        );
        Ok(Installation { prefix })
    }

    pub fn headers(&self) -> Result<PathBuf> {
        let folder = self.prefix.join("include/objrt");
        folder.canonicalize().with_context(|| format!("no headers in {}", folder.display()))
    }

    /// `make install` may have been given a `LIBDIR`. The runtime's other names lead there.
    pub fn libraries(&self) -> PathBuf {
        match self.private_libraries().join("libobjc.so").canonicalize() {
            Ok(mut runtime) => {
                runtime.pop();
                runtime
            }
            Err(_) => self.prefix.join("lib"),
        }
    }

    /// It holds the runtime under each of its names, and no library that is not objrt's.
    pub fn private_libraries(&self) -> PathBuf {
        self.prefix.join("lib/objrt")
    }
}
