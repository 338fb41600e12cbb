//! Calls through libffi.
//!
//! libffi has no unions, bit-fields, arrays or empty structs, and gets some structs wrong. So a
//! value is described not by its members but by a substitute of the same size and alignment that the
//! calling convention treats alike. Which registers and stack slots it gets is left to libffi.

use std::ffi::c_void;
use std::mem::{MaybeUninit, offset_of};
use std::ptr;

use libffi::raw::{self, ffi_cif, ffi_type};
use smallvec::SmallVec;

use crate::arch::{self, Frame, Piece, Place, Plan, Route};
use crate::encoding::{Kind, MethodTypes, Type};

// The crate's own declaration says that the call never unwinds.
#[allow(clashing_extern_declarations)]
unsafe extern "C-unwind" {
    fn ffi_call(
        cif: *mut ffi_cif,
        function: unsafe extern "C-unwind" fn(),
        result: *mut c_void,
        arguments: *mut *mut c_void,
    );
}

/// In the bundled library's `ffi.h`, but not in the crate's bindings.
const FFI_TYPE_UINT128: u16 = 16;

/// The most registers that one value is spread over.
const MAX_PARTS: usize = 4;

/// A unit of the room for copied arguments, aligned for any of them.
type Chunk = MaybeUninit<u128>;

/// A signature, prepared for libffi.
pub struct Description {
    cif: ffi_cif,
    /// One for each argument; none if all are passed as they are.
    handovers: Vec<Handover>,
    /// How many chunks the copies take.
    copy_room: usize,
    // `cif` points into these two, so they never change.
    _substitutes: Vec<Substitute>,
    _argument_types: Vec<*mut ffi_type>,
}

// SAFETY: the pointers lead only to memory that the description owns, and nothing writes to that
// once it is made.
unsafe impl Send for Description {}
// SAFETY: nothing writes to a description once it is made; `ffi_call` only reads the `cif`.
unsafe impl Sync for Description {}

/// How an argument is given to libffi.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Handover {
    AsItIs,
    /// Not at all: it is empty.
    Omitted,
    /// As the address of a copy. libffi would make one too, but on AArch64 it reserves no room for
    /// the address, so that enough such arguments overwrite one another.
    Copied {
        size: usize,
    },
}

impl Description {
    /// `None` if libffi cannot make this call correctly: for `_Float16` in vector registers, and
    /// on x86-64 for a 16-byte vector or eight bytes of padding in a register argument.
    pub fn new(types: &MethodTypes, plan: &Plan) -> Option<Description> {
        let mut substitutes = vec![result_substitute(&types.result.ty, plan)?];
        let mut handovers = Vec::new();
        let mut copy_room = 0;
        for (argument, &Place { size, ref route }) in types.arguments.iter().zip(&plan.arguments) {
            handovers.push(if size == 0 {
                Handover::Omitted
            } else if let Route::Indirect(_) = route {
                substitutes.push(Substitute::scalar(raw::FFI_TYPE_POINTER, size_of::<usize>()));
                copy_room += chunks_for_copy(size);
                Handover::Copied { size }
            } else {
                substitutes.push(substitute(&argument.ty)?);
                Handover::AsItIs
            });
        }
        if handovers.iter().all(|&handover| handover == Handover::AsItIs) {
            handovers = Vec::new();
        }

        let mut argument_types: Vec<_> = substitutes.iter_mut().map(Substitute::link).collect();
        let result_type = argument_types.remove(0);
        let mut cif = ffi_cif::default();
        // SAFETY: the types are complete, and live in heap buffers that stay beside `cif`.
        let status = unsafe {
            raw::ffi_prep_cif(
                &mut cif,
                raw::ffi_abi_FFI_DEFAULT_ABI,
                argument_types.len().try_into().ok()?,
                result_type,
                argument_types.as_mut_ptr(),
            )
        };
        (status == raw::ffi_status_FFI_OK).then_some(Description {
            cif,
            handovers,
            copy_room,
            _substitutes: substitutes,
            _argument_types: argument_types,
        })
    }

    /// Calls `function`, which may be variadic and may throw. It gets copies of the arguments.
    /// The entries of `arguments` may be overwritten, but not what they point at.
    ///
    /// # Safety
    /// `function` has the described signature, and `arguments` points at a value for each of its
    /// parameters. `result` is aligned for the result, with room for its size rounded up to 16, and
    /// for at least 16 bytes.
    pub unsafe fn call(
        &self,
        function: unsafe extern "C-unwind" fn(),
        arguments: &mut [*mut c_void],
        result: *mut u8,
    ) {
        let cif = ptr::from_ref(&self.cif).cast_mut();
        if self.handovers.is_empty() {
            // SAFETY: the caller's function, arguments and result fit the `cif`.
            return unsafe { ffi_call(cif, function, result.cast(), arguments.as_mut_ptr()) };
        }
        let mut copies = SmallVec::<[Chunk; 16]>::from_elem(Chunk::uninit(), self.copy_room);
        let mut free = copies.as_mut_ptr();
        let mut passed = SmallVec::<[*mut c_void; 16]>::new();
        for (&argument, &handover) in arguments.iter().zip(&self.handovers) {
            match handover {
                Handover::AsItIs => passed.push(argument),
                Handover::Omitted => {}
                // SAFETY: `copy_room` counted these chunks, and the argument has `size` bytes.
                Handover::Copied { size } => unsafe {
                    let copy = free.add(1).cast::<u8>();
                    copy.copy_from_nonoverlapping(argument.cast(), size);
                    free.cast::<*mut u8>().write(copy);
                    passed.push(free.cast());
                    free = free.add(chunks_for_copy(size));
                },
            }
        }
        // SAFETY: the caller's function and result fit the `cif`, and `passed` has an entry for
        // each of its types.
        unsafe { ffi_call(cif, function, result.cast(), passed.as_mut_ptr()) }
    }
}

