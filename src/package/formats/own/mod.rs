//! Loads a folder with a `problem.toml`.

mod cases;
mod groups;
mod programs;

use std::path::{Path, PathBuf};

use toml::Spanned;

use super::own_file::ProblemFile;
use crate::model::finding::{Code, Finding};
use crate::model::scoring::Group;
use crate::package::{Package, ToolLimits, expectation};
use crate::support::error::Result;
use crate::support::files;
use crate::support::toml_file::TomlFile;

pub const FILE_NAME: &str = "problem.toml";
pub const HOW_TESTS_LIE: &str = "a test is one input and one answer, such as 1.in and 1.ans, and \
                                 if there is a folder tests/ it must lie in there";

struct Reader<'a> {
    root: &'a Path,
    file: TomlFile,
    keys: ProblemFile,
}

pub fn load(root: &Path) -> Result<Package> {
    let file = TomlFile::read(&root.join(FILE_NAME))?;
    let keys = file.parse()?;
    let reader = Reader { root, file, keys };

    let without_tests = reader.settings_and_programs()?;
    let invalid_inputs = reader.invalid_inputs()?;
    let mut findings = Vec::new();
    let tests = reader.tests(&mut findings)?;

    let has_points = !reader.keys.groups.is_empty() && !tests.is_empty();
    let (scoring, tests) = if has_points {
        reader.arrange_in_groups(tests, &mut findings)?
    } else {
        (Group::pass_fail(tests.len()), tests)
    };
    Ok(Package {
        tests,
        scoring,
        has_points,
        invalid_inputs,
        findings,
        other_files: vec![root.join("submissions")],
        ..without_tests
    })
}

impl Reader<'_> {
    fn settings_and_programs(&self) -> Result<Package> {
        Ok(Package {
            title: self.keys.title.clone().unwrap_or_default(),
            settings_file: self.file.path.clone(),
            statement: self.statement(),
            settings: self.keys.settings(),
            built_in: self.built_in()?,
            reference: self.reference()?,
            validators: self.validators()?,
            checkers: self.checkers()?,
            protocol: self.protocol()?,
            tool_limits: self.tool_limits(),
            submissions: expectation::by_folder(&submissions_folder(self.root))?,
            generators: self.generators()?,
            ..Package::default()
        })
    }

    /// Such a pattern is likely to be misspelt.
    fn unmatched<T>(&self, setting: &Spanned<T>, message: String) -> Finding {
        let mut finding = Finding::new(Code::UnmatchedPattern, &self.file.path, message);
        finding.line = self.file.place(setting).line;
        finding
    }

    fn statement(&self) -> Option<PathBuf> {
        let path = self.root.join("statement.md");
        path.is_file().then_some(path)
    }

    fn tool_limits(&self) -> ToolLimits {
        let mut limits = ToolLimits::default();
        if let Some(time) = self.keys.tool_time_limit {
            limits.time = time.0;
        }
        limits
    }
}

/// The problem's own `submissions/`, else the project's `submissions/<id>/`.
fn submissions_folder(root: &Path) -> PathBuf {
    let own_folder = root.join("submissions");
    if own_folder.is_dir() {
        return own_folder;
    }
    let real_root = root.canonicalize().unwrap_or_default();
    let id = files::name_of(&real_root);
    if let Some(project) = project_of(root) {
        return project.join("submissions").join(id);
    }
    // A path such as `.` does not show that it lies in a project.
    if project_of(&real_root).is_some() {
        return root.join("../../submissions").join(id);
    }
    own_folder
}

/// The folder above `problems/`, if the path is that of a problem in there.
fn project_of(problem: &Path) -> Option<&Path> {
    let parent = problem.parent()?;
    if !parent.ends_with("problems") {
        return None;
    }
    parent.parent()
}
