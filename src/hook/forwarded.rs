//! Finds the types of a message that has no method, and that its receiver handles by forwarding.

use std::ffi::CStr;

use super::Target;
use crate::abi::{Bool, Class, Id, Object, Text};
use crate::dispatch::{find_method, resolve_method, send, send_if_implemented};
use crate::exception::intercept;
use crate::foundation;
use crate::invocation::Signature;
use crate::memory::pool;
use crate::model::{self, Method, typing};
use crate::selector::{Selector, known};

/// Ends a search among objects that forward to one another in a circle.
const MOST_TARGETS: usize = 16;

/// Runs the program's code. A proxy may throw when it is asked about a selector that it lacks.
pub fn find_types(target: Target, selector: Selector) -> Option<Text> {
    let mut types = None;
    pool::scoped(|| {
        intercept::catch_object(|| {
            types = match target {
                Target::Object(object) => of_object(object, selector),
                Target::Class(class) if class.is_meta() => {
                    of_object(class.non_meta().into(), selector)
                }
                Target::Class(class) => of_instances(class, selector),
            }
        });
    });
    types
}

fn of_object(mut object: Object, selector: Selector) -> Option<Text> {
    for _ in 0..MOST_TARGETS {
        // SAFETY: each question takes a selector, and returns an object or a BOOL.
        unsafe {
            let next =
                send_if_implemented::<Id>(object, known::FORWARDING_TARGET, (selector,)).flatten();
            let Some(next) = next.filter(|&next| next != object) else {
                // A Foundation has a signature for much that its root class does not forward.
                let claims = overrides(object.class(), known::FORWARD_INVOCATION)
                    || send_if_implemented::<Bool>(
                        object,
                        known::RESPONDS_TO_SELECTOR,
                        (selector,),
                    )? != 0;
                return claims.then(|| {
                    types_in(send_if_implemented::<Id>(
                        object,
                        known::METHOD_SIGNATURE,
                        (selector,),
                    )??)
                })?;
            };
            object = next;
        }
        if let Some(method) = resolve_method(object.class(), selector) {
            return Some(method.types());
        }
    }
    None
}

/// With no instance to ask, the class is asked, and then the types that the name has elsewhere.
fn of_instances(class: Class, selector: Selector) -> Option<Text> {
    if ![known::FORWARD_INVOCATION, known::FORWARDING_TARGET].iter().any(|&it| overrides(class, it))
    {
        return None;
    }
    // SAFETY: the question takes a selector and returns an object.
    let signature = unsafe {
        send_if_implemented::<Id>(
            class.into(),
            Selector::named(c"instanceMethodSignatureForSelector:"),
            (selector,),
        )
    };
    signature.flatten().and_then(types_in).or_else(|| {
        foundation::current().forwarding.complete_typings();
        agreed_types(selector)
    })
}

/// The types of the name's methods and typed selectors, if they are all called alike.
pub fn agreed_types(selector: Selector) -> Option<Text> {
    let mut all = typing::all(selector).map(|name| Signature::intern(name.0.types?).ok());
    let first = all.next()??;
    all.all(|other| other.is_some_and(|it| it.is_called_like(first))).then(|| first.text())
}

fn overrides(class: Class, selector: Selector) -> bool {
    find_method(class, selector)
        .map(Method::owner)
        .is_some_and(|it| it.non_meta().superclass().is_some())
}

/// Reads an `NSMethodSignature`, whoever made it.
fn types_in(signature: Object) -> Option<Text> {
    if let Ok(ours) = Signature::from_object(signature) {
        return Some(ours.text());
    }
    // SAFETY: these are the methods of `NSMethodSignature`, with their types.
    let mut types = unsafe {
        let mut types = send::<Option<Text>>(signature, Selector::named(c"methodReturnType"), ())?
            .bytes()
            .to_vec();
        for index in 0..send::<usize>(signature, Selector::named(c"numberOfArguments"), ()) {
            types.extend(
                send::<Option<Text>>(
                    signature,
                    Selector::named(c"getArgumentTypeAtIndex:"),
                    (index,),
                )?
                .bytes(),
            );
        }
        types
    };
    types.push(0);
    Some(model::lock().intern(CStr::from_bytes_with_nul(&types).ok()?))
}
