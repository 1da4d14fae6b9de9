//! The plain sentences that several formats share. Each format escapes them in its own way.

use super::terminal::seconds;
use crate::model::finding::{Finding, Severity};
use crate::model::results::{Course, Excerpt, GroupResult, State, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::support::quantities::Size;
use crate::support::text::number;

const LONGEST_CAUSE: usize = 200;

/// Such as `7.5/10`.
pub fn score(earned: f64, most: f64) -> String {
    format!("{}/{}", number(earned), number(most))
}

/// Such as `3/12`, or `?/12` where only the score may be shown.
pub fn tests_passed(result: &SubmissionResult) -> String {
    let has_run = !matches!(result.verdict, Verdict::CompileError | Verdict::JudgeError);
    if has_run && result.tests.is_empty() && result.test_count > 0 {
        return format!("?/{}", result.test_count);
    }
    format!("{}/{}", result.passed(), result.test_count)
}

pub fn memory(kib: u64) -> String {
    Size(kib * 1024).to_string()
}

/// The assignment's name, and a warning if these are not all of its results.
pub fn title(course: &Course) -> String {
    let mut title = course.assignment.clone();
    if let Some(shard) = course.shard {
        title += &format!(", shard {}/{}", shard.index, shard.count);
    }
    if course.unfinished {
        title += " (unfinished)";
    }
    title
}

fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "accepted",
        Verdict::WrongAnswer => "wrong answer",
        Verdict::OutputLimit => "output limit exceeded",
        Verdict::TimeLimit => "time limit exceeded",
        Verdict::MemoryLimit => "memory limit exceeded",
        Verdict::RunTimeError => "run-time error",
        Verdict::CompileError => "compile error",
        Verdict::JudgeError => "judge error, not the submission's fault",
    }
}

fn verdict_with_meaning(verdict: Verdict) -> String {
    format!("{verdict} ({})", meaning(verdict))
}

/// The student if there is one, or else the submission.
pub fn author(result: &SubmissionResult) -> &str {
    result.student.as_deref().unwrap_or(&result.submission)
}

/// One line with none of the users' text in it.
pub fn headline(result: &SubmissionResult) -> String {
    let mut line = match result.state {
        State::Finished => verdict_with_meaning(result.verdict),
        State::Unfinished => "unfinished".into(),
    };
    if !result.tests.is_empty() {
        line += &format!(", {} tests passed", tests_passed(result));
    }
    if result.verdict != Verdict::JudgeError {
        line += &format!(", score {}", score(result.score, result.max_score));
    }
    line
}

/// Why a result is what it is, in one line. It is empty if there is nothing to say.
pub fn cause(result: &SubmissionResult) -> String {
    let text = if let Some(unmet) = &result.unmet {
        unmet.clone()
    } else if let Some(message) = &result.message {
        message.clone()
    } else if let Some(test) = result.failures().next() {
        let message = test.message.as_deref().unwrap_or(meaning(test.verdict));
        format!("{}: {message}", test.name)
    } else {
        return String::new();
    };
    shortened(first_line(&text), LONGEST_CAUSE)
}

/// What concerns the submission as a whole.
pub fn overview(result: &SubmissionResult) -> String {
    let mut lines = vec![headline(result)];
    if let Some(unmet) = &result.unmet {
        lines.push(unmet.clone());
    }
    lines.extend(result.notes.iter().map(|note| format!("note: {note}")));
    for group in &result.groups {
        if group.max_score > 0.0 {
            lines.push(group_line(group, result.state));
        }
    }
    if let Some(message) = &result.message {
        lines.push(message.clone());
    }
    lines.join("\n")
}

fn group_line(group: &GroupResult, state: State) -> String {
    let score = score(group.score, group.max_score);
    let mut line = format!("group {}: {score}", group.name);
    if let Some(verdict) = group.verdict
        && state == State::Finished
    {
        line += &format!(" {verdict}");
    }
    line
}

/// The overview, and the first `most_failures` failures in full.
pub fn result_in_full(result: &SubmissionResult, most_failures: usize) -> String {
    let mut text = overview(result);
    for test in result.failures().take(most_failures) {
        text += &format!("\n\n{}: {}", test.name, test_in_full(test));
    }
    let left_out = result.failures().count().saturating_sub(most_failures);
    if left_out > 0 {
        text += &format!("\n\n… and {left_out} more failed");
    }
    text
}

pub fn test_in_brief(test: &TestResult) -> String {
    let mut text = verdict_with_meaning(test.verdict);
    if let Some(usage) = test.usage {
        text += &format!(", {}, {}", seconds(usage.cpu_ms), memory(usage.memory_kib));
    }
    if let Some(message) = &test.message {
        text += &format!("\n{message}");
    }
    if let Some(hint) = &test.hint {
        text += &format!("\n{hint}");
    }
    text
}

pub fn test_in_full(test: &TestResult) -> String {
    let mut text = test_in_brief(test);
    let Some(evidence) = &test.evidence else {
        return text;
    };
    for (excerpt, part) in evidence.parts() {
        let heading = match excerpt {
            Excerpt::Diff => "diff (- expected, + printed)",
            other => other.label(),
        };
        let indented = part.replace('\n', "\n    ");
        text += &format!("\n{heading}:\n    {indented}");
    }
    text
}

/// `file:line`, or just the file. None if the file is withheld.
pub fn place(finding: &Finding) -> Option<String> {
    let file = finding.file.as_ref()?;
    match finding.line {
        Some(line) => Some(format!("{file}:{line}")),
        None => Some(file.clone()),
    }
}

pub fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

pub fn finding_in_full(finding: &Finding) -> String {
    let mut text = finding.message.clone();
    if let Some(excerpt) = &finding.excerpt {
        text += &format!("\n    {excerpt}");
    }
    if let Some(help) = &finding.help {
        text += &format!("\nhelp: {help}");
    }
    text
}

pub fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or(text)
}

/// At most `most` characters, and then a mark that there were more.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}… (cut)", &text[..end]),
        None => text.into(),
    }
}
