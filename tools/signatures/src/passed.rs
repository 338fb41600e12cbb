//! The types of watched methods: the catalogue's, and those that an encoding cannot describe.

use clap::ValueEnum;
use fastrand::Rng;

use crate::scalars::Family;
use crate::types::{Catalogue, Type};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Language {
    /// With encodings in GCC's form.
    C,
    /// With ARC, and the encodings that clang gives the methods.
    #[value(name = "objective-c++")]
    ObjectiveCxx,
}

/// What an encoding shows of how a value is passed. These are `enum trace` in `watched.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trace {
    /// All of it.
    Told,
    /// That it is not the whole truth.
    Doubted,
    /// It reads like another type's, which is passed otherwise.
    Hidden,
}

#[derive(Clone)]
pub struct Passed {
    pub name: String,
    /// The inside of a C string literal.
    pub encoding: String,
    pub size: usize,
    pub family: Option<Family>,
    pub trace: Trace,
    /// The trace where frame offsets give the size.
    pub numbered_trace: Trace,
    /// For a C++ class, the C type of the value that it holds.
    pub held: Option<String>,
}

pub struct Stock {
    pub language: Language,
    catalogue: Catalogue,
    undescribed: Vec<Passed>,
    definitions: String,
}

/// The macros of `watched.h` that give a class its members.
const CLASSES: [&str; 4] = ["destructor", "copier", "pointing", "weak"];

impl Stock {
    pub fn random(rng: &mut Rng, count: usize, language: Language, widest_vector: usize) -> Stock {
        let catalogue = Catalogue::random(rng, count, language == Language::C);
        let mut stock =
            Stock { language, catalogue, undescribed: Vec::new(), definitions: String::new() };
        for round in 0..8 {
            stock.add_packed(rng);
            if round < 4 {
                stock.add_aligned(rng);
            }
            for size in [32, 64] {
                if round < 3 && size <= widest_vector {
                    stock.add_vector(size);
                }
            }
            if language == Language::ObjectiveCxx {
                stock.add_class(rng, CLASSES[round % CLASSES.len()], false);
                stock.add_class(rng, CLASSES[round % CLASSES.len()], true);
            }
        }
        stock
    }

    pub fn source(&self) -> String {
        self.catalogue.source() + &self.definitions
    }

    pub fn any(&self, rng: &mut Rng, undescribed_percent: u8) -> Passed {
        if rng.u8(..100) < undescribed_percent {
            return self.undescribed[rng.usize(..self.undescribed.len())].clone();
        }
        self.described(self.catalogue.any(rng, 40))
    }

    pub fn scalar(&self, rng: &mut Rng, family: Family) -> Passed {
        self.described(self.catalogue.scalar(rng, family))
    }

    fn described(&self, ty: &Type) -> Passed {
        let Type { name, encoding, size, family, .. } = ty;
        // clang writes nothing for a vector, and for Apple's ABI not the type of a bit-field.
        // clang 19 departs from the x86-64 ABI for an `__int128`.
        let trace = match self.language {
            Language::ObjectiveCxx if encoding.starts_with('!') => Trace::Doubted,
            Language::ObjectiveCxx if encoding.contains(['!', 'b']) => Trace::Hidden,
            Language::ObjectiveCxx if matches!(&**encoding, "t" | "T") => Trace::Hidden,
            _ => Trace::Told,
        };
        Passed { family: *family, ..Passed::new(name.clone(), encoding.clone(), *size, trace) }
    }

    fn name(&self, sort: &str) -> String {
        format!("{sort}_{}", self.undescribed.len())
    }

    fn add(&mut self, ty: Passed, declaration: &str, fill: &str) {
        let Passed { name, encoding, .. } = &ty;
        self.definitions += &format!(
            "typedef {declaration};\n\
             FILLER({name}) {{ {fill}; }}\n\
             DESCRIBE({name}, \"{encoding}\");\n\n"
        );
        self.undescribed.push(ty);
    }

