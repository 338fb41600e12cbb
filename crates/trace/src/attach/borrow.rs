//! Stops one thread for a moment, and sends it through the runtime's detour if it is at a safe place.
//!
//! One `ptrace` call diverts the thread, and the detour can find its own way back. So the tracer may
//! die at any point. While it lives it puts the registers back itself, so that the kernel decides
//! between `EINTR` and a new start just as if the thread had never left.

use std::ffi::{c_int, c_long};
use std::io::IoSlice;
use std::{fs, mem};

use nix::errno::Errno;
use nix::sys::ptrace::{self, Options};
use nix::sys::uio::{RemoteIoVec, process_vm_writev};
use nix::unistd::Pid;

use super::cpu::Registers;
use super::images::Image;
use super::{place, stack};

/// The detour keeps the general registers on the thread's stack, which must have this much room.
const SAVED_BYTES: usize = 288;
/// glibc's signal for `setuid`, which waits for every thread to answer it.
const SIGSETXID: u32 = 33;

pub enum Outcome {
    /// With the result of the runtime's function.
    Done(i64),
    /// The thread is not at a safe place, or has just had a signal.
    NotNow,
    /// A stop would end the thread's system call early, with a part of its bytes.
    InTransfer,
}

#[derive(PartialEq)]
enum Stop {
    Interrupted,
    SystemCall,
    Signal(c_int),
    /// The process is being stopped, or the thread has gone.
    Other,
}

/// Leaves the stop unreaped, since the kernel then delivers its signal even if the tracer dies.
fn next_stop(thread: Pid) -> nix::Result<Stop> {
    let flags = libc::WSTOPPED | libc::WEXITED | libc::WNOWAIT | libc::__WALL;
    // SAFETY: zeros are a `siginfo_t`, and a child's has a status. nix has no real-time signals.
    let (code, status) = unsafe {
        let mut info: libc::siginfo_t = mem::zeroed();
        Errno::result(libc::waitid(libc::P_PID, thread.as_raw() as _, &mut info, flags))?;
        if info.si_code != libc::CLD_TRAPPED {
            // The program's parent hears of its end only after this.
            libc::waitpid(thread.as_raw(), &mut 0, libc::__WALL | libc::WNOHANG);
        }
        (info.si_code, info.si_status())
    };
    Ok(match (status >> 8, status & 0xff) {
        _ if code != libc::CLD_TRAPPED => Stop::Other,
        (libc::PTRACE_EVENT_STOP, libc::SIGTRAP) => Stop::Interrupted,
        (0, signal) if signal == libc::SIGTRAP | 0x80 => Stop::SystemCall,
        (0, signal) => Stop::Signal(signal),
        _ => Stop::Other,
    })
}

/// Lets the thread go on, with the signal that it stopped for.
fn resume(request: libc::c_uint, thread: Pid, stop: &Stop) -> nix::Result<()> {
    let signal = if let Stop::Signal(signal) = *stop { signal as usize } else { 0 };
    // SAFETY: these requests touch none of this process's memory.
    Errno::result(unsafe { libc::ptrace(request, thread.as_raw(), 0usize, signal) }).map(drop)
}

fn signal_mask(request: libc::c_uint, thread: Pid, mut mask: u64) -> nix::Result<u64> {
    // SAFETY: both requests take a mask of the size that is given.
    Errno::result(unsafe {
        libc::ptrace(request, thread.as_raw(), size_of::<u64>(), &raw mut mask)
    })?;
    Ok(mask)
}

/// The system call that the thread is blocked in, and its arguments.
fn blocked_call(thread: Pid) -> Option<(c_long, Vec<u64>)> {
    let text = fs::read_to_string(format!("/proc/{thread}/task/{thread}/syscall")).ok()?;
    let mut words = text.split_whitespace();
    let number = words.next()?.parse().ok()?;
    let arguments = words.map(|it| u64::from_str_radix(it.strip_prefix("0x")?, 16).ok());
    Some((number, arguments.collect::<Option<Vec<_>>>().filter(|it| it.len() >= 6)?))
}

