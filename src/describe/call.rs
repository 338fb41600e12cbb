//! Describes a hooked call: `-[Class selector](receiver, arguments) = result`.

use std::fmt::{self, Write};

use smallvec::{SmallVec, smallvec};

use super::address::write_method;
use super::draft::Draft;
use super::value::{Source, write_typed};
use crate::encoding::{Kind, Type};
use crate::hook::Call;
use crate::invocation::Slot;

pub fn write_call(draft: &mut Draft, call: &Call) -> fmt::Result {
    write_method(
        draft,
        call.method_class().or_else(|| Some(call.instance()?.class().visible())),
        call.selector().map(|it| it.canonical()),
    )?;
    let types = &call.signature().types;
    // The selector has been shown already.
    for (index, argument) in types.arguments.iter().enumerate().filter(|(index, _)| *index != 1) {
        draft.add(if index == 0 { "(" } else { ", " });
        write_slot(draft, call, Slot::Argument(index), &argument.ty)?;
    }
    draft.add(")");
    if call.result_is_known() && !matches!(types.result.ty.kind, Kind::Void) {
        draft.add(" = ");
        write_result(draft, call)?;
    }
    Ok(())
}

/// Writes `?` if there is no such argument.
pub fn write_argument(draft: &mut Draft, call: &Call, index: usize) -> fmt::Result {
    match call.signature().types.arguments.get(index) {
        Some(argument) => write_slot(draft, call, Slot::Argument(index), &argument.ty),
        None => draft.write_char('?'),
    }
}

pub fn write_result(draft: &mut Draft, call: &Call) -> fmt::Result {
    write_slot(draft, call, Slot::Result, &call.signature().types.result.ty)
}

fn write_slot(draft: &mut Draft, call: &Call, slot: Slot, ty: &Type) -> fmt::Result {
    let Ok(place) = call.signature().place(slot, std::ptr::dangling()) else {
        return draft.write_char('?');
    };
    let mut bytes: SmallVec<[u8; 64]> = smallvec![0; place.size.max(ty.size)];
    // SAFETY: the buffer has the size of the slot.
    match unsafe { call.get(slot, bytes.as_mut_ptr()) } {
        Ok(()) => write_typed(draft, ty, Source::whole(&bytes)),
        Err(_) => draft.write_char('?'),
    }
}
