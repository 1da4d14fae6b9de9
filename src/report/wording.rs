//! The plain sentences and sums that several formats share. Each format escapes them in its own way.

use std::collections::HashMap;

use super::terminal::seconds;
use crate::model::finding::Finding;
use crate::model::results::{
    AssignedProblem, Course, Report, Student, SubmissionResult, TestResult,
};
use crate::model::verdict::Verdict;
use crate::support::quantities::Size;
use crate::support::text::number;

/// Whether this is a snapshot, taken while tests were still to run.
pub fn is_unfinished(result: &SubmissionResult) -> bool {
    !result.state.is_finished()
}

/// A hidden test's figures are zeroed for students, and must not be shown as if they were real.
pub fn is_measured(test: &TestResult) -> bool {
    test.usage.is_some()
}

/// What a result adds to a grade, its problem being worth `weight`.
pub fn points(result: &SubmissionResult, weight: f64) -> f64 {
    if result.max_score > 0.0 {
        weight * (result.score / result.max_score)
    } else {
        0.0
    }
}

pub fn full_marks(course: &Course) -> f64 {
    course.problems.iter().map(|problem| problem.weight).sum()
}

/// The assignment's name, and a warning if these are not all of its results.
pub fn title(course: &Course) -> String {
    let shard = course
        .shard
        .map(|shard| format!(", shard {}/{}", shard.index, shard.count))
        .unwrap_or_default();
    format!(
        "{}{shard}{}",
        course.assignment,
        if course.unfinished {
            " (unfinished)"
        } else {
            ""
        }
    )
}

/// Finds a student's results without searching the whole class each time.
pub struct Marks<'a>(HashMap<(&'a str, &'a str), &'a SubmissionResult>);

impl<'a> Marks<'a> {
    pub fn of(report: &'a Report) -> Self {
        let keyed = |result: &'a SubmissionResult| {
            Some(((result.student.as_deref()?, &*result.problem), result))
        };
        Self(report.results.iter().filter_map(keyed).collect())
    }

    pub fn result(
        &self,
        student: &'a Student,
        problem: &'a AssignedProblem,
    ) -> Option<&'a SubmissionResult> {
        self.0.get(&(&*student.id, &*problem.id)).copied()
    }

    /// None where a number would pass for a mark that nobody gave.
    pub fn points(&self, student: &'a Student, problem: &'a AssignedProblem) -> Option<f64> {
        match self.result(student, problem) {
            Some(result) => {
                (result.verdict != Verdict::JudgeError).then(|| points(result, problem.weight))
            }
            None => student.grade.map(|_| 0.0),
        }
    }
}

pub fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "accepted",
        Verdict::WrongAnswer => "wrong answer",
        Verdict::OutputLimit => "output limit exceeded",
        Verdict::TimeLimit => "time limit exceeded",
        Verdict::MemoryLimit => "memory limit exceeded",
        Verdict::RunTimeError => "run-time error",
        Verdict::CompileError => "compile error",
        Verdict::JudgeError => "judge error, not the submission's fault",
    }
}

fn spelt_out(verdict: Verdict) -> String {
    format!("{verdict} ({})", meaning(verdict))
}

/// The student if there is one, else the submission.
pub fn author(result: &SubmissionResult) -> &str {
    result.student.as_deref().unwrap_or(&result.submission)
}

/// One line with none of the users' text in it.
pub fn headline(result: &SubmissionResult) -> String {
    let mut line = if is_unfinished(result) {
        "unfinished".into()
    } else {
        spelt_out(result.verdict)
    };
    if !result.tests.is_empty() {
        line += &format!(", {}/{} tests passed", result.passed(), result.test_count);
    }
    if result.verdict != Verdict::JudgeError {
        line += &format!(
            ", score {}/{}",
            number(result.score),
            number(result.max_score)
        );
    }
    line
}

/// Why a result is what it is, in one line. Empty if there is nothing to say.
pub fn cause(result: &SubmissionResult) -> String {
    let first_failure = || {
        let test = result.failures().next()?;
        Some(format!(
            "{}: {}",
            test.name,
            test.message.as_deref().unwrap_or(meaning(test.verdict))
        ))
    };
    let text = result
        .unmet
        .clone()
        .or_else(|| result.message.clone())
        .or_else(first_failure)
        .unwrap_or_default();
    shortened(text.lines().next().unwrap_or_default(), 200)
}

/// What concerns the submission as a whole.
pub fn overview(result: &SubmissionResult) -> String {
    let groups = result
        .groups
        .iter()
        .filter(|group| group.max_score > 0.0)
        .map(|group| {
            let verdict = group
                .verdict
                .filter(|_| !is_unfinished(result))
                .map(|verdict| format!(" {verdict}"));
            let score = format!("{}/{}", number(group.score), number(group.max_score));
            format!(
                "group {}: {score}{}",
                group.name,
                verdict.unwrap_or_default()
            )
        });
    let lines = [headline(result)]
        .into_iter()
        .chain(result.unmet.clone())
        .chain(groups)
        .chain(result.message.clone());
    lines.collect::<Vec<_>>().join("\n")
}

/// The overview, and the first `most` failures in full.
pub fn account(result: &SubmissionResult, most: usize) -> String {
    let mut text = overview(result);
    for test in result.failures().take(most) {
        text += &format!("\n\n{}: {}", test.name, test_in_full(test));
    }
    match result.failures().count().saturating_sub(most) {
        0 => text,
        more => format!("{text}\n\n… and {more} more failed"),
    }
}

pub fn test_in_brief(test: &TestResult) -> String {
    let mut text = spelt_out(test.verdict);
    if is_measured(test) {
        text += &format!(
            ", {}, {}",
            seconds(test.cpu_ms()),
            Size(test.usage.unwrap_or_default().memory_kib * 1024)
        );
    }
    text + &test
        .message
        .as_ref()
        .map_or(String::new(), |message| format!("\n{message}"))
}

pub fn test_in_full(test: &TestResult) -> String {
    let mut text = test_in_brief(test);
    for (label, part) in test.evidence.iter().flat_map(|evidence| evidence.parts()) {
        let label = if label == "diff" {
            "diff (- expected, + printed)"
        } else {
            label
        };
        text += &format!("\n{label}:\n    {}", part.replace('\n', "\n    "));
    }
    text
}

/// `file:line`, or just the file.
pub fn place(finding: &Finding) -> String {
    let file = finding.file.as_deref().unwrap_or_default();
    finding
        .line
        .map_or_else(|| file.into(), |line| format!("{file}:{line}"))
}

pub fn severity(finding: &Finding) -> String {
    format!("{:?}", finding.severity).to_lowercase()
}

pub fn finding_in_full(finding: &Finding) -> String {
    let excerpt = finding
        .excerpt
        .iter()
        .map(|excerpt| format!("\n    {excerpt}"));
    let help = finding.help.iter().map(|help| format!("\nhelp: {help}"));
    [finding.message.clone()]
        .into_iter()
        .chain(excerpt)
        .chain(help)
        .collect()
}

/// At most `most` characters, and then a mark that there were more.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(
        || text.into(),
        |(end, _)| format!("{}… (cut)", &text[..end]),
    )
}
