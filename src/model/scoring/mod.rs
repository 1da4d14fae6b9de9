//! How the outcomes of tests become a verdict and a score. All of it is pure.

mod group;
mod points;
mod skipping;
mod tally;
#[cfg(test)]
mod tests;

pub use self::group::{Group, Member, ScoreRule, VerdictRule};
pub use self::points::{CheckerScore, CheckerScoring, Points};
pub use self::skipping::needless_tests;
pub use self::tally::{Outcome, Standing, Tally};

/// What a problem with no points of its own is worth.
pub const FULL_SCORE: f64 = 100.0;
