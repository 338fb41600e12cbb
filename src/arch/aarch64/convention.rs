//! Linux's AAPCS64 calling convention: where each argument and the result travel on AArch64.
//!
//! The terms and rules are those of the standard's section "Parameter passing".

use std::mem::offset_of;

use super::frame::{Frame, Vector, Word};
use crate::arch::plan::{Home, Piece, Place, Plan, Route};
use crate::arch::unsupported::{Unsupported, check_argument_bytes, check_type};
use crate::encoding::{Kind, Type};

/// How many registers of each kind carry arguments.
const BANK_SIZE: usize = 8;

/// The most members that a homogeneous aggregate has.
const MAX_MEMBERS: usize = 4;

enum Class {
    /// In vector registers, this many bytes in each.
    Vectors(usize),
    Integers,
    /// In memory, by address.
    Indirect,
}

/// The registers of one kind, and how many of them are taken.
struct Bank {
    first: usize,
    stride: usize,
    taken: usize,
}

/// The registers and stack handed out so far.
struct Allocator {
    integers: Bank,
    vectors: Bank,
    stack_size: usize,
}

pub fn plan(result: &Type, arguments: &[&Type]) -> Result<Plan, Unsupported> {
    let route = match classify(result)? {
        Class::Indirect => Route::Indirect(Home::Register(offset_of!(Frame, result_address))),
        class => {
            Allocator::new(offset_of!(Frame, integer_results), offset_of!(Frame, vector_results))
                .route(result, class)
        }
    };
    let mut allocator = Allocator::new(offset_of!(Frame, integers), offset_of!(Frame, vectors));
    let mut places = Vec::with_capacity(arguments.len());
    let mut copied = 0;
    for &ty in arguments {
        let route = allocator.route(ty, classify(ty)?);
        if let Route::Indirect(_) = route {
            copied += ty.size;
        }
        check_argument_bytes(allocator.stack_size + copied)?;
        places.push(Place { size: ty.size, route });
    }
    Ok(Plan {
        arguments: places,
        result: Place { size: result.size, route },
        stack_size: allocator.stack_size.next_multiple_of(16),
        stacked_results: 0,
    })
}

impl Bank {
    /// Takes `count` registers and gives the first one's offset in the frame. Once a value has not
    /// fitted, no later one does.
    fn take(&mut self, count: usize) -> Option<usize> {
        let register = self.first + self.taken * self.stride;
        self.taken += count;
        (self.taken <= BANK_SIZE).then_some(register)
    }

    /// Spreads `size` bytes over registers, `step` in each.
    fn spread(&mut self, size: usize, step: usize) -> Option<Route> {
        let count = size.div_ceil(step);
        let first = self.take(count)?;
        let pieces = (0..count).map(|index| Piece {
            register: (first + index * self.stride) as u16,
            offset: (index * step) as u8,
            length: step.min(size - index * step) as u8,
        });
        Some(Route::Registers(pieces.collect()))
    }
}

impl Allocator {
    fn new(integers: usize, vectors: usize) -> Allocator {
        Allocator {
            integers: Bank { first: integers, stride: size_of::<Word>(), taken: 0 },
            vectors: Bank { first: vectors, stride: size_of::<Vector>(), taken: 0 },
            stack_size: 0,
        }
    }

    fn route(&mut self, ty: &Type, class: Class) -> Route {
        if let Some(signed) = ty.word_signedness() {
            return Route::Integer { home: self.word(), signed };
        }
        let in_registers = match class {
            _ if ty.size == 0 => Some(Route::Registers(Default::default())),
            Class::Indirect => Some(Route::Indirect(self.word())),
            Class::Vectors(step) => self.vectors.spread(ty.size, step),
            Class::Integers => {
                if ty.align == 16 {
                    self.integers.taken = self.integers.taken.next_multiple_of(2);
                }
                self.integers.spread(ty.size, 8)
            }
        };
        in_registers.unwrap_or_else(|| Route::Stack(self.push(ty.size, ty.align)))
    }

    fn word(&mut self) -> Home {
        self.integers.take(1).map_or_else(|| Home::Stack(self.push(8, 8)), Home::Register)
    }

    fn push(&mut self, size: usize, align: usize) -> usize {
        let offset = self.stack_size.next_multiple_of(align.max(8));
        self.stack_size = offset + size;
        offset
    }
}

