//! What a person would take a file for. This is looser than what any reader takes.

use std::path::Path;

use crate::package::bare::{self, naming};
use crate::package::formats::foreign;
use crate::support::files;
use crate::support::text::plain_spelling;

/// Other hidden files are litter.
pub const HIDDEN_SETTINGS: [&str; 1] = [".timelimit"];

const SETTINGS_EXTENSIONS: &[&str] = &[
    "yaml",
    "yml",
    "toml",
    "json",
    "ini",
    "conf",
    "cfg",
    "xml",
    "properties",
];
/// A file with one of the extensions above is settings if it has such a name.
const SETTINGS_STEMS: &[&str] = &[
    "problem",
    "task",
    "config",
    "settings",
    "judge",
    "testdata",
    "testgroup",
    "tests",
    "cases",
    "testcases",
    "autograding",
    "domjudgeproblem",
];
/// A file with such a name is settings even as plain text.
const RULE_STEMS: &[&str] = &[
    "limits",
    "timelimit",
    "memorylimit",
    "subtasks",
    "groups",
    "points",
    "scoring",
];
/// Keys that bear on verdicts in any format.
const JUDGING_KEYS: &[&str] = &[
    "timelimit",
    "memorylimit",
    "checker",
    "interactor",
    "subtasks",
    "tolerance",
    "validatorflags",
    "outputvalidatorflags",
    "outputvalidatorargs",
];

const CHECKER_STEMS: &[&str] = &[
    "checker",
    "chk",
    "spj",
    "scorer",
    "interactor",
    "outputvalidator",
    "outputvalidators",
];

/// These name a checker only in a source's name.
const CHECKER_SOURCE_STEMS: &[&str] = &["check", "compare", "comparator", "verifier", "judge"];
const CHECKER_EXTENSIONS: &[&str] = &["c", "cc", "cpp", "py", "java", "pas", "dpr"];

/// Words for the parts of a test, beyond those of the namings.
const TEST_WORDS: &[&str] = &["stdin", "stdout", "stderr", "args", "result", "correct"];
const PLAINEST_WORDS: &[&str] = &["input", "output", "stdin", "stdout"];
/// With a number in its name, such a file is likely to be part of a test.
const DATA_EXTENSIONS: &[&str] = &[
    "", "txt", "dat", "data", "test", "tst", "i", "cmd", "run", "rc", "err",
];
const ARCHIVE_EXTENSIONS: &[&str] = &["zip", "gz", "tgz", "tar", "xz", "bz2", "zst", "7z", "rar"];
/// Code, documents and pictures are no tests, whatever their names.
const OTHER_EXTENSIONS: &[&str] = &[
    "c",
    "cc",
    "cpp",
    "cxx",
    "c++",
    "h",
    "hpp",
    "py",
    "py2",
    "py3",
    "pyc",
    "java",
    "class",
    "jar",
    "js",
    "mjs",
    "cjs",
    "ts",
    "go",
    "rs",
    "sh",
    "bash",
    "bat",
    "kt",
    "cs",
    "hs",
    "ml",
    "rb",
    "pl",
    "php",
    "pas",
    "dpr",
    "scala",
    "ctd",
    "viva",
    "exe",
    "md",
    "tex",
    "pdf",
    "html",
    "css",
    "doc",
    "docx",
    "log",
    "aux",
    "png",
    "jpg",
    "jpeg",
    "gif",
    "svg",
    "hint",
    "desc",
    "interaction",
    "statement",
    "download",
];

pub enum Appearance {
    Test,
    Settings,
    /// Or an interactor.
    Checker,
}

impl Appearance {
    /// For a file below a problem's `folder`.
    pub fn of(path: &Path, folder: &Path) -> Option<Self> {
        let name = bare::name_below(folder, path);
        if is_settings(path) {
            Some(Self::Settings)
        } else if is_checker(&name) {
            Some(Self::Checker)
        } else if is_named_like_test(&name) && !is_by_product(path) {
            Some(Self::Test)
        } else {
            None
        }
    }
}

/// Going by its extension. An archive may hold either.
pub fn is_code_or_document(path: &Path) -> bool {
    let extension = files::extension_of(path).to_lowercase();
    OTHER_EXTENSIONS.contains(&extension.as_str())
        || ARCHIVE_EXTENSIONS.contains(&extension.as_str())
}

pub fn has_judging_keys(path: &Path) -> bool {
    let is_judging_key = |key: &String| JUDGING_KEYS.contains(&plain_spelling(key).as_str());
    foreign::keys_of(path).iter().any(is_judging_key)
}

