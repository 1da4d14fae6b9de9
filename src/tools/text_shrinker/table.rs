//! Edits an input as lines of tokens, and keeps in step the numbers that seem to be counts.

use std::ops::Range;

/// How many numbers are tried as the count of what is removed.
const COUNTS_TRIED: usize = 3;
/// On a line with more tokens than this, only the first may be a count.
const LONGEST_HEADER: usize = 4;

/// An input as lines of tokens.
#[derive(Clone)]
pub struct TokenTable {
    pub lines: Vec<Vec<String>>,
}

/// Where a token stands, counted from 0. Places are ordered as they are read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TokenPlace {
    pub line: usize,
    pub token: usize,
}

impl TokenPlace {
    fn start_of(line: usize) -> Self {
        Self { line, token: 0 }
    }
}

impl TokenTable {
    pub fn parse(input: &[u8]) -> Self {
        let mut lines = Vec::new();
        for line in String::from_utf8_lossy(input).lines() {
            lines.push(line.split_whitespace().map(String::from).collect());
        }
        Self { lines }
    }

    pub fn to_text(&self) -> Vec<u8> {
        let mut text = String::new();
        for tokens in &self.lines {
            text += &tokens.join(" ");
            text.push('\n');
        }
        text.into_bytes()
    }

    pub fn places(&self) -> Vec<TokenPlace> {
        let mut places = Vec::new();
        for (line, tokens) in self.lines.iter().enumerate() {
            for token in 0..tokens.len() {
                places.push(TokenPlace { line, token });
            }
        }
        places
    }

    pub fn token(&self, place: TokenPlace) -> &str {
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

    pub fn without_lines(&self, removed: Range<usize>) -> Vec<Self> {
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

    pub fn without_tokens(&self, line: usize, removed: Range<usize>) -> Vec<Self> {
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

    pub fn without_characters(&self, place: TokenPlace, removed: Range<usize>) -> Vec<Self> {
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

    pub fn without_label(&self, place: TokenPlace) -> Vec<Self> {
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
    pub fn with_edge_contracted(&self, line: usize) -> Vec<Self> {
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
    pub fn with_smaller_numbers(&self, places: &[TokenPlace]) -> Vec<Self> {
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
