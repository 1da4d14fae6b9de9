//! A table for spreadsheets. Its rows are the students of a class, the findings of a check, or else
//! the results.

use std::io::{self, Write};

use super::grades::ResultsByStudent;
use super::terminal::name;
use super::wording;
use crate::model::finding::Finding;
use crate::model::results::{Course, Report, Skipped, Student, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::support::text::{defused, number};

type Table<'a> = csv::Writer<&'a mut dyn Write>;

const BLANK: String = String::new();
const STUDENT_HEADINGS: [&str; 5] = ["id", "name", "grade", "max_grade", "late"];
const FINDING_HEADINGS: [&str; 6] = ["severity", "code", "file", "line", "message", "help"];
const RESULT_HEADINGS: [&str; 12] = [
    "problem",
    "submission",
    "verdict",
    "score",
    "max_score",
    "passed",
    "tests",
    "cpu_ms",
    "memory_kib",
    "expected",
    "as_expected",
    "note",
];

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    // `cell` adds the quotes, since the csv crate would leave them off a text with a semicolon.
    let mut table = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Never)
        .from_writer(out);
    let written = if let Some(course) = &report.course {
        write_gradebook(course, &ResultsByStudent::of(report), &mut table)
    } else if let Some(findings) = &report.findings {
        write_findings(findings, &mut table)
    } else {
        write_results(report, &mut table)
    };
    written.map_err(to_io_error)?;
    table.flush()
}

/// Keeps the kind of an I/O error, which tells a full disk from a reader that has left.
fn to_io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}

/// A user's text on one line, and never as a formula.
///
/// A spreadsheet that splits at semicolons sees quotes only at the start of its own cells, so what
/// follows each semicolon is defused too. Tabs and line breaks are already spelt out.
fn cell(text: &str) -> String {
    let pieces: Vec<String> = name(text).split(';').map(defused).collect();
    let line = pieces.join(";");
    if line.contains([',', ';', '"']) {
        format!("\"{}\"", line.replace('"', "\"\""))
    } else {
        line
    }
}

fn write_gradebook(
    course: &Course,
    results: &ResultsByStudent<'_>,
    table: &mut Table<'_>,
) -> csv::Result<()> {
    let mut headings = Vec::from(STUDENT_HEADINGS.map(String::from));
    for problem in &course.problems {
        headings.push(cell(&problem.id));
    }
    headings.push("reason".into());
    let any_student = |is_meant: fn(&Student) -> bool| course.students.iter().any(is_meant);
    let has_teams = any_student(|student| student.team.is_some());
    if has_teams {
        headings.push("team".into());
    }
    let has_changes = course.deadline.is_some() || any_student(|student| student.change.is_some());
    if has_changes {
        headings.extend(["grade_before".into(), "change".into()]);
    }
    table.write_record(headings)?;

    for student in &course.students {
        let mut row = student_row(student, course, results);
        if has_teams {
            row.push(student.team.as_deref().map_or(BLANK, cell));
        }
        if has_changes {
            row.push(student.grade_from_tests().map_or(BLANK, number));
            row.push(cell(&wording::grade_change(student).unwrap_or_default()));
        }
        table.write_record(row)?;
    }
    Ok(())
}

fn student_row(student: &Student, course: &Course, results: &ResultsByStudent<'_>) -> Vec<String> {
    let mut row = vec![
        cell(&student.id),
        cell(&student.name),
        student.grade.map_or(BLANK, number),
        number(course.max_grade()),
        if student.late { "late".into() } else { BLANK },
    ];
    for problem in &course.problems {
        row.push(results.points(student, problem).map_or(BLANK, number));
    }
    row.push(student.reason.as_deref().map_or(BLANK, cell));
    row
}

fn write_findings(findings: &[Finding], table: &mut Table<'_>) -> csv::Result<()> {
    table.write_record(FINDING_HEADINGS)?;
    for finding in findings {
        table.write_record([
            wording::severity(finding.severity).into(),
            finding.code.name(),
            finding.file.as_deref().map_or(BLANK, cell),
            finding.line.map_or(BLANK, |line| line.to_string()),
            cell(&finding.message),
            finding.help.as_deref().map_or(BLANK, cell),
        ])?;
    }
    Ok(())
}

fn write_results(report: &Report, table: &mut Table<'_>) -> csv::Result<()> {
    table.write_record(RESULT_HEADINGS)?;
    for result in &report.results {
        table.write_record(result_row(result))?;
    }
    for skipped in &report.skipped {
        table.write_record(skipped_row(skipped))?;
    }
    Ok(())
}

fn result_row(result: &SubmissionResult) -> [String; RESULT_HEADINGS.len()] {
    let score = match result.verdict {
        Verdict::JudgeError => BLANK,
        _ => number(result.score),
    };
    [
        cell(&result.problem),
        cell(&result.submission),
        result.verdict.to_string(),
        score,
        number(result.max_score),
        result.passed().to_string(),
        result.test_count.to_string(),
        result.slowest_ms().to_string(),
        result.peak_kib().to_string(),
        result.expected.as_deref().map_or(BLANK, cell),
        result.is_as_expected().to_string(),
        cell(&wording::cause(result)),
    ]
}

/// Every column is blank between the submission and the note, which is the last.
fn skipped_row(skipped: &Skipped) -> Vec<String> {
    let mut row = vec![cell(&skipped.problem), cell(&skipped.submission)];
    row.resize(RESULT_HEADINGS.len() - 1, BLANK);
    row.push(cell(&format!("skipped: {}", skipped.reason)));
    row
}
