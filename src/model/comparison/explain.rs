//! Says what a difference is, and its likely cause.

use std::io::{self, BufRead, Read};

use similar::{ChangeTag, TextDiff};

use super::stream::is_space;
use super::{Comparison, Difference, Spacing, number};
use crate::support::text::{escape, quote};

const BYTES_AROUND: u64 = 2048;
const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 3;
const COLUMNS_BEFORE: usize = 24;
const WIDTH: usize = 72;

pub struct Explanation {
    pub message: String,
    pub answer_line: usize,
    pub hint: Option<String>,
    /// Lines that start with a space, with `-` for the answer or with `+` for the output.
    pub diff: String,
}

/// The text round an offset.
struct Window {
    line: usize,
    before: Vec<u8>,
    after: Vec<u8>,
}

/// `answer` and `output` each open their stream anew.
pub fn explain<A: BufRead, O: BufRead>(
    comparison: Comparison,
    difference: Difference,
    answer: impl Fn() -> io::Result<A>,
    output: impl Fn() -> O,
) -> io::Result<Explanation> {
    let expected = Window::at(answer()?, difference.answer_offset)?;
    let got = Window::at(output(), difference.output_offset)?;
    let matches = |looser: Comparison| {
        io::Result::Ok(looser.first_difference(answer()?, output())?.is_none())
    };
    let only_spacing = comparison.spacing != Spacing::Tokens
        && matches(Comparison {
            spacing: Spacing::Tokens,
            ..comparison
        })?;
    let (wanted, found) = (expected.token(), got.token());
    let printed_nothing = found.is_empty() && got.before.iter().all(|&byte| is_space(byte));
    let (line, shown) = (got.line, |token| quote(token, 40));
    let message = if only_spacing {
        format!("line {line}: only white space differs")
    } else if printed_nothing {
        format!("printed nothing; expected {}", shown(wanted))
    } else if found.is_empty() {
        format!(
            "the output stops early: expected {} on line {}",
            shown(wanted),
            expected.line
        )
    } else if wanted.is_empty() {
        format!(
            "line {line}: expected the end of the output, got {}",
            shown(found)
        )
    } else if wanted == found {
        format!(
            "line {line}: the white space before {} differs",
            shown(found)
        )
    } else {
        format!(
            "line {line}: expected {}, got {}",
            shown(wanted),
            shown(found)
        )
    };
    let hint = if only_spacing || found.is_empty() {
        None
    } else if found.starts_with("\u{feff}".as_bytes()) || found.starts_with(b"\xff\xfe") {
        Some("the output starts with a byte order mark (BOM); write plain UTF-8")
    } else if wanted != found && wanted.eq_ignore_ascii_case(found) {
        Some("the letter case differs")
    } else if got.has_prompt() && !expected.has_prompt() {
        Some("the output seems to hold a prompt or label; print only the answer")
    } else if comparison.absolute.or(comparison.relative).is_none() && nearly_equal(wanted, found) {
        Some(
            "the numbers are close; print the same digits, or allow rounding with --tolerance 1e-6",
        )
    } else {
        None
    };
    Ok(Explanation {
        message,
        answer_line: expected.line,
        hint: hint.map(Into::into),
        diff: diff(&expected.lines(only_spacing), &got.lines(only_spacing)),
    })
}

fn nearly_equal(wanted: &[u8], found: &[u8]) -> bool {
    let has_fraction = wanted.contains(&b'.') || found.contains(&b'.');
    has_fraction
        && number(wanted)
            .zip(number(found))
            .is_some_and(|(a, b)| (a - b).abs() <= 1e-4 * a.abs().max(1.0))
}

fn diff(expected: &[String], got: &[String]) -> String {
    let [expected, got] =
        [expected, got].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&expected, &got);
    let lines = diff.iter_all_changes().map(|change| match change.tag() {
        ChangeTag::Equal => format!("  {}", change.value()),
        ChangeTag::Delete => format!("- {}", change.value()),
        ChangeTag::Insert => format!("+ {}", change.value()),
    });
    lines.collect::<Vec<_>>().join("\n")
}

impl Window {
    fn at(mut reader: impl BufRead, offset: u64) -> io::Result<Self> {
        let mut line = 1;
        let mut far = reader.by_ref().take(offset.saturating_sub(BYTES_AROUND));
        while let chunk @ [_, ..] = far.fill_buf()? {
            line += memchr::memchr_iter(b'\n', chunk).count();
            let length = chunk.len();
            far.consume(length);
        }
        let (mut before, mut after) = (Vec::new(), Vec::new());
        reader
            .by_ref()
            .take(offset.min(BYTES_AROUND))
            .read_to_end(&mut before)?;
        reader.take(BYTES_AROUND).read_to_end(&mut after)?;
        Ok(Self {
            line: line + memchr::memchr_iter(b'\n', &before).count(),
            before,
            after,
        })
    }

    fn token(&self) -> &[u8] {
        self.after
            .split(|&byte| is_space(byte))
            .find(|token| !token.is_empty())
            .unwrap_or_default()
    }

    fn has_prompt(&self) -> bool {
        let line = String::from_utf8_lossy(
            self.after
                .split(|&byte| byte == b'\n')
                .next()
                .unwrap_or_default(),
        )
        .to_lowercase();
        let asks = ["enter", "please", "input", "the "]
            .iter()
            .any(|word| line.starts_with(word));
        asks || (line.starts_with(char::is_alphabetic) && line.contains([':', '?', '=', '：']))
    }

    fn lines(&self, show_spacing: bool) -> Vec<String> {
        let line_start = self
            .before
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |newline| newline + 1);
        // A long line is shown from just before the difference, and without the lines above it.
        let is_long = self.before.len() - line_start > WIDTH - COLUMNS_BEFORE;
        let earlier = self.before[..line_start]
            .split_inclusive(|&byte| byte == b'\n')
            .rev()
            .take(LINES_BEFORE);
        let start = if is_long {
            self.before.len() - COLUMNS_BEFORE
        } else {
            line_start - earlier.map(<[u8]>::len).sum::<usize>()
        };
        let most = memchr::memchr_iter(b'\n', &self.before[start..]).count() + LINES_AFTER;
        let text = [&self.before[start..], &self.after].concat();
        let show = |line: &[u8]| match line.strip_suffix(b"\n") {
            _ if !show_spacing => quote(line.trim_ascii_end(), WIDTH),
            Some(content) => quote(content, WIDTH).replace(' ', "·") + &escape("\n"),
            None => quote(line, WIDTH).replace(' ', "·"),
        };
        let mut lines: Vec<String> = text
            .split_inclusive(|&byte| byte == b'\n')
            .take(most)
            .map(show)
            .collect();
        if let Some(first) = lines.first_mut().filter(|_| is_long) {
            first.insert(0, '…');
        }
        lines
    }
}
