//! The line that is being edited, which has to be drawn again below any output.
//!
//! rustyline's `ExternalPrinter` does that too. But before version 19, which Rust 1.94 cannot compile,
//! an editor that has one takes only the first of the keys that come together.

use std::mem;

use unicode_width::UnicodeWidthStr;

#[derive(Default)]
pub struct Line {
    pub prompt: String,
    /// With the cursor's place in it. Nothing between lines, or on a dumb terminal.
    pub text: Option<(String, usize)>,
}

fn columns() -> usize {
    // SAFETY: zeros are a `winsize`, and only that is written.
    let size = unsafe {
        let mut size: libc::winsize = mem::zeroed();
        libc::ioctl(libc::STDOUT_FILENO, libc::TIOCGWINSZ, &mut size);
        size
    };
    if size.ws_col == 0 { 80 } else { size.ws_col.into() }
}

/// Gives what draws the text, and what then goes back to its start.
fn draw(text: &str, columns: usize) -> (String, String) {
    let (earlier, last) = text.split_at(text.rfind('\n').map_or(0, |at| at + 1));
    let rows: usize = earlier.lines().map(|it| it.width().div_ceil(columns).max(1)).sum();
    // A terminal keeps the cursor on a full row, and the editor expects it on the next.
    let is_full = !last.is_empty() && last.width().is_multiple_of(columns);
    let drawn = format!("{text}{}", if is_full { "\n" } else { "" });
    (drawn, format!("\r{}", "\x1b[A".repeat(rows + last.width() / columns)))
}

impl Line {
    /// What puts these whole lines above this one, and leaves the cursor where it was in that.
    pub fn below(&self, output: &str) -> String {
        let Some((text, cursor)) = &self.text else { return output.into() };
        let draw = |part: &str| draw(&format!("{}{part}", self.prompt), columns());
        let ((start, from_cursor), (whole, from_end)) = (draw(&text[..*cursor]), draw(text));
        format!("{from_cursor}\x1b[J{output}{whole}{from_end}{start}")
    }
}
