//! One start of the test program. Its events come through a socket, so nothing that a test prints
//! can be taken for one. frameworks/TestHost/channel.m has their form.

use std::io::{self, PipeReader, Read, Write};
use std::mem;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{self, Path};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};

use crate::children;

/// How often the process is looked at. Its children may keep its socket open after it has ended.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
/// How long the host has to give a backtrace.
const GRACE: Duration = Duration::from_secs(5);
/// One read takes all that a pipe holds.
const PIPE_SIZE: usize = 1 << 20;

pub struct Event {
    pub kind: String,
    pub file: String,
    pub number: u64,
    pub text: String,
}

pub enum News {
    Event(Event),
    Output(Vec<u8>),
    Ended(ExitStatus),
}

pub struct Host {
    child: Child,
    socket: UnixStream,
    output: PipeReader,
    /// Of the socket and of the output.
    is_open: [bool; 2],
    buffer: Vec<u8>,
    received: Vec<u8>,
    /// An event is held back until the output from before it has been given.
    held: Option<Event>,
    timeout: Duration,
    since: Instant,
    pub has_timed_out: bool,
    is_ending: bool,
}

impl Host {
    /// The functions at the offsets in `disabled` will do nothing.
    pub fn start(program: &Path, disabled: &[u64], timeout: Duration) -> io::Result<Host> {
        let ((socket, their_socket), (output, writer)) = (UnixStream::pair()?, io::pipe()?);
        let offsets = String::from_iter(disabled.iter().map(|offset| format!("{offset} ")));
        let mut command = Command::new(path::absolute(program)?);
        command.env("OBJRT_TEST_HOST", offsets).stdout(writer.try_clone()?).stderr(writer);
        Ok(Host {
            child: children::start(command, OwnedFd::from(their_socket))?,
            socket,
            output,
            is_open: [true; 2],
            buffer: vec![0; PIPE_SIZE],
            received: Vec::new(),
            held: None,
            timeout,
            since: Instant::now(),
            has_timed_out: false,
            is_ending: false,
        })
    }

    pub fn restart_clock(&mut self) {
        if !self.is_ending {
            self.since = Instant::now();
        }
    }

    /// Allows it only the time to finish its backtrace.
    pub fn expect_end(&mut self) {
        if !mem::replace(&mut self.is_ending, true) {
            (self.since, self.timeout) = (Instant::now(), GRACE);
        }
    }

    /// It may have died since it asked, which `next` will tell.
    pub fn answer(&mut self, yes: bool) {
        let _ = self.socket.write_all(&[yes.into()]);
    }

    pub fn next(&mut self) -> io::Result<News> {
        loop {
            if let Some(event) = self.held.take() {
                return Ok(News::Event(event));
            }
            self.held = self.take_event();
            // Once it has ended, all that it sent is there to be read.
            let status = if self.held.is_none() { self.status()? } else { None };
            let [has_events, has_output] = self.wait(self.held.is_none() && status.is_none());
            if has_events && self.held.is_none() {
                let size = self.socket.read(&mut self.buffer).unwrap_or(0);
                self.received.extend(&self.buffer[..size]);
                self.is_open[0] = size > 0;
            } else if has_output {
                let size = self.output.read(&mut self.buffer)?;
                self.is_open[1] = size > 0;
                return Ok(News::Output(self.buffer[..size].into()));
            } else if let Some(status) = status {
                return Ok(News::Ended(status));
            }
        }
    }

    /// Also ends it if its time is up, and what it has left running if it has ended.
    fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        let status = self.child.try_wait();
        if !matches!(status, Ok(None)) {
            children::end_all();
        } else if self.since.elapsed() > self.timeout {
            let signal = if self.is_ending { Signal::KILL } else { Signal::QUIT };
            let _ = kill_process(Pid::from_child(&self.child), signal);
            self.has_timed_out |= !self.is_ending;
            self.expect_end();
        }
        status
    }

    /// Whether the socket and the output can be read.
    fn wait(&self, may_block: bool) -> [bool; 2] {
        let all = [self.socket.as_fd(), self.output.as_fd()];
        let open = all.iter().zip(self.is_open).filter(|(_, is_open)| *is_open);
        let mut open = Vec::from_iter(open.map(|(file, _)| PollFd::new(file, PollFlags::IN)));
        let _ = poll(&mut open, Some(&if may_block { TICK } else { Timespec::default() }));
        let mut ready = open.iter().map(|it| !it.revents().is_empty());
        self.is_open.map(|is_open| is_open && ready.next() == Some(true))
    }

    fn take_event(&mut self) -> Option<Event> {
        let mut fields = self.received.splitn(5, |&byte| byte == 0);
        let mut field = || Some(String::from_utf8_lossy(fields.next()?).into_owned());
        let (kind, file, number, text) = (field()?, field()?, field()?, field()?);
        self.received = fields.next()?.into();
        Some(Event { kind, file, number: number.parse().unwrap_or(0), text })
    }
}
