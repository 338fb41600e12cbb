//! The core may not name a compiler, another runtime or a Foundation, even in a comment.

use crate::source::Source;

/// The modules that deal with the outside world, and those that connect them to the core. `lib.rs`
/// is exempt too.
const EXEMPT: [&str; 6] = ["compat", "loader", "capi", "encoding", "seam", "startup"];

/// These are refused in any case, and as part of a longer word.
const NAMES: [&str; 4] = ["GCC", "GNUstep", "libobjc2", "clang"];

/// This is also an ordinary word, so it is refused only when capitalized and whole.
const FOUNDATION: &str = "Base";

pub fn check(sources: &[Source]) -> Vec<String> {
    let mut violations = Vec::new();
    for source in sources.iter().filter(|it| !it.module.is_empty() && !it.is_in(&EXEMPT)) {
        for (number, line) in (1..).zip(source.text.lines()) {
            let report = |name| format!("{source}:{number}: the core may not name {name}");
            violations.extend(names_in(line).map(report));
        }
    }
    violations
}

fn names_in(line: &str) -> impl Iterator<Item = &'static str> {
    let lowercase = line.to_lowercase();
    let names = NAMES.into_iter().filter(move |name| lowercase.contains(&name.to_lowercase()));
    let mut words = line.split(|it: char| !it.is_alphanumeric() && it != '_');
    names.chain(words.any(|word| word == FOUNDATION).then_some(FOUNDATION))
}
