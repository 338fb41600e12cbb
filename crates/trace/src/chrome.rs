//! The Chrome trace-event file: a `B` and an `E` event for each call.
//!
//! Each write to a regular file ends with the closing brackets, which the next one overwrites. So
//! the file is valid JSON while the program runs, and if this process is killed between writes.

use std::fs::File;
use std::io::{self, Seek, Write};

use objrt_trace_session::clock;

use crate::record::{Ending, Moment, Output};

/// Rises when a reader of the old format could misread the new. docs/trace.md describes it.
const VERSION: u32 = 1;
const CLOSING: &[u8] = b"\n]}\n";

pub struct Chrome {
    file: File,
    can_seek: bool,
    pending: Vec<u8>,
    separator: &'static str,
    origin: u64,
}

impl Chrome {
    pub fn new(file: File) -> Chrome {
        let about = format!(r#"{{"format":"objrt-trace","version":{VERSION}}}"#);
        Chrome {
            can_seek: file.metadata().is_ok_and(|metadata| metadata.is_file()),
            file,
            pending: format!(r#"{{"otherData":{about},"displayTimeUnit":"ns","traceEvents":["#)
                .into(),
            separator: "\n",
            origin: clock::nanoseconds(),
        }
    }

    fn start_event(&mut self, phase: char, at: Moment) -> io::Result<()> {
        let (separator, time) = (self.separator, at.nanoseconds.saturating_sub(self.origin));
        let (process, thread) = (at.task.process, at.task.thread);
        self.separator = ",\n";
        write!(self.pending, r#"{separator}{{"ph":"{phase}","pid":{process},"tid":{thread}"#)?;
        write!(self.pending, r#","ts":{}.{:03}"#, time / 1000, time % 1000)
    }

    fn string(&mut self, before: &str, text: &[u8]) -> io::Result<()> {
        self.pending.extend(before.as_bytes());
        Ok(serde_json::to_writer(&mut self.pending, &String::from_utf8_lossy(text))?)
    }
}

impl Output for Chrome {
    fn begin(&mut self, at: Moment, name: &[u8], arguments: &[u8]) -> io::Result<()> {
        self.start_event('B', at)?;
        self.string(r#","cat":"objc","name":"#, name)?;
        self.string(r#","args":{"arguments":"#, arguments)?;
        self.pending.write_all(b"}}")
    }

    fn end(&mut self, at: Moment, ending: Ending) -> io::Result<()> {
        self.start_event('E', at)?;
        match ending {
            Ending::Returned([]) => return self.pending.write_all(b"}"),
            Ending::Returned(result) => self.string(r#","args":{"result":"#, result)?,
            Ending::Unwound => self.string(r#","args":{"ending":"#, b"exception")?,
            Ending::Abandoned => self.string(r#","args":{"ending":"#, b"no return")?,
        }
        self.pending.write_all(b"}}")
    }

    fn flush(&mut self, _: bool) -> io::Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let closing = if self.can_seek { CLOSING } else { b"" };
        self.pending.extend(closing);
        self.file.write_all(&self.pending)?;
        self.pending.clear();
        if self.can_seek { self.file.seek_relative(-(closing.len() as i64)) } else { Ok(()) }
    }

    fn close(&mut self) -> io::Result<()> {
        self.flush(true)?;
        self.file.write_all(CLOSING)
    }
}
