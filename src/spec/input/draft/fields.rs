//! Names the fields of a layout, and guesses what each may be from the tokens that it has had.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Case, Count, Framing, Layout, Line, Part, Row, Scalar};
use crate::spec::input::graphs;
use crate::spec::input::parse::{GUESS_MARK, quoted};
use crate::spec::input::value::{Decimal, Value, parse_number};

const NAMES_OF_SIZES: [&str; 4] = ["n", "m", "q", "k"];
const NAMES_OF_VALUES: [&str; 12] = ["a", "b", "c", "d", "e", "f", "g", "h", "x", "y", "z", "w"];
const MOST_WORDS: usize = 4;
const HEADING: &str =
    "# Drafted from samples. Correct each marked line from the statement, and remove its mark.\n";

/// The tokens of one field, each with the test case that it is in.
type Column<'a> = Vec<(&'a Case<'a>, &'a str)>;

struct Drafter<'a> {
    cases: Vec<&'a Case<'a>>,
    /// The scalars that are counts, or may be.
    sizes: BTreeMap<Scalar, String>,
    values_named: usize,
    depth: usize,
    text: String,
}

pub fn describe(layout: &Layout, samples: &[Vec<Case<'_>>]) -> String {
    let mut drafter = Drafter {
        cases: samples.iter().flatten().collect(),
        sizes: BTreeMap::new(),
        values_named: 0,
        depth: 0,
        text: HEADING.to_owned(),
    };
    let most_cases = samples.iter().map(Vec::len).max().unwrap_or(1);
    match layout.framing {
        Framing::Single => {}
        Framing::Counted => {
            drafter.add_guess(&format!("t: 1..{most_cases}"));
            drafter.open_block("repeat t:");
        }
        Framing::UntilTheEnd => {
            drafter.open_block(&format!("repeat 1..{most_cases} until end:  {GUESS_MARK}"))
        }
    }
    drafter.name_sizes(layout);
    for (index, &part) in layout.parts.iter().enumerate() {
        drafter.add_part(index, part);
    }
    drafter.text
}

impl<'a> Drafter<'a> {
    fn add_line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn add_guess(&mut self, line: &str) {
        self.add_line(&format!("{line}  {GUESS_MARK}"));
    }

    fn open_block(&mut self, line: &str) {
        self.add_line(line);
        self.depth += 1;
    }

    /// Beside a count, the first number of all is often a size too, as that of the vertices.
    fn name_sizes(&mut self, layout: &Layout) {
        let counts = layout.parts.iter().flat_map(|part| match part.row {
            Row::Array(count) => [part.rounds, Some(count)],
            _ => [part.rounds, None],
        });
        let mut sizes: BTreeSet<Scalar> = counts.flatten().map(|count| count.of).collect();
        if let [first, _, ..] = layout.parts[..]
            && let Row::Scalars(scalars) = first.row
            && first.rounds.is_none()
        {
            for position in 0..scalars.min(2) {
                let count = Count::plain((0, position));
                if self.cases.iter().all(|case| count.in_case(case).is_some()) {
                    sizes.insert(count.of);
                }
            }
        }
        for (index, scalar) in sizes.into_iter().enumerate() {
            self.sizes.insert(scalar, numbered(&NAMES_OF_SIZES, index));
        }
    }

    fn next_name(&mut self) -> String {
        self.values_named += 1;
        numbered(&NAMES_OF_VALUES, self.values_named - 1)
    }

    fn spelling_of(&self, Count { of, factor, shift }: Count) -> String {
        let name = &self.sizes[&of];
        match (factor, shift) {
            (1, 0) => name.clone(),
            (1, 1..) => format!("{name} + {shift}"),
            (1, _) => format!("{name} - {}", -shift),
            _ => format!("{factor} * {name}"),
        }
    }

    fn column(&self, part: usize, tokens_of: impl Fn(&'a Line<'a>) -> &'a [&'a str]) -> Column<'a> {
        let mut column = Column::new();
        for &case in &self.cases {
            column.extend(
                case[part]
                    .iter()
                    .flat_map(&tokens_of)
                    .map(|&token| (case, token)),
            );
        }
        column
    }

    fn add_part(&mut self, index: usize, part: Part) {
        let depth = self.depth;
        if let Some(rounds) = part.rounds {
            self.open_block(&format!("repeat {}:", self.spelling_of(rounds)));
        }
        let condition = match part.row {
            Row::Scalars(0) => {
                self.add_line("\"\"");
                None
            }
            Row::Scalars(count) => self.add_scalars(index, count, part.rounds),
            Row::Array(count) => {
                let (name, column) = (self.next_name(), self.column(index, |line| line));
                self.add_guess(&format!(
                    "{name}[{}]: {}",
                    self.spelling_of(count),
                    self.kind_of(&column, (index, 0), true)
                ));
                let is_a_permutation = |case: &&Case<'_>| {
                    case[index].iter().all(|line| {
                        let numbers: BTreeSet<usize> =
                            line.iter().filter_map(|token| token.parse().ok()).collect();
                        numbers.into_iter().eq(1..=line.len())
                    })
                };
                (part.rounds.is_none() && self.cases.iter().all(is_a_permutation))
                    .then(|| format!("distinct({name})"))
            }
            Row::CountedArray => {
                let (count, name) = (self.next_name(), self.next_name());
                let kinds = [
                    self.column(index, |line| &line[..1]),
                    self.column(index, |line| &line[1..]),
                ];
                let [of_count, of_values] =
                    kinds.map(|column| self.kind_of(&column, (index, 0), true));
                self.add_guess(&format!(
                    "{count}: {of_count}, {name}[{count}]: {of_values}"
                ));
                None
            }
            Row::Tagged => {
                self.add_alternatives(index);
                None
            }
        };
        self.depth = depth;
        if let Some(condition) = condition {
            self.add_guess(&format!("require {condition}"));
        }
    }

    /// Gives a condition that the lines seem to keep.
    fn add_scalars(&mut self, index: usize, count: usize, rounds: Option<Count>) -> Option<String> {
        let mut names = Vec::new();
        let mut fields = Vec::new();
        for position in 0..count {
            let name = self
                .sizes
                .get(&(index, position))
                .cloned()
                .unwrap_or_else(|| self.next_name());
            let column = self.column(index, |line| &line[position..=position]);
            fields.push(format!(
                "{name}: {}",
                self.kind_of(&column, (index, position), rounds.is_some() && count > 1)
            ));
            names.push(name);
        }
        self.add_guess(&fields.join(", "));
        let Count { of, .. } = rounds.filter(|rounds| rounds.shift == -1 && count > 1)?;
        let is_a_tree = |case: &&Case<'_>| {
            let edges = case[index]
                .iter()
                .map(|line| line[0].parse::<i64>().ok().zip(line[1].parse::<i64>().ok()));
            let ends: Option<(Vec<i64>, Vec<i64>)> = edges.collect();
            ends.is_some_and(|(from, to)| {
                let edges = graphs::Edges {
                    from: from.into(),
                    to: to.into(),
                };
                graphs::why_no_tree(edges.len() as i128 + 1, &edges).is_none()
            })
        };
        self.cases
            .iter()
            .all(is_a_tree)
            .then(|| format!("tree({}, {}, {})", self.sizes[&of], names[0], names[1]))
    }

    fn add_alternatives(&mut self, index: usize) {
        self.open_block("one of:");
        let lines = self.cases.iter().flat_map(|case| case[index]);
        let kinds: BTreeSet<(&str, usize)> = lines.map(|line| (line[0], line.len())).collect();
        for (tag, length) in kinds {
            let mut fields = vec![quoted(tag)];
            for position in 1..length {
                let column = self.column(index, |line| {
                    if (line[0], line.len()) == (tag, length) {
                        &line[position..=position]
                    } else {
                        &[]
                    }
                });
                fields.push(format!(
                    "{}: {}",
                    self.next_name(),
                    self.kind_of(&column, (index, 0), true)
                ));
            }
            self.add_guess(&fields.join(", "));
        }
    }

    /// The name of the first size before `place` for which this holds in every test case.
    fn size_with(
        &self,
        column: &Column<'_>,
        place: Scalar,
        holds: impl Fn(&str, usize) -> bool,
    ) -> Option<&String> {
        let mut earlier = self.sizes.range(..place);
        let found = earlier.find(|&(&of, _)| {
            let count = Count::plain(of);
            column
                .iter()
                .all(|(case, token)| count.in_case(case).is_some_and(|size| holds(token, size)))
        });
        found.map(|(_, name)| name)
    }

    fn kind_of(&self, column: &Column<'_>, place: Scalar, may_be_labels: bool) -> String {
        let numbers: Option<Vec<Decimal>> = column
            .iter()
            .map(|(_, token)| parse_number(token.as_bytes()))
            .collect();
        let length_is_a_size = self.size_with(column, place, |token, size| token.len() == size);
        let is_a_row_of_digits =
            length_is_a_size.is_some() && column.iter().any(|(_, token)| token.len() > 2);
        let Some(mut numbers) = numbers.filter(|_| !is_a_row_of_digits) else {
            return kind_of_text(column, length_is_a_size);
        };
        numbers.sort_by(|left, right| left.order(*right));
        let [low, high] = [numbers.first(), numbers.last()]
            .map(|end| Value::Real(end.copied().unwrap_or(Decimal::of_integer(1))));
        let decimals = || numbers.iter().map(|number| number.decimals);
        if let (Some(fewest), Some(most @ 1..)) = (decimals().min(), decimals().max()) {
            return format!("{low}..{high} decimals {fewest}..{most}");
        }
        let names_a_position = |token: &str, size: usize| {
            token
                .parse()
                .is_ok_and(|label: usize| (1..=size).contains(&label))
        };
        match self
            .size_with(column, place, names_a_position)
            .filter(|_| may_be_labels)
        {
            Some(size) => format!("1..{size}"),
            None if numbers.first().is_some_and(|lowest| lowest.digits > 1)
                && !self.sizes.contains_key(&place) =>
            {
                format!("1..{high}")
            }
            None => format!("{low}..{high}"),
        }
    }
}

