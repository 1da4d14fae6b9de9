//! Compares the whole of an output with the answer, in constant memory.

use std::io::{self, BufRead};

use super::skim::skim;
use super::stream::{Stream, is_space};
use super::{Comparison, Matcher};

/// A longer token is compared piece by piece, as text.
const LONGEST_TOKEN: usize = 1 << 16;

/// How far into each stream the first difference lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Difference {
    pub answer_offset: u64,
    pub output_offset: u64,
}

/// What the next token of each stream shows.
enum NextTokens {
    Same,
    Different,
    /// Both streams have ended.
    Absent,
}

impl Comparison {
    /// Skims what certainly matches, then looks closely at one gap and one token, and so on.
    pub(super) fn first_difference(
        &self,
        answer: impl BufRead,
        output: impl BufRead,
    ) -> io::Result<Option<Difference>> {
        let mut answer = Stream::new(answer);
        let mut output = Stream::new(output);
        loop {
            let skimmed = skim(answer.window()?, output.window()?, self.matcher);
            answer.advance(skimmed.answer);
            output.advance(skimmed.output);

            let gaps_match = self.pass_gaps(&mut answer, &mut output)?;
            let here = Difference {
                answer_offset: answer.offset(),
                output_offset: output.offset(),
            };
            if !gaps_match {
                // White space may differ only at the very end of both.
                let both_end = answer.only_space_remains()? && output.only_space_remains()?;
                if both_end && self.matcher != Matcher::Exact {
                    return Ok(None);
                }
                return Ok(Some(here));
            }
            match self.pass_tokens(&mut answer, &mut output)? {
                NextTokens::Same => {}
                NextTokens::Different => return Ok(Some(here)),
                NextTokens::Absent => return Ok(None),
            }
        }
    }

    /// Moves both streams over white space, and says whether that white space matches.
    fn pass_gaps(
        &self,
        answer: &mut Stream<impl BufRead>,
        output: &mut Stream<impl BufRead>,
    ) -> io::Result<bool> {
        if self.matcher.allows_any_spacing() {
            answer.skip_while(is_space)?;
            output.skip_while(is_space)?;
            return Ok(true);
        }
        loop {
            let expected = answer.peek()?;
            let got = output.peek()?;
            if !expected.is_some_and(is_space) && !got.is_some_and(is_space) {
                return Ok(true);
            }
            if expected != got {
                let is_forgiven = self.matcher == Matcher::Lines
                    && answer.skip_to_line_end()?
                    && output.skip_to_line_end()?;
                if !is_forgiven {
                    return Ok(false);
                }
            }
            answer.advance(1);
            output.advance(1);
        }
    }

    /// Moves both streams over one token.
    fn pass_tokens(
        &self,
        answer: &mut Stream<impl BufRead>,
        output: &mut Stream<impl BufRead>,
    ) -> io::Result<NextTokens> {
        let expected = answer.read_token(LONGEST_TOKEN)?;
        let got = output.read_token(LONGEST_TOKEN)?;
        if expected.is_empty() && got.is_empty() {
            return Ok(NextTokens::Absent);
        }
        let is_same = if expected.len() < LONGEST_TOKEN && got.len() < LONGEST_TOKEN {
            self.same_token(expected, got)
        } else {
            self.case.is_same(expected, got) && self.pass_rest_of_tokens(answer, output)?
        };
        if is_same {
            Ok(NextTokens::Same)
        } else {
            Ok(NextTokens::Different)
        }
    }

