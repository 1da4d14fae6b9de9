//! Positions as the input lists them, and the moves between them.

use super::reference::{DIRECTIONS, Position, landing, squares};

pub const SIDE: usize = 8;
pub const SQUARES: usize = SIDE * SIDE;
pub const PIECES: usize = 4;

pub const FIRST_ROW: Position = 0xff;
pub const LAST_ROW: Position = FIRST_ROW << (SQUARES - SIDE);
pub const FIRST_COLUMN: Position = 0x0101_0101_0101_0101;
pub const LAST_COLUMN: Position = FIRST_COLUMN << (SIDE - 1);

/// What follows each piece in a line of input.
pub const SEPARATORS: [u8; PIECES] = *b"   \n";
/// A piece is written as a digit, a space, a digit and its separator.
const PIECE_BYTES: usize = 4;
const LINE_BYTES: usize = PIECES * PIECE_BYTES;
const PAIR_BYTES: usize = 2 * LINE_BYTES;

/// One line of input: the squares of the pieces, in the order written.
pub type Line = [usize; PIECES];
/// The start and the goal.
pub type Pair = [Line; 2];

/// The number of a square. All three count from 0.
pub fn square_at(row: usize, column: usize) -> usize {
    SIDE * row + column
}

/// The input must be valid.
pub fn parse(input: &[u8]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for text in input.chunks(PAIR_BYTES) {
        let (start, goal) = text.split_at(LINE_BYTES);
        pairs.push([parse_line(start), parse_line(goal)]);
    }
    pairs
}

fn parse_line(text: &[u8]) -> Line {
    let (pieces, _) = text.as_chunks::<PIECE_BYTES>();
    std::array::from_fn(|piece| {
        let [row, _, column, _] = pieces[piece];
        square_at(usize::from(row - b'1'), usize::from(column - b'1'))
    })
}

pub fn to_input(pairs: &[Pair]) -> Vec<u8> {
    let mut input = Vec::with_capacity(PAIR_BYTES * pairs.len());
    for line in pairs.as_flattened() {
        for (square, separator) in line.iter().zip(SEPARATORS) {
            let row = b'1' + (square / SIDE) as u8;
            let column = b'1' + (square % SIDE) as u8;
            input.extend([row, b' ', column, separator]);
        }
    }
    input
}

pub fn position_of(line: Line) -> Position {
    let mut position = 0;
    for square in line {
        position |= 1 << square;
    }
    position
}

pub fn sorted_line(position: Position) -> Line {
    let mut pieces = squares(position);
    std::array::from_fn(|_| pieces.next().expect("a position has four pieces"))
}

pub fn after_one_move(position: Position) -> Vec<Position> {
    let mut results = Vec::new();
    for from in squares(position) {
        for direction in DIRECTIONS {
            let (to, is_legal) = landing(position, from, direction);
            if is_legal {
                results.push(position ^ (1 << from) ^ (1 << to));
            }
        }
    }
    results
}
