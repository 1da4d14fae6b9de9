//! JUnit XML as GitLab reads it: it shows only the bodies of elements, and drops cases whose names
//! look alike.

use std::collections::HashSet;
use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use super::terminal::name;
use super::wording;
use crate::model::finding::{Finding, Severity};
use crate::model::results::{Report, Skipped, Student, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::support::text::{number, printable};

/// GitLab refuses a file of 30 MB.
const LARGEST: usize = 29_000_000;
const FAILURES_IN_FULL: usize = 3;

/// How much the document tells, from most to least.
#[derive(Clone, Copy, PartialEq)]
enum Verbosity {
    Evidence,
    Tests,
    Submissions,
}

#[derive(Clone, Copy, PartialEq)]
enum CaseOutcome {
    Passed,
    Failed,
    Broken,
    Skipped,
}

struct SuiteCase {
    name: String,
    outcome: CaseOutcome,
    /// JUnit always has a time, so a case with no figures takes none.
    cpu_ms: u64,
    body: Option<String>,
}

struct Suite {
    name: String,
    cases: Vec<SuiteCase>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_within(report, LARGEST, out)
}

/// Tells less and less until the document fits: first fewer details, and then half as many suites
/// each time.
pub(super) fn write_within(report: &Report, largest: usize, out: &mut dyn Write) -> io::Result<()> {
    let mut buffer = vec![0; largest];
    let total = suites(report, Verbosity::Submissions).count();
    let mut kept = total;
    let mut verbosity = Verbosity::Evidence;
    loop {
        let notice = (verbosity != Verbosity::Evidence).then(|| notice_of_cut(total - kept));
        let shown = suites(report, verbosity).take(kept).chain(notice);
        // The buffer cannot grow, so writing fails as soon as the document is too large.
        let mut draft = io::Cursor::new(buffer.as_mut_slice());
        if write_document(shown, &mut draft).is_ok() {
            let length = draft.position() as usize;
            return out.write_all(&buffer[..length]);
        }
        match verbosity {
            Verbosity::Evidence => verbosity = Verbosity::Tests,
            Verbosity::Tests => verbosity = Verbosity::Submissions,
            Verbosity::Submissions if kept > 0 => kept /= 2,
            Verbosity::Submissions => return Err(io::ErrorKind::FileTooLarge.into()),
        }
    }
}

fn notice_of_cut(suites_lost: usize) -> Suite {
    let (outcome, lost) = match suites_lost {
        0 => (CaseOutcome::Skipped, "Details".into()),
        _ => (
            CaseOutcome::Broken,
            format!("Details and {suites_lost} suites"),
        ),
    };
    let body = format!(
        "{lost} were cut to keep this file within GitLab's limit. --json and --html hold \
         everything."
    );
    single_case("judge", "report cut", outcome, Some(body))
}

fn single_case(suite: &str, case: &str, outcome: CaseOutcome, body: Option<String>) -> Suite {
    let case = SuiteCase {
        name: case.into(),
        outcome,
        cpu_ms: 0,
        body,
    };
    Suite {
        name: suite.into(),
        cases: vec![case],
    }
}

/// A result's suite can be large, so each is made only when its turn comes.
fn suites(report: &Report, verbosity: Verbosity) -> impl Iterator<Item = Suite> {
    let mut first = Vec::new();
    if let Some(findings) = &report.findings {
        if findings.is_empty() {
            first.push(single_case(
                "check",
                "no findings",
                CaseOutcome::Passed,
                None,
            ));
        }
        first.extend(findings.iter().map(finding_suite));
    }
    if let Some(course) = &report.course {
        first.extend(course.students.iter().filter_map(student_suite));
        first.extend(course.students.iter().filter_map(grade_change_suite));
    }
    let results = report.results.iter();
    let results = results.map(move |result| result_suite(result, verbosity));
    let skipped = report.skipped.iter().map(skipped_suite);
    first.into_iter().chain(results).chain(skipped)
}

fn finding_suite(finding: &Finding) -> Suite {
    let outcome = match finding.severity {
        Severity::Error => CaseOutcome::Failed,
        Severity::Warning | Severity::Note => CaseOutcome::Passed,
    };
    let mut case = finding.code.name() + " ";
    if let Some(place) = wording::place(finding) {
        case += &place;
    }
    let severity = wording::severity(finding.severity);
    let body = format!("{severity}: {}", wording::finding_in_full(finding));
    single_case("check", &case, outcome, Some(body))
}

/// A student with a problem that was not judged must appear too. None if results tell the whole
/// story.
fn student_suite(student: &Student) -> Option<Suite> {
    let (case, outcome) = if student.grade.is_none() {
        ("not graded", CaseOutcome::Broken)
    } else if student.reason.is_some() {
        ("submission", CaseOutcome::Failed)
    } else {
        return None;
    };
    Some(single_case(
        &student.id,
        case,
        outcome,
        student.reason.clone(),
    ))
}

fn grade_change_suite(student: &Student) -> Option<Suite> {
    let change = wording::grade_change(student)?;
    let grade = student.grade.map_or("none".into(), number);
    let body = format!("grade {grade}: {change}");
    let suite = format!("grade {}", student.id);
    Some(single_case(
        &suite,
        "change",
        CaseOutcome::Passed,
        Some(body),
    ))
}

fn skipped_suite(skipped: &Skipped) -> Suite {
    let suite = format!("{} {}", skipped.problem, skipped.submission);
    let reason = Some(skipped.reason.clone());
    single_case(&suite, "verdict", CaseOutcome::Skipped, reason)
}

fn result_suite(result: &SubmissionResult, verbosity: Verbosity) -> Suite {
    // A problem's own wrong solution is meant to fail tests, so only its verdict is a case.
    let lists_tests = result.expected.is_none() && verbosity != Verbosity::Submissions;
    let mut cases = Vec::new();
    let mut unlisted_cpu_ms = 0;
    for test in &result.tests {
        if lists_tests {
            cases.push(test_case(test, result, verbosity));
        } else {
            unlisted_cpu_ms += test.cpu_ms();
        }
    }

    // The verdict needs a case of its own unless some test already shows the same outcome.
    let outcome = match result.verdict {
        Verdict::JudgeError => CaseOutcome::Broken,
        _ if result.is_as_expected() => CaseOutcome::Passed,
        _ => CaseOutcome::Failed,
    };
    if !cases.iter().any(|case| case.outcome == outcome) {
        let body = match verbosity {
            Verbosity::Evidence => wording::result_in_full(result, FAILURES_IN_FULL),
            _ => format!("{}\n{}", wording::headline(result), wording::cause(result)),
        };
        cases.push(SuiteCase {
            name: "verdict".into(),
            outcome,
            cpu_ms: unlisted_cpu_ms,
            body: Some(body),
        });
    }
    Suite {
        name: format!("{} {}", result.problem, wording::author(result)),
        cases,
    }
}

fn test_case(test: &TestResult, result: &SubmissionResult, verbosity: Verbosity) -> SuiteCase {
    let outcome = match test.verdict {
        Verdict::JudgeError => CaseOutcome::Broken,
        Verdict::Accepted => CaseOutcome::Passed,
        _ if result.is_as_expected() => CaseOutcome::Passed,
        _ => CaseOutcome::Failed,
    };
    let body = if test.verdict.is_accepted() {
        None
    } else if verbosity == Verbosity::Evidence {
        Some(wording::test_in_full(test))
    } else {
        Some(wording::test_in_brief(test))
    };
    SuiteCase {
        name: test.name.clone(),
        outcome,
        cpu_ms: test.cpu_ms(),
        body,
    }
}

fn write_document(suites: impl Iterator<Item = Suite>, out: impl Write) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(out, ' ', 1);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let root = BytesStart::new("testsuites").with_attributes([("name", "judge")]);
    xml.write_event(Event::Start(root))?;
    let mut taken_names = HashSet::new();
    for suite in suites {
        write_suite(&suite, &mut taken_names, &mut xml)?;
    }
    xml.write_event(Event::End(BytesEnd::new("testsuites")))?;
    writeln!(xml.get_mut())
}

