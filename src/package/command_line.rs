//! A call of a generator as setters write it, such as `gen -n {1..10} -type path {seed}`.

use crate::support::random::Random;

/// A range that goes beyond this is one of values, and not of sizes.
const LARGEST_SIZE: u32 = 10_000_000;
const SHELL_OPERATORS: [&str; 6] = [">", ">>", "<", "|", "&&", ";"];

#[derive(Debug, Clone)]
pub struct CommandLine {
    /// Its first word.
    pub generator: String,
    arguments: Vec<Vec<Piece>>,
    pub spelling: String,
}

#[derive(Debug, Clone, PartialEq)]
enum Piece {
    Text(String),
    Seed,
    Range([i128; 2]),
}

impl CommandLine {
    pub fn parse(line: &str) -> Result<Self, String> {
        let words = shlex::split(line).ok_or("a quote is not closed")?;
        let (generator, arguments) = words.split_first().ok_or("the command is empty")?;
        if let Some(operator) = line
            .split_whitespace()
            .find(|word| SHELL_OPERATORS.contains(word) && arguments.iter().any(|own| own == word))
        {
            return Err(format!(
                "no shell runs this command, so it cannot have `{operator}`; what the generator prints is the input"
            ));
        }
        let arguments = arguments.iter().map(|word| pieces_of(word));
        Ok(Self {
            generator: generator.clone(),
            arguments: arguments.collect::<Result<_, _>>()?,
            spelling: line.to_owned(),
        })
    }

    fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.arguments.iter().flatten()
    }

    /// Whether another seed can give another input.
    pub fn varies(&self) -> bool {
        self.pieces().any(|piece| !matches!(piece, Piece::Text(_)))
    }

    /// The size at which all its ranges are drawn in full.
    pub fn max_size(&self) -> u32 {
        let sizes = self.pieces().filter_map(|piece| match piece {
            Piece::Range(range) => full_size_of(*range),
            _ => None,
        });
        sizes.max().unwrap_or(1)
    }

    /// A lower size keeps each range of sizes nearer to zero. Users store seeds, so what is drawn must
    /// never change.
    pub fn arguments(&self, seed: u64, size: u32) -> Vec<String> {
        let mut random = Random::new(seed, 0);
        let mut spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Seed => seed.to_string(),
            Piece::Range(range) => random.within(narrowed(*range, size)).to_string(),
        };
        let words = self.arguments.iter();
        words
            .map(|word| word.iter().map(&mut spell).collect())
            .collect()
    }
}

/// Nothing for a range of values.
fn full_size_of([low, high]: [i128; 2]) -> Option<u32> {
    let centre = 0.clamp(low, high);
    let reach = (centre - low).max(high - centre) + 1;
    (low.abs().max(high.abs()) <= LARGEST_SIZE.into()).then_some(reach as u32)
}

fn narrowed([low, high]: [i128; 2], size: u32) -> [i128; 2] {
    if full_size_of([low, high]).is_none() {
        return [low, high];
    }
    let centre = 0.clamp(low, high);
    let reach = i128::from(size) - 1;
    [low.max(centre - reach), high.min(centre + reach)]
}

fn pieces_of(word: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    let mut rest = word;
    while let Some(start) = rest.find(['{', '}']) {
        let (text, from_brace) = rest.split_at(start);
        pieces.push(Piece::Text(text.to_owned()));
        if from_brace.starts_with("{{") || from_brace.starts_with("}}") {
            pieces.push(Piece::Text(from_brace[..1].to_owned()));
            rest = &from_brace[2..];
            continue;
        }
        let inside = from_brace.strip_prefix('{');
        let Some((inside, after)) = inside.and_then(|inside| inside.split_once('}')) else {
            return Err(format!(
                "`{word}` has a brace without its partner; write it twice if it is meant as text"
            ));
        };
        pieces.push(placeholder(inside)?);
        rest = after;
    }
    pieces.push(Piece::Text(rest.to_owned()));
    Ok(pieces)
}

fn placeholder(inside: &str) -> Result<Piece, String> {
    if inside == "seed" {
        return Ok(Piece::Seed);
    }
    let ends = inside.split_once("..");
    match ends.and_then(|(low, high)| integer(low).zip(integer(high))) {
        Some((low, high)) if low <= high => Ok(Piece::Range([low.into(), high.into()])),
        Some(_) => Err(format!("the range `{{{inside}}}` runs backwards")),
        None => Err(format!(
            "`{{{inside}}}` is neither `{{seed}}` nor a range of integers such as `{{1..10}}`"
        )),
    }
}

/// Such as 200000 or 2e5.
fn integer(text: &str) -> Option<i64> {
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let scale = 10_i64.checked_pow(exponent.parse().ok()?)?;
    digits.parse::<i64>().ok()?.checked_mul(scale)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn call(line: &str, seed: u64, size: u32) -> String {
        CommandLine::parse(line)
            .unwrap()
            .arguments(seed, size)
            .join("|")
    }

    #[test]
    fn words_are_split_as_by_a_shell_and_nothing_is_added() {
        assert_eq!(
            call("gen -n 5 'a b' --seed={seed} {{x}} '>'", 7, 1),
            "-n|5|a b|--seed=7|{x}|>"
        );
        assert_eq!(call("gen", 7, 1), "");
    }

    #[test]
    fn what_a_seed_draws_never_changes() {
        assert_eq!(
            call("gen {1..2e5} {-9..9} {1..1e18}", 1, 200_000),
            "176738|6|504788604673763537"
        );
    }

    #[test]
    fn each_slip_is_named() {
        for (line, cause) in [
            ("", "empty"),
            ("gen 'a", "quote"),
            ("gen 1 > 2.in", "no shell"),
            ("gen {sed}", "neither"),
            ("gen {1..", "partner"),
            ("gen {9..1}", "backwards"),
            ("gen {1..1e30}", "neither"),
        ] {
            assert!(
                CommandLine::parse(line).unwrap_err().contains(cause),
                "{line}"
            );
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn any_line_is_read_or_refused(line in r"g( ?[{}.e1\-'é]{0,8}){0,4}") {
            if let Ok(command) = CommandLine::parse(&line) {
                prop_assert!(command.max_size() >= 1);
                prop_assert_eq!(command.arguments(1, 1).len(), command.arguments.len());
            }
        }

        #[test]
        fn a_size_keeps_a_range_within_its_ends_and_near_zero(
            low in -50..50_i64, width in 0..50_i64, size in 1..60_u32, seed: u64,
        ) {
            let high = low + width;
            let drawn: i64 = call(&format!("g {{{low}..{high}}}"), seed, size).parse().unwrap();
            prop_assert!((low..=high).contains(&drawn));
            prop_assert!(drawn.abs_diff(0.clamp(low, high)) < size.into());
        }
    }
}
