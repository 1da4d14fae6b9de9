//! JUnit XML as GitLab reads it: it shows only the bodies of elements, and drops cases whose names look alike.

use std::collections::HashSet;
use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::terminal::name;
use super::wording;
use crate::model::finding::{Finding, Severity};
use crate::model::results::{Report, Student, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::support::text::printable;

/// GitLab refuses a file of 30 MB.
const LARGEST: usize = 29_000_000;

/// How much is told, from most to least.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Evidence,
    Tests,
    Submissions,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Passed,
    Failed,
    Broken,
    Skipped,
}

struct Case {
    name: String,
    outcome: Outcome,
    millis: u64,
    body: String,
}

struct Suite {
    name: String,
    cases: Vec<Case>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_within(report, LARGEST, out)
}

/// Tells less and less until the document fits.
pub(super) fn write_within(report: &Report, largest: usize, out: &mut dyn Write) -> io::Result<()> {
    let total = suites(report, Depth::Submissions).count();
    let whole = [Depth::Evidence, Depth::Tests, Depth::Submissions].map(|depth| (depth, total));
    let halved = (1..usize::BITS).map(|halvings| (Depth::Submissions, total >> halvings));
    let mut buffer = vec![0; largest];
    for (depth, kept) in whole.into_iter().chain(halved) {
        let notice = (depth != Depth::Evidence).then(|| notice_of_cut(total - kept));
        let mut page = io::Cursor::new(&mut buffer[..]);
        if document(suites(report, depth).take(kept).chain(notice), &mut page).is_ok() {
            let length = page.position() as usize;
            return out.write_all(&buffer[..length]);
        }
    }
    Err(io::ErrorKind::FileTooLarge.into())
}

fn notice_of_cut(suites_lost: usize) -> Suite {
    let (outcome, lost) = match suites_lost {
        0 => (Outcome::Skipped, "Details".into()),
        _ => (Outcome::Broken, format!("Details and {suites_lost} suites")),
    };
    let body = format!(
        "{lost} were cut to keep this file within GitLab's limit. --json and --html hold everything."
    );
    lone("judge", "report cut", outcome, body)
}

fn lone(suite: &str, case: &str, outcome: Outcome, body: String) -> Suite {
    Suite {
        name: suite.into(),
        cases: vec![Case {
            name: case.into(),
            outcome,
            millis: 0,
            body,
        }],
    }
}

fn suites(report: &Report, depth: Depth) -> impl Iterator<Item = Suite> {
    let is_clean = report.findings.as_ref().is_some_and(Vec::is_empty);
    let clean = is_clean.then(|| lone("check", "no findings", Outcome::Passed, String::new()));
    let findings = report.findings.iter().flatten().map(of_finding);
    let students = report
        .course
        .iter()
        .flat_map(|course| &course.students)
        .filter_map(of_student);
    let skipped = report.skipped.iter().map(|skipped| {
        let suite = format!("{} {}", skipped.problem, skipped.submission);
        lone(&suite, "verdict", Outcome::Skipped, skipped.reason.clone())
    });
    let results = report
        .results
        .iter()
        .map(move |result| of_result(result, depth));
    clean
        .into_iter()
        .chain(findings)
        .chain(students)
        .chain(results)
        .chain(skipped)
}

fn of_finding(finding: &Finding) -> Suite {
    let outcome = if finding.severity == Severity::Error {
        Outcome::Failed
    } else {
        Outcome::Passed
    };
    let body = format!(
        "{}: {}",
        wording::severity(finding),
        wording::finding_in_full(finding)
    );
    lone(
        "check",
        &format!("{} {}", finding.code.name(), wording::place(finding)),
        outcome,
        body,
    )
}

/// Those with nothing judged must appear too.
fn of_student(student: &Student) -> Option<Suite> {
    let reason = student.reason.clone();
    match student.grade {
        None => Some(lone(
            &student.id,
            "not graded",
            Outcome::Broken,
            reason.unwrap_or_default(),
        )),
        Some(_) => Some(lone(&student.id, "submission", Outcome::Failed, reason?)),
    }
}

