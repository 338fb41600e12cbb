//! The socket between the command and the thread that it has started in a running program.
//!
//! The runtime reads the first message: the library's path, with the library. The second is the
//! greeting, with the lifeline and the session's memory. The answer is [`READY`], or why not.
//!
//! Then each side only waits for the other to hang up the lifeline, a socket that the command has
//! made. The first cannot tell that: a child that was forked just after it was made has both its ends.

use std::io::{self, IoSlice, IoSliceMut};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};

use nix::errno::Errno;
use nix::sys::socket::{ControlMessage, ControlMessageOwned, MsgFlags, recvmsg, sendmsg};

/// A program keeps the library of its first tracer, which may be another version.
pub const GREETING: &[u8] = &crate::LAYOUT.to_ne_bytes();
pub const READY: &[u8] = b"\0";

pub fn send(socket: BorrowedFd, bytes: &[u8], descriptors: &[BorrowedFd]) -> io::Result<()> {
    let numbers = Vec::from_iter(descriptors.iter().map(AsRawFd::as_raw_fd));
    let (parts, rights) = ([IoSlice::new(bytes)], [ControlMessage::ScmRights(&numbers)]);
    sendmsg::<()>(socket.as_raw_fd(), &parts, &rights, MsgFlags::MSG_NOSIGNAL, None)?;
    Ok(())
}

/// Gives no bytes once the other side has hung up.
pub fn receive(socket: BorrowedFd) -> io::Result<(Vec<u8>, Vec<OwnedFd>)> {
    let (mut bytes, mut space) = (vec![0; 4096], nix::cmsg_space!([RawFd; 8]));
    loop {
        let (mut parts, flags) = ([IoSliceMut::new(&mut bytes)], MsgFlags::MSG_CMSG_CLOEXEC);
        let message = match recvmsg::<()>(socket.as_raw_fd(), &mut parts, Some(&mut space), flags) {
            Err(Errno::EINTR) => continue,
            message => message?,
        };
        let (length, mut descriptors) = (message.bytes, Vec::new());
        for control in message.cmsgs()? {
            if let ControlMessageOwned::ScmRights(numbers) = control {
                // SAFETY: the kernel has just made these descriptors.
                descriptors.extend(numbers.iter().map(|&it| unsafe { OwnedFd::from_raw_fd(it) }));
            }
        }
        bytes.truncate(length);
        return Ok((bytes, descriptors));
    }
}
