//! What a student may learn from a report.
//!
//! A program can copy a hidden test into its output, exit code, time or memory. So a hidden test is
//! rebuilt from the few fields that are safe, and a field added later is withheld until it is named
//! here.

use std::collections::{HashMap, HashSet};

use crate::model::finding::Finding;
use crate::model::results::{Adjustment, Course, Report, Student, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;

const JUDGE_FAULT: &str =
    "the judge could not finish, through no fault of the submission; tell the course staff";
const FINDING_WITHHELD: &str = "the details are withheld; `--detail full` shows them";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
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
    pub(crate) fn for_students(&self, detail: Detail) -> Report {
        if detail == Detail::Full {
            return self.clone();
        }
        let aliases = Aliases::of(self);
        let mut redacted = Report {
            schema: self.schema,
            results: Vec::with_capacity(self.results.len()),
            skipped: self.skipped.clone(),
            findings: None,
            course: None,
        };
        for result in &self.results {
            redacted
                .results
                .push(redact_result(result, detail, &aliases));
        }
        if let Some(findings) = &self.findings {
            redacted.findings = Some(findings.iter().map(redact_finding).collect());
        }
        if let Some(course) = &self.course {
            redacted.course = Some(redact_course(course, &self.results, detail, &aliases));
        }
        redacted
    }
}

/// Whether the judge failed on this result. An unfinished result has the verdict JE too, but no
/// fault.
pub(super) fn is_judge_fault(result: &SubmissionResult) -> bool {
    result.verdict == Verdict::JudgeError && result.state.is_finished()
}

/// Numbers for each problem's hidden tests, since a name such as `n-equals-1` gives the test away.
#[derive(Default)]
struct Aliases<'a> {
    by_problem: HashMap<&'a str, HashMap<&'a str, usize>>,
}

impl<'a> Aliases<'a> {
    fn of(report: &'a Report) -> Self {
        let mut aliases = Self::default();
        if let Some(course) = &report.course {
            for problem in &course.problems {
                for test in &problem.tests {
                    if !problem.samples.contains(test) {
                        aliases.add(&problem.id, test);
                    }
                }
            }
        }
        for result in &report.results {
            for test in &result.tests {
                if !test.sample {
                    aliases.add(&result.problem, &test.name);
                }
            }
        }
        aliases
    }

    fn add(&mut self, problem: &'a str, test: &'a str) {
        let numbers = self.by_problem.entry(problem).or_default();
        let next = numbers.len() + 1;
        numbers.entry(test).or_insert(next);
    }

    /// The alias if `name` is that of a hidden test, or else the name itself.
    fn public_name(&self, problem: &str, name: &str) -> String {
        if let Some(numbers) = self.by_problem.get(problem)
            && let Some(number) = numbers.get(name)
        {
            format!("hidden {number}")
        } else {
            name.into()
        }
    }
}

fn redact_course(
    course: &Course,
    results: &[SubmissionResult],
    detail: Detail,
    aliases: &Aliases<'_>,
) -> Course {
    let mut course = course.clone();
    // These tell of hidden tests, and of what one student has in common with another.
    course.mistakes.clear();
    course.identical.clear();
    if course.students.len() > 1 {
        for student in &mut course.students {
            withhold_circumstances(student);
        }
    }
    for problem in &mut course.problems {
        if detail == Detail::Score {
            problem.tests.clear();
            problem.samples.clear();
        }
        for test in &mut problem.tests {
            *test = aliases.public_name(&problem.id, test);
        }
    }

    let struck_by_fault: HashSet<&String> = results
        .iter()
        .filter(|result| is_judge_fault(result))
        .filter_map(|result| result.student.as_ref())
        .collect();
    for student in &mut course.students {
        // The reason may repeat the message of the JE, which may quote a hidden test.
        if struck_by_fault.contains(&student.id) {
            student.reason = Some(JUDGE_FAULT.into());
        }
        if detail == Detail::Score {
            student.counterexamples.clear();
        }
    }
    course
}

/// Why somebody has had an extension, or lost points, is between them and the staff.
fn withhold_circumstances(student: &mut Student) {
    student.submitted = None;
    student.due = None;
    if let Some(change) = &mut student.change {
        change.extended_until = None;
    }
    if let Some(adjustment) = &mut student.adjustment {
        **adjustment = Adjustment {
            points: adjustment.points,
            grade: adjustment.grade,
            ..Adjustment::default()
        };
    }
}

fn redact_result(
    result: &SubmissionResult,
    detail: Detail,
    aliases: &Aliases<'_>,
) -> SubmissionResult {
    let mut redacted = SubmissionResult {
        message: public_message(result, detail),
        unmet: None,
        groups: Vec::new(),
        tests: Vec::new(),
        unchecked: Vec::new(),
        code: None,
        ..result.clone()
    };
    if result.unmet.is_some() {
        let expected = result.expected.as_deref().unwrap_or("");
        redacted.unmet = Some(format!("not the expected {expected}"));
    }
    if detail == Detail::Score {
        return redacted;
    }

    // A group may have the name of a hidden test.
    redacted.groups = result.groups.clone();
    for group in &mut redacted.groups {
        group.name = aliases.public_name(&result.problem, &group.name);
    }
    for test in &result.tests {
        redacted
            .tests
            .push(redact_test(test, &result.problem, aliases));
    }
    redacted
}

fn public_message(result: &SubmissionResult, detail: Detail) -> Option<String> {
    let broke_on_sample = result
        .tests
        .iter()
        .any(|test| test.sample && test.verdict == Verdict::JudgeError);
    let may_see_fault = detail == Detail::Samples && broke_on_sample;
    match result.verdict {
        Verdict::JudgeError if may_see_fault => result.message.clone(),
        Verdict::JudgeError if result.state.is_finished() => Some(JUDGE_FAULT.into()),
        Verdict::JudgeError => None,
        // Only a compiler leaves a message here, and no line of a hidden suite is in it.
        _ => result.message.clone(),
    }
}

fn redact_test(test: &TestResult, problem: &str, aliases: &Aliases<'_>) -> TestResult {
    if test.sample {
        let mut sample = test.clone();
        // It would show how the staff's folders are laid out.
        if let Some(evidence) = &mut sample.evidence {
            evidence.path.clear();
        }
        return sample;
    }
    TestResult {
        name: aliases.public_name(problem, &test.name),
        verdict: test.verdict,
        score: test.score,
        usage: None,
        sample: false,
        rerun: false,
        message: None,
        hint: test.hint.clone(),
        evidence: None,
    }
}

/// Any finding may name or quote a hidden test.
fn redact_finding(finding: &Finding) -> Finding {
    Finding {
        severity: finding.severity,
        code: finding.code,
        message: FINDING_WITHHELD.into(),
        file: None,
        line: None,
        column: None,
        excerpt: None,
        help: None,
    }
}
