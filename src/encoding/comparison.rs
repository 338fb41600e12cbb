//! Whether two types have the same layout, whatever they are called.

use super::{Kind, Type};

/// How many steps are spent on listing a type's leaves before giving up.
const MAX_STEPS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Nature {
    Object,
    Pointer,
    Integer,
    Float,
    Vector,
    Bits,
}

/// A scalar inside a type. Its extent is in bits.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Leaf {
    start: u128,
    width: u128,
    nature: Nature,
}

impl Type {
    /// Whether the two agree in size, in alignment, and in the place and nature of every scalar.
    ///
    /// Signedness is ignored. Objects, blocks and classes match one another, and nothing else.
    /// Types with tens of thousands of scalars match only if they are also nested alike.
    pub fn same_layout(&self, other: &Type) -> bool {
        if (self.size, self.align) != (other.size, other.align) {
            return false;
        }
        nested_alike(self, other) || leaves(self).is_some_and(|ours| Some(ours) == leaves(other))
    }
}

fn nested_alike(a: &Type, b: &Type) -> bool {
    a.size == b.size
        && match (&a.kind, &b.kind) {
            (Kind::Void, Kind::Void) => true,
            (Kind::Array { element: a, .. }, Kind::Array { element: b, .. })
            | (Kind::Complex(a), Kind::Complex(b))
            | (Kind::Atomic(a), Kind::Atomic(b)) => nested_alike(a, b),
            (Kind::Struct(a), Kind::Struct(b)) | (Kind::Union(a), Kind::Union(b)) => {
                a.len() == b.len()
                    && a.iter()
                        .zip(b)
                        .all(|(a, b)| a.offset == b.offset && nested_alike(&a.ty, &b.ty))
            }
            _ => leaf(a, 0).is_some_and(|ours| Some(ours) == leaf(b, 0)),
        }
}

/// In order and without repeats; `None` if they are unknown or too many.
fn leaves(ty: &Type) -> Option<Vec<Leaf>> {
    let (mut leaves, mut steps_left) = (Vec::new(), MAX_STEPS);
    collect(ty, 0, &mut leaves, &mut steps_left)?;
    leaves.sort_unstable();
    leaves.dedup();
    Some(leaves)
}

fn collect(ty: &Type, offset: usize, leaves: &mut Vec<Leaf>, steps_left: &mut usize) -> Option<()> {
    let steps = match &ty.kind {
        Kind::Unknown => return None,
        // Empty fields yield nothing, but passing them takes time too.
        Kind::Struct(fields) | Kind::Union(fields) => 1 + fields.len(),
        _ => 1,
    };
    *steps_left = steps_left.checked_sub(steps)?;
    leaves.extend(leaf(ty, offset));
    ty.members().try_for_each(|(start, member)| collect(member, offset + start, leaves, steps_left))
}

fn leaf(ty: &Type, offset: usize) -> Option<Leaf> {
    let start = offset as u128 * 8;
    let nature = match ty.kind {
        Kind::BitField { shift, width } => {
            let start = start + shift as u128;
            return Some(Leaf { start, width: width as u128, nature: Nature::Bits });
        }
        Kind::Integer { .. } | Kind::Bool => Nature::Integer,
        Kind::Float => Nature::Float,
        Kind::Vector(_) => Nature::Vector,
        _ if ty.is_object() => Nature::Object,
        _ if ty.is_pointer() => Nature::Pointer,
        _ => return None,
    };
    Some(Leaf { start, width: ty.size as u128 * 8, nature })
}
