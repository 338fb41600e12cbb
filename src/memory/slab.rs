//! Memory for small objects, cut from slabs that come from `malloc`.
//!
//! A slab has blocks of one size, and goes back to `malloc` when all of them are free. For each size
//! a thread keeps two lists that need no lock, each within one slab: the blocks that it will hand
//! out, and those that it has just been given back. So after any burst it holds on to at most two
//! slabs of a size. All other free blocks are in their slabs, under the lock of the depot of the
//! thread record that made the slab. Any thread may free any block.
//!
//! A block cannot be passed to `free`, and a heap checker would not see it. So slabs are off until
//! [`start`] finds that neither matters.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{env, ptr};

use super::header_map;
use crate::sys::{KeptErrno, Lock, Thread, read_mostly};

const SLAB_SIZE: usize = 8192;
/// Blocks are aligned to this, and their sizes are its multiples.
const GRAIN: usize = 16;
const LARGEST_BLOCK: usize = 256;
const SIZES: usize = LARGEST_BLOCK / GRAIN + 1;

read_mostly! {
    static IS_ON: AtomicBool = AtomicBool::new(false);
}

/// Turns slabs on, unless something checks the heap. `malloc` must be the C library's own symbol,
/// and from here on only the runtime may free the objects that it makes.
pub fn start() {
    IS_ON.store(!is_heap_checked(), Relaxed);
}

/// Valgrind's tools replace the code of `malloc` and not its symbol. Unlike glibc, they do not round
/// the smallest block up to three words.
fn is_heap_checked() -> bool {
    let _errno = KeptErrno::new();
    // SAFETY: the block is null or from `malloc`, and is freed once.
    let smallest = unsafe {
        let block = libc::malloc(1);
        let size = libc::malloc_usable_size(block);
        libc::free(block);
        size
    };
    let tunables = env::var("GLIBC_TUNABLES").unwrap_or_default();
    smallest < 3 * size_of::<usize>()
        || env::var_os("MALLOC_PERTURB_").is_some()
        || tunables.contains("glibc.malloc.perturb")
}

/// What must be kept with a block in order to free it.
#[repr(C, align(4))]
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// From the start of its slab, in bytes.
    offset: u16,
    grains: u16,
}

impl Place {
    pub fn block_size(self) -> usize {
        usize::from(self.grains) * GRAIN
    }
}

const _: () = assert!(SLAB_SIZE <= u16::MAX as usize);

/// A free block.
struct Block {
    next: *mut Block,
}

/// The start of a slab. The lock of its depot guards the fields that change.
#[repr(align(16))]
struct Slab {
    depot: &'static Lock<Depot>,
    /// Its free blocks that no thread keeps. While there are any, it is in its depot's list.
    free: *mut Block,
    /// How many blocks are not among those.
    lent: usize,
    previous: *mut Slab,
    next: *mut Slab,
}

const fn blocks_in_slab(grains: usize) -> usize {
    (SLAB_SIZE - size_of::<Slab>()) / (grains * GRAIN)
}

/// For each size, a list of the slabs that have free blocks.
#[derive(Default)]
struct Depot([*mut Slab; SIZES]);

// SAFETY: slabs belong to no thread, and are reached from here only under the lock.
unsafe impl Send for Depot {}

impl Depot {
    /// # Safety
    /// The slab must be this depot's, have blocks of this size, and not be in the list.
    unsafe fn link(&mut self, slab: *mut Slab, grains: usize) {
        let next = std::mem::replace(&mut self.0[grains], slab);
        // SAFETY: the slabs of a list are alive, and this depot's lock guards their links.
        unsafe {
            ((*slab).previous, (*slab).next) = (ptr::null_mut(), next);
            if !next.is_null() {
                (*next).previous = slab;
            }
        }
    }

