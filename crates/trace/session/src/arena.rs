//! The records that traced processes keep their figures in. They are up to date after every change,
//! so a process has nothing to flush as it ends.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64, AtomicUsize};

#[derive(Clone, Copy)]
pub(crate) enum Tag {
    Timeline = 1,
    Counter,
    Frame,
    Census,
}

/// A cache line to itself, since its neighbours may be other threads'.
#[repr(C, align(64))]
pub struct Record {
    /// Zero until the rest is filled in.
    tag: AtomicU32,
    name: [AtomicU32; 2],
    /// The number of another record. They count from one.
    link: AtomicU32,
    pub(crate) words: [AtomicU64; 6],
}

impl Record {
    /// For a word that only one thread writes. A signal handler on that thread cannot come between
    /// the load and the store.
    #[inline(always)]
    pub(crate) fn add(&self, word: usize, amount: u64) {
        let word = &self.words[word];
        // SAFETY: the word is borrowed, and others only read it. With no `lock`, this costs no more
        // than a load and a store.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::asm!("add [{}], {}", in(reg) word.as_ptr(), in(reg) amount, options(nostack));
        }
        #[cfg(not(target_arch = "x86_64"))]
        word.fetch_add(amount, Relaxed);
    }

    #[inline(always)]
    pub(crate) fn get(&self, word: usize) -> u64 {
        self.words[word].load(Relaxed)
    }

    pub(crate) fn link(&self) -> u32 {
        self.link.load(Relaxed)
    }
}

/// Where a name starts in the arena, and its length.
#[derive(Clone, Copy, Default)]
pub struct Name([u32; 2]);

#[repr(C)]
pub struct Usage {
    records: AtomicUsize,
    names: AtomicUsize,
}

pub struct Arena {
    pub(crate) usage: &'static Usage,
    pub(crate) records: &'static [Record],
    pub(crate) names: &'static [AtomicU8],
}

impl Arena {
    pub fn new_name(&self, text: &[u8]) -> Option<Name> {
        let start = self.usage.names.fetch_add(text.len(), Relaxed);
        let room = self.names.get(start..)?.get(..text.len())?;
        room.iter().zip(text).for_each(|(to, &byte)| to.store(byte, Relaxed));
        Some(Name([start as u32, text.len() as u32]))
    }

    pub(crate) fn new_record(&self, tag: Tag, name: Name, link: u32) -> Option<&'static Record> {
        let index = self.usage.records.fetch_add(1, Relaxed);
        let record = self.records.get(index)?;
        record.name.iter().zip(name.0).for_each(|(to, part)| to.store(part, Relaxed));
        record.link.store(link, Relaxed);
        record.tag.store(tag as u32, Release);
        Some(record)
    }

    pub(crate) fn number_of(&self, record: &Record) -> u32 {
        self.records.element_offset(record).map_or(0, |index| index as u32 + 1)
    }

    pub(crate) fn record(&self, number: u32) -> Option<&'static Record> {
        self.records.get((number as usize).checked_sub(1)?)
    }

    /// Each record of a kind, with its number and its name, oldest first.
    pub(crate) fn all(&self, tag: Tag) -> impl Iterator<Item = (u32, Vec<u8>, &'static Record)> {
        let used = self.records.iter().take(self.usage.records.load(Relaxed));
        let tagged = (1..).zip(used).filter(move |(_, it)| it.tag.load(Acquire) == tag as u32);
        tagged.filter_map(|(number, record)| {
            let [start, length] = record.name.each_ref().map(|it| it.load(Relaxed) as usize);
            let name = self.names.get(start..)?.get(..length)?;
            Some((number, name.iter().map(|byte| byte.load(Relaxed)).collect(), record))
        })
    }

    /// Whether anything went uncounted for lack of room.
    pub fn has_overflowed(&self) -> bool {
        self.usage.records.load(Relaxed) > self.records.len()
            || self.usage.names.load(Relaxed) > self.names.len()
    }
}
