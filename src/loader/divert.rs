//! Makes a library's function jump to another, for the calls that do not pass through the dynamic
//! linker. This is the only place that changes code, which it does only while the library loads.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use super::rebind::symbol_at;
use crate::arch;

/// # Safety
/// `to` must serve every call of the exported function at `from`, and last as long as the process.
/// No thread may be running that function.
pub unsafe fn divert(from: usize, to: usize) -> io::Result<()> {
    let jump = arch::jump_code(to);
    let size = symbol_at(from).ok_or(io::ErrorKind::NotFound)?.st_size;
    if size < jump.len() as u64 {
        return Err(io::Error::other("it is too short to hold a jump"));
    }
    // The page must stay executable, and never be writable too. The kernel can write to it as it
    // is, and then makes the instruction cache agree.
    File::options().write(true).open("/proc/self/mem")?.write_all_at(&jump, from as u64)
}
