//! A table for spreadsheets: a row for each student, else for each finding, else for each result.

use std::io::{self, Write};

use super::terminal::name;
use super::wording::{self, Marks};
use crate::model::finding::Finding;
use crate::model::results::{Course, Report};
use crate::model::verdict::Verdict;
use crate::support::text::number;

type Table<'a> = csv::Writer<&'a mut dyn Write>;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let written = match (&report.course, &report.findings) {
        (Some(course), _) => gradebook(course, &Marks::of(report), &mut table),
        (None, Some(found)) => findings(found, &mut table),
        (None, None) => results(report, &mut table),
    };
    // The kind of an I/O error tells a full disk from a reader that has left.
    written.map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    })?;
    table.flush()
}

/// A user's text on one line, and never as a formula.
pub fn cell(text: &str) -> String {
    let line = name(text);
    if line.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{line}")
    } else {
        line
    }
}

fn optional(text: &Option<String>) -> String {
    text.as_deref().map(cell).unwrap_or_default()
}

fn gradebook<'a>(course: &'a Course, marks: &Marks<'a>, table: &mut Table<'_>) -> csv::Result<()> {
    let problems = course.problems.iter().map(|problem| cell(&problem.id));
    let heads = ["id", "name", "grade", "max_grade", "late"].map(String::from);
    table.write_record(heads.into_iter().chain(problems).chain(["reason".into()]))?;
    let or_blank = |points: Option<f64>| points.map(number).unwrap_or_default();
    for student in &course.students {
        let (full_marks, late) = (
            number(wording::full_marks(course)),
            if student.late { "late" } else { "" },
        );
        let start = [
            cell(&student.id),
            cell(&student.name),
            or_blank(student.grade),
            full_marks,
            late.into(),
        ];
        let points = course
            .problems
            .iter()
            .map(|problem| or_blank(marks.points(student, problem)));
        table.write_record(
            start
                .into_iter()
                .chain(points)
                .chain([optional(&student.reason)]),
        )?;
    }
    Ok(())
}

fn findings(findings: &[Finding], table: &mut Table<'_>) -> csv::Result<()> {
    table.write_record(["severity", "code", "file", "line", "message", "help"])?;
    findings.iter().try_for_each(|finding| {
        table.write_record([
            wording::severity(finding),
            finding.code.name(),
            cell(finding.file.as_deref().unwrap_or_default()),
            finding
                .line
                .map(|line| line.to_string())
                .unwrap_or_default(),
            cell(&finding.message),
            optional(&finding.help),
        ])
    })
}

fn results(report: &Report, table: &mut Table<'_>) -> csv::Result<()> {
    let heads = "problem,submission,verdict,score,max_score,passed,tests,cpu_ms,memory_kib,expected,as_expected,note";
    table.write_record(heads.split(','))?;
    for result in &report.results {
        table.write_record([
            cell(&result.problem),
            cell(&result.submission),
            result.verdict.to_string(),
            if result.verdict == Verdict::JudgeError {
                String::new()
            } else {
                number(result.score)
            },
            number(result.max_score),
            result.passed().to_string(),
            result.test_count.to_string(),
            result.slowest_ms().to_string(),
            result.peak_kib().to_string(),
            optional(&result.expected),
            result.is_as_expected().to_string(),
            cell(&wording::cause(result)),
        ])?;
    }
    report.skipped.iter().try_for_each(|skipped| {
        let mut row = vec![cell(&skipped.problem), cell(&skipped.submission)];
        row.resize(heads.split(',').count() - 1, String::new());
        row.push(cell(&format!("skipped: {}", skipped.reason)));
        table.write_record(row)
    })
}
