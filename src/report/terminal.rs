//! Results as people read them. The colours are ANSI codes, which the printer drops where unwanted.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};

use crate::model::results::{Evidence, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::support::quantities::{Size, Time};
use crate::support::text::{count, escape, number, printable, quote};

const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const FAILURES_IN_FULL: usize = 3;

fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn bold(text: impl Display) -> String {
    paint(Style::new().bold(), text)
}

pub fn dim(text: impl Display) -> String {
    paint(Style::new().dimmed(), text)
}

pub fn tick(is_good: bool) -> String {
    if is_good {
        paint(GREEN, '✓')
    } else {
        paint(RED, '✗')
    }
}

/// A user's text as one safe line.
pub fn name(text: &str) -> String {
    printable(&escape(text))
}

/// Three columns wide.
pub fn verdict(verdict: Verdict) -> String {
    let colour = match verdict {
        Verdict::Accepted => GREEN,
        Verdict::WrongAnswer | Verdict::RunTimeError | Verdict::CompileError => RED,
        Verdict::JudgeError => AnsiColor::Magenta.on_default(),
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => YELLOW,
    };
    paint(colour.bold(), format!("{verdict:3}"))
}

pub fn seconds(millis: u64) -> String {
    format!("{:.3} s", millis as f64 / 1000.0)
}

/// A user's text, with every line after the first moved in by `indent`.
pub fn hanging(text: &str, indent: usize) -> String {
    printable(text).replace('\n', &format!("\n{:indent$}", ""))
}

/// Labelled excerpts, each line ending in a newline.
pub fn evidence(evidence: &Evidence) -> String {
    let mut out = String::new();
    for (label, text) in evidence.parts() {
        for (index, line) in printable(text).split('\n').enumerate() {
            let line = match (label, line.get(..2)) {
                ("diff", Some("- ")) => paint(GREEN, line),
                ("diff", Some("+ ")) => paint(RED, line),
                ("hint", _) => paint(YELLOW, line),
                _ => line.into(),
            };
            let _ = writeln!(
                out,
                "    {} {line}",
                dim(format!("{:9}", if index == 0 { label } else { "" }))
            );
        }
    }
    out
}

pub fn failure(test: &TestResult) -> String {
    let message = hanging(test.message.as_deref().unwrap_or_default(), 6);
    let rerun = if test.rerun {
        dim("  (run again alone)")
    } else {
        String::new()
    };
    format!(
        "  {} {} {}  {message}{rerun}\n",
        tick(false),
        verdict(test.verdict),
        name(&test.name)
    )
}

/// Everything about one submission. `next` is a command worth trying if it failed.
pub fn in_full(result: &SubmissionResult, next: Option<&str>) -> String {
    let limits = format!(
        "{}, {}",
        Time(std::time::Duration::from_millis(result.time_limit_ms)),
        Size(result.memory_limit_kib * 1024)
    );
    let language = if result.language.is_empty() {
        String::new()
    } else {
        format!("{}, ", name(&result.language))
    };
    let mut out = format!(
        "{}  {}  {}\n",
        bold(name(&result.problem)),
        bold(name(&result.submission)),
        dim(format!("({language}{limits})"))
    );
    let passed = || {
        result
            .tests
            .iter()
            .filter(|test| test.verdict.is_accepted())
    };
    if let Some((slowest, peak)) = passed().map(|test| test.cpu_ms()).max().zip(
        passed()
            .map(|test| test.usage.unwrap_or_default().memory_kib)
            .max(),
    ) {
        let reruns = Some(passed().filter(|test| test.rerun).count()).filter(|&reruns| reruns > 0);
        let reruns = reruns.map_or(String::new(), |reruns| {
            format!(", {reruns} run again alone")
        });
        // Nothing runs in no memory, so then the figures have been withheld.
        let figures = if peak == 0 {
            String::new()
        } else {
            dim(format!(
                "slowest {}, {}{reruns}",
                seconds(slowest),
                Size(peak * 1024)
            ))
        };
        let _ = writeln!(
            out,
            "  {} {:<36} {figures}",
            tick(true),
            count(result.passed(), "test") + " passed"
        );
    }
    for (index, test) in result.failures().enumerate() {
        out += &failure(test);
        if let Some(found) = test.evidence.as_ref().filter(|_| index < FAILURES_IN_FULL) {
            out += &evidence(found);
        }
    }
    if let Some(message) = result.message.as_ref().filter(|_| {
        result
            .failures()
            .all(|test| test.verdict != Verdict::JudgeError)
    }) {
        let _ = writeln!(
            out,
            "  {} {} {}",
            tick(false),
            verdict(result.verdict),
            hanging(message, 8)
        );
    }
    let groups = result
        .groups
        .iter()
        .filter(|group| group.max_score > 0.0 && result.score < result.max_score);
    let groups: Vec<_> = groups
        .map(|group| {
            format!(
                "{} {}/{}",
                name(&group.name),
                number(group.score),
                number(group.max_score)
            )
        })
        .collect();
    if !groups.is_empty() {
        let _ = writeln!(out, "  {}", dim(format!("groups: {}", groups.join(", "))));
    }
    let _ = write!(
        out,
        "{} {}/{} passed",
        verdict(result.verdict),
        result.passed(),
        result.test_count
    );
    if !result.groups.is_empty() || (result.score != 0.0 && result.score != result.max_score) {
        let _ = write!(
            out,
            ", score {}/{}",
            number(result.score),
            number(result.max_score)
        );
    }
    out + "."
        + &next.map_or(String::new(), |command| {
            format!("  Next: {}", name(command))
        })
        + "\n"
}

/// One line of a table of submissions whose names take `width` columns.
pub fn row(result: &SubmissionResult, width: usize) -> String {
    let first_failure = result
        .failures()
        .find(|test| test.verdict == result.verdict)
        .map(|test| {
            format!(
                "{}: {}",
                test.name,
                test.message.as_deref().unwrap_or_default()
            )
        });
    let first_line = |text: &str| {
        quote(text.lines().next().unwrap_or_default().as_bytes(), 64).replace(" (cut)", "")
    };
    let note = match &result.unmet {
        Some(unmet) => paint(RED, name(unmet)),
        None => dim(name(&first_line(
            &first_failure.or(result.message.clone()).unwrap_or_default(),
        ))),
    };
    let (tests, memory) = (
        format!("{}/{}", result.passed(), result.test_count),
        Size(result.peak_kib() * 1024).to_string(),
    );
    let figures = format!(
        "{tests:>7} {:>6} {:>9} {memory:>10}",
        number(result.score),
        seconds(result.slowest_ms())
    );
    format!(
        "  {} {} {:width$} {figures}  {note}\n",
        tick(result.is_as_expected()),
        verdict(result.verdict),
        name(&result.submission)
    )
}

pub fn table_head(width: usize) -> String {
    dim(format!(
        "        {:width$} {:>7} {:>6} {:>9} {:>10}  first failure",
        "submission", "passed", "score", "slowest", "memory"
    )) + "\n"
}

pub fn skipped_row(submission: &str, reason: &str, width: usize) -> String {
    dim(format!(
        "  - {:3} {:width$} skipped: {}",
        "",
        name(submission),
        name(reason)
    )) + "\n"
}
