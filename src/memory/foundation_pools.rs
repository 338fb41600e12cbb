//! A Foundation that knows nothing of our pools has its own. Once it is loaded, the runtime uses
//! those, so that one `@autoreleasepool` or `NSAutoreleasePool` holds the objects of both.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use crate::abi::{Class, ClassRecord, Id, Object};
use crate::dispatch::send;
use crate::selector::known;

static POOL_CLASS: AtomicPtr<ClassRecord> = AtomicPtr::new(ptr::null_mut());

/// Marks a token that is a pool object. A thread may still hold tokens of ours, which are depths.
const MARK: usize = 1 << (usize::BITS - 1);

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct FoundationPools(Class);

impl FoundationPools {
    pub fn adopt(pool_class: Class) {
        POOL_CLASS.store(pool_class.as_ptr(), Release);
    }

    #[inline]
    pub fn in_use() -> Option<FoundationPools> {
        // SAFETY: only compiled classes are stored.
        unsafe { Class::from_ptr(POOL_CLASS.load(Acquire)) }.map(FoundationPools)
    }

    #[cold]
    pub(super) fn add(self, object: Object) {
        // SAFETY: that is the method's type.
        unsafe { send(self.0.into(), known::ADD_OBJECT, (object,)) }
    }

    #[cold]
    pub(super) fn push(self) -> *mut c_void {
        // SAFETY: that is the method's type.
        let pool = unsafe { send::<Id>(self.0.into(), known::NEW, ()) };
        ptr::with_exposed_provenance_mut(pool.map_or(0, Object::address) | MARK)
    }

    #[inline]
    pub(super) fn gave(token: *mut c_void) -> bool {
        token.addr() & MARK != 0
    }

    #[cold]
    pub(super) fn pop(token: *mut c_void) {
        // SAFETY: `push` made the token of a pool, and that is the method's type.
        unsafe {
            if let Some(pool) = Object::from_ptr(token.map_addr(|address| address & !MARK)) {
                send(pool, known::RELEASE, ())
            }
        }
    }
}
