//! The matchers that look for the answer in an output which may hold other text too.

use std::io;

use fancy_regex::{Regex, RegexBuilder};
use memchr::memmem;

use super::explain::{self, Explanation, Mismatch, MismatchKind};
use super::numbers::{numbers_in, with_plain_signs};
use super::stream::is_space;
use super::{Case, Comparison, Matcher};
use crate::support::text::{self, with_unix_line_ends};

/// What is typed is not echoed, so a prompt that ends in one of these runs into the answer.
const PROMPT_ENDS: [&str; 5] = [":", "?", ">", "=", "："];
/// Bounds a search for a long answer in an output that nearly holds it everywhere.
const MOST_TOKENS_COMPARED: usize = 500_000_000;
const MOST_BACKTRACKING: usize = 100_000_000;

const PUNCTUATION_TOUCHES: &str =
    "the text is there, but punctuation is joined to it; a `regex` would allow that";
const LINES_SHOWN: usize = 6;
const LINE_WIDTH: usize = 72;
const BYTES_SHOWN: usize = 4096;

/// `^` and `$` match at each line. A final newline only ends the pattern's file, and so does not
/// count. The error is a sentence for people.
pub fn compile_regex(pattern: &[u8], case: Case) -> Result<Regex, String> {
    let pattern = text::decode(pattern.strip_suffix(b"\n").unwrap_or(pattern)).text;
    let flags = if case == Case::Counts { "m" } else { "mi" };
    RegexBuilder::new(&format!("(?{flags}){pattern}"))
        .backtrack_limit(MOST_BACKTRACKING)
        .build()
        .map_err(|cause| {
            // Without the flags, the positions in the message are the user's own.
            let cause = Regex::new(&pattern).err().unwrap_or(cause);
            format!("this is not a regular expression: {cause}")
        })
}

impl Comparison {
    pub(super) fn search(&self, answer: &[u8], output: &[u8]) -> io::Result<Option<Explanation>> {
        let Some(mismatch) = self.partial_mismatch(answer, output)? else {
            return Ok(None);
        };
        let ignoring_case = Self {
            case: Case::Ignored,
            ..*self
        };
        let is_only_case = ignoring_case.partial_mismatch(answer, output)?.is_none();
        let is_within_tokens = matches!(self.matcher, Matcher::Contains | Matcher::Ending)
            && is_followed_by_punctuation(answer.trim_ascii(), output);
        let hint = if is_only_case {
            Some(explain::CASE_DIFFERS)
        } else {
            is_within_tokens.then_some(PUNCTUATION_TOUCHES)
        };
        let shown_output = match self.matcher {
            Matcher::Ending => last_lines(output),
            _ => first_lines(output),
        };
        Ok(Some(Explanation {
            mismatch,
            hint: hint.map(String::from),
            diff: explain::diff(&first_lines(answer), &shown_output),
        }))
    }

    pub(super) fn partial_mismatch(
        &self,
        answer: &[u8],
        output: &[u8],
    ) -> io::Result<Option<Mismatch>> {
        let mismatch = match self.matcher {
            Matcher::Ending => self.mismatch_of_ending(answer, output),
            Matcher::Numbers => self.mismatch_of_numbers(answer, output),
            _ if self.is_found(answer, output)? => None,
            Matcher::Regex => Some(Mismatch::new(MismatchKind::NoMatch, answer, b"")),
            _ => Some(Mismatch::new(
                MismatchKind::Absent,
                answer.trim_ascii(),
                b"",
            )),
        };
        if mismatch.is_some() && tokens(output).next().is_none() {
            let nothing = Mismatch::new(MismatchKind::NoOutput, answer.trim_ascii(), b"");
            return Ok(Some(nothing));
        }
        Ok(mismatch)
    }

    fn mismatch_of_ending(&self, answer: &[u8], output: &[u8]) -> Option<Mismatch> {
        let wanted: Vec<&[u8]> = tokens(answer).collect();
        let mut last: Vec<&[u8]> = tokens(output).rev().take(wanted.len()).collect();
        last.reverse();
        if self.matching_tokens(&wanted, last.iter().copied()) == wanted.len() {
            return None;
        }
        let (wanted, last) = (wanted.join(&b' '), last.join(&b' '));
        Some(Mismatch::new(MismatchKind::Ending, &wanted, &last))
    }

