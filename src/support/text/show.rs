//! Bounded, visible renderings of text that came from a user or a program.

use std::fmt::Write;
use std::time::Duration;

const LINE_WIDTH: usize = 160;
pub const CUT_MARK: &str = "… (cut)";
const MOST_BYTES_IN_CHARACTER: usize = 4;

fn is_invisible(character: char) -> bool {
    match character {
        ' ' => false,
        // The soft hyphen, characters of zero width, and marks of direction.
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => true,
        '\u{2060}'..='\u{2069}' => true,
        // The byte order mark, and two code points that are not characters.
        '\u{feff}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control() || character.is_whitespace(),
    }
}

/// One line of plain text, with control characters, invisible ones and bad UTF-8 spelt out.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            push_visibly(&mut text, character);
        }
        for &byte in chunk.invalid() {
            push_hex_escape(&mut text, byte);
        }
    }
    text
}

fn push_visibly(text: &mut String, character: char) {
    if matches!(character, '\n' | '\r' | '\t') {
        text.extend(character.escape_default());
    } else if character.is_ascii_control() {
        push_hex_escape(text, character as u8);
    } else if is_invisible(character) {
        text.extend(character.escape_unicode());
    } else {
        text.push(character);
    }
}

fn push_hex_escape(text: &mut String, byte: u8) {
    // Writing to a string cannot fail.
    let _ = write!(text, "\\x{byte:02x}");
}

/// Like `escape`, but keeps line breaks, and defuses what a CI runner would take for a command.
pub fn printable(text: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(printable_line).collect();
    lines.join("\n")
}

fn printable_line(line: &str) -> String {
    let line = escape(line).replace("##[", "##\\[");
    if line.trim_start().starts_with("::") {
        line.replacen("::", "\\::", 1)
    } else {
        line
    }
}

/// At most `width` characters of `bytes`, escaped, saying so if that is not all.
pub fn quote(bytes: &[u8], width: usize) -> String {
    let text = escape(start_of(bytes, width));
    match text.char_indices().nth(width) {
        Some((end, _)) => format!("{}{CUT_MARK}", &text[..end]),
        None => text,
    }
}

/// One character more than fits in `width`, which is enough to tell that something is cut.
fn start_of(bytes: &[u8], width: usize) -> &[u8] {
    &bytes[..bytes.len().min(MOST_BYTES_IN_CHARACTER * (width + 1))]
}

fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

/// Quotes `most` of the lines, and adds a mark if there are more.
fn quote_lines<'a>(
    lines: impl Iterator<Item = &'a [u8]>,
    most: usize,
    quote_line: impl Fn(&[u8]) -> String,
) -> Vec<String> {
    let mut shown = Vec::new();
    for line in lines {
        if shown.len() == most {
            shown.push(CUT_MARK.to_owned());
            break;
        }
        shown.push(quote_line(line));
    }
    shown
}

/// The first `most` lines, each cut to `width`.
pub fn excerpt(bytes: &[u8], most: usize, width: usize) -> String {
    quote_lines(lines(bytes), most, |line| quote(line, width)).join("\n")
}

/// Every line in full.
pub fn whole(bytes: &[u8]) -> String {
    let shown = quote_lines(lines(bytes), usize::MAX, |line| escape(without_tabs(line)));
    shown.join("\n")
}

/// The first `most` lines of a program's messages.
pub fn head(bytes: &[u8], most: usize) -> String {
    quote_lines(lines(bytes.trim_ascii_end()), most, quote_message).join("\n")
}

/// The last `most` lines of a program's messages.
pub fn tail(bytes: &[u8], most: usize) -> String {
    let last_first = lines(bytes.trim_ascii_end()).rev();
    let mut shown = quote_lines(last_first, most, quote_message);
    shown.reverse();
    shown.join("\n")
}

fn quote_message(line: &[u8]) -> String {
    quote(&without_tabs(start_of(line, LINE_WIDTH)), LINE_WIDTH)
}

/// In a message a tab only indents, so it is shown as spaces.
fn without_tabs(line: &[u8]) -> Vec<u8> {
    let mut expanded = Vec::new();
    for &byte in line {
        match byte {
            b'\t' => expanded.extend_from_slice(b"    "),
            _ => expanded.push(byte),
        }
    }
    expanded
}

/// A few names for a message, in backticks.
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MOST_SHOWN: usize = 6;
    const WIDTH: usize = 80;
    let mut names = names.into_iter();
    let mut shown = Vec::new();
    for name in names.by_ref().take(MOST_SHOWN) {
        shown.push(format!("`{}`", quote(name.as_ref().as_bytes(), WIDTH)));
    }
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// "1 test", "2 tests".
pub fn count(amount: usize, noun: &str) -> String {
    let ending = if amount == 1 { "" } else { "s" };
    format!("{amount} {noun}{ending}")
}

pub fn to_hundredths(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 100.0).round() / 100.0 + 0.0
}

/// A score or factor, to two decimals at most.
pub fn number(value: f64) -> String {
    to_hundredths(value).to_string()
}

/// A measured time, in whole milliseconds.
pub fn seconds(time: Duration) -> String {
    format!("{:.3} s", time.as_millis() as f64 / 1000.0)
}

/// `word` as one argument of a command that the user can paste.
pub fn shell_word(word: &str) -> String {
    match shlex::try_quote(word) {
        Ok(quoted) => quoted.into_owned(),
        Err(_) => escape(word),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_spelt_out() {
        assert_eq!(escape(b"a\xff\0\x1b[0m\t"), r"a\xff\x00\x1b[0m\t");
        assert_eq!(escape("\u{feff}é\u{a0}\u{9b}"), r"\u{feff}é\u{a0}\u{9b}");
    }

    #[test]
    fn workflow_commands_are_defused() {
        assert_eq!(
            printable("  ::error::x\na ##[error]x\nstd::sort"),
            "  \\::error::x\na ##\\[error]x\nstd::sort"
        );
    }

    #[test]
    fn only_real_tabs_become_spaces() {
        assert_eq!(head(b"\tat C:\\temp\n", 1), r"    at C:\temp");
        assert_eq!(tail(b"\tat C:\\temp\n", 1), r"    at C:\temp");
    }

    #[test]
    fn cuts_are_announced() {
        assert_eq!(excerpt(b"abcdef\n2\n3\n", 2, 3), "abc… (cut)\n2\n… (cut)");
        assert_eq!(excerpt(b"abc\n2\n", 2, 3), "abc\n2");
        assert_eq!(tail(b"1\n2\n3\n", 2), "… (cut)\n2\n3");
    }
}