fn write_suite(
    suite: &Suite,
    taken_names: &mut HashSet<String>,
    xml: &mut Writer<impl Write>,
) -> io::Result<()> {
    let class = name(&suite.name);
    let outcomes = || suite.cases.iter().map(|case| case.outcome);
    let count = |wanted| outcomes().filter(|&outcome| outcome == wanted).count();
    let cpu_ms = suite.cases.iter().map(|case| case.cpu_ms).sum();
    let start = BytesStart::new("testsuite").with_attributes([
        ("name", class.as_str()),
        ("tests", &suite.cases.len().to_string()),
        ("failures", &count(CaseOutcome::Failed).to_string()),
        ("errors", &count(CaseOutcome::Broken).to_string()),
        ("skipped", &count(CaseOutcome::Skipped).to_string()),
        ("time", &in_seconds(cpu_ms)),
    ]);
    xml.write_event(Event::Start(start))?;
    for case in &suite.cases {
        let case_name = unique_name(&class, &name(&case.name), taken_names);
        write_case(case, &class, &case_name, xml)?;
    }
    xml.write_event(Event::End(BytesEnd::new("testsuite")))
}

fn write_case(
    case: &SuiteCase,
    class: &str,
    case_name: &str,
    xml: &mut Writer<impl Write>,
) -> io::Result<()> {
    let start = BytesStart::new("testcase").with_attributes([
        ("classname", class),
        ("name", case_name),
        ("time", &in_seconds(case.cpu_ms)),
    ]);
    if case.outcome == CaseOutcome::Passed && case.body.is_none() {
        return xml.write_event(Event::Empty(start));
    }
    xml.write_event(Event::Start(start))?;
    let body = printable(case.body.as_deref().unwrap_or(""));
    let mut element = xml.create_element(match case.outcome {
        CaseOutcome::Passed => "system-out",
        CaseOutcome::Failed => "failure",
        CaseOutcome::Broken => "error",
        CaseOutcome::Skipped => "skipped",
    });
    if case.outcome != CaseOutcome::Passed {
        element = element.with_attribute(("message", wording::first_line(&body)));
    }
    element.write_text_content(BytesText::new(&body))?;
    xml.write_event(Event::End(BytesEnd::new("testcase")))
}

fn in_seconds(millis: u64) -> String {
    format!("{:.3}", millis as f64 / 1000.0)
}

/// The case's name, with a serial number after it if GitLab would take it for an earlier case.
fn unique_name(class: &str, case: &str, taken_names: &mut HashSet<String>) -> String {
    let mut unique = case.to_owned();
    let mut serial = taken_names.len();
    while !taken_names.insert(as_gitlab_sees(class, &unique)) {
        serial += 1;
        unique = format!("{case} ({serial})");
    }
    unique
}

/// GitLab tells cases apart by their ASCII letters and digits alone.
fn as_gitlab_sees(class: &str, case: &str) -> String {
    let is_ignored = |character: char| !character.is_ascii_alphanumeric();
    format!("{class}-{case}").replace(is_ignored, "-")
}
