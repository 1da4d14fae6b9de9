//! Searches for the simplest arrangement of lines and counts that all the samples have.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const MOST_LAYOUTS_TRIED: usize = 20_000;
const MOST_PARTS: usize = 12;
const MOST_SCALARS_IN_A_LINE: usize = 10;

pub type Line<'a> = Vec<&'a str>;
/// The lines of one sample.
pub type Table<'a> = Vec<Line<'a>>;
/// For each part of a layout, its lines in one test case.
pub type Case<'a> = Vec<&'a [Line<'a>]>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Framing {
    Single,
    /// The first line has the number of test cases.
    Counted,
    UntilTheEnd,
}

/// A token of an earlier line that stands alone, by its part and its position.
pub type Scalar = (usize, usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count {
    pub of: Scalar,
    pub factor: usize,
    pub shift: isize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Row {
    Scalars(usize),
    Array(Count),
    /// The first token says how many follow.
    CountedArray,
    /// The first token says what kind of line it is.
    Tagged,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub row: Row,
    /// Without it, there is one line.
    pub rounds: Option<Count>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layout {
    pub framing: Framing,
    pub parts: Vec<Part>,
}

impl Count {
    /// The scalar itself, with no factor and no shift.
    pub fn plain(of: Scalar) -> Self {
        Self {
            of,
            factor: 1,
            shift: 0,
        }
    }

    pub fn in_case(self, case: &Case<'_>) -> Option<usize> {
        let stated: usize = case[self.of.0][0][self.of.1].parse().ok()?;
        stated
            .checked_mul(self.factor)?
            .checked_add_signed(self.shift)
    }

    fn cost(self) -> usize {
        6 * self.shift.unsigned_abs() + 8 * (self.factor - 1)
    }
}

impl Part {
    /// A scalar costs 10.
    fn cost(self) -> usize {
        let of_row = match self.row {
            Row::Scalars(count) => 10 * count.max(1),
            // A matrix seldom has a width such as `n - 1`.
            Row::Array(count) if self.rounds.is_some() => 12 + 4 * count.cost(),
            Row::Array(count) => 12 + count.cost(),
            Row::CountedArray => 28,
            Row::Tagged => 60,
        };
        of_row + self.rounds.map_or(0, |rounds| 4 + rounds.cost())
    }

    /// The lines that it takes from the start of `rest`.
    fn lines_of<'a>(self, rest: &'a [Line<'a>], case: &Case<'_>) -> Option<&'a [Line<'a>]> {
        let lines = rest.get(..self.rounds.map_or(Some(1), |rounds| rounds.in_case(case))?)?;
        let fits = |line: &Line<'_>| match self.row {
            Row::Scalars(count) => line.len() == count,
            Row::Array(count) => count.in_case(case) == Some(line.len()),
            Row::CountedArray => line
                .first()
                .is_some_and(|count| count.parse() == Ok(line.len() - 1)),
            Row::Tagged => line.first().is_some_and(|tag| {
                let first_of_its_kind = lines.iter().find(|other| other.first() == Some(tag));
                first_of_its_kind.is_some_and(|other| other.len() == line.len())
            }),
        };
        lines.iter().all(fits).then_some(lines)
    }
}

impl Layout {
    /// One test case from the start of `rest`, which is left at its end.
    fn read_case<'a>(&self, rest: &mut &'a [Line<'a>]) -> Option<Case<'a>> {
        let mut case = Case::new();
        for part in &self.parts {
            let lines = part.lines_of(rest, &case)?;
            *rest = &rest[lines.len()..];
            case.push(lines);
        }
        Some(case)
    }

    /// The number of test cases if that is known, and the lines that they are in.
    fn frame<'a>(&self, table: &'a Table<'a>) -> Option<(Option<usize>, &'a [Line<'a>])> {
        match (self.framing, &table[..]) {
            (Framing::Counted, [first, rest @ ..]) if first.len() == 1 => {
                Some((Some(first[0].parse().ok()?), rest))
            }
            (Framing::Counted, _) => None,
            (Framing::Single, all) => Some((Some(1), all)),
            (Framing::UntilTheEnd, all) => Some((None, all)),
        }
    }

    fn read_all<'a>(&self, table: &'a Table<'a>) -> Option<Vec<Case<'a>>> {
        let (count, mut rest) = self.frame(table)?;
        let mut cases = Vec::new();
        while !rest.is_empty() && count != Some(cases.len()) && !self.parts.is_empty() {
            cases.push(self.read_case(&mut rest)?);
        }
        (rest.is_empty() && count.is_none_or(|count| count == cases.len())).then_some(cases)
    }

    /// Those that fit after the present ones, in the first test case of every sample.
    fn next_parts(&self, tables: &[Table<'_>]) -> Option<Vec<Part>> {
        let mut places = Vec::new();
        for table in tables {
            let (_, mut rest) = self.frame(table)?;
            places.push((self.read_case(&mut rest)?, rest));
        }
        let mut counts = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            if let Part {
                row: Row::Scalars(scalars),
                rounds: None,
            } = *part
            {
                for of in (0..scalars).map(|position| (index, position)) {
                    counts.extend(
                        [(1, 0), (1, -1), (1, 1), (2, 0)].map(|(factor, shift)| Count {
                            of,
                            factor,
                            shift,
                        }),
                    );
                }
            }
        }
        let width = places.iter().find_map(|(_, rest)| rest.first())?.len();
        let mut rows = vec![Row::CountedArray, Row::Tagged];
        rows.extend((width <= MOST_SCALARS_IN_A_LINE).then_some(Row::Scalars(width)));
        rows.extend(counts.iter().copied().map(Row::Array));
        let mut parts = Vec::new();
        for row in rows {
            parts.extend((row != Row::Tagged).then_some(Part { row, rounds: None }));
            parts.extend(counts.iter().map(|&count| Part {
                row,
                rounds: Some(count),
            }));
        }
        parts.retain(|part| {
            let taken = places
                .iter()
                .map(|(case, rest)| part.lines_of(rest, case).map(<[_]>::len));
            taken.sum::<Option<usize>>().is_some_and(|lines| lines > 0)
        });
        Some(parts)
    }
}

/// The layout, and the test cases of each sample under it.
pub fn find<'a>(tables: &'a [Table<'a>]) -> Option<(Layout, Vec<Vec<Case<'a>>>)> {
    let framings = [
        (0, Framing::Single),
        (16, Framing::Counted),
        (45, Framing::UntilTheEnd),
    ];
    let starts = framings.map(|(cost, framing)| {
        Reverse((
            cost,
            Layout {
                framing,
                parts: Vec::new(),
            },
        ))
    });
    let mut queue = BinaryHeap::from(starts);
    for _ in 0..MOST_LAYOUTS_TRIED {
        let Reverse((cost, layout)) = queue.pop()?;
        let cases: Option<Vec<_>> = tables.iter().map(|table| layout.read_all(table)).collect();
        if let Some(cases) = cases.filter(|_| !layout.parts.is_empty()) {
            return Some((layout, cases));
        }
        for part in layout
            .next_parts(tables)
            .filter(|_| layout.parts.len() < MOST_PARTS)
            .unwrap_or_default()
        {
            let mut longer = layout.clone();
            longer.parts.push(part);
            queue.push(Reverse((cost + part.cost(), longer)));
        }
    }
    None
}
