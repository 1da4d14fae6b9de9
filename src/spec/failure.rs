//! The two things that can be wrong: a description, or the input that it is held against.

use std::path::Path;

use crate::model::violation::Violation;
use crate::support::error::Error;
use crate::support::text;

const QUOTED_WIDTH: usize = 30;

/// A mistake in a description of the input.
#[derive(Debug, Clone, PartialEq)]
pub struct SpecError {
    /// In the description, from 1.
    pub line: usize,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Failure {
    Input(Violation),
    Spec(SpecError),
}

impl SpecError {
    pub fn new(line: usize, message: impl Into<String>) -> Self {
        Self {
            line,
            message: message.into(),
            help: None,
        }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// Offers the likeliest of the `known` names, or else lists them.
    pub fn suggest<'a>(self, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let advice = Error::input("").suggest(wrong, known);
        Self {
            help: advice.help().map(String::from),
            ..self
        }
    }

    pub fn in_file(self, path: &Path) -> Error {
        let error = Error::at_line(path, self.line, self.message);
        match self.help {
            Some(help) => error.with_help(help),
            None => error,
        }
    }
}

impl From<SpecError> for Failure {
    fn from(error: SpecError) -> Self {
        Self::Spec(error)
    }
}

/// What stands at the start of `rest`, in words.
pub fn describe_next(rest: &[u8]) -> String {
    match rest.first() {
        None => "the end of the input".to_owned(),
        Some(b'\n') => "the end of the line".to_owned(),
        Some(b' ') => "a space".to_owned(),
        Some(b'\t') => "a tab".to_owned(),
        Some(b'\r') => "a carriage return".to_owned(),
        Some(_) => {
            let token = rest.split(|byte| b" \n".contains(byte)).next();
            format!("`{}`", text::quote(token.unwrap_or(rest), QUOTED_WIDTH))
        }
    }
}

/// The one of the `known` words that `wrong` seems to be a slip for.
pub fn closest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = wrong.to_lowercase();
    let is_close = |word: &&str| word.len() > 3 && text::typos_between(&wrong, word) <= 1;
    known.into_iter().find(is_close)
}
