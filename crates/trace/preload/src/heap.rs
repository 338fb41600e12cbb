//! The tracer's memory. A signal handler's send may have interrupted `malloc`, or this very code, so
//! it comes from `mmap` and takes no lock.
//!
//! A small block has a size that is a power of two, and is never given back to the system.

use std::alloc::{GlobalAlloc, Layout};
use std::ptr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

const SMALLEST: usize = 16;
/// Small blocks are cut from this many bytes.
const CHUNK: usize = 64 << 10;
const PAGE: usize = 4096;

/// Linux maps nothing higher unless it is asked to.
const ADDRESS_BITS: u32 = 48;
const ADDRESS: usize = (1 << ADDRESS_BITS) - 1;

/// The address of the first free block, each of which starts with that of the next. The bits above
/// it count changes, so that a thread which was held up cannot put back a stale link.
struct FreeList(AtomicUsize);

static FREE: [FreeList; CHUNK.ilog2() as usize + 1] = [const { FreeList(AtomicUsize::new(0)) }; _];

/// # Safety
/// `block` must be a small block's address.
unsafe fn link(block: usize) -> &'static AtomicUsize {
    // SAFETY: a small block is aligned, and stays mapped.
    unsafe { &*ptr::with_exposed_provenance(block) }
}

impl FreeList {
    fn after(old: usize, first: usize) -> usize {
        (old | ADDRESS).wrapping_add(1) | first & ADDRESS
    }

    fn pop(&self) -> Option<usize> {
        let old = self.0.fetch_update(AcqRel, Acquire, |old| match old & ADDRESS {
            0 => None,
            // SAFETY: the list has only small blocks.
            first => Some(FreeList::after(old, unsafe { link(first) }.load(Relaxed))),
        });
        Some(old.ok()? & ADDRESS)
    }

    /// # Safety
    /// `block` must be an unused block of this list's size.
    unsafe fn push(&self, block: usize) {
        let _ = self.0.fetch_update(Release, Relaxed, |old| {
            // SAFETY: the caller gave a small block.
            unsafe { link(block) }.store(old & ADDRESS, Relaxed);
            Some(FreeList::after(old, block))
        });
    }
}

/// Null if there is no memory.
fn map(size: usize) -> *mut u8 {
    let (access, flags) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the call makes new memory.
    let start = unsafe { libc::mmap(ptr::null_mut(), size, access, flags, -1, 0) };
    if start == libc::MAP_FAILED { ptr::null_mut() } else { start.cast() }
}

fn block_size(layout: Layout) -> usize {
    layout.size().max(layout.align()).max(SMALLEST).next_power_of_two()
}

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

// SAFETY: a block is aligned to its size or to a page, and is either in use or in one list.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() > PAGE {
            return ptr::null_mut();
        }
        let size = block_size(layout);
        let Some(list) = FREE.get(size.ilog2() as usize) else { return map(layout.size()) };
        if let Some(block) = list.pop() {
            return ptr::with_exposed_provenance_mut(block);
        }
        let chunk = map(CHUNK);
        if !chunk.is_null() {
            for index in (1..CHUNK / size).rev() {
                // SAFETY: the block is a part of the new chunk.
                unsafe { list.push(chunk.expose_provenance() + index * size) };
            }
        }
        chunk
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `alloc` gave the block for this layout, and its owner has done with it.
        unsafe {
            match FREE.get(block_size(layout).ilog2() as usize) {
                Some(list) => list.push(block.expose_provenance()),
                None => _ = libc::munmap(block.cast(), layout.size()),
            }
        }
    }
}

/// Keeps an address for good where LeakSanitizer finds it. That does not look in this heap.
pub fn show_to_leak_checker(address: usize) {
    static NEWEST: AtomicPtr<[usize; 2]> = AtomicPtr::new(ptr::null_mut());
    // SAFETY: the memory is new, and has that size.
    unsafe {
        let note = libc::malloc(size_of::<[usize; 2]>()).cast::<[usize; 2]>();
        if !note.is_null() {
            note.write([address, NEWEST.swap(note, Relaxed).expose_provenance()]);
        }
    }
}
