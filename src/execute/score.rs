//! Adds up the results of tests by the problem's groups, as if they had been run one by one.

use std::collections::HashMap;

use crate::model::results::{GroupResult, TestResult};
use crate::model::verdict::Verdict;
use crate::package::{Group, Member, VerdictRule};
use crate::support::error::Result;
use crate::tools::Tools;

pub type Results = [Option<TestResult>];

pub struct Tally<'a> {
    tools: &'a Tools<'a>,
    results: &'a Results,
    /// The tests that a run in order would have reached.
    pub reached: Vec<bool>,
    pub groups: Vec<GroupResult>,
    /// The first failure in each group so far.
    failures: HashMap<&'a str, Verdict>,
}

#[derive(Clone, Copy)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
    /// A group may accept although one of its tests failed.
    pub first_failure: Option<Verdict>,
}

impl Grade {
    fn plain(verdict: Verdict, score: f64) -> Self {
        Self {
            verdict,
            score,
            first_failure: Some(verdict).filter(|verdict| !verdict.is_accepted()),
        }
    }
}

impl<'a> Tally<'a> {
    pub fn new(tools: &'a Tools<'a>, results: &'a Results) -> Self {
        Self {
            tools,
            results,
            reached: vec![false; results.len()],
            groups: Vec::new(),
            failures: HashMap::new(),
        }
    }

    /// A test that is reached but has no result earns nothing, and counts as JE.
    pub fn grade(&mut self, group: &'a Group) -> Result<Grade> {
        let obstacle = group
            .depends_on
            .iter()
            .find_map(|name| self.failures.get(name.as_str()))
            .copied();
        let place = self.groups.len();
        let grade = match obstacle {
            Some(verdict) => Grade::plain(verdict, 0.0),
            None => self.grade_members(group)?,
        };
        self.failures.extend(
            grade
                .first_failure
                .map(|verdict| (group.name.as_str(), verdict)),
        );
        if self.tools.problem.has_points && !group.name.is_empty() {
            let verdict = obstacle
                .is_none()
                .then_some(grade.first_failure.unwrap_or(grade.verdict));
            let max_score = group.max_score.unwrap_or(grade.score);
            self.groups.insert(
                place,
                GroupResult {
                    name: group.name.clone(),
                    verdict,
                    score: rounded(grade.score),
                    max_score,
                },
            );
        }
        Ok(grade)
    }

    fn grade_members(&mut self, group: &'a Group) -> Result<Grade> {
        let mut grades = Vec::new();
        for member in &group.members {
            let grade = match member {
                Member::Test(index) => {
                    self.reached[*index] = true;
                    let result = self.results[*index].as_ref();
                    result.map_or(Grade::plain(Verdict::JudgeError, 0.0), |test| {
                        Grade::plain(test.verdict, test.score)
                    })
                }
                Member::Group(inner) => match self.grade(inner)? {
                    grade if inner.is_ignored && grade.verdict != Verdict::JudgeError => continue,
                    grade => grade,
                },
            };
            grades.push(grade);
            if !grade.verdict.is_accepted() && !group.goes_on {
                break;
            }
        }
        let verdicts = || grades.iter().map(|grade| grade.verdict);
        let scores = || grades.iter().map(|grade| grade.score);
        let is_broken = verdicts().any(|verdict| verdict == Verdict::JudgeError);
        let (verdict, score) = match &group.grader {
            Some(grader) if !is_broken => self
                .tools
                .grade(grader, &verdicts().zip(scores()).collect::<Vec<_>>())?,
            _ => {
                let verdict = match group.verdict {
                    _ if is_broken => Some(Verdict::JudgeError),
                    _ if group.accepts_if_any && verdicts().any(Verdict::is_accepted) => None,
                    VerdictRule::AlwaysAccept => None,
                    VerdictRule::FirstError => verdicts().find(|verdict| !verdict.is_accepted()),
                    VerdictRule::WorstError => verdicts().max(),
                };
                let score = group.score.combine(&scores().collect::<Vec<_>>());
                (verdict.unwrap_or(Verdict::Accepted), score)
            }
        };
        let score = if verdict.is_accepted() || group.keeps_score {
            score
        } else {
            0.0
        };
        let first_failure = grades
            .iter()
            .find_map(|grade| grade.first_failure)
            .or(Grade::plain(verdict, score).first_failure);
        Ok(Grade {
            verdict,
            score,
            first_failure,
        })
    }
}

/// So that three thirds of 100 are 100.
pub fn rounded(score: f64) -> f64 {
    (score * 1e6).round() / 1e6 + 0.0
}

/// The tests that a run in order would surely not reach, given the results so far.
pub fn ruled_out(root: &Group, results: &Results) -> Vec<usize> {
    let mut tests = Vec::new();
    rule_out(root, results, &mut Vec::new(), &mut tests);
    tests
}

/// Says whether the group is surely rejected, and whether it surely has a failure in it.
fn rule_out<'a>(
    group: &'a Group,
    results: &Results,
    failed: &mut Vec<&'a str>,
    tests: &mut Vec<usize>,
) -> (bool, bool) {
    if group
        .depends_on
        .iter()
        .any(|name| failed.contains(&name.as_str()))
    {
        failed.push(&group.name);
        tests.extend(group.tests());
        return (true, true);
    }
    let (mut any_rejected, mut all_rejected, mut has_failure) = (false, true, false);
    for member in &group.members {
        let (rejected, failure) = match member {
            Member::Test(index) if any_rejected && !group.goes_on => {
                tests.push(*index);
                continue;
            }
            Member::Group(inner) if any_rejected && !group.goes_on => {
                tests.extend(inner.tests());
                continue;
            }
            Member::Test(index) => [results[*index]
                .as_ref()
                .is_some_and(|test| !test.verdict.is_accepted());
                2]
                .into(),
            Member::Group(inner) => match rule_out(inner, results, failed, tests) {
                _ if inner.is_ignored => continue,
                outcome => outcome,
            },
        };
        (any_rejected, all_rejected, has_failure) = (
            any_rejected || rejected,
            all_rejected && rejected,
            has_failure || failure,
        );
    }
    if has_failure {
        failed.push(&group.name);
    }
    let may_forgive = group.grader.is_some()
        || group.verdict == VerdictRule::AlwaysAccept
        || (group.accepts_if_any && !all_rejected);
    (any_rejected && !may_forgive, has_failure)
}
