//! The personality routine, which this ABI has one of for Objective-C and Objective-C++.
//!
//! A handler in Objective-C++ may begin with the runtime's call or with the C++ library's, and its
//! table does not say which. So in an image that has any, every handler is a C++ handler too.

#![allow(non_upper_case_globals)]

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::records::Sections;
use crate::abi::Text;
use crate::exception::cxx_library::CxxLibrary;
use crate::exception::personality::Visit;
use crate::exception::type_info::{TypeInfo, VirtualTable};
use crate::exception::unwinder::Reason;
use crate::loader::clause::{ANY_OBJECT, answer_as_cxx, answer_as_objc, do_catch};
use crate::sys::Lock;

/// For each class that is caught, clang emits a `TypeInfo` with this table and the class's name.
#[unsafe(no_mangle)]
static objc_ehtype_vtable: VirtualTable = VirtualTable::new(&OWN_TYPE, do_catch);

static OWN_TYPE: TypeInfo =
    TypeInfo::new(&objc_ehtype_vtable, Text::new(c"N5objrt15class_type_infoE"));

/// The type in `@catch (id)`.
#[unsafe(no_mangle)]
static OBJC_EHTYPE_id: TypeInfo = TypeInfo::new(&objc_ehtype_vtable, ANY_OBJECT);

static CXX_IMAGES: Lock<Vec<Range<usize>>> = Lock::new(Vec::new());
static HAS_CXX_IMAGES: AtomicBool = AtomicBool::new(false);

pub(super) fn note_image(sections: &Sections, addresses: &Range<usize>) {
    if !sections.cxx_marker.is_null() {
        CXX_IMAGES.lock().push(addresses.clone());
        HAS_CXX_IMAGES.store(true, Release);
    }
}

/// Whether the code at this address is in an image that has Objective-C++ of this ABI.
pub fn is_beside_cxx(code: usize) -> bool {
    HAS_CXX_IMAGES.load(Acquire) && CXX_IMAGES.lock().iter().any(|image| image.contains(&code))
}

/// # Safety
/// The unwinder must be visiting a frame of this ABI, and must be given the result.
pub unsafe fn objc(visit: Visit) -> Reason {
    let code = visit.site().address;
    if let Some(library) = is_beside_cxx(code).then(|| CxxLibrary::near(code)).flatten() {
        // SAFETY: this ABI's tables are those of C++.
        return unsafe { answer_as_cxx(library, visit) };
    }
    // SAFETY: each type in this ABI's tables is a `TypeInfo`.
    unsafe { answer_as_objc(visit, |clause: &TypeInfo| clause.name) }
}