    /// # Safety
    /// The slab must be in the list for this size.
    unsafe fn unlink(&mut self, slab: *mut Slab, grains: usize) {
        // SAFETY: the slabs of a list are alive, and this depot's lock guards their links.
        unsafe {
            let (previous, next) = ((*slab).previous, (*slab).next);
            *if previous.is_null() { &mut self.0[grains] } else { &mut (*previous).next } = next;
            if !next.is_null() {
                (*next).previous = previous;
            }
        }
    }

    /// Lends all the free blocks of one slab.
    fn lend(&mut self, grains: usize) -> Option<Run> {
        let slab = Some(self.0[grains]).filter(|slab| !slab.is_null())?;
        // SAFETY: the slab is in the list, so it is alive and this depot's lock guards it.
        unsafe {
            self.unlink(slab, grains);
            (*slab).lent = blocks_in_slab(grains);
            Some(Run { slab, first: std::mem::take(&mut (*slab).free) })
        }
    }
}

/// A list of free blocks that one thread keeps, all of one slab. They keep that slab alive. Once the
/// list is empty, `slab` is only an address.
#[derive(Clone, Copy, Default)]
struct Run {
    slab: *mut Slab,
    first: *mut Block,
}

impl Run {
    /// The header map is made ready for all of the slab.
    fn of_new_slab(depot: &'static Lock<Depot>, grains: usize) -> Option<Run> {
        let (count, null) = (blocks_in_slab(grains), ptr::null_mut());
        // SAFETY: the slab's record and `count` blocks fit in the new memory.
        unsafe {
            let slab = ptr::NonNull::new(libc::malloc(SLAB_SIZE))?.cast::<Slab>().as_ptr();
            if !header_map::prepare(slab.addr())
                || !header_map::prepare(slab.addr() + SLAB_SIZE - 1)
            {
                libc::free(slab.cast());
                return None;
            }
            slab.write(Slab {
                depot,
                free: ptr::null_mut(),
                lent: count,
                previous: null,
                next: null,
            });
            let first = slab.add(1).cast::<Block>();
            let block = |index: usize| first.byte_add(index * grains * GRAIN);
            (1..count).for_each(|index| (*block(index - 1)).next = block(index));
            (*block(count - 1)).next = ptr::null_mut();
            Some(Run { slab, first })
        }
    }

    /// # Safety
    /// The run must have `count` blocks of this size, which end with `last`, and must not be used again.
    unsafe fn give_back(self, last: *mut Block, count: usize, grains: usize) {
        let slab = self.slab;
        // SAFETY: the run's blocks keep the slab alive until the lock is held. With no block lent,
        // only the list leads to it.
        unsafe {
            let mut depot = (*slab).depot.lock();
            let was_listed = !(*slab).free.is_null();
            (*last).next = std::mem::replace(&mut (*slab).free, self.first);
            (*slab).lent -= count;
            if (*slab).lent == 0 {
                if was_listed {
                    depot.unlink(slab, grains);
                }
                drop(depot);
                libc::free(slab.cast());
            } else if !was_listed {
                depot.link(slab, grains);
            }
        }
    }
}

/// One thread's blocks of one size.
#[derive(Default)]
struct Bin {
    supply: Cell<Run>,
    /// Never of the supply's slab. Its slab is null when it is empty.
    returned: Cell<Run>,
    last_returned: Cell<*mut Block>,
    returned_count: Cell<usize>,
}

impl Bin {
    /// Puts one block at the front of the list that is for its slab, if there is such a list.
    ///
    /// # Safety
    /// `new` must be one free block of this bin's size, with its slab.
    #[inline(always)]
    unsafe fn join(&self, new: Run) -> bool {
        let rest = if new.slab == self.supply.get().slab {
            self.supply.replace(new)
        } else if new.slab == self.returned.get().slab {
            self.returned_count.update(|count| count + 1);
            self.returned.replace(new)
        } else {
            return false;
        };
        // SAFETY: the block is free, and has room for a link.
        unsafe { new.first.write(Block { next: rest.first }) };
        true
    }

    fn give_back_returned(&self, grains: usize) {
        let run = self.returned.take();
        if !run.first.is_null() {
            // SAFETY: the two other fields describe the run, which has left the bin.
            unsafe { run.give_back(self.last_returned.get(), self.returned_count.get(), grains) };
        }
    }

