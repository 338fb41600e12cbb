//! libobjc2's variables about exceptions that programs assign to.

#![allow(non_upper_case_globals)]

use crate::abi::c_names::{Class, id};

/// If set, it is called for an exception that nothing catches, after the uncaught-exception handler.
#[unsafe(no_mangle)]
pub static mut _objc_unexpected_exception: Option<unsafe extern "C-unwind" fn(exception: id)> =
    None;

/// If set, it maps the kind of another language's exception to a class, or to Nil. A `@catch` of that
/// very class then gets the result of `+exceptionWithForeignException:`, which owns the exception.
#[unsafe(no_mangle)]
pub static mut _objc_class_for_boxing_foreign_exception: Option<
    unsafe extern "C-unwind" fn(exception_class: i64) -> Class,
> = None;
