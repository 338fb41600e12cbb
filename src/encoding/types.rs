//! A parsed type: its layout, without names or qualifiers.
//!
//! A size is at most `isize::MAX` and a multiple of the alignment, which is a power of two.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    pub kind: Kind,
    pub size: usize,
    pub align: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Void,
    Object,
    Block,
    Class,
    Selector,
    CString,
    Pointer,
    Integer {
        signed: bool,
    },
    Bool,
    /// `_Float16`, `float`, `double` or `long double`: the size tells which.
    Float,
    /// Two of this type.
    Complex(Box<Type>),
    /// As many of this type as fill the size.
    Vector(Box<Type>),
    Array {
        element: Box<Type>,
        count: usize,
    },
    Struct(Vec<Field>),
    Union(Vec<Field>),
    /// `width` bits, from bit `shift` of a storage unit that has the type's size.
    BitField {
        shift: usize,
        width: usize,
    },
    /// An atomic member or aggregate. An atomic scalar that stands alone is just that scalar.
    Atomic(Box<Type>),
    /// Well formed, but of unknown layout: `?`, `{Name}`, or whatever holds one. Its size is 0.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// In bytes, from the start of the struct or union.
    pub offset: usize,
    pub ty: Type,
}

impl Type {
    pub(crate) const UNKNOWN: Type = Type { kind: Kind::Unknown, size: 0, align: 1 };

    pub(super) const fn scalar(kind: Kind, size: usize) -> Type {
        Type { kind, size, align: if size == 0 { 1 } else { size } }
    }

    pub(crate) const fn pointer(kind: Kind) -> Type {
        Type::scalar(kind, size_of::<usize>())
    }

    /// Whether this is a pointer to an object, be it a block or a class.
    pub fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object | Kind::Block | Kind::Class)
    }

    /// Whether this is a pointer of any sort.
    pub fn is_pointer(&self) -> bool {
        self.is_object() || matches!(self.kind, Kind::Selector | Kind::CString | Kind::Pointer)
    }

    /// For a pointer or an integer of at most a word, whether it is signed.
    pub fn word_signedness(&self) -> Option<bool> {
        match self.kind {
            Kind::Integer { signed } if self.size <= size_of::<usize>() => Some(signed),
            Kind::Bool => Some(false),
            _ => self.is_pointer().then_some(false),
        }
    }

    /// Whether `test` holds for this type, or for any that it holds by value.
    pub fn contains(&self, test: &impl Fn(&Type) -> bool) -> bool {
        test(self)
            || match &self.kind {
                Kind::Complex(inner)
                | Kind::Vector(inner)
                | Kind::Atomic(inner)
                | Kind::Array { element: inner, .. } => inner.contains(test),
                Kind::Struct(fields) | Kind::Union(fields) => {
                    fields.iter().any(|field| field.ty.contains(test))
                }
                _ => false,
            }
    }

    /// The size that the type would have if it were packed.
    pub(crate) fn unpadded_size(&self) -> usize {
        match &self.kind {
            Kind::Struct(fields) => {
                let bits = |field: &Field| match field.ty.kind {
                    Kind::BitField { width, .. } => width as u128,
                    _ => 8 * field.ty.unpadded_size() as u128,
                };
                fields.iter().map(bits).sum::<u128>().div_ceil(8) as usize
            }
            Kind::Union(fields) => fields.iter().map(|it| it.ty.unpadded_size()).max().unwrap_or(0),
            Kind::Array { element, count } => element.unpadded_size() * count,
            _ => self.size,
        }
    }

    /// The types directly inside this one that take up room, each with its offset. An array's
    /// elements come one by one, so the caller must bound the size or stop early.
    pub fn members(&self) -> impl Iterator<Item = (usize, &Type)> {
        let (fields, element, count): (&[Field], &Type, usize) = match &self.kind {
            Kind::Struct(fields) | Kind::Union(fields) => (fields, self, 0),
            Kind::Array { element, count } if element.size > 0 => (&[], element, *count),
            Kind::Complex(part) => (&[], part, 2),
            Kind::Atomic(value) => (&[], value, 1),
            _ => (&[], self, 0),
        };
        let fields = fields.iter().map(|field| (field.offset, &field.ty));
        let elements = (0..count).map(move |index| (index * element.size, element));
        fields.chain(elements).filter(|(_, member)| member.size > 0)
    }
}
