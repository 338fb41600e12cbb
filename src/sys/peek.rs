//! Reads through pointers that may point anywhere. The kernel does the reading, so none can fault.

use std::{io, ptr};

use super::{KeptErrno, readable_stack_above};

/// No page is smaller, so a piece that stays within one of these is readable whole or not at all.
const PAGE: usize = 4096;

/// The bytes at `address`, as far as they can be read. At most a page of the buffer is used.
pub fn read(address: usize, buffer: &mut [u8]) -> &[u8] {
    let length = buffer.len().min(PAGE);
    let buffer = &mut buffer[..length];
    let count = match through_process(address, buffer) {
        Ok(count) => count,
        Err(error) if error.raw_os_error() == Some(libc::EFAULT) => 0,
        // Emulators lack that call, and sandboxes refuse it.
        Err(_) => through_pipe(address, buffer),
    };
    &buffer[..count]
}

/// Like `read`, but with no system call for a variable of one of this thread's callers.
pub fn read_variable(address: usize, buffer: &mut [u8]) -> &[u8] {
    let marker = 0u8;
    let here = ptr::from_ref(&marker).addr();
    let end = address.checked_sub(here).and_then(|distance| distance.checked_add(buffer.len()));
    if end.is_none_or(|end| end > readable_stack_above(here)) {
        return read(address, buffer);
    }
    // SAFETY: the bytes are between this frame and the end of its stack, and fit the buffer.
    unsafe { buffer.as_mut_ptr().copy_from(ptr::with_exposed_provenance(address), buffer.len()) };
    buffer
}

/// How many of the `wanted` bytes at `address`, which is in a live stack frame, can be read. They are
/// less than a page. On a coroutine's stack this may ask the kernel.
#[inline]
pub fn readable_stack(address: usize, wanted: usize) -> usize {
    #[cold]
    fn can_read(address: usize) -> bool {
        let _errno = KeptErrno::new();
        word(address).is_some()
    }
    let certain = readable_stack_above(address);
    if certain >= wanted || can_read(address + certain) { wanted } else { certain }
}

pub fn word(address: usize) -> Option<usize> {
    read(address, &mut [0; size_of::<usize>()]).try_into().ok().map(usize::from_ne_bytes)
}

/// An unsigned number of up to 16 bytes. Both supported CPUs are little-endian.
pub fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

/// The part in the first page, and the rest.
fn pieces(address: usize, length: usize) -> [libc::iovec; 2] {
    let first = length.min(PAGE - address % PAGE);
    [(address, first), (address.wrapping_add(first), length - first)].map(|(start, iov_len)| {
        libc::iovec { iov_base: ptr::with_exposed_provenance_mut(start), iov_len }
    })
}

fn through_process(address: usize, buffer: &mut [u8]) -> io::Result<usize> {
    let from = pieces(address, buffer.len());
    let to = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
    // The thread's own number, since the main thread may have ended.
    // SAFETY: only the buffer is written.
    let count = unsafe { libc::process_vm_readv(libc::gettid(), &to, 1, from.as_ptr(), 2, 0) };
    count.try_into().map_err(|_| io::Error::last_os_error())
}

/// A pipe has room for a page. The calls are raw because the C library's are cancellation points.
fn through_pipe(address: usize, buffer: &mut [u8]) -> usize {
    let mut ends = [0; 2];
    // SAFETY: only `ends` and the buffer are written, and only the new descriptors are closed.
    unsafe {
        if libc::pipe2(ends.as_mut_ptr(), libc::O_CLOEXEC | libc::O_NONBLOCK) != 0 {
            return 0;
        }
        for piece in pieces(address, buffer.len()) {
            if libc::syscall(libc::SYS_write, ends[1], piece.iov_base, piece.iov_len) < 0 {
                break;
            }
        }
        let count = libc::syscall(libc::SYS_read, ends[0], buffer.as_mut_ptr(), buffer.len());
        for end in ends {
            libc::syscall(libc::SYS_close, end);
        }
        count.try_into().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pipe_reads_as_far_as_the_system_call_does() {
        // SAFETY: the calls make two new pages, and take access to the second away.
        let end = unsafe {
            let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            let start = libc::mmap(ptr::null_mut(), 2 * page, libc::PROT_READ, flags, -1, 0);
            assert_eq!(libc::mprotect(start.byte_add(page), page, libc::PROT_NONE), 0);
            start.expose_provenance() + page
        };
        for (address, count) in [(end - 40, 32), (end - 3, 3), (end, 0), (0, 0), (usize::MAX, 0)] {
            let mut buffer = [1; 32];
            assert_eq!(through_pipe(address, &mut buffer), count);
            assert_eq!(read(address, &mut [1; 32]), &buffer[..count]);
        }
    }
}
