//! `--min-time` for the tree and the Chrome file. A call is held back until it, or a call inside it,
//! has ended and is known to have taken long enough.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use objrt_trace_session::Task;

use crate::record::{Ending, Moment, Output, Text};

struct Open {
    at: Moment,
    name: Vec<u8>,
    arguments: Vec<u8>,
    callers: Vec<u8>,
    is_shown: bool,
}

pub struct SlowCalls<'a> {
    output: Box<dyn Output + 'a>,
    min_time: Duration,
    open: BTreeMap<Task, Vec<Open>>,
}

/// Gives the output as it is if every call is long enough.
pub fn only<'a>(min_time: Duration, output: impl Output + 'a) -> Box<dyn Output + 'a> {
    let output = Box::new(output);
    if min_time.is_zero() {
        output
    } else {
        Box::new(SlowCalls { output, min_time, open: BTreeMap::new() })
    }
}

impl Output for SlowCalls<'_> {
    fn begin(&mut self, at: Moment, name: &[u8], arguments: &[u8]) -> io::Result<()> {
        let call = Open {
            at,
            name: name.into(),
            arguments: arguments.into(),
            callers: Vec::new(),
            is_shown: false,
        };
        self.open.entry(at.task).or_default().push(call);
        Ok(())
    }

    fn end(&mut self, at: Moment, ending: Ending) -> io::Result<()> {
        let Some(calls) = self.open.get_mut(&at.task) else { return Ok(()) };
        let began = calls.last().map_or(0, |call| call.at.nanoseconds);
        if Duration::from_nanos(at.nanoseconds.saturating_sub(began)) >= self.min_time {
            for call in calls.iter_mut().filter(|call| !call.is_shown) {
                call.is_shown = true;
                self.output.begin(call.at, &call.name, &call.arguments)?;
                self.output.text(call.at, Text::Callers, &call.callers)?;
            }
            self.output.end(at, ending)?;
        }
        calls.pop();
        if calls.is_empty() {
            self.open.remove(&at.task);
        }
        Ok(())
    }

    fn text(&mut self, at: Moment, kind: Text, lines: &[u8]) -> io::Result<()> {
        match (kind, self.open.get_mut(&at.task).and_then(|calls| calls.last_mut())) {
            (Text::Callers, Some(call)) => call.callers.extend(lines),
            _ => return self.output.text(at, kind, lines),
        }
        Ok(())
    }

    fn flush(&mut self, is_idle: bool) -> io::Result<()> {
        self.output.flush(is_idle)
    }

    fn close(&mut self) -> io::Result<()> {
        self.output.close()
    }
}
