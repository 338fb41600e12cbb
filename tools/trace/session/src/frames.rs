//! The frames of `--flame`: one for each distinct stack of traced calls that a thread has had. Only
//! that thread writes it.

use crate::arena::{Arena, Name, Record, Tag};

#[derive(Clone, Copy)]
pub struct Frame {
    /// No other frame has it, and it is not zero.
    pub number: u32,
    record: &'static Record,
}

impl Frame {
    #[inline(always)]
    pub fn charge(self, ticks: u64) {
        self.record.add(0, ticks);
    }
}

/// What one frame says.
pub struct Stack {
    pub number: u32,
    /// Zero for an outermost call.
    pub parent: u32,
    pub name: Vec<u8>,
    pub own_ticks: u64,
}

impl Arena {
    pub fn new_frame(&self, parent: u32, name: Name) -> Option<Frame> {
        self.new_record(Tag::Frame, name, parent).map(|(number, record)| Frame { number, record })
    }

    /// Each comes after its parent.
    pub fn stacks(&self) -> impl Iterator<Item = Stack> {
        self.all(Tag::Frame).map(|(number, name, it)| Stack {
            number,
            parent: it.link(),
            name,
            own_ticks: it.get(0),
        })
    }
}
