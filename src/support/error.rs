//! The reasons why the judge cannot go on. A verdict or a finding is not an error.
//!
//! Code decides by an error's [`Cause`] or [`ErrorKind`]. Its message is only for people.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::quantities::Size;
use super::text;

pub type Result<T, E = Error> = std::result::Result<T, E>;

const HELP_FOR_TOO_MUCH: &str = "check that it is the right file, and take out what is not needed";

/// Why the judge cannot go on: the cause, where it lies, and what to do about it.
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    cause: Cause,
    /// What was being worked on, from the innermost to the outermost.
    trail: Vec<Subject>,
    help: Option<String>,
}

#[derive(Debug, Clone)]
enum Subject {
    Place(Place),
    Named(String),
}

/// Who has to act on an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Bad usage, settings or problem data.
    Input,
    /// A fault of the host, or of a problem's checker or interactor.
    Host,
    /// The request was cancelled.
    Interrupted,
}

/// A file, or a line in it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The path as the user would type it.
    pub path: PathBuf,
    /// Counted from 1. It is absent if the whole file is meant.
    pub line: Option<usize>,
}

/// A setting and where it stands, for a mistake in it that shows only when it is used.
#[derive(Debug, Clone)]
pub struct Placed<T> {
    pub value: T,
    pub place: Place,
}

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Cause {
    /// A mistake in usage, settings or problem data that no code needs to tell from the others.
    #[error("{0}")]
    Invalid(String),
    /// The same for a fault of the host.
    #[error("{0}")]
    HostFault(String),
    #[error("interrupted")]
    Interrupted,
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: IoError },
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: IoError },
    #[error("cannot {step}: {source}")]
    System { step: String, source: IoError },
    #[error("larger than the limit of {limit}")]
    TooLarge { limit: Size },
    #[error("there is no problem or folder named `{name}`")]
    UnknownProblem { name: String },
    #[error("there is no assignment or problem named `{name}`")]
    UnknownAssignment { name: String },
    /// A search had no more time to wait for it.
    #[error("the {role} did not finish in time")]
    GivenUp { role: &'static str },
    /// A generator, validator, reference or grader crashed or ran into a limit.
    #[error("the {role} {} {account}", path.display())]
    ToolFailed {
        role: &'static str,
        path: PathBuf,
        account: String,
    },
}

/// An [`io::Error`] that can be cloned, shown without the system's number for it.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) struct IoError(Arc<io::Error>);

impl Error {
    /// A mistake in usage, settings or problem data.
    pub(crate) fn input(message: impl Display) -> Self {
        Cause::Invalid(message.to_string()).into()
    }

    pub(crate) fn host(message: impl Display) -> Self {
        Cause::HostFault(message.to_string()).into()
    }

    /// The panic itself has been printed by then.
    pub(crate) fn of_panic() -> Self {
        Self::host("judge has hit a fault of its own")
            .with_help("please report it, with the message above")
    }

    pub(crate) fn of_reading(path: &Path, cause: io::Error) -> Self {
        Cause::Read {
            path: path.to_owned(),
            source: IoError::new(cause),
        }
        .into()
    }

    pub(crate) fn in_file(path: &Path, message: impl Display) -> Self {
        Self::input(message).at(Place::file(path))
    }

    pub(crate) fn at_line(path: &Path, line: usize, message: impl Display) -> Self {
        Self::input(message).at(Place::line(path, line))
    }

    pub(crate) fn too_large(path: &Path, limit: Size) -> Self {
        let error = Self::from(Cause::TooLarge { limit }).at(Place::file(path));
        error.with_help(HELP_FOR_TOO_MUCH)
    }

    /// For a file that, by this line, has more `things` than judge reads.
    pub(crate) fn too_many(path: &Path, line: usize, limit: usize, things: &str) -> Self {
        let message = format!("over the limit of {limit} {things}");
        Self::at_line(path, line, message).with_help(HELP_FOR_TOO_MUCH)
    }

