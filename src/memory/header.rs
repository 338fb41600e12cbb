//! The two words in front of an object that the runtime allocated.
//!
//! Other objects have none: classes, literals, a Foundation's objects, those built in a caller's
//! memory. A class's flags say whether any of its instances has a header, and only then is the
//! signature in front of an object read to tell whether that one does.

use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Acquire;

use super::count::Count;
use super::extra::{self, Extra};
use crate::abi::{ClassFlags, Object};

/// Lies where `malloc` and GNUstep Base keep the high half of a small number. Its low byte is the
/// log2 of the object's distance from the start of its allocation.
const SIGNATURE: u32 = 0xb10c_a700;

#[repr(C)]
pub struct Header {
    pub extra: AtomicPtr<Extra>,
    pub count: Count,
    signature: u32,
}

const _: () = assert!(size_of::<Header>() == 16);

impl Header {
    /// The header, if the object is known to have one with no more than a look at it.
    #[inline]
    pub fn of_plain(object: Object, flags: ClassFlags) -> Option<&'static Header> {
        let mask = ClassFlags::HAS_HEADERS | ClassFlags::HAS_IN_PLACE;
        (flags & mask == ClassFlags::HAS_HEADERS).then(|| Header::if_signed(object))?
    }

    #[inline]
    pub fn of(object: Object) -> Option<&'static Header> {
        let flags = object.class().flags();
        let is_in_place =
            flags.contains(ClassFlags::HAS_IN_PLACE) && extra::in_side_table(object).is_some();
        (flags.contains(ClassFlags::HAS_HEADERS) && !is_in_place)
            .then(|| Header::if_signed(object))?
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
    pub fn allocate(size: usize, align_log2: u8) -> *mut u8 {
        let distance = 1 << align_log2;
        let total = size.saturating_add(distance);
        // SAFETY: the header and the object are written inside the allocation, if there is one.
        unsafe {
            // Not `calloc`, which goes past glibc's per-thread cache.
            let start = if distance == size_of::<Header>() {
                libc::malloc(total)
            } else {
                libc::memalign(distance, total)
            };
            if start.is_null() {
                return ptr::null_mut();
            }
            let object = start.cast::<u8>().add(distance);
            let signature = SIGNATURE | u32::from(align_log2);
            let header = Header { extra: AtomicPtr::default(), count: Count::one(), signature };
            object.cast::<Header>().sub(1).write(header);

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
        // SAFETY: the caller's promise. The signature is wiped, lest the memory's next user inherit it.
        unsafe {
            let signature = &raw mut (*object.as_ptr::<Header>().sub(1)).signature;
            let distance = 1 << (*signature as u8);
            signature.write_volatile(0);
            libc::free(object.as_ptr::<u8>().sub(distance).cast());
        }
    }
}
