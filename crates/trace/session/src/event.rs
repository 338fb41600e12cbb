//! What a traced thread tells the command, and its form in the ring.

/// The longest name or text that an event carries.
pub const MAX_TEXT: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// The text is the arguments.
    Call,
    /// The text is the result, and empty for `void`.
    Return,
    /// An exception, or the end of the thread, left the call.
    Unwind,
    /// The method cannot be hooked, whatever its class. There is no text.
    Blacklisted,
    /// The method could not be hooked, and the text says why.
    Refused,
    /// Lines about the thread, such as what it throws.
    Report,
    /// The lines of the callers of the call that has just begun.
    Callers,
    /// Lines of `--list`.
    Listing,
    /// A message for stderr.
    Complaint,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Task {
    pub process: u32,
    pub thread: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Event<'a> {
    pub kind: Kind,
    pub task: Task,
    /// How many traced calls enclose this one. Any deeper that are still open were abandoned.
    pub depth: u32,
    pub nanoseconds: u64,
    /// `-[Class selector]`, unescaped.
    pub name: &'a [u8],
    /// Already escaped for a terminal.
    pub text: &'a [u8],
}

impl<'a> Event<'a> {
    pub fn encode(&self, to: &mut Vec<u8>) {
        to.push(self.kind as u8);
        for number in [self.task.process, self.task.thread, self.depth] {
            to.extend(number.to_ne_bytes());
        }
        to.extend(self.nanoseconds.to_ne_bytes());
        for part in [self.name, self.text] {
            let part = &part[..part.len().min(MAX_TEXT)];
            to.extend((part.len() as u32).to_ne_bytes());
            to.extend(part);
        }
    }

    /// Takes the first event off `from`.
    pub fn decode(from: &mut &'a [u8]) -> Option<Event<'a>> {
        fn number(from: &mut &[u8]) -> Option<u32> {
            Some(u32::from_ne_bytes(from.split_off(..4)?.try_into().ok()?))
        }
        fn part<'a>(from: &mut &'a [u8]) -> Option<&'a [u8]> {
            let length = number(from)? as usize;
            from.split_off(..length)
        }
        let kinds = [
            Kind::Call,
            Kind::Return,
            Kind::Unwind,
            Kind::Blacklisted,
            Kind::Refused,
            Kind::Report,
            Kind::Callers,
            Kind::Listing,
            Kind::Complaint,
        ];
        Some(Event {
            kind: *kinds.get(usize::from(*from.split_off_first()?))?,
            task: Task { process: number(from)?, thread: number(from)? },
            depth: number(from)?,
            nanoseconds: u64::from_ne_bytes(from.split_off(..8)?.try_into().ok()?),
            name: part(from)?,
            text: part(from)?,
        })
    }
}
