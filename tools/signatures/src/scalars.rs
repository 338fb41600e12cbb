//! The types that are not built from others.

pub struct Scalar {
    /// A C declaration, with `$` for the name.
    pub declaration: &'static str,
    /// The inside of a C string literal.
    pub encoding: &'static str,
    pub size: usize,
    pub align: usize,
    /// The function in `values.c` that makes a value.
    pub filler: &'static str,
    pub family: Family,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Integer,
    Pointer,
    Float,
    /// Drawn seldom: one of these decides how a whole aggregate, or a whole call, is handled.
    Rare,
    /// Only ever an argument: compilers disagree about atomic members.
    Atomic,
}

const fn scalar(
    declaration: &'static str,
    encoding: &'static str,
    size: usize,
    family: Family,
) -> Scalar {
    Scalar { declaration, encoding, size, align: size, filler: "fill_bytes", family }
}

const fn pointer(encoding: &'static str, filler: &'static str) -> Scalar {
    scalar("void *$", encoding, 8, Family::Pointer).filled_by(filler)
}

impl Scalar {
    const fn filled_by(self, filler: &'static str) -> Scalar {
        Scalar { filler, ..self }
    }

    const fn complex(self) -> Scalar {
        Scalar { size: 2 * self.size, ..self }
    }
}

pub const SCALARS: &[Scalar] = &[
    scalar("signed char $", "c", 1, Family::Integer),
    scalar("unsigned char $", "C", 1, Family::Integer),
    scalar("short $", "s", 2, Family::Integer),
    scalar("unsigned short $", "S", 2, Family::Integer),
    scalar("int $", "i", 4, Family::Integer),
    scalar("unsigned $", "I", 4, Family::Integer),
    scalar("int32_t $", "l", 4, Family::Integer),
    scalar("long $", "q", 8, Family::Integer),
    scalar("unsigned long $", "Q", 8, Family::Integer),
    scalar("bool $", "B", 1, Family::Integer).filled_by("fill_bool"),
    pointer("@", "fill_object"),
    pointer("@?", "fill_block"),
    pointer("#", "fill_class"),
    pointer(":", "fill_selector"),
    pointer("r*", "fill_string"),
    pointer("^?", "fill_bytes"),
    pointer("^{Opaque}", "fill_bytes"),
    pointer("^^{Node=^{Node}i}", "fill_bytes"),
    scalar("float $", "f", 4, Family::Float),
    scalar("double $", "d", 8, Family::Float),
    scalar("_Complex float $", "jf", 4, Family::Float).complex(),
    scalar("_Complex double $", "jd", 8, Family::Float).complex(),
    scalar("long double $", "D", 16, Family::Rare).filled_by("fill_long_doubles"),
    scalar("_Complex long double $", "jD", 16, Family::Rare)
        .complex()
        .filled_by("fill_long_doubles"),
    scalar("_Complex short $", "js", 2, Family::Rare).complex(),
    scalar("__int128 $", "t", 16, Family::Rare),
    scalar("unsigned __int128 $", "T", 16, Family::Rare),
    scalar("half $", "\" HALF \"", 2, Family::Rare),
    scalar("float $ __attribute__((vector_size(16)))", "![16,16f]", 16, Family::Rare),
    scalar("short $ __attribute__((vector_size(8)))", "![8,8s]", 8, Family::Rare),
    scalar("_Atomic int $", "Ai", 4, Family::Atomic),
    scalar("_Atomic double $", "Ad", 8, Family::Atomic),
];
