//! Tells whether an output holds the answer, and fails only by what it adds: a prompt, a label, or
//! the answer once more.

use std::collections::HashSet;
use std::io::{self, BufRead};

use super::partial::tokens;
use super::{Comparison, Matcher, read_all};

pub const PROMPT_HINT: &str = "the answer is there, but with a prompt or label";

/// A program that talks to its user prints less than this.
const LARGEST_OUTPUT: u64 = 64 * 1024;
/// The strictest first.
const TOLERANT_MATCHERS: [Matcher; 3] = [Matcher::Ending, Matcher::Numbers, Matcher::Contains];

/// For a prompt, the hint names the setting under which the output would pass.
pub fn hint(
    comparison: Comparison,
    answer: impl BufRead,
    output: impl BufRead,
) -> io::Result<Option<String>> {
    let answer = read_all(answer.take(LARGEST_OUTPUT))?;
    let output = read_all(output.take(LARGEST_OUTPUT))?;
    let is_cut = answer.len().max(output.len()) as u64 == LARGEST_OUTPUT;
    if let Some(times) = repetitions(&answer, &output).filter(|_| !is_cut) {
        return Ok(Some(format!(
            "the right answer is printed {times} times; print it once, after any loop"
        )));
    }
    if is_cut || !has_words_of_its_own(&output, &answer) {
        return Ok(None);
    }
    for matcher in TOLERANT_MATCHERS {
        let tolerant = Comparison {
            matcher,
            ..comparison
        };
        // `numbers` would also forgive a wrong word in the answer.
        let would_hide_a_fault = matcher.finds_nothing_in(&answer)
            || (matcher == Matcher::Numbers && has_letters(&answer));
        if !would_hide_a_fault && tolerant.partial_mismatch(&answer, &output)?.is_none() {
            let name = matcher.name();
            return Ok(Some(format!(
                "{PROMPT_HINT}; print only the answer, or allow that with \
                 compare = \"{name}\" (--compare {name})"
            )));
        }
    }
    Ok(None)
}

/// How often the output has the answer, if it has nothing else and that more than once.
fn repetitions(answer: &[u8], output: &[u8]) -> Option<usize> {
    let answer: Vec<&[u8]> = tokens(answer).collect();
    let output: Vec<&[u8]> = tokens(output).collect();
    let times = output.len().checked_div(answer.len())?;
    (times > 1 && output == answer.repeat(times)).then_some(times)
}

/// An answer that is printed twice, or that comes with more numbers, has no prompt. Nor has `NO YES`
/// where `YES` is expected.
fn has_words_of_its_own(output: &[u8], answer: &[u8]) -> bool {
    let expected: HashSet<&[u8]> = tokens(answer).collect();
    let mut extra: HashSet<&[u8]> = tokens(output).collect();
    extra.retain(|token| !expected.contains(token));
    let asks = |token: &&[u8]| token.iter().any(|byte| b":?>=".contains(byte));
    let words = extra.iter().filter(|token| has_letters(token)).count();
    let fewest_words = if has_letters(answer) { 2 } else { 1 };
    extra.iter().any(asks) || words >= fewest_words
}

fn has_letters(text: &[u8]) -> bool {
    String::from_utf8_lossy(text).contains(char::is_alphabetic)
}
