//! A set of word-aligned addresses that is read with no lock. Its memory is never freed.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64};
use std::{iter, ptr};

const WORD: usize = size_of::<usize>();
const PAGE: usize = 4096;

/// One bit for each word of a page.
struct Page {
    number: usize,
    bits: [AtomicU64; PAGE / WORD / 64],
    next: *mut Page,
}

pub struct AddressSet([AtomicPtr<Page>; 512]);

impl Page {
    #[inline]
    fn find(first: *mut Page, address: usize) -> Option<&'static Page> {
        // SAFETY: a page that is in a list is never freed.
        let follow = |link: *mut Page| unsafe { link.as_ref() };
        iter::successors(follow(first), |page| follow(page.next))
            .find(|page| page.number == address / PAGE)
    }

    #[inline]
    fn bit(&self, address: usize) -> (&AtomicU64, u64) {
        let word = address % PAGE / WORD;
        (&self.bits[word / 64], 1 << (word % 64))
    }
}

impl AddressSet {
    pub const fn new() -> AddressSet {
        AddressSet([const { AtomicPtr::new(ptr::null_mut()) }; _])
    }

    #[inline]
    fn list(&self, address: usize) -> &AtomicPtr<Page> {
        &self.0[address / PAGE % self.0.len()]
    }

    #[inline]
    pub fn contains(&self, address: usize) -> bool {
        Page::find(self.list(address).load(Acquire), address).is_some_and(|page| {
            let (bits, mask) = page.bit(address);
            address.is_multiple_of(WORD) && bits.load(Acquire) & mask != 0
        })
    }

    #[inline]
    pub fn insert(&self, address: usize) {
        let page = Page::find(self.list(address).load(Acquire), address);
        let (bits, mask) = page.unwrap_or_else(|| self.add_page(address)).bit(address);
        if bits.load(Acquire) & mask == 0 {
            bits.fetch_or(mask, Release);
        }
    }

    pub fn remove(&self, address: usize) {
        if let Some(page) = Page::find(self.list(address).load(Acquire), address) {
            let (bits, mask) = page.bit(address);
            bits.fetch_and(!mask, Release);
        }
    }

    #[cold]
    fn add_page(&self, address: usize) -> &'static Page {
        let list = self.list(address);
        loop {
            let next = list.load(Acquire);
            if let Some(page) = Page::find(next, address) {
                return page;
            }
            let page = Page { number: address / PAGE, bits: Default::default(), next };
            let new = Box::into_raw(Box::new(page));
            if list.compare_exchange(next, new, AcqRel, Acquire).is_err() {
                // SAFETY: no other thread has seen the box.
                drop(unsafe { Box::from_raw(new) });
            }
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
