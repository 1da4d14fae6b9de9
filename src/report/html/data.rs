//! The lines of JSON that the page's script reads.
//!
//! Names are shown escaped, but matched as they are: a result's `problem` and `student` are the
//! `key` of a problem and of a student.

use std::collections::BTreeMap;

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::class::ShownCourse;
use super::grid::{Grid, TestColumn};
use super::source::ShownFile;
use crate::model::finding::{Code, Finding, Severity};
use crate::model::results::{Excerpt, Report, Skipped, SubmissionResult, TestResult, Usage};
use crate::model::verdict::Verdict;
use crate::report::terminal::name;
use crate::report::wording;
use crate::support::text::printable;

const RERUN_NOTE: &str = "run again alone, being near the limit or starved of CPU";

/// The first line: everything but the results.
#[derive(Serialize)]
pub struct PageOutline<'a> {
    course: Option<ShownCourse<'a>>,
    findings: Option<Vec<ShownFinding>>,
    problems: Vec<ShownProblem<'a>>,
    skipped: Vec<ShownSkipped<'a>>,
}

impl<'a> PageOutline<'a> {
    pub fn of(report: &'a Report, grids: &[Grid<'a>]) -> Self {
        let findings = report.findings.as_ref();
        Self {
            course: report.course.as_ref().map(ShownCourse::of),
            findings: findings.map(|findings| findings.iter().map(ShownFinding::of).collect()),
            problems: grids.iter().map(ShownProblem::of).collect(),
            skipped: report.skipped.iter().map(ShownSkipped::of).collect(),
        }
    }
}

#[derive(Serialize)]
struct ShownFinding {
    code: Code,
    #[serde(serialize_with = "text_or_blank")]
    place: Option<String>,
    severity: Severity,
    text: String,
}

impl ShownFinding {
    fn of(finding: &Finding) -> Self {
        Self {
            code: finding.code,
            place: wording::place(finding).as_deref().map(name),
            severity: finding.severity,
            text: printable(&wording::finding_in_full(finding)),
        }
    }
}

#[derive(Serialize)]
struct ShownProblem<'a> {
    id: String,
    key: &'a str,
    tests: Vec<ShownTest>,
}

impl<'a> ShownProblem<'a> {
    fn of(grid: &Grid<'a>) -> Self {
        Self {
            id: name(grid.problem),
            key: grid.problem,
            tests: grid.columns.iter().map(ShownTest::of).collect(),
        }
    }
}

#[derive(Serialize)]
struct ShownTest {
    /// Null if no excerpt was kept.
    input: Option<String>,
    name: String,
}

impl ShownTest {
    fn of(column: &TestColumn<'_>) -> Self {
        Self {
            input: column.input.map(printable),
            name: name(column.name),
        }
    }
}

#[derive(Serialize)]
struct ShownSkipped<'a> {
    problem: &'a str,
    reason: String,
    submission: String,
}

impl<'a> ShownSkipped<'a> {
    fn of(skipped: &'a Skipped) -> Self {
        Self {
            problem: &skipped.problem,
            reason: name(&skipped.reason),
            submission: name(&skipped.submission),
        }
    }
}

/// Each line after the first.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ResultLine<'a> {
    cause: String,
    code: Vec<ShownFile>,
    expected: Option<String>,
    is_good: bool,
    language: String,
    limit_ms: u64,
    max_score: f64,
    overview: String,
    problem: &'a str,
    score: f64,
    student: Option<&'a str>,
    submission: String,
    tests: Vec<TestCell>,
    verdict: Verdict,
}

impl<'a> ResultLine<'a> {
    pub fn of(result: &'a SubmissionResult, grid: &Grid<'_>) -> Self {
        let cells = result.tests.iter().map(|test| TestCell::of(test, grid));
        let files = result.code.iter().flat_map(|code| &code.files);
        Self {
            cause: name(&wording::cause(result)),
            code: files.map(ShownFile::of).collect(),
            expected: result.expected.as_deref().map(name),
            is_good: result.is_as_expected(),
            language: name(&result.language),
            limit_ms: result.time_limit_ms,
            max_score: result.max_score,
            overview: printable(&wording::overview(result)),
            problem: &result.problem,
            score: result.score,
            student: result.student.as_deref(),
            submission: name(&result.submission),
            tests: cells.collect(),
            verdict: result.verdict,
        }
    }
}

/// One submission on one test.
struct TestCell {
    column: usize,
    verdict: Verdict,
    usage: Option<Usage>,
    notes: Notes,
}

/// The texts that a test's dialog shows, by their labels.
pub type Notes = BTreeMap<&'static str, String>;

impl TestCell {
    fn of(test: &TestResult, grid: &Grid<'_>) -> Self {
        let column = grid.column_index(test);
        let mut notes = notes_of(test);
        if let Some(evidence) = &test.evidence
            && grid.columns[column].input == Some(&evidence.input)
        {
            notes.remove(Excerpt::Input.label());
        }
        Self {
            column,
            verdict: test.verdict,
            usage: test.usage,
            notes,
        }
    }
}

pub fn notes_of(test: &TestResult) -> Notes {
    let mut notes = Notes::new();
    for (excerpt, text) in test.evidence.iter().flat_map(|evidence| evidence.parts()) {
        notes.insert(excerpt.label(), printable(text));
    }
    if let Some(message) = &test.message {
        notes.insert("message", printable(message));
    }
    if let Some(hint) = &test.hint {
        notes.insert("advice", printable(hint));
    }
    if test.rerun {
        notes.insert("timing", RERUN_NOTE.into());
    }
    notes
}

/// There may be 100,000 cells, so each is a bare list: `[column, verdict, CPU ms, KiB, notes]`.
/// Withheld figures are null, and the notes are left out if there are none.
impl Serialize for TestCell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        list.serialize_element(&self.column)?;
        list.serialize_element(&self.verdict)?;
        list.serialize_element(&self.usage.map(|usage| usage.cpu_ms))?;
        list.serialize_element(&self.usage.map(|usage| usage.memory_kib))?;
        if !self.notes.is_empty() {
            list.serialize_element(&self.notes)?;
        }
        list.end()
    }
}

/// The page shows nothing where such a text is absent.
fn text_or_blank<S: Serializer>(text: &Option<String>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(text.as_deref().unwrap_or(""))
}
