//! Simpler variants of any input made of lines and tokens. The validator sorts out the nonsense.

use std::ops::Range;
use std::rc::Rc;

use crate::builtin::Candidates;

type Table = Vec<Vec<String>>;
/// The line and token of a number.
type Place = (usize, usize);

/// How many numbers are tried as the count of what is removed.
const COUNTS_TRIED: usize = 3;

/// Boldest first: fewer lines, fewer tokens, shorter words, smaller numbers.
pub fn of_text(input: &[u8]) -> Candidates {
    let text = String::from_utf8_lossy(input);
    let table: Rc<Table> = Rc::new(
        text.lines()
            .map(|line| line.split_whitespace().map(String::from).collect())
            .collect(),
    );
    let places: Vec<Place> = table
        .iter()
        .enumerate()
        .flat_map(|(line, tokens)| (0..tokens.len()).map(move |token| (line, token)))
        .collect();
    let (a, b, c, d) = (table.clone(), table.clone(), table.clone(), table.clone());
    let tables = chunks(table.len())
        .flat_map(move |lines| without_lines(&a, lines))
        .chain((0..table.len()).flat_map(move |line| {
            let table = b.clone();
            chunks(table[line].len()).flat_map(move |tokens| without_tokens(&table, line, tokens))
        }))
        .chain(places.clone().into_iter().flat_map(move |place| {
            let (table, word) = (c.clone(), &c[place.0][place.1]);
            let length = if word.is_ascii() && !is_plain_number(word) {
                word.len()
            } else {
                0
            };
            chunks(length)
                .filter(move |part| part.len() < length)
                .flat_map(move |part| without_characters(&table, place, part))
        }))
        .chain(
            places
                .into_iter()
                .flat_map(move |place| with_smaller_number(&d, place)),
        );
    let original = input.to_vec();
    let rendered = tables.map(|table| {
        table
            .iter()
            .flat_map(|line| (line.join(" ") + "\n").into_bytes())
            .collect::<Vec<u8>>()
    });
    // This order has no endless descent, so shrinking ends.
    Box::new(
        rendered
            .filter(move |candidate| (candidate.len(), candidate) < (original.len(), &original)),
    )
}

/// Long strings of digits are more often data than quantities.
fn is_plain_number(word: &str) -> bool {
    word.parse::<i32>()
        .is_ok_and(|number| number.to_string() == word && number.unsigned_abs() < 1000)
}

/// All but the first, then halves, quarters and so on down to single items, each from the end.
fn chunks(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(length.div_ceil(2)).filter(|size| *size > 0), |size| {
        (*size > 1).then(|| size.div_ceil(2))
    });
    let pieces = sizes.flat_map(move |size| {
        (0..length.div_ceil(size))
            .map(move |index| (length - index * size).saturating_sub(size)..length - index * size)
    });
    Some(1..length)
        .filter(|_| length > 2)
        .into_iter()
        .chain(pieces)
}

fn number_at(table: &Table, (line, token): Place) -> Option<usize> {
    table.get(line)?.get(token)?.parse().ok()
}

/// The numbers before `end` that `fit`, nearest first. Only short lines and first tokens hold counts.
fn counts_before(table: &Table, end: Place, fits: impl Fn(usize) -> bool) -> Vec<Place> {
    let on_line = |line: usize| {
        (0..if table[line].len() <= 4 {
            table[line].len()
        } else {
            1
        })
            .map(move |token| (line, token))
    };
    let places = (0..table.len().min(end.0 + 1))
        .rev()
        .flat_map(on_line)
        .filter(|place| *place < end);
    places
        .filter(|place| number_at(table, *place).is_some_and(&fits))
        .take(COUNTS_TRIED)
        .collect()
}

/// `smaller` with each of the `counts` in turn lowered by `amount`, and then as it is.
fn with_counts(smaller: Table, counts: Vec<Place>, amount: usize) -> Vec<Table> {
    let lowered = |(line, token): Place| {
        let mut table = smaller.clone();
        table[line][token] = number_at(&smaller, (line, token))?
            .checked_sub(amount)?
            .to_string();
        Some(table)
    };
    let mut tables: Vec<Table> = counts.into_iter().filter_map(lowered).collect();
    tables.push(smaller);
    tables
}