fn is_settings(path: &Path) -> bool {
    let name = files::name_of(path).to_lowercase();
    if HIDDEN_SETTINGS.contains(&name.as_str()) || foreign::of_file(path).is_some() {
        return true;
    }
    // Windows editors add `.txt` unasked.
    let name = Path::new(name.trim_end_matches(".txt"));
    let stem = plain_spelling(&files::stem_of(name));
    let extension = files::extension_of(name);
    if !SETTINGS_EXTENSIONS.contains(&extension.as_str()) {
        return extension.is_empty() && RULE_STEMS.contains(&stem.as_str());
    }
    // Jekyll's settings, in any repository that has a site.
    let is_of_a_site = name == Path::new("_config.yml");
    (SETTINGS_STEMS.contains(&stem.as_str()) && !is_of_a_site)
        || RULE_STEMS.contains(&stem.as_str())
        || path.with_extension("in").exists()
        || has_judging_keys(path)
}

/// A file or a folder at the top of the problem has a checker's name.
fn is_checker(name: &str) -> bool {
    let top = name.split('/').next().unwrap_or_default();
    let stem = plain_spelling(&files::stem_of(Path::new(top)));
    let is_source = CHECKER_EXTENSIONS.contains(&files::extension_of(Path::new(top)).as_str());
    CHECKER_STEMS.contains(&stem.as_str())
        || (is_source && CHECKER_SOURCE_STEMS.contains(&stem.as_str()))
}

fn is_named_like_test(name: &str) -> bool {
    let path = Path::new(name);
    let mut folders = path.ancestors().skip(1);
    let is_given_to_test = folders.any(|above| files::extension_of(above) == bare::FILES_EXTENSION);
    if is_given_to_test || naming::classify(name).is_some() {
        return true;
    }
    let extension = files::extension_of(path).to_lowercase();
    if OTHER_EXTENSIONS.contains(&extension.as_str()) {
        return false;
    }
    let file_name = files::name_of(path).to_lowercase();
    if ARCHIVE_EXTENSIONS.contains(&extension.as_str())
        && ["test", "data", "case"]
            .iter()
            .any(|word| file_name.contains(word))
    {
        return true;
    }
    let is_numbered = file_name.contains(|character: char| character.is_ascii_digit());
    let is_data = DATA_EXTENSIONS.contains(&extension.as_str()) || naming::is_serial(&extension);
    (is_numbered && is_data)
        || has_word_for_role(&file_name, is_numbered)
        || lies_in_role_folder(path)
}

/// Without a number, only the plainest words count: `result.json` is no test.
fn has_word_for_role(file_name: &str, is_numbered: bool) -> bool {
    let mut words = file_name.split(|character: char| !character.is_alphabetic());
    words.any(|word| {
        let tells_role = naming::role_of_word(word).is_some() || TEST_WORDS.contains(&word);
        let is_plain = PLAINEST_WORDS.iter().any(|plain| word.ends_with(plain));
        let is_extension = file_name.split('.').skip(1).any(|part| part.trim() == word);
        is_plain || (tells_role && (is_numbered || is_extension))
    })
}

fn lies_in_role_folder(path: &Path) -> bool {
    naming::role_of_word(&files::name_of(files::parent_of(path))).is_some()
}

/// Compilers, build tools and LaTeX have files with names like those of tests.
fn is_by_product(path: &Path) -> bool {
    let is_lone_compiler_output =
        path.ends_with(bare::COMPILER_OUTPUT) && !path.with_extension("in").exists();
    is_lone_compiler_output
        || path.with_extension("tex").exists()
        || bare::is_build_template(path)
        || bare::is_compiled_program(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_no_naming_takes_may_still_look_like_tests() {
        for name in [
            "1.in.gz",
            "big.in.bak",
            "big.in ",
            "input1.csv",
            "in/first.json",
            "testInput.txt",
            "case3.txt",
            "3.dat",
            "first.stdin",
            "tests.zip",
            "1.files/words",
        ] {
            assert!(is_named_like_test(name), "{name}");
        }
        for name in [
            "README.txt",
            "input.py",
            "sol2.cpp",
            "1.png",
            "result.json",
            "out.json",
            "grades-2.csv",
            "Makefile",
            "out/Main.class",
            "1.in.statement",
        ] {
            assert!(!is_named_like_test(name), "{name}");
        }
    }
}
