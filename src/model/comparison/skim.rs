//! The comparer's fast path, which passes over what certainly matches without reading tokens.

use super::Spacing;
use super::stream::is_space;

/// This many bytes are compared at once.
const BLOCK: usize = 32;

/// A number of bytes from the start of each window.
#[derive(Clone, Copy, PartialEq)]
pub struct Skimmed {
    pub answer: usize,
    pub output: usize,
}

/// How much of both windows certainly matches, ending between two tokens.
pub fn skim(answer: &[u8], output: &[u8], spacing: Spacing) -> Skimmed {
    let any_spacing = spacing == Spacing::Tokens;
    let start = equal_blocks_up_to_gap(answer, output);
    let mut next = Skimmed {
        answer: start,
        output: start,
    };
    let mut matched = next;
    while let Some(&expected) = answer.get(next.answer)
        && let Some(&got) = output.get(next.output)
    {
        let answer_has_space = is_space(expected);
        let output_has_space = is_space(got);
        if expected == got || (any_spacing && answer_has_space && output_has_space) {
            next.answer += 1;
            next.output += 1;
            if answer_has_space {
                matched = next;
            }
        } else if any_spacing && matched == next && (answer_has_space || output_has_space) {
            // Both are between tokens, and one has the wider gap. Only that one moves.
            next.answer += usize::from(answer_has_space);
            next.output += usize::from(output_has_space);
            matched = next;
        } else {
            break;
        }
    }
    matched
}

/// The length of the equal blocks at the start, cut back to their last white space.
fn equal_blocks_up_to_gap(answer: &[u8], output: &[u8]) -> usize {
    let (answer_blocks, _) = answer.as_chunks::<BLOCK>();
    let (output_blocks, _) = output.as_chunks::<BLOCK>();
    let pairs = answer_blocks.iter().zip(output_blocks);
    let equal_blocks = pairs.take_while(|(expected, got)| expected == got).count();
    let equal_bytes = &answer[..BLOCK * equal_blocks];
    match equal_bytes.iter().rposition(|&byte| is_space(byte)) {
        Some(last_space) => last_space + 1,
        None => 0,
    }
}
