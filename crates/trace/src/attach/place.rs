//! Decides whether a stopped thread can call `pthread_create`.
//!
//! In glibc 2.36 that calls `calloc`, and takes the locks of the stack cache and of the dynamic
//! linker's TLS. It may also end the single-threaded state, which `malloc`, `fork` and stdio test once
//! and then rely on. So the thread must have no such call under way, however far out, and whatever
//! signal handler or callback it is in. No lock of the runtime's or the program's matters.
//!
//! glibc's internal functions have no names to go by. So each run of its frames counts as unsafe,
//! unless the program entered it by a function that is known to be harmless, or it is waiting.

use nix::unistd::Pid;

use super::cpu::Wait;
use super::images::{self, Image};
use super::stack::{Frame, Stack};

/// These hold none of those locks, and rely on no such test, even while they call the program.
const HARMLESS: &str = "read write readv writev poll ppoll select pselect epoll_wait epoll_pwait \
    accept accept4 recv recvfrom recvmsg send sendto sendmsg wait wait4 waitpid waitid \
    sleep usleep nanosleep clock_nanosleep pause sigsuspend sigwait sigwaitinfo sigtimedwait \
    raise kill pthread_kill sigprocmask pthread_sigmask sched_yield syscall clock_gettime qsort_r";

/// These are harmless once they wait. Before that they may have found the process single-threaded.
const LOCKING: &str = "pthread_mutex_lock pthread_once flockfile";

const ALLOCATING: &str = "malloc calloc realloc free memalign aligned_alloc posix_memalign";

fn is_in(frame: &Frame, functions: &str) -> bool {
    let mut found = functions.split(' ').filter_map(|name| frame.image.symbol(name));
    found.any(|addresses| addresses.contains(&frame.address))
}

fn is_dynamic_linker(image: &Image) -> bool {
    image.exports().soname.starts_with(b"ld-linux")
}

/// glibc, the kernel's code, or a library that replaces `malloc`. Where the program itself does that,
/// only the functions' own frames tell.
fn is_system(frame: &Frame) -> bool {
    let (image, soname) = (frame.image, &frame.image.exports().soname);
    let replaces_malloc = image.symbol("calloc").is_some();
    is_dynamic_linker(image)
        || soname.starts_with(b"libpthread.so")
        || soname.starts_with(b"linux-vdso")
        || replaces_malloc && (!soname.is_empty() || is_in(frame, ALLOCATING))
}

/// Under the locks that matter, glibc and allocators wait only for other locks: with a plain
/// `FUTEX_WAIT`, or by yielding.
fn is_idle(wait: Wait, run: &[Frame]) -> bool {
    let command = wait.second_argument as i32 & libc::FUTEX_CMD_MASK;
    let waits_for_lock = wait.number == libc::SYS_futex && command != libc::FUTEX_WAIT_BITSET;
    let is_programs_lock = run.last().is_some_and(|entry| is_in(entry, LOCKING));
    (!waits_for_lock || is_programs_lock)
        && !run.iter().any(|frame| is_dynamic_linker(frame.image) || is_in(frame, ALLOCATING))
}

/// Whether `dlopen` or `dlclose` is in the phase that runs constructors or destructors, which may
/// start threads. From glibc 2.35, which added `_dl_find_object`, that is when it holds only the first
/// of the dynamic linker's recursive mutexes.
fn is_between_changes(thread: Pid, run: &[Frame]) -> bool {
    let (linker, entry) = (run[0].image, &run[run.len() - 1]);
    let Some(globals) = linker.symbol("_rtld_global") else { return false };
    if !is_in(entry, "dlopen dlclose")
        || run.iter().any(|frame| is_in(frame, ALLOCATING))
        || entry.image.symbol("_dl_find_object").is_none()
    {
        return false;
    }
    let bytes = images::read(thread, globals.start, globals.end - globals.start);
    let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| i32::from_ne_bytes(it)));
    // A mutex starts with its lock word, its count, its owner, its users and its kind.
    let held = words
        .windows(5)
        .step_by(2)
        .filter(|it| matches!(it, [1 | 2, (1..), (1..), (1..), libc::PTHREAD_MUTEX_RECURSIVE]));
    held.count() == 1
}

pub fn is_safe(thread: Pid, stack: &Stack, wait: Option<Wait>) -> bool {
    let is_joined =
        |a: &Frame, b: &Frame| is_system(a) == is_system(b) && !a.is_signal && !b.is_signal;
    let runs = Vec::from_iter(stack.frames.chunk_by(is_joined));
    // A thread starts in glibc. The first has one frame of the program's beyond that, `_start`.
    let start = match runs[..] {
        _ if !stack.is_whole => runs.len(),
        [.., _, [only]] if !is_system(only) => runs.len() - 2,
        _ => runs.len() - 1,
    };
    let is_harmless = |(index, run): (usize, &&[Frame])| {
        let entry = &run[run.len() - 1];
        !is_system(entry)
            || entry.is_signal
            || is_in(entry, HARMLESS)
            || index == 0 && wait.is_some_and(|wait| is_idle(wait, run))
            || is_between_changes(thread, run)
            || index > 0 && is_in(entry, "pthread_once")
            || index > 0
                && index == start
                && !runs[index - 1][0].is_signal
                && !run.iter().any(|it| is_dynamic_linker(it.image) || is_in(it, ALLOCATING))
    };
    // Code with no unwind table hides its callers, but those locks are not held over a long wait.
    (stack.is_whole || wait.is_some()) && runs.iter().enumerate().all(is_harmless)
}
