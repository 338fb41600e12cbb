//! C's rules for laying out arrays, structs, unions, bit-fields and atomics.
//!
//! Packing and `alignas` leave no trace in an encoding, so natural alignment is assumed.

use super::error::Reason;
use super::{Field, Kind, Type};
// This is the one rule of layout on which the CPUs differ.
use crate::abi::UNNAMED_BIT_FIELDS_ALIGN;

/// The largest atomic that is padded so that one instruction can reach it.
const MAX_PADDED_ATOMIC: usize = 16;

/// A bit-field as it is encoded.
pub(super) struct BitField {
    /// In bits from the start of its struct. Apple's form leaves it out.
    pub position: Option<usize>,
    /// The size of the declared type.
    pub unit: usize,
    pub width: usize,
}

impl BitField {
    /// Apple's form gives a width alone. The type is taken to be `unsigned`, or for more than 32
    /// bits the smallest integer that has room.
    pub(super) fn of_width(width: usize) -> BitField {
        let unit = width.div_ceil(8).clamp(4, 16).next_power_of_two();
        BitField { position: None, unit, width }
    }

    pub(super) fn into_type(self) -> Type {
        let shift = self.position.unwrap_or(0) % (self.unit * 8);
        Type::scalar(Kind::BitField { shift, width: self.width }, self.unit)
    }
}

/// A struct or union whose fields are being added.
pub(super) struct Record {
    is_union: bool,
    fields: Vec<Field>,
    /// The bits taken so far. Wide enough that no encoding of a permitted length overflows it.
    end: u128,
    align: usize,
    known: bool,
}

impl Record {
    pub(super) fn new(is_union: bool) -> Record {
        Record { is_union, fields: Vec::new(), end: 0, align: 1, known: true }
    }

    pub(super) fn add(&mut self, ty: Type) -> Result<(), Reason> {
        self.known &= has_layout(&ty);
        let start = self.first_free_bit().next_multiple_of(bits(ty.align));
        self.end = self.end.max(start + bits(ty.size));
        self.align = self.align.max(ty.align);
        self.fields.push(Field { offset: checked_size(start / 8)?, ty });
        Ok(())
    }

    pub(super) fn add_bit_field(&mut self, field: BitField, unnamed: bool) -> Result<(), Reason> {
        let (free, unit, width) = (self.first_free_bit(), bits(field.unit), field.width as u128);
        let fits = |start: u128| start % unit + width <= unit;
        let start = match field.position {
            Some(position) => position as u128,
            None if width > 0 && fits(free) => free,
            None => free.next_multiple_of(unit),
        };
        // Only packing gives such positions, and then the other fields could be anywhere.
        self.known &= start >= free && fits(start);
        self.end = self.end.max(start + width);
        if UNNAMED_BIT_FIELDS_ALIGN || (width > 0 && !unnamed) {
            self.align = self.align.max(field.unit);
        }
        if width > 0 {
            let shift = start % unit;
            let ty = BitField { position: Some(shift as usize), ..field }.into_type();
            self.fields.push(Field { offset: checked_size((start - shift) / 8)?, ty });
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Type, Reason> {
        let size = checked_size(self.end.next_multiple_of(bits(self.align)) / 8)?;
        if !self.known {
            return Ok(Type::UNKNOWN);
        }
        let kind = if self.is_union { Kind::Union(self.fields) } else { Kind::Struct(self.fields) };
        Ok(Type { kind, size, align: self.align })
    }

    fn first_free_bit(&self) -> u128 {
        if self.is_union { 0 } else { self.end }
    }
}

pub(super) fn array(element: Type, count: usize) -> Result<Type, Reason> {
    if !has_layout(&element) {
        return Ok(Type::UNKNOWN);
    }
    let size = checked_size(element.size as u128 * count as u128)?;
    Ok(Type { size, align: element.align, kind: Kind::Array { element: Box::new(element), count } })
}

pub(super) fn complex(part: Type) -> Type {
    Type { size: 2 * part.size, align: part.align, kind: Kind::Complex(Box::new(part)) }
}

pub(super) fn vector(element: Type, size: usize, align: usize) -> Result<Type, Reason> {
    if !size.is_power_of_two() || !align.is_power_of_two() || size < element.size.max(align) {
        return Err(Reason::BadVector);
    }
    Ok(Type { size: checked_size(size as u128)?, align, kind: Kind::Vector(Box::new(element)) })
}

/// Follows clang, the only compiler that encodes atomics.
pub(super) fn atomic(value: Type) -> Type {
    if !has_layout(&value) {
        return Type::UNKNOWN;
    }
    let (mut size, mut align) = (value.size, value.align);
    if size <= MAX_PADDED_ATOMIC {
        size = size.next_power_of_two();
        align = size;
    }
    Type { size, align, kind: Kind::Atomic(Box::new(value)) }
}

fn has_layout(ty: &Type) -> bool {
    !matches!(ty.kind, Kind::Unknown | Kind::Void | Kind::BitField { .. })
}

fn bits(bytes: usize) -> u128 {
    bytes as u128 * 8
}

fn checked_size(bytes: u128) -> Result<usize, Reason> {
    isize::try_from(bytes).map(isize::cast_unsigned).map_err(|_| Reason::TooLarge)
}
