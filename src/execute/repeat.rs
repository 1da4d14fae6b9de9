//! Shows what a person needs to repeat a failed run.

use std::io::BufRead;

use super::suite;
use super::test::Test;
use crate::build::Program;
use crate::model::content::Content;
use crate::model::results::Evidence;
use crate::support::text::{self, CUT_MARK};

const INPUT_BYTES: u64 = 8192;
pub const INPUT_LINES: usize = 12;
/// Such as the number of queries, and an array that they ask about.
const MOST_HEADER_LINES: usize = 3;
const MOST_FILES_NAMED: usize = 12;
const MOST_FILES_QUOTED: usize = 3;
const FILE_LINES: usize = 4;
pub const LINE_WIDTH: usize = 72;
const COMMAND_LINES: usize = 6;
const COMMAND_WIDTH: usize = 400;

/// Adds the input, and the command and the files if the test has any.
pub fn with_what_repeats(evidence: Evidence, program: &Program, test: &Test) -> Evidence {
    let start = test.input().start(INPUT_BYTES).unwrap_or_default();
    let input = text::excerpt(&start, INPUT_LINES, LINE_WIDTH);
    let path = test
        .input_path
        .as_ref()
        .filter(|_| input.contains(CUT_MARK));
    let mismatch = evidence.mismatch.as_ref();
    let near = mismatch
        .filter(|_| input.ends_with(CUT_MARK))
        .and_then(|mismatch| input_behind(mismatch.answer_line, test));
    let command = command_of(program, test).unwrap_or_default();
    Evidence {
        command: text::excerpt(command.as_bytes(), COMMAND_LINES, COMMAND_WIDTH),
        files: files_of(test, &command),
        input,
        near: near.unwrap_or_default(),
        path: path
            .map(|path| path.display().to_string())
            .unwrap_or_default(),
        ..evidence
    }
}

/// The lines of the input that a line of the answer is for. They are known only where the input ends
/// with the same number of lines for each line of the answer.
fn input_behind(answer_line: usize, test: &Test) -> Option<String> {
    if answer_line == 1 {
        return None;
    }
    let answers = lines_of(&test.answer)?.count();
    let inputs = lines_of(test.input())?.count();
    let lines_for_each = inputs.checked_div(answers)?;
    let header = inputs % answers;
    if lines_for_each == 0 || header > MOST_HEADER_LINES || answer_line > answers {
        return None;
    }
    let skipped = header + (answer_line - 1) * lines_for_each;
    if skipped + lines_for_each <= INPUT_LINES {
        return None;
    }
    let numbered = (1..).zip(lines_of(test.input())?).skip(skipped);
    let shown: Vec<String> = numbered
        .take(lines_for_each.min(INPUT_LINES))
        .map(|(number, line)| format!("line {number}: {}", text::quote(&line, LINE_WIDTH)))
        .collect();
    Some(shown.join("\n"))
}

fn lines_of(content: &Content) -> Option<impl Iterator<Item = Vec<u8>>> {
    let reader = content.reader().ok()?;
    Some(reader.split(b'\n').map_while(Result::ok))
}

fn command_of(program: &Program, test: &Test) -> Option<String> {
    if test.scenario.is_none() && test.invocation.arguments.is_empty() {
        return None;
    }
    let mut lines = Vec::new();
    lines.extend(test.setup.iter().map(|setup| program.show_command(setup)));
    let alone = suite::alone(test);
    lines.push(program.show_command(alone.as_ref().unwrap_or(&test.invocation)));
    Some(lines.join("\n"))
}

/// Those that the command names come first.
fn files_of(test: &Test, command: &str) -> String {
    let given = test.invocation.files.iter();
    let mut files: Vec<_> = given
        .filter_map(|(name, item)| Some((name, item.content()?)))
        .collect();
    files.sort_by_key(|(name, _)| !command.contains(name.as_str()));
    let mut lines = Vec::new();
    for (position, (name, content)) in files.iter().take(MOST_FILES_NAMED).enumerate() {
        lines.push(text::escape(name));
        if position < MOST_FILES_QUOTED && test.suite().is_none() {
            let start = content.start(INPUT_BYTES).unwrap_or_default();
            let excerpt = text::excerpt(&start, FILE_LINES, LINE_WIDTH);
            lines.extend(excerpt.lines().map(|line| format!("| {line}")));
        }
    }
    if files.len() > MOST_FILES_NAMED {
        lines.push(format!("and {} more", files.len() - MOST_FILES_NAMED));
    }
    lines.join("\n")
}
