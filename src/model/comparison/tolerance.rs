//! Decides whether two numbers are within a tolerance, as the decimals that they are written as.
//!
//! Binary fractions would put 1.1 further than 0.1 from 1.0. They are fast, though, so they decide
//! every case that their rounding cannot change.

use bigdecimal::BigDecimal;

use super::Comparison;

/// A bound on the relative error that parsing and a few operations add up to.
const ROUNDING: f64 = 8.0 * f64::EPSILON;
/// Exact arithmetic is slow on more characters than these, or with a larger exponent.
const LONGEST_EXACT: usize = 1000;

#[derive(Clone, Copy)]
struct Number<'a> {
    text: &'a str,
    rounded: f64,
}

/// Decimal notation only: `inf`, `nan` and numbers that overflow are text.
pub fn number(token: &[u8]) -> Option<f64> {
    Number::parse(token).map(|number| number.rounded)
}

impl<'a> Number<'a> {
    fn parse(token: &'a [u8]) -> Option<Self> {
        let text = str::from_utf8(token).ok()?;
        let rounded: f64 = text.parse().ok()?;
        rounded.is_finite().then_some(Self { text, rounded })
    }

    fn is_integer(self) -> bool {
        !self.text.contains(['.', 'e', 'E'])
    }

    /// The rounded value stands in for one that is too long to work with, such as `1e-999999999`.
    fn exact(self) -> BigDecimal {
        if self.text.len() <= LONGEST_EXACT
            && let Ok(exact) = self.text.parse::<BigDecimal>()
            && exact.fractional_digit_count().unsigned_abs() <= LONGEST_EXACT as u64
        {
            return exact;
        }
        as_written(self.rounded)
    }
}

/// The shortest decimal that gives this value, which is how a person wrote it.
fn as_written(value: f64) -> BigDecimal {
    let decimal = format!("{value:e}").parse();
    decimal.expect("numbers and tolerances are finite")
}

impl Comparison {
    pub(super) fn has_tolerance(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }

    pub(super) fn close_enough(&self, expected: &[u8], got: &[u8]) -> bool {
        if !self.has_tolerance() {
            return false;
        }
        let (Some(expected), Some(got)) = (Number::parse(expected), Number::parse(got)) else {
            return false;
        };
        self.decide_by_rounded(expected, got)
            .unwrap_or_else(|| self.decide_exactly(expected, got))
    }

    /// Gives nothing if the case is too close to call.
    fn decide_by_rounded(&self, expected: Number<'_>, got: Number<'_>) -> Option<bool> {
        let absolute = self.absolute.unwrap_or(0.0);
        let relative = self.relative.unwrap_or(0.0);
        let allowed = absolute.max(relative * expected.rounded.abs());
        let error = (got.rounded - expected.rounded).abs();
        // The tiniest numbers are rounded by an amount, not by a share.
        let doubt = ROUNDING * (expected.rounded.abs() + got.rounded.abs() + allowed)
            + f64::MIN_POSITIVE * (1.0 + relative);
        if error + doubt < allowed {
            Some(true)
        } else if error - doubt > allowed {
            Some(false)
        } else if error == 0.0 && !(expected.is_integer() && got.is_integer()) {
            // A program may print one double with any number of digits.
            Some(true)
        } else {
            None
        }
    }