fn of_result(result: &SubmissionResult, depth: Depth) -> Suite {
    let outcome_of = |verdict: Verdict, is_good: bool| match verdict {
        Verdict::JudgeError => Outcome::Broken,
        _ if is_good => Outcome::Passed,
        _ => Outcome::Failed,
    };
    let of_test = |test: &TestResult| Case {
        name: test.name.clone(),
        outcome: outcome_of(
            test.verdict,
            test.verdict.is_accepted() || result.is_as_expected(),
        ),
        millis: test.cpu_ms(),
        body: match depth {
            _ if test.verdict.is_accepted() => String::new(),
            Depth::Evidence => wording::test_in_full(test),
            _ => wording::test_in_brief(test),
        },
    };
    // A problem's own wrong solution is meant to fail tests, so only its verdict is a case.
    let by_test = result.expected.is_none() && depth != Depth::Submissions;
    let mut cases: Vec<Case> = result
        .tests
        .iter()
        .filter(|_| by_test)
        .map(of_test)
        .collect();
    let outcome = outcome_of(result.verdict, result.is_as_expected());
    if cases.iter().all(|case| case.outcome != outcome) {
        let body = match depth {
            Depth::Evidence => wording::account(result, 3),
            _ => format!("{}\n{}", wording::headline(result), wording::cause(result)),
        };
        let millis = if by_test {
            0
        } else {
            result.tests.iter().map(|test| test.cpu_ms()).sum()
        };
        cases.push(Case {
            name: "verdict".into(),
            outcome,
            millis,
            body,
        });
    }
    Suite {
        name: format!("{} {}", result.problem, wording::author(result)),
        cases,
    }
}

fn document(suites: impl Iterator<Item = Suite>, out: impl Write) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(out, ' ', 1);
    let mut taken = HashSet::new();
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let root = xml
        .create_element("testsuites")
        .with_attribute(("name", "judge"));
    root.write_inner_content(|xml| {
        suites
            .into_iter()
            .try_for_each(|suite| write_suite(&suite, &mut taken, xml))
    })?;
    writeln!(xml.get_mut())
}

fn write_suite(
    suite: &Suite,
    taken: &mut HashSet<String>,
    xml: &mut Writer<impl Write>,
) -> io::Result<()> {
    let seconds = |millis: u64| format!("{:.3}", millis as f64 / 1000.0);
    let amount = |outcome| {
        suite
            .cases
            .iter()
            .filter(|case| case.outcome == outcome)
            .count()
            .to_string()
    };
    let class = name(&suite.name);
    let element = xml.create_element("testsuite").with_attributes([
        ("name", &*class),
        ("tests", &suite.cases.len().to_string()),
        ("failures", &amount(Outcome::Failed)),
        ("errors", &amount(Outcome::Broken)),
        ("skipped", &amount(Outcome::Skipped)),
        (
            "time",
            &seconds(suite.cases.iter().map(|case| case.millis).sum()),
        ),
    ]);
    let mut write_case = |case: &Case, xml: &mut Writer<_>| {
        let (unique, time) = (
            unique_name(&class, &name(&case.name), taken),
            seconds(case.millis),
        );
        let attributes = [("classname", &*class), ("name", &unique), ("time", &time)];
        let element = xml.create_element("testcase").with_attributes(attributes);
        let tag = match case.outcome {
            Outcome::Passed if case.body.is_empty() => return element.write_empty().map(drop),
            Outcome::Passed => "system-out",
            Outcome::Failed => "failure",
            Outcome::Broken => "error",
            Outcome::Skipped => "skipped",
        };
        let body = printable(&case.body);
        let message = (case.outcome != Outcome::Passed)
            .then(|| ("message", body.lines().next().unwrap_or_default()));
        let fill = |xml: &mut Writer<_>| {
            xml.create_element(tag)
                .with_attributes(message)
                .write_text_content(BytesText::new(&body))
                .map(drop)
        };
        element.write_inner_content(fill).map(drop)
    };
    element
        .write_inner_content(|xml| {
            suite
                .cases
                .iter()
                .try_for_each(|case| write_case(case, xml))
        })
        .map(drop)
}

/// GitLab tells cases apart by their ASCII letters and digits alone.
fn unique_name(class: &str, case: &str, taken: &mut HashSet<String>) -> String {
    let key = |case: &str| {
        format!("{class}-{case}").replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
    };
    let (mut unique, mut serial) = (case.to_owned(), taken.len());
    while !taken.insert(key(&unique)) {
        serial += 1;
        unique = format!("{case} ({serial})");
    }
    unique
}
