//! Reads one line of a spec, piece by piece.

use super::Parsed;
use crate::spec::SpecError;
use crate::spec::failure::describe_next;
use crate::spec::input::value::{Decimal, MOST_DECIMALS, Value};

pub struct Cursor<'a> {
    pub line: usize,
    /// It never starts with a space.
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(line: usize, text: &'a str) -> Self {
        Self {
            line,
            rest: text.trim_start(),
        }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// What has been read since [`Self::rest`] gave `earlier`.
    pub fn read_since(&self, earlier: &str) -> String {
        earlier[..earlier.len() - self.rest.len()]
            .trim_end()
            .to_owned()
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (read, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        read
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('#')
    }

    pub fn error(&self, message: impl Into<String>) -> SpecError {
        SpecError::new(self.line, message)
    }

    pub fn expected(&self, what: &str) -> SpecError {
        let found = if self.is_at_end() { "\n" } else { self.rest };
        self.error(format!(
            "expected {what}, found {}",
            describe_next(found.as_bytes())
        ))
    }

    pub fn take(&mut self, symbol: &str) -> bool {
        let is_there = self.rest.starts_with(symbol);
        if is_there {
            self.advance(symbol.len());
        }
        is_there
    }

    pub fn require(&mut self, symbol: &str) -> Parsed<()> {
        if self.take(symbol) {
            return Ok(());
        }
        Err(self.expected(&format!("`{symbol}`")))
    }

    pub fn peek_word(&self) -> Option<&'a str> {
        let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
        let length = self.rest.find(|character| !is_in_word(character));
        let word = &self.rest[..length.unwrap_or(self.rest.len())];
        word.starts_with(|first: char| !first.is_numeric())
            .then_some(word)
    }

    pub fn word(&mut self) -> Option<&'a str> {
        Some(self.advance(self.peek_word()?.len()))
    }

    pub fn take_word(&mut self, word: &str) -> bool {
        self.peek_word() == Some(word) && self.take(word)
    }

    /// The `i` of `i in`, if that comes next.
    pub fn counter(&mut self) -> Option<&'a str> {
        let mut ahead = Self::new(self.line, self.rest);
        let name = ahead.word().filter(|_| ahead.take_word("in"))?;
        *self = ahead;
        Some(name)
    }

    /// What stands between `open` and the next `close` with no backslash before it.
    pub fn enclosed(&mut self, open: char, close: char) -> Parsed<Option<&'a str>> {
        let Some(inside) = self.rest.strip_prefix(open) else {
            return Ok(None);
        };
        let mut is_escaped = false;
        for (offset, character) in inside.char_indices() {
            if character == close && !is_escaped {
                self.advance(offset + 2);
                return Ok(Some(&inside[..offset]));
            }
            is_escaped = character == '\\' && !is_escaped;
        }
        Err(self.error(format!("this `{open}` is never closed")))
    }

    pub fn string(&mut self) -> Parsed<Option<Vec<u8>>> {
        let inside = self.enclosed('"', '"')?;
        Ok(inside.map(|text| {
            text.replace("\\\"", "\"")
                .replace("\\\\", "\\")
                .into_bytes()
        }))
    }

    /// Such as `7`, `200_000`, `2e5`, `0.25` or `1e-9`.
    pub fn number(&mut self) -> Parsed<Option<Value>> {
        let text = self.rest;
        let digits_from = |start: usize| {
            let bytes = text.bytes().skip(start);
            start
                + bytes
                    .take_while(|byte| byte.is_ascii_digit() || *byte == b'_')
                    .count()
        };
        let has_digit_at =
            |offset: usize| text.as_bytes().get(offset).is_some_and(u8::is_ascii_digit);
        if !has_digit_at(0) {
            return Ok(None);
        }
        let mut end = digits_from(0);
        let mut decimals = 0;
        if text[end..].starts_with('.') && has_digit_at(end + 1) {
            let point = end;
            end = digits_from(point + 1);
            decimals = text[point + 1..end].replace('_', "").len() as i64;
        }
        let digits = text[..end].replace(['_', '.'], "").parse::<i128>().ok();
        let mut exponent = Some(0);
        let first_of_exponent = end + 1 + usize::from(text[end..].starts_with("e-"));
        if text[end..].starts_with(['e', 'E']) && has_digit_at(first_of_exponent) {
            let start = end + 1;
            end = digits_from(first_of_exponent);
            exponent = text[start..end].parse::<i32>().ok();
        }
        let spelling = self.advance(end);
        let value = digits
            .zip(exponent)
            .and_then(|(digits, exponent)| scaled(digits, i64::from(exponent) - decimals));
        let complaint =
            format!("`{spelling}` does not fit in 128 bits with {MOST_DECIMALS} decimals");
        value.map(Some).ok_or_else(|| {
            self.error(complaint)
                .with_help("a longer number is a string, as in /[1-9][0-9]{0,99}/")
        })
    }
}

/// `digits` times ten to the power of `shift`.
fn scaled(digits: i128, shift: i64) -> Option<Value> {
    let size = u32::try_from(shift.unsigned_abs()).ok()?;
    if shift >= 0 {
        return Some(Value::Integer(
            digits.checked_mul(10_i128.checked_pow(size)?)?,
        ));
    }
    (size <= MOST_DECIMALS).then(|| {
        Value::Real(Decimal {
            digits,
            decimals: size,
        })
        .canonical()
    })
}
