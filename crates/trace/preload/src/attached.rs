//! The thread that `--attach` starts in a running program. It joins a session, waits for the tracer
//! to hang up, and takes the hooks away. There is one session at a time, and a forked child has none.

use std::ffi::c_int;
use std::fs::File;
use std::mem::{self, ManuallyDrop};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, IntoRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::sync::Once;
use std::sync::atomic::Ordering::{AcqRel, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64};
use std::thread::sleep;
use std::time::Duration;

use objrt_trace_session::Session;
use objrt_trace_session::control::{self, GREETING, READY};

use crate::startup::{self, Tracer, tracer};
use crate::{exceptions, hooks, lifetime, listing, objects, python, replace};

static IS_SERVING: AtomicBool = AtomicBool::new(false);

/// A descriptor that the program may close behind our back, and then use for something else.
struct Lent {
    number: AtomicI32,
    inode: AtomicU64,
}

static SOCKET: Lent = Lent::new();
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
    while IS_SERVING.swap(true, AcqRel) {
        if lifetime::visit().is_some_and(|tracer| tracer.session.ring.has_reader()) {
            return Err("another tracer has it: an objrt-trace is attached. End that first".into());
        }
        sleep(Duration::from_millis(1));
    }
    Ok(())
}

fn join(greeting: &[u8], descriptors: Vec<OwnedFd>) -> Result<&'static Tracer, String> {
    static WATCHES_FORKS: Once = Once::new();
    if tracer().is_some() {
        return Err("another tracer has it: objrt-trace started it. Start it without that".into());
    }
    if greeting != GREETING {
        return Err("it still has another version of the tracer's library. Restart it".into());
    }
    if startup::has_other_runtime() {
        return Err(
            "it uses another Objective-C runtime beside objrt. Link it with -lobjrt alone".into()
        );
    }
    let mut descriptors = descriptors.into_iter();
    let memory =
        descriptors.next().ok_or("it has no descriptors to spare. Raise its `ulimit -n`")?;
    let session = Session::map_file(memory.as_fd())
        .map_err(|error| format!("it cannot map the tracer's memory: {error}"))?;
    let mut settings = session.settings.load().ok_or("the tracer's options are damaged")?;
    settings.channel = descriptors.next().map(|it| CHANNEL.set(it));
    let tracer = startup::begin(session, settings);
    startup::note_objective_c(tracer);
    // SAFETY: this library is never unloaded. The handler comes after those that unlock the tables.
    WATCHES_FORKS.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_child)) });
    Ok(tracer)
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
    drop((CHANNEL.take(), SOCKET.take()));
    IS_SERVING.store(false, Release);
}

/// # Safety
/// `socket` must be a descriptor that the caller gives up.
#[unsafe(no_mangle)]
unsafe extern "C" fn objrt_serveTracer(socket: c_int) {
    // SAFETY: the runtime gives the descriptor up.
    let socket = unsafe { OwnedFd::from_raw_fd(socket) };
    let answer = |bytes: &[u8]| _ = control::send(socket.as_fd(), bytes, &[]);
    let Ok((greeting, descriptors)) = control::receive(socket.as_fd()) else { return };
    if let Err(reason) = take_turn() {
        return answer(reason.as_bytes());
    }
    // SAFETY: from here on only `SOCKET` closes the descriptor.
    SOCKET.set(unsafe { OwnedFd::from_raw_fd(socket.as_raw_fd()) });
    match join(&greeting, descriptors) {
        Err(reason) => answer(reason.as_bytes()),
        Ok(tracer) => {
            match change(tracer) {
                Err(reason) => answer(reason.as_bytes()),
                Ok(()) => {
                    answer(READY);
                    let _ = control::receive(socket.as_fd());
                }
            }
            tracer.session.ring.close();
            lifetime::end(tracer, undo);
        }
    }
    mem::forget(socket);
    // The tracer goes when these close, and the next may come at once.
    let _last = (CHANNEL.take(), SOCKET.take());
    IS_SERVING.store(false, Release);
}
