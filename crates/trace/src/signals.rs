//! Passes the signals that this process gets on to the program, and ends the way the program did.

use std::ffi::{CString, c_int};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Child, Command, ExitStatus};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{io, mem, ptr};

use libc::{SIG_DFL, SIGCHLD, SIGPIPE};

use crate::console::Console;

/// Rust ignores SIGPIPE before `main`, and the program is to inherit what this process did.
static INHERITED_SIGPIPE: AtomicUsize = AtomicUsize::new(SIG_DFL);

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn remember() {
        // SAFETY: ignoring a signal runs no code.
        INHERITED_SIGPIPE.store(unsafe { libc::signal(SIGPIPE, libc::SIG_IGN) }, Relaxed);
    }
    remember
};

pub struct Signals(libc::sigset_t);

impl Signals {
    /// Blocks signals here and in later threads. The program starts with the signal state that this
    /// process inherited.
    pub fn intercept(command: &mut Command) -> Signals {
        let tracer = process::id() as libc::pid_t;
        // SAFETY: zeros are a signal set, no handler is installed, and the child makes only
        // system calls.
        unsafe {
            let (mut blocked, mut inherited) = (mem::zeroed(), mem::zeroed());
            libc::sigfillset(&mut blocked);
            libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut inherited);
            let inherited_sigchld = libc::signal(SIGCHLD, SIG_DFL);
            command.pre_exec(move || {
                // The one signal that cannot be passed on.
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                if libc::getppid() != tracer {
                    libc::raise(libc::SIGKILL);
                }
                libc::signal(SIGCHLD, inherited_sigchld);
                libc::signal(SIGPIPE, INHERITED_SIGPIPE.load(Relaxed));
                libc::pthread_sigmask(libc::SIG_SETMASK, &inherited, ptr::null_mut());
                Ok(())
            });
            Signals(blocked)
        }
    }

    /// Passes signals on until the program ends. This process is stopped while the program is.
    /// With a REPL, the program has a group of its own, which gets no signal from the terminal.
    /// `last_look` runs when the program has ended, and is still in `/proc`.
    pub fn pass_on(
        &self,
        child: Child,
        repl: Option<&Console>,
        last_look: impl Fn(),
    ) -> io::Result<ExitStatus> {
        let (program, mut status) = (child.id() as libc::pid_t, 0);
        // SAFETY: zeros are a `siginfo_t`. The child is not yet reaped, so its process ID has not
        // been reused.
        unsafe {
            loop {
                let mut end: libc::siginfo_t = mem::zeroed();
                let flags = libc::WEXITED | libc::WSTOPPED | libc::WNOHANG | libc::WNOWAIT;
                let mut changed = libc::waitid(libc::P_PID, child.id(), &mut end, flags);
                if changed == 0 && end.si_pid() != 0 {
                    if end.si_code != libc::CLD_STOPPED {
                        last_look();
                    }
                    changed = libc::waitpid(program, &mut status, libc::WNOHANG | libc::WUNTRACED);
                }
                match changed {
                    -1 => return Err(io::Error::last_os_error()),
                    0 => {}
                    _ if libc::WIFSTOPPED(status) => {
                        stop_with(program, libc::WSTOPSIG(status));
                        continue;
                    }
                    _ => return Ok(ExitStatus::from_raw(status)),
                }
                let mut info = mem::zeroed();
                let signal = libc::sigwaitinfo(&self.0, &mut info);
                if signal == libc::SIGINT && repl.is_some_and(Console::interrupt) {
                    continue;
                }
                if signal > 0 && is_for_program(&info, program) {
                    libc::kill(program, signal);
                } else if repl.is_some() && info.si_code == libc::SI_KERNEL {
                    libc::killpg(program, signal);
                }
            }
        }
    }
}

/// Stops as the program has, so that a shell sees a stopped job. When either goes on, both do.
fn stop_with(program: libc::pid_t, signal: c_int) {
    let path = CString::new(format!("/proc/{program}/stat")).unwrap_or_default();
    let tracer = process::id() as libc::pid_t;
    // SAFETY: zeros are a signal set and a time, and the child makes only system calls.
    unsafe {
        // A stopped process cannot notice that someone has continued the program alone.
        let watcher = libc::fork();
        if watcher == 0 {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            while libc::getppid() == tracer {
                libc::usleep(50_000);
                if !is_stopped(&path) {
                    libc::kill(tracer, libc::SIGCONT);
                }
            }
            libc::_exit(0);
        }
        let inherited = libc::signal(signal, SIG_DFL);
        libc::raise(signal);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &only(signal), ptr::null_mut());
        libc::pthread_sigmask(libc::SIG_BLOCK, &only(signal), ptr::null_mut());
        libc::signal(signal, inherited);
        if watcher > 0 {
            libc::kill(watcher, libc::SIGKILL);
            libc::waitpid(watcher, ptr::null_mut(), 0);
        }
        // A shell continues the whole job, and the program is not to get the signal twice.
        libc::sigtimedwait(&only(libc::SIGCONT), ptr::null_mut(), &mem::zeroed());
        if is_stopped(&path) {
            libc::kill(program, libc::SIGCONT);
        }
    }
}

/// Reads a process's `stat` file, with nothing but system calls.
fn is_stopped(path: &CString) -> bool {
    let mut text = [0u8; 64];
    // SAFETY: the path is a C string, and only the buffer is written.
    unsafe {
        let file = libc::open(path.as_ptr(), libc::O_RDONLY);
        libc::read(file, text.as_mut_ptr().cast(), text.len());
        libc::close(file);
    }
    text.rsplit(|&byte| byte == b')').next().is_some_and(|rest| rest.starts_with(b" T"))
}

fn only(signal: c_int) -> libc::sigset_t {
    // SAFETY: zeros are an empty signal set.
    unsafe {
        let mut set = mem::zeroed();
        libc::sigaddset(&mut set, signal);
        set
    }
}

fn is_for_program(info: &libc::siginfo_t, program: libc::pid_t) -> bool {
    // SAFETY: a signal from a process names its sender.
    let sender = (info.si_code <= 0).then(|| unsafe { info.si_pid() });
    let tracer = process::id() as libc::pid_t;
    match (sender, info.si_signo) {
        (Some(sender), _) => sender != program && sender != tracer,
        // A terminal signals the whole job, but tells only the session's leader of a hangup.
        // SAFETY: `getsid` has no preconditions.
        (None, libc::SIGHUP) => tracer == unsafe { libc::getsid(0) },
        (None, signal) => signal == libc::SIGALRM,
    }
}

pub fn end_as(status: ExitStatus) -> ! {
    let Some(signal) = status.signal() else { process::exit(status.code().unwrap_or(1)) };
    // SAFETY: no handler is installed.
    unsafe {
        // A core of this process would replace the program's.
        libc::prctl(libc::PR_SET_DUMPABLE, 0);
        libc::signal(signal, SIG_DFL);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &only(signal), ptr::null_mut());
        libc::raise(signal);
    }
    process::exit(128 + signal)
}
