//! What `objrt-trace --attach` has a thread call, with `ptrace`. Nothing here runs otherwise.
//!
//! The tracer borrows a thread at a place where `pthread_create` is safe, and that is all the thread
//! does. The new thread loads the tracer's library, and may wait for any lock. Its socket has no
//! name: the tracer takes the other end with `pidfd_getfd`, which needs the permission to trace.

use std::ffi::{CStr, CString, c_int, c_void};
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd};
use std::{io, mem, ptr};

use crate::arch;
use crate::sys::KeptErrno;

/// How long the new thread waits for a tracer that may have died before it took its end.
const PATIENCE_MS: c_int = 3000;

/// cbindgen:ignore
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn __objrt_attach() {
    arch::detour!(start_thread)
}

/// Gives the descriptor of the tracer's end, or an error number's negative. It reaches no
/// cancellation point, since glibc may have left the thread's cancellation asynchronous.
extern "C" fn start_thread() -> isize {
    let _errno = KeptErrno::new();
    let (mut ends, mut thread) = ([0; 2], 0);
    let kind = libc::SOCK_SEQPACKET | libc::SOCK_CLOEXEC;
    // SAFETY: the calls write only to these variables, and both descriptors are ours.
    unsafe {
        if libc::socketpair(libc::AF_UNIX, kind, 0, ends.as_mut_ptr()) != 0 {
            return -(*libc::__errno_location() as isize);
        }
        let packed = ptr::without_provenance_mut((ends[0] as usize) << 32 | ends[1] as usize);
        match libc::pthread_create(&mut thread, ptr::null(), serve, packed) {
            0 => ends[1] as isize,
            error => {
                for end in ends {
                    libc::syscall(libc::SYS_close, end);
                }
                -(error as isize)
            }
        }
    }
}

extern "C" fn serve(ends: *mut c_void) -> *mut c_void {
    // SAFETY: `start_thread` gives this thread both descriptors. The library's function takes one.
    unsafe {
        libc::pthread_detach(libc::pthread_self());
        libc::prctl(libc::PR_SET_NAME, c"objrt-trace".as_ptr());
        let [socket, tracers] =
            [ends.addr() >> 32, ends.addr()].map(|end| OwnedFd::from_raw_fd(end as c_int));
        let request = receive(&socket);
        drop(tracers);
        let Some((path, file)) = request else { return ptr::null_mut() };
        let library = libc::dlopen(path_to(&file, path).as_ptr(), libc::RTLD_NOW);
        drop(file);
        let function = if library.is_null() {
            library
        } else {
            libc::dlsym(library, c"objrt_serveTracer".as_ptr())
        };
        if function.is_null() {
            let reason = libc::dlerror();
            libc::send(socket.as_raw_fd(), reason.cast(), libc::strlen(reason), libc::MSG_NOSIGNAL);
        } else {
            mem::transmute::<*mut c_void, extern "C" fn(c_int)>(function)(socket.into_raw_fd());
        }
    }
    ptr::null_mut()
}

/// The library's path, and the library.
fn receive(socket: &OwnedFd) -> Option<(CString, OwnedFd)> {
    let (mut path, mut control) = ([0u8; libc::PATH_MAX as usize + 1], [0u64; 3]);
    let mut wanted = libc::pollfd { fd: socket.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    let mut part = libc::iovec { iov_base: path.as_mut_ptr().cast(), iov_len: path.len() - 1 };
    // SAFETY: zeros are a message, and its buffers have the given sizes. The only control message on
    // this socket has a descriptor, which is new.
    unsafe {
        while libc::poll(&mut wanted, 1, PATIENCE_MS) < 0
            && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {}
        let mut message: libc::msghdr = mem::zeroed();
        (message.msg_iov, message.msg_iovlen) = (&mut part, 1);
        message.msg_control = control.as_mut_ptr().cast();
        message.msg_controllen = size_of_val(&control);
        if libc::recvmsg(wanted.fd, &mut message, libc::MSG_DONTWAIT | libc::MSG_CMSG_CLOEXEC) <= 0
        {
            return None;
        }
        let header = libc::CMSG_FIRSTHDR(&message).as_ref()?;
        let file = OwnedFd::from_raw_fd(libc::CMSG_DATA(header).cast::<c_int>().read());
        Some((CStr::from_bytes_until_nul(&path).ok()?.into(), file))
    }
}

/// The tracer's path may not lead to the file for this user, or in this mount namespace. Debuggers
/// need it where it does.
fn path_to(file: &OwnedFd, path: CString) -> CString {
    // SAFETY: zeros are a `stat`, and the path is a C string.
    unsafe {
        let (mut given, mut found): (libc::stat, libc::stat) = mem::zeroed();
        libc::fstat(file.as_raw_fd(), &mut given);
        libc::stat(path.as_ptr(), &mut found);
        if (given.st_dev, given.st_ino) == (found.st_dev, found.st_ino) {
            return path;
        }
        // The dynamic linker remembers the name, so it must not come to mean another file.
        let name = format!("/proc/self/task/{}/fd/{}", libc::gettid(), file.as_raw_fd());
        CString::new(name).unwrap_or(path)
    }
}
