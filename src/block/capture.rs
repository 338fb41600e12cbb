//! What a block's helpers ask of the runtime: to keep, and later let go of, each captured object,
//! block and `__block` variable.

use std::ffi::c_void;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use super::Block;
use crate::abi::{BLOCK_HAS_HELPERS, BLOCK_ON_HEAP, BlockCell, Helpers, Object};
use crate::memory;
use crate::sys::{fatal, tsan};

// The kinds of field.
const OBJECT: i32 = 3;
const BLOCK: i32 = 7;
const CELL: i32 = 8;
const WEAK: i32 = 16;

/// A heap cell counts its references in these bits of its flags. If they fill up, it lives for ever.
const COUNT: u32 = BLOCK_ON_HEAP - 1;

/// What a copied block's field is to hold. Any other kind comes from the helper of a `__block`
/// variable compiled without ARC, which does not own its value.
///
/// # Safety
/// `value` must be null or of the kind given.
pub unsafe fn keep_capture(value: *mut c_void, kind: i32) -> *mut c_void {
    // SAFETY: the value is null, or an object, a block or a cell as its kind says.
    unsafe {
        let Some(object) = Object::from_ptr(value) else { return value };
        match kind {
            OBJECT => _ = memory::retain(object),
            BLOCK => {
                return Block::new(object).copy().unwrap_or_else(|e| fatal(e)).into_raw().as_ptr();
            }
            _ if kind & !WEAK == CELL => return keep_cell(value.cast()).cast(),
            _ => {}
        }
    }
    value
}

/// # Safety
/// `value` must be null or of the kind given, and must have come from [`keep_capture`].
pub unsafe fn drop_capture(value: *mut c_void, kind: i32) {
    // SAFETY: the value is of its kind, and the block that is ending owned a reference to it.
    unsafe {
        let Some(object) = Object::from_ptr(value) else { return };
        match kind {
            OBJECT => memory::release(object),
            BLOCK => Block::new(object).release(),
            _ if kind & !WEAK == CELL => {
                drop_cell((*value.cast::<BlockCell>()).forwarding.load(Acquire))
            }
            _ => {}
        }
    }
}

/// # Safety
/// `cell` must be a cell that outlives the result.
unsafe fn helpers<'a>(cell: *const BlockCell) -> Option<&'a Helpers<BlockCell>> {
    // SAFETY: the flag says that they follow the cell.
    unsafe { ((*cell).flags.load(Relaxed) & BLOCK_HAS_HELPERS != 0).then(|| &*cell.add(1).cast()) }
}

/// # Safety
/// `cell` must be a live cell.
unsafe fn keep_cell(cell: *mut BlockCell) -> *mut BlockCell {
    // SAFETY: a cell forwards to itself or to its heap copy, and records its whole size.
    unsafe {
        let cell = (*cell).forwarding.load(Acquire);
        let flags = (*cell).flags.load(Relaxed);
        if flags & BLOCK_ON_HEAP != 0 {
            let raise = |flags: u32| (flags & COUNT != COUNT).then_some(flags + 1);
            let _ = (*cell).flags.fetch_update(Relaxed, Relaxed, raise);
            return cell;
        }
        let size = (*cell).size as usize;
        let copy = libc::malloc(size).cast::<BlockCell>();
        if copy.is_null() {
            fatal(format_args!("no memory for a __block variable of {size} bytes"));
        }
        copy.cast::<u8>().copy_from_nonoverlapping(cell.cast(), size);
        // One reference for the block, and one for the variable's own scope.
        (*copy).flags.store(flags & !COUNT | BLOCK_ON_HEAP | 2, Relaxed);
        (*copy).forwarding.store(copy, Relaxed);
        (*cell).forwarding.store(copy, Release);
        if let Some(helpers) = helpers(cell) {
            (helpers.copy)(copy, cell);
        }
        copy
    }
}

/// # Safety
/// `cell` must be a live cell. If it is on the heap, the caller must own a reference to it.
unsafe fn drop_cell(cell: *mut BlockCell) {
    let lower =
        |flags: u32| (flags & BLOCK_ON_HEAP != 0 && flags & COUNT != COUNT).then(|| flags - 1);
    // SAFETY: the last reference to a heap cell frees it.
    unsafe {
        tsan::release(&(*cell).flags);
        if (*cell).flags.fetch_update(AcqRel, Relaxed, lower).is_ok_and(|old| old & COUNT == 1) {
            tsan::acquire(&(*cell).flags);
            if let Some(helpers) = helpers(cell) {
                (helpers.dispose)(cell);
            }
            libc::free(cell.cast());
        }
    }
}
