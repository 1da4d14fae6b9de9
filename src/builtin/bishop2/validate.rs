//! The constraints of the statement, byte for byte.

use super::board::{BLOCKED, FREE, Square};
use super::{MAX_SIDE, MIN_SIDE};
use crate::builtin::scanner::Scanner;
use crate::model::violation::Violation;

pub fn validate(input: &[u8]) -> Result<(), Violation> {
    let mut scanner = Scanner::new(input);
    let side = scanner.number("N", MIN_SIDE..=MAX_SIDE)?;
    scanner.expect(b'\n')?;
    let start = square(&mut scanner, ["Ax", "Ay"], side)?;
    let goal_offset = scanner.offset();
    let goal = square(&mut scanner, ["Bx", "By"], side)?;
    if start == goal {
        return Err(scanner.violation_at(goal_offset, "B must differ from A".to_string()));
    }

    let board_offset = scanner.offset();
    for _ in 0..side {
        row(&mut scanner, side)?;
    }
    for (name, (row, column)) in [("A", start), ("B", goal)] {
        let offset = board_offset + row * (side + 1) + column;
        if input[offset] == BLOCKED {
            return Err(scanner.violation_at(offset, format!("{name} must be a free square")));
        }
    }
    scanner.expect_end()
}

fn square(
    scanner: &mut Scanner,
    [row_name, column_name]: [&str; 2],
    side: usize,
) -> Result<Square, Violation> {
    let row = scanner.number(row_name, 1..=side)?;
    scanner.expect(b' ')?;
    let column = scanner.number(column_name, 1..=side)?;
    scanner.expect(b'\n')?;
    Ok((row - 1, column - 1))
}

fn row(scanner: &mut Scanner, side: usize) -> Result<(), Violation> {
    let is_square = |&byte: &u8| (byte == FREE) | (byte == BLOCKED);
    // With no early exit the compiler checks many bytes at once.
    let all_squares = |row: &[u8]| row.iter().fold(true, |all, byte| all & is_square(byte));
    if scanner.rest().get(..side).is_some_and(all_squares) {
        scanner.skip(side);
        return scanner.expect(b'\n');
    }
    let good_bytes = scanner.rest().iter().copied().take_while(is_square).count();
    scanner.skip(good_bytes);
    Err(scanner.unexpected(format_args!("`.` or `#` in a row of {side}")))
}
