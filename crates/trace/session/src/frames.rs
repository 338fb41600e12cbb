//! The frames of `--flame`: one for each distinct stack of traced calls that a thread has had. Only
//! that thread writes it.

use crate::arena::{Arena, Name, Record, Tag};

#[derive(Clone, Copy)]
pub struct Frame(&'static Record);

impl Frame {
    /// No other frame has it, and it is not zero.
    #[inline(always)]
    pub fn id(self) -> usize {
        std::ptr::from_ref(self.0).addr()
    }

    #[inline(always)]
    pub fn charge(self, ticks: u64) {
        self.0.add(0, ticks);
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
    pub fn new_frame(&self, parent: Option<Frame>, name: Name) -> Option<Frame> {
        let parent = parent.map_or(0, |frame| self.number_of(frame.0));
        Some(Frame(self.new_record(Tag::Frame, name, parent)?))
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
