//! What the library owes to the copy of `retain` and `release` that `objrt-cc` links into each image,
//! from `crates/cc/near`.

use std::ffi::c_void;
use std::mem::offset_of;
use std::ptr;

use super::header::Header;
use super::{count, header_map};
use crate::abi::{ClassFlags, ClassRecord};
use crate::sys::tsan;

/// Raise this for any change that the numbers below do not show, to what `inline_count` tests or to
/// what an ordinary retain or release does.
const COUNT_VERSION: u8 = 2;

/// All that the copy depends on. An image's may be shorter, but then it has another version.
const LAYOUT: [u8; 9] = [
    COUNT_VERSION,
    header_map::ADDRESS_BITS as u8,
    header_map::LEAF_SPAN_BITS as u8,
    header_map::GRANULE_BITS as u8,
    header_map::PRESENT,
    (size_of::<Header>() - offset_of!(Header, count)) as u8,
    count::PINNED.ilog2() as u8,
    offset_of!(ClassRecord, flags) as u8,
    ClassFlags::DEFAULT_COUNTING.bits().ilog2() as u8,
];

/// The root of the header map, or null if the image must leave all counting to the library.
/// ThreadSanitizer has to be told of each release.
///
/// # Safety
/// `layout` must be the `LAYOUT` of some version.
pub unsafe fn header_map_for(layout: *const u8) -> *const c_void {
    // SAFETY: the version comes first, and no byte is read after one that differs.
    let is_ours = LAYOUT.iter().enumerate().all(|(i, &it)| unsafe { layout.add(i).read() } == it);
    if is_ours && !tsan::is_present() { header_map::root() } else { ptr::null() }
}