fn classify(ty: &Type) -> Result<Class, Unsupported> {
    check_type(ty)?;
    if matches!(ty.kind, Kind::Vector(_)) && ty.size < 8 {
        return Err(Unsupported("compilers disagree on how a vector under 8 bytes is passed"));
    }
    let mut base = None;
    let homogeneous = count_members(ty, &mut base).is_some_and(|count| count <= MAX_MEMBERS);
    match base {
        Some(base) if homogeneous => {
            if ty.contains(&|part| matches!(part.kind, Kind::Atomic(_))) {
                return Err(Unsupported("compilers disagree on how atomic floats are passed"));
            }
            Ok(Class::Vectors(base.size))
        }
        _ if ty.size > 16 => Ok(Class::Indirect),
        _ => Ok(Class::Integers),
    }
}

/// How many of one floating-point or short vector type fill `ty`, if it holds nothing else and has
/// no padding. The first such type that is met is left in `base`.
fn count_members<'a>(ty: &'a Type, base: &mut Option<&'a Type>) -> Option<usize> {
    let count = match &ty.kind {
        Kind::Vector(_) if ty.size != 8 && ty.size != 16 => return None,
        Kind::Float | Kind::Vector(_) => {
            let base = base.get_or_insert(ty);
            ((base.kind == Kind::Float) == (ty.kind == Kind::Float)).then_some(1)?
        }
        Kind::Atomic(value) => count_members(value, base)?,
        Kind::Complex(part) => 2 * count_members(part, base)?,
        Kind::Array { element, count } if *count > 0 => count * count_members(element, base)?,
        Kind::Struct(fields) => {
            fields.iter().map(|field| count_members(&field.ty, base)).sum::<Option<usize>>()?
        }
        Kind::Union(fields) => fields
            .iter()
            .try_fold(0, |most: usize, field| Some(most.max(count_members(&field.ty, base)?)))?,
        _ => return None,
    };
    (ty.size == count * base.map_or(0, |base| base.size)).then_some(count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arch::notation::Notation;

    const NOTATION: Notation = Notation {
        plan,
        banks: &[
            (offset_of!(Frame, integers), 8, "x0 x1 x2 x3 x4 x5 x6 x7"),
            (offset_of!(Frame, result_address), 8, "x8"),
            (offset_of!(Frame, vectors), 16, "v0 v1 v2 v3 v4 v5 v6 v7"),
            (offset_of!(Frame, integer_results), 8, "X0 X1"),
            (offset_of!(Frame, vector_results), 16, "V0 V1 V2 V3"),
        ],
    };

    #[test]
    fn each_type_as_result_and_argument() {
        for (ty, expected) in [
            ("c", "X0 <- x0"),
            ("{S=qd}", "X0:8,X1:8 <- x0:8,x1:8"),
            ("{S=if}", "X0:8 <- x0:8"),
            ("{S=fd}", "X0:8,X1:8 <- x0:8,x1:8"),
            ("{S=fff}", "V0:4,V1:4,V2:4 <- v0:4,v1:4,v2:4"),
            ("{S=[4d]}", "V0:8,V1:8,V2:8,V3:8 <- v0:8,v1:8,v2:8,v3:8"),
            ("{S=[5f]}", "*x8 <- *x0"),
            ("{S=qqq}", "*x8 <- *x0"),
            ("{S=D}", "V0:16 <- v0:16"),
            ("(U=Dq)", "X0:8,X1:8 <- x0:8,x1:8"),
            ("(U=f[2f]{E=})", "V0:4,V1:4 <- v0:4,v1:4"),
            ("jD", "V0:16,V1:16 <- v0:16,v1:16"),
            ("t", "X0:8,X1:8 <- x0:8,x1:8"),
            ("![16,16f]", "V0:16 <- v0:16"),
            ("![32,16f]", "*x8 <- *x0"),
            ("{E=}", "- <- -"),
        ] {
            assert_eq!(NOTATION.of(&ty.repeat(2)), expected, "{ty}");
        }
    }

    #[test]
    fn registers_run_out() {
        assert_eq!(NOTATION.of("vqti"), "- <- x0 x2:8,x3:8 x4");
        assert!(NOTATION.of("vqqqqqqq{S=qq}ct{S=qqq}").ends_with("x6 sp+0 sp+16 sp+32 *sp+48"));
        assert!(NOTATION.of("vdddddd{S=fff}fq").ends_with("v5:8 sp+0 sp+16 x0"));
        assert_eq!(NOTATION.plan("vqqqqqqqqc").unwrap().stack_size, 16);
    }

    #[test]
    fn refusals() {
        for types in ["v![32,32f]", "v{S=Af}", "{S=[1048577c]}", "v{S=[600000c]}{S=[600000c]}"] {
            assert!(NOTATION.plan(types).is_err(), "{types}");
        }
    }
}
