//! Finds the tests in a plain folder, under any of the usual namings.

pub mod copies;
pub mod naming;
mod pairing;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use self::pairing::SameTest;
use super::{DeclaredTest, Input, TestRules};
use crate::model::content::Content;
use crate::support::error::{Error, Result};
use crate::support::files::{self, Links};
use crate::support::quantities::Size;
use crate::support::text;

/// `X.args` holds the arguments of the test `X.in`, quoted as for a shell.
pub const ARGUMENTS_EXTENSION: &str = "args";
/// The folder `X.files` holds what a run on the test `X.in` finds in its own folder.
pub const FILES_EXTENSION: &str = "files";

/// Linux starts no program with an argument of twice this size.
const LARGEST_ARGUMENTS: Size = Size(64 * 1024);
/// Build tools fill these in. Their names only look like those of inputs.
const TEMPLATE_NAMES: [&str; 5] = [
    "Makefile.in",
    "MANIFEST.in",
    "requirements.in",
    "configure.in",
    "config.h.in",
];

const SAMPLE_WORDS: [&str; 3] = ["sample", "example", "public"];
/// The program that a C compiler writes by default. Its name only looks like an answer's.
pub const COMPILER_OUTPUT: &str = "a.out";
/// How a static library starts.
const AR_SIGNATURE: &[u8] = b"!<ar";

pub fn is_sample(name: &str) -> bool {
    let marks_sample = |part: &str| SAMPLE_WORDS.iter().any(|word| part.starts_with(word));
    name.to_lowercase().split('/').any(marks_sample)
}

/// The tests below `folder`: samples first, then in natural order.
pub fn find_tests(folder: &Path) -> Result<Vec<DeclaredTest>> {
    tests_among(folder, files::descendants(folder, Links::Follow)?)
}

/// The same, for some of the files below `folder`.
pub fn tests_among(folder: &Path, mut paths: Vec<PathBuf>) -> Result<Vec<DeclaredTest>> {
    let extras = Extras::among(folder, &paths);
    let copies = copies::folders_among(folder, &paths);
    let other_folders: HashSet<&Path> = extras
        .folders
        .iter()
        .chain(&copies)
        .map(AsRef::as_ref)
        .collect();
    if !other_folders.is_empty() {
        paths.retain(|path| !path.ancestors().any(|above| other_folders.contains(above)));
    }
    paths.retain(|path| !is_program_named_like_an_answer(path) && !is_build_template(path));

    let names: Vec<String> = paths.iter().map(|path| name_below(folder, path)).collect();
    let pairs = pairing::pair(&names).map_err(|same| two_inputs(&same, &paths))?;
    let mut tests = Vec::new();
    for pair in pairs {
        let input = &paths[pair.input];
        tests.push(DeclaredTest {
            is_sample: is_sample(&pair.test),
            name: pair.test,
            input: Input::File(input.clone()),
            answer: pair.answer.map(|answer| paths[answer].clone()),
            rules: extras.rules_of(input)?,
        });
    }
    Ok(tests)
}

/// The path from `folder` on. Bytes that are not UTF-8 are spelt out, so that different names stay
/// different.
pub fn name_below(folder: &Path, path: &Path) -> String {
    let name = path.strip_prefix(folder).unwrap_or(path).as_os_str();
    match name.to_str() {
        Some(name) => name.to_owned(),
        None => text::escape(name.as_bytes()),
    }
}

pub fn is_compiled_program(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let start = Content::of_file(path).verbatim().start(4);
    start.is_ok_and(|start| files::is_machine_code(&start) || start.starts_with(AR_SIGNATURE))
}

pub fn is_build_template(path: &Path) -> bool {
    let has_answer = || {
        ["ans", "out"]
            .iter()
            .any(|extension| path.with_extension(extension).exists())
    };
    TEMPLATE_NAMES.iter().any(|name| path.ends_with(name)) && !has_answer()
}

/// People build `sol` or `a.out` beside their tests.
fn is_program_named_like_an_answer(path: &Path) -> bool {
    let name = files::name_of(path);
    (name == COMPILER_OUTPUT || naming::role_of_word(&name).is_some()) && is_compiled_program(path)
}

fn two_inputs(same: &SameTest, paths: &[PathBuf]) -> Error {
    let message = format!(
        "{} and {} are both the input of test `{}`",
        paths[same.first].display(),
        paths[same.second].display(),
        same.test
    );
    Error::input(message).with_help("rename or remove one of them")
}

/// The `X.args` and `X.files` that lie beside an `X.in`.
struct Extras {
    arguments: HashSet<PathBuf>,
    folders: HashSet<PathBuf>,
}

impl Extras {
    fn among(folder: &Path, paths: &[PathBuf]) -> Self {
        let is_extra = |path: &Path, extension: &str| {
            path.extension().is_some_and(|own| own == extension)
                && path.with_extension("in").is_file()
        };
        let mut arguments = HashSet::new();
        for path in paths {
            if is_extra(path, ARGUMENTS_EXTENSION) {
                arguments.insert(path.clone());
            }
        }
        let mut folders = subfolders(folder, paths);
        folders.retain(|path| is_extra(path, FILES_EXTENSION));
        Self { arguments, folders }
    }

    fn rules_of(&self, input: &Path) -> Result<TestRules> {
        let mut rules = TestRules::default();
        if input.extension().is_none_or(|extension| extension != "in") {
            return Ok(rules);
        }
        if let Some(path) = self
            .arguments
            .get(&input.with_extension(ARGUMENTS_EXTENSION))
        {
            rules.arguments = read_arguments(path)?;
            rules.arguments_file = Some(path.clone());
        }
        // It may hold only hidden files, and so not be among `folders`.
        rules.files = Some(input.with_extension(FILES_EXTENSION)).filter(|folder| folder.is_dir());
        Ok(rules)
    }
}

/// The folders between `folder` and these files below it.
fn subfolders(folder: &Path, paths: &[PathBuf]) -> HashSet<PathBuf> {
    let mut found = HashSet::new();
    for path in paths {
        for above in path.ancestors().skip(1) {
            if above == folder || found.contains(above) {
                break;
            }
            found.insert(above.to_owned());
        }
    }
    found
}

fn read_arguments(path: &Path) -> Result<Vec<String>> {
    shlex::split(&text::read_text_within(path, LARGEST_ARGUMENTS)?).ok_or_else(|| {
        Error::in_file(path, "a quote in these arguments is never closed")
            .with_help("write them as for a shell, as in: -n 3 'two words'")
    })
}
