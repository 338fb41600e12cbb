//! Images: the program and its shared libraries. Asking about one takes the dynamic linker's lock,
//! which is held while images are loaded, so the runtime lock must not be.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr;

use crate::abi::{Class, ClassFlags};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Image {
    /// The dynamic linker's record, which is also what `dlopen` returns.
    Loaded(*const c_void),
    /// Stands for the classes that were made at run time.
    Dynamic,
}

impl Image {
    fn containing(address: *const c_void) -> Option<Image> {
        const RTLD_DL_LINKMAP: c_int = 2;
        let (mut info, mut record) = (MaybeUninit::uninit(), ptr::null_mut());
        // SAFETY: the call only compares the address, and fills in the other two.
        let found =
            unsafe { libc::dladdr1(address, info.as_mut_ptr(), &mut record, RTLD_DL_LINKMAP) };
        (found != 0).then_some(Image::Loaded(record))
    }

    pub fn of(class: Class) -> Option<Image> {
        if class.is(ClassFlags::COMPILED) {
            Image::containing(class.as_ptr().cast())
        } else {
            Some(Image::Dynamic)
        }
    }

    /// `handle` is null for the image of `caller`, -1 for the dynamic classes, an address in an
    /// image, or what `dlopen` returned.
    pub fn from_handle(handle: *const c_void, caller: *const c_void) -> Image {
        if handle.addr() == usize::MAX {
            return Image::Dynamic;
        }
        // The record of the program itself lies in the dynamic linker's own image.
        let is_header = |_: &Image| {
            // SAFETY: the address is in a loaded image, and so can be read.
            unsafe { libc::strncmp(handle.cast(), c"\x7fELF".as_ptr(), 4) == 0 }
        };
        let image = if handle.is_null() {
            Image::containing(caller)
        } else {
            Image::containing(handle).filter(is_header)
        };
        image.unwrap_or(Image::Loaded(handle))
    }

    pub fn classes(self) -> impl Iterator<Item = Class> {
        crate::model::registry::all()
            .into_iter()
            .filter(move |&class| Image::of(class) == Some(self))
    }
}
