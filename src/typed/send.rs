//! Checked sends.

use std::mem;

use super::check::{self, Role};
use super::class::{Class, Selector};
use super::error::{Error, Result, catch, refuse};
use super::object::Object;
use super::pool::autoreleasepool;
use super::trust::{self, Standing};
use super::value::{self, FromObjc, IntoObjc, NoPointer};
use crate::abi::{self, Id, Imp, Sel, Text};
use crate::dispatch::{self, resolve_method, send_if_implemented};
use crate::hook::{self, Target};
use crate::invocation::{Family, Signature};
use crate::memory::{self, Strong};
use crate::{capi, selector};
use selector::known;

/// The arguments of a send: `()`, one [`IntoObjc`] value, or a tuple of up to twelve.
pub trait Arguments: Pass {}

impl<T: Pass> Arguments for T {}

#[diagnostic::on_unimplemented(message = "`{Self}` cannot be the arguments of a message")]
pub trait Pass {
    fn encode(text: &mut String);

    /// Converts the arguments, runs `before`, and calls the IMP. What they point at is in `kept`.
    ///
    /// # Safety
    /// The IMP must take these arguments and return an `R`.
    unsafe fn call<R>(self, call: Outgoing, kept: &mut Vec<Object>) -> Result<R>;
}

/// A call that lacks only its arguments.
pub struct Outgoing {
    imp: Imp,
    receiver: abi::Object,
    name: Sel,
    consumes_receiver: bool,
}

impl<T: IntoObjc> Pass for T {
    fn encode(text: &mut String) {
        if size_of::<T::Raw>() > 0 {
            T::encode(text);
        }
    }

    unsafe fn call<R>(self, call: Outgoing, kept: &mut Vec<Object>) -> Result<R> {
        // SAFETY: the IMP takes this argument. A `()` takes no register.
        unsafe { (self,).call(call, kept) }
    }
}

/// Gives a macro each list of parameters, from one to twelve.
macro_rules! for_tuples {
    ($macro:ident) => { for_tuples!($macro: a A b B c C d D e E f F g G h H i I j J k K l L); };
    ($macro:ident:) => {};
    ($macro:ident: $first:ident $first_type:ident $($name:ident $type:ident)*) => {
        $macro!($first $first_type $($name $type)*);
        for_tuples!($macro: $($name $type)*);
    };
}

pub(super) use for_tuples;

macro_rules! pass {
    ($($name:ident $type:ident)*) => {
        // SAFETY: no element has a pointer.
        unsafe impl<$($type: NoPointer),*> NoPointer for ($($type,)*) {}

        impl<$($type: IntoObjc),*> Pass for ($($type,)*) {
            fn encode(text: &mut String) {
                $($type::encode(text);)*
            }

            unsafe fn call<R>(self, call: Outgoing, kept: &mut Vec<Object>) -> Result<R> {
                type Typed<R, $($type),*> = unsafe extern "C-unwind" fn(abi::Object, Sel, $($type),*) -> R;
                let ($($name,)*) = self;
                $(
                    let ($name, reference) = $name.give()?;
                    kept.extend(reference);
                )*
                if call.consumes_receiver {
                    memory::retain(call.receiver);
                }
                // SAFETY: the IMP takes these arguments and returns an `R`.
                Ok(unsafe {
                    let imp = mem::transmute::<Imp, Typed<R, $($type::Raw),*>>(call.imp);
                    imp(call.receiver, call.name, $($name),*)
                })
            }
        }
    };
}

for_tuples!(pass);

/// Ends a search among objects that forward to one another in a circle.
const MOST_TARGETS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Message {
    receiver: abi::Object,
    selector: selector::Selector,
    /// For a `super` send, where the search for the method starts.
    start: Option<abi::Class>,
}

impl Message {
    pub fn new(receiver: abi::Object, name: &str, start: Option<abi::Class>) -> Result<Message> {
        let selector = Selector::named(name)?.0;
        trust::refuse_counting(selector)?;
        Ok(Message { receiver, selector, start })
    }

    fn class(self) -> abi::Class {
        self.start.unwrap_or(self.receiver.class())
    }

