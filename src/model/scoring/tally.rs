//! Adds up the outcomes of tests by their groups, as if the tests had been run one by one.

use std::collections::HashMap;

use super::group::{Group, Member, VerdictRule};
use crate::model::results::GroupResult;
use crate::model::verdict::Verdict;
use crate::support::error::Result;

/// What a test, or a group, gives to the group above it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Outcome {
    pub verdict: Verdict,
    pub score: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Decided(Verdict),
    /// It depends on this test, which has not been run.
    WaitingFor(usize),
}

/// Stands for a package's own grader. It is given the group's arguments and its members' outcomes.
pub type Grader<'a> = &'a dyn Fn(&[String], &[Outcome]) -> Result<Outcome>;

#[derive(Debug)]
pub struct Tally {
    /// An error is the grader's.
    pub total: Result<Total>,
    /// For each test, whether a run in order would have reached it.
    pub reached: Vec<bool>,
    /// The named groups that were reached, each before those inside it.
    pub groups: Vec<GroupResult>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Total {
    /// A submission is accepted only if no test that counts has failed.
    pub standing: Standing,
    /// What the groups' own rules say, which may forgive a failure.
    pub by_graders: Standing,
    pub score: f64,
}

impl Tally {
    /// `outcomes` has an entry for each test, which is absent if the test has not been run.
    pub fn of(root: &Group, outcomes: &[Option<Outcome>], grader: Grader<'_>) -> Self {
        let mut reckoning = Reckoning {
            outcomes,
            grader,
            reached: vec![false; outcomes.len()],
            groups: Vec::new(),
            not_passed: HashMap::new(),
        };
        let total = reckoning.grade_group(root).map(|grade| Total {
            standing: match grade.first_failure {
                Some(failure) if grade.standing.is_accepted() => failure,
                _ => grade.standing,
            },
            by_graders: grade.standing,
            score: rounded(grade.score),
        });
        Self {
            total,
            reached: reckoning.reached,
            groups: reckoning.groups,
        }
    }
}

impl Standing {
    const ACCEPTED: Self = Self::Decided(Verdict::Accepted);
    const JUDGE_ERROR: Self = Self::Decided(Verdict::JudgeError);

    /// The verdict to save. What is undecided is saved as JE, which nobody takes for a grade.
    pub fn saved_verdict(self) -> Verdict {
        match self {
            Self::Decided(verdict) => verdict,
            Self::WaitingFor(_) => Verdict::JudgeError,
        }
    }

    fn is_accepted(self) -> bool {
        self == Self::ACCEPTED
    }

    /// Whether it says something about the submission. No group can forgive or ignore one that does
    /// not.
    fn is_earned(self) -> bool {
        matches!(self, Self::Decided(verdict) if verdict != Verdict::JudgeError)
    }
}

#[derive(Clone, Copy)]
struct Grade {
    standing: Standing,
    score: f64,
    /// A group may accept although one of its tests failed.
    first_failure: Option<Standing>,
}

impl Grade {
    fn new(standing: Standing, score: f64) -> Self {
        let first_failure = (!standing.is_accepted()).then_some(standing);
        Self {
            standing,
            score,
            first_failure,
        }
    }
}

/// One pass through the tree, in test order.
struct Reckoning<'a> {
    outcomes: &'a [Option<Outcome>],
    grader: Grader<'a>,
    reached: Vec<bool>,
    groups: Vec<GroupResult>,
    /// The groups so far that failed or were passed over, each with the failure to blame.
    not_passed: HashMap<&'a str, Standing>,
}

impl<'a> Reckoning<'a> {
    fn grade_group(&mut self, group: &'a Group) -> Result<Grade> {
        let position = self.groups.len();
        let obstacle = group
            .depends_on
            .iter()
            .find_map(|name| self.not_passed.get(name.as_str()))
            .copied();
        let grade = match obstacle {
            Some(failure) => {
                self.pass_over(&group.members, failure);
                Grade::new(failure, 0.0)
            }
            None => {
                let members = self.grade_members(group)?;
                self.combine(group, &members)?
            }
        };
        if let Some(failure) = grade.first_failure {
            self.not_passed.insert(&group.name, failure);
        }
        if !group.name.is_empty() {
            let shown = grade.first_failure.unwrap_or(grade.standing);
            let result = GroupResult {
                name: group.name.clone(),
                verdict: obstacle.is_none().then_some(shown.saved_verdict()),
                score: rounded(grade.score),
                max_score: group.max_score.unwrap_or(grade.score),
            };
            self.groups.insert(position, result);
        }
        Ok(grade)
    }