    /// Names the file or the line that led to this error.
    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.trail.push(Subject::Place(place));
        self
    }

    /// Names what was being worked on.
    pub(crate) fn about(mut self, subject: impl Display) -> Self {
        self.0.trail.push(Subject::Named(subject.to_string()));
        self
    }

    pub(crate) fn with_help(mut self, help: impl Display) -> Self {
        self.0.help = Some(text::shorten(&help.to_string()));
        self
    }

    /// Helps with the closest of the `known` names, or else with all of them.
    pub(crate) fn suggest<'a>(self, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        match text::most_alike(wrong, &known) {
            Some(closest) => self.with_help(format!("did you mean `{closest}`?")),
            None if known.is_empty() => self,
            None => self.with_help(format!("use one of: {}", known.join(", "))),
        }
    }

    /// Stops naming this file, for a message that names it already.
    pub(crate) fn without_file(self, path: &Path) -> Self {
        self.without_place(&Place::file(path))
    }

    pub(crate) fn without_place(mut self, named: &Place) -> Self {
        self.0
            .trail
            .retain(|subject| !matches!(subject, Subject::Place(place) if place == named));
        self
    }

    /// Shows the paths below `copy` as paths below `original`, for files that were unpacked or
    /// copied.
    pub(crate) fn relocated(mut self, copy: &Path, original: &Path) -> Self {
        for subject in &mut self.0.trail {
            if let Subject::Place(place) = subject {
                place.path = relocate(&place.path, copy, original);
            }
        }
        if let Cause::Read { path, .. } | Cause::Write { path, .. } = &mut self.0.cause {
            *path = relocate(path, copy, original);
        }
        self
    }

    pub(crate) fn cause(&self) -> &Cause {
        &self.0.cause
    }

    pub(crate) fn is_interruption(&self) -> bool {
        self.kind() == ErrorKind::Interrupted
    }

    pub(crate) fn is_given_up(&self) -> bool {
        matches!(self.0.cause, Cause::GivenUp { .. })
    }

    /// Who has to act on it.
    pub fn kind(&self) -> ErrorKind {
        match self.0.cause {
            Cause::Interrupted => ErrorKind::Interrupted,
            Cause::HostFault(_) | Cause::Write { .. } | Cause::System { .. } => ErrorKind::Host,
            Cause::Invalid(_)
            | Cause::Read { .. }
            | Cause::TooLarge { .. }
            | Cause::UnknownProblem { .. }
            | Cause::UnknownAssignment { .. }
            | Cause::GivenUp { .. }
            | Cause::ToolFailed { .. } => ErrorKind::Input,
        }
    }

    /// The file or line closest to the cause, if there is one.
    pub fn place(&self) -> Option<Place> {
        if let Cause::Read { path, .. }
        | Cause::Write { path, .. }
        | Cause::ToolFailed { path, .. } = &self.0.cause
        {
            return Some(Place::file(path));
        }
        self.0.trail.iter().find_map(|subject| match subject {
            Subject::Place(place) => Some(place.clone()),
            Subject::Named(_) => None,
        })
    }

    /// What went wrong and where, for people. The wording may change in any release.
    pub fn message(&self) -> String {
        let mut parts = Vec::new();
        for subject in self.0.trail.iter().rev() {
            parts.push(match subject {
                Subject::Place(place) => place.to_string(),
                Subject::Named(name) => name.clone(),
            });
        }
        parts.push(self.0.cause.to_string());
        text::shorten(&parts.join(": "))
    }

    /// What to do next, if that is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

/// `path` with `original` in place of `copy`, if it starts with that.
pub fn relocate(path: &Path, copy: &Path, original: &Path) -> PathBuf {
    match path.strip_prefix(copy) {
        Ok(rest) if rest.as_os_str().is_empty() => original.to_owned(),
        Ok(rest) => original.join(rest),
        Err(_) => path.to_owned(),
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        let help = match &cause {
            Cause::Read { source, .. }
            | Cause::Write { source, .. }
            | Cause::System { source, .. } => source.help(),
            _ => None,
        };
        Self(Box::new(Details {
            cause,
            trail: Vec::new(),
            help: help.map(String::from),
        }))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message())?;
        if let Some(help) = self.help() {
            write!(f, "\nhelp: {help}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl Place {
    pub(crate) fn file(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            line: None,
        }
    }

    pub(crate) fn line(path: &Path, line: usize) -> Self {
        Self {
            path: path.to_owned(),
            line: Some(line),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.path.display()),
            None => write!(f, "{}", self.path.display()),
        }
    }
}

impl IoError {
    fn new(error: impl Into<io::Error>) -> Self {
        Self(Arc::new(error.into()))
    }

    fn help(&self) -> Option<&'static str> {
        use io::ErrorKind::{
            FileTooLarge, NotFound, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem,
            StorageFull,
        };
        match self.0.kind() {
            StorageFull | QuotaExceeded => Some(
                "free some space; TMPDIR and XDG_CACHE_HOME move the judge's own files to \
                 another disk",
            ),
            PermissionDenied | ReadOnlyFilesystem => {
                Some("check its permissions, or choose another place")
            }
            FileTooLarge => Some("start judge without a limit on the size of files (ulimit -f)"),
            NotFound => Some("check the path and its spelling"),
            _ => None,
        }
    }
}

impl Display for IoError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.0.to_string();
        f.write_str(text.split(" (os error").next().unwrap_or_default())
    }
}

/// Names the file or the step in an I/O error.
pub trait Context<T> {
    fn reading(self, path: &Path) -> Result<T>;
    fn writing(self, path: &Path) -> Result<T>;
    /// `step` completes "cannot ...".
    fn trying_to(self, step: &str) -> Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for Result<T, E> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|error| Error::of_reading(path, error.into()))
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|error| {
            Cause::Write {
                path: path.to_owned(),
                source: IoError::new(error),
            }
            .into()
        })
    }

    fn trying_to(self, step: &str) -> Result<T> {
        self.map_err(|error| {
            Cause::System {
                step: step.to_owned(),
                source: IoError::new(error),
            }
            .into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_runs_from_the_outermost_place_to_the_cause() {
        let error = Error::at_line(Path::new("sum/problem.toml"), 3, "bad")
            .at(Place::line(Path::new("judge.toml"), 7));
        assert_eq!(error.message(), "judge.toml:7: sum/problem.toml:3: bad");
        assert_eq!(
            error.place(),
            Some(Place::line(Path::new("sum/problem.toml"), 3))
        );
    }

    #[test]
    fn only_paths_are_relocated() {
        let error = Error::in_file(Path::new("/copy/a.in"), "`/copy` is text");
        let error = error.relocated(Path::new("/copy"), Path::new("p.zip"));
        assert_eq!(error.message(), "p.zip/a.in: `/copy` is text");
    }
}
