//! Says what a difference is, and its likely cause.

use std::io::{self, BufRead};

use similar::{ChangeTag, TextDiff};

use super::stream::Stream;
use super::whole::Difference;
use super::window::Window;
use super::{Case, Comparison, Matcher, number, prompt};
use crate::support::text::{self, quote};

pub(super) const CASE_DIFFERS: &str = "the letter case differs; ignore_case = true allows that";

const TOKEN_WIDTH: usize = 40;
/// Numbers within this relative error are likely to differ only by rounding.
const NEARLY_EQUAL: f64 = 1e-4;

pub struct Explanation {
    pub mismatch: Mismatch,
    pub hint: Option<String>,
    /// Lines that start with a space, with `-` for the answer or with `+` for the output.
    pub diff: String,
}

/// The first place where an output differs from the answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Mismatch {
    kind: MismatchKind,
    pub answer_line: usize,
    output_line: usize,
    /// The two tokens, ready to show.
    expected: String,
    found: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MismatchKind {
    /// All the tokens match.
    OnlySpacing(SpacingFault),
    NoOutput,
    EndsEarly,
    GoesOn,
    SpacingBeforeToken,
    Token,
    Ending,
    /// These two hold the number's position, from 1.
    Number(usize),
    TooFewNumbers(usize),
    TooManyNumbers,
    /// The output does not hold the answer.
    Absent,
    /// The regular expression is not found.
    NoMatch,
}

/// How white space differs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SpacingFault {
    NoFinalNewline,
    ExtraAtTheEnd,
    SpaceAtLineEnd,
    CarriageReturn,
    Other,
}

impl SpacingFault {
    /// Each of the two is the text from the first difference on.
    fn between(answer: &[u8], output: &[u8]) -> Self {
        let spaces = output.iter().take_while(|&&byte| byte == b' ').count();
        match (answer, output) {
            (b"\n", b"") => Self::NoFinalNewline,
            (b"", _) => Self::ExtraAtTheEnd,
            ([b'\n', ..], [b'\r', ..]) => Self::CarriageReturn,
            ([b'\n', ..], [b' ', ..]) if output[spaces..].starts_with(b"\n") => {
                Self::SpaceAtLineEnd
            }
            _ => Self::Other,
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::NoFinalNewline => "the final newline is missing",
            Self::ExtraAtTheEnd => "there is white space after the end of the answer",
            Self::SpaceAtLineEnd => "there is a space at the end of the line",
            Self::CarriageReturn => "the line ends in \\r\\n, not in \\n",
            Self::Other => "only white space differs",
        }
    }
}

/// The words that introduce the two tokens in a message.
#[derive(Clone, Copy)]
pub struct Wording {
    expected: &'static str,
    found: &'static str,
}

impl Wording {
    pub const FOR_SUBMISSION: Self = Self {
        expected: "expected",
        found: "got",
    };
    /// For a stored answer that is compared with the reference's output.
    pub const FOR_ANSWER_FILE: Self = Self {
        expected: "this file has",
        found: "the reference gives",
    };
}

impl Mismatch {
    /// One that lies on no line in particular.
    pub(super) fn new(kind: MismatchKind, expected: &[u8], found: &[u8]) -> Self {
        Self {
            kind,
            answer_line: 1,
            output_line: 1,
            expected: quote(expected, TOKEN_WIDTH),
            found: quote(found, TOKEN_WIDTH),
        }
    }

    pub fn is_missing_output(&self) -> bool {
        matches!(self.kind, MismatchKind::NoOutput | MismatchKind::EndsEarly)
    }

    /// The line of the answer that the output gets wrong or lacks, if the two keep in step up to there.
    pub fn wrong_line(&self) -> Option<usize> {
        let is_in_step = self.kind == MismatchKind::Token && self.output_line == self.answer_line;
        (is_in_step || self.is_missing_output()).then_some(self.answer_line)
    }

    pub fn describe(&self, wording: Wording) -> String {
        let line = self.output_line;
        let expected = format!("{} {}", wording.expected, self.expected);
        let found = format!("{} {}", wording.found, self.found);
        match self.kind {
            MismatchKind::OnlySpacing(fault) => format!("line {line}: {}", fault.describe()),
            MismatchKind::NoOutput => format!("printed nothing; {expected}"),
            MismatchKind::EndsEarly => format!(
                "the output stops early: {expected} on line {}",
                self.answer_line
            ),
            MismatchKind::GoesOn => format!(
                "line {line}: {} the end of the output, {found}",
                wording.expected
            ),
            MismatchKind::SpacingBeforeToken => {
                format!("line {line}: the white space before {} differs", self.found)
            }
            MismatchKind::Token => format!("line {line}: {expected}, {found}"),
            MismatchKind::Ending => format!("at the end: {expected}, {found}"),
            MismatchKind::Number(position) => format!("number {position}: {expected}, {found}"),
            MismatchKind::TooFewNumbers(position) => {
                format!("number {position}: {expected}, but there are no more")
            }
            MismatchKind::TooManyNumbers => {
                format!("{} no more numbers, {found}", wording.expected)
            }
            MismatchKind::Absent => format!("{expected}, which the output does not hold"),
            MismatchKind::NoMatch => format!("nothing matches the expression {}", self.expected),
        }
    }
}

