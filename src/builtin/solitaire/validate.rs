//! The constraints of the statement, byte for byte.

use super::position::{SEPARATORS, SIDE};
use crate::builtin::scanner::Scanner;
use crate::model::violation::Violation;

pub fn validate(input: &[u8]) -> Result<(), Violation> {
    let mut scanner = Scanner::new(input);
    loop {
        position(&mut scanner)?;
        if scanner.rest().is_empty() {
            return Err(scanner.unexpected("the second position of the pair"));
        }
        position(&mut scanner)?;
        if scanner.rest().is_empty() {
            return Ok(());
        }
    }
}

fn position(scanner: &mut Scanner) -> Result<(), Violation> {
    let mut taken = [[false; SIDE]; SIDE];
    for separator in SEPARATORS {
        let offset = scanner.offset();
        let row = scanner.number("row", 1..=SIDE)?;
        scanner.expect(b' ')?;
        let column = scanner.number("column", 1..=SIDE)?;
        if taken[row - 1][column - 1] {
            let message = format!("the four squares must differ, found {row} {column} twice");
            return Err(scanner.violation_at(offset, message));
        }
        taken[row - 1][column - 1] = true;
        scanner.expect(separator)?;
    }
    Ok(())
}
