//! Simpler variants of any input made of lines and tokens. The validator sorts out the nonsense.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use crate::builtin::Candidates;
use crate::support::shrinking::halvings;

/// How many numbers are tried as the count of what is removed.
const COUNTS_TRIED: usize = 3;
/// On a line with more tokens than this, only the first may be a count.
const LONGEST_HEADER: usize = 4;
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
    let sizes = chunk_sizes(length);
    let pieces = sizes.flat_map(move |size| chunks_from_the_end(length, size));
    all_but_first.into_iter().chain(pieces)
}

fn chunk_sizes(length: usize) -> impl Iterator<Item = usize> {
    halvings(length.div_ceil(2).max(1))
}

fn chunks_from_the_end(length: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    let ends = (1..=length).rev().step_by(size);
    ends.map(move |end| end.saturating_sub(size)..end)
}

/// An input as lines of tokens.
#[derive(Clone)]
struct TokenTable {
    lines: Vec<Vec<String>>,
}

/// Where a token stands, counted from 0. Places are ordered as they are read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TokenPlace {
    line: usize,
    token: usize,
}

impl TokenPlace {
    fn start_of(line: usize) -> Self {
        Self { line, token: 0 }
    }
}

impl TokenTable {
    fn parse(input: &[u8]) -> Self {
        let mut lines = Vec::new();
        for line in String::from_utf8_lossy(input).lines() {
            lines.push(line.split_whitespace().map(String::from).collect());
        }
        Self { lines }
    }

    fn to_text(&self) -> Vec<u8> {
        let mut text = String::new();
        for tokens in &self.lines {
            text += &tokens.join(" ");
            text.push('\n');
        }
        text.into_bytes()
    }

    fn places(&self) -> Vec<TokenPlace> {
        let mut places = Vec::new();
        for (line, tokens) in self.lines.iter().enumerate() {
            for token in 0..tokens.len() {
                places.push(TokenPlace { line, token });
            }
        }
        places
    }

    fn token(&self, place: TokenPlace) -> &str {
        &self.lines[place.line][place.token]
    }

    fn number_at(&self, place: TokenPlace) -> Option<usize> {
        self.lines.get(place.line)?.get(place.token)?.parse().ok()
    }

    fn with_token(&self, place: TokenPlace, token: String) -> Self {
        let mut copy = self.clone();
        copy.lines[place.line][place.token] = token;
        copy
    }

    /// A few numbers before `end` that fit as a count, those of the nearest line first.
    fn counts_before(&self, end: TokenPlace, fits: impl Fn(usize) -> bool) -> Vec<TokenPlace> {
        let mut counts = Vec::new();
        for (line, tokens) in self.lines.iter().enumerate().take(end.line + 1).rev() {
            let is_header = tokens.len() <= LONGEST_HEADER;
            let possible_counts = if is_header { tokens.len() } else { 1 };
            for token in 0..possible_counts {
                let place = TokenPlace { line, token };
                if place < end && self.number_at(place).is_some_and(&fits) {
                    counts.push(place);
                }
                if counts.len() == COUNTS_TRIED {
                    return counts;
                }
            }
        }
        counts
    }

    /// This table with each of the `counts` in turn lowered by `amount`, and then as it is.
    fn with_counts_lowered(self, counts: &[TokenPlace], amount: usize) -> Vec<Self> {
        let mut variants = Vec::new();
        for &place in counts {
            if let Some(count) = self.number_at(place)
                && let Some(lowered) = count.checked_sub(amount)
            {
                variants.push(self.with_token(place, lowered.to_string()));
            }
        }
        variants.push(self);
        variants
    }

    fn without_lines(&self, removed: Range<usize>) -> Vec<Self> {
        let lines = [&self.lines[..removed.start], &self.lines[removed.end..]].concat();
        let smaller = Self { lines };

        // The count may stand on the first line, or shortly before what is removed.
        let fits = |number| (removed.len()..=self.lines.len()).contains(&number);
        let mut counts = self.counts_before(TokenPlace::start_of(removed.start.min(1)), fits);
        let nearby = self.counts_before(TokenPlace::start_of(removed.start), fits);
        if let Some(&nearest) = nearby.first()
            && nearest.line > 0
        {
            counts.push(nearest);
        }
        let mut variants = smaller.clone().with_counts_lowered(&counts, removed.len());

        // Several lines may make one item, as in a file of test cases.
        if removed.len() > 1 && removed.start > 0 {
            variants.extend(smaller.with_counts_lowered(&[TokenPlace::start_of(0)], 1));
        }
        variants
    }

