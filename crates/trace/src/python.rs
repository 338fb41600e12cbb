//! Finds the Python that is to run `--script` and `--repl`, before the program is touched.

use std::ffi::{CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use objrt_trace_session::{Escaped, Script};

use crate::Failure;

/// Prints the interpreter, its shared library, one of its modules, and the folder of the package if it
/// has that, with zeros between.
/// The current folder, which `-c` puts first in the path, will not be there for the script.
const QUESTION: &str = "
import sys; sys.path = list(filter(None, sys.path))
import importlib.util, os, sysconfig
library = os.path.join(*(sysconfig.get_config_var(it) or '' for it in ('LIBDIR', 'INSTSONAME')))
package = getattr(importlib.util.find_spec('objrt'), 'origin', None) or ''
packages = os.path.dirname(os.path.dirname(package))
sys.stdout.buffer.write(os.fsencode('\\0'.join([sys.executable, library, sysconfig.__file__, packages])))";

pub fn prepare(path: Option<CString>, has_repl: bool) -> Result<Script, Failure> {
    let option = if path.is_some() { "--script" } else { "--repl" };
    if let Some(file) = path.as_ref().map(|it| Path::new(OsStr::from_bytes(it.as_bytes())))
        && fs::metadata(file).is_ok_and(|it| !it.is_file())
    {
        return Err(Failure::of_file("run", file, "a script must be a regular file"));
    }
    let python =
        env::var_os("OBJRT_PYTHON").filter(|it| !it.is_empty()).unwrap_or("python3".into());
    let install = "Install it from objrt's source folder with `python3 -m pip install .`, or name a \
                   Python 3.11 or later that has it in OBJRT_PYTHON";
    let refuse = |reason: &str| {
        Failure::new(format_args!("{option} needs the Python package objrt, {reason}. {install}"))
    };
    let name = Escaped(python.as_bytes());
    let answer = Command::new(&python).args(["-c", QUESTION]).stdin(Stdio::null()).output();
    let answer = answer.map_err(|error| refuse(&format!("but cannot run {name}: {error}")))?;
    let parts: Vec<_> = answer.stdout.split(|&byte| byte == 0).collect();
    let [interpreter, library, landmark, packages @ [_, ..]] = parts[..] else {
        return Err(refuse(&format!("which {name} does not have")));
    };
    let library_path = Path::new(OsStr::from_bytes(library));
    if !library_path.is_file() || library_path.extension().is_some_and(|it| it == "a") {
        return Err(Failure::new(format_args!(
            "{option} needs a Python with a shared library, and {name} has none. On Debian, install \
             libpython3-dev"
        )));
    }
    let text = |bytes: &[u8]| CString::new(bytes).unwrap_or_default();
    Ok(Script {
        path,
        has_repl,
        interpreter: text(interpreter),
        library: text(library),
        landmark: text(landmark),
        packages: text(packages),
    })
}
