//! The two words in front of an object that the runtime allocated.
//!
//! Other objects have none: classes, literals, a Foundation's objects, those built in a caller's
//! memory. A class's flags say whether any of its instances has a header, and only then is the
//! signature in front of an object read to tell whether that one does.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Acquire;

use super::count::Count;
use super::extra::{self, SideData};
use crate::abi::{Class, ClassFlags, Object};

/// Lies where `malloc` and GNUstep Base keep the high half of a small number. Its low byte is the
/// log2 of the object's distance from the start of its allocation.
const SIGNATURE: u32 = 0xb10c_a700;

#[repr(C)]
pub struct Header {
    pub extra: AtomicPtr<SideData>,
    pub count: Count,
    signature: u32,
}

const SIZE_LOG2: u8 = 4;
const _: () = assert!(size_of::<Header>() == 1 << SIZE_LOG2);

impl Header {
    /// The header, if the object is known to have one with no more than a look at it.
    #[inline]
    pub fn of_plain(object: Object, flags: ClassFlags) -> Option<&'static Header> {
        let mask = ClassFlags::HAS_HEADERS | ClassFlags::HAS_IN_PLACE;
        if flags & mask == ClassFlags::HAS_HEADERS { Header::if_signed(object) } else { None }
    }

    #[inline]
    pub fn of(object: Object) -> Option<&'static Header> {
        let flags = object.class().flags();
        let is_in_place =
            flags.contains(ClassFlags::HAS_IN_PLACE) && extra::in_side_table(object).is_some();
        if flags.contains(ClassFlags::HAS_HEADERS) && !is_in_place {
            Header::if_signed(object)
        } else {
            None
        }
    }

    #[inline]
    fn if_signed(object: Object) -> Option<&'static Header> {
        let header = object.as_ptr::<Header>().wrapping_sub(1);
        // SAFETY: the four bytes before an instance of such a class are ours or an allocator's.
        let is_signed =
            !object.is_tagged() && unsafe { (*header).signature } >> 8 == SIGNATURE >> 8;
        // SAFETY: the signature shows that `allocate` wrote it.
        is_signed.then(|| unsafe { &*header })
    }

    /// Memory for an object, with a header that counts one reference; or null.
    #[inline(always)]
    pub fn allocate(size: usize, class: Class) -> *mut u8 {
        #[cold]
        #[inline(never)]
        fn over_aligned(size: usize, log2: u8) -> *mut u8 {
            // SAFETY: the allocation has room for the distance and the object.
            unsafe {
                Header::place(libc::memalign(1 << log2, size.saturating_add(1 << log2)), log2)
            }
        }
        if class.is(ClassFlags::ALIGNMENT) {
            return over_aligned(size, class.alignment_log2());
        }
        Header::allocate_aligned_as_malloc(size)
    }

    /// Not by `calloc`, which goes past glibc's per-thread cache.
    #[inline(always)]
    pub fn allocate_aligned_as_malloc(size: usize) -> *mut u8 {
        // SAFETY: the allocation has room for the header and the object.
        unsafe { Header::place(libc::malloc(size.saturating_add(1 << SIZE_LOG2)), SIZE_LOG2) }
    }

    #[inline(always)]
    unsafe fn place(start: *mut c_void, distance_log2: u8) -> *mut u8 {
        if start.is_null() {
            return ptr::null_mut();
        }
        let signature = SIGNATURE | u32::from(distance_log2);
        // SAFETY: the caller's promise.
        unsafe {
            let object = start.cast::<u8>().add(1 << distance_log2);
            object.cast::<Header>().sub(1).write(Header {
                extra: AtomicPtr::default(),
                count: Count::one(),
                signature,
            });
            object
        }
    }

    /// Whether `free` is all that is left to do for the object.
    #[inline(always)]
    pub fn is_bare(&self) -> bool {
        self.extra.load(Acquire).is_null()
    }

    /// # Safety
    /// The object must have a header, and must not be used again.
    #[inline]
    pub unsafe fn free(object: Object) {
        #[cold]
        #[inline(never)]
        unsafe fn over_aligned(object: Object, log2: u8) {
            // SAFETY: the allocation starts that far back.
            unsafe { libc::free(object.as_ptr::<c_void>().byte_sub(1 << log2)) }
        }
        // SAFETY: the caller's promise. The signature is wiped, lest the memory's next user inherit it.
        unsafe {
            let header = object.as_ptr::<Header>().sub(1);
            let distance_log2 = (*header).signature as u8;
            (&raw mut (*header).signature).write_volatile(0);
            if distance_log2 == SIZE_LOG2 {
                libc::free(header.cast())
            } else {
                over_aligned(object, distance_log2)
            }
        }
    }
}
