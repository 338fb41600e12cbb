//! Makes a library's function jump to another, for the calls that do not pass through the dynamic
//! linker. This is the only place that changes code, which it does only while the library loads.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::{io, ptr, slice};

use super::rebind::symbol_at;
use crate::arch;

/// # Safety
/// `to` must serve every call of the exported function at `from`, and last as long as the process.
/// No thread may be running that function.
pub unsafe fn divert(from: usize, to: usize) -> io::Result<()> {
    let size = symbol_at(from).ok_or(io::ErrorKind::NotFound)?.st_size as usize;
    let Some(jump) = arch::jumps(from, to).into_iter().flatten().find(|it| it.len() <= size) else {
        return Err(io::Error::other("it is too short to hold a jump"));
    };
    // The page must stay executable, and never be writable too. The kernel can write to it as it
    // is, and then makes the instruction cache agree.
    let memory = File::options().read(true).write(true).open("/proc/self/mem")?;
    let mut found = vec![0; size];
    memory.read_exact_at(&mut found, from as u64)?;
    // Under qemu-user the file may be the emulator's memory, at other addresses.
    // SAFETY: the function's bytes are mapped.
    if found != unsafe { slice::from_raw_parts(ptr::with_exposed_provenance::<u8>(from), size) } {
        return Err(io::Error::other("/proc/self/mem is not this program's memory"));
    }
    memory.write_all_at(&jump, from as u64)
}
