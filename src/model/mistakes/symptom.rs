//! What a failed test shows of the mistake behind it.

use super::noise;
use crate::model::comparison::PROMPT_HINT;
use crate::model::results::{Evidence, TestResult};
use crate::model::verdict::Verdict;

/// The name of a fault follows one of these on its line of a crash report.
const BEFORE_A_FAULT: [&str; 5] = [
    "runtime error: ",
    "AddressSanitizer: ",
    "Exception in thread \"main\" ",
    "panic: ",
    "what(): ",
];

/// The failures of two programs on one test count as the same if these are equal.
pub fn symptom(test: &TestResult) -> String {
    let message = test.message.as_deref().unwrap_or_default();
    let Some(evidence) = test.evidence.as_deref() else {
        // Only a submission's first failures keep their evidence, and those have decided.
        return String::new();
    };
    match test.verdict {
        Verdict::WrongAnswer if has_only_a_prompt_too_many(evidence) => PROMPT_HINT.to_owned(),
        Verdict::WrongAnswer => wrong_output(message, evidence),
        Verdict::RunTimeError => noise::without_particulars(&crash(message, evidence)),
        _ => String::new(),
    }
}

/// One line for people.
pub fn describe(test: &TestResult) -> String {
    let message = test.message.as_deref().unwrap_or_default();
    let first_line = message.lines().next().unwrap_or(test.verdict.meaning());
    let no_evidence = Evidence::default();
    let evidence = test.evidence.as_deref().unwrap_or(&no_evidence);
    match test.verdict {
        Verdict::WrongAnswer if has_only_a_prompt_too_many(evidence) => PROMPT_HINT.to_owned(),
        Verdict::WrongAnswer => {
            let expected = lines_marked('-', evidence).next();
            match (lines_marked('+', evidence).next(), expected) {
                (Some(printed), Some(expected)) if !printed.is_empty() => {
                    format!("prints `{printed}` in place of `{expected}`")
                }
                (None, Some(_)) if is_only_expected(evidence) => "prints nothing".to_owned(),
                _ => noise::without_places(first_line),
            }
        }
        Verdict::RunTimeError => noise::without_places(&crash(first_line, evidence)),
        other => other.meaning().to_owned(),
    }
}

/// Every student words a prompt differently.
fn has_only_a_prompt_too_many(evidence: &Evidence) -> bool {
    evidence.hint.starts_with(PROMPT_HINT)
}

fn is_only_expected(evidence: &Evidence) -> bool {
    evidence.diff.lines().all(|line| line.starts_with('-'))
}

/// Those of the diff that only the answer has (`-`), or only the output (`+`).
fn lines_marked(sign: char, evidence: &Evidence) -> impl Iterator<Item = &str> {
    let lines = evidence.diff.lines();
    lines.filter_map(move |line| Some(line.strip_prefix(sign)?.trim()))
}

fn wrong_output(message: &str, evidence: &Evidence) -> String {
    let expected = Vec::from_iter(lines_marked('-', evidence)).join("\n");
    let mut printed = Vec::from_iter(lines_marked('+', evidence));
    // The diff cuts a long line, perhaps before the token that the message quotes.
    let is_whole = !printed.is_empty() && printed.iter().all(|line| !line.contains('…'));
    if !is_whole {
        printed.push(message);
    }
    // Under a command, `output` may be a framework's account, with the student's own lines in it.
    if evidence.diff.is_empty() && evidence.command.is_empty() {
        printed.push(&evidence.output);
    }
    let printed = noise::without_places(&printed.join("\n"));
    let answers = format!("{expected}\n{}", evidence.answer);
    let printed = noise::without_garbage(&printed, &answers, &evidence.input);
    let tokens = Vec::from_iter(printed.split_whitespace());
    format!("{expected}\n{}", tokens.join(" "))
}

/// The fault that standard error names, or else how the run ended.
fn crash(message: &str, evidence: &Evidence) -> String {
    let lines: Vec<&str> = evidence.stderr.lines().map(str::trim).collect();
    for (index, line) in lines.iter().enumerate() {
        if let Some(fault) = BEFORE_A_FAULT
            .iter()
            .find_map(|sign| line.split(sign).nth(1))
        {
            // An address follows, as in "heap-buffer-overflow on address 0x6020".
            return fault
                .split(" on ")
                .next()
                .unwrap_or(fault)
                .trim()
                .to_owned();
        }
        // Rust names the place first, and the fault on the next line.
        if line.contains(" panicked at ")
            && let Some(fault) = lines.get(index + 1)
        {
            return fault.to_string();
        }
    }
    let exception = lines.into_iter().rfind(|line| names_an_exception(line));
    exception.unwrap_or(message).to_owned()
}

/// As Python and JavaScript do: `IndexError: list index out of range`.
fn names_an_exception(line: &str) -> bool {
    let name = line.split(':').next().unwrap_or_default();
    !name.contains(' ') && (name.ends_with("Error") || name.ends_with("Exception"))
}
