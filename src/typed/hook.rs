//! Hooks whose handlers are closures.

use std::cell::RefCell;
use std::ffi::{c_uint, c_void};
use std::mem::MaybeUninit;

use super::check::{self, Role};
use super::class::{Class, Selector};
use super::error::{Error, Result, catch, drop_quietly, refuse, report_exceptions, throw_errors};
use super::object::Object;
use super::pool;
use super::trust::{self, Standing};
use super::value::{FromObjc, IntoObjc, NoPointer, Travels};
use crate::capi::{self, aspect_info_t};
use crate::invocation::Slot;
use crate::{abi, hook, selector};

/// A method of a class or of one object, ready to be hooked.
///
/// ```
/// # use objrt::typed::{Class, ClassBuilder};
/// let class = ClassBuilder::new("Till", Class::named("NSObject")?)
///     .method("charge:", |_, amount: i64| Ok(amount))
///     .register()?;
/// let till = class.create("init", ())?;
/// let cap = class.hook("charge:").instead(|call| {
///     call.set_argument(0, call.argument::<i64>(0)?.min(100))?;
///     call.call_original()
/// })?;
/// assert_eq!(till.send::<i64>("charge:", 250_i64)?, 100);
/// drop(cap);
/// assert_eq!(till.send::<i64>("charge:", 250_i64)?, 250);
/// # Ok::<(), objrt::typed::Error>(())
/// ```
#[must_use]
pub struct HookPoint {
    /// With no object, the hook is the class's.
    object: Option<Object>,
    method: Result<(abi::Class, selector::Selector)>,
    allows_foreign: bool,
}

impl Class {
    /// A method in Rust, for the instances of this class and its subclasses. A class method is
    /// written `+name`.
    pub fn hook(self, name: &str) -> HookPoint {
        HookPoint { object: None, method: self.side_for(name), allows_foreign: false }
    }

    /// Like [`hook`](Class::hook), for any method.
    ///
    /// # Safety
    /// The handler must keep the promises that the method and its callers rely on, such as the
    /// range of an index or the life of an unretained argument. It may read only values that are
    /// valid at that moment: not a `char *` that is a buffer, an argument that the method has freed,
    /// or the receiver of an initializer that has yet to run.
    pub unsafe fn hook_unsafe(self, name: &str) -> HookPoint {
        HookPoint { allows_foreign: true, ..self.hook(name) }
    }
}

impl Object {
    /// A method in Rust, for this object alone. The hook does not keep it alive, and ends with it.
    pub fn hook(&self, name: &str) -> HookPoint {
        let method = Selector::named(name).map(|name| (self.as_raw().class(), name.0));
        HookPoint { object: Some(self.clone()), method, allows_foreign: false }
    }

    /// Like [`hook`](Object::hook), for any method.
    ///
    /// # Safety
    /// As for [`Class::hook_unsafe`].
    pub unsafe fn hook_unsafe(&self, name: &str) -> HookPoint {
        HookPoint { allows_foreign: true, ..self.hook(name) }
    }
}

type Body = Box<dyn Fn(&Call) -> Result<()> + Send + Sync>;

struct Handler {
    is_instead: bool,
    body: Body,
}

impl HookPoint {
    /// Runs the handler before the method. An `Err` keeps the method from running.
    pub fn before(
        self,
        body: impl Fn(&Call) -> Result<()> + Send + Sync + 'static,
    ) -> Result<Hook> {
        self.install(capi::AspectPositionBefore, Box::new(body))
    }

    /// Runs the handler in place of the method. The result is zero or nil unless it sets one, or
    /// uses [`Call::call_original`].
    pub fn instead(
        self,
        body: impl Fn(&Call) -> Result<()> + Send + Sync + 'static,
    ) -> Result<Hook> {
        self.install(capi::AspectPositionInstead, Box::new(body))
    }

    /// Runs the handler once the method has returned.
    pub fn after(self, body: impl Fn(&Call) -> Result<()> + Send + Sync + 'static) -> Result<Hook> {
        self.install(capi::AspectPositionAfter, Box::new(body))
    }

    fn install(self, position: c_uint, body: Body) -> Result<Hook> {
        let (class, selector) = self.method?;
        let class = self.object.as_ref().map_or(class, |object| object.as_raw().class());
        if !self.allows_foreign && trust::standing(class, selector) != Standing::Rust {
            let method = class.visible().describe(selector);
            refuse!("{method} is not a method in Rust: for a foreign one, use hook_unsafe");
        }
        let is_instead = position == capi::AspectPositionInstead;
        let handler = Box::into_raw(Box::new(Handler { is_instead, body })).cast();
        let (name, mut error) = (Some(selector.into()), capi::aspect_error_t::default());
        // SAFETY: `run` and `release` expect this context. The runtime releases it once the last
        // call has left the hook, on any thread; and never if it refuses.
        let token = catch(|| unsafe {
            let (run, end, error) = (Some(run as _), Some(release as _), Some(&mut error));
            Ok(match &self.object {
                Some(object) => {
                    let object = Some(object.as_raw());
                    capi::aspect_hookObject(object, name, position, run, handler, end, error)
                }
                None => {
                    capi::aspect_hookClass(Some(class), name, position, run, handler, end, error)
                }
            })
        })?;
        if token == 0 {
            // SAFETY: the runtime has not kept the handler.
            unsafe { release(handler) };
            return Err(Error::refusal(error));
        }
        Ok(Hook(token))
    }
}

