//! The memory that objrt-trace shares with every process that it traces.
//!
//! Traced processes write events and counters here, and the command alone writes files. So the
//! tracer holds no descriptor in the program, and loses nothing when the program dies. A program
//! can overwrite this memory, so the command checks every offset and length that it reads.

pub mod clock;
mod counters;
// The command does not link the runtime, but must escape names as that does.
#[path = "../../../../src/describe/escape.rs"]
mod escape;
mod event;
mod ring;
mod settings;
mod sync;

use std::ffi::CString;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::os::fd::{AsRawFd, FromRawFd};
use std::sync::atomic::AtomicBool;
use std::{io, process, ptr};

pub use counters::{Arena, Counter, Row, Timeline};
pub use escape::Escaped;
pub use event::{Event, Kind, Task};
pub use ring::Ring;
pub use settings::{Filter, MAX_PATTERNS, Settings};

/// The environment variable that holds a session's address.
pub const VARIABLE: &str = "OBJRT_TRACE_SESSION";

/// The exit status when the tracer itself fails, as with env(1) and timeout(1).
pub const FAILURE: i32 = 125;

/// Changes with the layout of anything in a [`Session`].
const LAYOUT: u32 = 1;

/// Zeros are a valid session, and pages that are never touched take no memory.
#[repr(C)]
pub struct Session {
    pub seen: Seen,
    pub settings: settings::Stored,
    pub ring: Ring,
    pub counters: Arena,
}

/// What has happened in any process, from which the command explains an empty trace.
#[repr(C)]
pub struct Seen {
    pub process: AtomicBool,
    pub other_runtime: AtomicBool,
    /// A class or a method that is not built into the runtime.
    pub objective_c: AtomicBool,
    pub selected_method: AtomicBool,
    pub call: AtomicBool,
    /// Whether each of [`Settings::patterns`] has matched a name.
    pub patterns: [AtomicBool; MAX_PATTERNS],
}

impl Session {
    /// Makes a session that lasts as long as the calling thread, and gives its address.
    pub fn create(settings: &Settings) -> io::Result<(&'static Session, String)> {
        let name = format!("objrt-trace-{LAYOUT}-{:x}", RandomState::new().hash_one(0));
        let c_name = CString::new(name.as_str())?;
        // SAFETY: the name is a C string.
        let file = match unsafe { libc::memfd_create(c_name.as_ptr(), libc::MFD_CLOEXEC) } {
            -1 => return Err(io::Error::last_os_error()),
            // SAFETY: the descriptor is new, so it has no other owner.
            descriptor => unsafe { File::from_raw_fd(descriptor) },
        };
        file.set_len(size_of::<Session>() as u64)?;
        let session = Session::map(&file)?;
        session.settings.store(settings)?;
        // SAFETY: the session's address has not been given out yet.
        unsafe { session.ring.open() }?;
        Ok((session, format!("{name}:{}", lasting_path(file))))
    }

    /// Gives nothing if the session has ended, or is another version's.
    pub fn attach(address: &str) -> Option<&'static Session> {
        let (name, path) = address.split_once(':')?;
        // The command may have gone, and another process may have its number.
        let target = fs::read_link(path).ok()?;
        let is_ours = name.starts_with(&format!("objrt-trace-{LAYOUT}-"))
            && target.to_str()?.starts_with(&format!("/memfd:{name}"));
        let file = is_ours.then(|| File::options().read(true).write(true).open(path))?.ok()?;
        Session::map(&file).ok()
    }

    fn map(file: &File) -> io::Result<&'static Session> {
        let (size, access) = (size_of::<Session>(), libc::PROT_READ | libc::PROT_WRITE);
        // SAFETY: the file has that size, any bytes are a session, and it is never unmapped.
        unsafe {
            let start =
                libc::mmap(ptr::null_mut(), size, access, libc::MAP_SHARED, file.as_raw_fd(), 0);
            if start == libc::MAP_FAILED {
                return Err(io::Error::last_os_error());
            }
            libc::madvise(start, size, libc::MADV_DONTDUMP);
            Ok(&*start.cast())
        }
    }
}

/// Keeps a file open for good, and gives a path without special characters, by which other
/// processes can reach it.
pub fn lasting_path(file: File) -> String {
    format!("/proc/{}/fd/{}", process::id(), Box::leak(Box::new(file)).as_raw_fd())
}
