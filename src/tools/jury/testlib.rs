//! The testlib convention: the exit code is the verdict, and the message is printed.

use super::{Misconduct, Opinion, finite_number, kattis};
use crate::model::scoring::CheckerScore;

const OK: i32 = 0;
const WRONG_ANSWER: i32 = 1;
const PRESENTATION_ERROR: i32 = 2;
const JURY_FAILURE: i32 = 3;
const TRAILING_OUTPUT: i32 = 4;
const POINTS: i32 = 7;
const UNEXPECTED_END: i32 = 8;
/// This code and those above it stand for partial scores.
const PARTIALLY_CORRECT: i32 = 16;

/// What runtimes print when a program dies. They then exit with 1 or 2, which must not pass for a
/// wrong answer.
const SIGNS_OF_DEATH: [&str; 6] = [
    "Traceback (most recent",
    "Exception in thread",
    "panic: ",
    "\nNode.js v",
    "  File \"",
    "\n    at ",
];

pub fn may_accept(code: i32) -> bool {
    matches!(code, OK | POINTS | PARTIALLY_CORRECT..)
}

pub fn opinion(code: i32, printed: &str) -> Result<Opinion, Misconduct> {
    let score = score_in(code, printed)?;
    let is_accepted = match score {
        Some(
            CheckerScore::Fraction(amount)
            | CheckerScore::Unscaled(amount)
            | CheckerScore::Points(amount),
        ) => amount != 0.0,
        None => code == OK,
    };
    // A plain "ok" is not worth showing.
    let has_news = !printed.is_empty() && (!is_accepted || score.is_some());
    Ok(Opinion {
        is_accepted,
        score,
        message: has_news.then(|| printed.to_owned()),
        next_input: None,
    })
}

fn score_in(code: i32, printed: &str) -> Result<Option<CheckerScore>, Misconduct> {
    if let Some(percent) = number_after("partially correct (", printed) {
        return Ok(Some(CheckerScore::Fraction(percent / 100.0)));
    }
    let has_died = || SIGNS_OF_DEATH.iter().any(|sign| printed.contains(sign));
    match code {
        POINTS => match number_after("points ", printed) {
            Some(points) => Ok(Some(CheckerScore::Unscaled(points))),
            None => Err(Misconduct::PointsWithoutNumber),
        },
        JURY_FAILURE => Err(Misconduct::JuryFailure),
        WRONG_ANSWER | PRESENTATION_ERROR if has_died() => Err(Misconduct::Crashed),
        OK | WRONG_ANSWER | PRESENTATION_ERROR | TRAILING_OUTPUT | UNEXPECTED_END => Ok(None),
        kattis::ACCEPTED | kattis::REJECTED => Err(Misconduct::KattisCodeFromTestlib(code)),
        _ => Err(Misconduct::NotTestlibCode(code)),
    }
}

/// The number after `prefix`, on the first line that starts with that.
fn number_after(prefix: &str, printed: &str) -> Option<f64> {
    let rest = printed.lines().find_map(|line| line.strip_prefix(prefix))?;
    finite_number(rest.split([' ', ')']).next()?)
}
