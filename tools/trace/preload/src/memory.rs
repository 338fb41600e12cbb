//! Reads through pointers that may point anywhere. The kernel does the reading, so none can fault.

/// No page is smaller, so a piece that stays within one of these is readable whole or not at all.
const PAGE: usize = 4096;

/// The bytes at `address`, as far as they can be read. The buffer must be under a page.
pub fn read(address: usize, buffer: &mut [u8]) -> &[u8] {
    let piece = |start: usize, iov_len| libc::iovec { iov_base: start as *mut _, iov_len };
    let first = buffer.len().min(PAGE - address % PAGE);
    let from = [piece(address, first), piece(address.wrapping_add(first), buffer.len() - first)];
    let to = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
    // The thread's own number, since the main thread may have ended.
    // SAFETY: only the buffer is written.
    let count = unsafe { libc::process_vm_readv(libc::gettid(), &to, 1, from.as_ptr(), 2, 0) };
    &buffer[..usize::try_from(count).unwrap_or(0)]
}

/// An unsigned number of up to 16 bytes. Both supported CPUs are little-endian.
pub fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}
