//! The two words in front of an object that the runtime allocated, and the allocation itself.
//!
//! Other objects have none: classes, literals, a Foundation's objects, and those built in a
//! caller's memory. `header_map` records which do.

use std::ffi::c_void;

use super::census;
use super::count::Count;
use super::header_map::{MapByte, Placement};
use super::side_data::SideData;
use crate::abi::Object;
use crate::arch::seldom;
use crate::sys::OnceBox;

#[repr(C)]
pub struct Header {
    pub(super) side_data: OnceBox<SideData>,
    pub(super) count: Count,
    /// Starts as zero. GCC's Base may take the object for one of its own, and keep a count here.
    _spare: u32,
}

const SIZE: usize = size_of::<Header>();
const _: () = assert!(SIZE == 16);

/// The block from `malloc` that holds a header and its object.
pub(super) struct Allocation {
    object: Object,
    byte: MapByte,
}

/// An over-aligned object has the start of its block in the word before its header.
fn start_slot(object: Object) -> *mut *mut c_void {
    object.as_ptr::<*mut c_void>().wrapping_byte_sub(SIZE).wrapping_sub(1)
}

/// The size of the object's block, if the runtime allocated it.
pub fn allocated_size(object: Object) -> Option<usize> {
    // SAFETY: the block is from `malloc`.
    Some(unsafe { libc::malloc_usable_size(Allocation::of(object)?.start()) })
}

impl Header {
    /// How far before an object the pointer to its side data is. x86-64's hook stub reads that.
    pub const SIDE_DATA_DISTANCE: usize = SIZE - std::mem::offset_of!(Header, side_data);

    /// Does not read the object, so any pointer may be asked about. The result borrows the handle,
    /// since it ends with the object.
    #[inline]
    pub fn of(object: &Object) -> Option<&Header> {
        // SAFETY: the map has recorded that the runtime allocated the object.
        Allocation::of(*object).map(|_| unsafe { Header::of_unchecked(object) })
    }

    #[inline]
    pub fn has_side_data(&self) -> bool {
        self.side_data.get().is_some()
    }

    /// # Safety
    /// The runtime must have allocated the object.
    #[inline]
    pub(super) unsafe fn of_unchecked(object: &Object) -> &Header {
        // SAFETY: `Allocation::place` wrote a header there, which lives as long as the object.
        unsafe { &*object.as_ptr::<Header>().sub(1) }
    }
}

impl Allocation {
    #[inline]
    pub fn of(object: Object) -> Option<Allocation> {
        Allocation::find(object, |byte| {
            byte.is(Placement::Ordinary) || byte.is(Placement::OverAligned)
        })
    }

    /// For fast paths, which leave an over-aligned object to their slow path.
    #[inline]
    pub fn ordinary(object: Object) -> Option<Allocation> {
        Allocation::find(object, |byte| byte.is(Placement::Ordinary))
    }

    #[inline]
    fn find(object: Object, is_wanted: impl Fn(MapByte) -> bool) -> Option<Allocation> {
        // The map would say so too, but each tagged value would read another page of its root.
        if seldom(object.is_tagged()) {
            return None;
        }
        let byte = MapByte::find(object).filter(|&byte| is_wanted(byte))?;
        Some(Allocation { object, byte })
    }

    #[inline]
    pub fn header(&self) -> &Header {
        // SAFETY: the map has recorded that the runtime allocated the object.
        unsafe { Header::of_unchecked(&self.object) }
    }

    /// An object of at least one word, with a header that counts one reference. Its memory is not
    /// from `calloc`, which goes past glibc's per-thread cache.
    ///
    /// # Safety
    /// `fill` must make an object of the uninitialized memory. That is not yet in the map, and other
    /// threads can find it as soon as it is.
    #[inline]
    pub unsafe fn create(size: usize, fill: impl FnOnce(Object)) -> Option<Object> {
        // SAFETY: the block has room for the header and the object.
        unsafe {
            let start = libc::malloc(size.saturating_add(SIZE));
            Allocation::place(start, SIZE, Placement::Ordinary, fill)
        }
    }

    /// Like `create`, for an alignment of 32 or more.
    ///
    /// # Safety
    /// `fill` must make an object of the uninitialized memory.
    #[cold]
    pub unsafe fn create_aligned(
        size: usize,
        alignment: usize,
        fill: impl FnOnce(Object),
    ) -> Option<Object> {
        // SAFETY: the object starts `alignment` bytes in, after room for its header and one word.
        unsafe {
            let start = libc::memalign(alignment, size.saturating_add(alignment));
            let object = Allocation::place(start, alignment, Placement::OverAligned, fill)?;
            start_slot(object).write(start);
            Some(object)
        }
    }

    /// # Safety
    /// `start` must be null, or a new block from `malloc` with room for an object at `offset`.
    #[inline]
    unsafe fn place(
        start: *mut c_void,
        offset: usize,
        placement: Placement,
        fill: impl FnOnce(Object),
    ) -> Option<Object> {
        #[cold]
        #[inline(never)]
        unsafe fn in_new_leaf(
            start: *mut c_void,
            object: Object,
            how: Placement,
        ) -> Option<Object> {
            let Some(byte) = MapByte::map(object) else {
                // SAFETY: nothing else has the block.
                unsafe { libc::free(start) };
                return None;
            };
            byte.set(how);
            Some(object)
        }
        if start.is_null() {
            return None;
        }
        let header = Header { side_data: OnceBox::new(), count: Count::one(), _spare: 0 };
        // SAFETY: the header and the object lie inside the block, which nothing else has.
        unsafe {
            let object = Object::from_ptr(start.byte_add(offset)).unwrap_unchecked();
            object.as_ptr::<Header>().sub(1).write(header);
            fill(object);
            let Some(byte) = MapByte::find(object) else {
                return in_new_leaf(start, object, placement);
            };
            byte.set(placement);
            Some(object)
        }
    }

    #[inline]
    fn start(&self) -> *mut c_void {
        if self.byte.is(Placement::Ordinary) {
            return self.object.as_ptr::<c_void>().wrapping_byte_sub(SIZE);
        }
        // SAFETY: the object is over-aligned, so `create_aligned` wrote the slot.
        unsafe { start_slot(self.object).read() }
    }

    /// Forgets the object, whose memory someone else is about to free.
    pub fn disown(self) {
        self.byte.clear();
        census::wait_for_looks();
    }

    /// # Safety
    /// The object must have no side data, and must not be used again.
    #[inline]
    pub unsafe fn free(self) {
        let start = self.start();
        self.byte.clear();
        // SAFETY: the block is from `malloc`, and nothing uses it again.
        unsafe { census::free(self.object, start) };
    }
}
