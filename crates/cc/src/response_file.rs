//! Arguments of the form `@file`, which stand for the words in that file.
//!
//! clang, GNU ld, gold and lld agree on the form, and it is not the shell's: there are no comments,
//! a backslash escapes inside both kinds of quotes, and the end of the file closes a quote.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use crate::launch::value_of;

/// Ends the reading of a file that names itself. The next program reports that.
const MOST_FILES: usize = 1000;

/// The words that one of clang's arguments stands for. It drops a file's empty words.
pub fn expand(argument: &OsStr) -> Vec<OsString> {
    let mut words = expand_for_linker(argument);
    words.retain(|word| !word.is_empty() || argument.is_empty());
    words
}

pub fn expand_for_linker(argument: &OsStr) -> Vec<OsString> {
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

/// The text of a file that stands for these words.
pub fn join(words: &[OsString]) -> Vec<u8> {
    let mut text = Vec::new();
    for word in words {
        text.push(b'"');
        for &byte in word.as_encoded_bytes() {
            if matches!(byte, b'"' | b'\\') {
                text.push(b'\\');
            }
            text.push(byte);
        }
        text.extend(b"\"\n");
    }
    text
}

/// A text file without its byte order mark. As for clang, it may be in UTF-16.
pub fn read_text(path: &Path) -> Option<Vec<u8>> {
    let from_utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit));
        String::from_utf16(&units).ok().map(String::into_bytes)
    };
    match fs::read(path).ok()?.as_slice() {
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, text @ ..] | text => Some(text.into()),
    }
}

fn read(argument: &OsStr) -> Option<Vec<OsString>> {
    // A pipe can be read only once, so it is left for the next program.
    let path = value_of("@", argument).map(Path::new).filter(|path| path.is_file())?;
    Some(split(&read_text(path)?))
}

fn split(text: &[u8]) -> Vec<OsString> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        if quote.is_none() && byte.is_ascii_whitespace() {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match byte {
            b'\\' => word.extend(bytes.next()),
            _ if quote == Some(byte) => quote = None,
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            _ => word.push(byte),
        }
    }
    words.into_iter().chain(word).map(OsString::from_vec).collect()
}
