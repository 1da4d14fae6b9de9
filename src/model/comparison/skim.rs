//! The comparer's fast path, which passes over what certainly matches without reading tokens.

use super::Matcher;
use super::stream::is_space;

/// This many bytes are compared at once.
const BLOCK: usize = size_of::<u128>();

/// A number of bytes from the start of each window.
#[derive(Default)]
pub struct Skimmed {
    pub answer: usize,
    pub output: usize,
}

/// How much of both windows certainly matches. They start between two tokens, and so does the rest.
pub fn skim(answer: &[u8], output: &[u8], matcher: Matcher) -> Skimmed {
    let any_spacing = matcher.allows_any_spacing();
    let mut matched = Skimmed::default();
    loop {
        let expected = &answer[matched.answer..];
        let got = &output[matched.output..];
        let equal = length_of_equal_start(expected, got);
        let answer_has_space = expected.get(equal).is_some_and(|&byte| is_space(byte));
        let output_has_space = got.get(equal).is_some_and(|&byte| is_space(byte));
        if any_spacing && answer_has_space && output_has_space {
            matched.advance_both(equal + 1);
            continue;
        }

        let whole_tokens = length_up_to_last_gap(&expected[..equal]);
        matched.advance_both(whole_tokens);
        // If both are between tokens, the one with the wider gap may move alone.
        if !any_spacing || whole_tokens < equal {
            return matched;
        } else if answer_has_space {
            matched.answer += 1;
        } else if output_has_space {
            matched.output += 1;
        } else {
            return matched;
        }
    }
}

impl Skimmed {
    fn advance_both(&mut self, length: usize) {
        self.answer += length;
        self.output += length;
    }
}

fn length_of_equal_start(answer: &[u8], output: &[u8]) -> usize {
    let (answer_blocks, _) = answer.as_chunks::<BLOCK>();
    let (output_blocks, _) = output.as_chunks::<BLOCK>();
    let mut length = 0;
    for (expected, got) in answer_blocks.iter().zip(output_blocks) {
        let differing_bits = u128::from_le_bytes(*expected) ^ u128::from_le_bytes(*got);
        if differing_bits != 0 {
            return length + (differing_bits.trailing_zeros() / u8::BITS) as usize;
        }
        length += BLOCK;
    }
    let rest = answer[length..].iter().zip(&output[length..]);
    length + rest.take_while(|(expected, got)| expected == got).count()
}

fn length_up_to_last_gap(bytes: &[u8]) -> usize {
    match bytes.iter().rposition(|&byte| is_space(byte)) {
        Some(last_space) => last_space + 1,
        None => 0,
    }
}
