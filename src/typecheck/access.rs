//! Reads and changes a value of a hooked call, for a handler that says what type it has.

use std::ffi::c_long;

use super::Value;
use super::site::{OBJRT_RESULT, Site};
use crate::encoding::Kind;
use crate::hook::Call;
use crate::invocation::Slot;
use crate::sys::{Result, refuse};

impl Site {
    /// The slot, and whether one side is a `bool` and the other a `BOOL`, which has more values.
    #[inline]
    fn locate(self, call: &Call, index: c_long, room: *const u8) -> Result<(Slot, bool)> {
        let (signature, given) = (call.signature(), Value::result(self.signature()?));
        let slot = match usize::try_from(index) {
            Ok(index) => Slot::Argument(index),
            Err(_) if index == OBJRT_RESULT => Slot::Result,
            Err(_) => refuse!("the index of an argument is negative"),
        };
        let name =
            || call.selector().map_or_else(String::new, |it| it.canonical().name().to_string());
        if let Err(error) = signature.place(slot, room) {
            refuse!("{}: {error}", name());
        }
        match Value::at(signature, slot) {
            Some(real) if given.fits(real) => {
                Ok((slot, (given.ty.kind == Kind::Bool) != (real.ty.kind == Kind::Bool)))
            }
            real => {
                let what =
                    if index < 0 { "the result".into() } else { format!("argument {index}") };
                let real = real.map(Value::name).unwrap_or_default();
                refuse!("{what} of {} is {real}, not {}", name(), given.name())
            }
        }
    }

    /// # Safety
    /// `room` must have room for the site's type.
    pub unsafe fn get(self, call: &Call, index: c_long, room: *mut u8) -> Result<()> {
        let (slot, is_truth) = self.locate(call, index, room)?;
        // SAFETY: the value has the size of the site's type, which for a truth value is one byte.
        unsafe {
            call.get(slot, room)?;
            if is_truth {
                *room = u8::from(*room != 0);
            }
        }
        Ok(())
    }

    /// # Safety
    /// `value` must point at a value of the site's type.
    pub unsafe fn set(self, call: &Call, index: c_long, value: *const u8) -> Result<()> {
        let (slot, is_truth) = self.locate(call, index, value)?;
        // SAFETY: the value has the size of the site's type, which for a truth value is one byte.
        unsafe {
            if is_truth { call.set(slot, &u8::from(*value != 0)) } else { call.set(slot, value) }
        }
    }
}
