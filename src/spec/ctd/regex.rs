//! POSIX's extended regular expressions, on bytes.

use std::fmt::Write;

use regex_automata::meta::{Config, Regex};
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, MatchKind};

/// In bytes, once compiled. `[a-z]{1,1000000}` needs about half of it.
const LARGEST: usize = 256 << 20;

pub struct PosixRegex(Regex);

impl PosixRegex {
    pub fn new(pattern: &[u8]) -> Result<Self, String> {
        let syntax = syntax::Config::new()
            .unicode(false)
            .utf8(false)
            .dot_matches_new_line(true);
        // With no alternative preferred to another, the longest match is found.
        let config = Config::new()
            .match_kind(MatchKind::All)
            .utf8_empty(false)
            .nfa_size_limit(Some(LARGEST));
        let mut builder = Regex::builder();
        let built = builder
            .syntax(syntax)
            .configure(config)
            .build(&translated(pattern));
        built.map(Self).map_err(|cause| match cause.size_limit() {
            Some(_) => "this regular expression is too large".to_owned(),
            None => "this is no regular expression".to_owned(),
        })
    }

    /// The length of the longest match at the start of `text`.
    pub fn length_at(&self, text: &[u8]) -> Option<usize> {
        let found = self
            .0
            .search_half(&Input::new(text).anchored(Anchored::Yes))?;
        Some(found.offset())
    }
}

/// In the regex crate's syntax. There a backslash also acts within brackets, and brackets nest.
fn translated(pattern: &[u8]) -> String {
    let mut out = String::new();
    let mut rest = pattern;
    loop {
        rest = match rest {
            [] => return out,
            [b'[', after @ ..] => push_bracket(after, &mut out),
            [b'\\', letter, after @ ..] if letter.is_ascii_alphanumeric() => {
                out.extend(['\\', char::from(*letter)]);
                after
            }
            [b'\\', literal, after @ ..] | [literal @ 0x80..=0xff, after @ ..] => {
                push_literal(*literal, &mut out);
                after
            }
            [other, after @ ..] => {
                out.push(char::from(*other));
                after
            }
        };
    }
}

/// `rest` follows the opening bracket. Gives what follows the closing one.
fn push_bracket<'a>(mut rest: &'a [u8], out: &mut String) -> &'a [u8] {
    out.push('[');
    if let [b'^', after @ ..] = rest {
        out.push('^');
        rest = after;
    }
    let mut is_first = true;
    loop {
        let end_of_name = memchr::memmem::find(rest, b":]").filter(|_| rest.starts_with(b"[:"));
        rest = match (rest, end_of_name) {
            ([], _) => return rest,
            ([b']', after @ ..], _) if !is_first => {
                out.push(']');
                return after;
            }
            (_, Some(end)) => {
                out.push_str(&String::from_utf8_lossy(&rest[..end + 2]));
                &rest[end + 2..]
            }
            ([first, b'-', last, after @ ..], _) if *last != b']' => {
                push_literal(*first, out);
                out.push('-');
                push_literal(*last, out);
                after
            }
            ([literal, after @ ..], _) => {
                push_literal(*literal, out);
                after
            }
        };
        is_first = false;
    }
}

fn push_literal(byte: u8, out: &mut String) {
    // Writing to a string cannot fail.
    let _ = write!(out, "\\x{byte:02x}");
}
