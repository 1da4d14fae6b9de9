//! Compares a program's output with the answer, in constant memory.

mod explain;
mod stream;

use std::io::{self, BufRead};

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::explain::{Explanation, explain};
use self::stream::{Stream, is_space};

/// A longer token is compared piece by piece, as text.
const LONGEST_TOKEN: usize = 1 << 16;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Spacing {
    /// Any white space separates tokens
    #[default]
    Tokens,
    /// Lines must match, apart from white space at their ends and blank lines at the very end
    Lines,
    /// Every byte must match
    Exact,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignore_case: bool,
    /// Numbers match if they are within either tolerance.
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

/// How far into each stream the first difference lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Difference {
    pub answer_offset: u64,
    pub output_offset: u64,
}

pub fn parse_tolerance(text: &str) -> Result<f64, String> {
    number(text.as_bytes())
        .filter(|value| *value >= 0.0)
        .ok_or_else(|| format!("`{text}` is not a tolerance; write it like 1e-6"))
}

/// Decimal notation only: `inf`, `nan` and numbers that overflow are text.
fn number(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token)
        .ok()?
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

impl Comparison {
    pub fn first_difference(
        &self,
        answer: impl BufRead,
        output: impl BufRead,
    ) -> io::Result<Option<Difference>> {
        let (mut answer, mut output) = (Stream::new(answer), Stream::new(output));
        let (mut expected, mut got) = (Vec::new(), Vec::new());
        loop {
            let skimmed = skim(
                answer.window()?,
                output.window()?,
                self.spacing == Spacing::Tokens,
            );
            answer.advance(skimmed.0);
            output.advance(skimmed.1);
            let same_gap = self.pass_gap(&mut answer, &mut output)?;
            let here = Some(Difference {
                answer_offset: answer.offset,
                output_offset: output.offset,
            });
            if !same_gap {
                // Only the end of both may be blank in different ways.
                let both_end = answer.skip_while(is_space)?.is_none()
                    && output.skip_while(is_space)?.is_none();
                return Ok(here.filter(|_| self.spacing == Spacing::Exact || !both_end));
            }
            let mut is_whole = true;
            loop {
                answer.read_token(&mut expected, LONGEST_TOKEN)?;
                output.read_token(&mut got, LONGEST_TOKEN)?;
                let goes_on = expected.len() == LONGEST_TOKEN || got.len() == LONGEST_TOKEN;
                let is_same = self.same_text(&expected, &got)
                    || (is_whole && !goes_on && self.close_enough(&expected, &got));
                if !is_same {
                    return Ok(here);
                }
                if !goes_on {
                    break;
                }
                is_whole = false;
            }
            if is_whole && expected.is_empty() {
                return Ok(None);
            }
        }
    }

    /// Moves both streams over white space, and says whether that white space matches.
    fn pass_gap(
        &self,
        answer: &mut Stream<impl BufRead>,
        output: &mut Stream<impl BufRead>,
    ) -> io::Result<bool> {
        if self.spacing == Spacing::Tokens {
            answer.skip_while(is_space)?;
            output.skip_while(is_space)?;
            return Ok(true);
        }
        let is_blank = |byte| is_space(byte) && byte != b'\n';
        loop {
            let next = (answer.peek()?, output.peek()?);
            if !next.0.is_some_and(is_space) && !next.1.is_some_and(is_space) {
                return Ok(true);
            }
            let both_lines_end = |answer: &mut Stream<_>, output: &mut Stream<_>| {
                io::Result::Ok(
                    answer.skip_while(is_blank)? == Some(b'\n')
                        && output.skip_while(is_blank)? == Some(b'\n'),
                )
            };
            if next.0 != next.1
                && !(self.spacing == Spacing::Lines && both_lines_end(answer, output)?)
            {
                return Ok(false);
            }
            answer.advance(1);
            output.advance(1);
        }
    }

    fn same_text(&self, expected: &[u8], got: &[u8]) -> bool {
        expected == got || (self.ignore_case && expected.eq_ignore_ascii_case(got))
    }

    fn close_enough(&self, expected: &[u8], got: &[u8]) -> bool {
        let (Some(expected), Some(got)) = (number(expected), number(got)) else {
            return false;
        };
        let allowed = [
            self.absolute,
            self.relative.map(|relative| relative * expected.abs()),
        ];
        // The slack keeps 1.1 within 0.1 of 1.0, which binary fractions alone would not.
        allowed
            .into_iter()
            .flatten()
            .any(|allowed| (got - expected).abs() <= allowed * (1.0 + 1e-9))
    }
}

/// The fast path: how much of both windows certainly matches, ending between two tokens.
fn skim(answer: &[u8], output: &[u8], any_spacing: bool) -> (usize, usize) {
    let blocks = answer
        .as_chunks::<32>()
        .0
        .iter()
        .zip(output.as_chunks::<32>().0);
    let same = 32 * blocks.take_while(|(a, b)| a == b).count();
    let start = answer[..same]
        .iter()
        .rposition(|&byte| is_space(byte))
        .map_or(0, |space| space + 1);
    let (mut i, mut j) = (start, start);
    let mut matched = (i, j);
    while let (Some(&a), Some(&b)) = (answer.get(i), output.get(j)) {
        let (a_space, b_space) = (is_space(a), is_space(b));
        if a == b || (any_spacing && a_space && b_space) {
            (i, j) = (i + 1, j + 1);
            matched = if a_space { (i, j) } else { matched };
        } else if any_spacing && matched == (i, j) && (a_space || b_space) {
            (i, j) = (i + usize::from(a_space), j + usize::from(b_space));
            matched = (i, j);
        } else {
            break;
        }
    }
    matched
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use proptest::prelude::*;

    use super::*;

    /// The definitions, as plainly as they can be written.
    fn by_definition(spacing: Spacing, answer: &str, output: &str) -> bool {
        let lines = |text: &str| {
            text.trim_end()
                .split('\n')
                .map(|line| line.trim_end().to_owned())
                .collect::<Vec<_>>()
        };
        match spacing {
            Spacing::Tokens => answer.split_whitespace().eq(output.split_whitespace()),
            Spacing::Lines => lines(answer) == lines(output),
            Spacing::Exact => answer == output,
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
            let (answer, output) = (format!("{start}{answer_part}{end}"), format!("{start}{output_part}{end}"));
            for spacing in [Spacing::Tokens, Spacing::Lines, Spacing::Exact] {
                let comparison = Comparison { spacing, ..Comparison::default() };
                let difference = comparison.first_difference(
                    BufReader::with_capacity(buffers.0, answer.as_bytes()),
                    BufReader::with_capacity(buffers.1, output.as_bytes()),
                ).unwrap();
                prop_assert_eq!(difference.is_none(), by_definition(spacing, &answer, &output), "{:?}", spacing);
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