fn without_lines(table: &Table, lines: Range<usize>) -> Vec<Table> {
    let smaller: Table = [&table[..lines.start], &table[lines.end..]].concat();
    let is_count = |number| (lines.len()..=table.len()).contains(&number);
    let mut counts = counts_before(table, (lines.start.min(1), 0), is_count);
    counts.extend(
        counts_before(table, (lines.start, 0), is_count)
            .first()
            .filter(|place| place.0 > 0),
    );
    let mut tables = with_counts(smaller.clone(), counts, lines.len());
    // Several lines may make one item, as in a file of test cases.
    if lines.len() > 1 && lines.start > 0 {
        tables.extend(with_counts(
            smaller,
            vec![(0, 0)]
                .into_iter()
                .filter(|place| number_at(table, *place).is_some())
                .collect(),
            1,
        ));
    }
    tables
}

fn without_tokens(table: &Table, line: usize, tokens: Range<usize>) -> Vec<Table> {
    let length = table[line].len();
    let mut counts = counts_before(table, (line, 0), |number| number == length);
    counts.extend(
        (tokens.start > 0 && number_at(table, (line, 0)) == Some(length - 1)).then_some((line, 0)),
    );
    // Lines of one length are often parallel arrays, or the rows of a matrix.
    let alike = table[line..]
        .iter()
        .take_while(|other| other.len() == length)
        .count();
    let from_lines = |amount: usize| {
        let mut smaller = table.clone();
        smaller[line..line + amount]
            .iter_mut()
            .for_each(|line| drop(line.drain(tokens.clone())));
        with_counts(smaller, counts.clone(), tokens.len())
    };
    let is_first_of_several = alike > 1 && !counts.is_empty();
    is_first_of_several
        .then(|| from_lines(alike))
        .into_iter()
        .flatten()
        .chain(from_lines(1))
        .collect()
}

fn without_characters(table: &Table, (line, token): Place, part: Range<usize>) -> Vec<Table> {
    let length = table[line][token].len();
    let counts = counts_before(table, (line, token), |number| number == length);
    let is_alike = |other: &&Vec<String>| {
        other
            .get(token)
            .is_some_and(|word| word.len() == length && word.is_ascii())
    };
    let alike = table[line..].iter().take_while(is_alike).count();
    let from_lines = |amount: usize| {
        let mut smaller = table.clone();
        smaller[line..line + amount]
            .iter_mut()
            .for_each(|line| line[token].replace_range(part.clone(), ""));
        with_counts(smaller, counts.clone(), part.len())
    };
    (alike > 1)
        .then(|| from_lines(alike))
        .into_iter()
        .flatten()
        .chain(from_lines(1))
        .collect()
}

fn with_smaller_number(table: &Table, (line, token): Place) -> Vec<Table> {
    let Ok(number) = table[line][token].parse::<i64>() else {
        return Vec::new();
    };
    // Steps that halve find a threshold in few tries.
    let steps = std::iter::successors(Some(number / 2), |step| Some(step / 2))
        .take_while(|step| *step != 0);
    let with = |smaller: i64| {
        let mut table = table.clone();
        table[line][token] = smaller.to_string();
        table
    };
    [0, 1, number.signum()]
        .into_iter()
        .chain(steps.map(|step| number - step))
        .map(with)
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn offers(input: &str, wanted: &str) -> bool {
        of_text(input.as_bytes()).any(|candidate| candidate == wanted.as_bytes())
    }

    #[test]
    fn counts_are_kept_in_step() {
        assert!(offers("4\n5 6 7 8\n", "2\n5 6\n"));
        assert!(offers("3 5 6 7\n", "2 5 6\n"));
        assert!(offers("9 2\n1 2\n3 4\n", "9 1\n1 2\n"));
        assert!(offers("2\n5 6\n7 8\n", "1\n5\n7\n"));
        assert!(offers("2 3\n.#.\n..#\n", "2 2\n.#\n..\n"));
        assert!(offers("2\n1\n5\n1\n6\n", "1\n1\n5\n"));
        assert!(offers("-40\n", "-1\n"));
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn any_text_gives_only_simpler_candidates(input in "([-0-9aé ]{0,8}\n){0,5}") {
            for candidate in of_text(input.as_bytes()) {
                prop_assert!((candidate.len(), &candidate[..]) < (input.len(), input.as_bytes()));
            }
        }
    }
}
