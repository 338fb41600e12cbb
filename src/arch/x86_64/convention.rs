//! The System V calling convention: where each argument and the result travel on x86-64.
//!
//! The terms and rules are those of the psABI's section 3.2.3, "Parameter Passing".

use std::mem::offset_of;

use smallvec::SmallVec;

use super::frame::{Frame, Vector, Word};
use crate::arch::plan::{Home, Piece, Place, Plan, Route};
use crate::arch::unsupported::{Unsupported, check_argument_bytes, check_type};
use crate::encoding::{Kind, Type};

/// The bytes of a `long double` that are not padding.
const X87_BYTES: u8 = 10;

/// The class of one eightbyte.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Padding,
    Integer,
    Sse,
    SseUp,
    X87,
    X87Up,
}

/// The classes of a value's two eightbytes, or `None` for a value in memory.
type Classes = Option<[Class; 2]>;

/// The registers of one kind that are still free, as offsets in the frame.
type Bank = std::iter::StepBy<std::ops::Range<usize>>;

#[derive(Clone)]
struct Registers {
    integers: Bank,
    vectors: Bank,
}

pub fn plan(result: &Type, arguments: &[&Type]) -> Result<Plan, Unsupported> {
    let mut free = Registers {
        integers: bank::<Word>(offset_of!(Frame, integers), 6),
        vectors: bank::<Vector>(offset_of!(Frame, vectors), 8),
    };
    let (route, stacked_results) = route_result(result)?;
    if let Route::Indirect(_) = route {
        free.integers.next();
    }
    let mut places = Vec::with_capacity(arguments.len());
    let mut stack_size = 0usize;
    for &ty in arguments {
        let route = classify(ty)?.and_then(|classes| free.take(ty, classes)).unwrap_or_else(|| {
            let offset = stack_size.next_multiple_of(ty.align.max(8));
            stack_size = offset + ty.size;
            word_route(ty, Home::Stack(offset)).unwrap_or(Route::Stack(offset))
        });
        check_argument_bytes(stack_size)?;
        places.push(Place { size: ty.size, route });
    }
    Ok(Plan {
        arguments: places,
        result: Place { size: result.size, route },
        stack_size: stack_size.next_multiple_of(16),
        stacked_results,
    })
}

/// The result's route, and how many x87 registers it fills.
fn route_result(ty: &Type) -> Result<(Route, usize), Unsupported> {
    let classes = classify(ty)?;
    let x87_count = match (&ty.kind, classes) {
        (Kind::Complex(part), _) if part.kind == Kind::Float && part.size == 16 => 2,
        (_, Some([Class::X87, _])) => 1,
        _ => 0,
    };
    if x87_count > 0 {
        let registers = bank::<Vector>(offset_of!(Frame, x87_results), x87_count);
        let pieces = registers.zip([0, 16]).map(|(register, offset)| Piece {
            register: register as u16,
            offset,
            length: X87_BYTES,
        });
        return Ok((Route::Registers(pieces.collect()), x87_count));
    }
    let mut free = Registers {
        integers: bank::<Word>(offset_of!(Frame, integer_results), 2),
        vectors: bank::<Vector>(offset_of!(Frame, vector_results), 2),
    };
    let in_memory = Route::Indirect(Home::Register(offset_of!(Frame, integers)));
    Ok((classes.and_then(|classes| free.take(ty, classes)).unwrap_or(in_memory), 0))
}

fn bank<Register>(first: usize, count: usize) -> Bank {
    (first..first + count * size_of::<Register>()).step_by(size_of::<Register>())
}

impl Registers {
    /// Takes registers for the whole value, or takes none.
    fn take(&mut self, ty: &Type, classes: [Class; 2]) -> Option<Route> {
        let mut left = self.clone();
        let mut pieces = SmallVec::<[Piece; 4]>::new();
        for (class, offset) in classes.into_iter().zip([0, 8]) {
            let (register, room) = match class {
                Class::Integer => (left.integers.next()?, 8),
                Class::Sse if classes[1] == Class::SseUp => (left.vectors.next()?, 16),
                Class::Sse => (left.vectors.next()?, 8),
                Class::Padding | Class::SseUp => continue,
                Class::X87 | Class::X87Up => return None,
            };
            let length = (ty.size as u8 - offset).min(room);
            pieces.push(Piece { register: register as u16, offset, length });
        }
        *self = left;
        let first = pieces.first().map(|piece| Home::Register(piece.register.into()));
        Some(first.and_then(|home| word_route(ty, home)).unwrap_or(Route::Registers(pieces)))
    }
}

fn word_route(ty: &Type, home: Home) -> Option<Route> {
    ty.word_signedness().map(|signed| Route::Integer { home, signed })
}

fn classify(ty: &Type) -> Result<Classes, Unsupported> {
    check_type(ty)?;
    // Nothing larger than a zmm register travels in one.
    if ty.size <= 64 && ty.contains(&is_uncertain_vector) {
        return Err(Unsupported("how this vector is passed depends on the compiler and its flags"));
    }
    if ty.size > 16 {
        return Ok(None);
    }
    if ty.contains(&|part| matches!(part.kind, Kind::Atomic(_))) {
        return Err(Unsupported("compilers disagree on how a small atomic aggregate is passed"));
    }
    Ok(classify_at(ty, 0))
}