    fn give_back_supply(&self, grains: usize) {
        let run = self.supply.take();
        let block = |block: *mut Block| Some(block).filter(|block| !block.is_null());
        // SAFETY: each block of the run leads to the next, and the run has left the bin.
        unsafe {
            let blocks = std::iter::successors(block(run.first), |&it| block((*it).next));
            if let Some((index, last)) = blocks.enumerate().last() {
                run.give_back(last, index + 1, grains);
            }
        }
    }
}

/// A thread record's part. Other threads use its depot, which lives for ever as the record does.
#[derive(Default)]
pub struct Slabs {
    bins: [Bin; SIZES],
    depot: Lock<Depot>,
}

impl Slabs {
    /// For a thread that is ending.
    pub fn give_back(&self) {
        for (grains, bin) in self.bins.iter().enumerate() {
            bin.give_back_returned(grains);
            bin.give_back_supply(grains);
        }
    }
}

/// Whether a block of this size would come from a slab.
#[inline(always)]
pub(super) fn serves(size: usize) -> bool {
    size <= LARGEST_BLOCK && IS_ON.load(Relaxed)
}

/// Makes sure that [`allocate`] will give a block of a size that slabs serve, if there is memory.
#[cold]
#[inline(never)]
pub(super) fn stock(size: usize) {
    let (slabs, grains) = (&Thread::current().locals.slabs, size.div_ceil(GRAIN));
    let bin = &slabs.bins[grains];
    if bin.supply.get().first.is_null() {
        let returned = Some(bin.returned.take()).filter(|run| !run.first.is_null());
        let run = returned.or_else(|| slabs.depot.lock().lend(grains));
        bin.supply.set(run.or_else(|| Run::of_new_slab(&slabs.depot, grains)).unwrap_or_default());
    }
}

/// A block of at least `size` bytes, which the header map is ready for. Makes no call, and so gives
/// nothing if this thread has none in stock.
#[inline(always)]
pub(super) fn allocate(size: usize) -> Option<(*mut c_void, Place)> {
    let grains = size.div_ceil(GRAIN);
    let supply = &Thread::existing()?.locals.slabs.bins.get(grains)?.supply;
    let run = Some(supply.get()).filter(|run| !run.first.is_null())?;
    // SAFETY: the run is not empty, and its first block leads to the rest.
    supply.set(Run { first: unsafe { (*run.first).next }, ..run });
    let offset = run.first.addr() - run.slab.addr();
    Some((run.first.cast(), Place { offset: offset as u16, grains: grains as u16 }))
}

/// # Safety
/// `allocate` must have given the block with this place, and it must not be used again.
#[inline(always)]
pub(super) unsafe fn free(block: *mut c_void, place: Place) {
    #[cold]
    #[inline(never)]
    unsafe extern "C-unwind" fn begin_run(block: *mut Block, slab: *mut Slab, grains: usize) {
        let (bin, run) = (&Thread::current().locals.slabs.bins[grains], Run { slab, first: block });
        // SAFETY: the block is free, and of that slab.
        unsafe {
            if !bin.join(run) {
                bin.give_back_returned(grains);
                block.write(Block { next: ptr::null_mut() });
                bin.returned.set(run);
                bin.last_returned.set(block);
                bin.returned_count.set(1);
            }
        }
    }
    let (block, grains) = (block.cast::<Block>(), usize::from(place.grains));
    let slab = block.wrapping_byte_sub(place.offset.into()).cast();
    // SAFETY: `allocate` found a bin for this size.
    let bin = Thread::existing().map(|it| unsafe { it.locals.slabs.bins.get_unchecked(grains) });
    // SAFETY: the block is free, and its place leads to its slab and its bin.
    unsafe {
        if !bin.is_some_and(|bin| bin.join(Run { slab, first: block })) {
            begin_run(block, slab, grains);
        }
    }
}
