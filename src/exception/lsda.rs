//! The language-specific data area: the table in which a compiler says, for each call in a
//! function, where its landing pad is and which types the pad catches.

use std::{ptr, slice};

use gimli::{DwEhPe, EndianSlice, Error, NativeEndian, Reader, Result};

use super::unwinder::CallSite;

/// What a frame does about an exception.
pub enum Landing {
    Nothing,
    Cleanup { pad: usize },
    Handler { pad: usize, filter: i64 },
}

/// An address in a table. A table does not record its size, so reads cannot be checked.
#[derive(Clone, Copy)]
struct Cursor(usize);

impl Cursor {
    /// # Safety
    /// The cursor must be at `size` bytes of a loaded image.
    unsafe fn take(&mut self, size: usize) -> EndianSlice<'_, NativeEndian> {
        // SAFETY: the caller guarantees that these bytes are mapped, and tables never change.
        let bytes = unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(self.0), size) };
        self.0 += size;
        EndianSlice::new(bytes, NativeEndian)
    }

    /// # Safety
    /// The cursor must be at a LEB128 number.
    unsafe fn leb128(&mut self) -> EndianSlice<'_, NativeEndian> {
        let (mut end, mut size) = (*self, 1);
        // SAFETY: the number includes every byte up to the first whose top bit is clear.
        unsafe {
            while end.take(1)[0] & 0x80 != 0 {
                size += 1;
            }
            self.take(size)
        }
    }

    /// # Safety
    /// The cursor must be at a byte that names an encoding.
    unsafe fn encoding(&mut self) -> DwEhPe {
        // SAFETY: the caller guarantees that the cursor is at a byte of a table.
        DwEhPe(unsafe { self.take(1) }[0])
    }

    /// # Safety
    /// The cursor must be at an unsigned LEB128 number.
    unsafe fn length(&mut self) -> Result<usize> {
        // SAFETY: the caller guarantees that the cursor is at a LEB128 number.
        Ok(unsafe { self.leb128() }.read_uleb128()? as usize)
    }

    /// # Safety
    /// The cursor must be at a value in this encoding.
    unsafe fn value(&mut self, encoding: DwEhPe) -> Result<usize> {
        let place = self.0;
        // SAFETY: each arm reads as many bytes as a value in its format has.
        let value = unsafe {
            match encoding.format() {
                gimli::DW_EH_PE_uleb128 => self.length()?,
                gimli::DW_EH_PE_sleb128 => self.leb128().read_sleb128()? as usize,
                gimli::DW_EH_PE_sdata2 => self.take(2).read_i16()? as usize,
                gimli::DW_EH_PE_sdata4 => self.take(4).read_i32()? as usize,
                _ => {
                    let size = size_of_value(encoding)?;
                    self.take(size).read_address(size as u8)? as usize
                }
            }
        };
        let address = match encoding.application() {
            _ if value == 0 => return Ok(0),
            gimli::DW_EH_PE_absptr => value,
            gimli::DW_EH_PE_pcrel => place.wrapping_add(value),
            _ => return Err(Error::UnknownPointerEncoding(encoding)),
        };
        if encoding.is_indirect() {
            // SAFETY: an indirect value is the address of a pointer in the same image.
            unsafe { Cursor(address).value(gimli::DW_EH_PE_absptr) }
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
    /// # Safety
    /// `filter` must be the number of an entry, and that entry must be a `T` or null.
    unsafe fn get<T>(&self, filter: i64) -> Result<Option<T>> {
        const { assert!(size_of::<Option<T>>() == size_of::<usize>()) };
        let mut entry = Cursor(self.end - filter as usize * size_of_value(self.encoding)?);
        // SAFETY: the entry is a `T` or null, and `Option<T>` has that representation.
        Ok(unsafe { std::mem::transmute_copy::<usize, Option<T>>(&entry.value(self.encoding)?) })
    }
}

/// Calls `catches` with the type of each clause around the frame's call, innermost first, until it
/// returns true. A type is a pointer, or `None` for a clause that catches everything.
///
/// # Safety
/// The frame's table, if it has one, must be well formed, and its types must be `T`s or null.
pub unsafe fn landing<T>(
    site: CallSite,
    catches: impl FnMut(Option<T>) -> bool,
) -> Result<Landing> {
    let mut table = Cursor(site.table);
    if table.0 == 0 {
        return Ok(Landing::Nothing);
    }
    let function = site.function;
    // SAFETY: the table is well formed, and this reads its fields in the order of the ABI: the
    // header, then the call sites, each of which gives the position of its first action.
    unsafe {
        let encoding = table.encoding();
        let pads = if encoding.is_absent() { function } else { table.value(encoding)? };
        let encoding = table.encoding();
        let distance = if encoding.is_absent() { 0 } else { table.length()? };
        let types = Types { encoding, end: table.0 + distance };
        let encoding = table.encoding();
        let actions = table.length()? + table.0;

        let call = site.address.wrapping_sub(function);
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
    }
    Ok(Landing::Nothing)
}

/// Follows a call site's chain of actions to the first clause that catches.
///
/// # Safety
/// `action` must be at an action of the table that `types` belongs to, and those types must be
/// `T`s or null.
unsafe fn choose<T>(
    mut action: Cursor,
    types: &Types,
    pad: usize,
    mut catches: impl FnMut(Option<T>) -> bool,
) -> Result<Landing> {
    let mut otherwise = Landing::Nothing;
    // SAFETY: an action is two LEB128 numbers. A positive first one is the number of a type, and
    // a nonzero second one is the distance to the next action.
    unsafe {
        loop {
            let filter = action.leb128().read_sleb128()?;
            if filter == 0 {
                otherwise = Landing::Cleanup { pad };
            } else if filter > 0 && catches(types.get(filter)?) {
                return Ok(Landing::Handler { pad, filter });
            }
            let link = action.0;
            match action.leb128().read_sleb128()? {
                0 => return Ok(otherwise),
                distance => action = Cursor(link.wrapping_add_signed(distance as isize)),
            }
        }
    }
}
