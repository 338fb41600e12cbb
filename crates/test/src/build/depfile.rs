//! The list of headers that clang writes for ninja. ninja 1.11 ends a path at a character such as
//! `'` or `&`, finds no such file, and so compiles every time. Such a path is replaced by a link.
//!
//! ninja runs this program again to do that, with the list's path in `VARIABLE`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{self, Path};
use std::{fs, io, mem};

use super::generated::fingerprint;

pub const VARIABLE: &str = "OBJRT_TEST_DEPFILE";
/// The links' own folder may have such a character, so ninja is given it as its standard input.
const LINKS_FOR_NINJA: &str = "/proc/self/fd/0";

pub fn repair(list: &Path) -> io::Result<()> {
    let text = fs::read(list)?;
    let mut previous = 0;
    let ends_word = |&byte: &u8| {
        let is_escaped = mem::replace(&mut previous, byte) == b'\\';
        byte == b'\n' || byte == b' ' && !is_escaped
    };
    let is_plain = |it: &u8| !b"\"&'*;<>?^`|".contains(it);
    let mut repaired = Vec::new();
    for word in text.split(ends_word).filter(|word| !matches!(word, [] | [b'\\'])) {
        if word.iter().all(is_plain) {
            repaired.extend(word);
        } else {
            let header = path::absolute(OsStr::from_bytes(&unescaped(word)))?;
            let name = fingerprint(&header) + ".link";
            // Another step may have made it. If it cannot be made, the source is compiled again.
            let _ = symlink(header, list.with_file_name(&name));
            repaired.extend(format!("{LINKS_FOR_NINJA}/{name}").bytes());
        }
        repaired.push(b' ');
    }
    repaired.push(b'\n');
    fs::write(list, repaired)
}

fn unescaped(mut word: &[u8]) -> Vec<u8> {
    let mut path = Vec::new();
    while let [b'\\', byte @ (b' ' | b'#'), rest @ ..]
    | [b'$', byte @ b'$', rest @ ..]
    | [byte, rest @ ..] = word
    {
        path.push(*byte);
        word = rest;
    }
    path
}
