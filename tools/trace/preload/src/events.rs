//! Turns one thread's calls and returns into events.

use objrt_trace_session::{Event, Kind, MAX_TEXT, Ring, Task, clock};

use crate::backtrace::Backtrace;
use crate::probe::Probe;
use crate::runtime::*;
use crate::startup::Tracer;
use crate::thread::SavedErrno;
use crate::value::Printer;

pub struct Events {
    ring: &'static Ring,
    in_step: bool,
    shows_callers: bool,
    task: Task,
    printer: Printer,
    encoded: Vec<u8>,
}

fn current_task() -> Task {
    // SAFETY: `gettid` has no preconditions.
    Task { process: std::process::id(), thread: unsafe { libc::gettid() } as u32 }
}

/// Tells the command something, about the method of that name or about none. A long text goes in
/// pieces of whole lines.
pub fn report(tracer: &Tracer, kind: Kind, name: &[u8], text: &str) {
    let mut events = Events::new(tracer);
    for line in text.split_inclusive('\n') {
        if events.printer.text.len() + line.len() > MAX_TEXT {
            events.send(kind, 0, name, clock::nanoseconds());
        }
        events.printer.text.extend(line.bytes());
    }
    events.send(kind, 0, name, clock::nanoseconds());
}

impl Events {
    pub fn new(tracer: &Tracer) -> Events {
        Events {
            ring: &tracer.session.ring,
            in_step: tracer.settings.in_step,
            shows_callers: tracer.settings.shows_callers,
            task: current_task(),
            printer: Printer::default(),
            encoded: Vec::new(),
        }
    }

    pub fn change_thread(&mut self) {
        self.task = current_task();
    }

    /// # Safety
    /// `info` must be a running call.
    #[inline(never)]
    pub unsafe fn call(&mut self, probe: &Probe, depth: u32, info: Info) {
        if self.ring.is_closed() {
            return;
        }
        let _errno = SavedErrno::new();
        // SAFETY: the caller's info is that of a running call, and each buffer has the size of its
        // type.
        unsafe {
            for index in (0..aspect_getArgumentCount(info)).filter(|&index| index != 1) {
                if index > 0 {
                    self.printer.text.extend(b", ");
                }
                self.printer.print(aspect_getArgumentType(info, index), |buffer| {
                    aspect_getArgument(info, index, buffer);
                });
            }
        }
        let callers = self.shows_callers.then(|| Backtrace::capture().lines());
        let now = clock::nanoseconds();
        self.send(Kind::Call, depth, probe.name, now);
        if let Some(callers) = callers {
            self.printer.text.extend(callers.bytes());
            self.send(Kind::Callers, depth, b"", now);
        }
    }

    /// # Safety
    /// `result` must be a running call whose method has returned, or nothing if it was unwound.
    #[inline(never)]
    pub unsafe fn end(&mut self, depth: u32, result: Option<Info>) {
        if self.ring.is_closed() {
            return;
        }
        let (_errno, now) = (SavedErrno::new(), clock::nanoseconds());
        let Some(info) = result else { return self.send(Kind::Unwind, depth, b"", now) };
        // SAFETY: the caller's info is that of a running call, and the buffer has the size of the
        // type.
        unsafe {
            self.printer.print(aspect_getReturnType(info), |to| aspect_getReturnValue(info, to));
        }
        self.send(Kind::Return, depth, b"", now);
    }

    fn send(&mut self, kind: Kind, depth: u32, name: &[u8], nanoseconds: u64) {
        let (task, text) = (self.task, self.printer.text.as_slice());
        self.encoded.clear();
        Event { kind, task, depth, nanoseconds, name, text }.encode(&mut self.encoded);
        self.printer.text.clear();
        // A call's line is held back anyway, in case its result comes next.
        let is_end = matches!(kind, Kind::Return | Kind::Unwind);
        self.ring.write(
            &self.encoded,
            self.in_step && is_end || matches!(kind, Kind::Report | Kind::Complaint),
        );
    }
}
