//! The values of fields and expressions.

use std::cmp::Ordering;
use std::fmt;
use std::io::Write;
use std::sync::Arc;

use crate::support::text;

pub const MOST_DECIMALS: u32 = 18;
const SHOWN_WIDTH: usize = 30;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Integer(i128),
    Real(Decimal),
    Text(Arc<[u8]>),
    Truth(bool),
}

/// `digits` with a point before the last `decimals` of them. 1.50 keeps its zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Decimal {
    pub digits: i128,
    pub decimals: u32,
}

impl Decimal {
    pub fn of_integer(digits: i128) -> Self {
        Self {
            digits,
            decimals: 0,
        }
    }

    /// The digits of the greatest number with so many decimals that is not above this one.
    pub fn floor_to(self, decimals: u32) -> i128 {
        match decimals.checked_sub(self.decimals) {
            Some(more) => self.digits.saturating_mul(10_i128.pow(more)),
            None => self
                .digits
                .div_euclid(10_i128.pow(self.decimals - decimals)),
        }
    }

    pub fn ceiling_to(self, decimals: u32) -> i128 {
        let digits = self.digits.saturating_neg();
        Self { digits, ..self }.floor_to(decimals).saturating_neg()
    }

    pub fn order(self, other: Self) -> Ordering {
        let parts = |number: Self| {
            let fraction = number.digits.rem_euclid(10_i128.pow(number.decimals));
            (
                number.floor_to(0),
                fraction * 10_i128.pow(MOST_DECIMALS - number.decimals),
            )
        };
        parts(self).cmp(&parts(other))
    }

    /// With no zero at the end of its decimals.
    fn shortest(mut self) -> Self {
        while self.decimals > 0 && self.digits % 10 == 0 {
            self.digits /= 10;
            self.decimals -= 1;
        }
        self
    }
}

impl Value {
    pub fn text(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::Text(bytes.into())
    }

    pub fn as_integer(&self) -> Option<i128> {
        match self {
            Self::Integer(integer) => Some(*integer),
            _ => None,
        }
    }

    pub fn as_short_integer(&self) -> Option<i64> {
        self.as_integer()?.try_into().ok()
    }

    pub fn as_decimal(&self) -> Option<Decimal> {
        match self {
            Self::Integer(integer) => Some(Decimal::of_integer(*integer)),
            Self::Real(real) => Some(*real),
            _ => None,
        }
    }

    /// That of a text, and else 0.
    pub fn length(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            _ => 0,
        }
    }

    /// What bounds and totals measure: an integer itself, or the length of a text.
    pub fn quantity(&self) -> i128 {
        self.as_integer().unwrap_or(self.length() as i128)
    }

    /// The same for all values that are equal, such as 2 and 2.00.
    pub fn canonical(&self) -> Self {
        match self {
            Self::Real(real) => match real.shortest() {
                Decimal {
                    digits,
                    decimals: 0,
                } => Self::Integer(digits),
                shortest => Self::Real(shortest),
            },
            other => other.clone(),
        }
    }

    /// Nothing for a number and a text.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(own), Self::Integer(other)) => Some(own.cmp(other)),
            (Self::Text(own), Self::Text(other)) => Some(own.cmp(other)),
            (Self::Truth(own), Self::Truth(other)) => Some(own.cmp(other)),
            _ => Some(self.as_decimal()?.order(other.as_decimal()?)),
        }
    }

    /// For sorting, where values that cannot be compared count as equal.
    pub fn order_or_equal(&self, other: &Self) -> Ordering {
        self.order(other).unwrap_or(Ordering::Equal)
    }

    /// As it stands in an input.
    pub fn write_to(&self, out: &mut Vec<u8>) {
        // Writing to a vector cannot fail.
        let _ = match self {
            Self::Integer(integer) => match i64::try_from(*integer) {
                Ok(short) => out.write_all(itoa::Buffer::new().format(short).as_bytes()),
                Err(_) => write!(out, "{integer}"),
            },
            Self::Real(Decimal {
                digits,
                decimals: 0,
            }) => write!(out, "{digits}"),
            Self::Real(Decimal { digits, decimals }) => {
                let sign = if *digits < 0 { "-" } else { "" };
                let (size, one) = (digits.unsigned_abs(), 10_u128.pow(*decimals));
                write!(
                    out,
                    "{sign}{}.{:0width$}",
                    size / one,
                    size % one,
                    width = *decimals as usize
                )
            }
            Self::Text(bytes) => out.write_all(bytes),
            Self::Truth(truth) => write!(out, "{truth}"),
        };
    }

    pub fn spelling(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes);
        bytes
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(bytes) => write!(f, "\"{}\"", text::quote(bytes, SHOWN_WIDTH)),
            other => f.write_str(&String::from_utf8_lossy(&other.spelling())),
        }
    }
}

/// A number as a strict validator wants it: with no `+`, no exponent, and no needless zero or sign.
pub fn parse_number(token: &[u8]) -> Option<Decimal> {
    let (is_negative, unsigned) = match token {
        [b'-', rest @ ..] => (true, rest),
        _ => (false, token),
    };
    if matches!(
        unsigned,
        [] | [b'.', ..] | [.., b'.'] | [b'0', b'0'..=b'9', ..]
    ) {
        return None;
    }
    let (size, point) = match short_integer(unsigned) {
        Some(size) => (size.into(), None),
        None => digits_and_point(unsigned)?,
    };
    let decimals = point.map_or(0, |point| unsigned.len() - point - 1) as u32;
    if decimals > MOST_DECIMALS || (is_negative && size == 0) {
        return None;
    }
    let digits = if is_negative { -size } else { size };
    Some(Decimal { digits, decimals })
}

/// Nearly every number is one, and 64 bits are much faster than 128.
fn short_integer(digits: &[u8]) -> Option<u64> {
    const MOST_DIGITS: usize = 19;
    if digits.len() > MOST_DIGITS {
        return None;
    }
    digits.iter().try_fold(0, |size, byte| {
        byte.is_ascii_digit()
            .then(|| size * 10 + u64::from(byte - b'0'))
    })
}

fn digits_and_point(unsigned: &[u8]) -> Option<(i128, Option<usize>)> {
    let mut size: i128 = 0;
    let mut point = None;
    for (index, &byte) in unsigned.iter().enumerate() {
        match byte {
            b'0'..=b'9' => size = size.checked_mul(10)?.checked_add((byte - b'0').into())?,
            b'.' if point.is_none() => point = Some(index),
            _ => return None,
        }
    }
    Some((size, point))
}