/// Whether the call may have moved some of its bytes, and be waiting to move the rest.
fn is_transfer(number: c_long, arguments: &[u64]) -> bool {
    let waits_for_all = |flags: u64| flags as c_int & libc::MSG_WAITALL != 0;
    match number {
        libc::SYS_write | libc::SYS_sendto => arguments[2] > libc::PIPE_BUF as u64,
        libc::SYS_writev | libc::SYS_sendmsg | libc::SYS_sendmmsg => true,
        libc::SYS_recvfrom => waits_for_all(arguments[3]),
        libc::SYS_recvmsg => waits_for_all(arguments[2]),
        _ => false,
    }
}

/// Has the thread call `entry`, if that is safe just now.
pub fn call(thread: Pid, images: &[Image], entry: u64) -> nix::Result<Outcome> {
    let blocked = blocked_call(thread);
    if blocked.as_ref().is_some_and(|(number, arguments)| is_transfer(*number, arguments)) {
        return Ok(Outcome::InTransfer);
    }
    ptrace::seize(thread, Options::PTRACE_O_TRACESYSGOOD)?;
    ptrace::interrupt(thread)?;
    let mut stop = next_stop(thread)?;
    let was_in = blocked.map(|(number, arguments)| (number, arguments[0]));
    let outcome = divert(thread, images, entry, was_in, &mut stop);
    if resume(libc::PTRACE_DETACH, thread, &stop).is_err() && stop != Stop::Other {
        // It was killed while it was stopped.
        next_stop(thread)?;
    }
    outcome
}

/// Leaves the thread stopped, for the reason in `stop`.
fn divert(
    thread: Pid,
    images: &[Image],
    entry: u64,
    was_in: Option<(c_long, u64)>,
    stop: &mut Stop,
) -> nix::Result<Outcome> {
    if *stop == Stop::Other {
        return Ok(Outcome::NotNow);
    }
    let mut original = Registers(ptrace::getregs(thread)?);
    original.repeat_call(thread, was_in);
    ptrace::setregs(thread, original.0)?;
    let Some((diverted, top, back)) = original.for_detour(thread, entry) else {
        return Ok(Outcome::NotNow);
    };
    if *stop != Stop::Interrupted
        || !place::is_safe(thread, &stack::walk(thread, images, &original), original.wait(thread))
    {
        return Ok(Outcome::NotNow);
    }
    // In `sigsuspend` or `ppoll`, this is the mask from outside the call, which then begins again.
    let mask = signal_mask(libc::PTRACE_GETSIGMASK, thread, 0)?;
    let pushed = [&[0; SAVED_BYTES][..], &mask.to_ne_bytes(), &back.to_ne_bytes()].concat();
    let remote =
        RemoteIoVec { base: (top as usize).saturating_sub(SAVED_BYTES), len: pushed.len() };
    if process_vm_writev(thread, &[IoSlice::new(&pushed)], &[remote]) != Ok(pushed.len()) {
        return Ok(Outcome::NotNow);
    }
    ptrace::setregs(thread, diverted.0)?;
    // The detour does this too, but a signal that is pending now would come before that.
    signal_mask(libc::PTRACE_SETSIGMASK, thread, !(1 << (SIGSETXID - 1)))?;

    let mut is_in_last_call = false;
    let result = loop {
        resume(libc::PTRACE_SYSCALL, thread, stop)?;
        *stop = next_stop(thread)?;
        match stop {
            Stop::SystemCall => {}
            Stop::Other => return Ok(Outcome::NotNow),
            _ => continue,
        }
        let now = Registers(ptrace::getregs(thread)?);
        if let (libc::SYS_rt_sigprocmask, u64::MAX, result) = now.call()
            && (entry..entry + 1024).contains(&now.pc())
            && mem::replace(&mut is_in_last_call, true)
        {
            break result as i64;
        }
    };
    // This stop is where the first was: just before the kernel looks at signals.
    ptrace::interrupt(thread)?;
    ptrace::cont(thread, None)?;
    *stop = next_stop(thread)?;
    ptrace::setregs(thread, original.0)?;
    Ok(Outcome::Done(result))
}
