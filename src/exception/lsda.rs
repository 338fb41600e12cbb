//! The language-specific data area: the table in which a compiler says, for each call in a
//! function, where its landing pad is and which types the pad catches.

use std::{ptr, slice};

use gimli::{DwEhPe, EndianSlice, Error, NativeEndian, Reader, Result};

use super::unwinder::{_Unwind_GetLanguageSpecificData, _Unwind_GetRegionStart, Context};
use crate::abi::Text;

/// What a frame does about an exception.
pub enum Landing {
    Nothing,
    Cleanup { pad: usize },
    Handler { pad: usize, filter: i64 },
}

/// An address in a table. Tables do not record their size, so it is read a byte at a time.
#[derive(Clone, Copy)]
struct Cursor(usize);

impl Cursor {
    fn take<'a>(&mut self, size: usize) -> EndianSlice<'a, NativeEndian> {
        // SAFETY: cursors only follow what a compiler wrote.
        let bytes = unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(self.0), size) };
        self.0 += size;
        EndianSlice::new(bytes, NativeEndian)
    }

    fn leb128<'a>(&mut self) -> EndianSlice<'a, NativeEndian> {
        let (mut end, mut size) = (*self, 1);
        while end.take(1)[0] & 0x80 != 0 {
            size += 1;
        }
        self.take(size)
    }

    fn encoding(&mut self) -> DwEhPe {
        DwEhPe(self.take(1)[0])
    }

    fn length(&mut self) -> Result<usize> {
        Ok(self.leb128().read_uleb128()? as usize)
    }

    fn value(&mut self, encoding: DwEhPe) -> Result<usize> {
        let place = self.0;
        let value = match encoding.format() {
            gimli::DW_EH_PE_uleb128 => self.length()?,
            gimli::DW_EH_PE_sleb128 => self.leb128().read_sleb128()? as usize,
            gimli::DW_EH_PE_sdata2 => self.take(2).read_i16()? as usize,
            gimli::DW_EH_PE_sdata4 => self.take(4).read_i32()? as usize,
            _ => {
                let size = size_of_value(encoding)?;
                self.take(size).read_address(size as u8)? as usize
            }
        };
        let address = match encoding.application() {
            _ if value == 0 => return Ok(0),
            gimli::DW_EH_PE_absptr => value,
            gimli::DW_EH_PE_pcrel => place.wrapping_add(value),
            _ => return Err(Error::UnknownPointerEncoding(encoding)),
        };
        if encoding.is_indirect() {
            Cursor(address).value(gimli::DW_EH_PE_absptr)
        } else {
            Ok(address)
        }
    }
}

fn size_of_value(encoding: DwEhPe) -> Result<usize> {
    match encoding.format() {
        gimli::DW_EH_PE_udata2 | gimli::DW_EH_PE_sdata2 => Ok(2),
        gimli::DW_EH_PE_udata4 | gimli::DW_EH_PE_sdata4 => Ok(4),
        gimli::DW_EH_PE_udata8 | gimli::DW_EH_PE_sdata8 | gimli::DW_EH_PE_absptr => Ok(8),
        _ => Err(Error::UnknownPointerEncoding(encoding)),
    }
}

/// The types that a function catches, numbered from one, backwards from `end`.
struct Types {
    encoding: DwEhPe,
    end: usize,
}

impl Types {
    fn name(&self, filter: i64) -> Result<Option<Text>> {
        let mut entry = Cursor(self.end - filter as usize * size_of_value(self.encoding)?);
        // SAFETY: an optional `Text` is a pointer that may be null.
        Ok(unsafe { std::mem::transmute::<usize, Option<Text>>(entry.value(self.encoding)?) })
    }
}

/// Offers `catches` the type of each clause around the frame's call, innermost first. In
/// Objective-C a type is a name, or nothing for a clause that takes all.
pub fn landing(context: Context, catches: impl FnMut(Option<Text>) -> bool) -> Result<Landing> {
    let mut table = Cursor(_Unwind_GetLanguageSpecificData(context));
    if table.0 == 0 {
        return Ok(Landing::Nothing);
    }
    let function = _Unwind_GetRegionStart(context);
    let encoding = table.encoding();
    let pads = if encoding.is_absent() { function } else { table.value(encoding)? };
    let encoding = table.encoding();
    let distance = if encoding.is_absent() { 0 } else { table.length()? };
    let types = Types { encoding, end: table.0 + distance };
    let encoding = table.encoding();
    let actions = table.length()? + table.0;

    let call = context.call_site().wrapping_sub(function);
    while table.0 < actions {
        let (start, size) = (table.value(encoding)?, table.value(encoding)?);
        let (pad, action) = (table.value(encoding)?, table.length()?);
        if (start..start + size).contains(&call) {
            return match (pad, action) {
                (0, _) => Ok(Landing::Nothing),
                (_, 0) => Ok(Landing::Cleanup { pad: pads + pad }),
                _ => choose(Cursor(actions + action - 1), &types, pads + pad, catches),
            };
        }
    }
    Ok(Landing::Nothing)
}

fn choose(
    mut action: Cursor,
    types: &Types,
    pad: usize,
    mut catches: impl FnMut(Option<Text>) -> bool,
) -> Result<Landing> {
    let mut otherwise = Landing::Nothing;
    loop {
        let filter = action.leb128().read_sleb128()?;
        if filter == 0 {
            otherwise = Landing::Cleanup { pad };
        } else if filter > 0 && catches(types.name(filter)?) {
            return Ok(Landing::Handler { pad, filter });
        }
        let link = action.0;
        match action.leb128().read_sleb128()? {
            0 => return Ok(otherwise),
            distance => action = Cursor(link.wrapping_add_signed(distance as isize)),
        }
    }
}
