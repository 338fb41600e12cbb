//! The call tree. A call's line is held back, so that one with no calls inside takes one line.
//! Reports are written between its lines.

use std::io::{self, Write};

use objrt_trace_session::{Escaped, Task};

use crate::record::{Ending, Moment, Output, Text};

/// Deeper calls show their depth as a number.
const MAX_INDENT: u32 = 64;

pub struct Tree<'a> {
    out: &'a mut (dyn Write + Send),
    shows_calls: bool,
    line: Vec<u8>,
    /// Whose call `line` holds.
    held: Option<Task>,
}

impl<'a> Tree<'a> {
    pub fn new(out: &'a mut (dyn Write + Send), shows_calls: bool) -> Tree<'a> {
        Tree { out, shows_calls, line: Vec::new(), held: None }
    }

    fn start_line(&mut self, Moment { task, depth, .. }: Moment) -> io::Result<()> {
        self.end_line()?;
        match task {
            Task { process, thread } if process == thread => write!(self.line, "[{process}] ")?,
            Task { process, thread } => write!(self.line, "[{process}:{thread}] ")?,
        }
        self.line.resize(self.line.len() + 2 * depth.min(MAX_INDENT) as usize, b' ');
        if depth > MAX_INDENT {
            write!(self.line, "({depth}) ")?;
        }
        Ok(())
    }

    fn end_line(&mut self) -> io::Result<()> {
        if !self.line.is_empty() {
            self.line.push(b'\n');
            self.out.write_all(&self.line)?;
            self.line.clear();
        }
        self.held = None;
        Ok(())
    }
}

impl Output for Tree<'_> {
    fn begin(&mut self, at: Moment, name: &[u8], arguments: &[u8]) -> io::Result<()> {
        if !self.shows_calls {
            return Ok(());
        }
        self.start_line(at)?;
        self.held = Some(at.task);
        write!(self.line, "{}({})", Escaped(name), String::from_utf8_lossy(arguments))
    }

    fn end(&mut self, at: Moment, ending: Ending) -> io::Result<()> {
        let parts: [&[u8]; 2] = match ending {
            _ if !self.shows_calls => return Ok(()),
            Ending::Returned([]) => return self.end_line(),
            Ending::Returned(result) => [b"= ", result],
            Ending::Unwound => [b"<exception>", b""],
            Ending::Abandoned => [b"<no return>", b""],
        };
        if self.held == Some(at.task) {
            self.line.push(b' ');
        } else {
            self.start_line(at)?;
        }
        parts.iter().for_each(|part| self.line.extend(*part));
        self.end_line()
    }

    fn text(&mut self, at: Moment, kind: Text, lines: &[u8]) -> io::Result<()> {
        for line in String::from_utf8_lossy(lines).lines() {
            match kind {
                Text::Listing => {}
                Text::Callers => self.start_line(at)?,
                Text::Report => self.start_line(Moment { depth: 0, ..at })?,
            }
            self.line.extend(line.bytes().chain([b'\n']));
            self.out.write_all(&self.line)?;
            self.line.clear();
        }
        Ok(())
    }

    fn flush(&mut self, is_idle: bool) -> io::Result<()> {
        if is_idle {
            self.end_line()?;
        }
        self.out.flush()
    }
}
