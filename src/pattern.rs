//! Patterns for methods, such as `-[NS*Array add*]`: a sign, a glob for the class and a glob for the
//! selector.

use glob::Pattern as Glob;

use crate::abi::{Class, Text};
use crate::selector::Selector;
use crate::sys::{Error, Result, refusal};

/// Matching recurses for each `*`.
const MOST_BYTES: usize = 1024;

pub struct Pattern {
    /// Whether it is for class methods; nothing for either kind.
    is_meta: Option<bool>,
    class: Glob,
    selector: Glob,
}

fn fault(offset: usize, reason: &str) -> Error {
    refusal!("bad pattern at offset {offset}: {reason}")
}

/// `start` is the glob's offset in the pattern.
fn glob(text: &str, start: usize, subject: &str) -> Result<Glob> {
    if text.is_empty() {
        return Err(fault(start, &format!("expected a glob for the {subject}")));
    }
    Glob::new(text).map_err(|error| {
        let offset = text.char_indices().nth(error.pos).map_or(text.len(), |(offset, _)| offset);
        let is_range = text[offset..].starts_with('[') && !error.msg.contains("wildcard");
        fault(
            start + offset,
            if is_range { "expected ] to close this [" } else { "** is not a glob: use *" },
        )
    })
}

fn matches(glob: &Glob, name: Text) -> bool {
    glob.matches(&String::from_utf8_lossy(name.bytes()))
}

impl Pattern {
    pub fn parse(text: &[u8]) -> Result<Pattern> {
        if text.len() > MOST_BYTES {
            return Err(fault(MOST_BYTES, "a pattern must end by here"));
        }
        let text = str::from_utf8(text).map_err(|e| fault(e.valid_up_to(), "expected UTF-8"))?;
        let is_meta = match text.bytes().next() {
            Some(b'-') => Some(false),
            Some(b'+') => Some(true),
            Some(b'*') => None,
            _ => return Err(fault(0, "expected -, + or *")),
        };
        let inside = text[1..].strip_prefix('[').ok_or_else(|| fault(1, "expected ["))?;
        let inside =
            inside.strip_suffix(']').ok_or_else(|| fault(text.len(), "expected ] at the end"))?;
        let no_space = || fault(text.len() - 1, "expected a space and a glob for the selector");
        let (class, selector) = inside.split_once(' ').ok_or_else(no_space)?;
        let (class_glob, start) = (glob(class, 2, "class")?, class.len() + 3);
        if let Some(space) = selector.find(' ') {
            return Err(fault(start + space, "a selector has no spaces"));
        }
        Ok(Pattern { is_meta, class: class_glob, selector: glob(selector, start, "selector")? })
    }

    /// Looks at the class's own name and kind, and not at its superclasses.
    pub fn has_class(&self, class: Class) -> bool {
        self.is_meta.is_none_or(|it| it == class.is_meta()) && matches(&self.class, class.name)
    }

    pub fn has_selector(&self, selector: Selector) -> bool {
        matches(&self.selector, selector.name())
    }

    pub fn names_one_selector(&self) -> bool {
        !self.selector.as_str().contains(['*', '?', '['])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::Pattern;

    proptest! {
        #![proptest_config(Config { cases: 4_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn parses_or_names_an_offset_in_the_text(text in r"[-+*]?\[?[ab*?!é/ \[\]-]{0,12}\]?") {
            if let Err(error) = Pattern::parse(text.as_bytes()) {
                let offset = error.0.strip_prefix("bad pattern at offset ").and_then(|it| it.split_once(':'));
                prop_assert!(text.is_char_boundary(offset.unwrap().0.parse().unwrap()));
            }
        }
    }
}