    /// The grades of the members that are reached and that count.
    fn grade_members(&mut self, group: &'a Group) -> Result<Vec<Grade>> {
        let mut grades = Vec::new();
        for (position, member) in group.members.iter().enumerate() {
            let grade = match member {
                Member::Test(index) => self.grade_test(*index),
                Member::ScaledTest { index, factor } => {
                    let grade = self.grade_test(*index);
                    Grade::new(grade.standing, grade.score * factor)
                }
                Member::Group(inner) => {
                    let grade = self.grade_group(inner)?;
                    if inner.is_ignored && grade.standing.is_earned() {
                        continue;
                    }
                    if inner.is_extra && grade.standing.is_earned() {
                        Grade::new(Standing::ACCEPTED, grade.score)
                    } else {
                        grade
                    }
                }
            };
            grades.push(grade);
            if !grade.standing.is_accepted() && !group.goes_on {
                self.pass_over(&group.members[position + 1..], grade.standing);
                break;
            }
        }
        Ok(grades)
    }

    fn grade_test(&mut self, index: usize) -> Grade {
        self.reached[index] = true;
        match self.outcomes[index] {
            Some(outcome) => Grade::new(Standing::Decided(outcome.verdict), outcome.score),
            None => Grade::new(Standing::WaitingFor(index), 0.0),
        }
    }

    /// A group that is never run has not passed, so those that depend on it are not run either.
    fn pass_over(&mut self, members: &'a [Member], cause: Standing) {
        for member in members {
            if let Member::Group(group) = member {
                self.not_passed.insert(&group.name, cause);
                self.pass_over(&group.members, cause);
            }
        }
    }

    fn combine(&self, group: &Group, members: &[Grade]) -> Result<Grade> {
        let outcomes: Vec<Outcome> = members
            .iter()
            .map(|member| Outcome {
                verdict: member.standing.saved_verdict(),
                score: member.score,
            })
            .collect();
        let by_rules = apply_rules(group, &outcomes);
        let mut grade = match (first_unearned(members), &group.grader_arguments) {
            (Some(standing), _) => Grade::new(standing, by_rules.score),
            (None, Some(arguments)) => {
                let outcome = (self.grader)(arguments, &outcomes)?;
                Grade::new(Standing::Decided(outcome.verdict), outcome.score)
            }
            (None, None) => Grade::new(Standing::Decided(by_rules.verdict), by_rules.score),
        };
        if !grade.standing.is_accepted() && !group.keeps_score {
            grade.score = 0.0;
        }
        if let Some(failure) = members.iter().find_map(|member| member.first_failure) {
            grade.first_failure = Some(failure);
        }
        Ok(grade)
    }
}

/// A JE if there is one, since no further test can mend it. Else the first wait for a test.
fn first_unearned(members: &[Grade]) -> Option<Standing> {
    if members
        .iter()
        .any(|member| member.standing == Standing::JUDGE_ERROR)
    {
        return Some(Standing::JUDGE_ERROR);
    }
    members
        .iter()
        .map(|member| member.standing)
        .find(|standing| !standing.is_earned())
}

fn apply_rules(group: &Group, members: &[Outcome]) -> Outcome {
    let scores: Vec<f64> = members.iter().map(|member| member.score).collect();
    let mut verdicts = members.iter().map(|member| member.verdict);
    let is_forgiven = group.accepts_if_any && verdicts.clone().any(Verdict::is_accepted);
    let failure = match group.verdict {
        _ if is_forgiven => None,
        VerdictRule::AlwaysAccept => None,
        VerdictRule::FirstError => verdicts.find(|verdict| !verdict.is_accepted()),
        VerdictRule::WorstError => verdicts.max(),
    };
    Outcome {
        verdict: failure.unwrap_or(Verdict::Accepted),
        score: group.score.combine(&scores),
    }
}

/// So that three thirds of 100 are 100. Adding zero turns -0 into 0.
fn rounded(score: f64) -> f64 {
    (score * 1e6).round() / 1e6 + 0.0
}
