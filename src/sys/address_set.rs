//! A set of word-aligned addresses that is read with no lock. Its memory is never freed.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize};
use std::{iter, ptr};

const WORD: usize = size_of::<usize>();
const PAGE: usize = 4096;

/// One bit for each word of a page.
struct Page {
    /// The address of its last byte, or zero while it is free for any page.
    last: AtomicUsize,
    next: AtomicPtr<Page>,
    bits: [AtomicU64; PAGE / WORD / 64],
}

/// A hash table, in which each list starts in place.
pub struct AddressSet([Page; 256]);

impl Page {
    const fn new() -> Page {
        Page {
            last: AtomicUsize::new(0),
            next: AtomicPtr::new(ptr::null_mut()),
            bits: [const { AtomicU64::new(0) }; _],
        }
    }

    #[inline]
    fn next(&self) -> Option<&Page> {
        // SAFETY: a page that is in a list is never freed.
        unsafe { self.next.load(Acquire).as_ref() }
    }

    #[inline]
    fn covers(&self, address: usize) -> bool {
        self.last.load(Acquire) == address | (PAGE - 1)
    }

    #[inline]
    fn bit(&self, address: usize) -> (&AtomicU64, u64) {
        let word = address % PAGE / WORD;
        (&self.bits[word / 64], 1 << (word % 64))
    }

    /// Takes the first free page of the list that starts here.
    #[cold]
    fn claim(&self, address: usize) -> &Page {
        let mut page = self;
        loop {
            let _ = page.last.compare_exchange(0, address | (PAGE - 1), AcqRel, Acquire);
            if page.covers(address) {
                return page;
            }
            if let Some(next) = page.next() {
                page = next;
                continue;
            }
            let new = Box::into_raw(Box::new(Page::new()));
            if page.next.compare_exchange(ptr::null_mut(), new, AcqRel, Acquire).is_err() {
                // SAFETY: no other thread has seen the box.
                drop(unsafe { Box::from_raw(new) });
            }
        }
    }
}

impl AddressSet {
    pub const fn new() -> AddressSet {
        AddressSet([const { Page::new() }; _])
    }

    #[inline]
    fn list(&self, address: usize) -> &Page {
        &self.0[address / PAGE % self.0.len()]
    }

    #[inline]
    fn find(&self, address: usize) -> Option<&Page> {
        iter::successors(Some(self.list(address)), |it| it.next()).find(|it| it.covers(address))
    }

    #[inline]
    pub fn contains(&self, address: usize) -> bool {
        let Some(page) = self.find(address) else { return false };
        let (bits, mask) = page.bit(address);
        // The page may have been given to other addresses meanwhile.
        address.is_multiple_of(WORD) && bits.load(Acquire) & mask != 0 && page.covers(address)
    }

    #[inline]
    pub fn insert(&self, address: usize) {
        let page = self.find(address).unwrap_or_else(|| self.list(address).claim(address));
        let (bits, mask) = page.bit(address);
        if bits.load(Acquire) & mask == 0 {
            bits.fetch_or(mask, Release);
        }
    }

    /// An insertion that races with this may be lost.
    pub fn remove(&self, address: usize) {
        let Some(page) = self.find(address) else { return };
        let (bits, mask) = page.bit(address);
        bits.fetch_and(!mask, Release);
        if page.bits.iter().all(|bits| bits.load(Acquire) == 0) {
            page.last.store(0, Release);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_exactly_what_was_inserted() {
        let set = AddressSet::new();
        let members = [8, 504, 512, 4088, 4096, 8 + 512 * PAGE];
        members.into_iter().for_each(|address| set.insert(address));
        let candidates = (0..2 * PAGE).chain(512 * PAGE..513 * PAGE);
        assert!(candidates.filter(|&address| set.contains(address)).eq(members));
    }
}
