//! Tells the scripts in `debugger/` where things are, so that they need no constant of their own.
//!
//! The table is data that is complete once the library is relocated, so a core file has it too.

#![allow(non_upper_case_globals, reason = "it is a C symbol")]

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::mem::{ManuallyDrop, offset_of, transmute};
use std::ptr;

use crate::abi::{BlockLiteral, ClassFlags, ClassInfo, ClassRecord, Entry, SelectorRecord};
use crate::abi::{TAG_MASK, TAGGED_CLASSES, TINY_TAG};
use crate::describe::strings::{self, StringLayout};
use crate::memory::header_map;
use crate::model::{self, Index, Ivar, MethodTable};
use crate::selector::Canonical;
use crate::{arch, capi};

/// Raise this when a row goes or changes its meaning, and `VERSION` in `objrt_runtime.py` with it.
const VERSION: usize = 1;

#[repr(C)]
struct Row {
    name: *const c_char,
    value: *const (),
}

#[repr(C)]
struct Table {
    version: usize,
    length: usize,
    rows: *const Row,
}

// SAFETY: nothing writes to the table or to its rows.
unsafe impl Sync for Table {}

/// cbindgen:ignore
#[unsafe(no_mangle)]
#[used]
static __objrt_debugger_table: Table =
    Table { version: VERSION, length: ROWS.len(), rows: ROWS.as_ptr() };

const fn address(name: &'static CStr, value: *const ()) -> Row {
    Row { name: name.as_ptr(), value }
}

const fn number(name: &'static CStr, value: usize) -> Row {
    address(name, ptr::without_provenance(value))
}

const fn flag(name: &'static CStr, value: ClassFlags) -> Row {
    number(name, value.bits() as usize)
}

const fn string(it: StringLayout) -> [usize; 5] {
    [it.characters_at, it.length_at, it.flags_at, it.utf16.0, it.utf16.1]
}

const ROWS: &[Row] = &[
    number(c"tag.mask", TAG_MASK),
    address(c"tag.classes", (&raw const TAGGED_CLASSES).cast()),
    number(c"class.superclass", offset_of!(ClassRecord, superclass)),
    number(c"class.info", ClassRecord::INFO_OFFSET),
    number(c"class.flags", offset_of!(ClassRecord, flags)),
    flag(c"flag.class", ClassFlags::IS_CLASS),
    flag(c"flag.meta", ClassFlags::META),
    flag(c"flag.initialized", ClassFlags::INITIALIZED),
    flag(c"flag.unseen", ClassFlags::HIDDEN.union(ClassFlags::PRIVATE)),
    flag(c"flag.immortal", ClassFlags::IMMORTAL),
    flag(c"flag.zombie", ClassFlags::ZOMBIE),
    number(c"info.name", offset_of!(ClassInfo, name)),
    number(c"info.size", offset_of!(ClassInfo, instance_size)),
    number(c"info.data", offset_of!(ClassInfo, data)),
    number(c"data.ivars", model::IVARS_OFFSET),
    number(c"data.methods", model::METHODS_OFFSET + MethodTable::LIST_OFFSET + VEC.0),
    number(c"data.method_count", model::METHODS_OFFSET + MethodTable::LIST_OFFSET + VEC.1),
    number(c"ivar.older", Index::<Ivar>::OLDER_OFFSET),
    number(c"ivar.name", Index::<Ivar>::ITEM_OFFSET + offset_of!(Ivar, name) + COW),
    number(c"ivar.types", Index::<Ivar>::ITEM_OFFSET + offset_of!(Ivar, types)),
    number(c"ivar.offset", Index::<Ivar>::ITEM_OFFSET + offset_of!(Ivar, offset)),
    number(c"method.key", offset_of!(Entry, selector) + offset_of!(SelectorRecord, key)),
    number(c"method.imp", Entry::IMP_OFFSET),
    number(c"selector.key", offset_of!(SelectorRecord, key)),
    number(c"selector.name", Canonical::NAME_OFFSET),
    number(c"string.tiny_tag", TINY_TAG),
    address(c"string.gcc", const { &string(strings::GCC_LITERAL) }.as_ptr().cast()),
    address(c"string.clang", const { &string(strings::CLANG_LITERAL) }.as_ptr().cast()),
    address(c"string.built_in", const { &string(strings::BUILT_IN_STRING) }.as_ptr().cast()),
    address(c"string.base", const { &string(strings::BASE_STRING) }.as_ptr().cast()),
    address(c"map.root", (&raw const header_map::ROOT).cast()),
    number(c"map.address_bits", header_map::ADDRESS_BITS as usize),
    number(c"map.leaf_bits", header_map::LEAF_SPAN_BITS as usize),
    number(c"map.granule_bits", header_map::GRANULE_BITS as usize),
    number(c"block.invoke", offset_of!(BlockLiteral, invoke)),
    number(c"frame.size", size_of::<arch::Frame>()),
    number(c"frame.arguments", offset_of!(arch::Frame, integers)),
    address(c"code.miss", arch::miss_stub as *const ()),
    address(c"code.describe", capi::_NSPrintForDebugger as *const ()),
    address(c"code.decoy", decoy as *const ()),
];

/// Where a `Vec` has its pointer and its length. `offset_of!` cannot name those, so the compiler is
/// shown one in which each word holds its own offset, plus eight.
const VEC: (usize, usize) = {
    // SAFETY: this runs only in the compiler, which checks it. No element is read, and none dropped.
    unsafe {
        let marked: ManuallyDrop<Vec<u8>> = transmute([8usize, 16, 24]);
        let marked = &*(&raw const marked).cast::<Vec<u8>>();
        (transmute::<*const u8, usize>(marked.as_ptr()) - 8, marked.len() - 8)
    }
};

/// Where a `Cow` has its pointer. The `debugger` suite reads both a borrowed and an owned one.
const COW: usize = {
    let name = &Cow::Borrowed(c"");
    let Cow::Borrowed(pointer) = name else { unreachable!() };
    // SAFETY: the field is inside the value.
    unsafe { ptr::from_ref(pointer).byte_offset_from_unsigned(name) }
};

/// gdb 13 takes `objc_msgSend` for that of Apple's 32-bit runtime, and follows pointers that are not
/// there whenever a step enters it. It looks for these names first, and then leaves the real ones alone.
#[unsafe(naked)]
#[allow(named_asm_labels, reason = "they are local symbols of a function that is emitted once")]
extern "C" fn decoy() {
    std::arch::naked_asm!(
        "_objc_msgSend: nop",
        "_objc_msgSend_stret: nop",
        "_objc_msgSendSuper: nop",
        "_objc_msgSendSuper_stret: nop",
        "_objc_getClass: nop",
        "_objc_getMetaClass: ret",
    )
}