unsafe extern "C-unwind" fn run(info: *mut aspect_info_t, handler: *mut c_void) {
    // SAFETY: the context is a `Handler`, which is released only after every call has left it.
    let handler = unsafe { &*handler.cast::<Handler>() };
    let is_instead = handler.is_instead;
    let call = Call { info, is_instead, pools: pool::depth(), given: RefCell::default() };
    throw_errors(move || (handler.body)(&call))
}

unsafe extern "C-unwind" fn release(handler: *mut c_void) {
    // SAFETY: `install` leaked this box, and it is released once.
    drop_quietly(unsafe { Box::from_raw(handler.cast::<Handler>()) });
}

/// Removes its hook when it is dropped, which may be on any thread or inside the handler. Calls
/// that have begun still run the handler, and the last of them drops the closure. To keep the hook
/// for good, use [`std::mem::forget`].
#[derive(Debug)]
#[must_use = "the hook ends when this is dropped"]
pub struct Hook(capi::aspect_token_t);

impl Drop for Hook {
    fn drop(&mut self) {
        // SAFETY: any token may be given, also one whose object has died.
        report_exceptions(|| _ = unsafe { capi::aspect_remove(self.0, None) });
    }
}

/// A hooked call, as its handler sees it. Argument 0 is the first after `self` and `_cmd`. Each
/// access is checked against the method's encoding.
pub struct Call {
    info: *mut aspect_info_t,
    is_instead: bool,
    /// The depth of pools at which the handler began.
    pools: usize,
    /// What keeps the C strings that the handler has set.
    given: RefCell<Vec<Object>>,
}

impl Drop for Call {
    fn drop(&mut self) {
        for reference in self.given.take() {
            reference.autorelease();
        }
    }
}

impl Call {
    fn record(&self) -> &hook::Call {
        // SAFETY: a handler only borrows its `Call`, so it is still running.
        unsafe { &*self.info }
    }

    /// Refused if it has died, or is being deallocated.
    pub fn receiver(&self) -> Result<Object> {
        let Some(object) = self.record().instance() else { refuse!("the receiver has died") };
        // SAFETY: the receiver is alive, and this thread has sent it a message.
        unsafe { Object::retain(object) }
    }

    pub fn argument<T: FromObjc>(&self, index: usize) -> Result<T> {
        self.get(Slot::Argument(index.saturating_add(2)))
    }

    /// Zero or nil until the method has run or a handler has set it.
    pub fn result<T: FromObjc>(&self) -> Result<T> {
        self.get(Slot::Result)
    }

    pub fn set_argument(&self, index: usize, value: impl IntoObjc + NoPointer) -> Result<()> {
        // SAFETY: the value has no pointer.
        unsafe { self.set_argument_unsafe(index, value) }
    }

    pub fn set_result(&self, value: impl IntoObjc + NoPointer) -> Result<()> {
        // SAFETY: the value has no pointer.
        unsafe { self.set_result_unsafe(value) }
    }

    /// # Safety
    /// Any pointer must be what the method expects.
    pub unsafe fn set_argument_unsafe(&self, index: usize, value: impl IntoObjc) -> Result<()> {
        self.set(Slot::Argument(index.saturating_add(2)), value)
    }

    /// # Safety
    /// Any pointer must be what the method's caller expects.
    pub unsafe fn set_result_unsafe(&self, value: impl IntoObjc) -> Result<()> {
        self.set(Slot::Result, value)
    }

    /// Runs the next instead hook, or else the method, whose result becomes the call's. Refused in
    /// a before or after handler, and inside a pool that the handler has begun.
    pub fn call_original(&self) -> Result<()> {
        if !self.is_instead {
            refuse!("only an instead handler can call the original");
        }
        if pool::depth() != self.pools {
            refuse!("the original cannot be called in a pool that would free its result");
        }
        catch(|| {
            // SAFETY: the handler is running.
            unsafe { capi::aspect_invokeOriginal(self.info) };
            Ok(())
        })
    }

    fn check<T: Travels>(&self, slot: Slot, role: Role) -> Result<()> {
        let record = self.record();
        check::one_value::<T>(record.signature(), slot, role, &|| match (
            record.method_class(),
            record.selector().map(abi::Sel::canonical),
        ) {
            (Some(class), Some(selector)) => class.describe(selector),
            (None, Some(selector)) => selector.name().to_string(),
            (_, None) => "the method".into(),
        })
    }

    fn get<T: FromObjc>(&self, slot: Slot) -> Result<T> {
        self.check::<T>(slot, Role::Takes)?;
        let mut raw = MaybeUninit::<T::Raw>::zeroed();
        // SAFETY: the slot has the type of `raw`, and its value is valid while the handler runs.
        catch(|| unsafe {
            self.record().get(slot, raw.as_mut_ptr().cast()).map_err(|it| Error::refusal(it.0))?;
            T::take(raw.assume_init())
        })
    }

    fn set<T: IntoObjc>(&self, slot: Slot, value: T) -> Result<()> {
        self.check::<T>(slot, Role::Gives)?;
        catch(|| {
            let (raw, reference) = value.give()?;
            // SAFETY: the slot has the type of `raw`.
            let outcome = unsafe { self.record().set(slot, (&raw const raw).cast()) };
            // The runtime retains an object itself.
            if !self.record().signature().is_object(slot) {
                self.given.borrow_mut().extend(reference);
            }
            outcome.map_err(|error| Error::refusal(error.0))
        })
    }
}
