//! Turns one thread's calls and returns into events.
//!
//! Signals are blocked from the reading of a call's values until it has been opened or closed. So a
//! handler's calls are written at the depth that the command expects, and one that leaves by
//! `siglongjmp` leaves nothing locked.

use std::cell::Cell;
use std::ffi::c_char;

use objrt_trace_session::{Event, Kind, MAX_TEXT, Ring, Task, clock};

use crate::backtrace::Backtrace;
use crate::probe::Probe;
use crate::runtime::*;
use crate::signals::Blocked;
use crate::startup::Tracer;

/// Past this, the arguments of a call are left out.
const MAX_ARGUMENTS_TEXT: usize = 4096;
const USUAL_TEXT: usize = 256;

pub struct Events {
    ring: &'static Ring,
    in_step: bool,
    shows_callers: bool,
    task: Cell<Task>,
}

fn current_task() -> Task {
    // SAFETY: `gettid` has no preconditions.
    Task { process: std::process::id(), thread: unsafe { libc::gettid() } as u32 }
}

/// Tells the command something, about the method of that name or about none. A long text goes in
/// pieces of whole lines.
pub fn report(tracer: &Tracer, kind: Kind, name: &[u8], text: &str) {
    let (events, mut piece) = (Events::new(tracer), Vec::new());
    let send = |piece: &[u8]| {
        let end = events.send(&events.prepare(), kind, 0, name, piece);
        if matches!(kind, Kind::Report | Kind::Complaint) {
            events.ring.wait_until_read(end);
        }
    };
    for line in text.split_inclusive('\n') {
        if piece.len() + line.len() > MAX_TEXT {
            send(&piece);
            piece.clear();
        }
        piece.extend(line.bytes());
    }
    send(&piece);
}

/// Adds the text of a function that writes as `snprintf` does.
///
/// # Safety
/// The function must write all of a text that fits.
unsafe fn append(text: &mut Vec<u8>, write: impl Fn(*mut c_char, usize) -> usize) {
    loop {
        let room = text.spare_capacity_mut();
        let length = write(room.as_mut_ptr().cast(), room.len());
        if length < room.len() {
            // SAFETY: the whole text fitted, so that many bytes were written.
            return unsafe { text.set_len(text.len() + length) };
        }
        text.reserve(length + 1);
    }
}

impl Events {
    pub fn new(tracer: &Tracer) -> Events {
        Events {
            ring: &tracer.session.ring,
            in_step: tracer.settings.in_step,
            shows_callers: tracer.settings.shows_callers,
            task: Cell::new(current_task()),
        }
    }

    pub fn change_thread(&self) {
        self.task.set(current_task());
    }

    /// The caller opens the call before it drops the result.
    ///
    /// # Safety
    /// `info` must be that of a running handler.
    #[inline(never)]
    pub unsafe fn call(&self, probe: &Probe, depth: u32, info: Info) -> Option<Blocked> {
        if self.ring.is_closed() {
            return None;
        }
        let blocked = self.prepare();
        let mut text = Vec::with_capacity(USUAL_TEXT);
        // SAFETY: the handler is running, and `append` gives a buffer of that size.
        unsafe {
            for index in (0..aspect_getArgumentCount(info)).filter(|&index| index != 1) {
                if index > 0 {
                    text.extend(b", ");
                }
                if text.len() >= MAX_ARGUMENTS_TEXT {
                    text.extend(b"...");
                } else {
                    append(&mut text, |to, size| aspect_describeArgument(info, index, to, size));
                }
            }
        }
        let callers = self.shows_callers.then(|| Backtrace::capture().lines());
        self.send(&blocked, Kind::Call, depth, probe.name, &text);
        if let Some(callers) = callers {
            self.send(&blocked, Kind::Callers, depth, b"", callers.as_bytes());
        }
        Some(blocked)
    }

    /// Runs `close` with no signal between it and the event.
    ///
    /// # Safety
    /// `info` must be that of a running handler.
    #[inline(never)]
    pub unsafe fn end(&self, depth: u32, info: Info, close: impl FnOnce()) {
        if self.ring.is_closed() {
            return close();
        }
        let blocked = self.prepare();
        let mut text = Vec::with_capacity(USUAL_TEXT);
        // SAFETY: the handler is running.
        let kind =
            if unsafe { aspect_isUnwinding(info) } != 0 { Kind::Unwind } else { Kind::Return };
        if kind == Kind::Return {
            // SAFETY: the handler is running, and `append` gives a buffer of that size.
            unsafe { append(&mut text, |to, size| aspect_describeReturnValue(info, to, size)) };
        }
        close();
        let end = self.send(&blocked, kind, depth, b"", &text);
        drop((text, blocked));
        // A call's line is held back anyway, in case its result comes next. So only an end waits.
        if self.in_step {
            self.ring.wait_until_read(end);
        }
    }

    /// Waits for a slow reader first, while signals can still come.
    fn prepare(&self) -> Blocked {
        self.ring.wait_for_room();
        Blocked::new()
    }

    /// Gives where the event ends in the ring.
    fn send(&self, _: &Blocked, kind: Kind, depth: u32, name: &[u8], text: &[u8]) -> usize {
        let (task, nanoseconds) = (self.task.get(), clock::nanoseconds());
        let mut encoded = Vec::with_capacity(USUAL_TEXT);
        Event { kind, task, depth, nanoseconds, name, text }.encode(&mut encoded);
        self.ring.write(&encoded)
    }
}
