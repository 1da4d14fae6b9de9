//! Picks the numbers out of a text.

use std::iter;
use std::sync::LazyLock;

use regex_lite::Regex;

/// The text without colours, and with each minus as a hyphen right before its number.
pub fn with_plain_signs(text: &[u8]) -> Vec<u8> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("\x1b\\[[0-9;]*[A-Za-z]").expect("a valid pattern"));
    let mut text = String::from_utf8_lossy(text).replace('−', "-");
    if text.contains('\x1b') {
        text = COLOUR.replace_all(&text, "").into_owned();
    }
    for currency in ['$', '€', '£', '¥', '₹'] {
        text = text.replace(&format!("-{currency}"), "-");
    }
    text.into_bytes()
}

/// Each number as it is written, such as `-1.5` or `2e9`.
pub fn numbers_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut position = 0;
    iter::from_fn(move || {
        let first_digit = position + text[position..].iter().position(u8::is_ascii_digit)?;
        let start = start_of_number(text, first_digit);
        let has_point = text[start..first_digit].contains(&b'.');
        position = end_of_number(text, first_digit, has_point);
        Some(&text[start..position])
    })
}

/// A point or a minus that is joined to a word is punctuation, as in `No.5` or `3-4`.
fn start_of_number(text: &[u8], first_digit: usize) -> usize {
    let mut start = first_digit;
    for mark in [b'.', b'-'] {
        let is_part = match text[..start] {
            [.., before, last] => last == mark && !before.is_ascii_alphanumeric() && before != mark,
            [only] => only == mark,
            [] => false,
        };
        if is_part {
            start -= 1;
        }
    }
    start
}

fn end_of_number(text: &[u8], first_digit: usize, has_point: bool) -> usize {
    let end_of_digits = |start: usize| {
        let digits = text[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit());
        start + digits.count()
    };
    let mut end = end_of_digits(first_digit);
    if !has_point && let [b'.', b'0'..=b'9', ..] = text[end..] {
        end = end_of_digits(end + 1);
    }
    match text[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => end_of_digits(end + 1),
        [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] => end_of_digits(end + 2),
        _ => end,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn numbers(text: &str) -> Vec<&str> {
        numbers_in(text.as_bytes())
            .map(|number| str::from_utf8(number).unwrap())
            .collect()
    }

    #[test]
    fn punctuation_is_not_part_of_a_number() {
        assert_eq!(numbers("x=-3, y: 4."), ["-3", "4"]);
        assert_eq!(numbers("No.5 is 3-4 or ...7"), ["5", "3", "4", "7"]);
        assert_eq!(numbers("-.5 $.25 1.2.3"), ["-.5", ".25", "1.2", "3"]);
        assert_eq!(numbers("1e-3 2eggs ---8"), ["1e-3", "2", "8"]);
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn every_digit_lies_in_one_number_that_can_be_read(text in "[0-9.eE+ a-]{0,12}") {
            let found = numbers(&text);
            let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
            prop_assert_eq!(digits(&found.concat()), digits(&text));
            prop_assert!(found.iter().all(|number| number.parse::<f64>().is_ok()));
        }
    }
}
