//! The memory that objrt-trace shares with every process that it traces.
//!
//! Traced processes write events and counters here, and the command alone writes files. So the
//! tracer holds no descriptor in the program, and loses nothing when the program dies. A program
//! can overwrite this memory, so the command checks every offset and length that it reads.

mod arena;
mod census;
pub mod clock;
pub mod control;
mod counters;
// The command does not link the runtime, but must escape names as that does.
#[path = "../../../../src/describe/escape.rs"]
mod escape;
mod event;
mod frames;
mod ring;
mod settings;
mod sync;

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, RandomState};
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::{io, mem, ptr, slice};

use nix::errno::Errno;

pub use arena::{Arena, Name};
pub use census::{Census, Population};
pub use counters::{Counter, Row, Timeline};
pub use escape::Escaped;
pub use event::{Event, Kind, MAX_TEXT, Task};
pub use frames::{Frame, Stack};
pub use ring::Ring;
pub use settings::{Filter, MAX_PATTERNS, Script, Settings, Value};

/// The environment variable that holds a session's address.
pub const VARIABLE: &str = "OBJRT_TRACE_SESSION";

/// The exit status when the tracer itself fails, as with env(1) and timeout(1).
pub const FAILURE: i32 = 125;

/// The exit status for options that are refused.
pub const BAD_OPTIONS: i32 = 2;

/// Changes with the layout of anything in a [`Session`].
const LAYOUT: u32 = 4;

/// Zeros are valid, and pages that are never touched take no memory. The arena's records follow it.
#[repr(C)]
pub struct Shared {
    /// Tells the session from a later one that gets the same segment number.
    secret: AtomicU64,
    pub seen: Seen,
    pub settings: settings::Stored,
    pub ring: Ring,
    usage: arena::Usage,
}

pub struct Session {
    shared: &'static Shared,
    size: usize,
    pub arena: Arena,
}

impl Deref for Session {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        self.shared
    }
}

/// What has happened in any process, from which the command explains an empty trace.
#[repr(C)]
pub struct Seen {
    pub process: AtomicBool,
    /// The first process's ID, and a hash of the name that it had when it last joined.
    first_process: [AtomicU64; 2],
    /// The first process became a program that did not join, as far as its name tells.
    pub lost_process: AtomicBool,
    pub other_runtime: AtomicBool,
    /// A class or a method that is not built into the runtime.
    pub objective_c: AtomicBool,
    /// The program is a script.
    pub script: AtomicBool,
    /// A process has begun the file of `--script`, or the REPL.
    pub python: AtomicBool,
    pub selected_method: AtomicBool,
    pub call: AtomicBool,
    /// A freed object was sent a message, or a value for `--return` was refused.
    pub fault: AtomicBool,
    /// Whether each of [`Settings::patterns`] has matched a name.
    pub patterns: [AtomicBool; MAX_PATTERNS],
}

/// The kernel changes this at each `exec`, and keeps it until the process is reaped.
fn hash_of_name(process: &str) -> u64 {
    let name = fs::read(format!("/proc/{process}/comm")).unwrap_or_default();
    BuildHasherDefault::<DefaultHasher>::new().hash_one(name)
}

impl Seen {
    pub fn note_process(&self) {
        let ([id, name], own) = (&self.first_process, std::process::id().into());
        if !self.process.swap(true, Relaxed) || id.load(Relaxed) == own {
            id.store(own, Relaxed);
            name.store(hash_of_name("self"), Relaxed);
        }
    }

    /// Comes when the first process has ended, before it is reaped.
    pub fn note_end(&self) {
        let [id, name] = self.first_process.each_ref().map(|it| it.load(Relaxed));
        self.lost_process.store(name != hash_of_name(&id.to_string()), Relaxed);
    }
}

