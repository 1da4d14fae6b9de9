//! Blanks out what differs between two runs of one faulty program, or between two students' copies
//! of one fault.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

const BLANK: &str = "…";
/// Memory that was never set seldom reads as less than this.
const SMALLEST_GARBAGE: f64 = 1e4;
/// A wrong calculation tends to be nearer to the answer than this factor.
const FAR_FROM_THE_ANSWER: f64 = 100.0;
/// A number with no more digits than this before its zeros was chosen by somebody.
const DIGITS_OF_A_ROUND_NUMBER: usize = 2;
const LIMITS_OF_INTEGERS: [&str; 5] = [
    "2147483647",
    "2147483648",
    "4294967295",
    "9223372036854775807",
    "9223372036854775808",
];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// A pointer, Java's `Object@1b6d3586`, or bytes that are no text.
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b0x[0-9a-fA-F]{4,}|@[0-9a-f]{5,8}\b|(?:\\x[89a-f][0-9a-f]\S*)+"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"));
static PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\S+\.\w+:\d+(?::\d+)?:? ?"));
static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"'[^']*'|"[^"]*"|`[^`']*[`']"#));

/// `printed` without its addresses and its garbage values. `expected` and `input` show which numbers
/// could have been meant.
pub fn without_garbage(printed: &str, expected: &str, input: &str) -> String {
    let largest_expected = numbers_in(expected).map(f64::abs).fold(0.0, f64::max);
    let is_garbage = |text: &str| {
        let value: f64 = text.parse().unwrap_or_default();
        let is_huge = value.abs() >= SMALLEST_GARBAGE.max(FAR_FROM_THE_ANSWER * largest_expected);
        let is_tiny = value != 0.0 && value.abs() < f64::from(f32::MIN_POSITIVE);
        (is_huge || is_tiny) && !is_chosen(text) && !numbers_in(input).any(|given| given == value)
    };
    let printed = ADDRESS.replace_all(printed, BLANK);
    let blanked = NUMBER.replace_all(&printed, |number: &Captures<'_>| {
        if is_garbage(&number[0]) {
            BLANK.to_owned()
        } else {
            number[0].to_owned()
        }
    });
    blanked.into_owned()
}

/// A crash's description without the places, names and values that belong to one program.
pub fn without_particulars(description: &str) -> String {
    let mut text = without_places(description);
    for particular in [&QUOTED, &ADDRESS, &NUMBER] {
        text = particular.replace_all(&text, BLANK).into_owned();
    }
    text
}

pub fn without_places(description: &str) -> String {
    PLACE.replace_all(description, "").into_owned()
}

fn numbers_in(text: &str) -> impl Iterator<Item = f64> {
    NUMBER
        .find_iter(text)
        .filter_map(|number| number.as_str().parse().ok())
}

/// Whether it looks like a start value, such as 99999 or `INT_MAX`, that was never replaced.
fn is_chosen(number: &str) -> bool {
    if number.contains(['e', 'E']) {
        return false;
    }
    let unsigned = number.trim_start_matches('-');
    let whole = unsigned.split('.').next().unwrap_or_default();
    whole.trim_end_matches('0').len() <= DIGITS_OF_A_ROUND_NUMBER
        || whole.bytes().all(|digit| digit == b'9')
        || LIMITS_OF_INTEGERS.contains(&whole)
}
