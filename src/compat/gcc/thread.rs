//! GCC's thread functions, on POSIX threads. The runtime itself need not be told of a thread.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::AcqRel;
use std::{io, mem, ptr};

use super::variables::__objc_thread_exit_status;
use crate::abi::{Id, Object};
use crate::dispatch::send;
use crate::selector::Selector;
use crate::sys::{Lock, Result, refuse};

pub type Callback = unsafe extern "C-unwind" fn();

static CALLBACK: Lock<Option<Callback>> = Lock::new(None);
static IS_MULTITHREADED: AtomicBool = AtomicBool::new(false);

thread_local! {
    pub static DATA: Cell<*mut c_void> = const { Cell::new(ptr::null_mut()) };
}

// The libc crate declares these as never unwinding, but a thread exits by unwinding.
unsafe extern "C-unwind" {
    fn pthread_exit(status: *mut c_void) -> !;
}

type Message = (Object, Selector, Id);

pub fn id() -> usize {
    // SAFETY: the call has no preconditions.
    unsafe { libc::pthread_self() as usize }
}

pub fn set_callback(callback: Option<Callback>) -> Option<Callback> {
    mem::replace(&mut *CALLBACK.lock(), callback)
}

/// Gives whether the program had only one thread until now, as far as it has told us.
pub fn become_multithreaded() -> bool {
    !IS_MULTITHREADED.swap(true, AcqRel)
}

extern "C-unwind" fn run(message: *mut c_void) -> *mut c_void {
    // SAFETY: `detach` boxed it.
    let (receiver, selector, argument) = *unsafe { Box::from_raw(message.cast::<Message>()) };
    let callback = CALLBACK.lock().filter(|_| become_multithreaded());
    // SAFETY: the callback takes nothing, and the method takes one object.
    unsafe {
        if let Some(callback) = callback {
            callback();
        }
        send::<()>(receiver, selector, (argument,));
    }
    ptr::null_mut()
}

pub fn detach(message: Message) -> Result<usize> {
    type Start = extern "C" fn(*mut c_void) -> *mut c_void;
    let (mut thread, message) = (0, Box::into_raw(Box::new(message)));
    // SAFETY: glibc lets a thread's first function unwind; whoever ends up with the box frees it.
    unsafe {
        let run = mem::transmute::<extern "C-unwind" fn(_) -> _, Start>(run);
        let error = libc::pthread_create(&mut thread, ptr::null(), run, message.cast());
        if error != 0 {
            drop(Box::from_raw(message));
            refuse!("no thread could be started: {}", io::Error::from_raw_os_error(error));
        }
        libc::pthread_detach(thread);
    }
    Ok(thread as usize)
}

pub fn exit() -> ! {
    // SAFETY: the runtime's frames may all be unwound.
    unsafe { pthread_exit((&raw mut __objc_thread_exit_status).cast()) }
}

fn scheduling() -> Result<(c_int, libc::sched_param)> {
    // SAFETY: zero is valid for both, which hold only integers, and the call fills them in.
    unsafe {
        let (mut policy, mut parameters) = (0, mem::zeroed());
        match libc::pthread_getschedparam(libc::pthread_self(), &mut policy, &mut parameters) {
            0 => Ok((policy, parameters)),
            error => refuse!("no priority can be read: {}", io::Error::from_raw_os_error(error)),
        }
    }
}

pub fn priority() -> Result<c_int> {
    Ok(scheduling()?.1.sched_priority)
}

/// Takes the nearest priority that the thread's policy has.
pub fn set_priority(priority: c_int) -> Result<()> {
    let (policy, mut parameters) = scheduling()?;
    // SAFETY: the calls only read their arguments.
    unsafe {
        parameters.sched_priority = priority
            .min(libc::sched_get_priority_max(policy))
            .max(libc::sched_get_priority_min(policy));
        match libc::pthread_setschedparam(libc::pthread_self(), policy, &parameters) {
            0 => Ok(()),
            error => refuse!("the priority cannot be set: {}", io::Error::from_raw_os_error(error)),
        }
    }
}
