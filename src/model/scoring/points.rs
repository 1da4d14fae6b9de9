//! What one test is worth, and how far a checker may change that.

use crate::support::digest::{Digest, Digestible};
use crate::support::error::{Error, Result};
use crate::support::text;

/// Lets a checker's rounding pass the test's full points by a hair.
const ROUNDING_SLACK: f64 = 1e-9;

#[derive(Debug, Clone, Copy)]
pub struct Points {
    pub if_accepted: f64,
    pub if_rejected: f64,
    pub checker_scoring: CheckerScoring,
}

/// Whether a checker may give a score of its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum CheckerScoring {
    /// It may, up to the test's points. testlib's `points` are a fraction of them.
    #[default]
    Optional,
    /// The same, but testlib's `points` are points.
    OptionalPoints,
    /// The same, but testlib's `points` are a percentage.
    OptionalPercent,
    /// It must, in points, with no upper bound.
    Required,
    /// A score is a fault of the checker.
    Forbidden,
    Ignored,
}

/// The score that a checker or an interactor gave.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CheckerScore {
    Points(f64),
    Fraction(f64),
    /// testlib leaves the scale of its `points` to the judge.
    Unscaled(f64),
}

impl Points {
    /// What an accepted run earns. An error is the checker's fault.
    pub fn earned(&self, given: Option<CheckerScore>) -> Result<f64> {
        match (self.checker_scoring, given) {
            (CheckerScoring::Required, Some(CheckerScore::Points(points))) => Ok(points),
            (CheckerScoring::Required, _) => Err(Error::host(
                "the checker accepted the output without writing score.txt",
            )),
            (CheckerScoring::Ignored, _) | (_, None) => Ok(self.if_accepted),
            (CheckerScoring::Forbidden, Some(_)) => Err(Error::host(
                "the checker gave a score, but this test is pass-fail",
            )),
            (
                CheckerScoring::Optional
                | CheckerScoring::OptionalPoints
                | CheckerScoring::OptionalPercent,
                Some(score),
            ) => self.partial_credit(score),
        }
    }

    /// The share of the test's worth that a score gives, if that is not all of it. A score in points has
    /// no share that would hold for a fresh test.
    pub fn partial_share(&self, given: Option<CheckerScore>) -> Option<f64> {
        use CheckerScoring::{Optional, OptionalPercent, OptionalPoints};
        let share = match (self.checker_scoring, given?) {
            (Optional | OptionalPoints | OptionalPercent, CheckerScore::Fraction(share))
            | (Optional, CheckerScore::Unscaled(share)) => share,
            (OptionalPercent, CheckerScore::Unscaled(percent)) => percent / 100.0,
            _ => return None,
        };
        (0.0..1.0 - ROUNDING_SLACK)
            .contains(&share)
            .then_some(share)
    }

    fn partial_credit(&self, given: CheckerScore) -> Result<f64> {
        // Samples are worth nothing, whatever the checker makes of them.
        if self.if_accepted == 0.0 {
            return Ok(0.0);
        }
        let points = match given {
            CheckerScore::Points(points) => points,
            CheckerScore::Fraction(fraction) => fraction * self.if_accepted,
            CheckerScore::Unscaled(amount) => match self.checker_scoring {
                CheckerScoring::OptionalPoints => amount,
                CheckerScoring::OptionalPercent => amount / 100.0 * self.if_accepted,
                _ => amount * self.if_accepted,
            },
        };
        if (0.0..=self.if_accepted + ROUNDING_SLACK).contains(&points) {
            return Ok(points);
        }
        let message = format!(
            "the checker gave {} points to a test worth {}",
            text::number(points),
            text::number(self.if_accepted)
        );
        let help = match self.checker_scoring {
            CheckerScoring::OptionalPoints => {
                "for a percentage, set treat-points-from-checker-as-percent in problem.xml"
            }
            CheckerScoring::OptionalPercent => "its `points` are a percentage, from 0 to 100",
            _ => {
                "score.txt holds points; score_multiplier.txt and testlib's `points` hold a \
                 fraction from 0 to 1"
            }
        };
        Err(Error::host(message).with_help(help))
    }
}

impl Digestible for Points {
    fn add_to(&self, digest: &mut Digest) {
        let Self {
            if_accepted,
            if_rejected,
            checker_scoring,
        } = self;
        digest.add(if_accepted);
        digest.add(if_rejected);
        digest.add(match checker_scoring {
            CheckerScoring::Optional => "optional",
            CheckerScoring::OptionalPoints => "optional points",
            CheckerScoring::OptionalPercent => "optional percent",
            CheckerScoring::Required => "required",
            CheckerScoring::Forbidden => "forbidden",
            CheckerScoring::Ignored => "ignored",
        });
    }
}
