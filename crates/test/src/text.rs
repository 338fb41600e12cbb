//! Others' text, made fit for a terminal and for XML.

/// Spells out the characters that a terminal would act on, or that XML forbids.
pub fn visible(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\n' | '\t' => result.push(character),
            '\u{fffe}' | '\u{ffff}' => result.extend(character.escape_unicode()),
            _ if character.is_control() => result.extend(character.escape_default()),
            _ => result.push(character),
        }
    }
    result
}

pub fn on_one_line(text: &str) -> String {
    visible(text).replace('\n', "\\n")
}
