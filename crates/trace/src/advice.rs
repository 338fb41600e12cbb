//! Says why a trace is empty, and what is missing from one that is not.

use std::collections::BTreeSet;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::Ordering::Relaxed;

use objrt_trace_session::{Escaped, Event, Kind, Session};

use crate::options::Options;
use crate::say;

const MAX_REASONS: usize = 3;

/// The selected methods that could not be hooked.
#[derive(Default)]
pub struct Untraced {
    blacklisted: BTreeSet<String>,
    reasons: BTreeSet<String>,
}

impl Untraced {
    pub fn add(&mut self, event: &Event) {
        if event.kind == Kind::Blacklisted {
            let selector = event.name.rsplit(|byte| b" ]".contains(byte)).nth(1);
            self.blacklisted.extend(selector.map(|name| Escaped(name).to_string()));
        } else {
            self.reasons.insert(String::from_utf8_lossy(event.text).into());
        }
    }

    fn explain(&self) {
        for selector in &self.blacklisted {
            say(format_args!("{selector} is not traced: the runtime allows no hook on it"));
        }
        for reason in self.reasons.iter().take(MAX_REASONS) {
            say(format_args!("not traced: {reason}"));
        }
        if let more @ 1.. = self.reasons.len().saturating_sub(MAX_REASONS) {
            say(format_args!("not traced: {more} more"));
        }
    }
}

pub fn give(options: &Options, session: &Session, untraced: &Untraced) {
    let (seen, settings) = (&session.seen, &options.settings);
    let program = Escaped(options.program.as_bytes());
    let has_calls = seen.call.load(Relaxed);
    if !seen.process.load(Relaxed) {
        return say(format_args!(
            "{program} did not load the tracer: it is static or set-user-ID, or failed to start"
        ));
    }
    if seen.other_runtime.load(Relaxed) {
        say(format_args!("{program} uses another Objective-C runtime, which cannot be traced"));
        if !has_calls {
            return;
        }
    }
    if !has_calls && !seen.objective_c.load(Relaxed) && !seen.python.load(Relaxed) {
        if seen.lost_process.load(Relaxed) {
            return say(format_args!(
                "{program} became a program that did not join the trace: one that is static or \
                 set-user-ID, or has another user, IPC namespace or environment"
            ));
        }
        return say(format_args!("{program} does not use Objective-C, or has a static runtime"));
    }

    let patterns = settings.patterns.iter().zip(&seen.patterns);
    let unmatched: Vec<_> = patterns.filter(|(_, matched)| !matched.load(Relaxed)).collect();
    for ((filter, glob), _) in &unmatched {
        let (option, glob) = (filter.option(), Escaped(glob.as_bytes()));
        say(format_args!("--{option} '{glob}' matches no {}", filter.subject()));
    }
    untraced.explain();
    if !seen.selected_method.load(Relaxed) {
        if unmatched.is_empty() && (settings.traces_calls() || settings.lists) {
            say("together, the patterns match no method");
        }
    } else if !has_calls && settings.traces_calls() && !seen.fault.load(Relaxed) {
        say("no traced method was called");
    }
    if session.arena.has_overflowed() {
        say("not everything was counted: too many processes, threads, methods or stacks");
    }
}
