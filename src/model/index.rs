//! A list that only grows, in which an item is found by its key in constant time and with no lock.
//!
//! Most lists are short, and are searched in order. A longer one also has hash buckets, which its
//! newest node points at, so that the whole is one word. Nothing is freed before the list is, since
//! a reader may be in it; outgrown buckets together are smaller than those in use.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::mem::offset_of;
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::Locked;
use crate::sys::HASHER;

const SEARCHED_IN_ORDER: usize = 4;

pub trait Keyed {
    type Key: Eq + Hash + ?Sized;
    /// Which of two items with one key is found. Both are listed.
    const NEWER_WINS: bool = true;

    fn key(&self) -> &Self::Key;
}

/// Owns its items, which never move.
#[repr(transparent)]
pub struct Index<T>(AtomicPtr<Node<T>>, PhantomData<T>);

struct Node<T> {
    item: T,
    older: *mut Node<T>,
    /// How many nodes there are, from this one back.
    length: usize,
    /// Null, or buckets that hold this node and all older ones.
    buckets: *mut Buckets<T>,
}

struct Buckets<T> {
    /// A power of two of them, at most half full.
    slots: Box<[AtomicPtr<Node<T>>]>,
    outgrown: *mut Buckets<T>,
}

/// A node and all older ones.
struct Nodes<'a, T>(Option<&'a Node<T>>);

impl<'a, T> Iterator for Nodes<'a, T> {
    type Item = &'a Node<T>;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a Node<T>> {
        let node = self.0?;
        // SAFETY: the nodes of a list are freed together.
        self.0 = unsafe { node.older.as_ref() };
        Some(node)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let length = self.0.map_or(0, |node| node.length);
        (length, Some(length))
    }
}

impl<T> ExactSizeIterator for Nodes<'_, T> {}

impl<T> Node<T> {
    #[inline(always)]
    fn and_older(&self) -> Nodes<'_, T> {
        Nodes(Some(self))
    }

    #[inline(always)]
    fn buckets(&self) -> Option<&Buckets<T>> {
        // SAFETY: buckets are freed together with the nodes.
        unsafe { self.buckets.as_ref() }
    }
}

impl<T: Keyed> Buckets<T> {
    /// The slot that has `key`, or that would get it.
    #[inline]
    fn search(&self, key: &T::Key) -> (&AtomicPtr<Node<T>>, Option<&T>) {
        let mut index = HASHER.hash_one(key) as usize;
        loop {
            let slot = &self.slots[index & (self.slots.len() - 1)];
            // SAFETY: a slot holds null or a node, which lives as long as the buckets.
            match unsafe { slot.load(Acquire).as_ref() }.map(|node| &node.item) {
                Some(item) if item.key() != key => index = index.wrapping_add(1),
                found => return (slot, found),
            }
        }
    }

    fn insert(&self, node: &Node<T>) {
        let (slot, old) = self.search(node.item.key());
        if old.is_none() || T::NEWER_WINS {
            slot.store(ptr::from_ref(node).cast_mut(), Release);
        }
    }

    /// The buckets that the node after `newest` goes into, if it needs any.
    fn for_one_more(newest: &Node<T>) -> *mut Buckets<T> {
        if newest.length < newest.buckets().map_or(SEARCHED_IN_ORDER, |it| it.slots.len() / 2) {
            return newest.buckets;
        }
        let nodes: Vec<_> = newest.and_older().collect();
        let slots = (0..nodes.len() * 4).map(|_| AtomicPtr::default()).collect();
        let grown = Buckets { slots, outgrown: newest.buckets };
        nodes.into_iter().rev().for_each(|node| grown.insert(node));
        Box::into_raw(Box::new(grown))
    }
}

impl<T: Keyed> Index<T> {
    /// In a node, for debuggers and the hook stub.
    pub const ITEM_OFFSET: usize = offset_of!(Node<T>, item);
    pub const OLDER_OFFSET: usize = offset_of!(Node<T>, older);

    pub const fn new() -> Self {
        Index(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    #[inline(always)]
    fn newest_node(&self) -> Option<&Node<T>> {
        // SAFETY: the word is null or a node that the list owns.
        unsafe { self.0.load(Acquire).as_ref() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.newest_node().is_none()
    }

    #[inline]
    pub fn newest_first(&self) -> impl ExactSizeIterator<Item = &T> {
        Nodes(self.newest_node()).map(|node| &node.item)
    }

    pub fn oldest_first(&self) -> Vec<&T> {
        let mut items: Vec<_> = self.newest_first().collect();
        items.reverse();
        items
    }

    #[inline(always)]
    pub fn find(&self, key: &T::Key) -> Option<&T> {
        let newest = self.newest_node()?;
        if let Some(buckets) = newest.buckets() {
            return buckets.search(key).1;
        }
        let mut found = newest.and_older().map(|node| &node.item).filter(|item| item.key() == key);
        if T::NEWER_WINS { found.next() } else { found.last() }
    }

    /// Adds to a list that other threads may be reading.
    pub fn add(&self, _: &mut Locked, item: T) -> &T {
        // SAFETY: any other writer needs the lock, or the list to itself.
        unsafe { self.append(item) }
    }

    pub fn push(&mut self, item: T) {
        // SAFETY: the borrow is exclusive.
        unsafe { self.append(item) };
    }

    /// # Safety
    /// No other thread may be adding to the list.
    unsafe fn append(&self, item: T) -> &T {
        let buckets = self.newest_node().map_or(ptr::null_mut(), Buckets::for_one_more);
        let (older, length) = (self.0.load(Relaxed), self.newest_first().len() + 1);
        let new = Box::into_raw(Box::new(Node { item, older, length, buckets }));
        // SAFETY: the box is the list's from here on.
        let node = unsafe { &*new };
        if let Some(buckets) = node.buckets() {
            buckets.insert(node);
        }
        self.0.store(new, Release);
        &node.item
    }
}

impl<T: Keyed> Default for Index<T> {
    fn default() -> Self {
        Index::new()
    }
}

impl<T: Keyed> FromIterator<T> for Index<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut index = Index::new();
        items.into_iter().for_each(|item| index.push(item));
        index
    }
}

impl<T> Drop for Index<T> {
    fn drop(&mut self) {
        let mut node = *self.0.get_mut();
        // SAFETY: each node and each set of buckets came from a box, and is reached once.
        unsafe {
            let mut buckets = node.as_ref().map_or(ptr::null_mut(), |newest| newest.buckets);
            while !buckets.is_null() {
                buckets = Box::from_raw(buckets).outgrown;
            }
            while !node.is_null() {
                node = Box::from_raw(node).older;
            }
        }
    }
}