    fn describe(self) -> String {
        self.class().visible().describe(self.selector)
    }

    fn unrecognized<T>(self) -> Result<T> {
        let kind = if self.class().is_meta() { "class" } else { "instance" };
        refuse!("{}: unrecognized selector sent to {kind} {:p}", self.describe(), self.receiver)
    }

    fn types(self) -> Option<Text> {
        match resolve_method(self.class(), self.selector) {
            Some(method) => Some(method.types()),
            None if self.start.is_some() => None,
            None => hook::forwarded::find_types(Target::Object(self.receiver), self.selector),
        }
    }

    /// A method that returns no object is not an initializer, whatever its name.
    fn initializes(self) -> bool {
        let returns_other = || {
            let signature = self.types().and_then(|types| Signature::intern(types).ok());
            signature.is_some_and(|it| Family::Init.if_returning_object(it) == Family::None)
        };
        Family::by_name(self.selector, self.class().is_meta()) == Family::Init && !returns_other()
    }

    fn foreign<T>(self) -> Result<T> {
        refuse!("{} is a foreign method: use Class::trust or send_unsafe", self.describe())
    }

    /// Sends the message if safe code may.
    ///
    /// # Safety
    /// The receiver must be alive, and an instance of any class at which the search starts.
    pub unsafe fn send_safely<R: FromObjc>(self, arguments: impl Pass + NoPointer) -> Result<R> {
        let send = || {
            let (message, _target) = self.find_safe_receiver()?;
            // SAFETY: the method is in Rust or is trusted, and gets no pointer.
            unsafe { message.send(arguments) }
        };
        autoreleasepool(|| catch(send))
    }

    /// Follows `forwardingTargetForSelector:` here, since a second asking might give an object
    /// that has not been checked.
    fn find_safe_receiver(self) -> Result<(Message, Option<Object>)> {
        let (mut message, mut target) = (self, None);
        for _ in 0..MOST_TARGETS {
            let (class, selector) = (message.class(), self.selector);
            let standing = trust::standing(class, selector);
            let has_method = || resolve_method(class, selector).is_some();
            if standing == Standing::Rust || standing == Standing::Trusted && has_method() {
                if trust::is_among(selector, &["alloc", "allocWithZone:"])
                    || message.start.is_none() && message.initializes()
                {
                    refuse!("{} is sent only by Class::create", message.describe());
                }
                return Ok((message, target));
            }
            if has_method() {
                return message.foreign();
            }
            let next = match message.start {
                Some(_) => None,
                // SAFETY: the question takes a selector, and returns an object.
                None => unsafe {
                    send_if_implemented(message.receiver, known::FORWARDING_TARGET, (selector,))
                },
            };
            let next: Id = next.flatten();
            match next.filter(|&next| next != message.receiver) {
                Some(next) if standing == Standing::Foreign => {
                    // SAFETY: the object has just been returned to this thread.
                    target = Some(unsafe { Object::retain(next) }?);
                    message.receiver = next;
                }
                _ if message.types().is_none() => return message.unrecognized(),
                _ if standing == Standing::Foreign => return message.foreign(),
                _ => return Ok((message, target)),
            }
        }
        self.unrecognized()
    }

    /// Checks the types, and sends the message.
    ///
    /// # Safety
    /// The receiver must be alive, and the method safe to call with these arguments.
    pub unsafe fn send<R: FromObjc, A: Pass>(self, arguments: A) -> Result<R> {
        let Message { receiver, selector, start } = self;
        let Some(types) = self.types() else { return self.unrecognized() };
        let theirs = Signature::intern(types)
            .map_err(|error| Error::refusal(format_args!("{}: {error}", self.describe())))?;
        let ours = check::signature_of::<R>(A::encode)?;
        check::whole_call(ours, theirs, Role::Gives, &|| self.describe())?;

        let family = Family::of(selector, theirs, self.class().is_meta());
        let name = Sel::from(selector);
        let mut imp = theirs.returning.send();
        if start.is_some() {
            let target = capi::objc_super { receiver: Some(receiver), super_class: start };
            // SAFETY: the receiver is alive, and the class is one of its ancestors.
            imp = unsafe { capi::objc_msg_lookup_super(Some(&target), Some(name)) }.unwrap_or(imp);
        }
        let call = Outgoing { imp, receiver, name, consumes_receiver: family == Family::Init };
        // The result may be an argument, or a part of one.
        let mut kept = Vec::new();
        // SAFETY: the types have been checked, and the family tells who owns the result.
        let result = unsafe {
            let raw = arguments.call::<R::Raw>(call, &mut kept)?;
            let _owned = if family == Family::None { None } else { value::adopt(&raw) };
            R::take(raw)
        };
        result.map_err(|error| Error::refusal(format!("{}: {}", self.describe(), error.reason())))
    }
}

