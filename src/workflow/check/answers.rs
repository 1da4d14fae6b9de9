//! Finds what makes a test judge otherwise than it seems to.

use std::path::Path;

use super::file_of;
use crate::execute::Plan;
use crate::execute::Test;
use crate::model::content::Content;
use crate::model::finding::{Code, Finding};
use crate::model::invocation::Channel;
use crate::package::DeclaredTest;
use crate::package::ExpectedExit;
use crate::support::error::Result;

/// A soft hyphen, a zero-width space, two marks of direction, a word joiner and a stray BOM.
const ZERO_WIDTH: [char; 6] = [
    '\u{ad}', '\u{200b}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}',
];
const NO_BREAK_SPACE: char = '\u{a0}';

/// Text that was pasted from a page often has characters that show as a space, or not at all.
pub fn unseen_character(path: &Path, content: &[u8]) -> Option<Finding> {
    let text = str::from_utf8(content).ok()?;
    let (offset, character) = text
        .char_indices()
        .find(|(_, character)| is_unseen(*character))?;
    let kind = match character {
        NO_BREAK_SPACE => "a no-break space",
        _ if character.is_whitespace() => "an unusual space",
        _ => "an invisible character",
    };
    let message = format!("the file holds {kind} (U+{:04X})", u32::from(character));
    let help = "it is compared like a letter; unless it is meant, type a plain space or remove it";
    let finding = Finding::new(Code::OddEncoding, path, message).with_help(help);
    Some(finding.at(content, line_at(content, offset), None))
}

fn is_unseen(character: char) -> bool {
    !character.is_ascii() && (character.is_whitespace() || ZERO_WIDTH.contains(&character))
}

/// A matcher that searches the output lets nearly anything pass if it has nothing to look for.
pub fn lax_comparison(
    plan: &Plan,
    test: &DeclaredTest,
    answer: &Content,
) -> Result<Option<Finding>> {
    let matcher = plan.comparison(&test.rules).matcher;
    if !is_compared(plan) || matcher.is_whole() || !matcher.finds_nothing_in(&answer.bytes()?) {
        return Ok(None);
    }
    let message = format!(
        "the answer of `{}` gives `{}` nothing to look for, so wrong outputs pass",
        test.name,
        matcher.name()
    );
    let file = test.answer.as_deref().unwrap_or(file_of(test, plan));
    let finding = Finding::new(Code::LaxComparison, file, message);
    Ok(Some(
        finding.with_help("compare in another way, or change the test"),
    ))
}

/// That is often because the test has not given it a file that it needs.
pub fn silent_reference(test: &Test) -> Option<Finding> {
    let scenario = test.scenario.as_ref()?;
    let is_left_to_reference = scenario.outputs.get(&Channel::Stdout)?.text.is_none();
    let checks_more = scenario.outputs.len() > 1 || scenario.exit != ExpectedExit::Zero;
    if !is_left_to_reference || checks_more || scenario.memory_check || test.answer.size() > 0 {
        return None;
    }
    let message = format!(
        "the reference prints nothing on `{}`, so a program that does nothing passes it",
        test.name
    );
    let finding = Finding::in_place(Code::LaxComparison, &scenario.place, message);
    Some(finding.with_help("see that it has its `files`, or write stdout = \"\" if that is meant"))
}

fn is_compared(plan: &Plan) -> bool {
    plan.checkers().is_empty() && plan.package.protocol.is_batch()
}

/// A tolerance that is meant for real numbers also covers a count or an index beside them.
pub fn lax_tolerance(
    plan: &Plan,
    test: &DeclaredTest,
    answer: &Content,
) -> Result<Option<Finding>> {
    let comparison = plan.comparison(&test.rules);
    if !is_compared(plan) || comparison.absolute.or(comparison.relative).is_none() {
        return Ok(None);
    }
    let content = answer.bytes()?;
    let Some((line, right)) = largest_integer(&content) else {
        return Ok(None);
    };
    let wrong = right.saturating_add(1);
    let file = test.answer.as_deref().unwrap_or(file_of(test, plan));
    if !comparison.same_token(right.to_string().as_bytes(), wrong.to_string().as_bytes()) {
        return Ok(None);
    }
    let message = format!(
        "on the test `{}`, the tolerance lets {wrong} pass for the integer {right}",
        test.name
    );
    let help = format!(
        "lower the tolerance or use a checker; if it is a real number, write it as {right}.0"
    );
    let mut finding = Finding::new(Code::LaxTolerance, file, message).with_help(help);
    if test.answer.is_some() {
        finding = finding.at(&content, line, None);
    }
    Ok(Some(finding))
}

/// The one that a tolerance covers most widely, with its line.
fn largest_integer(content: &[u8]) -> Option<(usize, i128)> {
    let mut largest: Option<(usize, i128)> = None;
    for (line, text) in (1..).zip(content.split(|&byte| byte == b'\n')) {
        for integer in text.split(u8::is_ascii_whitespace).filter_map(integer_in) {
            if largest.is_none_or(|(_, other)| integer.unsigned_abs() > other.unsigned_abs()) {
                largest = Some((line, integer));
            }
        }
    }
    largest
}

fn integer_in(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}

fn line_at(content: &[u8], offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &content[..offset]).count()
}