    fn mismatch_of_numbers(&self, answer: &[u8], output: &[u8]) -> Option<Mismatch> {
        // With a tolerance of zero, 4.50 is 4.5.
        let by_value = Self {
            absolute: self.absolute.or(Some(0.0)),
            ..*self
        };
        let (answer, output) = (with_plain_signs(answer), with_plain_signs(output));
        let mut printed = numbers_in(&output);
        for (position, expected) in (1..).zip(numbers_in(&answer)) {
            let got = printed.next().unwrap_or_default();
            if !by_value.same_token(expected, got) {
                let kind = match got {
                    [] => MismatchKind::TooFewNumbers(position),
                    _ => MismatchKind::Number(position),
                };
                return Some(Mismatch::new(kind, expected, got));
            }
        }
        let extra = printed.next()?;
        Some(Mismatch::new(MismatchKind::TooManyNumbers, b"", extra))
    }

    fn is_found(&self, answer: &[u8], output: &[u8]) -> io::Result<bool> {
        if self.matcher == Matcher::Contains {
            return self.has_tokens_in_a_row(answer, output);
        }
        let output = with_unix_line_ends(output);
        if self.matcher == Matcher::Substring {
            return Ok(
                memmem::find(&self.case.folded(&output), &self.case.folded(answer)).is_some(),
            );
        }
        let regex = compile_regex(answer, self.case).map_err(io::Error::other)?;
        let output = String::from_utf8_lossy(&output);
        regex.is_match(output.as_ref()).map_err(io::Error::other)
    }

    fn has_tokens_in_a_row(&self, answer: &[u8], output: &[u8]) -> io::Result<bool> {
        let wanted: Vec<&[u8]> = tokens(answer).collect();
        let mut rest = tokens(output);
        let mut compared = 0;
        while compared < MOST_TOKENS_COMPARED {
            let matching = self.matching_tokens(&wanted, rest.clone());
            if matching == wanted.len() {
                return Ok(true);
            }
            if rest.next().is_none() {
                return Ok(false);
            }
            compared += matching;
        }
        Err(io::Error::other("the answer is too long for `contains`"))
    }

    /// How many of the `wanted` tokens come first among the `printed`.
    fn matching_tokens<'a>(
        &self,
        wanted: &[&[u8]],
        printed: impl Iterator<Item = &'a [u8]>,
    ) -> usize {
        let pairs = wanted.iter().zip(printed).enumerate();
        let matching = pairs.take_while(|(position, (expected, got))| {
            self.same_token(expected, got) || (*position == 0 && self.follows_prompt(expected, got))
        });
        matching.count()
    }

    /// As `4` does in `Change:4`. After a digit a colon is more likely part of a time or a ratio.
    fn follows_prompt(&self, expected: &[u8], token: &[u8]) -> bool {
        // A token of any length holds only so many prompts.
        const MOST_PROMPTS: usize = 16;
        PROMPT_ENDS.iter().any(|end| {
            memmem::rfind_iter(token, end)
                .take(MOST_PROMPTS)
                .any(|offset| {
                    let is_after_digit = token[..offset].last().is_some_and(u8::is_ascii_digit);
                    !is_after_digit && self.same_token(expected, &token[offset + end.len()..])
                })
        })
    }
}

/// As `prime` is in `7 is prime.`
fn is_followed_by_punctuation(answer: &[u8], output: &[u8]) -> bool {
    memmem::find_iter(output, answer).any(|offset| {
        let starts_a_token = output[..offset].last().is_none_or(|&byte| is_space(byte));
        let ends_in_a_mark = match output[offset + answer.len()..] {
            [mark] => mark.is_ascii_punctuation(),
            [mark, next, ..] => mark.is_ascii_punctuation() && is_space(next),
            [] => false,
        };
        starts_a_token && ends_in_a_mark
    })
}

pub(super) fn tokens(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    text.split(|&byte| is_space(byte))
        .filter(|token| !token.is_empty())
}

fn first_lines(text: &[u8]) -> Vec<String> {
    let start = &text[..text.len().min(BYTES_SHOWN)];
    let excerpt = text::excerpt(start, LINES_SHOWN, LINE_WIDTH);
    excerpt.lines().map(String::from).collect()
}

