//! The thread that `--attach` starts in a running program. It joins a session, waits for the tracer
//! to hang up, and takes the hooks away. There is one session at a time, and a forked child has none.

use std::ffi::c_int;
use std::fs::File;
use std::mem::ManuallyDrop;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, IntoRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::sync::Once;
use std::sync::atomic::Ordering::{AcqRel, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64};
use std::thread::sleep;
use std::time::Duration;

use objrt_trace_session::Session;
use objrt_trace_session::control::{self, GREETING, READY};

use crate::startup::{self, Tracer, tracer};
use crate::{exceptions, hooks, lifetime, listing, objects, python, replace, tables};

const NO_DESCRIPTORS: &str = "it has no descriptors to spare. Raise its `ulimit -n`";

static IS_SERVING: AtomicBool = AtomicBool::new(false);

/// A descriptor that the program may close behind our back, and then use for something else.
struct Lent {
    number: AtomicI32,
    inode: AtomicU64,
}

static SOCKET: Lent = Lent::new();
static LIFELINE: Lent = Lent::new();
static CHANNEL: Lent = Lent::new();

fn inode_of(number: c_int) -> Option<u64> {
    // SAFETY: the file is only asked about, and is not closed.
    Some(ManuallyDrop::new(unsafe { File::from_raw_fd(number) }).metadata().ok()?.ino())
}

impl Lent {
    const fn new() -> Lent {
        Lent { number: AtomicI32::new(-1), inode: AtomicU64::new(0) }
    }

    fn set(&self, descriptor: OwnedFd) -> c_int {
        let number = descriptor.into_raw_fd();
        self.inode.store(inode_of(number).unwrap_or(0), Relaxed);
        self.number.store(number, Release);
        number
    }

    fn take(&self) -> Option<OwnedFd> {
        let number = self.number.swap(-1, AcqRel);
        // SAFETY: the descriptor is still the one that `set` was given.
        (number >= 0 && inode_of(number) == Some(self.inode.load(Relaxed)))
            .then(|| unsafe { OwnedFd::from_raw_fd(number) })
    }
}

/// Waits for the thread of a tracer that has just left.
fn take_turn() -> Result<(), String> {
    if tracer().is_some_and(|tracer| !tracer.settings.is_attached) {
        return Err("another tracer has it: objrt-trace started it. Start it without that".into());
    }
    watch_forks();
    while IS_SERVING.swap(true, AcqRel) {
        if lifetime::visit().is_some_and(|tracer| tracer.session.ring.has_reader()) {
            return Err("another tracer has it: an objrt-trace is attached. End that first".into());
        }
        sleep(Duration::from_millis(1));
    }
    Ok(())
}

/// Comes before anything that a child would have to undo.
fn watch_forks() {
    static WATCHES: Once = Once::new();
    startup::prepare();
    // SAFETY: this library is never unloaded. The handler comes after those that unlock the tables.
    WATCHES.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_child)) });
}

/// Gives the session's memory, and the numbers of the lifeline and the channel.
fn receive_greeting(socket: BorrowedFd) -> Result<(OwnedFd, c_int, Option<c_int>), String> {
    // A fork waits for this lock, so no child gets a descriptor that it does not know to close.
    let _tables = tables::lock();
    let (greeting, descriptors) = control::receive(socket).map_err(|_| NO_DESCRIPTORS)?;
    if greeting != GREETING {
        return Err("it still has another version of the tracer's library. Restart it".into());
    }
    let mut descriptors = descriptors.into_iter();
    let (lifeline, memory) = descriptors.next().zip(descriptors.next()).ok_or(NO_DESCRIPTORS)?;
    Ok((memory, LIFELINE.set(lifeline), descriptors.next().map(|it| CHANNEL.set(it))))
}

/// Also gives the number of the lifeline.
fn join(socket: BorrowedFd) -> Result<(&'static Tracer, c_int), String> {
    let (memory, lifeline, channel) = receive_greeting(socket)?;
    if startup::has_other_runtime() {
        return Err(
            "it uses another Objective-C runtime beside objrt. Link it with -lobjrt alone".into()
        );
    }
    let session = Session::map_file(memory.as_fd())
        .map_err(|error| format!("it cannot map the tracer's memory: {error}"))?;
    drop(memory);
    let mut settings = session.settings.load().ok_or("the tracer's options are damaged")?;
    settings.channel = channel;
    let tracer = startup::begin(session, settings);
    startup::note_objective_c(tracer);
    Ok((tracer, lifeline))
}

/// Does what a started program does just before `main`.
fn change(tracer: &'static Tracer) -> Result<(), String> {
    if !replace::install(tracer) {
        return Err("a value for --return does not suit its method".into());
    }
    startup::open_libraries(tracer)?;
    if tracer.settings.lists {
        listing::write_all(tracer);
    }
    python::attach(&tracer.settings)
}

fn undo() {
    exceptions::stop_watching();
    objects::stop_watching();
    hooks::remove_all();
}

/// A child has no thread to take the hooks away later.
extern "C" fn in_child() {
    let _errno = crate::thread::SavedErrno::new();
    lifetime::forget_other_threads();
    match tracer() {
        Some(tracer) => lifetime::end(tracer, undo),
        // The parent may have been half way through.
        None => undo(),
    }
    drop((CHANNEL.take(), LIFELINE.take(), SOCKET.take()));
    IS_SERVING.store(false, Release);
}

/// # Safety
/// `socket` must be a descriptor that the caller gives up.
#[unsafe(no_mangle)]
unsafe extern "C" fn objrt_serveTracer(socket: c_int) {
    // SAFETY: the runtime gives the descriptor up.
    let socket = unsafe { OwnedFd::from_raw_fd(socket) };
    // The greeting is read under a lock, so it must have come.
    let mut wanted = libc::pollfd { fd: socket.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    // SAFETY: there is one entry.
    while unsafe { libc::poll(&mut wanted, 1, -1) } < 0 {}
    if let Err(reason) = take_turn() {
        let _ = control::send(socket.as_fd(), reason.as_bytes(), &[]);
        return;
    }
    // SAFETY: the descriptor is closed only below, after its last use.
    let socket = unsafe { BorrowedFd::borrow_raw(SOCKET.set(socket)) };
    let answer = |bytes: &[u8]| {
        if let Some(socket) = SOCKET.take() {
            let _ = control::send(socket.as_fd(), bytes, &[]);
        }
    };
    match join(socket) {
        Err(reason) => answer(reason.as_bytes()),
        Ok((tracer, lifeline)) => {
            match change(tracer) {
                Err(reason) => answer(reason.as_bytes()),
                Ok(()) => {
                    answer(READY);
                    // SAFETY: only `LIFELINE` closes the descriptor.
                    let _ = control::receive(unsafe { BorrowedFd::borrow_raw(lifeline) });
                }
            }
            tracer.session.ring.close();
            lifetime::end(tracer, undo);
        }
    }
    // The tracer goes when these close, and the next may come at once.
    let _last = (CHANNEL.take(), LIFELINE.take());
    IS_SERVING.store(false, Release);
}
