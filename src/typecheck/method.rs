//! Checks a method that is about to be added against what its callers will expect.

use super::Value;
use super::site::{OBJRT_ARC, Site};
use crate::abi::Class;
use crate::dispatch;
use crate::invocation::{Family, Signature};
use crate::selector::Selector;
use crate::sys::{Result, refuse};

impl Site {
    /// The signature that the site's function would have as this method.
    pub fn method_signature(self, class: Class, selector: Selector) -> Result<&'static Signature> {
        let signature = self.signature_for(selector)?.0;
        if self.is(OBJRT_ARC) && Family::of(selector, signature, class.is_meta()) != Family::None {
            refuse!(
                "{} must return a reference, which ARC does not make a function do",
                class.describe(selector)
            );
        }
        require_inherited_types(class, selector, signature)?;
        Ok(signature)
    }
}

/// Whoever sends an inherited method's message uses that method's types.
pub fn require_inherited_types(
    class: Class,
    selector: Selector,
    ours: &'static Signature,
) -> Result<()> {
    let Some(parent) = class.superclass() else { return Ok(()) };
    let Some(method) = dispatch::find_method(parent, selector) else { return Ok(()) };
    let Ok(theirs) = Signature::intern(method.types()) else { return Ok(()) };
    if !Value::result(ours).fits(Value::result(theirs))
        || !Value::argument_pairs(ours, theirs).all(|(_, ours, theirs)| ours.fits(theirs))
    {
        refuse!(
            "{} is \"{}\", and cannot be overridden with \"{}\"",
            parent.describe(selector),
            theirs.text(),
            ours.text()
        );
    }
    Ok(())
}
