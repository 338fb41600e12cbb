//! The object that a block hook gets: `id<AspectInfo>` to Objective-C, `aspect_info_t *` to C.
//!
//! A block may retain it, so it cannot be on the stack. One that was not retained is used again.

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::c_void;
use std::ptr::NonNull;

use super::Call;
use crate::abi::{Class, Id, Object};
use crate::memory::pool_loan::Loan;
use crate::memory::{self, Native, Payload, Strong};
use crate::model::built_in_class;
use crate::sys::{OrRecord, Thread, fatal};

built_in_class!(ASPECT_INFO, "ObjrtAspectInfo", size_of::<Native<Info>>());

#[derive(Default)]
pub struct Info {
    call: Cell<Option<NonNull<Call>>>,
    /// What is left for a block that retained the info, once the block has returned.
    instance: Cell<Id>,
    invocation: OnceCell<Strong>,
    /// Objects that were made for the block, such as its array of arguments.
    temporaries: RefCell<Vec<Strong>>,
    /// Lets the block retain a receiver that is an autorelease pool, as ARC does unasked.
    loan: Cell<Option<Loan>>,
    /// Whether there are any of those two, so that the usual call ends with one test.
    has_temporaries: Cell<bool>,
    next_spare: Cell<Id>,
}

impl Payload for Info {
    fn class() -> Class {
        ASPECT_INFO.class()
    }
}

impl Info {
    /// The call behind either kind of info, while its handler is running.
    ///
    /// # Safety
    /// `info` must be null, or what a handler was given. The result is valid until that returns.
    #[inline]
    pub unsafe fn call_of<'a>(info: *const c_void) -> Option<&'a Call> {
        // SAFETY: both kinds start with a word that tells them apart, and a handler is running.
        unsafe {
            match info.cast::<usize>().as_ref()? {
                0 => Some(&*info.cast()),
                _ => {
                    Native::<Info>::get(&Object::from_ptr(info)?)?.call.get().map(|it| it.as_ref())
                }
            }
        }
    }

    #[inline]
    pub fn call(&self) -> Option<&Call> {
        // SAFETY: `InfoInUse` takes the call away before it ends.
        self.call.get().map(|call| unsafe { call.as_ref() })
    }

    /// Keeps an object until the block returns. A pool would keep it past the death of an argument
    /// that is being deallocated.
    pub fn add_temporary(&self, object: Strong) -> Object {
        let temporary = object.get();
        self.temporaries.borrow_mut().push(object);
        self.has_temporaries.set(true);
        temporary
    }

    #[cold]
    #[inline(never)]
    fn release_temporaries(&self) {
        self.has_temporaries.set(false);
        self.temporaries.take();
        self.loan.take();
    }

    pub fn instance(&self) -> Id {
        let Some(call) = self.call() else { return self.instance.get() };
        let instance = call.instance()?;
        if let Some(loan) = Loan::of(instance) {
            self.loan.set(self.loan.take().or(Some(loan)));
            self.has_temporaries.set(true);
        }
        Some(instance)
    }

    pub fn invocation(&self) -> Id {
        let Some(call) = self.call() else { return self.invocation.get().map(Strong::get) };
        // The block may take the receiver from the invocation.
        self.instance();
        call.invocation().or_record()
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
        // A block hook on `dealloc` would need another info for each one that it saw die.
        while let Some(info) = self.pop() {
            // SAFETY: the list owned a reference to each.
            Native::<Info>::discard(unsafe { Strong::adopt(info) });
        }
    }
}

/// An info object that stands for a call while one block runs.
pub struct InfoInUse<'a> {
    object: Object,
    info: &'a Info,
    call: &'a Call,
}

impl<'a> InfoInUse<'a> {
    #[inline(always)]
    pub fn new(call: &'a Call) -> InfoInUse<'a> {
        #[cold]
        #[inline(never)]
        fn create() -> Object {
            Native::create(Info::default()).unwrap_or_else(|error| fatal(error)).into_raw()
        }
        let object = Thread::current().locals.infos.pop().unwrap_or_else(create);
        // SAFETY: it was made with an `Info`.
        let info: &Info = unsafe { Native::get_unchecked(object) };
        info.call.set(Some(call.into()));
        InfoInUse { object, info, call }
    }

    pub fn object(&self) -> Object {
        self.object
    }
}

#[cold]
#[inline(never)]
fn outlive_call(object: Strong, info: &Info, call: &Call) {
    info.instance.set(call.instance());
    if let Some(invocation) = call.invocation().or_record().and_then(Strong::retain) {
        info.invocation.get_or_init(|| invocation);
    }
    info.call.set(None);
    drop(object);
}

impl Drop for InfoInUse<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.info.has_temporaries.get() {
            self.info.release_temporaries();
        }
        // SAFETY: the runtime allocated it.
        if unsafe { memory::is_unshared(self.object) } {
            self.info.call.set(None);
            Thread::current().locals.infos.push(self.object, self.info);
        } else {
            // SAFETY: this owned a reference to the object, and is not used again.
            outlive_call(unsafe { Strong::adopt(self.object) }, self.info, self.call);
        }
    }
}
