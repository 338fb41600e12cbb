//! Trampolines: IMPs made at run time, each of which jumps to a stub with one word of context.
//!
//! The first ones are part of the library's own code, so they serve a process that may make no
//! more. Later ones come in chunks: a region of identical code, followed by a region of data. No
//! page is ever writable and executable at once.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::io::Write;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::{io, mem, ptr, slice};

use super::syscall::Descriptor;
use super::{KeptErrno, Result, SpinLock, refusal};
use crate::abi::Imp;
use crate::arch;

#[repr(C, align(16))]
struct Data {
    context: AtomicPtr<()>,
    stub: AtomicUsize,
}

/// Of a trampoline's data, and of its code.
const SIZE: usize = size_of::<Data>();

/// A multiple of every page size in use.
const REGION: usize = 64 * 1024;

const BUILT_IN_COUNT: usize = 2048;

static BUILT_IN_DATA: [Data; BUILT_IN_COUNT] =
    [const { Data { context: AtomicPtr::new(ptr::null_mut()), stub: AtomicUsize::new(0) } }; _];

/// # Safety
/// A trampoline may be called only once its data is filled in, and as its stub requires.
#[unsafe(naked)]
unsafe extern "C-unwind" fn built_in_code() {
    arch::trampolines!(BUILT_IN_DATA, BUILT_IN_COUNT)
}

/// The address of a trampoline's code, and its data.
type Trampoline = (usize, &'static Data);

struct Chunks {
    /// The data of each chunk, by the address of its code.
    all: BTreeMap<usize, &'static [Data]>,
    free: Vec<Trampoline>,
    /// The end of the newest chunk, which has never been used.
    unused: (usize, &'static [Data]),
}

static CHUNKS: SpinLock<Chunks> =
    SpinLock::new(Chunks { all: BTreeMap::new(), free: Vec::new(), unused: (0, &[]) });

impl Chunks {
    #[cold]
    fn take_unused(&mut self) -> Result<Trampoline> {
        if self.unused.1.is_empty() {
            let _errno = KeptErrno::new();
            self.unused = if self.all.is_empty() {
                (built_in_code as Imp as usize, &BUILT_IN_DATA)
            } else {
                map_chunk().map_err(|error| refusal!("no memory for an IMP's code: {error}"))?
            };
            self.all.insert(self.unused.0, self.unused.1);
        }
        let (code, data) = self.unused;
        self.unused = (code + SIZE, &data[1..]);
        Ok((code, &data[0]))
    }

    /// The data of `imp`, if it is a trampoline in use that leads to one of `stubs`.
    #[inline(always)]
    fn find(&self, imp: Imp, stubs: &[Imp]) -> Option<&'static Data> {
        let built_in = built_in_code as Imp as usize;
        let (start, data) =
            if (built_in..built_in + size_of_val(&BUILT_IN_DATA)).contains(&(imp as usize)) {
                (built_in, &BUILT_IN_DATA[..])
            } else {
                self.all.range(..=imp as usize).next_back().map(|(&start, &data)| (start, data))?
            };
        let offset = Some(imp as usize - start).filter(|offset| offset.is_multiple_of(SIZE))?;
        let data = data.get(offset / SIZE)?;
        stubs.iter().any(|&stub| stub as usize == data.stub.load(Acquire)).then_some(data)
    }
}

const EXECUTABLE: c_int = libc::PROT_READ | libc::PROT_EXEC;

fn map_chunk() -> io::Result<(usize, &'static [Data])> {
    let (writable, flags) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the mapping is new, is used only if it succeeded, and once returned is never unmapped.
    // Zeros are valid data.
    unsafe {
        let chunk = mapped(libc::mmap(ptr::null_mut(), 2 * REGION, writable, flags, -1, 0))?;
        let code = slice::from_raw_parts_mut(chunk.cast(), REGION / SIZE);
        code.fill(arch::trampoline_code(REGION as u32));
        arch::publish_code(code);
        if libc::mprotect(chunk, REGION, EXECUTABLE) != 0 {
            replace_with_file(chunk).inspect_err(|_| _ = libc::munmap(chunk, 2 * REGION))?;
        }
        let data = slice::from_raw_parts(chunk.byte_add(REGION).cast(), REGION / SIZE);
        Ok((chunk.expose_provenance(), data))
    }
}

/// A process that may not make its memory executable may still map code from a file.
///
/// # Safety
/// `code` must be a region that nothing else uses.
unsafe fn replace_with_file(code: *mut c_void) -> io::Result<()> {
    // SAFETY: the region is the caller's, and the file is this function's own.
    unsafe {
        let mut file = Descriptor(libc::memfd_create(c"objrt".as_ptr(), libc::MFD_CLOEXEC));
        if file.0 < 0 {
            return Err(io::Error::last_os_error());
        }
        let flags = libc::MAP_PRIVATE | libc::MAP_FIXED;
        let outcome = (file.write_all(slice::from_raw_parts(code.cast(), REGION)))
            .and_then(|()| mapped(libc::mmap(code, REGION, EXECUTABLE, flags, file.0, 0)));
        file.close();
        outcome.map(drop)
    }
}

fn mapped(address: *mut c_void) -> io::Result<*mut c_void> {
    if address == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(address) }
}

#[inline]
pub fn allocate<T>(stub: Imp, context: *const T) -> Result<Imp> {
    let mut chunks = CHUNKS.lock();
    let (code, data) = chunks.free.pop().map_or_else(|| chunks.take_unused(), Ok)?;
    data.context.store(context.cast_mut().cast(), Release);
    data.stub.store(stub as usize, Release);
    // SAFETY: the address is that of a trampoline's code.
    Ok(unsafe { mem::transmute::<usize, Imp>(code) })
}

/// The context of `imp`, if it is a trampoline that leads to one of `stubs`.
pub fn context<T>(imp: Imp, stubs: &[Imp]) -> Option<*mut T> {
    Some(CHUNKS.lock().find(imp, stubs)?.context.load(Acquire).cast())
}

/// Frees `imp` if it is a trampoline that leads to one of `stubs`, and gives its context back.
#[inline]
pub fn free<T>(imp: Imp, stubs: &[Imp]) -> Option<*mut T> {
    extern "C-unwind" fn freed() {
        super::fatal("an IMP was called after its block or its class was disposed of");
    }
    let mut chunks = CHUNKS.lock();
    let data = chunks.find(imp, stubs)?;
    data.stub.store(freed as Imp as usize, Release);
    chunks.free.push((imp as usize, data));
    let context = data.context.load(Acquire);
    data.context.store(ptr::null_mut(), Release);
    Some(context.cast())
}
