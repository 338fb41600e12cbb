//! The paths of images, and which classes each holds.

use std::ffi::c_char;
use std::ptr;

use super::image;
use crate::abi::{Bool, Class, Text};
use crate::model::registry;
use crate::sys::CallbackCell;

pub type ImageNameHook = unsafe extern "C-unwind" fn(Option<Class>, *mut *const c_char) -> Bool;

static HOOK: CallbackCell<ImageNameHook> = CallbackCell::new();

fn path_of(class: Class) -> Option<Text> {
    image::path(image::address_for(class)?)
}

/// The end of every chain of hooks.
unsafe extern "C-unwind" fn from_address(class: Option<Class>, out: *mut *const c_char) -> Bool {
    let path = class.and_then(path_of);
    // SAFETY: `out` is NULL or the address of a variable.
    if let Some(out) = unsafe { out.as_mut() } {
        *out = path.map_or(ptr::null(), Text::as_ptr);
    }
    path.is_some().into()
}

/// `keep_old` gets the hook to chain to before any thread can run the new one.
pub fn set_hook(hook: ImageNameHook, mut keep_old: impl FnMut(ImageNameHook)) {
    HOOK.chain(hook, |old| keep_old(old.unwrap_or(from_address)));
}

pub fn image_name(class: Class) -> Option<Text> {
    let Some(hook) = HOOK.get() else { return path_of(class) };
    let mut name = None::<Text>;
    // SAFETY: the program installed the hook as a function of this type.
    let is_known = unsafe { hook(Some(class), (&raw mut name).cast()) } != 0;
    name.filter(|_| is_known)
}

/// The runtime's own image, and then each that has been loaded into it.
pub fn image_names() -> Vec<Text> {
    let mut names = Vec::from_iter(path_of(crate::root::NS_OBJECT.class()));
    for name in image::pinned() {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

pub fn class_names(image: Text) -> Vec<Text> {
    let classes = registry::all().into_iter();
    classes.filter(|&class| path_of(class) == Some(image)).map(|class| class.name).collect()
}
