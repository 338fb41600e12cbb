//! The catalogue of C types that signatures draw on.
//!
//! Each type `tN` comes with `tN_fill`, which writes every member and no padding, and `tN_type`,
//! its entry for the driver.

use fastrand::Rng;

use crate::record;
use crate::scalars::{Family, SCALARS};

/// `MAX_VALUE_SIZE` in `values.h`.
const MAX_SIZE: usize = 128;

/// Keeps an encoding short enough to be read in a failure's report.
const MAX_ENCODING: usize = 160;

pub struct Type {
    pub name: String,
    /// The inside of a C string literal.
    pub encoding: String,
    /// Needed for the positions of bit-fields. The C file asserts both.
    pub size: usize,
    pub align: usize,
    /// `None` for a struct or union.
    pub family: Option<Family>,
    /// The `typedef`, without the keyword.
    pub declaration: String,
    /// Statements that fill `*v`.
    pub fill: String,
}

pub struct Catalogue {
    scalars: Vec<Type>,
    records: Vec<Type>,
}

impl Catalogue {
    /// An empty struct has another size in C++, so a file that is not C has none.
    pub fn random(rng: &mut Rng, record_count: usize, is_c: bool) -> Catalogue {
        let scalars = SCALARS.iter().enumerate().map(|(index, scalar)| {
            let name = format!("t{index}");
            Type {
                encoding: scalar.encoding.into(),
                size: scalar.size,
                align: scalar.align,
                family: Some(scalar.family),
                declaration: scalar.declaration.replace('$', &name),
                fill: format!("    {}(v, sizeof *v, pen);\n", scalar.filler),
                name,
            }
        });
        let mut catalogue = Catalogue { scalars: scalars.collect(), records: Vec::new() };
        while catalogue.records.len() < record_count {
            let name = format!("t{}", SCALARS.len() + catalogue.records.len());
            // The rules are most intricate for what is small enough for registers.
            let limit = if rng.u8(..3) == 0 { MAX_SIZE } else { 16 };
            let record = record::random(rng, &catalogue, name);
            if (usize::from(!is_c)..=limit).contains(&record.size)
                && record.encoding.len() <= MAX_ENCODING
            {
                catalogue.records.push(record);
            }
        }
        catalogue
    }

    pub fn scalar(&self, rng: &mut Rng, family: Family) -> &Type {
        let members: Vec<_> = self.scalars.iter().filter(|ty| ty.family == Some(family)).collect();
        members[rng.usize(..members.len())]
    }

    /// A type fit for a member or a result, which is a record `record_percent` of the time.
    pub fn any(&self, rng: &mut Rng, record_percent: u8) -> &Type {
        if !self.records.is_empty() && rng.u8(..100) < record_percent {
            return &self.records[rng.usize(..self.records.len())];
        }
        let family = match rng.u8(..100) {
            0..38 => Family::Integer,
            38..50 => Family::Pointer,
            50..88 => Family::Float,
            _ => Family::Rare,
        };
        self.scalar(rng, family)
    }

    pub fn source(&self) -> String {
        self.scalars.iter().chain(&self.records).map(Type::source).collect()
    }
}

impl Type {
    fn source(&self) -> String {
        let Type { name, encoding, size, align, declaration, fill, .. } = self;
        format!(
            "typedef {declaration};\n\
             FILLER({name}) {{\n{fill}}}\n\
             CHECK_LAYOUT({name}, {size}, {align});\n\
             DESCRIBE({name}, \"{encoding}\");\n\n"
        )
    }
}