    fn add_packed(&mut self, rng: &mut Rng) {
        let (mut members, mut encoding) = (String::new(), String::new());
        let (mut size, mut natural_size, mut align) = (0, 0_usize, 1);
        for index in 0..rng.usize(2..=4) {
            let family = if rng.u8(..4) == 0 { Family::Float } else { Family::Integer };
            let member = self.catalogue.scalar(rng, family);
            members += &format!(" {} f{index};", member.name);
            encoding += &member.encoding;
            size += member.size;
            natural_size = natural_size.next_multiple_of(member.align) + member.size;
            align = align.max(member.align);
        }
        let name = self.name("packed");
        let declaration = format!("struct __attribute__((packed)) {{{members} }} {name}");
        let mut ty = Passed::new(name, format!("{{s={encoding}}}"), size, Trace::Hidden);
        if size != natural_size.next_multiple_of(align) {
            ty.numbered_trace = Trace::Doubted;
        }
        self.add(ty, &declaration, "fill_bytes(v, sizeof *v, pen)");
    }

    fn add_aligned(&mut self, rng: &mut Rng) {
        let (name, align) = (self.name("aligned"), 16 << rng.u8(..3));
        let family = if rng.bool() { Family::Float } else { Family::Integer };
        let Passed { name: member, encoding, .. } = self.scalar(rng, family);
        let declaration =
            format!("struct __attribute__((aligned({align}))) {{ {member} f0; }} {name}");
        let ty = Passed::new(name, format!("{{s={encoding}}}"), align, Trace::Hidden);
        self.add(ty, &declaration, &format!("{member}_fill(&v->f0, pen)"));
    }

    fn add_vector(&mut self, size: usize) {
        let name = self.name(&format!("vector{size}"));
        let declaration = format!("float {name} __attribute__((vector_size({size})))");
        let ty = Passed::new(name, format!("![{size},{size}f]"), size, Trace::Doubted);
        self.add(ty, &declaration, "fill_bytes(v, sizeof *v, pen)");
    }

    fn add_class(&mut self, rng: &mut Rng, sort: &str, is_template: bool) {
        let Passed { name: held, encoding, size, trace, .. } = self.any(rng, 0);
        let members = format!("{}_MEMBERS", sort.to_uppercase());
        let mut name = self.name(sort);
        let trace = if is_template {
            self.definitions += &format!(
                "template <class T> struct {name}_template {{ {members}({name}_template, T) }};\n\n"
            );
            name += &format!("_template<{held}>");
            // A result is copied out by the size that its fields give.
            if trace == Trace::Told { Trace::Doubted } else { Trace::Hidden }
        } else {
            self.definitions += &format!("struct {name} {{ {members}({name}, {held}) }};\n\n");
            Trace::Hidden
        };
        let encoding = format!("{{{name}={encoding}}}");
        self.undescribed
            .push(Passed { held: Some(held), ..Passed::new(name, encoding, size, trace) });
    }
}

impl Passed {
    fn new(name: String, encoding: String, size: usize, trace: Trace) -> Passed {
        Passed { name, encoding, size, family: None, trace, numbered_trace: trace, held: None }
    }

    /// Whether it can follow `...`, and arrives there as itself.
    pub fn can_be_unnamed(&self) -> bool {
        let is_promoted = self.family.is_some() && (self.size < 4 || self.encoding == "f");
        self.held.is_none() && !is_promoted
    }

    /// The C type that the driver makes and compares values of.
    pub fn plain(&self) -> &str {
        self.held.as_deref().unwrap_or(&self.name)
    }

    /// An expression of this type, from the address of a plain value.
    pub fn load(&self, address: &str) -> String {
        match &self.held {
            Some(held) => format!("({}{{*({held} *){address}}})", self.name),
            None => format!("*({} *){address}", self.name),
        }
    }

    /// The plain value in an expression of this type.
    pub fn unwrap(&self, expression: &str) -> String {
        if self.held.is_some() { format!("{expression}.value()") } else { expression.into() }
    }
}
