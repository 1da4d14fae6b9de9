//! Finds and pairs the tests in a plain folder, under any of the usual namings.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::model::{Input, Test};
use crate::model::finding::{Code, Finding};
use crate::support::error::{Error, Result};
use crate::support::files;

const INPUT_WORDS: [&str; 4] = ["input", "inputs", "in", "inp"];
/// Best first: beside `X.ans`, a file `X.out` is some program's output.
const ANSWER_WORDS: [&str; 12] = [
    "ans", "a", "answer", "answers", "expected", "exp", "sol", "ok", "output", "outputs", "out",
    "res",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    Input,
    /// With its rank in `ANSWER_WORDS`.
    Answer(usize),
}

fn role_of(word: &str) -> Option<Role> {
    let is = |known: &&str| known.eq_ignore_ascii_case(word);
    if INPUT_WORDS.iter().any(is) {
        Some(Role::Input)
    } else {
        ANSWER_WORDS.iter().position(is).map(Role::Answer)
    }
}

/// The test that a file belongs to, and its part in it.
fn classify(path: &str) -> Option<(String, Role)> {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    // A lone `a` marks an answer only as an extension.
    let marker = |word: &str| role_of(word).filter(|_| word.len() > 1);
    let folders: Vec<&str> = folders
        .split('/')
        .filter(|folder| !folder.is_empty())
        .collect();
    let by_folder = folders.iter().rev().find_map(|folder| marker(folder));
    let without_txt = file
        .rsplit_once('.')
        .filter(|(_, end)| end.eq_ignore_ascii_case("txt"))
        .map(|(stem, _)| stem);
    let file = without_txt.unwrap_or(file);
    let by_extension = || {
        file.rsplit_once('.')
            .and_then(|(stem, end)| Some((stem.to_owned(), role_of(end)?)))
    };
    let by_letter = || match file.split_once('.')? {
        ("I" | "i", number) if number.parse::<u32>().is_ok() => {
            Some((number.to_owned(), Role::Input))
        }
        ("O" | "o", number) if number.parse::<u32>().is_ok() => {
            Some((number.to_owned(), Role::Answer(0)))
        }
        _ => None,
    };
    // `input1.txt`, `test_input_1.txt`, `1-out.txt` and `input.1`, but not `input.cpp`.
    let is_data = without_txt.is_some()
        || file
            .rsplit_once('.')
            .is_none_or(|(_, end)| end.parse::<u32>().is_ok());
    let by_word = || {
        let words = file.split(|character: char| !character.is_alphabetic());
        let (word, role) = words
            .filter_map(|word| Some((word, marker(word)?)))
            .next_back()
            .filter(|_| is_data)?;
        let (before, after) = file.rsplit_once(word)?;
        // In `in/no_answer.txt` the folder has already told the role, and the word is part of the name.
        if by_folder.is_some()
            && (!before.is_empty() || (role == Role::Input) != (by_folder == Some(Role::Input)))
        {
            return None;
        }
        let separators = ['_', '-', '.', ' '];
        let before = before
            .trim_end_matches(separators)
            .trim_end_matches("expected")
            .trim_end_matches(separators);
        Some((
            format!(
                "{before}{}",
                if before.is_empty() {
                    after.trim_start_matches(separators)
                } else {
                    after
                }
            ),
            role,
        ))
    };
    let by_place = || Some((file.to_owned(), by_folder.filter(|_| is_data)?));
    let numbered = || {
        file.bytes()
            .all(|byte| byte.is_ascii_digit())
            .then(|| (file.to_owned(), Role::Input))
    };
    let (stem, role) = by_extension()
        .or_else(by_letter)
        .or_else(by_word)
        .or_else(by_place)
        .or_else(numbered)?;
    let parts = folders
        .into_iter()
        .filter(|folder| marker(folder).is_none())
        .chain([stem.as_str()]);
    let name = parts
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("/");
    Some((if name.is_empty() { "1".into() } else { name }, role))
}

pub fn is_sample(name: &str) -> bool {
    name.to_lowercase().split('/').any(|part| {
        ["sample", "example", "public"]
            .iter()
            .any(|word| part.starts_with(word))
    })
}

