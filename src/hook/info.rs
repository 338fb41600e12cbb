//! The object that a block hook gets: `id<AspectInfo>` to Objective-C, `aspect_info_t *` to C.
//!
//! A block may retain it, so it cannot be on the stack. One that was not retained is used again.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::ptr::NonNull;

use super::Call;
use crate::abi::{Class, Id, Object};
use crate::memory::{self, Native, Payload, Strong};
use crate::seam;
use crate::sys::{OrRecord, Thread, fatal};

#[derive(Default)]
pub struct Info {
    call: Cell<Option<NonNull<Call>>>,
    /// What is left for a block that kept the info after it returned.
    instance: Cell<Id>,
    invocation: Cell<Id>,
    lent: RefCell<Vec<Strong>>,
    /// Whether `lent` holds any, so that the usual call ends without borrowing it.
    has_lent: Cell<bool>,
    next_spare: Cell<Id>,
}

impl Payload for Info {
    fn class() -> Class {
        seam::ASPECT_INFO.class()
    }
}

impl Info {
    /// The call behind either kind of info, while its handler is running.
    ///
    /// # Safety
    /// `info` must be null, or what a handler was given.
    #[inline]
    pub unsafe fn call_of<'a>(info: *const c_void) -> Option<&'a Call> {
        // SAFETY: both kinds start with a word that tells them apart.
        unsafe {
            match info.cast::<usize>().as_ref()? {
                0 => Some(&*info.cast()),
                _ => Native::<Info>::get(Object::from_ptr(info)?)?.call(),
            }
        }
    }

    #[inline]
    pub fn call<'a>(&self) -> Option<&'a Call> {
        // SAFETY: the loan takes the call away before it ends.
        self.call.get().map(|call| unsafe { call.as_ref() })
    }

    /// Keeps an object until the block returns. A pool would keep it past the death of an argument
    /// that is being deallocated.
    pub fn lend(&self, object: Strong) -> Object {
        let lent = object.get();
        self.lent.borrow_mut().push(object);
        self.has_lent.set(true);
        lent
    }

    #[cold]
    #[inline(never)]
    fn take_back(&self) {
        self.has_lent.set(false);
        self.lent.take();
    }

    pub fn instance(&self) -> Id {
        self.call().map_or(self.instance.get(), Call::instance)
    }

    pub fn invocation(&self) -> Id {
        self.call().map_or(self.invocation.get(), |call| call.invocation().or_record())
    }
}

impl Drop for Info {
    fn drop(&mut self) {
        if let Some(object) = self.invocation.take() {
            memory::release(object);
        }
    }
}

/// The info objects that this thread will use next: as many as its blocks have ever nested.
#[derive(Default)]
pub struct SpareInfos(Cell<Id>);

impl SpareInfos {
    #[inline]
    fn pop(&self) -> Id {
        let object = self.0.get()?;
        // SAFETY: only infos are pushed.
        self.0.set(unsafe { Native::<Info>::get_unchecked(object) }.next_spare.get());
        Some(object)
    }

    #[inline]
    fn push(&self, object: Object, info: &Info) {
        info.next_spare.set(self.0.replace(Some(object)));
    }

    pub fn clear(&self) {
        std::iter::from_fn(|| self.pop()).for_each(memory::release);
    }
}

/// An info object that stands for a call while one block runs.
pub struct Loan<'a> {
    object: Object,
    info: &'a Info,
    call: &'a Call,
}

impl<'a> Loan<'a> {
    #[inline(always)]
    pub fn new(call: &'a Call) -> Loan<'a> {
        #[cold]
        #[inline(never)]
        fn create() -> Object {
            Native::create(Info::default()).unwrap_or_else(|error| fatal(error)).into_raw()
        }
        let object = Thread::current().locals.infos.pop().unwrap_or_else(create);
        // SAFETY: it was made with an `Info`.
        let info: &Info = unsafe { Native::get_unchecked(object) };
        info.call.set(Some(call.into()));
        Loan { object, info, call }
    }

    pub fn object(&self) -> Object {
        self.object
    }
}

#[cold]
#[inline(never)]
fn outlive_call(object: Object, info: &Info, call: &Call) {
    info.instance.set(call.instance());
    info.invocation.set(call.invocation().or_record().and_then(memory::retain));
    info.call.set(None);
    memory::release(object);
}

impl Drop for Loan<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.info.has_lent.get() {
            self.info.take_back();
        }
        // SAFETY: the runtime allocated it.
        if unsafe { memory::is_unshared(self.object) } {
            self.info.call.set(None);
            Thread::current().locals.infos.push(self.object, self.info);
        } else {
            outlive_call(self.object, self.info, self.call);
        }
    }
}
