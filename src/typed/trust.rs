//! Which methods safe code may reach.

use std::collections::HashMap;
use std::sync::{LazyLock, PoisonError, RwLock};

use super::class::Class;
use super::error::{Result, refuse};
use super::state;
use crate::abi;
use crate::selector::Selector;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Foreign,
    Trusted,
    Rust,
}

/// An entry covers subclasses too, since an override must keep its method's promises.
static METHODS: LazyLock<RwLock<HashMap<(abi::Class, Selector), Standing>>> =
    LazyLock::new(RwLock::default);

/// The part of the `NSObject` protocol that only asks a question.
const HARMLESS: &[&str] = &[
    "class",
    "superclass",
    "self",
    "hash",
    "isEqual:",
    "isKindOfClass:",
    "isMemberOfClass:",
    "isProxy",
    "respondsToSelector:",
    "description",
    "debugDescription",
];

pub(super) fn is_among(selector: Selector, names: &[&str]) -> bool {
    let name = selector.name();
    names.iter().any(|it| it.as_bytes() == name.bytes())
}

/// Refuses the messages that would unbalance a count or end a live object.
pub(super) fn refuse_counting(selector: Selector) -> Result<()> {
    let names = ["retain", "release", "autorelease", "dealloc", ".cxx_construct", ".cxx_destruct"];
    if is_among(selector, &names) {
        refuse!("{} is left to the runtime: clone or drop the Object", selector.name());
    }
    Ok(())
}

pub(super) fn record(class: abi::Class, selector: Selector, standing: Standing) {
    let mut methods = METHODS.write().unwrap_or_else(PoisonError::into_inner);
    let entry = methods.entry((class, selector)).or_insert(standing);
    *entry = standing.max(*entry);
}

pub(super) fn standing(class: abi::Class, selector: Selector) -> Standing {
    let methods = METHODS.read().unwrap_or_else(PoisonError::into_inner);
    let recorded = class.ancestry().filter_map(|it| methods.get(&(it, selector)).copied()).max();
    drop(methods);
    let is_harmless = || {
        let maker = if class.is_meta() { "new" } else { "init" };
        is_among(selector, HARMLESS)
            || is_among(selector, &[maker]) && is_all_rust(class.non_meta())
    };
    recorded.unwrap_or_else(|| if is_harmless() { Standing::Trusted } else { Standing::Foreign })
}

/// Whether the class is `NSObject`, or has only classes from Rust between itself and that.
pub(super) fn is_all_rust(class: abi::Class) -> bool {
    let foreign = class.visible().ancestry().find(|&it| !state::is_from_rust(it));
    !class.is_meta()
        && foreign.is_some_and(|it| it.superclass().is_none() && it.name.bytes() == b"NSObject")
}

impl Class {
    /// Lets safe code send these messages to instances of the class and of its subclasses. A class
    /// method is written `+name`.
    ///
    /// ```
    /// # use objrt::typed::Class;
    /// let class = Class::named("NSString")?;
    /// assert!(class.send::<String>("stringWithUTF8String:", c"hello").is_err());
    /// // SAFETY: the first copies its C string, and the second only reads.
    /// unsafe { class.trust(&["+stringWithUTF8String:", "length"])? };
    /// assert_eq!(class.send::<String>("stringWithUTF8String:", c"hello")?, "hello");
    /// # Ok::<(), objrt::typed::Error>(())
    /// ```
    ///
    /// # Safety
    /// Each method must be safe to call with whatever the program gives it of its encoding's types.
    /// It must not be variadic, keep an argument without retaining or copying it, send a selector
    /// that it is given, make or drain a pool, or break ARC's rule for its name. A `char *` that it
    /// takes or returns must be a C string, and an object that it returns must be initialized and
    /// free for the calling thread to use.
    pub unsafe fn trust(self, methods: &[&str]) -> Result<()> {
        for name in methods {
            let (class, selector) = self.side_for(name)?;
            refuse_counting(selector)?;
            record(class, selector, Standing::Trusted);
        }
        Ok(())
    }
}
