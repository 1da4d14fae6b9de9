//! Annotations for GitHub Actions: workflow commands, one to a line.

use super::terminal::name;
use super::wording;
use crate::model::finding::{Finding, Severity};
use crate::model::results::{Report, Student, SubmissionResult};
use crate::support::text::printable;

/// GitHub shows this many annotations of each severity for a step.
const MOST_OF_A_SEVERITY: usize = 10;
/// GitHub cuts messages at 4096 UTF-16 units, and a character may take two.
const LONGEST_MESSAGE: usize = 2000;
const LONGEST_PROPERTY: usize = 240;
const FAILURES_IN_FULL: usize = 1;

struct Annotation {
    severity: Severity,
    title: String,
    message: String,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
}

pub fn annotations(report: &Report) -> String {
    let all = annotations_of(report);
    let mut commands = String::new();
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        commands += &commands_of_severity(&all, severity);
    }
    commands
}

fn annotations_of(report: &Report) -> Vec<Annotation> {
    let mut all = Vec::new();
    if let Some(findings) = &report.findings {
        all.extend(findings.iter().map(Annotation::of_finding));
    }
    if let Some(course) = &report.course {
        all.extend(course.students.iter().filter_map(Annotation::of_student));
    }
    // `check` has a finding for each unexpected verdict already.
    if report.findings.is_none() {
        for result in &report.results {
            if !result.is_as_expected() {
                all.push(Annotation::of_result(result));
            }
        }
    }
    all
}

/// If there are more than GitHub shows, the last one that it shows counts the rest.
fn commands_of_severity(all: &[Annotation], severity: Severity) -> String {
    let chosen: Vec<&Annotation> = all
        .iter()
        .filter(|annotation| annotation.severity == severity)
        .collect();
    if chosen.len() <= MOST_OF_A_SEVERITY {
        return chosen.into_iter().map(Annotation::command).collect();
    }
    let (shown, left_out) = chosen.split_at(MOST_OF_A_SEVERITY - 1);
    let commands: String = shown.iter().copied().map(Annotation::command).collect();
    let message = format!("{} more are in the step summary", left_out.len());
    commands + &Annotation::new(severity, "judge".into(), message).command()
}

impl Annotation {
    fn new(severity: Severity, title: String, message: String) -> Self {
        Self {
            severity,
            title,
            message,
            file: None,
            line: None,
            column: None,
        }
    }

    fn of_finding(finding: &Finding) -> Self {
        Self {
            severity: finding.severity,
            title: finding.code.name(),
            message: wording::finding_in_full(finding),
            file: finding.file.clone(),
            line: finding.line,
            column: finding.column,
        }
    }

    /// None if there is nothing to say about the student.
    fn of_student(student: &Student) -> Option<Self> {
        let reason = student.reason.clone()?;
        if student.grade.is_some() {
            return Some(Self::new(Severity::Warning, student.id.clone(), reason));
        }
        let title = format!("{} is not graded", student.id);
        Some(Self::new(Severity::Error, title, reason))
    }

    fn of_result(result: &SubmissionResult) -> Self {
        // A student's wrong answer is no fault in grading a class.
        let severity = match result.student {
            Some(_) => Severity::Warning,
            None => Severity::Error,
        };
        let author = wording::author(result);
        let title = format!("{author} on {}: {}", result.problem, result.verdict);
        let message = wording::result_in_full(result, FAILURES_IN_FULL);
        let mut annotation = Self::new(severity, title, message);
        // Only a submission named on the command line is known by its path.
        if result.expected.is_none() && result.student.is_none() {
            annotation.file = Some(result.submission.clone());
        }
        annotation
    }

    fn command(&self) -> String {
        let level = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let mut properties = format!("title={}", encode_property(&self.title));
        if let Some(file) = &self.file {
            properties += &format!(",file={}", encode_property(file));
        }
        if let Some(line) = self.line {
            properties += &format!(",line={line}");
        }
        if let Some(column) = self.column {
            properties += &format!(",col={column}");
        }
        let message = wording::shortened(&printable(&self.message), LONGEST_MESSAGE);
        format!("::{level} {properties}::{}\n", encode(&message))
    }
}

fn encode(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn encode_property(value: &str) -> String {
    let line = wording::shortened(&name(value), LONGEST_PROPERTY);
    encode(&line).replace(':', "%3A").replace(',', "%2C")
}
