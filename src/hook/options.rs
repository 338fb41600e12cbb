//! The position and the options of a hook.

use super::rules::{Refusal, reject};

/// In the order in which they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    Before,
    Instead,
    After,
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Options: u32 {
        const INSTEAD = 1;
        const BEFORE = 2;
        const AUTOMATIC_REMOVAL = 8;
        const ALLOW_HIERARCHY = 16;
        const ALWAYS = 1 << 18;
        const NO_REENTRY = 1 << 19;
        const OVERRIDES = 1 << 20;
        const OPTIONAL_METHOD = 1 << 21;
        const IGNORE_HIERARCHY = 1 << 22;
        /// Accepted, and has nothing to do.
        const VARIADIC = 1 << 23;
        const ON_UNWIND = 1 << 24;
        const OUTSIDE_LOCKS = 1 << 25;
    }
}

impl Options {
    pub fn new(bits: usize) -> Result<Options, Refusal> {
        let known = u32::try_from(bits).ok().and_then(Options::from_bits);
        let Some(options) = known.filter(|it| !it.contains(Self::INSTEAD | Self::BEFORE)) else {
            reject!(InvalidArgument, "{bits:#x} is not a position with known options");
        };
        if options.intersects(Self::ALWAYS | Self::ON_UNWIND)
            && options.position() != Position::After
        {
            reject!(
                InvalidArgument,
                "AspectOptionAlways and AspectOptionOnUnwind are only for a hook that runs after"
            );
        }
        Ok(options)
    }

    pub fn position(self) -> Position {
        match self {
            _ if self.contains(Self::INSTEAD) => Position::Instead,
            _ if self.contains(Self::BEFORE) => Position::Before,
            _ => Position::After,
        }
    }

    pub fn allows_hierarchy(self) -> bool {
        self.intersects(Self::ALLOW_HIERARCHY | Self::IGNORE_HIERARCHY)
    }

    /// Whether the hook stands in the way of later ones in its hierarchy.
    pub fn reserves_hierarchy(self) -> bool {
        !self.contains(Self::IGNORE_HIERARCHY)
    }
}