impl Object {
    /// Sends a message, whose result is an `R`. It is refused if the types are not the method's, or
    /// the method is foreign and not [trusted](Class::trust). A message that the receiver forwards
    /// is checked against its target's method, or else against the receiver's signature for it.
    pub fn send<R: FromObjc>(
        &self,
        name: &str,
        arguments: impl Arguments + NoPointer,
    ) -> Result<R> {
        // SAFETY: this reference keeps the receiver alive.
        unsafe { Message::new(self.as_raw(), name, None)?.send_safely(arguments) }
    }

    /// Like [`send`](Object::send), for any method and with pointers too. The types are still
    /// checked. It has no [pool](super::autoreleasepool) of its own, so a pointer that it returns or
    /// an object that it writes through one lasts as it would in Objective-C.
    ///
    /// # Safety
    /// This call must be one that [`Class::trust`] could allow, but that each pointer need only be
    /// what the method expects, and an argument that it does not retain need only live long enough.
    pub unsafe fn send_unsafe<R: FromObjc>(
        &self,
        name: &str,
        arguments: impl Arguments,
    ) -> Result<R> {
        // SAFETY: this reference keeps the receiver alive, and the caller vouches for the method.
        catch(|| unsafe { Message::new(self.as_raw(), name, None)?.send(arguments) })
    }
}

impl Class {
    /// [`Object::send`] for a class method.
    pub fn send<R: FromObjc>(self, name: &str, arguments: impl Arguments + NoPointer) -> Result<R> {
        // SAFETY: a class does not die.
        unsafe { Message::new(self.0.into(), name, None)?.send_safely(arguments) }
    }

    /// [`Object::send_unsafe`] for a class method.
    ///
    /// # Safety
    /// As for that function. The first message to a result of `alloc` must be its initializer.
    pub unsafe fn send_unsafe<R: FromObjc>(
        self,
        name: &str,
        arguments: impl Arguments,
    ) -> Result<R> {
        // SAFETY: a class does not die, and the caller vouches for the method.
        catch(|| unsafe { Message::new(self.0.into(), name, None)?.send(arguments) })
    }

    /// Sends `alloc`, and then the initializer, which must be in Rust or [trusted](Class::trust).
    /// `init` is trusted for a class that is all Rust. A result of nil is an error.
    pub fn create(
        self,
        initializer: &str,
        arguments: impl Arguments + NoPointer,
    ) -> Result<Object> {
        let selector = Selector::named(initializer)?.0;
        let method = || self.0.describe(selector);
        if Family::by_name(selector, false) != Family::Init {
            refuse!("{} is not an initializer", method());
        }
        if trust::standing(self.0, selector) == Standing::Foreign {
            if trust::is_all_rust(self.0) {
                refuse!("there is no method {}", method());
            }
            refuse!("{} is a foreign method: use Class::trust or send_unsafe", method());
        }
        let create = || {
            // SAFETY: `alloc` takes nothing, and gives its caller an object or nil. The initializer
            // is that object's first message, is in Rust or is trusted, and gets no pointer.
            unsafe {
                let Some(new) = dispatch::send::<Id>(self.0.into(), known::ALLOC, ()) else {
                    refuse!("+[{self} alloc] returned nil");
                };
                let _new = Object::new(Strong::adopt(new));
                Message { receiver: new, selector, start: None }.send(arguments)
            }
        };
        autoreleasepool(|| catch(create))
    }
}
