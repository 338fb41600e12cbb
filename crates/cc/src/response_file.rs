//! Arguments of the form `@file`, which stand for the words in that file.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use crate::launch::value_of;

/// Ends the reading of a file that names itself. The next program reports that.
const MOST_FILES: usize = 1000;

pub fn split(text: &[u8]) -> Option<Vec<OsString>> {
    Some(shlex::bytes::split(text)?.into_iter().map(OsString::from_vec).collect())
}

/// The words that one argument stands for.
pub fn expand(argument: &OsStr) -> Vec<OsString> {
    let (mut words, mut pending, mut files) = (Vec::new(), vec![argument.to_owned()], 0);
    while let Some(word) = pending.pop() {
        match read(&word) {
            Some(_) if files == MOST_FILES => return vec![argument.to_owned()],
            Some(contents) => {
                files += 1;
                pending.extend(contents.into_iter().rev());
            }
            None => words.push(word),
        }
    }
    words
}

fn read(argument: &OsStr) -> Option<Vec<OsString>> {
    // A pipe can be read only once, so it is left for the next program.
    let path = value_of("@", argument).map(Path::new).filter(|path| path.is_file())?;
    split(&fs::read(path).ok()?)
}