/// Every traced process maps the arena, so it leaves nearly all of a limited address space alone.
fn arena_bytes(settings: &Settings) -> usize {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: the call writes only to `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    let is_needed = settings.counts || settings.draws_flame || settings.counts_objects;
    if is_needed { (limit.rlim_cur as usize / 64).min(1 << 28) } else { 0 }
}

/// Zero if it cannot be told.
fn ipc_namespace() -> u64 {
    fs::metadata("/proc/self/ns/ipc").map_or(0, |it| it.ino())
}

/// Why a process is not in the session that its environment names.
pub enum Absence {
    /// The session has ended, or is another version's.
    Over,
    OtherUser,
    OtherNamespace,
}

impl Session {
    /// Makes a session that lasts as long as the calling thread, and gives its address. The memory is
    /// System V's, which unlike a file does not count against `ulimit -f`.
    pub fn create(settings: &Settings) -> io::Result<(&'static Session, String)> {
        let (size, flags) =
            (size_of::<Shared>() + arena_bytes(settings), libc::SHM_NORESERVE | 0o600);
        // SAFETY: the call makes a new segment.
        let segment = unsafe { libc::shmget(libc::IPC_PRIVATE, size, flags) };
        if segment == -1 {
            return Err(io::Error::last_os_error());
        }
        let session = Session::map(segment, 0);
        // SAFETY: the segment is ours. It goes with its last user, and until then Linux lets others
        // attach it.
        unsafe { libc::shmctl(segment, libc::IPC_RMID, ptr::null_mut()) };
        let (session, secret) = (session?, RandomState::new().hash_one(0) | 1);
        session.secret.store(secret, Relaxed);
        // SAFETY: the session's address has not been given out yet.
        unsafe { session.open(settings) }?;
        Ok((session, format!("{LAYOUT}:{segment}:{secret}:{}", ipc_namespace())))
    }

    /// Makes a session for a running program, in a file that has no name. Any user can map it, in any
    /// namespace, but only one who is given the descriptor.
    pub fn create_file(settings: &Settings) -> io::Result<(&'static Session, OwnedFd)> {
        let flags = libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING;
        // SAFETY: the name is a C string, the descriptor is new, and nobody else has the session yet.
        unsafe {
            let number = libc::memfd_create(c"objrt-trace".as_ptr(), flags);
            let file = File::from_raw_fd(Errno::result(number)?);
            file.set_len((size_of::<Shared>() + arena_bytes(settings)) as u64)?;
            // Otherwise /proc/PID/fd would give it to anyone who may look there.
            Errno::result(libc::fchmod(number, 0o600))?;
            let seals = libc::F_SEAL_SHRINK | libc::F_SEAL_GROW | libc::F_SEAL_SEAL;
            Errno::result(libc::fcntl(number, libc::F_ADD_SEALS, seals))?;
            let session = Session::map_file(file.as_fd())?;
            session.open(settings)?;
            Ok((session, file.into()))
        }
    }

    /// # Safety
    /// No other thread or process may have the session yet.
    unsafe fn open(&self, settings: &Settings) -> io::Result<()> {
        self.settings.store(settings)?;
        // SAFETY: only the caller has the ring.
        unsafe { self.ring.open() }
    }

    pub fn attach(address: &str) -> Result<&'static Session, Absence> {
        let numbers: Result<Vec<u64>, _> = address.split(':').map(str::parse).collect();
        let Ok(&[layout, segment, secret, namespace]) = numbers.as_deref() else {
            return Err(Absence::Over);
        };
        if layout != u64::from(LAYOUT) {
            return Err(Absence::Over);
        }
        Session::map(segment as i32, secret).map_err(|error| match ipc_namespace() {
            own if own != namespace && own != 0 && namespace != 0 => Absence::OtherNamespace,
            _ if error.kind() == io::ErrorKind::PermissionDenied => Absence::OtherUser,
            _ => Absence::Over,
        })
    }

    pub fn map_file(file: BorrowedFd) -> io::Result<&'static Session> {
        let (file, access) = (file.as_raw_fd(), libc::PROT_READ | libc::PROT_WRITE);
        // SAFETY: the mapping is new, and as large as the file, whose size is sealed.
        unsafe {
            let size = Errno::result(libc::lseek(file, 0, libc::SEEK_END))? as usize;
            if size < size_of::<Shared>() {
                return Err(io::ErrorKind::InvalidData.into());
            }
            let start = libc::mmap(ptr::null_mut(), size, access, libc::MAP_SHARED, file, 0);
            Ok(Session::at(Errno::result(start)?, size))
        }
    }

    /// # Safety
    /// The session must be from `map_file`, and nothing in it may be used again.
    pub unsafe fn unmap(&self) {
        // SAFETY: this is the whole mapping, and it has no more users.
        unsafe { libc::munmap(ptr::from_ref(self.shared).cast_mut().cast(), self.size) };
    }

    /// Frees the pages of the events and the counters, which a call that never returns would keep in
    /// the program. They then read as zeros. The locks are on an earlier page.
    pub fn discard(&self) {
        const PAGE: usize = 64 << 10;
        let start = (mem::offset_of!(Shared, ring) + 4096).next_multiple_of(PAGE);
        // SAFETY: the range is in the mapping, and zeros are valid for all that it holds.
        unsafe {
            let address = ptr::from_ref(self.shared).byte_add(start).cast_mut();
            libc::madvise(address.cast(), self.size - start, libc::MADV_REMOVE);
        }
    }

    fn map(segment: i32, secret: u64) -> io::Result<&'static Session> {
        let mut status = MaybeUninit::<libc::shmid_ds>::zeroed();
        // SAFETY: the segment has the size that the kernel gives, any bytes are valid for what it
        // holds, and one that is used is never detached.
        unsafe {
            let start = libc::shmat(segment, ptr::null(), 0);
            if start == libc::MAP_FAILED {
                return Err(io::Error::last_os_error());
            }
            libc::shmctl(segment, libc::IPC_STAT, status.as_mut_ptr());
            let (size, shared) = (status.assume_init().shm_segsz, start.cast::<Shared>());
            if size < size_of::<Shared>() || (*shared).secret.load(Relaxed) != secret {
                libc::shmdt(start);
                return Err(io::ErrorKind::NotFound.into());
            }
            Ok(Session::at(start, size))
        }
    }

    /// # Safety
    /// There must be a mapping of that size there, with room for a `Shared`.
    unsafe fn at(start: *mut libc::c_void, size: usize) -> &'static Session {
        // SAFETY: any bytes are valid for what the mapping holds.
        unsafe {
            libc::madvise(start, size, libc::MADV_DONTDUMP);
            let shared = start.cast::<Shared>();
            let rest = size - size_of::<Shared>();
            let records: &[arena::Record] = slice::from_raw_parts(
                shared.add(1).cast(),
                rest / 4 * 3 / size_of::<arena::Record>(),
            );
            let names = slice::from_raw_parts(records.as_ptr_range().end.cast(), rest / 4);
            let arena = Arena { usage: &(*shared).usage, records, names };
            Box::leak(Box::new(Session { shared: &*shared, size, arena }))
        }
    }
}