/// One chunk for the copy's address, then the copy.
fn chunks_for_copy(size: usize) -> usize {
    1 + size.div_ceil(size_of::<Chunk>())
}

/// A libffi type, with the storage for its members.
#[derive(Default)]
struct Substitute {
    ty: ffi_type,
    parts: SmallVec<[ffi_type; MAX_PARTS]>,
    /// Points at each of `parts`, and ends in null.
    elements: [*mut ffi_type; MAX_PARTS + 1],
}

impl Substitute {
    fn scalar(code: u16, size: usize) -> Substitute {
        Substitute { ty: scalar(code, size), ..Substitute::default() }
    }

    /// libffi keeps a size that is given, whatever the parts add up to.
    fn aggregate(code: u16, size: usize, align: usize, parts: &[ffi_type]) -> Substitute {
        let ty = ffi_type { alignment: align as u16, ..scalar(code, size) };
        Substitute { ty, parts: parts.into(), ..Substitute::default() }
    }

    /// Gives the type to hand to libffi. `self` must not move afterwards.
    fn link(&mut self) -> *mut ffi_type {
        for (element, part) in self.elements.iter_mut().zip(&mut self.parts) {
            *element = part;
        }
        self.ty.elements = self.elements.as_mut_ptr();
        &raw mut self.ty
    }
}

const LONG_DOUBLE: ffi_type = scalar(raw::FFI_TYPE_LONGDOUBLE, 16);
const WORD: ffi_type = scalar(raw::FFI_TYPE_UINT64, 8);

const fn scalar(code: u16, size: usize) -> ffi_type {
    ffi_type { size, alignment: size as u16, type_: code, elements: ptr::null_mut() }
}

fn result_substitute(ty: &Type, plan: &Plan) -> Option<Substitute> {
    Some(match (plan.stacked_results, &plan.result.route) {
        _ if ty.size == 0 => Substitute::scalar(raw::FFI_TYPE_VOID, 1),
        // libffi loses a `long double` that is wrapped in a struct.
        (1, _) => Substitute::scalar(raw::FFI_TYPE_LONGDOUBLE, 16),
        (2, _) => Substitute::aggregate(raw::FFI_TYPE_COMPLEX, 32, 16, &[LONG_DOUBLE]),
        // Only the address is passed on, so any struct too large for registers will do.
        (_, Route::Indirect(_)) => Substitute::aggregate(raw::FFI_TYPE_STRUCT, 24, 8, &[WORD; 3]),
        _ => substitute(ty)?,
    })
}

fn substitute(ty: &Type) -> Option<Substitute> {
    let parts: SmallVec<[ffi_type; MAX_PARTS]> = match route_alone(ty)? {
        Route::Integer { signed, .. } => return integer(ty.size, signed),
        Route::Registers(pieces) => {
            if pieces.iter().map(|piece| usize::from(piece.length)).sum::<usize>() != ty.size {
                return None;
            }
            // For a struct, libffi forgets that AArch64 starts such a pair at an even register.
            if ty.align == 16 && !pieces.iter().any(is_in_vector_register) {
                return Some(Substitute::scalar(FFI_TYPE_UINT128, 16));
            }
            pieces.iter().map(part).collect::<Option<_>>()?
        }
        // On x86-64, a `long double` sends a struct of any size to the stack.
        Route::Stack(_) => [LONG_DOUBLE].into_iter().collect(),
        Route::Indirect(_) => return None,
    };
    Some(Substitute::aggregate(raw::FFI_TYPE_STRUCT, ty.size, ty.align, &parts))
}

/// How a value travels while every register is free, which shows its class.
fn route_alone(ty: &Type) -> Option<Route> {
    let void = Type { kind: Kind::Void, size: 0, align: 1 };
    Some(arch::plan(&void, &[ty]).ok()?.arguments.pop()?.route)
}

fn integer(size: usize, signed: bool) -> Option<Substitute> {
    let (signed_code, unsigned_code) = match size {
        1 => (raw::FFI_TYPE_SINT8, raw::FFI_TYPE_UINT8),
        2 => (raw::FFI_TYPE_SINT16, raw::FFI_TYPE_UINT16),
        4 => (raw::FFI_TYPE_SINT32, raw::FFI_TYPE_UINT32),
        8 => (raw::FFI_TYPE_SINT64, raw::FFI_TYPE_UINT64),
        _ => return None,
    };
    Some(Substitute::scalar(if signed { signed_code } else { unsigned_code }, size))
}

/// The member that makes libffi fill a register as this piece does.
fn part(piece: &Piece) -> Option<ffi_type> {
    if !is_in_vector_register(piece) {
        return Some(WORD);
    }
    match piece.length {
        4 => Some(scalar(raw::FFI_TYPE_FLOAT, 4)),
        8 => Some(scalar(raw::FFI_TYPE_DOUBLE, 8)),
        16 => {
            let long_double = Type { kind: Kind::Float, size: 16, align: 16 };
            matches!(route_alone(&long_double)?, Route::Registers(_)).then_some(LONG_DOUBLE)
        }
        _ => None,
    }
}

fn is_in_vector_register(piece: &Piece) -> bool {
    let first = offset_of!(Frame, vectors);
    (first..first + size_of::<[u128; 8]>()).contains(&piece.register.into())
}

#[cfg(test)]
mod tests;
