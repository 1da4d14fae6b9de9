//! What a student may learn from a report.
//!
//! A program can copy a hidden test into its output, exit code, time or memory. So a hidden test is
//! rebuilt from the few fields that are safe, and a field added later is withheld until it is named here.

use std::collections::HashMap;

use super::wording::is_unfinished;
use crate::model::finding::Finding;
use crate::model::results::{Report, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;

const JUDGE_FAULT: &str =
    "the judge could not finish, through no fault of the submission; tell the course staff";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Detail {
    /// The verdict, the score and the compiler's messages
    Score,
    /// Also samples in full, and the bare verdict of each hidden test
    #[default]
    Samples,
    /// Everything, hidden tests included
    Full,
}

impl Report {
    /// A copy with only what `detail` allows. It still holds every student.
    pub fn for_students(&self, detail: Detail) -> Report {
        if detail == Detail::Full {
            return self.clone();
        }
        let aliases = Aliases::of(self);
        let mut course = self.course.clone();
        for problem in course.iter_mut().flat_map(|course| &mut course.problems) {
            problem.tests = problem
                .tests
                .iter()
                .map(|test| aliases.shown(&problem.id, test))
                .collect();
            if detail == Detail::Score {
                (problem.tests, problem.samples) = Default::default();
            }
        }
        // A reason may repeat the message of a JE.
        let broken = self
            .results
            .iter()
            .filter(|result| result.verdict == Verdict::JudgeError && !is_unfinished(result));
        let wronged: Vec<_> = broken
            .filter_map(|result| result.student.as_ref())
            .collect();
        for student in course.iter_mut().flat_map(|course| &mut course.students) {
            if wronged.contains(&&student.id) {
                student.reason = Some(JUDGE_FAULT.into());
            }
            if detail == Detail::Score {
                student.counterexamples.clear();
            }
        }
        Report {
            schema: self.schema,
            results: self
                .results
                .iter()
                .map(|result| veiled_result(result, detail, &aliases))
                .collect(),
            skipped: self.skipped.clone(),
            findings: self
                .findings
                .as_ref()
                .map(|findings| findings.iter().map(veiled_finding).collect()),
            course,
        }
    }
}

/// Numbers for each problem's hidden tests, since a name such as `n-equals-1` gives the test away.
struct Aliases<'a>(HashMap<&'a str, HashMap<&'a str, usize>>);

impl<'a> Aliases<'a> {
    fn of(report: &'a Report) -> Self {
        let assigned = report
            .course
            .iter()
            .flat_map(|course| &course.problems)
            .flat_map(|problem| {
                problem
                    .tests
                    .iter()
                    .filter(|test| !problem.samples.contains(test))
                    .map(|test| (&problem.id, test))
            });
        let run = report.results.iter().flat_map(|result| {
            result
                .tests
                .iter()
                .filter(|test| !test.sample)
                .map(|test| (&result.problem, &test.name))
        });
        let mut problems: HashMap<_, HashMap<_, _>> = HashMap::new();
        for (problem, test) in assigned.chain(run) {
            let numbers = problems.entry(problem.as_str()).or_default();
            let next = numbers.len() + 1;
            numbers.entry(test.as_str()).or_insert(next);
        }
        Self(problems)
    }

    fn shown(&self, problem: &str, name: &str) -> String {
        let number = self.0.get(problem).and_then(|numbers| numbers.get(name));
        number.map_or_else(|| name.into(), |number| format!("hidden {number}"))
    }
}

fn veiled_result(
    result: &SubmissionResult,
    detail: Detail,
    aliases: &Aliases<'_>,
) -> SubmissionResult {
    let shows_tests = detail == Detail::Samples;
    let veiled = |test: &TestResult| {
        if test.sample {
            return test.clone();
        }
        let (usage, sample, rerun, message, evidence) = Default::default();
        let (name, verdict, score) = (
            aliases.shown(&result.problem, &test.name),
            test.verdict,
            test.score,
        );
        TestResult {
            name,
            verdict,
            usage,
            score,
            sample,
            rerun,
            message,
            evidence,
        }
    };
    let broke_on_sample = result
        .tests
        .iter()
        .any(|test| test.verdict == Verdict::JudgeError && test.sample);
    let message = match result.verdict {
        Verdict::CompileError => result.message.clone(),
        Verdict::JudgeError if shows_tests && broke_on_sample => result.message.clone(),
        Verdict::JudgeError if !is_unfinished(result) => Some(JUDGE_FAULT.into()),
        _ => None,
    };
    let mut groups = if shows_tests {
        result.groups.clone()
    } else {
        Vec::new()
    };
    groups
        .iter_mut()
        .for_each(|group| group.name = aliases.shown(&result.problem, &group.name));
    let expected = result.expected.as_deref().unwrap_or_default();
    SubmissionResult {
        message,
        unmet: result
            .unmet
            .as_ref()
            .map(|_| format!("not the expected {expected}")),
        groups,
        tests: result
            .tests
            .iter()
            .filter(|_| shows_tests)
            .map(veiled)
            .collect(),
        ..result.clone()
    }
}

/// Any finding may name or quote a hidden test.
fn veiled_finding(finding: &Finding) -> Finding {
    let withheld = Finding::new(
        finding.code,
        "".as_ref(),
        "the details are withheld; `--detail full` shows them",
    );
    Finding {
        severity: finding.severity,
        file: None,
        ..withheld
    }
}
