//! Trampolines: IMPs made at run time, each of which jumps to a stub with one word of context.
//!
//! No page is ever writable and executable at once. A chunk is a region of identical code, written
//! once and then sealed, followed by a region of data; a trampoline's data is a fixed distance from it.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::{io, mem, ptr, slice};

use super::{Lock, Result, refuse};
use crate::abi::Imp;
use crate::arch;

/// A multiple of every page size in use.
const REGION: usize = 64 * 1024;

#[repr(C)]
struct Data {
    context: AtomicPtr<()>,
    stub: AtomicUsize,
}

const SIZE: usize = size_of::<Data>();

struct Chunks {
    starts: BTreeSet<usize>,
    free: Vec<usize>,
}

static CHUNKS: Lock<Chunks> = Lock::new(Chunks { starts: BTreeSet::new(), free: Vec::new() });

impl Chunks {
    fn grow(&mut self) -> Result<usize> {
        let (writable, sealed) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::PROT_READ | libc::PROT_EXEC);
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: the mapping is new, and is used only if it succeeded.
        let start = unsafe {
            let chunk = libc::mmap(ptr::null_mut(), 2 * REGION, writable, flags, -1, 0);
            if chunk == libc::MAP_FAILED {
                refuse!("no memory for an IMP: {}", io::Error::last_os_error());
            }
            let code = slice::from_raw_parts_mut(chunk.cast(), REGION / SIZE);
            code.fill(arch::trampoline_code(REGION as u32));
            arch::publish_code(code);
            if libc::mprotect(chunk, REGION, sealed) != 0 {
                let error = io::Error::last_os_error();
                libc::munmap(chunk, 2 * REGION);
                refuse!("an IMP cannot be made executable: {error}");
            }
            chunk.expose_provenance()
        };
        self.starts.insert(start);
        self.free.extend((start + SIZE..start + REGION).step_by(SIZE).rev());
        Ok(start)
    }

    /// The data of `imp`, if it is a trampoline in use that leads to one of `stubs`.
    fn find(&self, imp: Imp, stubs: &[Imp]) -> Option<&'static Data> {
        let offset = imp as usize - self.starts.range(..=imp as usize).next_back()?;
        if offset >= REGION || !offset.is_multiple_of(SIZE) {
            return None;
        }
        // SAFETY: the address is in a chunk's code, at the start of a trampoline.
        let data = unsafe { data(imp) };
        stubs.iter().any(|&stub| stub as usize == data.stub.load(Acquire)).then_some(data)
    }
}

/// # Safety
/// `trampoline` must be the address of a trampoline in one of the chunks.
unsafe fn data(trampoline: Imp) -> &'static Data {
    // SAFETY: a trampoline's data follows it at this distance, and chunks are never unmapped.
    unsafe { &*ptr::with_exposed_provenance(trampoline as usize + REGION) }
}

pub fn allocate<T>(stub: Imp, context: *const T) -> Result<Imp> {
    let mut chunks = CHUNKS.lock();
    let address = chunks.free.pop().map_or_else(|| chunks.grow(), Ok)?;
    // SAFETY: the address is that of a trampoline's code.
    let (trampoline, data) = unsafe {
        let trampoline = mem::transmute::<usize, Imp>(address);
        (trampoline, data(trampoline))
    };
    data.context.store(context.cast_mut().cast(), Release);
    data.stub.store(stub as usize, Release);
    Ok(trampoline)
}

/// The context of `imp`, if it is a trampoline that leads to one of `stubs`.
pub fn context<T>(imp: Imp, stubs: &[Imp]) -> Option<*mut T> {
    Some(CHUNKS.lock().find(imp, stubs)?.context.load(Acquire).cast())
}

/// Frees `imp` if it is a trampoline that leads to one of `stubs`, and gives its context back.
pub fn free<T>(imp: Imp, stubs: &[Imp]) -> Option<*mut T> {
    extern "C-unwind" fn freed() {
        super::fatal("an IMP was called after its block or its class was disposed of");
    }
    let mut chunks = CHUNKS.lock();
    let data = chunks.find(imp, stubs)?;
    data.stub.store(freed as Imp as usize, Release);
    chunks.free.push(imp as usize);
    Some(data.context.swap(ptr::null_mut(), Acquire).cast())
}
