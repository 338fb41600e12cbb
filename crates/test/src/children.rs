//! The processes that this one starts. None of them, and none of theirs, outlives it.
//!
//! Ending a process group would not do, since `NSTask` gives each child its own. So this process
//! adopts every orphan among its descendants, and ends its children until it has none.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::{fs, io, thread};

use rustix::process::{self, Pid, Signal, WaitOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// A signal takes this for good, so that nothing starts, or is reported as killed, after it.
static TURN: Mutex<()> = Mutex::new(());

pub fn adopt_descendants() -> io::Result<()> {
    process::set_child_subreaper(Some(process::getpid()))?;
    let hang_up = (!is_under_nohup()).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGQUIT, SIGTERM].into_iter().chain(hang_up))?;
    thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _turn = TURN.lock();
            end_children();
            let _ = emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// The child has a group of its own, so a test that signals its group does not reach this process.
pub fn start(mut command: Command, input: impl Into<Stdio>) -> io::Result<Child> {
    let _turn = TURN.lock();
    command.stdin(input).process_group(0).spawn()
}

pub fn end_all() {
    let _turn = TURN.lock();
    end_children();
}

fn end_children() {
    loop {
        let ended = Vec::from_iter(
            children().filter(|&child| process::kill_process(child, Signal::KILL).is_ok()),
        );
        if ended.is_empty() {
            return;
        }
        for child in ended {
            let _ = process::waitpid(Some(child), WaitOptions::empty());
        }
    }
}

fn children() -> impl Iterator<Item = Pid> {
    let parent = std::process::id().to_string();
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(move |entry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        (status_field(&pid.as_raw_pid().to_string(), "PPid:")? == parent).then_some(pid)
    })
}

fn is_under_nohup() -> bool {
    let ignored = status_field("self", "SigIgn:").and_then(|it| u64::from_str_radix(&it, 16).ok());
    ignored.is_some_and(|mask| mask & 1 << (SIGHUP - 1) != 0)
}

fn status_field(process: &str, name: &str) -> Option<String> {
    let status = fs::read(format!("/proc/{process}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    status.lines().find_map(|line| Some(line.strip_prefix(name)?.trim().into()))
}
