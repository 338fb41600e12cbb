//! Places a class's ivars after those of its superclass, which may have grown meanwhile.
//!
//! Clang gives the offsets, and the class's padded end, relative to a superclass size that it does
//! not record. Bit-fields overlap, so the ivars move as one block. The padded end was a multiple of
//! every alignment among them; put it at such a multiple again, and each is aligned as it was.

use std::sync::atomic::Ordering::Relaxed;

use super::records::{FullClass, Ivar, IvarList};
use crate::abi::Class;

const WORD: i64 = size_of::<usize>() as i64;
const MAX_GUESSED_ALIGNMENT: i64 = 4096;

/// Defines the variable from which compiled code reads the offset of a built-in root class's `isa`.
/// It is weak, so a program that defines the class gets its own.
macro_rules! isa_offset {
    ($symbol:literal) => {
        std::arch::global_asm!(
            ".pushsection .rodata",
            ".p2align 2",
            concat!(".weak \"", $symbol, "\""),
            concat!(".type \"", $symbol, "\", STT_OBJECT"),
            concat!(".size \"", $symbol, "\", 4"),
            concat!("\"", $symbol, "\": .long 0"),
            ".popsection",
        );
    };
}

isa_offset!("__objc_ivar_offset_NSObject.isa.#");
isa_offset!("__objc_ivar_offset_NSProxy.isa.#");

impl Ivar {
    fn start(&self) -> i64 {
        self.offset.get().into()
    }

    /// For a bit-field this can be a few bytes too far.
    fn end(&self) -> i64 {
        self.start() + i64::from(self.size)
    }

    fn type_alignment(&self) -> i64 {
        1 << (self.flags >> 3 & 0x1f)
    }
}

/// Clang records the alignment of an ivar's type, but not an `aligned` attribute on the ivar.
/// Padding that the types do not explain gives that away; then take the most that it could be.
fn alignment(ivars: Option<&IvarList>, padded_end: i64, inherited: i64) -> i64 {
    let (mut of_types, mut end, mut is_unexplained) = (WORD, 0, false);
    for ivar in IvarList::entries(ivars) {
        is_unexplained |= ivar.start() - end >= ivar.type_alignment().max(WORD);
        of_types = of_types.max(ivar.type_alignment());
        end = end.max(ivar.end());
    }
    if !is_unexplained && padded_end - end < of_types.max(inherited) {
        return of_types;
    }
    let most =
        |ivar: &Ivar| 1 << ((padded_end - ivar.start()) | MAX_GUESSED_ALIGNMENT).trailing_zeros();
    IvarList::entries(ivars).filter(|ivar| ivar.size > 0).map(most).fold(of_types, i64::max)
}

/// Gives the class its size and alignment, and compiled code its offsets.
pub fn place_ivars(full: FullClass, superclass: Option<Class>) {
    let (class, ivars) = (full.class(), full.ivars());
    let inherited_end = superclass.map_or(0, |it| it.0.instance_size.load(Relaxed) as i64);
    let inherited_log2 = superclass.map_or(0, Class::alignment_log2);
    let padded_end = -(class.0.instance_size.load(Relaxed) as i64);
    let mut end = inherited_end.max(WORD);
    class.require_alignment(inherited_log2);

    if let Some(first) = IvarList::entries(ivars).map(Ivar::start).min() {
        let alignment = alignment(ivars, padded_end, 1 << inherited_log2);
        let least_end = (inherited_end - first + padded_end) as u64;
        let new_end = least_end.next_multiple_of(alignment as u64) as i64;
        // A root class has nothing to make room for, and its `isa` must stay first.
        let shift = if superclass.is_some() { new_end - padded_end } else { 0 };
        for ivar in IvarList::entries(ivars) {
            // The variable of a root class's `isa` may be the built-in one, which is read-only.
            if shift != 0 {
                ivar.offset.set((ivar.start() + shift) as i32);
            }
            end = end.max(ivar.end().min(padded_end + shift));
        }
        class.require_alignment(alignment.trailing_zeros() as u8);
    }
    class.0.instance_size.store(end as usize, Relaxed);
}
