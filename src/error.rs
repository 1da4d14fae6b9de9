//! The reasons why the judge cannot go on. A verdict or a finding is not an error.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// Bad usage, settings or problem data.
    Input,
    /// A fault of the host, or of a problem's own programs.
    Host,
    Interrupted,
}

#[derive(Debug, Clone)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// What to do next.
    pub help: Option<String>,
}

impl Error {
    fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), help: None }
    }

    pub fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub fn host(message: impl Display) -> Self {
        Self::new(ErrorKind::Host, message)
    }

    pub fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    pub fn in_file(path: &Path, message: impl Display) -> Self {
        Self::input(format!("{}: {message}", path.display()))
    }

    pub fn at_line(path: &Path, line: usize, message: impl Display) -> Self {
        Self::input(format!("{}:{line}: {message}", path.display()))
    }

    pub fn help(mut self, help: impl Display) -> Self {
        self.help = Some(help.to_string());
        self
    }

    /// Names what was being worked on.
    pub fn about(self, subject: impl Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    /// Helps with the closest of the `known` names, or else with all of them.
    pub fn suggest<'a>(self, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let likeness = |name: &str| strsim::jaro_winkler(&wrong.to_lowercase(), &name.to_lowercase());
        match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(best) if likeness(best) > 0.8 => self.help(format!("did you mean `{best}`?")),
            Some(_) => self.help(format!("use one of: {}", known.join(", "))),
            None => self,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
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
        self.map_err(|error| explain(ErrorKind::Input, &format!("read {}", path.display()), error.into()))
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|error| explain(ErrorKind::Host, &format!("write {}", path.display()), error.into()))
    }

    fn trying_to(self, step: &str) -> Result<T> {
        self.map_err(|error| explain(ErrorKind::Host, step, error.into()))
    }
}

fn explain(kind: ErrorKind, step: &str, cause: io::Error) -> Error {
    use io::ErrorKind::*;
    let text = cause.to_string();
    let text = text.split(" (os error").next().unwrap_or_default();
    let error = Error::new(kind, format!("cannot {step}: {text}"));
    match cause.kind() {
        StorageFull | QuotaExceeded => {
            error.help("free some space; TMPDIR and XDG_CACHE_HOME move the judge's own files to another disk")
        }
        PermissionDenied | ReadOnlyFilesystem => error.help("check its permissions, or choose another place"),
        NotFound => error.help("check the path and its spelling"),
        _ => error,
    }
}
