//! What a problem says that one of its submissions earns, beyond its verdict.

use super::rule::SCORE_TOLERANCE;
use super::{Expectation, FAILURES};
use crate::model::results::SubmissionResult;
use crate::model::verdict::Verdict;
use crate::support::text::number;

#[derive(Debug, Clone, Default)]
pub struct Claims {
    /// The least and the most.
    pub score: Option<[f64; 2]>,
    pub groups: Vec<GroupClaim>,
}

#[derive(Debug, Clone)]
pub struct GroupClaim {
    pub name: String,
    /// The names of its tests.
    pub tests: Vec<String>,
    /// The group gets one of these.
    pub verdicts: Vec<Verdict>,
}

impl Claims {
    /// The groups that are to get just this verdict.
    pub fn groups_with(&self, verdict: Verdict) -> impl Iterator<Item = &GroupClaim> {
        self.groups
            .iter()
            .filter(move |group| group.verdicts == [verdict])
    }

    /// Each way in which the result falls short.
    pub fn broken_by(&self, result: &SubmissionResult) -> Vec<String> {
        if matches!(result.verdict, Verdict::CompileError | Verdict::JudgeError) {
            return Vec::new();
        }
        let of_groups = self
            .groups
            .iter()
            .filter_map(|group| group.broken_by(result));
        self.wrong_score(result)
            .into_iter()
            .chain(of_groups)
            .collect()
    }

    fn wrong_score(&self, result: &SubmissionResult) -> Option<String> {
        let [least, most] = self.score?;
        if (least - SCORE_TOLERANCE..=most + SCORE_TOLERANCE).contains(&result.score) {
            return None;
        }
        let expected = if least == most {
            number(least)
        } else {
            format!("{} to {}", number(least), number(most))
        };
        Some(format!(
            "expected {expected} points, got {}",
            number(result.score)
        ))
    }
}

impl GroupClaim {
    fn broken_by(&self, result: &SubmissionResult) -> Option<String> {
        let group = result.groups.iter().find(|group| group.name == self.name);
        let outcome = match group.and_then(|group| group.verdict) {
            Some(verdict) if self.verdicts.contains(&verdict) => return None,
            Some(verdict) => format!("got {verdict}"),
            None if self.verdicts == FAILURES => return None,
            None => "but a group that it depends on has failed".to_owned(),
        };
        let expected = Expectation::one_of(&self.verdicts).label;
        Some(format!("expected {expected} in `{}`, {outcome}", self.name))
    }
}