fn kind_of_text(column: &Column<'_>, length: Option<&String>) -> String {
    let words: BTreeSet<&str> = column.iter().map(|&(_, token)| token).collect();
    if length.is_none() && words.len() <= MOST_WORDS && column.len() >= 2 * words.len() {
        return Vec::from_iter(words.into_iter().map(quoted)).join(" | ");
    }
    if !words.iter().all(|word| word.is_ascii()) {
        return "/\\S+/".to_owned();
    }
    let mut characters: BTreeSet<char> = words.iter().flat_map(|word| word.chars()).collect();
    let mut alphabet = String::new();
    for (first, last) in [('a', 'z'), ('A', 'Z'), ('0', '9')] {
        if characters.range(first..=last).count() > MOST_WORDS {
            characters.retain(|character| !(first..=last).contains(character));
            alphabet += &format!("{first}-{last}");
        }
    }
    for character in characters {
        alphabet.extend(matches!(character, '-' | ']' | '\\').then_some('\\'));
        alphabet.push(character);
    }
    let longest = words.iter().map(|word| word.len()).max().unwrap_or(1);
    format!(
        "[{alphabet}]{{{}}}",
        length.cloned().unwrap_or_else(|| format!("1..{longest}"))
    )
}

/// The names come round again with a number once they are used up.
fn numbered(names: &[&str], index: usize) -> String {
    match index / names.len() {
        0 => names[index].to_owned(),
        round => format!("{}{}", names[index % names.len()], round + 1),
    }
}
