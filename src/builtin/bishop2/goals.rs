//! What a full test set should reach.

use super::board::{BLOCKED, Board, Ends, FREE, Square, colour};
use super::reference::fewest_moves;
use super::{MAX_SIDE, MIN_SIDE};
use crate::builtin::goal::{self, Goal};

pub const NAMES: &[&str] = &goal::names(&GOALS);

#[rustfmt::skip]
const GOALS: [Goal<SolvedBoard>; 21] = [
    ("N = 2", |test| test.board.side == MIN_SIDE),
    ("N = 1500", |test| test.board.side == MAX_SIDE),
    ("no square is blocked", |test| test.board.blocked_count() == 0),
    ("every square but A and B is blocked", |test| test.free_count() == 2),
    ("answer -1, different colours", |test| !test.ends_share_colour()),
    ("answer -1, same colour", |test| test.is_walled_off()),
    ("answer -1, same colour, at N = 1500", |test| {
        test.is_walled_off() && test.board.side == MAX_SIDE
    }),
    ("answer 1", |test| test.answer == Some(1)),
    ("answer above 65535", |test| test.answer > Some(u16::MAX.into())),
    ("Ax = 1", |test| test.starts_on(Edge::FirstRow)),
    ("Ax = N", |test| test.starts_on(Edge::LastRow)),
    ("Ay = 1", |test| test.starts_on(Edge::FirstColumn)),
    ("Ay = N", |test| test.starts_on(Edge::LastColumn)),
    ("Bx = 1", |test| test.ends_on(Edge::FirstRow)),
    ("Bx = N", |test| test.ends_on(Edge::LastRow)),
    ("By = 1", |test| test.ends_on(Edge::FirstColumn)),
    ("By = N", |test| test.ends_on(Edge::LastColumn)),
    ("must turn on the first row", |test| test.must_turn_on(Edge::FirstRow)),
    ("must turn on the last row", |test| test.must_turn_on(Edge::LastRow)),
    ("must turn on the first column", |test| test.must_turn_on(Edge::FirstColumn)),
    ("must turn on the last column", |test| test.must_turn_on(Edge::LastColumn)),
];

pub fn reached(input: &[u8]) -> Vec<&'static str> {
    let board = Board::parse(input);
    let test = SolvedBoard {
        ends: board.ends().expect("a valid input has A and B"),
        answer: fewest_moves(input),
        board,
    };
    goal::reached(&GOALS, &test)
}

struct SolvedBoard {
    board: Board,
    ends: Ends,
    answer: Option<u32>,
}

#[derive(Clone, Copy)]
enum Edge {
    FirstRow,
    LastRow,
    FirstColumn,
    LastColumn,
}

impl SolvedBoard {
    fn free_count(&self) -> usize {
        self.board.side * self.board.side - self.board.blocked_count()
    }

    fn ends_share_colour(&self) -> bool {
        colour(self.ends.start) == colour(self.ends.goal)
    }

    fn is_walled_off(&self) -> bool {
        self.answer.is_none() && self.ends_share_colour()
    }

    fn starts_on(&self, edge: Edge) -> bool {
        self.lies_on(edge, self.ends.start)
    }

    fn ends_on(&self, edge: Edge) -> bool {
        self.lies_on(edge, self.ends.goal)
    }

    /// Whether blocking this edge changes the answer.
    fn must_turn_on(&self, edge: Edge) -> bool {
        let closed = Board::from_fn(self.board.side, |square| match self.board[square] {
            FREE if self.lies_on(edge, square) => BLOCKED,
            cell => cell,
        });
        let input = closed.to_input().expect("A and B were left in place");
        fewest_moves(&input) != self.answer
    }

    fn lies_on(&self, edge: Edge, (row, column): Square) -> bool {
        let last = self.board.side - 1;
        match edge {
            Edge::FirstRow => row == 0,
            Edge::LastRow => row == last,
            Edge::FirstColumn => column == 0,
            Edge::LastColumn => column == last,
        }
    }
}
