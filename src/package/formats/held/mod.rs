//! Reads the tests that teachers already hold for other graders, as they are.

mod classroom;
mod ostep;
mod template;

use std::path::{Path, PathBuf};

use crate::build::Files;
use crate::model::finding::{Code, Finding};
use crate::model::settings::Settings;
use crate::package::DeclaredTest;
use crate::support::error::Result;

#[derive(Default)]
pub struct HeldTests {
    /// The file that shows the format.
    pub file: PathBuf,
    pub tests: Vec<DeclaredTest>,
    /// Whether the format says what they are worth.
    pub has_points: bool,
    /// For what neither the problem nor `judge.toml` sets.
    pub defaults: Settings,
    /// Laid over a student's files.
    pub provided: Files,
    /// For a student who lacks them.
    pub fallbacks: Files,
    pub used_files: Vec<PathBuf>,
    pub findings: Vec<Finding>,
}

pub fn are_in(root: &Path) -> bool {
    ostep::is_in(root) || classroom::file_in(root).is_some()
}

/// The problem's folder, if `path` is the part of it that holds such tests.
pub fn root_of_held_tests(path: &Path) -> Option<&Path> {
    let root = if path.ends_with(ostep::FOLDER) {
        path.parent().filter(|root| ostep::is_in(root))?
    } else {
        let is_its_root = |root: &&Path| classroom::file_in(root).is_some_and(|file| file == path);
        path.ancestors().skip(1).filter(is_its_root).last()?
    };
    Some(if root.as_os_str().is_empty() {
        Path::new(".")
    } else {
        root
    })
}

/// Classroom's tests build for themselves, so they cannot stand beside others.
pub fn load(root: &Path, has_own_tests: bool) -> Result<Option<HeldTests>> {
    if ostep::is_in(root) {
        return ostep::load(root).map(Some);
    }
    let Some(file) = classroom::file_in(root) else {
        return Ok(None);
    };
    if !has_own_tests {
        return classroom::load(root, &file).map(Some);
    }
    let message = "these tests are not run, since the problem has tests of its own";
    Ok(Some(HeldTests {
        findings: vec![
            Finding::new(Code::UnusedFile, &file, message).with_help("remove one of the two"),
        ],
        used_files: vec![file],
        ..HeldTests::default()
    }))
}
