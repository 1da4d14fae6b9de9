//! Annotations for GitHub Actions: workflow commands, one to a line.

use super::terminal::name;
use super::wording;
use crate::model::finding::{Finding, Severity};
use crate::model::results::{Report, Student, SubmissionResult};
use crate::support::text::printable;

/// GitHub shows this many of each level for a step.
const MOST_OF_A_LEVEL: usize = 10;
/// It cuts messages at 4096 UTF-16 units, and a character may take two.
const LONGEST_MESSAGE: usize = 2000;

struct Annotation {
    severity: Severity,
    properties: Vec<(&'static str, String)>,
    message: String,
}

pub fn annotations(report: &Report) -> String {
    let findings = report.findings.iter().flatten().map(of_finding);
    let students = report
        .course
        .iter()
        .flat_map(|course| &course.students)
        .filter_map(of_student);
    // `check` has a finding for each unexpected verdict already.
    let rejected = report
        .results
        .iter()
        .filter(|result| report.findings.is_none() && !result.is_as_expected());
    let all: Vec<Annotation> = findings
        .chain(students)
        .chain(rejected.map(of_result))
        .collect();
    let mut lines = String::new();
    for (severity, level) in [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Note, "notice"),
    ] {
        let alike: Vec<_> = all
            .iter()
            .filter(|annotation| annotation.severity == severity)
            .collect();
        let shown = if alike.len() > MOST_OF_A_LEVEL {
            MOST_OF_A_LEVEL - 1
        } else {
            alike.len()
        };
        lines.extend(
            alike[..shown]
                .iter()
                .map(|annotation| command(level, annotation)),
        );
        if shown < alike.len() {
            lines += &format!(
                "::{level} title=judge::{} more are in the step summary\n",
                alike.len() - shown
            );
        }
    }
    lines
}

fn of_finding(finding: &Finding) -> Annotation {
    let mut properties = vec![("title", finding.code.name())];
    properties.extend(finding.file.clone().map(|file| ("file", file)));
    properties.extend(finding.line.map(|line| ("line", line.to_string())));
    properties.extend(finding.column.map(|column| ("col", column.to_string())));
    Annotation {
        severity: finding.severity,
        properties,
        message: wording::finding_in_full(finding),
    }
}

fn of_student(student: &Student) -> Option<Annotation> {
    let (severity, title) = match student.grade {
        None => (Severity::Error, format!("{} is not graded", student.id)),
        Some(_) => (Severity::Warning, student.id.clone()),
    };
    Some(Annotation {
        severity,
        properties: vec![("title", title)],
        message: student.reason.clone()?,
    })
}

fn of_result(result: &SubmissionResult) -> Annotation {
    let title = format!(
        "{} on {}: {}",
        wording::author(result),
        result.problem,
        result.verdict
    );
    let mut properties = vec![("title", title)];
    // Only a submission named on the command line is known by its path.
    let is_path = result.expected.is_none() && result.student.is_none();
    properties.extend(is_path.then(|| ("file", result.submission.clone())));
    // A student's wrong answer is no fault in grading a class.
    let severity = if result.student.is_some() {
        Severity::Warning
    } else {
        Severity::Error
    };
    Annotation {
        severity,
        properties,
        message: wording::account(result, 1),
    }
}

fn command(level: &str, annotation: &Annotation) -> String {
    let encoded = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let properties = annotation.properties.iter().map(|(key, value)| {
        format!(
            "{key}={}",
            encoded(&wording::shortened(&name(value), 240))
                .replace(':', "%3A")
                .replace(',', "%2C")
        )
    });
    let message = encoded(&wording::shortened(
        &printable(&annotation.message),
        LONGEST_MESSAGE,
    ));
    format!(
        "::{level} {}::{message}\n",
        properties.collect::<Vec<_>>().join(",")
    )
}
