//! An input as a grid that can be edited.

use std::ops::{Index, IndexMut};

use crate::builtin::scanner::value_of;

/// A row and a column, from 0.
pub type Square = (usize, usize);
/// So many rows down, and so many columns to the right.
pub type Offset = (isize, isize);

pub const FREE: u8 = b'.';
pub const BLOCKED: u8 = b'#';
pub const START: u8 = b'A';
pub const GOAL: u8 = b'B';

pub const DIAGONALS: [Offset; 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

/// A board can be rotated or reflected in this many ways. The bits of a number choose one.
pub const SYMMETRIES: usize = 8;
const FLIP_ROWS: usize = 0b001;
const FLIP_COLUMNS: usize = 0b010;
const TRANSPOSE: usize = 0b100;

/// N, and the row and column of A and of B.
const HEADER_NUMBERS: usize = 5;

/// A and B are marks in the grid, so they follow along when it is cropped or mirrored.
#[derive(Clone)]
pub struct Board {
    pub side: usize,
    cells: Vec<u8>,
}

/// The squares of A and B.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ends {
    pub start: Square,
    pub goal: Square,
}

impl Board {
    /// Asks for the cells row by row.
    pub fn from_fn(side: usize, mut cell: impl FnMut(Square) -> u8) -> Self {
        let mut cells = Vec::with_capacity(side * side);
        for row in 0..side {
            cells.extend((0..side).map(|column| cell((row, column))));
        }
        Board { side, cells }
    }

    /// The input must be valid.
    pub fn parse(input: &[u8]) -> Self {
        let fields: Vec<&[u8]> = input
            .splitn(HEADER_NUMBERS + 1, u8::is_ascii_whitespace)
            .collect();
        let [side, start_row, start_column, goal_row, goal_column] =
            std::array::from_fn(|field| value_of(fields[field]).expect("the input is valid"));
        let start = (start_row - 1, start_column - 1);
        let goal = (goal_row - 1, goal_column - 1);
        let rows = fields[HEADER_NUMBERS];
        let line_length = side + 1;
        Board::from_fn(side, |(row, column)| rows[row * line_length + column])
            .with_ends(start, goal)
    }

    pub fn with_ends(mut self, start: Square, goal: Square) -> Self {
        self[start] = START;
        self[goal] = GOAL;
        self
    }

    /// Where A and B are, unless an edit has lost one of them.
    pub fn ends(&self) -> Option<Ends> {
        Some(Ends {
            start: self.find(START)?,
            goal: self.find(GOAL)?,
        })
    }

    fn find(&self, mark: u8) -> Option<Square> {
        let index = self.cells.iter().position(|&cell| cell == mark)?;
        Some((index / self.side, index % self.side))
    }

    /// The board as the statement writes it, unless A or B is lost.
    pub fn to_input(&self) -> Option<Vec<u8>> {
        let ends = self.ends()?;
        let mut header = format!("{}\n", self.side);
        for (row, column) in [ends.start, ends.goal] {
            header += &format!("{} {}\n", row + 1, column + 1);
        }
        let mut input = header.into_bytes();
        let without_mark = |&cell: &u8| if cell == BLOCKED { BLOCKED } else { FREE };
        for row in self.cells.chunks(self.side) {
            input.extend(row.iter().map(without_mark));
            input.push(b'\n');
        }
        Some(input)
    }

    pub fn blocked_count(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell == BLOCKED).count()
    }

    /// The square at this offset, if it is on the board.
    pub fn step(&self, (row, column): Square, (down, right): Offset) -> Option<Square> {
        let row = row.checked_add_signed(down)?;
        let column = column.checked_add_signed(right)?;
        (row < self.side && column < self.side).then_some((row, column))
    }

    /// The rotation or reflection with this number, which is below `SYMMETRIES`.
    pub fn mirrored(&self, symmetry: usize) -> Self {
        let last = self.side - 1;
        Board::from_fn(self.side, |(mut row, mut column)| {
            if symmetry & TRANSPOSE != 0 {
                std::mem::swap(&mut row, &mut column);
            }
            if symmetry & FLIP_ROWS != 0 {
                row = last - row;
            }
            if symmetry & FLIP_COLUMNS != 0 {
                column = last - column;
            }
            self[(row, column)]
        })
    }
}

pub fn colour((row, column): Square) -> usize {
    (row + column) % 2
}

impl Index<Square> for Board {
    type Output = u8;

    fn index(&self, (row, column): Square) -> &u8 {
        &self.cells[row * self.side + column]
    }
}

impl IndexMut<Square> for Board {
    fn index_mut(&mut self, (row, column): Square) -> &mut u8 {
        &mut self.cells[row * self.side + column]
    }
}