/// The tests below `folder`: samples first, then in natural order.
pub fn find_tests(folder: &Path, findings: &mut Vec<Finding>) -> Result<Vec<Test>> {
    let paths = files::descendants(folder, true)?;
    let all: HashSet<&Path> = paths.iter().map(PathBuf::as_path).collect();
    let mut inputs: Vec<(String, &PathBuf)> = Vec::new();
    let mut answers: BTreeMap<String, (usize, &PathBuf)> = BTreeMap::new();
    for path in &paths {
        let name = files::relative(path, folder);
        let polygon_input = || {
            all.contains(path.with_added_extension("a").as_path())
                .then(|| (name.clone(), Role::Input))
        };
        match classify(&name).or_else(polygon_input) {
            Some((name, Role::Input)) => inputs.push((name, path)),
            Some((name, Role::Answer(rank))) => {
                let best = answers.entry(name).or_insert((rank, path));
                *best = (*best).min((rank, path));
            }
            None => {}
        }
    }
    inputs.sort_by(|(a, _), (b, _)| natord::compare(a, b).then(a.cmp(b)));
    inputs.sort_by_cached_key(|(name, _)| !is_sample(name));
    if let Some([(name, first), (_, second)]) = inputs.array_windows().find(|[a, b]| a.0 == b.0) {
        let error = Error::input(format!(
            "{} and {} are both the input of test `{name}`",
            first.display(),
            second.display()
        ));
        return Err(error.with_help("rename or remove one of them"));
    }
    let exact: Vec<_> = inputs
        .iter()
        .map(|(name, _)| answers.remove(name))
        .collect();
    let mut tests = Vec::new();
    for ((name, input), answer) in inputs.into_iter().zip(exact) {
        let in_other_case = || {
            answers.remove(
                &answers
                    .keys()
                    .find(|other| other.eq_ignore_ascii_case(&name))?
                    .clone(),
            )
        };
        let answer = answer.or_else(in_other_case).map(|(_, path)| path.clone());
        tests.push(Test {
            is_sample: is_sample(&name),
            name,
            input: Input::File(input.clone()),
            answer,
            ..Test::default()
        });
    }
    findings.extend(
        answers
            .values()
            .filter(|(_, path)| files::name_of(path) != "a.out")
            .map(|(_, path)| orphan(path)),
    );
    Ok(tests)
}

pub fn orphan(answer: &Path) -> Finding {
    Finding::new(
        Code::OrphanAnswer,
        answer,
        "this answer has no input, so it is never used",
    )
    .with_help("add its input, or remove it")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_files_of_each_naming_give_the_same_name() {
        for (input, answer, name) in [
            ("task.g1-2.in", "task.g1-2.sol", "task.g1-2"),
            ("test_input_3.txt", "test_output_3.txt", "test_3"),
            ("case1/input.txt", "case1/expected_output.txt", "case1"),
            ("7.in.txt", "7.out.txt", "7"),
            ("input.2", "output.2", "2"),
            ("in/a.txt", "out/a.txt", "a"),
            ("in/01", "out/01", "01"),
            ("min.in", "min.ans", "min"),
            ("in/no_answer_1.txt", "out/no_answer_1.txt", "no_answer_1"),
            ("no_answer.in", "no_answer.out", "no_answer"),
        ] {
            assert_eq!(classify(input), Some((name.into(), Role::Input)), "{input}");
            assert!(
                matches!(classify(answer), Some((found, Role::Answer(_))) if found == name),
                "{answer}"
            );
        }
        for other in ["main.cpp", "input.py", "README.txt", "out/Main.class"] {
            assert_eq!(classify(other), None, "{other}");
        }
    }

    #[test]
    fn every_name_in_the_table_keeps_its_meaning() {
        for line in include_str!("namings.txt").lines() {
            let (path, expected) = line.split_once(" | ").unwrap();
            let found = match classify(path) {
                None => "none".to_owned(),
                Some((test, Role::Input)) => format!("input of {test}"),
                Some((test, Role::Answer(rank))) => format!("answer {rank} of {test}"),
            };
            assert_eq!(found, expected, "{path}");
        }
    }
}
