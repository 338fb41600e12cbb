//! Describes a hooked call: `-[Class selector](receiver, arguments) = result`.

use std::fmt::{self, Write};

use super::address::write_method;
use super::draft::Draft;
use super::value::{Source, write_typed};
use crate::encoding::{Kind, Type};
use crate::hook::Call;
use crate::invocation::Slot;

/// No value that travels in registers is larger.
const COPIED_BYTES: usize = 128;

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

/// Writes `?` if there is none yet.
pub fn write_result(draft: &mut Draft, call: &Call) -> fmt::Result {
    let ty = &call.signature().types.result.ty;
    match ty.kind {
        Kind::Void => Ok(()),
        _ if !call.result_is_known() => draft.write_char('?'),
        _ => write_slot(draft, call, Slot::Result, ty),
    }
}

fn write_slot(draft: &mut Draft, call: &Call, slot: Slot, ty: &Type) -> fmt::Result {
    // Such a value has no place, and a refusal would allocate its reason.
    if ty.kind == Kind::Unknown {
        return draft.write_char('?');
    }
    let Ok(place) = call.signature().place(slot, std::ptr::dangling()) else {
        return draft.write_char('?');
    };
    let mut buffer = [0; COPIED_BYTES];
    // SAFETY: the place is this call's, and the buffer has room for it.
    let source = unsafe {
        match buffer.get_mut(..place.size.max(ty.size)) {
            Some(bytes) => call.get(slot, bytes.as_mut_ptr()).ok().map(|()| Source::whole(bytes)),
            None => call.address_of(place).map(Source::at),
        }
    };
    match source {
        Some(source) => write_typed(draft, ty, source),
        None => draft.write_char('?'),
    }
}
