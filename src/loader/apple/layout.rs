//! Places a class's ivars after those of its superclass, which may have grown meanwhile. They move as
//! one block, by a multiple of every alignment among them.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use super::fixed_offsets;
use super::records::{Contents, IvarList};
use crate::abi::Class;
use crate::model::Layouts;
use crate::sys::fatal;

/// Clang records the alignment of an ivar's type, but not an `aligned` attribute on the ivar.
/// Padding that the type does not explain gives that away; then take the most that it could be.
fn alignment_log2(contents: &Contents, inherited_end: usize) -> u8 {
    const WORD_LOG2: u32 = 3;
    const MAX_GUESSED_LOG2: u32 = 12;
    let (mut log2, mut end) = (WORD_LOG2, inherited_end as u32);
    for ivar in IvarList::entries(contents.ivars) {
        let Some(start) = ivar.offset.map(Cell::get) else { continue };
        let of_type = ivar.alignment_log2.max(WORD_LOG2);
        let is_explained = start.saturating_sub(end) < 1 << of_type;
        let guess = start.trailing_zeros().min(MAX_GUESSED_LOG2);
        log2 = log2.max(if is_explained { of_type } else { guess.max(of_type) });
        end = start + ivar.size;
    }
    log2 as u8
}

/// Gives the class its alignment, and compiled code its offsets. Gives the end of the last ivar.
pub fn place_ivars(class: Class, contents: &Contents, superclass: Option<Class>) -> usize {
    class.require_alignment(superclass.map_or(0, Class::alignment_log2));
    let inherited_end = superclass.map_or(0, |class| class.0.instance_size.load(Relaxed));
    if contents.ivars.is_none() {
        return inherited_end.max(size_of::<Class>());
    }
    let log2 = alignment_log2(contents, inherited_end);
    class.require_alignment(log2);
    let overlap = inherited_end.saturating_sub(contents.instance_start as usize);
    let shift = overlap.next_multiple_of(1 << log2);
    if shift > 0
        && let Some(superclass) = superclass
    {
        // Clang takes the size of `NSObject` for granted.
        if superclass.name.bytes() == b"NSObject" {
            fatal(format_args!("class {class} was compiled for an NSObject that is smaller"));
        }
        fixed_offsets::require_writable(class, contents, superclass);
        for offset in IvarList::entries(contents.ivars).filter_map(|ivar| ivar.offset) {
            offset.set(offset.get() + shift as u32);
        }
    }
    (contents.instance_end as usize + shift).max(size_of::<Class>())
}

pub fn layouts(class: Class, contents: &Contents) -> Layouts {
    let [strong, weak] = [contents.strong_layout, contents.weak_layout]
        .map(|layout| layout.map(|text| text.c_str().to_owned()));
    // The superclass may have been changed since, but the class's end tells how far its ivars moved.
    let shift = class.0.instance_size.load(Relaxed).saturating_sub(contents.instance_end as usize);
    Layouts { strong, weak, start: Some(contents.instance_start as usize + shift) }
}