    fn without_tokens(&self, line: usize, removed: Range<usize>) -> Vec<Self> {
        let length = self.lines[line].len();
        let start = TokenPlace::start_of(line);
        let mut counts = self.counts_before(start, |number| number == length);
        // A line may begin with the number of tokens that follow.
        if removed.start > 0 && self.number_at(start) == Some(length - 1) {
            counts.push(start);
        }
        let remove_from_lines = |how_many: usize| {
            let mut smaller = self.clone();
            for tokens in &mut smaller.lines[line..line + how_many] {
                tokens.drain(removed.clone());
            }
            smaller.with_counts_lowered(&counts, removed.len())
        };

        let mut variants = Vec::new();
        // Lines of one length are often parallel arrays, or the rows of a matrix.
        let alike = self.lines_in_a_row(line, |tokens| tokens.len() == length);
        if alike > 1 && !counts.is_empty() {
            variants.extend(remove_from_lines(alike));
        }
        variants.extend(remove_from_lines(1));
        variants
    }

    fn without_characters(&self, place: TokenPlace, removed: Range<usize>) -> Vec<Self> {
        let length = self.token(place).len();
        let counts = self.counts_before(place, |number| number == length);
        let remove_from_lines = |how_many: usize| {
            let mut smaller = self.clone();
            for tokens in &mut smaller.lines[place.line..place.line + how_many] {
                tokens[place.token].replace_range(removed.clone(), "");
            }
            smaller.with_counts_lowered(&counts, removed.len())
        };

        let mut variants = Vec::new();
        // Words of one length, one below the other, are often the rows of a grid.
        let alike = self.lines_in_a_row(place.line, |tokens| {
            let word = tokens.get(place.token);
            word.is_some_and(|word| word.len() == length && word.is_ascii())
        });
        if alike > 1 {
            variants.extend(remove_from_lines(alike));
        }
        variants.extend(remove_from_lines(1));
        variants
    }

    /// How many lines in a row fit, from `first` on.
    fn lines_in_a_row(&self, first: usize, fits: impl Fn(&[String]) -> bool) -> usize {
        let lines = self.lines[first..].iter();
        lines.take_while(|tokens| fits(tokens)).count()
    }

    /// Closes the gap that a label leaves, among the first `width` tokens of these lines.
    fn renumber(&mut self, lines: Range<usize>, width: usize, gone: usize, heir: usize) {
        for token in self.lines[lines]
            .iter_mut()
            .flat_map(|tokens| tokens.iter_mut().take(width))
        {
            match token.parse::<usize>() {
                Ok(label) if label == gone => *token = heir.to_string(),
                Ok(label) if label > gone => *token = (label - 1).to_string(),
                _ => {}
            }
        }
    }

    fn without_label(&self, place: TokenPlace) -> Vec<Self> {
        let length = self.lines[place.line].len();
        let counts =
            self.counts_before(TokenPlace::start_of(place.line), |number| number == length);
        let Some(label) = self
            .number_at(place)
            .filter(|&label| label <= length && !counts.is_empty())
        else {
            return Vec::new();
        };
        let mut smaller = self.clone();
        smaller.lines[place.line].remove(place.token);
        smaller.renumber(place.line..place.line + 1, length, label, label);
        smaller.with_counts_lowered(&counts, 1)
    }

    /// For a line that starts with two vertices, below one that starts with how many there are.
    fn with_edge_contracted(&self, line: usize) -> Vec<Self> {
        let width = self.lines[line].len();
        let Some(header) = (0..line).rfind(|&above| self.lines[above].len() != width || above == 0)
        else {
            return Vec::new();
        };
        let places = [(header, 0), (line, 0), (line, 1)]
            .map(|(line, token)| self.number_at(TokenPlace { line, token }));
        let [Some(vertices), Some(from), Some(to)] = places else {
            return Vec::new();
        };
        if from == to || from.max(to) > vertices {
            return Vec::new();
        }
        let mut smaller = self.with_token(TokenPlace::start_of(header), (vertices - 1).to_string());
        smaller.lines.remove(line);
        let edges = smaller.lines_in_a_row(header + 1, |tokens| tokens.len() == width);
        smaller.renumber(
            header + 1..header + 1 + edges,
            2,
            from.max(to),
            from.min(to),
        );
        smaller.with_counts_lowered(
            &[TokenPlace {
                line: header,
                token: 1,
            }],
            1,
        )
    }

    /// The places all hold one number.
    fn with_smaller_numbers(&self, places: &[TokenPlace]) -> Vec<Self> {
        let Ok(number) = self.token(places[0]).parse::<i64>() else {
            return Vec::new();
        };
        let mut values = vec![0, 1, number.signum()];
        // Steps that halve find a threshold in few tries.
        let mut step = number / 2;
        while step != 0 {
            values.push(number - step);
            step /= 2;
        }
        let with_value = |value: i64| {
            let mut copy = self.clone();
            for place in places {
                copy.lines[place.line][place.token] = value.to_string();
            }
            copy
        };
        values.into_iter().map(with_value).collect()
    }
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
