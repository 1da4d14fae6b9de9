//! Bounded, visible renderings of text that came from a user or a program.

use std::fmt::Write;

const LINE_WIDTH: usize = 160;

fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// One line of plain text, with control characters, invisible ones and bad UTF-8 spelt out.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\n' | '\r' | '\t' => write!(text, "{}", character.escape_default()),
                _ if character.is_ascii_control() => write!(text, "\\x{:02x}", character as u8),
                _ if is_invisible(character) => write!(text, "{}", character.escape_unicode()),
                _ => text.write_char(character),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// Like `escape`, but keeps line breaks, and defuses what a CI runner would take for a command.
pub fn printable(text: &str) -> String {
    let defused = |line: &str| {
        let line = escape(line).replace("##[", "##\\[");
        if line.trim_start().starts_with("::") {
            line.replacen("::", "\\::", 1)
        } else {
            line
        }
    };
    text.split('\n').map(defused).collect::<Vec<_>>().join("\n")
}

/// At most `width` characters of `bytes`, escaped, saying so if that is not all.
pub fn quote(bytes: &[u8], width: usize) -> String {
    let looked_at = bytes.len().min(4 * width + 4);
    let text = escape(&bytes[..looked_at]);
    match text.char_indices().nth(width) {
        Some((end, _)) => format!("{}… (cut)", &text[..end]),
        None => text,
    }
}

fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

/// The first `most` lines, each cut to `width`.
pub fn excerpt(bytes: &[u8], most: usize, width: usize) -> String {
    let mut shown: Vec<String> = lines(bytes)
        .take(most + 1)
        .map(|line| quote(line, width))
        .collect();
    if shown.len() > most {
        shown[most] = "… (cut)".into();
    }
    shown.join("\n")
}

/// The first `most` lines of a program's messages.
pub fn head(bytes: &[u8], most: usize) -> String {
    excerpt(bytes.trim_ascii_end(), most, LINE_WIDTH).replace("\\t", "    ")
}

/// The last `most` lines of a program's messages.
pub fn tail(bytes: &[u8], most: usize) -> String {
    let last = lines(bytes.trim_ascii_end()).rev().take(most + 1);
    let mut shown: Vec<String> = last
        .map(|line| quote(line, LINE_WIDTH).replace("\\t", "    "))
        .collect();
    if shown.len() > most {
        shown[most] = "… (cut)".into();
    }
    shown.reverse();
    shown.join("\n")
}

/// "1 test", "2 tests".
pub fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

pub fn to_hundredths(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 100.0).round() / 100.0 + 0.0
}

/// A score or factor, to two decimals at most.
pub fn number(value: f64) -> String {
    to_hundredths(value).to_string()
}

/// `word` as one argument of a command that the user can paste.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| escape(word), |quoted| quoted.into_owned())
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
    fn cuts_are_announced() {
        assert_eq!(excerpt(b"abcdef\n2\n3\n", 2, 3), "abc… (cut)\n2\n… (cut)");
        assert_eq!(excerpt(b"abc\n2\n", 2, 3), "abc\n2");
        assert_eq!(tail(b"1\n2\n3\n", 2), "… (cut)\n2\n3");
    }
}