fn last_lines(text: &[u8]) -> Vec<String> {
    let end = &text[text.len().saturating_sub(BYTES_SHOWN)..];
    let excerpt = text::tail(end, LINES_SHOWN);
    excerpt.lines().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::comparison::Wording;

    fn complaint(comparison: Comparison, answer: &str, output: &str) -> Option<String> {
        let explanation = comparison.compare(|| Ok(answer.as_bytes()), || output.as_bytes());
        let mismatch = explanation.unwrap()?.mismatch;
        Some(mismatch.describe(Wording::FOR_SUBMISSION))
    }

    fn passes(matcher: Matcher, answer: &str, output: &str) -> bool {
        complaint(Comparison::by(matcher), answer, output).is_none()
    }

    #[test]
    fn an_ending_is_whole_tokens_or_follows_a_prompt() {
        for output in [
            "4",
            "Change owed: 4\n",
            "Change:4",
            "n? n?4",
            ">>>4",
            "找零：4",
        ] {
            assert!(passes(Matcher::Ending, "4\n", output), "{output}");
        }
        for output in ["", "14", "-4", "0.4", "1:4", "4 coins", "Change:14"] {
            assert!(!passes(Matcher::Ending, "4\n", output), "{output}");
        }
        assert!(!passes(Matcher::Ending, "1 2", "1 x:2"));
    }

    #[test]
    fn numbers_match_by_value_and_in_order() {
        assert!(passes(
            Matcher::Numbers,
            "4.5 -7",
            "It costs $4.50, so you have -07."
        ));
        let complaint =
            |output| complaint(Comparison::by(Matcher::Numbers), "1 2", output).unwrap();
        assert_eq!(complaint("2, 1"), "number 1: expected 1, got 2");
        assert_eq!(
            complaint("just 1"),
            "number 2: expected 2, but there are no more"
        );
        assert_eq!(complaint("1 2 3"), "expected no more numbers, got 3");
        assert!(!passes(
            Matcher::Numbers,
            "9007199254740993",
            "9007199254740992"
        ));
    }

    #[test]
    fn a_minus_counts_however_it_is_printed_and_a_colour_is_no_number() {
        for output in ["-$5", "\u{2212}5", "\x1b[31m-5\x1b[0m"] {
            assert!(passes(Matcher::Numbers, "-5", output), "{output}");
            assert!(!passes(Matcher::Numbers, "5", output), "{output}");
        }
    }

    #[test]
    fn punctuation_that_fails_an_output_is_named() {
        let hint = |output: &str| {
            let told = Comparison::by(Matcher::Contains).search(b"is 7", output.as_bytes());
            told.unwrap().unwrap().hint
        };
        assert_eq!(hint("it is 7.\n").as_deref(), Some(PUNCTUATION_TOUCHES));
        assert_eq!(hint("it is 7.5\n"), None);
    }

    #[test]
    fn a_regex_is_searched_for_line_by_line() {
        assert!(passes(Matcher::Regex, "^a+(?!b)$\n", "x\r\naa\r\n"));
        assert!(!passes(Matcher::Regex, "^a+$", "x aa\n"));
        assert!(compile_regex(b"a(", Case::Counts).is_err());
    }

    #[test]
    fn case_can_be_ignored_in_any_alphabet_under_every_matcher() {
        use Matcher::*;
        for matcher in [Tokens, Lines, Exact, Ending, Contains, Regex, Substring] {
            let with = |case| Comparison {
                case,
                ..Comparison::by(matcher)
            };
            assert_eq!(complaint(with(Case::Ignored), "Да É", "дА é"), None);
            assert!(complaint(with(Case::Counts), "Да É", "дА é").is_some());
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(4000))]

        #[test]
        fn ending_and_contains_agree_with_their_definitions(
            answer in "[a1 \n]{0,5}",
            output in "[a1 \n]{0,12}",
        ) {
            let wanted: Vec<&str> = answer.split_whitespace().collect();
            let printed: Vec<&str> = output.split_whitespace().collect();
            let is_held = (0..=printed.len()).any(|start| printed[start..].starts_with(&wanted));
            prop_assert_eq!(passes(Matcher::Contains, &answer, &output), is_held);
            prop_assert_eq!(passes(Matcher::Ending, &answer, &output), printed.ends_with(&wanted));
        }
    }
}
