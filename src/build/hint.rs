//! Guesses which file a program reads in place of its standard input.
//!
//! The guess only words a hint beside a failed test. It never decides a build or a verdict, so a
//! glance at each line will do, and no source has to be parsed for it.

use memchr::memmem;

use crate::support::text;

const OPENING_WORDS: [&str; 5] = ["open", "stream", "File", "Path", "read"];
const INPUT_ENDINGS: [&str; 4] = [".txt", ".in", ".inp", ".dat"];

/// The `input.txt` of `freopen("input.txt", "r", stdin)`.
pub fn named_input(code: &[u8]) -> Option<String> {
    for line in code.split(|&byte| byte == b'\n') {
        let pieces = line.split(|byte| matches!(byte, b'"' | b'\''));
        let mut quoted = pieces.skip(1).step_by(2);
        if let Some(name) = quoted.find(|name| looks_like_an_input(name))
            && seems_to_open_a_file(line)
        {
            return Some(text::decode(name).text.into_owned());
        }
    }
    None
}

fn looks_like_an_input(name: &[u8]) -> bool {
    let lower_case = name.to_ascii_lowercase();
    let has_ending = INPUT_ENDINGS
        .iter()
        .any(|ending| lower_case.ends_with(ending.as_bytes()));
    has_ending && !name.starts_with(b"out")
}

fn seems_to_open_a_file(line: &[u8]) -> bool {
    OPENING_WORDS
        .iter()
        .any(|word| memmem::find(line, word.as_bytes()).is_some())
}
