//! The testlib convention: the exit code is the verdict, and the message is printed.

use std::io::BufRead;

use super::{Misconduct, Opinion, finite_number, kattis};
use crate::model::scoring::CheckerScore;
use crate::support::spool::Spool;

const OK: i32 = 0;
const WRONG_ANSWER: i32 = 1;
const PRESENTATION_ERROR: i32 = 2;
const JURY_FAILURE: i32 = 3;
const TRAILING_OUTPUT: i32 = 4;
const POINTS: i32 = 7;
const UNEXPECTED_END: i32 = 8;
/// `_pc(N)` exits with N, or with N and one of these in some builds of testlib.
const PARTIAL_CODE_BASES: [i32; 3] = [0, 16, 50];
const PARTIAL_PREFIX: &str = "partially correct (";
const POINTS_PREFIX: &str = "points ";
/// What the hooks in `build/crashes` exit with.
const CRASHED: i32 = 255;
const LONGEST_LINE: u64 = 4096;

pub fn may_accept(code: i32) -> bool {
    !matches!(
        code,
        WRONG_ANSWER
            | PRESENTATION_ERROR
            | JURY_FAILURE
            | TRAILING_OUTPUT
            | UNEXPECTED_END
            | CRASHED
    )
}

/// `last_words` is the end of `printed`, ready to show.
pub fn opinion(code: i32, printed: &Spool, last_words: &str) -> Result<Opinion, Misconduct> {
    let score = score_of(code, printed)?;
    let is_accepted = match score {
        Some(
            CheckerScore::Fraction(amount)
            | CheckerScore::Unscaled(amount)
            | CheckerScore::Points(amount),
        ) => amount != 0.0,
        None => code == OK,
    };
    // A plain "ok" is not worth showing.
    let has_news = !last_words.is_empty() && (!is_accepted || score.is_some());
    Ok(Opinion {
        is_accepted,
        score,
        message: has_news.then(|| last_words.to_owned()),
        next_input: None,
    })
}

/// The exit code decides what kind of ending it is. What was printed may quote the submission, so
/// no line of it can raise a score.
fn score_of(code: i32, printed: &Spool) -> Result<Option<CheckerScore>, Misconduct> {
    let fraction = |percent: f64| Some(CheckerScore::Fraction(percent / 100.0));
    match code {
        WRONG_ANSWER | PRESENTATION_ERROR | TRAILING_OUTPUT | UNEXPECTED_END => Ok(None),
        JURY_FAILURE => Err(Misconduct::JuryFailure),
        CRASHED => Err(Misconduct::Crashed),
        // `_pc(0)` exits with 0 too, but then its words come first.
        OK => {
            let start = printed.start(LONGEST_LINE);
            Ok(number_after(PARTIAL_PREFIX, &start).and_then(fraction))
        }
        POINTS => match lowest_number_after(POINTS_PREFIX, printed, |points| points >= 0.0) {
            Some(points) => Ok(Some(CheckerScore::Unscaled(points))),
            None => Err(Misconduct::PointsWithoutNumber),
        },
        _ => {
            let fits_code = |percent: f64| {
                PARTIAL_CODE_BASES
                    .iter()
                    .any(|base| percent >= 0.0 && f64::from(code - base) == percent)
            };
            match lowest_number_after(PARTIAL_PREFIX, printed, fits_code) {
                Some(percent) => Ok(fraction(percent)),
                None if matches!(code, kattis::ACCEPTED | kattis::REJECTED) => {
                    Err(Misconduct::KattisCodeFromTestlib(code))
                }
                None => Err(Misconduct::NotTestlibCode(code)),
            }
        }
    }
}

/// Among the lines that start with `prefix`, and whose numbers are `allowed`.
fn lowest_number_after(
    prefix: &str,
    printed: &Spool,
    allowed: impl Fn(f64) -> bool,
) -> Option<f64> {
    let lines = printed.reader().split(b'\n').map_while(Result::ok);
    let numbers = lines.filter_map(|line| number_after(prefix, &line));
    numbers.filter(|&number| allowed(number)).reduce(f64::min)
}

fn number_after(prefix: &str, line: &[u8]) -> Option<f64> {
    let rest = line.strip_prefix(prefix.as_bytes())?;
    let word = rest
        .split(|&byte| byte == b')' || byte.is_ascii_whitespace())
        .next()?;
    finite_number(str::from_utf8(word).ok()?)
}
