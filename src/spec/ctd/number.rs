//! Numbers as they are written in an input or in a script.

use num_bigint::BigInt;
use num_rational::BigRational;

/// Working with a longer number, or a larger exponent, would take seconds.
const MOST_DIGITS: usize = 200_000;

/// The parts of `-12.50e-3`.
pub struct Numeral<'a> {
    pub text: &'a [u8],
    pub is_negative: bool,
    pub whole: &'a [u8],
    pub decimals: &'a [u8],
    /// With its sign.
    pub exponent: Option<&'a [u8]>,
}

fn digits_at(text: &[u8], start: usize) -> &[u8] {
    let rest = text.get(start..).unwrap_or_default();
    let length = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    &rest[..length]
}

impl<'a> Numeral<'a> {
    /// The integer at the start of `text`.
    pub fn integer_at(text: &'a [u8]) -> Option<Self> {
        let is_negative = text.starts_with(b"-");
        let whole = digits_at(text, is_negative.into());
        (!whole.is_empty()).then(|| Self {
            text: &text[..usize::from(is_negative) + whole.len()],
            is_negative,
            whole,
            decimals: &[],
            exponent: None,
        })
    }

    /// The longest number at the start of `text`.
    pub fn float_at(text: &'a [u8]) -> Option<Self> {
        let mut numeral = Self::integer_at(text)?;
        let mut end = numeral.text.len();
        if text.get(end) == Some(&b'.') && !digits_at(text, end + 1).is_empty() {
            numeral.decimals = digits_at(text, end + 1);
            end += 1 + numeral.decimals.len();
        }
        if matches!(text.get(end), Some(b'e' | b'E')) {
            let sign = usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
            let digits = digits_at(text, end + 1 + sign).len();
            if digits > 0 {
                numeral.exponent = Some(&text[end + 1..end + 1 + sign + digits]);
                end += 1 + sign + digits;
            }
        }
        numeral.text = &text[..end];
        Some(numeral)
    }

    pub fn has_leading_zero(&self) -> bool {
        let exponent = self.exponent.unwrap_or_default();
        let unsigned = exponent.strip_prefix(b"-").or(exponent.strip_prefix(b"+"));
        let mut parts = [self.whole, unsigned.unwrap_or(exponent)].into_iter();
        parts.any(|digits| matches!(digits, [b'0', _, ..]))
    }

    pub fn is_negative_zero(&self) -> bool {
        let mut digits = self.whole.iter().chain(self.decimals);
        self.is_negative && digits.all(|&digit| digit == b'0')
    }

    /// All its digits, as if it had no point and no exponent. Nothing if there are too many.
    pub fn digits(&self) -> Option<BigInt> {
        let digits = [self.whole, self.decimals].concat();
        if digits.len() > MOST_DIGITS {
            return None;
        }
        let size = BigInt::parse_bytes(&digits, 10)?;
        Some(if self.is_negative { -size } else { size })
    }

    pub fn fraction(&self) -> Option<BigRational> {
        let exponent: i32 = match self.exponent {
            Some(text) => str::from_utf8(text).ok()?.parse().ok()?,
            None => 0,
        };
        if exponent.unsigned_abs() as usize > MOST_DIGITS {
            return None;
        }
        let digits = self.digits()?;
        let shift = exponent - self.decimals.len() as i32;
        let scale = BigInt::from(10).pow(shift.unsigned_abs());
        Some(if shift < 0 {
            BigRational::new(digits, scale)
        } else {
            BigRational::from(digits * scale)
        })
    }
}
