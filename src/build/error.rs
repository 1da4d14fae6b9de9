//! The reasons why a source gives no program.

use std::path::Path;

use super::Source;
use super::entry::{self, Candidate};
use crate::support::error::{Cause, Error, Place};

#[derive(Debug, Clone, thiserror::Error)]
pub enum BuildError {
    /// The source's own fault, in the compiler's words.
    #[error("{0}")]
    Rejected(String),
    /// Not a program in a known language, or not one program.
    #[error(transparent)]
    Unrecognised(Error),
    /// It holds several programs. One can be asked for as the source's `entry`.
    #[error("cannot tell which of {} to start from", entry::names_of(.0))]
    SeveralEntries(Vec<Candidate>),
    /// The language's compiler or interpreter is missing.
    #[error(transparent)]
    NoToolchain(Error),
    /// The judge could not go on, through no fault of the source.
    #[error(transparent)]
    Failed(#[from] Error),
}

impl BuildError {
    pub(super) fn unrecognised(path: &Path, message: &str, help: &str) -> Self {
        Self::Unrecognised(Error::in_file(path, message).with_help(help))
    }

    /// `error` says why the submission gets no grade.
    pub fn of_submission(error: Error, source: &Source) -> Self {
        Self::Unrecognised(error.at(Place::file(&source.path)))
    }

    /// For a caller to whom the kinds of failure make no difference.
    pub fn into_cause(self) -> Error {
        match self {
            Self::Rejected(messages) => Error::input(messages),
            Self::SeveralEntries(_) => Error::input(self).with_help(entry::HOW_TO_CHOOSE),
            Self::Unrecognised(error) | Self::NoToolchain(error) | Self::Failed(error) => error,
        }
    }

    /// Why one of a problem's own submissions is passed over, in one line to show beside its name.
    pub fn skip_reason(&self) -> String {
        let reason = match self {
            Self::Rejected(messages) => messages.clone(),
            Self::Unrecognised(error) => match error.cause() {
                Cause::Read { source, .. } => source.to_string(),
                cause => cause.to_string(),
            },
            Self::SeveralEntries(_) => self.to_string(),
            Self::NoToolchain(error) | Self::Failed(error) => error.message(),
        };
        reason.lines().next().unwrap_or_default().into()
    }

    /// For a program that the command cannot do without, such as a checker.
    pub fn into_error(self, role: &str, source: &Source) -> Error {
        let name = source.path.display();
        match self {
            Self::Rejected(messages) => {
                Error::input(format!("the {role} {name} does not compile:\n{messages}"))
            }
            Self::Failed(error) if error.is_interruption() => error,
            other => other
                .into_cause()
                .without_file(&source.path)
                .about(format!("cannot build the {role} {name}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reason_for_skipping_holds_no_part_of_the_path() {
        let error = BuildError::unrecognised(Path::new("a: b"), "mixes C and Go", "choose");
        assert_eq!(error.skip_reason(), "mixes C and Go");
    }
}
