//! Simpler boards: smaller, or else with fewer blocked squares, or else with A and B closer.

use super::MIN_SIDE;
use super::board::{BLOCKED, Board, FREE, Square};
use crate::builtin::Candidates;
use std::rc::Rc;

/// A big board is cut in only about this many places, so that later candidates get their turn.
const CUTS_TRIED: usize = 16;

pub fn simplify(input: &[u8]) -> Candidates {
    let board = Rc::new(Board::parse(input));
    let edits = crops(board.side)
        .chain(cuts(board.side))
        .chain(clearings(board.side))
        .chain(nudges());
    Box::new(edits.filter_map(move |edit| edit.apply(&board)?.to_input()))
}

/// Described first and applied on demand, because a full-size board is megabytes.
#[derive(Clone, Copy)]
enum Edit {
    /// Removes `width` rows and as many columns, from those of `at` on.
    RemoveLines {
        at: Square,
        width: usize,
    },
    /// Keeps the middle.
    RemoveBorder {
        width: usize,
    },
    /// Slides one part of the board diagonally over the other, which shortens the moves across.
    CloseUp {
        seam: usize,
        width: usize,
        mirror: bool,
    },
    Clear {
        corner: Square,
        width: usize,
    },
    /// Moves A (0) or B (1).
    Nudge {
        end: usize,
        by: (isize, isize),
    },
}

/// `most`, half of it, and so on down to 1.
fn halvings(most: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(most), |width| Some(width / 2)).take_while(|&width| width > 0)
}

fn places(last: usize) -> impl Iterator<Item = usize> + Clone {
    (0..=last).step_by(last / CUTS_TRIED + 1)
}

fn grid<T: Copy>(lines: impl Iterator<Item = T> + Clone) -> impl Iterator<Item = (T, T)> {
    let columns = lines.clone();
    lines.flat_map(move |row| columns.clone().map(move |column| (row, column)))
}

fn crops(side: usize) -> impl Iterator<Item = Edit> {
    halvings(side - MIN_SIDE).flat_map(move |width| {
        let corners = grid([side - width, 0].into_iter());
        let border = (width > 1).then_some(Edit::RemoveBorder { width: width / 2 });
        corners
            .map(move |at| Edit::RemoveLines { at, width })
            .chain(border)
    })
}

fn cuts(side: usize) -> impl Iterator<Item = Edit> {
    let widths = halvings((side / 4).max(2)).filter(move |width| side - width >= MIN_SIDE);
    widths.flat_map(move |width| {
        let close_ups = places(2 * (side - width) - 1).flat_map(move |seam| {
            [false, true].map(|mirror| Edit::CloseUp {
                seam,
                width,
                mirror,
            })
        });
        // An odd cut changes the colours beyond it, so it seldom helps on a big board.
        let worth_trying = width % 2 == 0 || side <= CUTS_TRIED;
        let lines = grid(places(side - width)).filter(move |_| worth_trying);
        close_ups.chain(lines.map(move |at| Edit::RemoveLines { at, width }))
    })
}

fn clearings(side: usize) -> impl Iterator<Item = Edit> {
    halvings(side).flat_map(move |width| {
        grid((0..side).step_by(width)).map(move |corner| Edit::Clear { corner, width })
    })
}

fn nudges() -> impl Iterator<Item = Edit> {
    grid(-2..=2).flat_map(|by| [0, 1].map(|end| Edit::Nudge { end, by }))
}

impl Edit {
    /// `None` where the result would be no simpler.
    fn apply(self, board: &Board) -> Option<Board> {
        match self {
            Edit::RemoveLines { at, width } => {
                let old = |line, cut| if line < cut { line } else { line + width };
                let cell = |(row, column)| board[(old(row, at.0), old(column, at.1))];
                Some(Board::from_fn(board.side - width, cell))
            }
            Edit::RemoveBorder { width } => {
                let cell = |(row, column)| board[(row + width, column + width)];
                Some(Board::from_fn(board.side - 2 * width, cell))
            }
            Edit::CloseUp {
                seam,
                width,
                mirror,
            } => {
                let side = board.side - width;
                Some(Board::from_fn(side, |(row, column)| {
                    let beyond = row + if mirror { side - 1 - column } else { column } >= seam;
                    let shift = |applies| if applies { width } else { 0 };
                    board[(row + shift(beyond), column + shift(beyond != mirror))]
                }))
            }
            Edit::Clear { corner, width } => clear(board, corner, width),
            Edit::Nudge { end, by } => nudge(board, end, by),
        }
    }
}

fn clear(board: &Board, (top, left): Square, width: usize) -> Option<Board> {
    let mut cleared = None;
    for square in grid(0..width).map(|(row, column)| (top + row, left + column)) {
        if square.0 < board.side && square.1 < board.side && board[square] == BLOCKED {
            cleared.get_or_insert_with(|| board.clone())[square] = FREE;
        }
    }
    cleared
}

fn nudge(board: &Board, end: usize, by: (isize, isize)) -> Option<Board> {
    let before = board.ends()?;
    let mut after = before;
    after[end] = board.step(before[end], by)?;
    (board[after[end]] == FREE && separation(after) < separation(before)).then(|| {
        let mut moved = board.clone();
        moved[before[end]] = FREE;
        moved.with_ends(after[0], after[1])
    })
}

/// Closer together is simpler, and after that, nearer the top left.
pub fn separation(ends @ [start, goal]: [Square; 2]) -> (usize, [Square; 2]) {
    (start.0.abs_diff(goal.0) + start.1.abs_diff(goal.1), ends)
}
