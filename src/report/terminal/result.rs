//! One submission in full: its tests, their evidence and its score.

use std::time::Duration;

use super::{GREEN, RED, YELLOW, bold, dim, hanging, inconclusive, name, paint, tick, verdict};
use crate::model::results::{Evidence, Excerpt, SubmissionResult, TestResult, UncheckedRun};
use crate::model::verdict::Verdict;
use crate::report::wording;
use crate::support::quantities::Time;
use crate::support::text::{count, printable};

const FAILURES_IN_FULL: usize = 3;
const REMARKS_SHOWN: usize = 3;
const TEST_MESSAGE_INDENT: usize = 6;
const RESULT_MESSAGE_INDENT: usize = 8;

/// Labelled excerpts. Each line ends in a newline.
pub fn evidence(evidence: &Evidence) -> String {
    let mut out = String::new();
    for (excerpt, text) in evidence.parts() {
        for (index, line) in printable(text).split('\n').enumerate() {
            let margin = if index == 0 { excerpt.label() } else { "" };
            let margin = dim(format!("{margin:9}"));
            out += &format!("    {margin} {}\n", evidence_line(excerpt, line));
        }
        if excerpt == Excerpt::Stderr && evidence.hides_some_stderr() {
            out += &format!("    {}\n", dim(format!("{:9} -v shows all of it", "")));
        }
    }
    out
}

fn evidence_line(excerpt: Excerpt, line: &str) -> String {
    match excerpt {
        Excerpt::Diff if line.starts_with("- ") => paint(GREEN, line),
        Excerpt::Diff if line.starts_with("+ ") => paint(RED, line),
        Excerpt::Hint => paint(YELLOW, line),
        _ => line.into(),
    }
}

/// The line that names a failed test and says what went wrong.
pub fn failure(test: &TestResult) -> String {
    let verdict = verdict(test.verdict);
    let mut line = format!("  {} {verdict} {}  ", tick(false), name(&test.name));
    if let Some(message) = &test.message {
        line += &hanging(message, TEST_MESSAGE_INDENT);
    }
    if test.rerun {
        line += &dim("  (run again alone)");
    }
    if let Some(hint) = &test.hint {
        let indent = " ".repeat(TEST_MESSAGE_INDENT);
        line += &format!(
            "\n{indent}{}",
            paint(YELLOW, hanging(hint, TEST_MESSAGE_INDENT))
        );
    }
    line + "\n"
}

/// Which tests are shown with their evidence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    FirstFailures,
    EveryTest,
}

/// Everything about one submission. `next` is a command worth trying if it failed.
pub fn in_full(result: &SubmissionResult, next: Option<&str>) -> String {
    to_extent(result, next, Extent::FirstFailures)
}

pub fn to_extent(result: &SubmissionResult, next: Option<&str>, extent: Extent) -> String {
    let mut out = heading(result);
    for note in &result.notes {
        out += &format!("  note: {}\n", hanging(note, RESULT_MESSAGE_INDENT));
    }
    if extent == Extent::EveryTest {
        out += &every_test(result);
    } else {
        if result.passed() > 0 {
            out += &(passed_line(result) + &remarks(result));
        }
        out += &failures(result);
    }
    for run in &result.unchecked {
        out += &unchecked_run(run);
    }
    if result.test_count == 0 && !result.unchecked.is_empty() {
        return format!(
            "{out}{}   No input has an answer, so nothing was judged.\n",
            inconclusive()
        );
    }
    out += &overall_message(result);
    if let Some(line) = groups_line(result) {
        out += &line;
    }
    out += &conclusion(result);
    if let Some(command) = next {
        out += &format!("  Next: {}", name(command));
    }
    out + "\n"
}

fn heading(result: &SubmissionResult) -> String {
    let mut facts = Vec::new();
    if !result.language.is_empty() {
        facts.push(name(&result.language));
    }
    if let Some(encoding) = &result.encoding {
        facts.push(format!("read as {}", name(encoding)));
    }
    facts.push(Time(Duration::from_millis(result.time_limit_ms)).to_string());
    facts.push(wording::memory(result.memory_limit_kib));
    format!(
        "{}  {}  {}\n",
        bold(name(&result.problem)),
        bold(name(&result.submission)),
        dim(format!("({})", facts.join(", ")))
    )
}

/// One line for all the tests that passed.
fn passed_line(result: &SubmissionResult) -> String {
    let passed: Vec<&TestResult> = result
        .tests
        .iter()
        .filter(|test| test.verdict.is_accepted())
        .collect();
    let summary = format!("{} passed", count(passed.len(), "test"));
    let mut line = format!("  {} {summary:<36} ", tick(true));
    if let Some(figures) = figures(&passed) {
        line += &dim(figures);
    }
    line + "\n"
}

