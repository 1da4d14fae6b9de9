//! `init`: writes a working problem or course from the templates.

mod course;
mod own_binary;
mod problem;
mod template;

use std::path::PathBuf;

pub use self::course::{Scope, Service, start_course};
pub use self::problem::{ProblemKind, SetterLanguage, start_problem};

pub struct Scaffold {
    pub written: Vec<PathBuf>,
    /// Commands to try.
    pub next_steps: Vec<String>,
    pub warnings: Vec<String>,
}
