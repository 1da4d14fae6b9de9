//! Shows what a person needs to repeat a failed run.

use super::suite;
use super::test::Test;
use crate::build::Program;
use crate::model::results::Evidence;
use crate::support::text;

const INPUT_BYTES: u64 = 8192;
const INPUT_LINES: usize = 12;
const MOST_FILES_NAMED: usize = 12;
const MOST_FILES_QUOTED: usize = 3;
const FILE_LINES: usize = 4;
const LINE_WIDTH: usize = 72;
const COMMAND_LINES: usize = 6;
const COMMAND_WIDTH: usize = 400;

/// Adds the input, and the command and the files if the test has any.
pub fn with_what_repeats(evidence: Evidence, program: &Program, test: &Test) -> Evidence {
    let input = test.input().start(INPUT_BYTES).unwrap_or_default();
    let command = command_of(program, test).unwrap_or_default();
    Evidence {
        command: text::excerpt(command.as_bytes(), COMMAND_LINES, COMMAND_WIDTH),
        files: files_of(test, &command),
        input: text::excerpt(&input, INPUT_LINES, LINE_WIDTH),
        ..evidence
    }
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