/// The most time and memory that any of the tests took. None if all of their figures are withheld.
fn figures(tests: &[&TestResult]) -> Option<String> {
    let usages = || tests.iter().filter_map(|test| test.usage);
    let slowest = usages().map(|usage| usage.cpu_ms).max()?;
    let peak = usages().map(|usage| usage.memory_kib).max()?;
    let mut figures = format!(
        "slowest {}, {}",
        wording::seconds(slowest),
        wording::memory(peak)
    );
    let reruns = tests.iter().filter(|test| test.rerun).count();
    if reruns > 0 {
        figures += &format!(", {reruns} run again alone");
    }
    Some(figures)
}

/// What an interactor or a checker has said of the first tests that passed.
fn remarks(result: &SubmissionResult) -> String {
    let passed = result
        .tests
        .iter()
        .filter(|test| test.verdict.is_accepted());
    let mut remarks = passed.filter_map(|test| Some((&test.name, test.message.as_ref()?)));
    let mut out = String::new();
    for (test, remark) in remarks.by_ref().take(REMARKS_SHOWN) {
        let line = format!("{}: {}", name(test), name(wording::first_line(remark)));
        out += &format!("    {}\n", dim(line));
    }
    if remarks.next().is_some() {
        out += &format!("    {}\n", dim("… -v shows what was said of every test"));
    }
    out
}

fn every_test(result: &SubmissionResult) -> String {
    let mut out = String::new();
    for test in &result.tests {
        out += &test_line(test);
        out.extend(test.evidence.as_deref().map(evidence));
    }
    out
}

pub fn test_line(test: &TestResult) -> String {
    if test.verdict.is_accepted() {
        success(test)
    } else {
        failure(test)
    }
}

fn unchecked_run(run: &UncheckedRun) -> String {
    let mark = run.fault.map_or_else(|| "   ".to_owned(), verdict);
    let remark = match &run.message {
        Some(message) => hanging(message, TEST_MESSAGE_INDENT),
        None if run.evidence.output.is_empty() => "printed nothing".to_owned(),
        None => dim(wording::usage(run.usage)),
    };
    format!(
        "  {} {mark} {}  {remark}  {}\n{}",
        inconclusive(),
        name(&run.name),
        dim("(no answer, so not counted)"),
        evidence(&run.evidence)
    )
}

fn success(test: &TestResult) -> String {
    let mut line = format!(
        "  {} {} {}",
        tick(true),
        verdict(test.verdict),
        name(&test.name)
    );
    if let Some(usage) = test.usage {
        line += &dim(format!("  {}", wording::usage(usage)));
    }
    if let Some(remark) = &test.message {
        line += &format!("  {}", hanging(remark, TEST_MESSAGE_INDENT));
    }
    line + "\n"
}

fn failures(result: &SubmissionResult) -> String {
    let mut out = String::new();
    for (index, test) in result.failures().enumerate() {
        out += &failure(test);
        if let Some(excerpts) = &test.evidence
            && index < FAILURES_IN_FULL
        {
            out += &evidence(excerpts);
        }
    }
    out
}

fn overall_message(result: &SubmissionResult) -> String {
    // A test with a JE has already given the cause that the result's message repeats.
    let is_explained = result
        .failures()
        .any(|test| test.verdict == Verdict::JudgeError);
    let Some(message) = result.message.as_ref().filter(|_| !is_explained) else {
        return String::new();
    };
    let message = hanging(message, RESULT_MESSAGE_INDENT);
    format!("  {} {} {message}\n", tick(false), verdict(result.verdict))
}

/// The score of each group that is worth any. None unless some points were lost.
fn groups_line(result: &SubmissionResult) -> Option<String> {
    let mut scores = Vec::new();
    for group in &result.groups {
        // A test that is a group of its own has been counted above if it passed.
        let is_a_passed_test = group.verdict == Some(Verdict::Accepted)
            && result.tests.iter().any(|test| test.name == group.name);
        if group.max_score > 0.0 && !is_a_passed_test {
            let score = wording::score(group.score, group.max_score);
            scores.push(format!("{} {score}", name(&group.name)));
        }
    }
    if scores.is_empty() || result.score >= result.max_score {
        return None;
    }
    let list = dim(format!("groups: {}", scores.join(", ")));
    Some(format!("  {list}\n"))
}

fn conclusion(result: &SubmissionResult) -> String {
    let passed = wording::tests_passed(result);
    let mut sentence = format!("{} {passed} passed", verdict(result.verdict));
    let is_partial = result.score != 0.0 && result.score != result.max_score;
    if is_partial || !result.groups.is_empty() {
        sentence += &format!(", score {}", wording::score(result.score, result.max_score));
    }
    if !result.unchecked.is_empty() {
        sentence += &format!(
            "; {} with no answer",
            count(result.unchecked.len(), "input")
        );
    }
    sentence + "."
}
