//! Simpler boards: smaller, or else with fewer blocked squares, or else with A and B closer.

use super::MIN_SIDE;
use super::board::{BLOCKED, Board, Ends, FREE, Offset, Square};
use crate::builtin::Candidates;
use crate::support::shrinking::halvings;

/// A big board is cut in only about this many places, so that later candidates get their turn.
const CUTS_TRIED: usize = 16;
/// The most rows and columns by which A or B is moved at a time.
const LONGEST_NUDGE: isize = 2;

pub fn simplify(input: &[u8]) -> Candidates {
    let board = Board::parse(input);
    let edits = crops(board.side)
        .into_iter()
        .chain(cuts(board.side))
        .chain(clearings(board.side))
        .chain(nudges());
    Box::new(edits.filter_map(move |edit| edit.apply(&board)?.to_input()))
}

/// An edit is described first and applied on demand, because a full-size board is megabytes.
#[derive(Clone, Copy)]
enum Edit {
    /// Removes `width` rows and as many columns, from those of `at` on.
    RemoveLines { at: Square, width: usize },
    /// Keeps the middle.
    RemoveBorder { width: usize },
    /// Slides one part of the board diagonally over the other, which shortens the moves across.
    CloseUp { seam: Seam, width: usize },
    /// Frees a block of squares.
    Clear { corner: Square, width: usize },
    /// Moves A or B.
    Nudge { end: End, by: Offset },
}

/// A diagonal line across the board, counted from the top corner that it cuts off.
#[derive(Clone, Copy)]
enum Seam {
    FromTopLeft(usize),
    FromTopRight(usize),
}

#[derive(Clone, Copy)]
enum End {
    Start,
    Goal,
}

/// Edits that remove lines along the edges.
fn crops(side: usize) -> Vec<Edit> {
    let mut edits = Vec::new();
    for width in halvings(side - MIN_SIDE) {
        for at in grid([side - width, 0].into_iter()) {
            edits.push(Edit::RemoveLines { at, width });
        }
        if width > 1 {
            edits.push(Edit::RemoveBorder { width: width / 2 });
        }
    }
    edits
}

/// Edits that remove something from the inside.
fn cuts(side: usize) -> Vec<Edit> {
    let mut edits = Vec::new();
    let widest = (side / 4).max(2);
    for width in halvings(widest) {
        let new_side = side - width;
        if new_side < MIN_SIDE {
            continue;
        }
        for diagonal in places_to_cut(2 * new_side - 1) {
            for seam in [Seam::FromTopLeft(diagonal), Seam::FromTopRight(diagonal)] {
                edits.push(Edit::CloseUp { seam, width });
            }
        }
        // An odd cut changes the colours beyond it, so it seldom helps on a big board.
        if width % 2 == 0 || side <= CUTS_TRIED {
            for at in grid(places_to_cut(new_side)) {
                edits.push(Edit::RemoveLines { at, width });
            }
        }
    }
    edits
}

/// A full-size board has millions of these, so they are made on demand.
fn clearings(side: usize) -> impl Iterator<Item = Edit> {
    halvings(side).flat_map(move |width| {
        let corners = grid((0..side).step_by(width));
        corners.map(move |corner| Edit::Clear { corner, width })
    })
}

fn nudges() -> Vec<Edit> {
    let mut edits = Vec::new();
    for by in grid(-LONGEST_NUDGE..=LONGEST_NUDGE) {
        for end in [End::Start, End::Goal] {
            edits.push(Edit::Nudge { end, by });
        }
    }
    edits
}

fn places_to_cut(last: usize) -> impl Iterator<Item = usize> + Clone {
    (0..=last).step_by(last / CUTS_TRIED + 1)
}

/// Every row among `lines` with every column among them, row by row.
fn grid<T: Copy>(lines: impl Iterator<Item = T> + Clone) -> impl Iterator<Item = (T, T)> {
    let columns = lines.clone();
    lines.flat_map(move |row| columns.clone().map(move |column| (row, column)))
}

impl Edit {
    /// `None` where the result would be no simpler.
    fn apply(self, board: &Board) -> Option<Board> {
        match self {
            Edit::RemoveLines { at, width } => Some(remove_lines(board, at, width)),
            Edit::RemoveBorder { width } => Some(remove_border(board, width)),
            Edit::CloseUp { seam, width } => Some(close_up(board, seam, width)),
            Edit::Clear { corner, width } => clear(board, corner, width),
            Edit::Nudge { end, by } => nudge(board, end, by),
        }
    }
}

fn remove_lines(board: &Board, (first_row, first_column): Square, width: usize) -> Board {
    let old_line = |line, cut| if line < cut { line } else { line + width };
    Board::from_fn(board.side - width, |(row, column)| {
        board[(old_line(row, first_row), old_line(column, first_column))]
    })
}

fn remove_border(board: &Board, width: usize) -> Board {
    Board::from_fn(board.side - 2 * width, |(row, column)| {
        board[(row + width, column + width)]
    })
}

/// The squares before the seam keep their distance from its corner of the board, and the rest
/// keep theirs from the opposite corner.
fn close_up(board: &Board, seam: Seam, width: usize) -> Board {
    let side = board.side - width;
    Board::from_fn(side, |(row, column)| {
        let from_right = side - 1 - column;
        let old_square = match seam {
            Seam::FromTopLeft(diagonal) if row + column < diagonal => (row, column),
            Seam::FromTopLeft(_) => (row + width, column + width),
            Seam::FromTopRight(diagonal) if row + from_right < diagonal => (row, column + width),
            Seam::FromTopRight(_) => (row + width, column),
        };
        board[old_square]
    })
}

fn clear(board: &Board, (top, left): Square, width: usize) -> Option<Board> {
    // The board is only copied if there is something to clear.
    let mut cleared = None;
    for row in top..board.side.min(top + width) {
        for column in left..board.side.min(left + width) {
            if board[(row, column)] == BLOCKED {
                let copy = cleared.get_or_insert_with(|| board.clone());
                copy[(row, column)] = FREE;
            }
        }
    }
    cleared
}

fn nudge(board: &Board, end: End, by: Offset) -> Option<Board> {
    let before = board.ends()?;
    let mut after = before;
    let moving = match end {
        End::Start => &mut after.start,
        End::Goal => &mut after.goal,
    };
    let from = *moving;
    let to = board.step(from, by)?;
    *moving = to;
    if board[to] != FREE || separation(after) >= separation(before) {
        return None;
    }
    let mut moved = board.clone();
    moved[from] = FREE;
    Some(moved.with_ends(after.start, after.goal))
}

/// Closer together is simpler, and after that, nearer the top left.
pub fn separation(ends: Ends) -> (usize, Ends) {
    let (start_row, start_column) = ends.start;
    let (goal_row, goal_column) = ends.goal;
    let distance = start_row.abs_diff(goal_row) + start_column.abs_diff(goal_column);
    (distance, ends)
}
