//! The format that holds everything, and that `judge report` reads back.

use std::io::{self, Write};

use serde::Serialize;

/// Writes one line. A class's results run to many megabytes, so there is no indentation.
pub fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let text = serde_json::to_string(value)?;
    let bytes = text.as_bytes();
    let mut written = 0;
    for (index, character) in text.char_indices() {
        if is_unsafe_in_a_log(character, &bytes[index..]) {
            out.write_all(&bytes[written..index])?;
            write!(out, "\\u{:04x}", u32::from(character))?;
            written = index + character.len_utf8();
        }
    }
    out.write_all(&bytes[written..])?;
    writeln!(out)
}

/// JSON often lands in a CI log, where `##[` anywhere in a line is a command, or on a terminal,
/// which obeys the C1 controls. `rest` starts with `character`.
fn is_unsafe_in_a_log(character: char, rest: &[u8]) -> bool {
    match character {
        '#' => rest.starts_with(b"##["),
        '\u{7f}'..='\u{9f}' => true,
        _ => false,
    }
}
