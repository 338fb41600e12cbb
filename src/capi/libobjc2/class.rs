//! Aliases, the methods of one object, and what the runtime can do.

use std::ffi::c_int;

use crate::capi::convert::*;
use crate::capi::*;
use crate::change;
use crate::compat::libobjc2::{self, private_class};
use crate::model::registry;

/// Gives a class a second name, which is copied. Returns NO if the name stands for another class.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_registerAlias_np(cls: Class, alias: CText) -> BOOL {
    succeeds(|| registry::register_alias(given(alias, "alias")?, given(cls, "class")?))
}

/// `class_addMethod` for one object. Its methods are in a subclass that `object_getClass` skips, and
/// that is freed with the object.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_addMethod_np(
    object: id,
    name: SEL,
    imp: IMP,
    types: CText,
) -> BOOL {
    answer(|| {
        let (name, imp) = (selector(name)?, given(imp, "IMP")?);
        Ok(private_class::add_method(given(object, "object")?, name, imp, types)?.into())
    })
}

/// `class_replaceMethod` for one object.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_replaceMethod_np(
    object: id,
    name: SEL,
    imp: IMP,
    types: CText,
) -> IMP {
    answer(|| {
        let (name, imp) = (selector(name)?, given(imp, "IMP")?);
        let class = private_class::class_for_own_methods(given(object, "object")?)?;
        Ok(change::replace_method(class, name, imp, types))
    })
}

/// Whether the runtime has one of the capabilities in `<objc/capabilities.h>`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_test_capability(capability: c_int) -> c_int {
    libobjc2::has_capability(capability).into()
}
