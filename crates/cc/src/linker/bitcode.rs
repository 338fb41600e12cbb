//! The symbols of an object that `-flto` made. LLVM keeps a flat table of them for linkers, which
//! its IRSymtab.h describes, so none of the compressed module has to be decoded.

pub const MAGIC: &[u8] = b"BC\xc0\xde";

const STRING_BLOCK: usize = 23;
const SYMBOL_BLOCK: usize = 25;
/// Each of those blocks is one record, whose bytes follow two words of framing.
const RECORD_FRAMING: usize = 8;

/// In the table's header, the words with the offset and the count of the symbols.
const SYMBOLS_OFFSET: usize = 7;
const SYMBOLS_COUNT: usize = 8;

/// A symbol starts with the offset and the length of its name, and ends with its flags.
const SYMBOL_SIZE: usize = 24;
const FLAGS: usize = 5;
const UNDEFINED: usize = 1 << 3;
const WEAK: usize = 1 << 4;
const GLOBAL: usize = 1 << 10;

pub struct Symbol<'data> {
    pub name: &'data [u8],
    pub is_undefined: bool,
    pub is_weak: bool,
    pub is_global: bool,
}

pub fn symbols(file: &[u8]) -> Option<Vec<Symbol<'_>>> {
    let (names, table) = (record(file, STRING_BLOCK)?, record(file, SYMBOL_BLOCK)?);
    let entries = table.get(word(table, SYMBOLS_OFFSET)?..)?.chunks_exact(SYMBOL_SIZE);
    let mut symbols = Vec::new();
    for entry in entries.take(word(table, SYMBOLS_COUNT)?) {
        let name = names.get(word(entry, 0)?..)?.get(..word(entry, 1)?)?;
        let flags = word(entry, FLAGS)?;
        let has = |flag| flags & flag != 0;
        symbols.push(Symbol {
            name,
            is_undefined: has(UNDEFINED),
            is_weak: has(WEAK),
            is_global: has(GLOBAL),
        });
    }
    Some(symbols)
}

/// A block at the top level has a word with its kind, and one with its length in words.
fn record(file: &[u8], wanted_kind: usize) -> Option<&[u8]> {
    let mut rest = file.strip_prefix(MAGIC)?;
    loop {
        let kind = (word(rest, 0)? >> 2) & 0xff;
        let (body, after) = rest.get(8..)?.split_at_checked(4 * word(rest, 1)?)?;
        if kind == wanted_kind {
            return body.get(RECORD_FRAMING..);
        }
        rest = after;
    }
}

fn word(bytes: &[u8], index: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.as_chunks().0.get(index)?) as usize)
}