/// AVX moves wide vectors into registers, and compilers differ on lone or 16-byte elements.
fn is_uncertain_vector(ty: &Type) -> bool {
    let Kind::Vector(element) = &ty.kind else { return false };
    let is_float = element.kind == Kind::Float;
    ty.size > 16 || element.size == 16 || (is_float && (ty.size < 8 || ty.size == element.size))
}

/// Classifies the part, at `offset`, of a value of at most 16 bytes.
fn classify_at(ty: &Type, offset: usize) -> Classes {
    let cover = |class, first_bit: usize, width: usize| {
        let overlaps = |start| first_bit < start + 64 && start < first_bit + width;
        Some([0, 64].map(|start| if overlaps(start) { class } else { Class::Padding }))
    };
    match ty.kind {
        Kind::Float if ty.size == 16 => Some([Class::X87, Class::X87Up]),
        Kind::Vector(_) if !offset.is_multiple_of(ty.size) => None,
        Kind::Vector(_) if ty.size == 16 => Some([Class::Sse, Class::SseUp]),
        Kind::Vector(_) if ty.size == 8 => cover(Class::Sse, offset * 8, 64),
        Kind::Float => cover(Class::Sse, offset * 8, ty.size * 8),
        Kind::BitField { shift, width } => cover(Class::Integer, offset * 8 + shift, width),
        Kind::Struct(_) | Kind::Union(_) | Kind::Array { .. } | Kind::Complex(_) => {
            classify_members(ty, offset)
        }
        _ => cover(Class::Integer, offset * 8, ty.size * 8),
    }
}

fn classify_members(ty: &Type, offset: usize) -> Classes {
    let mut classes = [Class::Padding; 2];
    for (start, member) in ty.members() {
        let [low, high] = classify_at(member, offset + start)?;
        classes = [merge(classes[0], low)?, merge(classes[1], high)?];
    }
    match classes {
        [low, Class::X87Up] if low != Class::X87 => None,
        [low, Class::SseUp] if low != Class::Sse => Some([low, Class::Sse]),
        _ => Some(classes),
    }
}

fn merge(a: Class, b: Class) -> Option<Class> {
    match (a, b) {
        _ if a == b => Some(a),
        (Class::Padding, other) | (other, Class::Padding) => Some(other),
        (Class::Integer, _) | (_, Class::Integer) => Some(Class::Integer),
        (Class::X87 | Class::X87Up, _) | (_, Class::X87 | Class::X87Up) => None,
        _ => Some(Class::Sse),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arch::notation::Notation;

    const NOTATION: Notation = Notation {
        plan,
        banks: &[
            (offset_of!(Frame, integers), 8, "rdi rsi rdx rcx r8 r9"),
            (offset_of!(Frame, vectors), 16, "xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7"),
            (offset_of!(Frame, integer_results), 8, "rax rdx"),
            (offset_of!(Frame, vector_results), 16, "xmm0 xmm1"),
            (offset_of!(Frame, x87_results), 16, "st0 st1"),
        ],
    };

    #[test]
    fn each_type_as_result_and_argument() {
        for (ty, expected) in [
            ("c", "rax <- rdi"),
            ("{S=qd}", "rax:8,xmm0:8 <- rdi:8,xmm0:8"),
            ("{S=if}", "rax:8 <- rdi:8"),
            ("{S=fff}", "xmm0:8,xmm1:4 <- xmm0:8,xmm1:4"),
            ("{S=[4d]}", "*rdi <- sp+0"),
            ("D", "st0:10 <- sp+0"),
            ("{S=D}", "st0:10 <- sp+0"),
            ("(U=Dq)", "*rdi <- sp+0"),
            ("(U=D[2q])", "rax:8,rdx:8 <- rdi:8,rsi:8"),
            ("(U=dq)", "rax:8 <- rdi:8"),
            ("jD", "st0:10,st1:10 <- sp+0"),
            ("jf", "xmm0:8 <- xmm0:8"),
            ("t", "rax:8,rdx:8 <- rdi:8,rsi:8"),
            ("![16,16f]", "xmm0:16 <- xmm0:16"),
            ("(U=![16,16f]q)", "rax:8,xmm0:8 <- rdi:8,xmm0:8"),
            ("{F=b3b5b7}", "rax:4 <- rdi:4"),
            ("{E=}", "- <- -"),
        ] {
            assert_eq!(NOTATION.of(&ty.repeat(2)), expected, "{ty}");
        }
    }

    #[test]
    fn registers_run_out() {
        assert_eq!(NOTATION.of("{S=qqq}@:"), "*rdi <- rsi rdx");
        assert_eq!(NOTATION.of("vqqqqq{S=qq}ict"), "- <- rdi rsi rdx rcx r8 sp+0 r9 sp+16 sp+32");
        assert!(NOTATION.of("vdddddddjdff").ends_with("xmm6:8 sp+0 xmm7:4 sp+16"));
    }

    #[test]
    fn the_stacks_are_measured() {
        let plan = NOTATION.plan("jD{S=[17c]}").unwrap();
        assert_eq!((plan.stack_size, plan.stacked_results), (32, 2));
    }

    #[test]
    fn refusals() {
        let large = ["{S=[1048577c]}", "v{S=[600000c]}{S=[600000c]}"];
        for types in ["v![32,16f]", "v{S=![128,32f]}", "v{S=Ai}"].iter().chain(&large) {
            assert!(NOTATION.plan(types).is_err(), "{types}");
        }
    }
}
