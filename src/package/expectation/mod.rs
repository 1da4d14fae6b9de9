//! A problem's own submissions, and what each should get.

mod claims;
mod folders;
mod rule;

pub use self::claims::{Claims, GroupClaim};
pub use self::folders::by_folder;
pub use self::rule::{Rule, Score, TimeLimitRole, glob_covers};
use crate::build::Source;
use crate::model::results::SubmissionResult;
use crate::model::verdict::Verdict::{self, *};

pub const FAILURES: [Verdict; 5] = [
    WrongAnswer,
    TimeLimit,
    RunTimeError,
    MemoryLimit,
    OutputLimit,
];
/// The label of an expectation that any of the `FAILURES` meets.
const FAILURE_LABEL: &str = "not AC";

pub struct JurySubmission {
    /// As in `accepted/a.cpp`.
    pub name: String,
    pub source: Source,
    pub expectation: Expectation,
}

/// It is met by any of the `verdicts`, or else by keeping all of the `rules`. The `claims` must hold
/// either way.
#[derive(Debug, Clone, Default)]
pub struct Expectation {
    pub label: String,
    pub verdicts: Vec<Verdict>,
    pub rules: Vec<Rule>,
    pub claims: Claims,
}

impl Expectation {
    pub fn one_of(verdicts: &[Verdict]) -> Self {
        let label = if verdicts == FAILURES {
            FAILURE_LABEL.to_owned()
        } else {
            either(verdicts)
        };
        Self {
            label,
            verdicts: verdicts.to_vec(),
            ..Self::default()
        }
    }

    pub fn of_rule(label: &str, rule: Rule) -> Self {
        Self {
            label: label.to_owned(),
            rules: vec![rule],
            ..Self::default()
        }
    }

    pub fn partial() -> Self {
        let rule = Rule {
            score: Some(Score::Partial),
            ..Rule::default()
        };
        Self::of_rule("partial", rule)
    }

    /// For a submission that has to fail on some test, whatever its overall verdict.
    pub fn some_failure() -> Self {
        let rule = Rule {
            required: FAILURES.to_vec(),
            ..Rule::default()
        };
        Self::of_rule(FAILURE_LABEL, rule)
    }

    /// For a submission that only has to compile.
    pub fn anything() -> Self {
        Self::of_rule("any", Rule::default())
    }

    pub fn is_accepted(&self) -> bool {
        self.verdicts == [Accepted] || self.rules.iter().any(Rule::accepts_every_test)
    }

    /// Whether it is meant to be right, and passes, but with a partial score that nobody has claimed.
    pub fn loses_points_in(&self, result: &SubmissionResult) -> bool {
        let has_stated_score =
            self.claims.score.is_some() || self.rules.iter().any(|rule| rule.score.is_some());
        self.is_accepted()
            && !has_stated_score
            && result.verdict.is_accepted()
            && result.score < result.max_score - rule::SCORE_TOLERANCE
    }

    pub fn forbids_full_score(&self) -> bool {
        let demands_failure = |rule: &Rule| {
            let needs_one = !rule.required.is_empty() && !rule.required.contains(&Accepted);
            needs_one || matches!(rule.score, Some(Score::Partial))
        };
        match self.verdicts.as_slice() {
            [] => self.rules.iter().any(demands_failure),
            verdicts => !verdicts.contains(&Accepted),
        }
    }

    /// Whether it is likely to use up the time limit on test after test.
    pub fn may_be_slow(&self) -> bool {
        if self.verdicts.is_empty() {
            self.rules.iter().all(|rule| rule.permits(TimeLimit))
        } else {
            self.verdicts.contains(&TimeLimit)
        }
    }

    /// Whether the time limit has to be low enough to stop this submission.
    pub fn is_too_slow(&self) -> bool {
        if self.rules.is_empty() {
            self.verdicts == [TimeLimit]
        } else {
            self.rules.iter().any(Rule::caps_time_limit)
        }
    }

    /// Whether the time limit has to leave room for this submission on this test.
    pub fn must_finish(&self, test: &str) -> bool {
        let mut passed_groups = self.claims.groups_with(Accepted);
        let mut forbids_timeout = self.verdicts == [Accepted]
            || passed_groups.any(|group| group.tests.iter().any(|own| own == test));
        for rule in self.rules.iter().filter(|rule| rule.covers(test)) {
            match rule.time_limit_role {
                TimeLimitRole::LowerBound => return true,
                TimeLimitRole::Unused => return false,
                TimeLimitRole::ByVerdicts => forbids_timeout |= !rule.permits(TimeLimit),
            }
        }
        forbids_timeout
    }

    /// Whether stopping at the first failure could hide what the rules ask about.
    pub fn needs_every_test(&self) -> bool {
        self.rules
            .iter()
            .any(|rule| rule.scope.is_some() || rule.message.is_some())
    }

    /// Whether it is unmet only because a required verdict is missing, which more tests could
    /// bring.
    pub fn may_yet_be_met_by(&self, result: &SubmissionResult) -> bool {
        if !self.has_rules_for(result) || self.unmet_verdict(result).is_none() {
            return false;
        }
        self.rules.iter().all(|rule| rule.is_kept_so_far(result))
    }

    /// How the result falls short, if it does.
    pub fn unmet_by(&self, result: &SubmissionResult) -> Option<String> {
        let broken = self.claims.broken_by(result);
        if broken.is_empty() {
            return self.unmet_verdict(result);
        }
        Some(broken.join("; "))
    }

    fn unmet_verdict(&self, result: &SubmissionResult) -> Option<String> {
        if self.verdicts.contains(&result.verdict) {
            return None;
        }
        if !self.has_rules_for(result) {
            return Some(format!("expected {}, got {}", self.label, result.verdict));
        }
        self.rules.iter().find_map(|rule| rule.broken_by(result))
    }

    /// Rules are about tests, so they cannot excuse a compile error or a judge error.
    fn has_rules_for(&self, result: &SubmissionResult) -> bool {
        !self.rules.is_empty() && !matches!(result.verdict, CompileError | JudgeError)
    }
}

/// As in "WA or TLE".
fn either(verdicts: &[Verdict]) -> String {
    let codes: Vec<&str> = verdicts.iter().map(|verdict| verdict.code()).collect();
    codes.join(" or ")
}
