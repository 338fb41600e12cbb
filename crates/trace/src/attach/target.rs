//! Checks that a process can be attached to, and starts a thread in it. Each refusal names its cause
//! and its cure.

use std::os::fd::{FromRawFd, OwnedFd};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use nix::errno::Errno;
use nix::unistd::{Pid, geteuid};
use objrt_trace_session::Escaped;

use super::borrow::{self, Outcome};
use super::images::{self, Image};
use crate::launch;

/// How long to look for a thread at a safe place.
const PATIENCE: Duration = Duration::from_secs(5);
/// Another objrt-trace holds a thread for less than this.
const PATIENCE_WITH_TRACER: Duration = Duration::from_millis(100);

const GONE: &str = "there is no such process. `pgrep NAME` finds a program's number";

fn status(thread: Pid, field: &str) -> Option<String> {
    let text = fs::read(format!("/proc/{thread}/status")).ok()?;
    let text = String::from_utf8_lossy(&text);
    let value = text.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
    Some(value.split_whitespace().next()?.into())
}

fn live_threads(process: Pid) -> Vec<Pid> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let threads =
        entries.filter_map(|it| Some(Pid::from_raw(it.file_name().to_str()?.parse().ok()?)));
    threads.filter(|&it| status(it, "State").is_some_and(|state| !"ZX".contains(&state))).collect()
}

fn no_permission(thread: Pid) -> String {
    let scope = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    let is_root = geteuid().is_root();
    let cause = match scope.trim() {
        "3" => "kernel.yama.ptrace_scope is 3, which allows none until the next boot",
        _ if is_root => "even root needs CAP_SYS_PTRACE. Give a container --cap-add SYS_PTRACE",
        _ if status(thread, "Uid") != Some(geteuid().to_string()) => {
            "it is another user's. Run objrt-trace as that user, or as root"
        }
        "1" | "2" => {
            "Yama forbids it. Run objrt-trace as root, or `sysctl kernel.yama.ptrace_scope=0`"
        }
        _ => "it has changed its user or privileges, or is not dumpable. Run objrt-trace as root",
    };
    format!("no permission to trace it: {cause}")
}

/// Says what holds the thread, if something does.
fn hindrance(thread: Pid) -> Option<String> {
    let tracer = status(thread, "TracerPid")?.parse().ok().filter(|&it| it != 0);
    if let Some(tracer) = tracer.map(Pid::from_raw) {
        let name = status(tracer, "Name").unwrap_or_default();
        let name = Escaped(name.as_bytes());
        return Some(format!("another tracer has it: {name}, process {tracer}. Detach that first"));
    }
    let process = status(thread, "Tgid")?;
    (status(thread, "State")? == "T")
        .then(|| format!("it is stopped. Continue it with `kill -CONT {process}`"))
}

/// The address of the runtime's detour.
fn find_entry(images: &[Image]) -> Result<u64, String> {
    let is_shared = |image: &Image| image.exports().soname.starts_with(b"libobjrt.so");
    // The first versions have no note.
    let is_objrt = |image: &&Image| {
        image.has_note(b"objrt runtime\0")
            || is_shared(image)
            || image.symbol("objrt_lastError").is_some()
    };
    let Some(runtime) = images.iter().find(is_objrt) else {
        let folder = launch::library_directory().unwrap_or("PREFIX/lib/objrt".into());
        return Err(match images.iter().find(|it| it.symbol("class_getName").is_some()) {
            Some(other) => format!(
                "it uses another Objective-C runtime, {}. Start it with LD_LIBRARY_PATH={}",
                Escaped(other.path.as_bytes()),
                folder.display()
            ),
            None => "it does not use Objective-C, or has a runtime linked statically. Name \
                     a process that has loaded libobjrt.so, and not a script that started it"
                .into(),
        });
    };
    let path = Escaped(runtime.path.as_bytes());
    if !is_shared(runtime) {
        return Err(format!("{path} has a static runtime. Link it with -lobjrt, not libobjrt.a"));
    }
    match runtime.symbol("__objrt_attach") {
        Some(entry) => Ok(entry.start),
        None => Err(format!("it runs on an older objrt, {path}. Restart it on this version")),
    }
}

