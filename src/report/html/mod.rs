//! One page that needs no network. It carries its data as lines of JSON, which its script draws.
//!
//! The first line describes the report, and each of the others one result, so no more than that is in memory.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::terminal::name;
use super::{json, wording};
use crate::model::finding::Finding;
use crate::model::results::{Report, SubmissionResult, TestResult};
use crate::support::text::printable;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("style.css");
const SCRIPTS: [&str; 6] = [
    include_str!("dom.js"),
    include_str!("boards.js"),
    include_str!("details.js"),
    include_str!("charts.js"),
    include_str!("grid.js"),
    include_str!("main.js"),
];

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let page = PAGE
        .replace("/* style */", STYLE)
        .replace("/* scripts */", &SCRIPTS.join("\n"));
    let (before, after) = page.split_once("/* data */").unwrap_or_default();
    let problems = Problem::all_in(report);
    out.write_all(before.as_bytes())?;
    write_line(&outline(report, &problems), out)?;
    for problem in &problems {
        problem
            .results
            .iter()
            .try_for_each(|result| write_line(&problem.row(result), out))?;
    }
    out.write_all(after.as_bytes())
}

/// With no `<` in it, nothing can end the script element that holds the line.
fn write_line(value: &Value, out: &mut dyn Write) -> io::Result<()> {
    let mut line = Vec::new();
    json::write(value, &mut line)?;
    out.write_all(
        String::from_utf8_lossy(&line)
            .replace('<', "\\u003c")
            .as_bytes(),
    )
}

/// Names are shown escaped, but matched as they are: `key` links a result to its problem and student.
fn outline(report: &Report, problems: &[Problem<'_>]) -> Value {
    let course = report.course.as_ref().map(|course| {
        let students = course.students.iter().map(|student| {
            json!({"key": student.id, "id": name(&student.id), "name": name(&student.name), "late": student.late,
                "grade": student.grade, "reason": student.reason.as_deref().map(printable),
                "notes": printable(&student.notes.join("\n"))})
        });
        json!({"assignment": name(&wording::title(course)), "fullMarks": wording::full_marks(course),
            "students": Value::from_iter(students)})
    });
    let problems = problems.iter().map(|problem| {
        let tests = problem
            .columns
            .iter()
            .map(|(test, input)| json!({"name": name(test), "input": printable(input)}));
        json!({"key": problem.id, "id": name(problem.id), "tests": Value::from_iter(tests)})
    });
    let skipped = report.skipped.iter().map(|skipped| {
        json!({"problem": skipped.problem, "submission": name(&skipped.submission), "reason": name(&skipped.reason)})
    });
    let finding = |finding: &Finding| {
        json!({"severity": finding.severity, "code": finding.code, "place": name(&wording::place(finding)),
            "text": printable(&wording::finding_in_full(finding))})
    };
    json!({"course": course, "problems": Value::from_iter(problems), "skipped": Value::from_iter(skipped),
        "findings": report.findings.as_ref().map(|findings| Value::from_iter(findings.iter().map(finding)))})
}

#[derive(Default)]
struct Problem<'a> {
    id: &'a str,
    results: Vec<&'a SubmissionResult>,
    /// Each test's name and the start of its input, which is stored once however many fail it.
    columns: Vec<(&'a str, &'a str)>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Problem<'a> {
    fn all_in(report: &'a Report) -> Vec<Self> {
        let assigned = || report.course.iter().flat_map(|course| &course.problems);
        let ids = assigned()
            .map(|problem| &problem.id)
            .chain(report.results.iter().map(|result| &result.problem));
        let mut problems: Vec<Self> = Vec::new();
        for id in ids.chain(report.skipped.iter().map(|skipped| &skipped.problem)) {
            if problems.iter().all(|problem| problem.id != id) {
                let results = report
                    .results
                    .iter()
                    .filter(|result| result.problem == *id)
                    .collect();
                let mut problem = Self {
                    id,
                    results,
                    ..Self::default()
                };
                let listed = assigned()
                    .filter(|problem| problem.id == *id)
                    .flat_map(|problem| &problem.tests);
                listed.for_each(|test| problem.add_column(test, ""));
                // The result with the most tests knows their order best.
                let mut fullest_first = problem.results.clone();
                fullest_first.sort_by_key(|result| Reverse(result.tests.len()));
                let run = fullest_first.into_iter().flat_map(|result| &result.tests);
                run.for_each(|test| problem.add_column(&test.name, input_of(test)));
                problems.push(problem);
            }
        }
        problems
    }

    fn add_column(&mut self, test: &'a str, input: &'a str) {
        let place = *self.places.entry(test).or_insert(self.columns.len());
        match self.columns.get_mut(place) {
            None => self.columns.push((test, input)),
            Some((_, known)) if known.is_empty() => *known = input,
            Some(_) => {}
        }
    }

    fn row(&self, result: &SubmissionResult) -> Value {
        json!({"problem": result.problem, "student": result.student, "submission": name(&result.submission),
            "verdict": result.verdict, "score": result.score, "maxScore": result.max_score,
            "expected": result.expected.as_deref().map(name), "isGood": result.is_as_expected(),
            "language": name(&result.language), "limitMs": result.time_limit_ms,
            "overview": printable(&wording::overview(result)), "cause": name(&wording::cause(result)),
            "tests": Value::from_iter(result.tests.iter().map(|test| self.cell(test)))})
    }

    /// `[column, verdict, CPU ms, KiB, notes]`, since there may be 100,000. Withheld figures are null.
    fn cell(&self, test: &TestResult) -> Value {
        let place = self.places[test.name.as_str()];
        let figure = |value: u64| json!(wording::is_measured(test).then_some(value));
        let mut cell = vec![
            json!(place),
            json!(test.verdict),
            figure(test.cpu_ms()),
            figure(test.usage.unwrap_or_default().memory_kib),
        ];
        let parts = test.evidence.iter().flat_map(|evidence| evidence.parts());
        let own_parts = parts.filter(|&part| part != ("input", self.columns[place].1));
        let message = test.message.as_deref().map(|message| ("message", message));
        let rerun = test.rerun.then_some((
            "timing",
            "run again alone, being near the limit or starved of CPU",
        ));
        let notes: Vec<_> = own_parts
            .chain(message)
            .chain(rerun)
            .map(|(label, text)| (label, printable(text)))
            .collect();
        cell.extend((!notes.is_empty()).then(|| Value::from_iter(notes)));
        cell.into()
    }
}

fn input_of(test: &TestResult) -> &str {
    test.evidence
        .as_ref()
        .map_or("", |evidence| &evidence.input)
}
