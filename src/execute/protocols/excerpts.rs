//! The few lines of an output or an answer that the evidence of a failed run shows.

use crate::execute::test::Test;
use crate::support::spool::Spool;
use crate::support::text;

const BYTES: u64 = 4096;
const LINES: usize = 6;
const WIDTH: usize = 72;

pub fn start_of_answer(test: &Test) -> String {
    let start = test.answer.start(BYTES).unwrap_or_default();
    text::excerpt(&start, LINES, WIDTH)
}

pub fn start_of_output(output: &Spool) -> String {
    text::excerpt(&output.start(BYTES), LINES, WIDTH)
}

/// It shows how far a run had come.
pub fn end_of_output(output: &Spool) -> String {
    text::tail(&output.end(BYTES), LINES)
}
