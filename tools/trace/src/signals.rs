//! Passes the signals that this process gets on to the program, and ends the way the program did.

use std::ffi::c_int;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Child, Command, ExitStatus};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{io, mem, ptr};

use libc::{SIG_DFL, SIGCHLD, SIGPIPE};

/// These stop and continue the whole job, this process with it.
const JOB_CONTROL: [c_int; 4] = [libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU, libc::SIGCONT];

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
            for signal in JOB_CONTROL {
                libc::sigdelset(&mut blocked, signal);
            }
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

    /// Passes signals on until the program ends.
    pub fn pass_on(&self, mut child: Child) -> io::Result<ExitStatus> {
        let program = child.id() as libc::pid_t;
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            // SAFETY: zeros are a `siginfo_t`. The child is not yet reaped, so its process ID has
            // not been reused.
            unsafe {
                let mut info = mem::zeroed();
                let signal = libc::sigwaitinfo(&self.0, &mut info);
                if signal > 0 && is_for_program(&info, program) {
                    libc::kill(program, signal);
                }
            }
        }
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
    // SAFETY: zeros are a signal set, and no handler is installed.
    unsafe {
        // A core of this process would replace the program's.
        libc::prctl(libc::PR_SET_DUMPABLE, 0);
        libc::signal(signal, SIG_DFL);
        let mut only = mem::zeroed();
        libc::sigaddset(&mut only, signal);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &only, ptr::null_mut());
        libc::raise(signal);
    }
    process::exit(128 + signal)
}
