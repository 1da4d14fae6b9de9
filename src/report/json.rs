//! The format that holds everything, and that `judge report` reads back.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Writes one line. A class's results run to many megabytes, so there is no indentation.
pub fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, SafeInLogs))?;
    writeln!(out)
}

struct SafeInLogs;

impl Formatter for SafeInLogs {
    fn write_string_fragment<W>(&mut self, out: &mut W, text: &str) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        let bytes = text.as_bytes();
        let mut written = 0;
        for (index, character) in text.char_indices() {
            if is_unsafe_in_a_log(character, &bytes[index..]) {
                out.write_all(&bytes[written..index])?;
                write!(out, "\\u{:04x}", u32::from(character))?;
                written = index + character.len_utf8();
            }
        }
        out.write_all(&bytes[written..])
    }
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
