//! Foreign text, made safe for a terminal.
//!
//! The command `objrt-trace`, which does not link the runtime, compiles this file too. So it uses
//! nothing but std.

use std::fmt::{self, Write};

/// Shows printable UTF-8 as it is, and all else, `"` and `\` too, as escapes.
pub struct Escaped<'a>(pub &'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let needs_no_escape =
            |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        for chunk in self.0.utf8_chunks() {
            if chunk.valid().bytes().all(needs_no_escape) {
                out.write_str(chunk.valid())?;
            } else {
                chunk.valid().chars().try_for_each(|character| match character {
                    '\'' => out.write_char(character),
                    ..='\x7f' => write!(out, "{}", (character as u8).escape_ascii()),
                    _ => write!(out, "{}", character.escape_debug()),
                })?;
            }
            write!(out, "{}", chunk.invalid().escape_ascii())?;
        }
        Ok(())
    }
}
