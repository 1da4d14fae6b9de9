//! A reader for each package format. A folder's format is told by the settings file in it.

mod domjudge;
pub mod foreign;
mod held;
mod kattis;
mod own;
mod plain_folder;
mod polygon;
mod refusals;
mod scenario_parts;

use std::path::{Path, PathBuf};

use self::foreign::ForeignFormat;
pub use self::held::root_of_held_tests;
pub use self::own::{CaseTable, FILE_NAME as OWN_FILE_NAME, ProblemFile};
use super::accounting::UnusedFiles;
use super::{DeclaredTest, Package, SPEC_FILE, bare};
use crate::build::Author;
use crate::model::finding::Finding;
use crate::support::error::Result;
use crate::support::files;

struct PackageFormat {
    settings_file: &'static str,
    load: fn(root: &Path) -> Result<Package>,
    /// The help for a test that is not used.
    how_tests_lie: &'static str,
}

const OWN_FORMAT: PackageFormat = PackageFormat {
    settings_file: own::FILE_NAME,
    load: own::load,
    how_tests_lie: own::HOW_TESTS_LIE,
};

/// If a folder has the files of several, the first wins.
const FORMATS: &[PackageFormat] = &[
    OWN_FORMAT,
    PackageFormat {
        settings_file: kattis::FILE_NAME,
        load: kattis::load,
        how_tests_lie: kattis::HOW_TESTS_LIE,
    },
    PackageFormat {
        settings_file: polygon::FILE_NAME,
        load: polygon::load,
        how_tests_lie: polygon::HOW_TESTS_LIE,
    },
];

#[derive(Clone, Copy)]
pub struct LoadOptions<'a> {
    /// The `judge.toml` that is in force, which may lie in the problem's folder.
    pub project_file: &'a Path,
    /// Whether settings that cannot be read cost only a warning.
    pub takes_bare_tests: bool,
}

/// Reads a folder, and accounts for the files that its reader has left.
///
/// A folder in none of the formats is a plain folder of tests.
pub fn load(root: &Path, options: LoadOptions<'_>) -> Result<Package> {
    let foreign = foreign_settings(root)?;
    if let Some((path, format)) = &foreign
        && !options.takes_bare_tests
    {
        return Err(refusals::foreign_format(path, format));
    }
    let format = format_of(root).filter(|_| foreign.is_none());
    let mut package = match format {
        Some(format) => (format.load)(root)?,
        None => plain_folder::load(root, foreign.map(|(_, format)| format))?,
    };
    package.root = root.to_owned();
    for submission in &mut package.submissions {
        submission.source.author = Author::Jury;
    }
    let is_the_spec = |path: &PathBuf| files::name_of(path).eq_ignore_ascii_case(SPEC_FILE);
    package.input_spec = files::children(root)?.into_iter().find(is_the_spec);
    package.other_files.extend(package.input_spec.clone());
    package.other_files.push(options.project_file.to_owned());

    let unused = UnusedFiles::find(root, &package, &package.tests);
    if !options.takes_bare_tests {
        for path in &unused.settings {
            refusals::check_unused_settings(path, &package)?;
        }
    }
    let how_tests_lie = format.map_or(plain_folder::HOW_TESTS_LIE, |format| format.how_tests_lie);
    package.findings.extend(unused.findings(how_tests_lie));
    Ok(package)
}

/// Reads a plain folder of tests that stand in for a package's own, and accounts for its files.
pub fn load_tests(
    folder: &Path,
    package: &Package,
    findings: &mut Vec<Finding>,
) -> Result<Vec<DeclaredTest>> {
    let tests = bare::find_tests(folder)?;
    let unused = UnusedFiles::find(folder, package, &tests);
    findings.extend(unused.findings(plain_folder::HOW_TESTS_LIE));
    Ok(tests)
}

pub fn is_problem_folder(path: &Path) -> bool {
    format_of(path).is_some()
}

pub fn is_foreign_problem_folder(path: &Path) -> bool {
    matches!(foreign_settings(path), Ok(Some(_)))
}

pub fn settings_files() -> Vec<&'static str> {
    FORMATS.iter().map(|format| format.settings_file).collect()
}

/// Tests that other graders run are read as if an empty `problem.toml` lay beside them.
fn format_of(root: &Path) -> Option<&'static PackageFormat> {
    let mut formats = FORMATS.iter();
    let by_file = formats.find(|format| root.join(format.settings_file).is_file());
    by_file.or_else(|| held::are_in(root).then_some(&OWN_FORMAT))
}

/// The file that makes a folder a problem of a foreign format, if one does.
fn foreign_settings(root: &Path) -> Result<Option<(PathBuf, &'static ForeignFormat)>> {
    let Some(format) = format_of(root) else {
        return foreign::in_folder(root);
    };
    // Others use the same file names. A Kattis package with a stray key is still one, though.
    if root.join(kattis::DATA_FOLDER).is_dir() {
        return Ok(None);
    }
    let path = root.join(format.settings_file);
    Ok(foreign::of_file(&path).map(|format| (path, format)))
}
