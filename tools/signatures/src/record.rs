//! Random structs and unions.

use fastrand::Rng;

use crate::scalars::Family;
use crate::types::{Catalogue, Type};

/// A bit-field's C type, its code, and its size in bits.
type Storage = (&'static str, char, usize);

const STORAGES: [Storage; 6] = [
    ("unsigned char", 'C', 8),
    ("short", 's', 16),
    ("int", 'i', 32),
    ("unsigned", 'I', 32),
    ("unsigned long", 'Q', 64),
    ("unsigned __int128", 'T', 128),
];

#[derive(Default)]
struct Record {
    is_union: bool,
    /// Whether the encoding names the fields, as GCC's does for an ivar.
    named: bool,
    /// Whether bit-fields are encoded as for Apple's targets, by width alone.
    apple: bool,
    members: String,
    encoding: String,
    fill: String,
    /// In bits.
    end: usize,
    align: usize,
}

pub fn random(rng: &mut Rng, catalogue: &Catalogue, name: String) -> Type {
    let mut record = Record {
        is_union: rng.u8(..4) == 0,
        named: rng.u8(..6) == 0,
        apple: rng.bool(),
        align: 1,
        ..Record::default()
    };
    // Left to chance, aggregates of one floating-point type would hardly occur.
    let uniform = match rng.u8(..16) {
        0..3 => Some(catalogue.scalar(rng, Family::Float)),
        3 => Some(catalogue.scalar(rng, Family::Rare)),
        _ => None,
    };
    let has_bit_fields = uniform.is_none() && rng.u8(..5) == 0;
    let count = if rng.u8(..50) == 0 { 0 } else { rng.usize(1..=5) };
    for index in 0..count {
        let field = format!("f{index}");
        if has_bit_fields && rng.u8(..3) > 0 {
            record.add_bit_field(rng, &field);
        } else {
            let ty = uniform.unwrap_or_else(|| mixed_member(rng, catalogue));
            record.add(&field, ty, (rng.u8(..5) == 0).then(|| rng.usize(1..=4)));
        }
    }
    record.finish(name)
}

/// Never holds a `_Float16`: on x86-64, GCC 12 misclassifies some mixed records that do.
fn mixed_member<'a>(rng: &mut Rng, catalogue: &'a Catalogue) -> &'a Type {
    loop {
        let ty = catalogue.any(rng, 25);
        if !ty.encoding.contains("HALF") {
            return ty;
        }
    }
}

impl Record {
    fn add(&mut self, field: &str, ty: &Type, length: Option<usize>) {
        let Type { name, encoding, .. } = ty;
        if let Some(length) = length {
            self.members += &format!(" {name} {field}[{length}];");
            self.encode(field, &format!("[{length}{encoding}]"));
            self.fill += &format!(
                "    for (int i = 0; i < {length}; i++) {name}_fill(&v->{field}[i], pen);\n"
            );
        } else {
            self.members += &format!(" {name} {field};");
            self.encode(field, encoding);
            self.fill += &format!("    {name}_fill(&v->{field}, pen);\n");
        }
        let start = self.first_free_bit().next_multiple_of(ty.align * 8);
        self.occupy(start + ty.size * 8 * length.unwrap_or(1), ty.align);
    }

    fn add_bit_field(&mut self, rng: &mut Rng, field: &str) {
        let (storage, width) = match (self.apple, rng.u8(..4)) {
            // Apple's form names no type; these are the ones that the runtime assumes.
            (true, 0) => (("unsigned long", 'Q', 64), rng.usize(33..=64)),
            (true, _) => (("unsigned", 'I', 32), rng.usize(1..=32)),
            (false, _) => {
                let storage = STORAGES[rng.usize(..STORAGES.len())];
                (storage, rng.usize(1..=storage.2))
            }
        };
        self.place_bits(field, storage, width);
        self.fill += &format!("    v->{field} = next_bits(pen);\n");
        // Only after a field of its type is a zero width laid out alike on both CPUs.
        if !self.is_union && (!self.apple || storage.2 == 32) && rng.u8(..6) == 0 {
            self.place_bits("", storage, 0);
        }
    }

    fn place_bits(&mut self, field: &str, (c_type, code, unit): Storage, width: usize) {
        let free = self.first_free_bit();
        let fits = width > 0 && free % unit + width <= unit;
        let start = if fits { free } else { free.next_multiple_of(unit) };
        self.members += &format!(" {c_type} {field} : {width};");
        let encoding =
            if self.apple { format!("b{width}") } else { format!("b{start}{code}{width}") };
        self.encode(field, &encoding);
        self.occupy(start + width, unit / 8);
    }

    fn encode(&mut self, field: &str, encoding: &str) {
        if self.named {
            self.encoding += &format!("\\\"{field}\\\"");
        }
        self.encoding += encoding;
    }

    fn first_free_bit(&self) -> usize {
        if self.is_union { 0 } else { self.end }
    }

    fn occupy(&mut self, end: usize, align: usize) {
        self.end = self.end.max(end);
        self.align = self.align.max(align);
    }

    fn finish(self, name: String) -> Type {
        let Record { members, encoding, fill, align, .. } = self;
        let (keyword, encoding) = if self.is_union {
            ("union", format!("(u={encoding})"))
        } else {
            ("struct", format!("{{s={encoding}}}"))
        };
        let size = self.end.next_multiple_of(align * 8) / 8;
        let declaration = format!("{keyword} {{{members} }} {name}");
        Type { name, encoding, size, align, family: None, declaration, fill }
    }
}