/// `open_answer` and `open_output` each open their stream anew.
pub(super) fn explain<A: BufRead, O: BufRead>(
    comparison: Comparison,
    difference: Difference,
    open_answer: impl Fn() -> io::Result<A>,
    open_output: impl Fn() -> O,
) -> io::Result<Explanation> {
    let answer = Window::at(open_answer()?, difference.answer_offset)?;
    let output = Window::at(open_output(), difference.output_offset)?;
    let by_tokens = Comparison {
        matcher: Matcher::Tokens,
        ..comparison
    };
    let only_spacing = comparison != by_tokens
        && by_tokens
            .first_difference(open_answer()?, open_output())?
            .is_none();

    let kind = if only_spacing {
        MismatchKind::OnlySpacing(SpacingFault::between(answer.rest(), output.rest()))
    } else if Stream::new(open_output()).only_space_remains()? {
        MismatchKind::NoOutput
    } else {
        kind_of(&answer, &output)
    };
    let hint = match kind {
        MismatchKind::OnlySpacing(_) | MismatchKind::NoOutput | MismatchKind::EndsEarly => None,
        _ => likely_cause(comparison, &answer, &output),
    };
    let hint = match hint {
        Some(cause) => Some(cause),
        None => prompt::hint(comparison, open_answer()?, open_output())?,
    };
    Ok(Explanation {
        mismatch: Mismatch {
            kind,
            answer_line: answer.line,
            output_line: output.line,
            expected: quote(answer.token(), TOKEN_WIDTH),
            found: quote(output.token(), TOKEN_WIDTH),
        },
        hint,
        diff: diff(&answer.lines(only_spacing), &output.lines(only_spacing)),
    })
}

fn kind_of(answer: &Window, output: &Window) -> MismatchKind {
    let expected = answer.token();
    let found = output.token();
    if found.is_empty() {
        MismatchKind::EndsEarly
    } else if expected.is_empty() {
        MismatchKind::GoesOn
    } else if expected == found {
        MismatchKind::SpacingBeforeToken
    } else {
        MismatchKind::Token
    }
}

fn likely_cause(comparison: Comparison, answer: &Window, output: &Window) -> Option<String> {
    let expected = answer.token();
    let found = output.token();
    let cause = if found.starts_with("\u{feff}".as_bytes()) || found.starts_with(b"\xff\xfe") {
        "the output starts with a byte order mark (BOM); write plain UTF-8"
    } else if let Some(cause) = differing_encodings(answer, output) {
        return Some(cause);
    } else if expected != found && Case::Ignored.is_same(expected, found) {
        CASE_DIFFERS
    } else if !comparison.has_tolerance() && are_nearly_equal(expected, found) {
        "the numbers are close; print the same digits, or allow rounding with --tolerance 1e-6"
    } else {
        return None;
    };
    Some(cause.to_owned())
}

/// Bytes are compared as they are, so the same letters in two encodings do not match.
fn differing_encodings(answer: &Window, output: &Window) -> Option<String> {
    if answer.token().is_ascii() || output.token().is_ascii() {
        return None;
    }
    let is_utf8 = |window: &Window| str::from_utf8(window.token()).is_ok();
    let encoding = |window: &Window| text::decode(window.rest()).encoding.name();
    match (is_utf8(answer), is_utf8(output)) {
        (false, true) => Some(format!(
            "the output is in UTF-8, but the answer file is in another encoding, perhaps {}; \
             save it as UTF-8",
            encoding(answer)
        )),
        (true, false) => Some(format!(
            "the answer is in UTF-8, but the output is in another encoding, perhaps {}; save the \
             source as UTF-8",
            encoding(output)
        )),
        _ => None,
    }
}

fn are_nearly_equal(expected: &[u8], found: &[u8]) -> bool {
    let has_fraction = expected.contains(&b'.') || found.contains(&b'.');
    let (Some(expected), Some(found)) = (number(expected), number(found)) else {
        return false;
    };
    has_fraction && (expected - found).abs() <= NEARLY_EQUAL * expected.abs().max(1.0)
}

pub(super) fn diff(answer: &[String], output: &[String]) -> String {
    let answer: Vec<&str> = answer.iter().map(String::as_str).collect();
    let output: Vec<&str> = output.iter().map(String::as_str).collect();
    let mut lines = Vec::new();
    for change in TextDiff::from_slices(&answer, &output).iter_all_changes() {
        let sign = match change.tag() {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        };
        lines.push(format!("{sign} {}", change.value()));
    }
    lines.join("\n")
}
