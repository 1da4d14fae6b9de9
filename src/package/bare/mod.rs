//! Finds and pairs the tests in a plain folder, under any of the usual namings.

mod naming;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use self::naming::{Role, classify};
use super::{DeclaredTest, Input, TestRules};
use crate::model::finding::{Code, Finding};
use crate::support::error::{Error, Result};
use crate::support::files::{self, Links};

const SAMPLE_WORDS: [&str; 3] = ["sample", "example", "public"];
/// The program that a C compiler writes by default. Its name only looks like an answer's.
const COMPILER_OUTPUT: &str = "a.out";

struct InputFile<'a> {
    test: String,
    path: &'a Path,
}

/// Of two answers to one test, the lesser is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct AnswerFile<'a> {
    rank: usize,
    path: &'a Path,
}

/// The best answer to each test, by the test's name.
type AnswerFiles<'a> = BTreeMap<String, AnswerFile<'a>>;

pub fn is_sample(name: &str) -> bool {
    let marks_sample = |part: &str| SAMPLE_WORDS.iter().any(|word| part.starts_with(word));
    name.to_lowercase().split('/').any(marks_sample)
}

/// The tests below `folder`: samples first, then in natural order.
pub fn find_tests(folder: &Path, findings: &mut Vec<Finding>) -> Result<Vec<DeclaredTest>> {
    let paths = files::descendants(folder, Links::Follow)?;
    let (mut inputs, mut answers) = inputs_and_answers(folder, &paths);
    inputs.sort_by(|a, b| natord::compare(&a.test, &b.test).then(a.test.cmp(&b.test)));
    inputs.sort_by_cached_key(|input| !is_sample(&input.test));
    refuse_duplicates(&inputs)?;

    let tests = pair(inputs, &mut answers);
    for unused in answers.values() {
        if files::name_of(unused.path) != COMPILER_OUTPUT {
            findings.push(orphan(unused.path));
        }
    }
    Ok(tests)
}

pub fn orphan(answer: &Path) -> Finding {
    let message = "this answer has no input, so it is never used";
    Finding::new(Code::OrphanAnswer, answer, message).with_help("add its input, or remove it")
}

fn inputs_and_answers<'a>(
    folder: &Path,
    paths: &'a [PathBuf],
) -> (Vec<InputFile<'a>>, AnswerFiles<'a>) {
    let present: HashSet<&PathBuf> = paths.iter().collect();
    let mut inputs = Vec::new();
    let mut answers = AnswerFiles::new();
    for path in paths {
        let name = files::relative(path, folder);
        match classify(&name) {
            Some((test, Role::Input)) => inputs.push(InputFile { test, path }),
            Some((test, Role::Answer(rank))) => {
                let answer = AnswerFile { rank, path };
                let best = answers.entry(test).or_insert(answer);
                *best = answer.min(*best);
            }
            // In Polygon's naming, any file `X` is an input if `X.a` lies beside it.
            None if present.contains(&path.with_added_extension("a")) => {
                inputs.push(InputFile { test: name, path });
            }
            None => {}
        }
    }
    (inputs, answers)
}

fn refuse_duplicates(sorted_inputs: &[InputFile<'_>]) -> Result<()> {
    for [first, second] in sorted_inputs.array_windows() {
        if first.test == second.test {
            let message = format!(
                "{} and {} are both the input of test `{}`",
                first.path.display(),
                second.path.display(),
                first.test
            );
            return Err(Error::input(message).with_help("rename or remove one of them"));
        }
    }
    Ok(())
}

/// Makes a test of each input, and takes its answer out of `answers`.
fn pair(inputs: Vec<InputFile<'_>>, answers: &mut AnswerFiles<'_>) -> Vec<DeclaredTest> {
    let mut tests = Vec::new();
    for input in inputs {
        let answer = answers.remove(&input.test);
        tests.push(DeclaredTest {
            is_sample: is_sample(&input.test),
            name: input.test,
            input: Input::File(input.path.to_owned()),
            answer: answer.map(|answer| answer.path.to_owned()),
            rules: TestRules::default(),
        });
    }
    // This is a second pass so that no test takes an answer whose name fits another test exactly.
    for test in &mut tests {
        if test.answer.is_none() {
            test.answer = take_ignoring_case(answers, &test.name);
        }
    }
    tests
}

fn take_ignoring_case(answers: &mut AnswerFiles<'_>, test: &str) -> Option<PathBuf> {
    let name = answers
        .keys()
        .find(|name| name.eq_ignore_ascii_case(test))?
        .clone();
    let answer = answers.remove(&name)?;
    Some(answer.path.to_owned())
}
