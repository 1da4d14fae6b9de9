//! Finds the tests for a source that is given with no problem.

use std::path::{Path, PathBuf};

use super::accounting::is_code_or_document;
use super::bare::naming::{self, Role};
use super::formats::is_problem_folder;
use super::{SPEC_FILE, bare, cph, library};
use crate::host::config::Config;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::text::shell_word;

const TEST_FOLDERS: [&str; 2] = ["tests", "test"];

/// Whether a word in the place of a problem names a program, be it one that is missing.
pub fn names_a_program(word: &str, config: &Config) -> bool {
    let path = Path::new(word);
    let may_be_one = path.is_file() || config.languages.of_file(path).is_some();
    may_be_one && !config.assignments.contains_key(word) && library::find(word, config).is_err()
}

/// The one problem that `source` lies beside or in, as `load` takes it. If there are several, the
/// error lists them as uses of `command`.
pub fn tests_beside(source: &Path, command: &str) -> Result<Option<String>> {
    source.metadata().reading(source)?;
    let names = Vec::from_iter(candidates(source)?.iter().map(|path| as_argument(path)));
    let program = shell_word(&as_argument(source));
    match names.as_slice() {
        [] => Ok(None),
        [only] => Ok(Some(only.clone())),
        several => {
            let mut help = "name the one that you mean:".to_owned();
            for name in several {
                help += &format!("\njudge {command} {} {program}", shell_word(name));
            }
            let message = format!("{} sets of tests lie beside this file", several.len());
            Err(Error::in_file(source, message).with_help(help))
        }
    }
}

/// The spec beside `source`, if `tests` is its plain folder `tests/` and has no spec of its own.
pub fn spec_beside(source: &Path, tests: &Path) -> Option<PathBuf> {
    let name = files::name_of(tests).to_lowercase();
    let is_plain = TEST_FOLDERS.contains(&name.as_str())
        && !is_problem_folder(tests)
        && !tests.join(SPEC_FILE).exists();
    let spec = source.with_file_name(SPEC_FILE);
    (is_plain && spec.is_file()).then_some(spec)
}

/// The nearest one that holds `source`.
pub fn problem_round(source: &Path) -> Option<PathBuf> {
    let mut folder = files::parent_of(source).to_owned();
    for _ in folder.canonicalize().ok()?.ancestors() {
        if is_problem_folder(&folder) {
            return Some(folder);
        }
        folder = above(&folder);
    }
    None
}

/// Spelt as the user would, from the working folder.
fn above(folder: &Path) -> PathBuf {
    if folder.file_name().is_none() || folder.is_symlink() {
        return folder.join("..");
    }
    files::parent_of(folder).to_owned()
}

fn candidates(source: &Path) -> Result<Vec<PathBuf>> {
    let folder = files::parent_of(source);
    let problem = problem_round(source);
    let stem = files::stem_of(source);
    let mut found = Vec::from_iter(problem.clone());
    for path in files::children(folder)? {
        let name = files::name_of(&path);
        let is_the_problem_s = problem.as_deref() == Some(folder) && name == TEST_FOLDERS[0];
        let mut usual_names = TEST_FOLDERS.into_iter().chain([stem.as_str()]);
        let is_named_for_it = usual_names.any(|usual| name.eq_ignore_ascii_case(usual));
        if is_named_for_it && !is_the_problem_s && holds_tests(&path) {
            found.push(path);
        }
    }
    found.extend(cph::saved_for(source));
    let loose = loose_inputs(folder)?;
    // Beside real tests, a bare `input.txt` is only for trying things out.
    let is_numbered =
        |path: &PathBuf| files::name_of(path).contains(|digit: char| digit.is_ascii_digit());
    let is_meant = if found.is_empty() {
        !loose.is_empty()
    } else {
        problem.is_none() && loose.iter().any(is_numbered)
    };
    if is_meant && holds_tests_of_one_problem(folder)? {
        found.push(folder.to_owned());
    }
    Ok(found)
}

/// Tests that cannot be read count, so that loading them says what is wrong.
fn holds_tests(folder: &Path) -> bool {
    let is_empty = || bare::find_tests(folder).is_ok_and(|tests| tests.is_empty());
    folder.is_dir() && (is_problem_folder(folder) || !is_empty())
}

fn loose_inputs(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut inputs = files::children(folder)?;
    inputs.retain(|path| {
        let reading = naming::classify(&files::name_of(path));
        path.is_file() && matches!(reading, Some((_, Role::Input)))
    });
    Ok(inputs)
}

/// Tests in a folder below count as its own, as those do that `stress --out` has saved. They do not if
/// they seem to be another program's: their folder holds code, or is named like a file beside it.
fn holds_tests_of_one_problem(folder: &Path) -> Result<bool> {
    let (folders, loose_files): (Vec<_>, Vec<_>) = files::children(folder)?
        .into_iter()
        .partition(|path| path.is_dir());
    for inner in folders.iter().filter(|inner| holds_tests(inner)) {
        let has_namesake = loose_files
            .iter()
            .any(|file| files::stem_of(file) == files::name_of(inner));
        let holds_code = files::children(inner)?
            .iter()
            .any(|path| is_code_or_document(path));
        if has_namesake || holds_code || is_problem_folder(inner) {
            return Ok(false);
        }
    }
    Ok(holds_tests(folder))
}

/// Without a needless `./`.
fn as_argument(path: &Path) -> String {
    let short = files::relative(path, Path::new("."));
    if short.is_empty() || short.starts_with('-') {
        return path.display().to_string();
    }
    short
}
