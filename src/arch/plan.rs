//! Where each argument and the result of a call travel, in terms that suit every CPU.

use smallvec::SmallVec;

/// A place that holds bytes during a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// A saved register: its byte offset in the [`Frame`](super::Frame).
    Register(usize),
    /// A byte offset from the first stack argument.
    Stack(usize),
}

/// The part of a value that one register carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The register's byte offset in the [`Frame`](super::Frame).
    pub register: u16,
    /// Where the part starts in the value.
    pub offset: u8,
    pub length: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Route {
    /// An integer or pointer of at most a word. Callees may rely on a narrow one being extended.
    Integer { home: Home, signed: bool },
    /// Spread over registers; over none for `void` and empty structs.
    Registers(SmallVec<[Piece; 4]>),
    /// Copied whole onto the stack, at this offset.
    Stack(usize),
    /// In memory that the caller owns; its address travels in this word.
    Indirect(Home),
}

/// How one value travels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub size: usize,
    pub route: Route,
}

/// How a whole call travels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub arguments: Vec<Place>,
    pub result: Place,
    /// The bytes of stack arguments, rounded up to 16.
    pub stack_size: usize,
    /// How many values the callee leaves on a floating-point register stack (the x87's).
    pub stacked_results: usize,
}
