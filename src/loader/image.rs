//! Images: the program and its shared libraries.
//!
//! Those that hold Objective-C are recorded as they load. Asking about any other takes the dynamic
//! linker's lock, which is held while images are loaded, so the runtime lock must not be.

use std::ffi::{CStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::Ordering::Acquire;
use std::{ptr, slice};

use super::Abi;
use crate::abi::{Class, ClassFlags, Text};
use crate::exception::search;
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
        locate(address).map(|(record, _)| Image::Loaded(record))
    }

    pub fn of(class: Class) -> Option<Image> {
        address_for(class).map_or(Some(Image::Dynamic), Image::containing)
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

/// An address in the image that defines the class; nothing for one that was made at run time.
pub fn address_for(class: Class) -> Option<*const c_void> {
    // The record itself may have been copied into the program, and a future class has its own name.
    class.is(ClassFlags::COMPILED).then(|| match Abi::of(class) {
        Some(Abi::Apple) => class.compiled[0].load(Acquire).cast_const(),
        _ => class.name.as_ptr().cast(),
    })
}

/// The dynamic linker's record of the image that holds `address`, and the image's path.
fn locate(address: *const c_void) -> Option<(*const c_void, Option<Text>)> {
    const RTLD_DL_LINKMAP: c_int = 2;
    if let Some(it) = PINNED.lock().iter().find(|it| it.addresses.contains(&address.addr())) {
        return Some((ptr::with_exposed_provenance(it.record), or_program(it.name)));
    }
    let (mut info, mut record) = (MaybeUninit::uninit(), ptr::null_mut());
    // SAFETY: the call only compares the address, and on success fills in the other two. The path
    // lives for as long as the image is loaded.
    unsafe {
        let found = libc::dladdr1(address, info.as_mut_ptr(), &mut record, RTLD_DL_LINKMAP);
        let path = (found != 0).then(|| info.assume_init().dli_fname)?;
        Some((record, (!path.is_null()).then(|| Text::borrow(CStr::from_ptr(path)))))
    }
}

/// The addresses of the image that holds `address`, and its name, which is empty for the program.
/// Unlike `dladdr`, this does not read through the image's symbols. But a forked child may find its
/// lock taken, so it is only for use while an image loads.
pub fn extent(address: *const c_void) -> Option<(Range<usize>, Text)> {
    type Search = (usize, Option<(Range<usize>, Text)>);
    unsafe extern "C" fn visit(image: *mut libc::dl_phdr_info, _: usize, it: *mut c_void) -> c_int {
        // SAFETY: the dynamic linker describes an image, and passes the search along.
        let (image, (address, found)) = unsafe { (&*image, &mut *it.cast::<Search>()) };
        // SAFETY: the description has that many headers.
        let headers = unsafe { slice::from_raw_parts(image.dlpi_phdr, image.dlpi_phnum.into()) };
        let segments = headers.iter().filter(|it| it.p_type == libc::PT_LOAD).map(|segment| {
            let start = image.dlpi_addr.wrapping_add(segment.p_vaddr) as usize;
            start..start + segment.p_memsz as usize
        });
        // ELF lists them in the order of their addresses.
        let whole = segments.reduce(|first, last| first.start..last.end);
        // SAFETY: the name lives for as long as the image is loaded.
        let name = unsafe { Text::borrow(CStr::from_ptr(image.dlpi_name)) };
        *found = whole.filter(|whole| whole.contains(address)).map(|whole| (whole, name));
        found.is_some().into()
    }
    let mut search: Search = (address.addr(), None);
    // SAFETY: `visit` expects a search.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    search.1
}

/// For start-up, to tell whether the program has replaced one of the C library's functions.
pub fn is_in_c_library(function: *const c_void) -> bool {
    // SAFETY: the call has no preconditions.
    let own_text = unsafe { libc::gnu_get_libc_version() };
    extent(function).is_some_and(|(addresses, _)| addresses.contains(&own_text.addr()))
}

/// Whether the address is in the program and not in a library. Only for use while an image loads.
pub fn is_program(address: *const c_void) -> bool {
    extent(address).is_some_and(|(_, name)| name.first_byte() == 0)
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
    locate(address)?.1
}

/// Names an image in a report.
pub fn describe(address: *const c_void) -> Text {
    path(address).unwrap_or(Text::new(c"an unknown image"))
}

struct Pinned {
    addresses: Range<usize>,
    name: Text,
    record: usize,
}

static PINNED: Lock<Vec<Pinned>> = Lock::new(Vec::new());

/// Makes `dlclose` leave the image that holds `address` in place, since the runtime points into it.
/// The dynamic linker runs one image's constructors at a time.
pub fn pin(address: *const c_void) {
    if PINNED.lock().iter().rev().any(|it| it.addresses.contains(&address.addr())) {
        return;
    }
    let Some((addresses, name)) = extent(address) else { return };
    let path = if name.first_byte() == 0 { ptr::null() } else { name.as_ptr() };
    let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
    // SAFETY: the image is loaded already, so this only sets its flags.
    let record = unsafe { libc::dlopen(path, flags) }.expose_provenance();
    search::note_lasting_code(addresses.clone());
    PINNED.lock().push(Pinned { addresses, name, record });
}

/// Pins the image, and gives its addresses.
pub fn keep(address: *const c_void) -> Option<Range<usize>> {
    pin(address);
    extent(address).map(|(addresses, _)| addresses)
}

/// Is given the address of an image's ELF header.
pub type ImageLoaded = unsafe extern "C-unwind" fn(*const c_void);

/// The program's callbacks, and the headers that they have been given.
static ANNOUNCED: Lock<(Vec<ImageLoaded>, Vec<usize>)> = Lock::new((Vec::new(), Vec::new()));

fn tell(callback: ImageLoaded, header: usize) {
    // SAFETY: the program added the callback as a function of this type.
    unsafe { callback(ptr::with_exposed_provenance(header)) }
}

/// The callback hears of each image once, whether that was loaded before or is loaded later.
pub fn observe(callback: ImageLoaded) {
    let mut announced = ANNOUNCED.lock();
    announced.0.push(callback);
    let headers = announced.1.clone();
    drop(announced);
    headers.into_iter().for_each(|header| tell(callback, header));
}

/// For a pinned image, before its first `+load`. A second call does nothing.
pub(super) fn announce(address: *const c_void) {
    let start = |it: &Pinned| it.addresses.contains(&address.addr()).then_some(it.addresses.start);
    let header = PINNED.lock().iter().rev().find_map(start);
    let mut announced = ANNOUNCED.lock();
    let Some(header) = header.filter(|header| !announced.1.contains(header)) else { return };
    announced.1.push(header);
    let callbacks = announced.0.clone();
    drop(announced);
    callbacks.into_iter().for_each(|callback| tell(callback, header));
}

/// The paths of the pinned images, in the order loaded.
pub fn pinned() -> Vec<Text> {
    PINNED.lock().iter().filter_map(|it| or_program(it.name)).collect()
}
