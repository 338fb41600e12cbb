//! `--attach`: puts the tracing library into a running program, and stays until it is told to leave.
//!
//! `ptrace` only starts a thread in the program. That thread gets the library and the session's
//! memory over a socket, and takes the hooks away when the socket ends, however the tracer does.

mod borrow;
mod cpu;
mod images;
mod place;
mod stack;
mod target;

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{SigSet, Signal};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::sys::socket::{AddressFamily, Shutdown, SockFlag, SockType, shutdown, socketpair};
use nix::unistd::Pid;
use objrt_trace_session::control::{self, READY};

use crate::console::Console;
use crate::{Failure, launch, say};

/// How long the program may take to answer before the user is told.
const PATIENCE_MS: u16 = 3000;

/// The signals that tell the tracer to leave.
pub struct Interrupts(SignalFd);

impl Interrupts {
    /// Blocks signals here and in later threads. A tracer that stopped would hold up the program.
    pub fn intercept() -> Result<Interrupts, Failure> {
        use Signal::*;
        let leaving = SigSet::from_iter([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM]);
        (leaving | SIGTSTP | SIGTTOU | SIGXFSZ).thread_block().map_err(Failure::new)?;
        let flags = SfdFlags::SFD_NONBLOCK | SfdFlags::SFD_CLOEXEC;
        SignalFd::with_flags(&leaving, flags).map(Interrupts).map_err(Failure::new)
    }

    fn take(&self) -> bool {
        matches!(self.0.read_signal(), Ok(Some(_)))
    }
}

#[derive(PartialEq)]
enum Cause {
    Answer,
    Interrupt,
    Timeout,
}

pub struct Attachment {
    process: Pid,
    socket: OwnedFd,
    interrupts: Interrupts,
}

fn refusal(process: Pid, reason: impl Display) -> Failure {
    Failure::new(format_args!("cannot attach to process {process}: {reason}"))
}

impl Attachment {
    /// Returns once the hooks are in place. The program gets the session's memory, and then the
    /// channel if there is one.
    pub fn begin(
        process: i32,
        interrupts: Interrupts,
        descriptors: &[BorrowedFd],
    ) -> Result<Attachment, Failure> {
        let process = Pid::from_raw(process);
        let path = launch::library_directory()?.join(launch::PRELOAD);
        let path = path.canonicalize().map_err(|error| Failure::of_file("find", &path, error))?;
        let library = File::open(&path).map_err(|error| Failure::of_file("open", &path, error))?;
        let (lifeline, theirs) =
            socketpair(AddressFamily::Unix, SockType::SeqPacket, None, SockFlag::SOCK_CLOEXEC)
                .map_err(|error| refusal(process, error))?;
        let socket = target::start_thread(process, || interrupts.take())
            .map_err(|reason| refusal(process, reason))?;
        let descriptors = [&[theirs.as_fd()], descriptors].concat();
        // If these fail, the answer says why.
        let _ = control::send(socket.as_fd(), path.as_os_str().as_bytes(), &[library.as_fd()])
            .and_then(|()| control::send(socket.as_fd(), control::GREETING, &descriptors));
        drop(theirs);
        let attachment = Attachment { process, socket, interrupts };
        if !attachment.await_answer("to load the tracer") {
            return Err(refusal(process, "interrupted"));
        }
        // A refusal can come before the second message is read, and the kernel reports that first.
        let receive = || control::receive(attachment.socket.as_fd());
        match receive().or_else(|_| receive()) {
            Ok((answer, _)) if answer == READY => Ok(Attachment { socket: lifeline, ..attachment }),
            Ok((reason, _)) if !reason.is_empty() => {
                Err(refusal(process, String::from_utf8_lossy(&reason)))
            }
            _ => Err(refusal(process, "it has ended, or has no descriptors to spare")),
        }
    }

    /// `also` wakes this too, if it hangs up.
    fn wait(&self, timeout: PollTimeout, also: &[BorrowedFd]) -> Cause {
        let ours = [self.socket.as_fd(), self.interrupts.0.as_fd()];
        let mut watched = Vec::from_iter(ours.map(|it| PollFd::new(it, PollFlags::POLLIN)));
        watched.extend(also.iter().map(|&it| PollFd::new(it, PollFlags::empty())));
        match poll(&mut watched, timeout) {
            Ok(0) => Cause::Timeout,
            _ if watched[0].any() == Some(true) => Cause::Answer,
            _ => {
                self.interrupts.take();
                Cause::Interrupt
            }
        }
    }

    /// Gives false if the user will not wait.
    fn await_answer(&self, purpose: &str) -> bool {
        let mut cause = self.wait(PATIENCE_MS.into(), &[]);
        if cause == Cause::Timeout {
            say(format_args!("waiting for process {} {purpose}; Ctrl-C gives up", self.process));
            cause = self.wait(PollTimeout::NONE, &[]);
        }
        cause == Cause::Answer
    }

    /// Until a signal comes, the program ends, or nobody reads stderr any more.
    pub fn stay(&self) {
        self.wait(PollTimeout::NONE, &[io::stderr().as_fd()]);
    }

    /// Until the script and the REPL's input have ended, which gives true, or as `stay`. Ctrl-C is
    /// for the statement that is running.
    pub fn stay_for(&self, console: &Console) -> bool {
        let watched = [self.socket.as_fd(), self.interrupts.0.as_fd(), console.over()];
        loop {
            let mut watched = watched.map(|it| PollFd::new(it, PollFlags::POLLIN));
            let _ = poll(&mut watched, PollTimeout::NONE);
            let Ok(Some(signal)) = self.interrupts.0.read_signal() else {
                return watched[0].any() != Some(true);
            };
            if signal.ssi_signo != Signal::SIGINT as u32 || !console.interrupt() {
                return false;
            }
        }
    }

    /// Returns once the hooks have gone.
    pub fn leave(self) {
        let _ = shutdown(self.socket.as_raw_fd(), Shutdown::Write);
        // timeout(1) sends its signal twice, and the second is not meant for this wait.
        self.wait(100u8.into(), &[]);
        self.await_answer("to remove the hooks");
    }
}
