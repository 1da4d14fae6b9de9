//! The plain sentences that several formats share. Each format escapes them in its own way.

use std::time::Duration;

use crate::model::compiler_messages;
use crate::model::finding::{Finding, Severity};
use crate::model::results::{
    Course, Excerpt, GroupResult, Mistake, State, Student, SubmissionResult, TestResult, Usage,
};
use crate::model::verdict::Verdict;
use crate::support::quantities::Size;
use crate::support::text::{self, count, number};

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

pub fn seconds(millis: u64) -> String {
    text::seconds(Duration::from_millis(millis))
}

pub fn memory(kib: u64) -> String {
    Size(kib * 1024).to_string()
}

/// The time and the memory of one run.
pub fn usage(used: Usage) -> String {
    format!("{}, {}", seconds(used.cpu_ms), memory(used.memory_kib))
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

fn verdict_with_meaning(verdict: Verdict) -> String {
    format!("{verdict} ({})", verdict.meaning())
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
    } else if let Some(line) = line_of_message(result) {
        line.to_owned()
    } else if let Some(test) = result.failures().next() {
        let message = test.message.as_deref().unwrap_or(test.verdict.meaning());
        format!("{}: {message}", test.name)
    } else {
        return String::new();
    };
    shortened(first_line(&text), LONGEST_CAUSE)
}

/// The one that says most.
pub fn line_of_message(result: &SubmissionResult) -> Option<&str> {
    let message = result.message.as_deref()?;
    Some(match result.verdict {
        Verdict::JudgeError => first_line(message),
        _ => compiler_messages::first_error(message),
    })
}

/// How a student's grade came from that of the tests, if anything else bears on it.
pub fn grade_change(student: &Student) -> Option<String> {
    let change = student.change.as_deref()?;
    let mut steps = vec![match change.before {
        Some(before) => format!("{} from the tests", number(before)),
        None => "no grade from the tests".to_owned(),
    }];
    if let Some(date) = change.extended_until {
        steps.push(format!("extension until {}", date.for_people()));
    }
    let mut lateness = Vec::new();
    if let Some(time) = student.time_of_submission() {
        lateness.push(format!("sent {}", time.for_people()));
    }
    if change.days_late > 0 {
        lateness.push(format!("{} late", count(change.days_late as usize, "day")));
    }
    if change.penalty > 0.0 {
        lateness.push(format!("which costs {}", number(change.penalty)));
    }
    if !lateness.is_empty() {
        steps.push(lateness.join(", "));
    }

    let adjustment = student.adjustment.as_deref().cloned().unwrap_or_default();
    match adjustment.points {
        Some(points) if points < 0.0 => steps.push(format!("{} taken off", number(-points))),
        Some(points) => steps.push(format!("{} added", number(points))),
        None => {}
    }
    if let Some(grade) = adjustment.grade {
        steps.push(format!("set to {} by the staff", number(grade)));
    }
    steps.extend(adjustment.note);
    Some(steps.join("; "))
}

/// Such as `fails test secret/3` or `fails 4 tests`. It is empty for a compile error.
pub fn failed_tests(mistake: &Mistake) -> String {
    match &mistake.tests[..] {
        [] => String::new(),
        [only] => format!("fails test {only}"),
        several => format!("fails {} tests", several.len()),
    }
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
    if let Some(used) = test.usage {
        text += &format!(", {}", usage(used));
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
    finding.file.is_some().then(|| finding.place())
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
