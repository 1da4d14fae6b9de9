//! The strict reading that both validators share: every byte must be the expected one.

use super::Violation;
use std::fmt::Display;
use std::ops::RangeInclusive;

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
        let length = self
            .rest()
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        let digits = &self.rest()[..length];
        let value = digits.iter().try_fold(0_usize, |value, digit| {
            value
                .checked_mul(10)?
                .checked_add(usize::from(digit - b'0'))
        });
        let broken = match (digits, value) {
            ([], _) => return Err(self.unexpected(format_args!("a number ({name})"))),
            ([b'0', _, ..], _) => "must not have a leading zero".to_string(),
            (_, Some(value)) if range.contains(&value) => {
                self.skip(length);
                return Ok(value);
            }
            (_, value) => {
                let found = value.map_or("far more".to_string(), |value| value.to_string());
                format!(
                    "must be from {} to {}, found {found}",
                    range.start(),
                    range.end()
                )
            }
        };
        Err(self.violation_at(self.offset, format!("{name} {broken}")))
    }

    pub fn expect(&mut self, byte: u8) -> Result<(), Violation> {
        if self.rest().first() != Some(&byte) {
            return Err(self.unexpected(describe(Some(byte))));
        }
        self.skip(1);
        Ok(())
    }

    pub fn expect_end(&self) -> Result<(), Violation> {
        match self.rest() {
            [] => Ok(()),
            _ => Err(self.unexpected(describe(None))),
        }
    }

    pub fn unexpected(&self, expected: impl Display) -> Violation {
        let found = describe(self.rest().first().copied());
        self.violation_at(self.offset, format!("expected {expected}, found {found}"))
    }

    /// Lines are counted only here, so a valid input never pays for it.
    pub fn violation_at(&self, offset: usize, message: String) -> Violation {
        let before = &self.input[..offset];
        Violation {
            line: 1 + before.iter().filter(|&&byte| byte == b'\n').count(),
            column: 1 + before
                .iter()
                .rev()
                .take_while(|&&byte| byte != b'\n')
                .count(),
            message,
        }
    }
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
