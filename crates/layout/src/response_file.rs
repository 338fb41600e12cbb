//! The file in which clang's driver gives `-cc1` a long command line. Each word is in double quotes,
//! with a backslash before a quote or a backslash.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

/// The words of such a file, if that is what the arguments name.
pub fn expand(arguments: &[OsString]) -> Option<Vec<OsString>> {
    let [argument] = arguments else { return None };
    let path = Path::new(OsStr::from_bytes(argument.as_bytes().strip_prefix(b"@")?));
    // Reading a pipe would take its text from clang.
    let text = if path.is_file() { fs::read(path).ok()? } else { return None };
    if !text.starts_with(b"\"-cc1\"") {
        return None;
    }
    let (mut words, mut bytes) = (Vec::new(), text.into_iter());
    while bytes.any(|byte| byte == b'"') {
        let mut word = Vec::new();
        while let Some(byte) = bytes.next().filter(|&byte| byte != b'"') {
            word.push(if byte == b'\\' { bytes.next()? } else { byte });
        }
        words.push(OsString::from_vec(word));
    }
    Some(words)
}