    /// Moves both streams over the later pieces of a long token, and says whether they match.
    fn pass_rest_of_tokens(
        &self,
        answer: &mut Stream<impl BufRead>,
        output: &mut Stream<impl BufRead>,
    ) -> io::Result<bool> {
        loop {
            let expected = answer.read_token(LONGEST_TOKEN)?;
            let got = output.read_token(LONGEST_TOKEN)?;
            if !self.case.is_same(expected, got) {
                return Ok(false);
            }
            if expected.len() < LONGEST_TOKEN {
                return Ok(true);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use proptest::prelude::*;

    use super::*;
    use crate::model::comparison::explain::explain;
    use crate::model::comparison::{Case, Wording};

    /// The definitions, as plainly as they can be written.
    fn by_definition(matcher: Matcher, answer: &str, output: &str) -> bool {
        let lines = |text: &str| {
            text.trim_end()
                .split('\n')
                .map(|line| line.trim_end().to_owned())
                .collect::<Vec<_>>()
        };
        match matcher {
            Matcher::Tokens => answer.split_whitespace().eq(output.split_whitespace()),
            Matcher::Lines => lines(answer) == lines(output),
            _ => answer == output,
        }
    }

    fn matches(comparison: Comparison, answer: &str, output: &str) -> bool {
        comparison
            .first_difference(answer.as_bytes(), output.as_bytes())
            .unwrap()
            .is_none()
    }

    proptest! {
        #![proptest_config(crate::seeded(4000))]

        #[test]
        fn streaming_agrees_with_the_definition(
            start in "[ab \n]{0,80}",
            answer_part in "[a \n]{0,3}",
            output_part in "[a \n\t\r]{0,3}",
            end in "[ab \n]{0,4}",
            buffers in (1..100usize, 1..100usize),
        ) {
            let answer = format!("{start}{answer_part}{end}");
            let output = format!("{start}{output_part}{end}");
            for matcher in [Matcher::Tokens, Matcher::Lines, Matcher::Exact] {
                let comparison = Comparison { matcher, ..Comparison::default() };
                let difference = comparison.first_difference(
                    BufReader::with_capacity(buffers.0, answer.as_bytes()),
                    BufReader::with_capacity(buffers.1, output.as_bytes()),
                ).unwrap();
                let should_match = by_definition(matcher, &answer, &output);
                prop_assert_eq!(difference.is_none(), should_match, "{:?}", matcher);
            }
        }
    }

    /// Bytes made of pieces that are likely to upset a comparer.
    fn hostile_text() -> impl Strategy<Value = Vec<u8>> {
        let mut pieces: Vec<Vec<u8>> = Vec::new();
        for text in [
            " ",
            "\n",
            "\r",
            "\t",
            "\x0b",
            "\0",
            "\u{a0}",
            "\u{feff}",
            "é",
            "a",
            "A",
            "0",
            "1",
            "9",
            ".",
            "-",
            "+",
            "e",
            "_",
            "e308",
            "e-324",
            "e-9223372036854775808",
            "inf",
            "nan",
        ] {
            pieces.push(text.into());
        }
        pieces.push(vec![0xff]);
        pieces.push(vec![b'0'; 70]);
        pieces.push(vec![b' '; 2047]);
        prop::collection::vec(prop::sample::select(pieces), 0..6).prop_map(|pieces| pieces.concat())
    }

    fn any_comparison() -> impl Strategy<Value = Comparison> {
        let matcher = prop::sample::select(vec![Matcher::Tokens, Matcher::Lines, Matcher::Exact]);
        let case = prop::sample::select(vec![Case::Counts, Case::IgnoredInAscii, Case::Ignored]);
        let tolerance = || prop::option::of(prop::sample::select(vec![0.0, 5e-324, 1.0, f64::MAX]));
        (matcher, case, tolerance(), tolerance()).prop_map(|(matcher, case, absolute, relative)| {
            Comparison {
                matcher,
                case,
                trims: false,
                absolute,
                relative,
            }
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn hostile_text_gets_one_verdict_at_any_buffer_size_and_a_short_explanation(
            comparison in any_comparison(),
            [start, answer_part, output_part, end] in prop::array::uniform4(hostile_text()),
            buffers in (1..100usize, 1..100usize),
        ) {
            let answer = [&start[..], &answer_part, &end].concat();
            let output = [&start[..], &output_part, &end].concat();
            let whole = comparison.first_difference(&answer[..], &output[..]).unwrap();
            let in_pieces = comparison.first_difference(
                BufReader::with_capacity(buffers.0, &answer[..]),
                BufReader::with_capacity(buffers.1, &output[..]),
            ).unwrap();
            prop_assert_eq!(whole, in_pieces);
            prop_assert_eq!(comparison.first_difference(&output[..], &output[..]).unwrap(), None);

            if let Some(difference) = whole {
                let told = explain(comparison, difference, || Ok(&answer[..]), || &output[..]).unwrap();
                let message = told.mismatch.describe(Wording::FOR_SUBMISSION);
                prop_assert!(message.chars().count() + told.diff.chars().count() < 2000);
                let has_text = output.iter().any(|&byte| !is_space(byte));
                prop_assert!(!(has_text && message.contains("printed nothing")), "{}", message);
            }
        }
    }

    #[test]
    fn huge_tokens_are_compared_to_their_ends() {
        let comparison = Comparison {
            absolute: Some(0.5),
            ..Comparison::default()
        };
        for length in [
            LONGEST_TOKEN - 1,
            LONGEST_TOKEN,
            LONGEST_TOKEN + 1,
            2 * LONGEST_TOKEN,
        ] {
            let token = "x".repeat(length);
            assert!(matches(
                comparison,
                &format!("{token} 1"),
                &format!(" {token}\n1")
            ));
            assert!(!matches(
                comparison,
                &format!("{token} 1"),
                &format!("{token} 2")
            ));
            assert!(!matches(
                comparison,
                &format!("{token}1.0"),
                &format!("{token}1.1")
            ));
            assert!(!matches(comparison, &token, &format!("{token}x")));
        }
    }

    #[test]
    fn tolerance_includes_its_boundary() {
        let absolute = Comparison {
            absolute: Some(0.1),
            ..Comparison::default()
        };
        assert!(matches(absolute, "1.0 .5 1.", "1.1 5e-1 +1"));
        assert!(!matches(absolute, "1.0", "1.1001") && !matches(absolute, "16", "0x10"));
        let relative = Comparison {
            relative: Some(0.1),
            ..Comparison::default()
        };
        assert!(matches(relative, "-100", "-110") && !matches(relative, "0", "0.01"));
        assert!(!matches(Comparison::default(), "1", "1.0"));
    }
}
