//! An input as a grid that can be edited.

use std::ops::{Index, IndexMut};

/// A row and a column, from 0.
pub type Square = (usize, usize);

pub const FREE: u8 = b'.';
pub const BLOCKED: u8 = b'#';
pub const START: u8 = b'A';
pub const GOAL: u8 = b'B';

pub const DIAGONALS: [(isize, isize); 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

/// A and B are marks in the grid, so they follow along when it is cropped or mirrored.
#[derive(Clone)]
pub struct Board {
    pub side: usize,
    cells: Vec<u8>,
}

impl Board {
    pub fn from_fn(side: usize, mut cell: impl FnMut(Square) -> u8) -> Self {
        let mut cells = Vec::with_capacity(side * side);
        for row in 0..side {
            cells.extend((0..side).map(|column| cell((row, column))));
        }
        Board { side, cells }
    }

    /// The input must be valid.
    pub fn parse(input: &[u8]) -> Self {
        let fields: Vec<&[u8]> = input.splitn(6, u8::is_ascii_whitespace).collect();
        let [side, start_row, start_column, goal_row, goal_column] = std::array::from_fn(|field| {
            let digits = fields[field].iter();
            digits.fold(0, |value, digit| value * 10 + usize::from(digit - b'0'))
        });
        let board = Board::from_fn(side, |(row, column)| fields[5][row * (side + 1) + column]);
        board.with_ends(
            (start_row - 1, start_column - 1),
            (goal_row - 1, goal_column - 1),
        )
    }

    pub fn with_ends(mut self, start: Square, goal: Square) -> Self {
        self[start] = START;
        self[goal] = GOAL;
        self
    }

    /// Where A and B are, unless an edit has lost one of them.
    pub fn ends(&self) -> Option<[Square; 2]> {
        let find = |mark| self.cells.iter().position(|&cell| cell == mark);
        Some([find(START)?, find(GOAL)?].map(|index| (index / self.side, index % self.side)))
    }

    pub fn to_input(&self) -> Option<Vec<u8>> {
        let [start, goal] = self
            .ends()?
            .map(|(row, column)| format!("{} {}", row + 1, column + 1));
        let mut input = format!("{}\n{start}\n{goal}\n", self.side).into_bytes();
        for row in self.cells.chunks(self.side) {
            input.extend(
                row.iter()
                    .map(|&cell| if cell == BLOCKED { BLOCKED } else { FREE }),
            );
            input.push(b'\n');
        }
        Some(input)
    }

    pub fn blocked_count(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell == BLOCKED).count()
    }

    pub fn step(&self, (row, column): Square, (down, right): (isize, isize)) -> Option<Square> {
        let to = (
            row.checked_add_signed(down)?,
            column.checked_add_signed(right)?,
        );
        (to.0 < self.side && to.1 < self.side).then_some(to)
    }

    /// One of the eight rotations and reflections, chosen by the low three bits of `symmetry`.
    pub fn mirrored(&self, symmetry: usize) -> Self {
        let flip = |line, bit: usize| {
            if symmetry & bit == 0 {
                line
            } else {
                self.side - 1 - line
            }
        };
        Board::from_fn(self.side, |(row, column)| match symmetry & 4 {
            0 => self[(flip(row, 1), flip(column, 2))],
            _ => self[(flip(column, 1), flip(row, 2))],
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
