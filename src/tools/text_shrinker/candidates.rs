//! Simpler variants of any input made of lines and tokens. The validator sorts out the nonsense.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::table::{TokenPlace, TokenTable};
use crate::builtin::Candidates;
use crate::support::shrinking::halvings;

/// Long strings of digits are more often data than quantities.
const LARGEST_QUANTITY: u32 = 999;

/// Boldest first: fewer lines, fewer tokens, fewer labels, shorter words, smaller numbers.
pub fn of_text(input: &[u8]) -> Candidates {
    let table = Rc::new(TokenTable::parse(input));
    let variants = fewer_lines(Rc::clone(&table))
        .chain(fewer_tokens(Rc::clone(&table)))
        .chain(fewer_labels(Rc::clone(&table)))
        .chain(shorter_words(Rc::clone(&table)))
        .chain(smaller_equal_numbers(Rc::clone(&table)))
        .chain(smaller_numbers(table));
    let original = input.to_vec();
    let texts = variants.map(|variant| variant.to_text());
    Box::new(texts.filter(move |text| is_simpler(text, &original)))
}

/// Shorter, or else earlier by its bytes. This order has no endless descent, so shrinking ends.
fn is_simpler(candidate: &[u8], original: &[u8]) -> bool {
    (candidate.len(), candidate) < (original.len(), original)
}

// Each variant is a copy of the whole input, so these make them on demand.

fn fewer_lines(table: Rc<TokenTable>) -> impl Iterator<Item = TokenTable> {
    chunks(table.lines.len()).flat_map(move |lines| table.without_lines(lines))
}

fn fewer_tokens(table: Rc<TokenTable>) -> impl Iterator<Item = TokenTable> {
    (0..table.lines.len()).flat_map(move |line| {
        let table = Rc::clone(&table);
        chunks(table.lines[line].len()).flat_map(move |tokens| table.without_tokens(line, tokens))
    })
}

/// Taking out a vertex of a graph, or a value of a permutation, renumbers those above it.
fn fewer_labels(table: Rc<TokenTable>) -> impl Iterator<Item = TokenTable> {
    let mut places = table.places();
    places.retain(|place| place.line > 0);
    places.into_iter().rev().flat_map(move |place| {
        let mut variants = table.without_label(place);
        if place.token == 0 {
            variants.extend(table.with_edge_contracted(place.line));
        }
        variants
    })
}

fn smaller_equal_numbers(table: Rc<TokenTable>) -> impl Iterator<Item = TokenTable> {
    let mut by_number: BTreeMap<i64, Vec<TokenPlace>> = BTreeMap::new();
    for place in table.places() {
        if let Ok(number) = table.token(place).parse() {
            by_number.entry(number).or_default().push(place);
        }
    }
    let repeated = by_number
        .into_values()
        .rev()
        .filter(|places| places.len() > 1);
    repeated.flat_map(move |places| table.with_smaller_numbers(&places))
}

fn shorter_words(table: Rc<TokenTable>) -> impl Iterator<Item = TokenTable> {
    let mut words = table.places();
    words.retain(|&place| can_lose_characters(table.token(place)));
    words.into_iter().flat_map(move |place| {
        let table = Rc::clone(&table);
        let length = table.token(place).len();
        let parts = chunks(length).filter(move |part| part.len() < length);
        parts.flat_map(move |part| table.without_characters(place, part))
    })
}

fn smaller_numbers(table: Rc<TokenTable>) -> impl Iterator<Item = TokenTable> {
    let places = table.places().into_iter();
    places.flat_map(move |place| table.with_smaller_numbers(&[place]))
}

fn can_lose_characters(word: &str) -> bool {
    word.is_ascii() && !is_quantity(word)
}

fn is_quantity(word: &str) -> bool {
    let Ok(number) = word.parse::<i32>() else {
        return false;
    };
    number.unsigned_abs() <= LARGEST_QUANTITY && number.to_string() == word
}

/// All but the first, then halves, quarters and so on down to single items, each from the end.
fn chunks(length: usize) -> impl Iterator<Item = Range<usize>> {
    let all_but_first = (length > 2).then_some(1..length);
    let sizes = halvings(length.div_ceil(2));
    let pieces = sizes.flat_map(move |size| chunks_from_the_end(length, size));
    all_but_first.into_iter().chain(pieces)
}

fn chunks_from_the_end(length: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    let ends = (1..=length).rev().step_by(size);
    ends.map(move |end| end.saturating_sub(size)..end)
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

    #[test]
    fn labels_are_renumbered_and_equal_numbers_fall_together() {
        assert!(offers("4\n3 1 4 2\n", "3\n2 3 1\n"));
        assert!(offers("4\n1 2 9\n2 3 8\n3 4 7\n", "3\n1 2 9\n2 3 7\n"));
        assert!(offers("3 3\n1 2\n2 3\n1 3\n", "2 2\n1 2\n1 2\n"));
        assert!(offers("2\n70 70\n", "2\n35 35\n"));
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
