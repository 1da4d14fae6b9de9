//! Finds the files of a problem that look like tests or settings, and that nothing has used.
//!
//! It goes by what a reader returned, not by what the reader skipped. So a file that a reader
//! overlooks is found as surely as one that it passes over on purpose.

mod appearance;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use self::appearance::Appearance;
pub use self::appearance::{has_judging_keys, is_code_or_document};
use super::bare::naming::{self, Role};
use super::bare::{self, copies};
use super::{DeclaredTest, Input, Package};
use crate::model::finding::{Code, Finding};
use crate::support::files;

/// A folder with one of these belongs to a package manager or a build tool.
const SIGNS_OF_TOOLING: [&str; 3] = ["pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt"];

/// Each list is in the order of the paths.
#[derive(Default)]
pub struct UnusedFiles {
    pub settings: Vec<PathBuf>,
    checkers: Vec<PathBuf>,
    tests: Vec<PathBuf>,
    /// Answers that have no input, used or not.
    orphans: Vec<PathBuf>,
}

impl UnusedFiles {
    /// Those below `folder`, if `package` is judged on `tests`.
    pub fn find(folder: &Path, package: &Package, tests: &[DeclaredTest]) -> Self {
        let used = used_paths(package, tests);
        let mut unused = Self::default();
        for path in files_other_than(&used, folder) {
            match Appearance::of(&path, folder) {
                Some(Appearance::Test) => unused.tests.push(path),
                Some(Appearance::Settings) => unused.settings.push(path),
                Some(Appearance::Checker) if !package.judges_output_itself() => {
                    unused.checkers.push(path);
                }
                Some(Appearance::Checker) | None => {}
            }
        }
        unused.drop_aliases_of(&used);
        unused.drop_copies_of(tests, folder);
        unused.separate_orphans(tests, folder);
        unused
    }

    /// `how_tests_lie` says where the format looks for tests.
    pub fn findings(&self, how_tests_lie: &str) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut add = |paths: &[PathBuf], code: Code, message: &str, help: &str| {
            for path in paths {
                findings.push(Finding::new(code, path, message).with_help(help));
            }
        };
        add(
            &self.settings,
            Code::UnusedFile,
            "this looks like settings, but it is not read",
            "put what it says in the settings that are read, and remove it",
        );
        add(
            &self.checkers,
            Code::UnusedFile,
            "this looks like a checker or an interactor, but it is not run",
            "name it in the problem's settings, as in checker = \"check.cpp\" in problem.toml",
        );
        add(
            &self.tests,
            Code::UnusedTest,
            "this looks like part of a test, but it is not used",
            how_tests_lie,
        );
        add(
            &self.orphans,
            Code::OrphanAnswer,
            "this answer has no input, so it is never used",
            "add its input, or remove it",
        );
        findings
    }

    /// A link, or a path with `..`, may be another name for a file that is used.
    fn drop_aliases_of(&mut self, used: &HashSet<PathBuf>) {
        if self.tests.is_empty() && self.settings.is_empty() {
            return;
        }
        let real: HashSet<PathBuf> = used.iter().flat_map(|path| path.canonicalize()).collect();
        let is_alias = |path: &PathBuf| {
            let real_path = path.canonicalize().unwrap_or_default();
            real_path.ancestors().any(|part| real.contains(part))
        };
        self.tests.retain(|path| !is_alias(path));
        self.settings.retain(|path| !is_alias(path));
    }

    fn drop_copies_of(&mut self, tests: &[DeclaredTest], folder: &Path) {
        for marked in copies::folders_among(folder, &self.tests) {
            let names: HashSet<&String> = tests.iter().map(|test| &test.name).collect();
            let is_copy = |path: &PathBuf| {
                path.starts_with(&marked) && names.contains(&copies::original_of(path, &marked))
            };
            self.tests.retain(|path| !is_copy(path));
            self.settings.retain(|path| !is_copy(path));
        }
    }

    fn separate_orphans(&mut self, tests: &[DeclaredTest], folder: &Path) {
        if self.tests.is_empty() {
            return;
        }
        let classify = |path: &Path| naming::classify(&bare::name_below(folder, path));
        let mut with_input = HashSet::new();
        let used_inputs = tests.iter().filter_map(input_file);
        for path in used_inputs.chain(&self.tests) {
            if let Some((test, Role::Input)) = classify(path) {
                with_input.insert(test);
            }
        }
        let is_orphan = |path: &mut PathBuf| match classify(path) {
            Some((test, Role::Answer(_))) => !with_input.contains(&test),
            _ => false,
        };
        self.orphans = self.tests.extract_if(.., is_orphan).collect();
    }
}

/// A folder stands for all that is in it.
pub fn used_paths(package: &Package, tests: &[DeclaredTest]) -> HashSet<PathBuf> {
    let mut used: HashSet<PathBuf> = package.other_files.iter().cloned().collect();
    // For a plain folder, this is the folder itself.
    if package.settings_file.is_file() {
        used.insert(package.settings_file.clone());
    }
    used.extend(package.sources().map(|source| source.path.clone()));

    let examples = &package.example_outputs;
    used.extend(examples.iter().map(|example| example.output.clone()));
    let of_examples = examples.iter().map(|example| &example.test);
    for test in tests
        .iter()
        .chain(&package.invalid_inputs)
        .chain(of_examples)
    {
        used.extend(input_file(test).cloned());
        used.extend(test.answer.clone());
        used.extend(test.rules.files.clone());
        used.extend(test.rules.arguments_file.clone());
    }
    used
}

fn input_file(test: &DeclaredTest) -> Option<&PathBuf> {
    match &test.input {
        Input::File(path) => Some(path),
        Input::Recipe(_) | Input::Written(_) => None,
    }
}

/// What cannot be read, such as a broken link, counts as a file.
fn files_other_than(used: &HashSet<PathBuf>, folder: &Path) -> Vec<PathBuf> {
    let real_folder = folder.canonicalize().unwrap_or_default();
    let is_wanted =
        |entry: &DirEntry| !used.contains(entry.path()) && is_part_of(&real_folder, entry);
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
    let mut found = Vec::new();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => found.push(entry.into_path()),
            Err(error) => found.extend(error.path().map(Path::to_owned)),
        }
    }
    found.sort();
    found
}

fn is_part_of(real_folder: &Path, entry: &DirEntry) -> bool {
    let path = entry.path();
    let name = files::name_of(path);
    if !entry.file_type().is_dir() {
        return !files::is_litter(&name) || appearance::HIDDEN_SETTINGS.contains(&name.as_str());
    }
    let leads_above = entry.path_is_symlink()
        && path
            .canonicalize()
            .is_ok_and(|target| real_folder.starts_with(target));
    let is_tooling =
        name == "node_modules" || SIGNS_OF_TOOLING.iter().any(|sign| path.join(sign).exists());
    !files::is_litter(&name) && !leads_above && !is_tooling
}
