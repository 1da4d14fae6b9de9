//! Reads a folder that holds tests and no settings that judge can read.

use std::path::Path;

use super::foreign::ForeignFormat;
use super::{domjudge, is_problem_folder};
use crate::model::finding::{Code, Finding};
use crate::model::scoring::Group;
use crate::package::{DeclaredTest, Package, bare};
use crate::support::error::Result;
use crate::support::files::{self, Links};

/// Where the formats keep tests, below a problem's own folder.
const TEST_FOLDERS: [&str; 4] = ["tests", "data", "data/sample", "data/secret"];

pub const HOW_TESTS_LIE: &str = "a test is one input and one answer, named like 1.in and 1.ans, \
                                 or input1.txt and output1.txt";

/// `foreign` is the format whose settings are being left out, if there is one.
pub fn load(root: &Path, foreign: Option<&ForeignFormat>) -> Result<Package> {
    let test_folders = foreign
        .map(|format| format.test_folders)
        .unwrap_or_default();
    let tests = tests_in(root, test_folders)?;
    let mut package = Package {
        settings_file: root.to_owned(),
        scoring: Group::pass_fail(tests.len()),
        tests,
        findings: Vec::from_iter(part_of_a_problem(root)),
        ..Package::default()
    };
    domjudge::add_settings(root, &mut package)?;
    Ok(package)
}

/// The tests in these folders of `root`, or in all of it if they hold nothing.
fn tests_in(root: &Path, folders: &[&str]) -> Result<Vec<DeclaredTest>> {
    let mut paths = Vec::new();
    for folder in folders {
        let folder = root.join(folder);
        if folder.is_dir() {
            paths.extend(files::descendants(&folder, Links::Follow)?);
        }
    }
    if paths.is_empty() {
        return bare::find_tests(root);
    }
    bare::tests_among(root, paths)
}

fn part_of_a_problem(root: &Path) -> Option<Finding> {
    let real_root = root.canonicalize().ok()?;
    let folder = TEST_FOLDERS
        .iter()
        .find(|folder| real_root.ends_with(folder))?;
    let problem = real_root.ancestors().nth(folder.split('/').count())?;
    let message =
        "these are a problem's tests; give the folder above to use its limits and checker too";
    is_problem_folder(problem).then(|| Finding::new(Code::PackageDeviation, root, message))
}
