//! The strict reading that both validators share: every byte must be the expected one.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::model::violation::Violation;

pub struct Scanner<'a> {
    input: &'a [u8],
    offset: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Scanner { input, offset: 0 }
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.input[self.offset..]
    }

    /// Passes over bytes of `rest` that the caller has checked.
    pub fn skip(&mut self, bytes: usize) {
        self.offset += bytes;
    }

    pub fn number(&mut self, name: &str, range: RangeInclusive<usize>) -> Result<usize, Violation> {
        let rest = self.rest();
        let length = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let digits = &rest[..length];
        if digits.is_empty() {
            return Err(self.unexpected(format_args!("a number ({name})")));
        }
        if length > 1 && digits[0] == b'0' {
            let message = format!("{name} must not have a leading zero");
            return Err(self.violation_at(self.offset, message));
        }
        let found = match value_of(digits) {
            Some(value) if range.contains(&value) => {
                self.skip(length);
                return Ok(value);
            }
            Some(value) => value.to_string(),
            None => "far more".to_string(),
        };
        let (least, most) = range.into_inner();
        let message = format!("{name} must be from {least} to {most}, found {found}");
        Err(self.violation_at(self.offset, message))
    }

    pub fn expect(&mut self, byte: u8) -> Result<(), Violation> {
        if self.rest().first() != Some(&byte) {
            return Err(self.unexpected(describe(Some(byte))));
        }
        self.skip(1);
        Ok(())
    }

    pub fn expect_end(&self) -> Result<(), Violation> {
        if !self.rest().is_empty() {
            return Err(self.unexpected(describe(None)));
        }
        Ok(())
    }

    pub fn unexpected(&self, expected: impl Display) -> Violation {
        let found = describe(self.rest().first().copied());
        self.violation_at(self.offset, format!("expected {expected}, found {found}"))
    }

    pub fn violation_at(&self, offset: usize, message: String) -> Violation {
        Violation::at(self.input, offset, message)
    }
}

/// The number that these digits spell, unless it is too large to hold.
pub fn value_of(digits: &[u8]) -> Option<usize> {
    let mut value: usize = 0;
    for digit in digits {
        value = value.checked_mul(10)?;
        value = value.checked_add(usize::from(digit - b'0'))?;
    }
    Some(value)
}

fn describe(byte: Option<u8>) -> String {
    match byte {
        None => "the end of the input".to_string(),
        Some(b'\n') => "a line break".to_string(),
        Some(b'\r') => "a carriage return".to_string(),
        Some(b' ') => "a space".to_string(),
        Some(b'\t') => "a tab".to_string(),
        Some(byte) if byte.is_ascii_graphic() => format!("`{}`", char::from(byte)),
        Some(byte) => format!("byte 0x{byte:02x}"),
    }
}
