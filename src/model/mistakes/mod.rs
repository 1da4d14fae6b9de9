//! Groups the students of a class by what they have in common: a mistake, or their code.
//!
//! It needs only the results, so shards and saved results give the same groups as one command.

mod noise;
mod symptom;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::mem;

use crate::model::compiler_messages;
use crate::model::results::{Course, IdenticalWork, Mistake, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::support::digest::Digest;

const DIGITS_OF_AN_ID: usize = 12;

/// Results with equal ids have the same mistake. One that is accepted or undecided has none.
pub fn id_of(result: &SubmissionResult) -> Option<String> {
    if matches!(result.verdict, Verdict::Accepted | Verdict::JudgeError) {
        return None;
    }
    let mut digest = Digest::of("mistake").with(&result.problem);
    digest.add(compile_error(result).unwrap_or_default());
    for test in result.failures() {
        digest.add(&test.name);
        digest.add(test.verdict.to_string());
        digest.add(symptom::symptom(test));
    }
    Some(digest.hex()[..DIGITS_OF_AN_ID].to_owned())
}

/// Works out the course's groups afresh. A mistake keeps the shrunk input that it had.
pub fn regroup(course: &mut Course, results: &[SubmissionResult]) {
    let mut shrunk_inputs: HashMap<String, TestResult> = HashMap::new();
    for earlier in mem::take(&mut course.mistakes) {
        if let Some(shrunk) = earlier.shrunk {
            shrunk_inputs.entry(earlier.id).or_insert(shrunk);
        }
    }
    let mut first_with_summary = HashMap::new();
    for (id, alike) in largest_first(results, id_of) {
        let mut mistake = mistake_of(id, &alike);
        mistake.shrunk = shrunk_inputs.remove(&mistake.id);
        let key = (mistake.problem.clone(), mistake.summary.clone());
        let namesake = *first_with_summary.entry(key).or_insert(alike[0]);
        if let Some(test) = failure_unlike(alike[0], namesake) {
            mistake.summary += &format!("; on {}, {}", test.name, symptom::describe(test));
        }
        course.mistakes.push(mistake);
    }
    course.identical = identical_work(course, results);
}

/// The items of each key. Groups of one size stay in the order of their first items.
pub fn largest_first<T: Copy>(
    items: impl IntoIterator<Item = T>,
    key_of: impl Fn(T) -> Option<String>,
) -> Vec<(String, Vec<T>)> {
    let mut positions: HashMap<String, usize> = HashMap::new();
    let mut groups: Vec<(String, Vec<T>)> = Vec::new();
    for item in items {
        let Some(key) = key_of(item) else {
            continue;
        };
        let position = *positions.entry(key.clone()).or_insert(groups.len());
        if position == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[position].1.push(item);
    }
    groups.sort_by_key(|(_, members)| Reverse(members.len()));
    groups
}

/// That of the submission, or of a suite that is built with it.
fn compile_error(result: &SubmissionResult) -> Option<String> {
    let has_one = result.verdict == Verdict::CompileError
        || result
            .failures()
            .any(|test| test.verdict == Verdict::CompileError);
    let messages = result.message.as_deref().filter(|_| has_one)?;
    Some(compiler_messages::error_without_place(messages))
}

fn mistake_of(id: String, alike: &[&SubmissionResult]) -> Mistake {
    let first = alike[0];
    let example = clearest_failure(first);
    let mut summary = match (compile_error(first), example) {
        (Some(error), _) => error,
        (None, Some(test)) => symptom::describe(test),
        (None, None) => first.verdict.meaning().to_owned(),
    };
    if let Some(test) = first.failures().find(|test| test.verdict != first.verdict) {
        summary += &format!("; {} on {}", test.verdict.meaning(), test.name);
    }
    Mistake {
        id,
        problem: first.problem.clone(),
        verdict: first.verdict,
        summary,
        size: alike.len(),
        students: students_of(alike),
        tests: first.failures().map(|test| test.name.clone()).collect(),
        example: example.cloned(),
        shrunk: None,
    }
}

/// The first of those that gave the verdict, with an input that is shown whole if there is one.
fn clearest_failure(result: &SubmissionResult) -> Option<&TestResult> {
    result.failures().min_by_key(|test| {
        let is_whole = test
            .evidence
            .as_ref()
            .is_some_and(|evidence| evidence.path.is_empty());
        (test.verdict != result.verdict, !is_whole)
    })
}

/// The first failure of `result` that sets it apart from `other`.
fn failure_unlike<'a>(
    result: &'a SubmissionResult,
    other: &SubmissionResult,
) -> Option<&'a TestResult> {
    let symptoms: HashSet<_> = other
        .failures()
        .map(|test| (&test.name, symptom::symptom(test)))
        .collect();
    let example = clearest_failure(result)?;
    let mut others = result.failures().filter(|test| test.name != example.name);
    others.find(|test| !symptoms.contains(&(&test.name, symptom::symptom(test))))
}

fn students_of(results: &[&SubmissionResult]) -> Vec<String> {
    let ids = results.iter().filter_map(|result| result.student.clone());
    ids.collect()
}

/// The members of one team have the same code as a matter of course.
fn identical_work(course: &Course, results: &[SubmissionResult]) -> Vec<IdenticalWork> {
    let mut senders = HashMap::new();
    for student in &course.students {
        senders.insert(&student.id, student.team.as_ref().unwrap_or(&student.id));
    }
    let key_of = |result: &SubmissionResult| {
        let code = result.code.as_ref()?;
        Some(format!("{} {}", code.fingerprint, result.problem))
    };
    let mut groups = Vec::new();
    for (_, alike) in largest_first(results, key_of) {
        let students = students_of(&alike);
        let distinct: HashSet<_> = students.iter().map(|id| senders.get(id)).collect();
        if distinct.len() > 1 {
            groups.push(IdenticalWork {
                problem: alike[0].problem.clone(),
                students,
            });
        }
    }
    groups
}
