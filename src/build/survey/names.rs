//! What a file's name says about it.

use std::path::Path;

use super::Kind;
use crate::build::language::Languages;
use crate::build::read::Files;
use crate::support::files;
use crate::support::text::holds_words;

/// What file managers, in several languages, and careful people add to the name of a copy. A number
/// is not among them: `sum (1).py` is often the later one.
const COPY_MARKS: [&str; 10] = [
    "copy",
    "kopie",
    "copie",
    "copia",
    "cópia",
    "копия",
    "副本",
    "old",
    "backup",
    "bak",
];

/// Whether it is named as a copy of another of the files.
pub fn is_leftover(name: &str, files: &Files) -> bool {
    original_of(name).is_some_and(|original| files.contains_key(&original))
}

/// The `add.cpp` of `add - Copy.cpp`, `add copy 2.cpp` or `add_old.cpp`.
fn original_of(name: &str) -> Option<String> {
    let path = Path::new(name);
    let stem = files::stem_of(path);
    let is_counter = |character: char| character.is_ascii_digit() || " ()".contains(character);
    let (rest, mark) = stem
        .trim_end_matches(is_counter)
        .rsplit_once([' ', '-', '_', '.'])?;
    if !COPY_MARKS.contains(&mark.to_lowercase().as_str()) {
        return None;
    }
    let original = rest.trim_end_matches([' ', '-', '—']);
    let original = format!("{original}.{}", files::extension_of(path));
    Some(path.with_file_name(original).display().to_string())
}

/// Whether the file's name, or that of a folder above it, has the word "test".
pub fn is_named_like_a_test(name: &str) -> bool {
    holds_words(name, "test") || holds_words(name, "tests")
}

/// The `sum` of `test_sum` or `SumTest`. It is empty for a plain `tests`.
pub(super) fn subject_of_test(stem: &str) -> Option<String> {
    if !is_named_like_a_test(stem) {
        return None;
    }
    let lower_case = stem.to_lowercase();
    let subject = match lower_case.strip_prefix("test") {
        Some(rest) if rest == "s" || rest.starts_with("s_") => &rest[1..],
        Some(rest) => rest,
        None => lower_case.trim_end_matches('s').strip_suffix("test")?,
    };
    Some(subject.trim_matches(['_', '-', '.']).to_owned())
}

/// The `sum.py` of `sum.py.txt`, as Windows editors and some upload forms make it.
pub fn without_txt_ending<'a>(name: &'a str, languages: &Languages) -> Option<&'a str> {
    let (inner, extension) = name.rsplit_once('.')?;
    let is_code =
        extension.eq_ignore_ascii_case("txt") && Kind::by_name(inner, languages).is_some();
    is_code.then_some(inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_known_by_its_mark() {
        for copy in [
            "add - Copy",
            "add - Copy (2)",
            "add copy 3",
            "add_old",
            "add - 副本",
        ] {
            assert_eq!(original_of(&format!("a/{copy}.c")).unwrap(), "a/add.c");
        }
        for name in ["add (1).c", "add2.c", "copy.c", "threshold.c"] {
            assert_eq!(original_of(name), None);
        }
    }

    #[test]
    fn a_test_is_known_by_a_whole_word() {
        for stem in ["test_sum", "SumTest", "sum.test", "TestSum", "sum_tests"] {
            assert_eq!(subject_of_test(stem).unwrap(), "sum");
        }
        assert_eq!(subject_of_test("tests").unwrap(), "");
        assert_eq!(subject_of_test("contest"), None);
    }
}