/// Copies one of the thread's descriptors, which needs the permission to trace it.
fn take_descriptor(thread: Pid, number: i64) -> io::Result<OwnedFd> {
    let own = |result| {
        // SAFETY: both calls give a new descriptor.
        Errno::result(result).map(|it: i64| unsafe { OwnedFd::from_raw_fd(it as i32) })
    };
    let process = status(thread, "Tgid").and_then(|it| it.parse().ok()).unwrap_or(thread.as_raw());
    // SAFETY: the calls take only numbers. Before Linux 6.9 only the first thread can be opened.
    unsafe {
        let handle = own(libc::syscall(libc::SYS_pidfd_open, thread.as_raw(), libc::PIDFD_THREAD))
            .or_else(|_| own(libc::syscall(libc::SYS_pidfd_open, process, 0)))?;
        Ok(own(libc::syscall(
            libc::SYS_pidfd_getfd,
            std::os::fd::AsRawFd::as_raw_fd(&handle),
            number,
            0,
        ))?)
    }
}

fn read_images(thread: Pid) -> Result<Vec<Image>, String> {
    // No descriptor has this number, but the kernel checks the permission first.
    let error = take_descriptor(thread, i32::MAX.into()).err().and_then(|it| it.raw_os_error());
    match error.map(Errno::from_raw) {
        Some(Errno::ENOSYS) => return Err("--attach needs Linux 5.6 or later".into()),
        Some(Errno::EPERM | Errno::EACCES) => return Err(no_permission(thread)),
        _ => {}
    }
    match Image::all(thread) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Err(no_permission(thread)),
        images => images.map_err(|_| GONE.into()),
    }
}

/// Gives a socket to a new thread of the process. Gives up if `is_cancelled`.
pub fn start_thread(process: Pid, is_cancelled: impl Fn() -> bool) -> Result<OwnedFd, String> {
    let (start, mut images, mut entry) = (Instant::now(), Vec::new(), 0);
    let mut is_in_transfer = false;
    for round in 0.. {
        let threads = live_threads(process);
        let &first = threads.first().ok_or(GONE)?;
        // The program may have loaded a library, or have become another program.
        if round % 256 == 0 || images::read(first, entry, 1).is_empty() {
            images = read_images(first)?;
            entry = find_entry(&images)?;
        }
        if let Some(reason) = hindrance(first) {
            if start.elapsed() > PATIENCE_WITH_TRACER {
                return Err(reason);
            }
            thread::sleep(Duration::from_millis(10));
            continue;
        }
        for thread in threads {
            match borrow::call(thread, &images, entry) {
                Ok(Outcome::Done(number @ 0..)) => {
                    let taken = take_descriptor(thread, number);
                    let taken = taken.or_else(|_| take_descriptor(first, number));
                    return taken.map_err(|error| format!("its socket cannot be taken: {error}"));
                }
                Ok(Outcome::Done(error)) => {
                    let error = io::Error::from_raw_os_error(-error as i32);
                    return Err(format!(
                        "it cannot make a socket and a thread: {error}. See /proc/{process}/limits"
                    ));
                }
                Ok(Outcome::InTransfer) => is_in_transfer = true,
                // A thread that is ending, or that another tracer holds, gives this too.
                Err(Errno::EPERM) if start.elapsed() > PATIENCE_WITH_TRACER && thread == first => {
                    return Err(hindrance(thread).unwrap_or_else(|| no_permission(thread)));
                }
                Ok(Outcome::NotNow) | Err(_) => {}
            }
        }
        if is_cancelled() {
            return Err("interrupted".into());
        }
        if start.elapsed() > PATIENCE {
            break;
        }
        thread::sleep(Duration::from_micros(20 + round / 8));
    }
    let place = match is_in_transfer {
        true => "it is blocked in a transfer that a stop would cut short",
        false => {
            "every thread stays where starting another is unsafe, as in malloc, fork or dlopen"
        }
    };
    Err(format!("{place}. Try again when it has moved on; a debugger shows where it is"))
}
