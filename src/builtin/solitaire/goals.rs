//! What a full test set should reach.

use super::families::MAX_PAIRS;
use super::position::{FIRST_COLUMN, FIRST_ROW, LAST_COLUMN, LAST_ROW, Pair, parse, position_of};
use super::reference::{MOVE_LIMIT, Position, reachable, steps_without_jumps};
use crate::builtin::goal::{self, Goal};

pub const NAMES: &[&str] = &goal::names(&GOALS);

#[rustfmt::skip]
const GOALS: [Goal<SolvedPairs>; 22] = [
    ("one pair", |test| test.pairs.len() == 1),
    ("20 pairs", |test| test.pairs.len() == MAX_PAIRS as usize),
    ("YES and NO in one file", |test| {
        test.has(|pair| pair.is_yes()) && test.has(|pair| !pair.is_yes())
    }),
    ("distance 0", |test| test.has_distance(0)),
    ("distance 1", |test| test.has_distance(1)),
    ("distance 2", |test| test.has_distance(2)),
    ("distance 3", |test| test.has_distance(3)),
    ("distance 4", |test| test.has_distance(4)),
    ("distance 5", |test| test.has_distance(5)),
    ("distance 6", |test| test.has_distance(6)),
    ("distance 7", |test| test.has_distance(7)),
    ("distance 8", |test| test.has_distance(8)),
    ("distance 9", |test| test.has_distance(9)),
    ("distance 10", |test| test.has_distance(10)),
    ("distance above 10", |test| test.has(|pair| pair.distance.is_none())),
    ("YES only with jumps", |test| test.has(SolvedPair::needs_a_jump)),
    ("YES only with eight jumps", |test| test.has(SolvedPair::needs_only_jumps)),
    ("the same position in another order", |test| test.has(SolvedPair::is_reordered)),
    ("a piece on row 1", |test| test.has(|pair| pair.touches(FIRST_ROW))),
    ("a piece on row 8", |test| test.has(|pair| pair.touches(LAST_ROW))),
    ("a piece on column 1", |test| test.has(|pair| pair.touches(FIRST_COLUMN))),
    ("a piece on column 8", |test| test.has(|pair| pair.touches(LAST_COLUMN))),
];

const FARTHEST_NAMED: u8 = 10;

pub fn reached(input: &[u8]) -> Vec<&'static str> {
    let pairs = parse(input).into_iter().map(SolvedPair::new).collect();
    goal::reached(&GOALS, &SolvedPairs { pairs })
}

struct SolvedPairs {
    pairs: Vec<SolvedPair>,
}

struct SolvedPair {
    lines: Pair,
    start: Position,
    goal: Position,
    /// The fewest moves, unless that is more than `FARTHEST_NAMED`.
    distance: Option<u8>,
}

impl SolvedPairs {
    fn has(&self, fits: impl Fn(&SolvedPair) -> bool) -> bool {
        self.pairs.iter().any(fits)
    }

    fn has_distance(&self, moves: u8) -> bool {
        self.has(|pair| pair.distance == Some(moves))
    }
}

impl SolvedPair {
    fn new(lines: Pair) -> Self {
        let [start, goal] = lines.map(position_of);
        let distance = (0..=FARTHEST_NAMED).find(|&moves| reachable(start, goal, moves));
        Self {
            lines,
            start,
            goal,
            distance,
        }
    }

    fn is_yes(&self) -> bool {
        self.distance.is_some_and(|moves| moves <= MOVE_LIMIT)
    }

    fn needs_a_jump(&self) -> bool {
        self.is_yes() && steps_without_jumps(self.start, self.goal) > usize::from(MOVE_LIMIT)
    }

    /// A jump covers two steps.
    fn needs_only_jumps(&self) -> bool {
        self.is_yes() && steps_without_jumps(self.start, self.goal) == 2 * usize::from(MOVE_LIMIT)
    }

    fn is_reordered(&self) -> bool {
        self.start == self.goal && self.lines[0] != self.lines[1]
    }

    fn touches(&self, squares: Position) -> bool {
        (self.start | self.goal) & squares != 0
    }
}
