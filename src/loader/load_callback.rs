//! The variable by which a Foundation learns of the classes in a bundle that it opens.

#![allow(non_upper_case_globals)]

use crate::abi;
use crate::abi::c_names::{Class, LoadedCategory};

/// If set, it is called for each compiled class after its `+load`, with a NULL category; and
/// for each category that was compiled for GCC's ABI.
#[unsafe(no_mangle)]
pub static mut _objc_load_callback: Option<
    unsafe extern "C-unwind" fn(cls: Class, category: LoadedCategory),
> = None;

pub(super) fn announce(class: abi::Class, category: LoadedCategory) {
    // SAFETY: the program sets the variable, to a function of its type, while no other thread loads.
    unsafe {
        if let Some(callback) = _objc_load_callback {
            callback(Some(class), category);
        }
    }
}