    fn decide_exactly(&self, expected: Number<'_>, got: Number<'_>) -> bool {
        let expected = expected.exact();
        let error = (got.exact() - &expected).abs();
        let within_absolute = |absolute| error <= as_written(absolute);
        let within_relative = |relative| error <= as_written(relative) * expected.abs();
        self.absolute.is_some_and(within_absolute) || self.relative.is_some_and(within_relative)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn within_absolute(tolerance: f64, expected: &str, got: &str) -> bool {
        let comparison = Comparison {
            absolute: Some(tolerance),
            ..Comparison::default()
        };
        comparison.close_enough(expected.as_bytes(), got.as_bytes())
    }

    fn within_relative(tolerance: f64, expected: &str, got: &str) -> bool {
        let comparison = Comparison {
            relative: Some(tolerance),
            ..Comparison::default()
        };
        comparison.close_enough(expected.as_bytes(), got.as_bytes())
    }

    #[test]
    fn the_boundary_is_exact() {
        assert!(within_absolute(1.0, "10", "11"));
        assert!(!within_absolute(1.0, "10", "11.000000001"));
        assert!(!within_absolute(1.0, "10", "11.000000000000000000001"));
        assert!(within_absolute(0.1, "1.0", "1.1"));
        assert!(within_absolute(
            1e-6,
            "123456789.000001",
            "123456789.000002"
        ));
        assert!(within_relative(0.1, "3", "3.3"));
        assert!(!within_relative(0.1, "3", "3.3000000001"));
    }

    #[test]
    fn only_integers_are_told_apart_beyond_a_double() {
        assert!(!within_absolute(
            0.5,
            "9007199254740993",
            "9007199254740992"
        ));
        assert!(within_absolute(1.0, "9007199254740993", "9007199254740994"));
        assert!(within_absolute(0.0, "0.1", "0.10000000000000000555"));
    }

    #[test]
    fn extreme_numbers_are_decided() {
        assert!(within_absolute(1.0, "1", "1e-999999999"));
        assert!(within_absolute(1.0, "1", "0e99999999999999999999999"));
        assert!(within_absolute(1.0, "1", "1e-9223372036854775808"));
        assert!(!within_absolute(1.0, "1", "-1e-900"));
        assert!(within_relative(2.0, "1e308", "-1e308"));
        assert!(!within_relative(1.9, "1e308", "-1e308"));
        assert!(within_absolute(
            1.0,
            "1",
            &format!("2.{}", "0".repeat(60_000))
        ));
    }

    /// `digits` times ten to the power of `exponent`, in one of the ways that programs print it.
    fn spell(digits: i128, exponent: i32, style: u8) -> String {
        let sign = if digits < 0 { "-" } else { "+" };
        let magnitude = digits.unsigned_abs().to_string();
        let length = magnitude.len() as i32;
        match style {
            0 => format!("{digits}e{exponent}"),
            1 => format!("{sign}00{magnitude}.E{exponent:+}"),
            2 => format!("{sign}.{magnitude}00e{}", exponent + length),
            _ => BigDecimal::new(digits.into(), (-exponent).into()).to_plain_string(),
        }
    }

    fn are_one_double(expected: &str, got: &str) -> bool {
        let are_integers = !format!("{expected}{got}").contains(['.', 'e', 'E']);
        !are_integers && expected.parse::<f64>() == got.parse::<f64>()
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn an_absolute_tolerance_agrees_with_integer_arithmetic(
            expected in (any::<i128>(), 20..127u32).prop_map(|(bits, shift)| bits >> shift),
            tolerance in (0..1000i128, 0..20u32).prop_map(|(digits, zeros)| digits * 10i128.pow(zeros)),
            excess in -2..=2i128,
            sign in prop::sample::select(vec![-1, 1]),
            exponent in prop_oneof![-25..3, -300..270],
            styles in (0..4u8, 0..4u8),
        ) {
            let error = sign * (tolerance + excess);
            let got = spell(expected + error, exponent, styles.0);
            let expected = spell(expected, exponent, styles.1);
            let should_match = error.abs() <= tolerance || are_one_double(&expected, &got);
            let tolerance = spell(tolerance, exponent, 0).parse().unwrap();
            prop_assert_eq!(within_absolute(tolerance, &expected, &got), should_match);
        }

        #[test]
        fn a_relative_tolerance_agrees_with_integer_arithmetic(
            millions in (any::<i128>(), 40..127u32).prop_map(|(bits, shift)| bits >> shift),
            millionths in prop_oneof![0..10i128, 0..3_000_000i128],
            excess in -2..=2i128,
            sign in prop::sample::select(vec![-1, 1]),
            exponent in prop_oneof![-25..3, -350..270],
            styles in (0..4u8, 0..4u8),
        ) {
            let allowed = millions.abs() * millionths;
            let error = sign * (allowed + excess);
            let expected = spell(millions * 1_000_000, exponent, styles.0);
            let got = spell(millions * 1_000_000 + error, exponent, styles.1);
            let should_match = error.abs() <= allowed || are_one_double(&expected, &got);
            let tolerance = spell(millionths, -6, 0).parse().unwrap();
            prop_assert_eq!(within_relative(tolerance, &expected, &got), should_match);
        }
    }
}
