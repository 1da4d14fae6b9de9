//! Compares a program's output with the answer.
//!
//! `whole` has the matchers under which all of the output counts, and `partial` those that let it
//! hold a prompt or other text too.

mod explain;
mod numbers;
mod partial;
mod prompt;
mod skim;
mod stream;
mod tolerance;
mod whole;
mod window;

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::explain::{Explanation, Mismatch, Wording};
pub use self::partial::compile_regex;
pub use self::prompt::PROMPT_HINT;
use self::tolerance::number;
use crate::support::digest::{Digest, Digestible};
use crate::support::text::with_unix_line_ends;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Matcher {
    /// Any white space separates tokens
    #[default]
    Tokens,
    /// Lines must match, apart from white space at their ends and blank lines at the very end
    Lines,
    /// Every byte must match
    Exact,
    /// The output's last tokens are the answer, so a prompt may come first
    Ending,
    /// The numbers in the output are the answer's, whatever text lies round them
    Numbers,
    /// The answer's tokens appear in a row
    Contains,
    /// The answer is a regular expression that is found in the output
    Regex,
    /// The answer appears, even inside a token. Only other graders' formats ask for this.
    #[serde(skip)]
    Substring,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Case {
    #[default]
    Counts,
    /// As the Kattis format has it.
    IgnoredInAscii,
    Ignored,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Comparison {
    pub matcher: Matcher,
    pub case: Case,
    /// Whether the output first loses the white space at its ends, and its CRLF becomes LF.
    pub trims: bool,
    /// Numbers match if they are within either tolerance.
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl Matcher {
    /// As settings and flags spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tokens => "tokens",
            Self::Lines => "lines",
            Self::Exact => "exact",
            Self::Ending => "ending",
            Self::Numbers => "numbers",
            Self::Contains => "contains",
            Self::Regex => "regex",
            Self::Substring => "substring",
        }
    }

    /// Whether all of the output counts.
    pub fn is_whole(self) -> bool {
        matches!(self, Self::Tokens | Self::Lines | Self::Exact)
    }

    /// Whether this answer leaves the matcher nothing to look for, so that nearly any output passes.
    pub fn finds_nothing_in(self, answer: &[u8]) -> bool {
        match self {
            Self::Tokens | Self::Lines | Self::Exact => false,
            Self::Numbers => numbers::numbers_in(answer).next().is_none(),
            Self::Ending | Self::Contains | Self::Regex | Self::Substring => {
                answer.trim_ascii().is_empty()
            }
        }
    }

    fn allows_any_spacing(self) -> bool {
        !matches!(self, Self::Lines | Self::Exact)
    }
}

impl Case {
    fn is_same(self, expected: &[u8], got: &[u8]) -> bool {
        expected == got
            || match self {
                Self::Counts => false,
                Self::IgnoredInAscii => expected.eq_ignore_ascii_case(got),
                Self::Ignored => self.folded(expected) == self.folded(got),
            }
    }

    /// The text in the one spelling that stands for all that match it.
    fn folded(self, text: &[u8]) -> Cow<'_, [u8]> {
        match (self, str::from_utf8(text)) {
            (Self::Counts, _) => text.into(),
            (Self::Ignored, Ok(text)) => text.to_lowercase().into_bytes().into(),
            _ => text.to_ascii_lowercase().into(),
        }
    }
}

impl Comparison {
    pub fn by(matcher: Matcher) -> Self {
        Self {
            matcher,
            ..Self::default()
        }
    }

    /// Says how the output fails, if it does. Each function opens its stream anew.
    pub fn compare<A: BufRead, O: BufRead>(
        &self,
        open_answer: impl Fn() -> io::Result<A>,
        open_output: impl Fn() -> O,
    ) -> io::Result<Option<Explanation>> {
        if !self.trims {
            return self.compare_as_given(open_answer, open_output);
        }
        let output = with_unix_line_ends(&read_all(open_output())?);
        self.compare_as_given(open_answer, || output.trim_ascii())
    }

    fn compare_as_given<A: BufRead, O: BufRead>(
        &self,
        open_answer: impl Fn() -> io::Result<A>,
        open_output: impl Fn() -> O,
    ) -> io::Result<Option<Explanation>> {
        if !self.matcher.is_whole() {
            let answer = read_all(open_answer()?)?;
            return self.search(&answer, &read_all(open_output())?);
        }
        let Some(difference) = self.first_difference(open_answer()?, open_output())? else {
            return Ok(None);
        };
        explain::explain(*self, difference, open_answer, open_output).map(Some)
    }

    /// Whether `got` would pass in the place of the token `expected`.
    pub fn same_token(&self, expected: &[u8], got: &[u8]) -> bool {
        self.case.is_same(expected, got) || self.close_enough(expected, got)
    }
}

impl Digestible for Comparison {
    fn add_to(&self, digest: &mut Digest) {
        let Self {
            matcher,
            case,
            trims,
            absolute,
            relative,
        } = self;
        digest.add(matcher.name());
        digest.add(match case {
            Case::Counts => "case counts",
            Case::IgnoredInAscii => "case ignored in ascii",
            Case::Ignored => "case ignored",
        });
        digest.add(trims);
        digest.add(absolute);
        digest.add(relative);
    }
}

pub fn parse_tolerance(text: &str) -> Result<f64, String> {
    match number(text.as_bytes()) {
        Some(tolerance) if tolerance >= 0.0 => Ok(tolerance),
        _ => Err(format!("`{text}` is not a tolerance; write it like 1e-6")),
    }
}

fn read_all(mut stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    Ok(bytes)
}
