//! Converts a number as a call in C would, for a block whose parameter has another type than the
//! argument of an override.

use crate::encoding::{Kind, Type};

#[derive(Clone, Copy)]
pub enum Conversion {
    /// Extends an integer of so many bytes to a word, whose first bytes then suit any integer.
    Extend {
        size: usize,
        signed: bool,
    },
    ToBool,
    ToDouble,
    ToFloat,
}

impl Conversion {
    /// Nothing if the value can be passed as it is, or cannot be converted.
    pub fn between(from: &Type, to: &Type) -> Option<Conversion> {
        let is_integer = |ty: &Type| !ty.is_pointer() && ty.word_signedness().is_some();
        match (&from.kind, from.size, &to.kind, to.size) {
            _ if from == to => None,
            (Kind::Float, 4, Kind::Float, 8) => Some(Conversion::ToDouble),
            (Kind::Float, 8, Kind::Float, 4) => Some(Conversion::ToFloat),
            _ if !is_integer(from) || !is_integer(to) => None,
            (.., Kind::Bool, _) => Some(Conversion::ToBool),
            // A callee may rely on how its caller has extended a narrower integer than `int`.
            (_, size, _, to_size) if size == to_size && size >= 4 => None,
            (_, size, ..) => Some(Conversion::Extend { size, signed: from.word_signedness()? }),
        }
    }

    /// A value is in the first bytes, and those of the given one are followed by zeros.
    pub fn apply(self, value: [u8; 8]) -> [u8; 8] {
        let bits = u64::from_le_bytes(value);
        let converted = match self {
            Conversion::Extend { signed: false, .. } => bits,
            Conversion::Extend { size, signed: true } => {
                let unused = 64 - 8 * size;
                ((bits << unused) as i64 >> unused) as u64
            }
            Conversion::ToBool => (bits != 0).into(),
            Conversion::ToDouble => f64::from(f32::from_bits(bits as u32)).to_bits(),
            Conversion::ToFloat => (f64::from_bits(bits) as f32).to_bits().into(),
        };
        converted.to_le_bytes()
    }
}
