//! Images: the program and its shared libraries. Asking about one takes the dynamic linker's lock,
//! which is held while images are loaded, so the runtime lock must not be.

use std::ffi::{CStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::{ptr, slice};

use crate::abi::{Class, ClassFlags, Text};
use crate::sys::Lock;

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
            // A class record may have been copied into the program by the dynamic linker.
            Image::containing(class.metaclass().as_ptr().cast())
        } else {
            Some(Image::Dynamic)
        }
    }

    /// `handle` is null for the image of `caller`, -1 for the dynamic classes, an address in an
    /// image, or what `dlopen` returned. The handle is read only if it lies in a loaded image.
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
}

/// The dynamic linker's name for the image that holds `address`, which is empty for the program.
/// Unlike `dladdr`, this does not read through the image's symbols.
fn linker_name(address: *const c_void) -> Option<Text> {
    type Search = (u64, Option<Text>);
    unsafe extern "C" fn visit(image: *mut libc::dl_phdr_info, _: usize, it: *mut c_void) -> c_int {
        // SAFETY: the dynamic linker describes an image, and passes the search along.
        let (image, (address, name)) = unsafe { (&*image, &mut *it.cast::<Search>()) };
        // SAFETY: the description has that many segments.
        let segments = unsafe { slice::from_raw_parts(image.dlpi_phdr, image.dlpi_phnum.into()) };
        let offset = address.wrapping_sub(image.dlpi_addr);
        let is_here = segments.iter().any(|segment| {
            segment.p_type == libc::PT_LOAD
                && offset.wrapping_sub(segment.p_vaddr) < segment.p_memsz
        });
        // SAFETY: the name lives for as long as the image is loaded.
        *name = is_here.then(|| unsafe { Text::borrow(CStr::from_ptr(image.dlpi_name)) });
        is_here.into()
    }
    let mut search: Search = (address.addr() as u64, None);
    // SAFETY: `visit` expects a search.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    search.1
}

fn or_program(name: Text) -> Option<Text> {
    unsafe extern "C" {
        static program_invocation_name: Option<Text>;
    }
    // SAFETY: the C library sets it before any constructor runs.
    if name.first_byte() == 0 { unsafe { program_invocation_name } } else { Some(name) }
}

/// The path of the image that holds `address`, as `dladdr` gives it.
pub fn path(address: *const c_void) -> Option<Text> {
    or_program(linker_name(address)?)
}

/// Names an image in a report.
pub fn describe(address: *const c_void) -> Text {
    path(address).unwrap_or(Text::new(c"an unknown image"))
}

static PINNED: Lock<Vec<Text>> = Lock::new(Vec::new());

/// Makes `dlclose` leave the image that holds `address` in place, since the runtime points into it.
pub fn pin(address: *const c_void) {
    let Some(name) = linker_name(address) else { return };
    let mut pinned = PINNED.lock();
    if pinned.iter().rev().any(|it| it.as_ptr() == name.as_ptr()) {
        return;
    }
    pinned.push(name);
    drop(pinned);
    if name.first_byte() != 0 {
        let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
        // SAFETY: the image is loaded already, so this only sets its flags.
        unsafe { libc::dlopen(name.as_ptr(), flags) };
    }
}

/// The paths of the pinned images, in the order loaded.
pub fn pinned() -> Vec<Text> {
    PINNED.lock().iter().copied().filter_map(or_program).collect()
}
