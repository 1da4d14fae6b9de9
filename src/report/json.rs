//! The format that holds everything, and that `judge report` reads back.

use std::io::{self, Write};

use serde::Serialize;

/// A class's results run to many megabytes, so there is no indentation.
pub fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let text = serde_json::to_string(value)?;
    // JSON often lands in a CI log, where `##[` anywhere in a line is a command. Terminals obey C1 controls.
    let mut rest = text.as_str();
    while let Some(place) = rest.find(|character| matches!(character, '#' | '\u{7f}'..='\u{9f}')) {
        let (before, from_it) = rest.split_at(place);
        let character = from_it.chars().next().unwrap_or_default();
        out.write_all(before.as_bytes())?;
        if character == '#' && !from_it.starts_with("##[") {
            out.write_all(b"#")?;
        } else {
            write!(out, "\\u{:04x}", character as u32)?;
        }
        rest = &from_it[character.len_utf8()..];
    }
    writeln!(out, "{rest}")
}
