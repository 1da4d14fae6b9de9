//! One rule about a submission's tests, and the ways in which a result can break it.

use std::path::Path;

use globset::GlobMatcher;

use super::either;
use crate::model::results::{SubmissionResult, TestResult};
use crate::model::verdict::Verdict::{self, Accepted, TimeLimit};
use crate::support::text::number;

/// Scores are sums of fractions, so they may miss a bound by a rounding error.
pub(super) const SCORE_TOLERANCE: f64 = 1e-6;

#[derive(Debug, Clone, Default)]
pub struct Rule {
    /// The tests or groups that it is about. Without a scope it is about all.
    pub scope: Option<GlobMatcher>,
    /// No test may get another verdict. An empty list permits all.
    pub permitted: Vec<Verdict>,
    /// Some test must get one of these.
    pub required: Vec<Verdict>,
    pub score: Option<Score>,
    /// The checker must say this about some test.
    pub message: Option<String>,
    pub time_limit_role: TimeLimitRole,
}

#[derive(Debug, Clone, Copy)]
pub enum Score {
    Between(f64, f64),
    Partial,
}

/// How the tests of a rule bear on the time limit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum TimeLimitRole {
    /// It follows from whether the rule forbids or requires TLE.
    #[default]
    ByVerdicts,
    /// The limit has to leave room for them.
    LowerBound,
    Unused,
}

impl Rule {
    pub(super) fn covers(&self, test: &str) -> bool {
        let Some(scope) = &self.scope else {
            return true;
        };
        glob_covers(scope, test)
    }

    pub(super) fn permits(&self, verdict: Verdict) -> bool {
        self.permitted.is_empty() || self.permitted.contains(&verdict)
    }

    pub(super) fn accepts_every_test(&self) -> bool {
        self.scope.is_none() && self.permitted == [Accepted]
    }

    pub(super) fn caps_time_limit(&self) -> bool {
        self.required == [TimeLimit] && self.time_limit_role != TimeLimitRole::Unused
    }

    /// The first way in which the result breaks this rule.
    pub(super) fn broken_by(&self, result: &SubmissionResult) -> Option<String> {
        self.forbidden_verdict(result)
            .or_else(|| self.missing_verdict(result))
            .or_else(|| self.missing_message(result))
            .or_else(|| self.wrong_score(result))
    }

    /// Whether the result keeps all of this rule, apart from its required verdicts.
    pub(super) fn is_kept_so_far(&self, result: &SubmissionResult) -> bool {
        self.forbidden_verdict(result).is_none()
            && self.missing_message(result).is_none()
            && self.wrong_score(result).is_none()
    }

    fn forbidden_verdict(&self, result: &SubmissionResult) -> Option<String> {
        let test = self
            .tests_in(result)
            .find(|test| !self.permits(test.verdict))?;
        Some(format!(
            "expected only {}{}, got {} on {}",
            either(&self.permitted),
            self.in_scope(),
            test.verdict,
            test.name
        ))
    }

    fn missing_verdict(&self, result: &SubmissionResult) -> Option<String> {
        let is_required = |test: &TestResult| self.required.contains(&test.verdict);
        if self.required.is_empty() || self.tests_in(result).any(is_required) {
            return None;
        }
        let outcome = match self.tests_in(result).map(|test| test.verdict).max() {
            Some(worst) => format!("got {worst}"),
            None => "but that matches no test".to_owned(),
        };
        Some(format!(
            "expected {}{}, {outcome}",
            either(&self.required),
            self.in_scope()
        ))
    }

    fn missing_message(&self, result: &SubmissionResult) -> Option<String> {
        let wanted = self.message.as_ref()?;
        let mut messages = self
            .tests_in(result)
            .filter_map(|test| test.message.as_ref());
        if messages.any(|message| message.contains(wanted)) {
            return None;
        }
        Some(format!(
            "expected the checker to say `{wanted}`{}",
            self.in_scope()
        ))
    }

    fn wrong_score(&self, result: &SubmissionResult) -> Option<String> {
        let expected = self.score?;
        let mut scores = self.scores_in(result).into_iter();
        match expected {
            Score::Between(low, high) => {
                let allowed = low - SCORE_TOLERANCE..=high + SCORE_TOLERANCE;
                let wrong = scores.find(|score| !allowed.contains(score))?;
                Some(format!(
                    "expected a score from {} to {}{}, got {}",
                    number(low),
                    number(high),
                    self.in_scope(),
                    number(wrong)
                ))
            }
            Score::Partial => {
                let wrong = scores.find(|&score| score <= 0.0 || score >= result.max_score)?;
                Some(format!(
                    "expected a partial score, got {} of {}",
                    number(wrong),
                    number(result.max_score)
                ))
            }
        }
    }

    fn tests_in<'a>(&self, result: &'a SubmissionResult) -> impl Iterator<Item = &'a TestResult> {
        result.tests.iter().filter(|test| self.covers(&test.name))
    }

    /// The scores of the groups and tests that the scope names, or else the total.
    fn scores_in(&self, result: &SubmissionResult) -> Vec<f64> {
        let Some(scope) = &self.scope else {
            return vec![result.score];
        };
        let mut scores = Vec::new();
        for group in &result.groups {
            if scope.is_match(&group.name) {
                scores.push(group.score);
            }
        }
        for test in &result.tests {
            if scope.is_match(&test.name) {
                scores.push(test.score);
            }
        }
        scores
    }

    /// The words that name the scope in a message, as in " in secret/a".
    fn in_scope(&self) -> String {
        match &self.scope {
            Some(scope) => format!(" in {}", scope.glob()),
            None => String::new(),
        }
    }
}

/// Whether it matches the name, or a folder above it.
pub fn glob_covers(glob: &GlobMatcher, name: &str) -> bool {
    Path::new(name).ancestors().any(|part| glob.is_match(part))
}
