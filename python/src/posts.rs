//! The posts that are under way, which an observer must outlast: notifications, and notices that a
//! key has changed.
//!
//! Base does not retain an observer, and sends to it with no lock. So a post may still reach one that
//! has been removed. Nothing here locks, since a fork may come at any time.

use std::ffi::c_void;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};
use std::{ptr, thread};

use pyo3::prelude::*;

use crate::runtime::*;
use crate::{class, guard, interpreter};

/// Each is zero, or a post's ticket: a serial number above its thread's id.
static POSTS: [AtomicU64; 256] = [const { AtomicU64::new(0) }; _];
static SERIAL: AtomicU64 = AtomicU64::new(0);
/// In a ticket, says that its thread is itself waiting for posts. No thread's id has this bit.
const IS_WAITING: u64 = 1 << 31;
/// A post that takes longer is in some other observer, which may be waiting for this thread.
const PATIENCE: Duration = Duration::from_secs(1);

fn this_thread() -> u32 {
    // SAFETY: the call cannot fail.
    unsafe { libc::gettid() }.cast_unsigned()
}

struct Post(&'static AtomicU64, u64);

impl Drop for Post {
    fn drop(&mut self) {
        _ = self.0.compare_exchange(self.1, 0, SeqCst, SeqCst);
    }
}

unsafe extern "C-unwind" fn post(info: *mut aspect_info_t, _: *mut c_void) {
    let ticket = SERIAL.fetch_add(1, SeqCst) << 32 | u64::from(this_thread());
    let slot = POSTS.iter().find(|it| it.compare_exchange(0, ticket, SeqCst, SeqCst).is_ok());
    let _post = slot.map(|slot| Post(slot, ticket));
    // SAFETY: the handler is running.
    unsafe { aspect_invokeOriginal(info) }
}

/// Takes each call of the method for a post, if the class has it.
#[pyfunction]
pub fn watch_posts(poster: &Bound<PyAny>, selector: &str) -> PyResult<()> {
    let (class, selector) = (Some(class::require(poster)?), Some(Sel::named(&c_string(selector)?)));
    let (options, none) = (AspectPositionInstead | AspectOptionIgnoreHierarchy, ptr::null_mut);
    // SAFETY: the handler takes no context, and no error is asked for.
    guard::run(poster.py(), || unsafe {
        aspect_hookClass(class, selector, options, Some(post), none(), None, ptr::null_mut());
    })
}

/// Waits for the posts that other threads have begun.
#[pyfunction]
pub fn await_posts(py: Python) {
    let (thread, start) = (this_thread(), Instant::now());
    let mark_own = |from: u64| {
        let is_own = |ticket: u64| ticket as u32 == thread | from as u32;
        for slot in &POSTS {
            _ = slot.fetch_update(SeqCst, SeqCst, |it| is_own(it).then_some(it ^ IS_WAITING));
        }
    };
    mark_own(0);
    for slot in &POSTS {
        let ticket = slot.load(SeqCst);
        if ticket != 0 && ticket & IS_WAITING == 0 {
            interpreter::without_python(py, || {
                while slot.load(SeqCst) == ticket && start.elapsed() < PATIENCE {
                    thread::sleep(Duration::from_micros(50));
                }
            });
            // Nothing waits for the same post again.
            drop(Post(slot, ticket));
        }
    }
    mark_own(IS_WAITING);
}
