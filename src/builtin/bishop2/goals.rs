//! What a full test set should reach.

use super::board::{BLOCKED, Board, FREE, Square, colour};
use super::reference::fewest_moves;
use super::{MAX_SIDE, MIN_SIDE};

pub const GOALS: &[&str] = &[
    "N = 2",
    "N = 1500",
    "no square is blocked",
    "every square but A and B is blocked",
    "answer -1, different colours",
    "answer -1, same colour",
    "answer -1, same colour, at N = 1500",
    "answer 1",
    "answer above 65535",
    "Ax = 1",
    "Ax = N",
    "Ay = 1",
    "Ay = N",
    "Bx = 1",
    "Bx = N",
    "By = 1",
    "By = N",
    "must turn on the first row",
    "must turn on the last row",
    "must turn on the first column",
    "must turn on the last column",
];

pub fn reached(input: &[u8]) -> Vec<&'static str> {
    let board = Board::parse(input);
    let [start, goal] = board.ends().expect("a valid input has A and B");
    let (side, answer) = (board.side, fewest_moves(input));
    let same_colour = colour(start) == colour(goal);
    let on_edges =
        |(row, column): Square| [row == 0, row == side - 1, column == 0, column == side - 1];
    let must_turn_on = |edge: usize| {
        let closed = Board::from_fn(side, |square| match board[square] {
            FREE if on_edges(square)[edge] => BLOCKED,
            cell => cell,
        });
        closed
            .to_input()
            .is_some_and(|input| fewest_moves(&input) != answer)
    };
    // In the order of `GOALS`.
    let facts = [
        side == MIN_SIDE,
        side == MAX_SIDE,
        board.blocked_count() == 0,
        board.blocked_count() == side * side - 2,
        !same_colour,
        answer.is_none() && same_colour,
        answer.is_none() && same_colour && side == MAX_SIDE,
        answer == Some(1),
        answer > Some(u16::MAX.into()),
    ];
    let facts = facts
        .into_iter()
        .chain(on_edges(start))
        .chain(on_edges(goal))
        .chain((0..4).map(must_turn_on));
    GOALS
        .iter()
        .zip(facts)
        .filter_map(|(&goal, holds)| holds.then_some(goal))
        .collect()
}
