//! Positions as the input lists them, and the moves between them.

use super::reference::{DIRECTIONS, Position, landing, squares};

/// One line of input: four squares, each `8 * row + column` from 0, in the order written.
pub type Line = [usize; 4];
pub type Pair = [Line; 2];

/// The input must be valid.
pub fn parse(input: &[u8]) -> Vec<Pair> {
    // A line is 16 bytes: eight digits, each followed by a space or the line break.
    let line = |text: &[u8]| {
        let number = |index: usize| usize::from(text[2 * index] - b'1');
        std::array::from_fn(|piece| 8 * number(2 * piece) + number(2 * piece + 1))
    };
    input
        .chunks(32)
        .map(|pair| [line(&pair[..16]), line(&pair[16..])])
        .collect()
}

pub fn to_input(pairs: &[Pair]) -> Vec<u8> {
    let mut input = Vec::with_capacity(32 * pairs.len());
    for line in pairs.as_flattened() {
        for (square, separator) in line.iter().zip(*b"   \n") {
            input.extend([
                b'1' + (square / 8) as u8,
                b' ',
                b'1' + (square % 8) as u8,
                separator,
            ]);
        }
    }
    input
}

pub fn position_of(line: Line) -> Position {
    line.iter()
        .fold(0, |position, square| position | 1 << square)
}

pub fn sorted_line(position: Position) -> Line {
    let mut pieces = squares(position);
    std::array::from_fn(|_| pieces.next().expect("a position has four pieces"))
}

pub fn after_one_move(position: Position) -> Vec<Position> {
    let moves = squares(position)
        .flat_map(|from| DIRECTIONS.map(|way| (from, landing(position, from, way))));
    moves
        .filter_map(|(from, (to, legal))| legal.then_some(position ^ 1 << from ^ 1 << to))
        .collect()
}
