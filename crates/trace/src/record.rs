//! Pairs each thread's calls with their ends, for the tree and the Chrome file.
//!
//! Every call that is begun is ended, also when its thread never says so. An output that fails is
//! dropped, and the program goes on.

use std::collections::BTreeMap;
use std::io;

use objrt_trace_session::{Event, Kind, Task, clock};

use crate::advice::Untraced;
use crate::say;

#[derive(Clone, Copy)]
pub enum Ending<'a> {
    /// With the result, which is empty for `void`.
    Returned(&'a [u8]),
    Unwound,
    /// By `longjmp`, `exec`, `exit` or a signal.
    Abandoned,
}

#[derive(Clone, Copy)]
pub struct Moment {
    pub task: Task,
    pub depth: u32,
    pub nanoseconds: u64,
}

/// Lines that are no call.
#[derive(Clone, Copy)]
pub enum Text {
    Callers,
    Report,
    Listing,
}

pub trait Output: Send {
    fn begin(&mut self, at: Moment, name: &[u8], arguments: &[u8]) -> io::Result<()>;
    fn end(&mut self, at: Moment, ending: Ending) -> io::Result<()>;
    fn text(&mut self, _: Moment, _: Text, _lines: &[u8]) -> io::Result<()> {
        Ok(())
    }
    /// `is_idle` says that no event is about to come.
    fn flush(&mut self, is_idle: bool) -> io::Result<()>;

    fn close(&mut self) -> io::Result<()> {
        self.flush(true)
    }
}

/// An output if there is one, or the error that ended it.
struct Fallible<'a>(io::Result<Option<Box<dyn Output + 'a>>>);

impl Fallible<'_> {
    fn apply(&mut self, write: impl Fn(&mut dyn Output) -> io::Result<()>) {
        if let Ok(Some(output)) = &mut self.0
            && let Err(error) = write(&mut **output)
        {
            self.0 = Err(error);
        }
    }
}

pub struct Recorder<'a> {
    tree: Fallible<'a>,
    chrome: Fallible<'a>,
    /// How many calls are open, for the threads that have any.
    depths: BTreeMap<Task, u32>,
    untraced: Untraced,
}

pub struct Outcome {
    pub text_written: io::Result<()>,
    pub chrome_written: io::Result<()>,
    pub untraced: Untraced,
}

impl<'a> Recorder<'a> {
    pub fn new(tree: Box<dyn Output + 'a>, chrome: Option<Box<dyn Output + 'a>>) -> Recorder<'a> {
        Recorder {
            tree: Fallible(Ok(Some(tree))),
            chrome: Fallible(Ok(chrome)),
            depths: BTreeMap::new(),
            untraced: Untraced::default(),
        }
    }

    fn each(&mut self, write: impl Fn(&mut dyn Output) -> io::Result<()>) {
        self.tree.apply(&write);
        self.chrome.apply(&write);
    }

    pub fn take(&mut self, mut batch: &[u8]) {
        let is_idle = batch.is_empty();
        while let Some(event) = Event::decode(&mut batch) {
            let Event { kind, task, depth, nanoseconds, name, text } = event;
            let at = Moment { task, depth, nanoseconds };
            match kind {
                Kind::Call => {
                    let depth = self.abandon_from(at);
                    self.each(|output| output.begin(Moment { depth, ..at }, name, text));
                    self.depths.insert(task, depth + 1);
                }
                Kind::Return => self.end(at, Ending::Returned(text)),
                Kind::Unwind => self.end(at, Ending::Unwound),
                Kind::Blacklisted | Kind::Refused => self.untraced.add(&event),
                Kind::Callers => self.each(|output| output.text(at, Text::Callers, text)),
                Kind::Report => self.each(|output| output.text(at, Text::Report, text)),
                Kind::Listing => self.each(|output| output.text(at, Text::Listing, text)),
                Kind::Complaint => say(String::from_utf8_lossy(text)),
            }
        }
        self.each(|output| output.flush(is_idle));
    }

    fn end(&mut self, at: Moment, ending: Ending) {
        if self.abandon_from(Moment { depth: at.depth.saturating_add(1), ..at }) > at.depth {
            self.each(|output| output.end(at, ending));
            match at.depth {
                0 => self.depths.remove(&at.task),
                depth => self.depths.insert(at.task, depth),
            };
        }
    }

    /// Ends the calls at that depth and deeper, and gives the number that are left.
    fn abandon_from(&mut self, at: Moment) -> u32 {
        let open = self.depths.get(&at.task).copied().unwrap_or(0);
        for depth in (at.depth..open).rev() {
            self.each(|output| output.end(Moment { depth, ..at }, Ending::Abandoned));
        }
        open.min(at.depth)
    }

    pub fn finish(mut self) -> Outcome {
        let nanoseconds = clock::nanoseconds();
        for task in self.depths.keys().copied().collect::<Vec<_>>() {
            self.abandon_from(Moment { task, depth: 0, nanoseconds });
        }
        self.each(|output| output.close());
        Outcome {
            text_written: self.tree.0.map(drop),
            chrome_written: self.chrome.0.map(drop),
            untraced: self.untraced,
        }
    }
}
