//! Tells which tests can no longer change the result, while tests end in any order.

use super::group::{Group, Member, VerdictRule};
use super::tally::Outcome;

/// The tests that a run in order would surely not reach, whatever the missing outcomes turn out to
/// be.
pub fn needless_tests(root: &Group, outcomes: &[Option<Outcome>]) -> Vec<usize> {
    let mut forecast = Forecast {
        outcomes,
        failed_groups: Vec::new(),
        may_be_reached: vec![false; outcomes.len()],
    };
    forecast.of_group(root);
    // A test may be in several groups, and is needless only if none of them reaches it.
    (0..outcomes.len())
        .filter(|&index| !forecast.may_be_reached[index])
        .collect()
}

struct Forecast<'a> {
    outcomes: &'a [Option<Outcome>],
    failed_groups: Vec<&'a str>,
    may_be_reached: Vec<bool>,
}

/// What is already certain about a test or a group.
#[derive(Clone, Copy)]
struct Certainty {
    is_rejected: bool,
    /// A group may hold a failure and still be accepted.
    has_failure: bool,
}

impl<'a> Forecast<'a> {
    fn of_group(&mut self, group: &'a Group) -> Certainty {
        let is_blocked = group
            .depends_on
            .iter()
            .any(|name| self.failed_groups.contains(&name.as_str()));
        let certainty = if is_blocked {
            Certainty {
                is_rejected: true,
                has_failure: true,
            }
        } else {
            self.of_members(group)
        };
        if certainty.has_failure {
            self.failed_groups.push(&group.name);
        }
        certainty
    }

    fn of_members(&mut self, group: &'a Group) -> Certainty {
        let mut any_rejected = false;
        let mut all_rejected = true;
        let mut has_failure = false;
        for member in &group.members {
            if any_rejected && !group.goes_on {
                break;
            }
            let certainty = match member {
                Member::Test(index) | Member::ScaledTest { index, .. } => self.of_test(*index),
                Member::Group(inner) => {
                    let certainty = self.of_group(inner);
                    if inner.is_ignored {
                        continue;
                    }
                    if inner.is_extra {
                        all_rejected = false;
                        continue;
                    }
                    certainty
                }
            };
            any_rejected |= certainty.is_rejected;
            all_rejected &= certainty.is_rejected;
            has_failure |= certainty.has_failure;
        }
        let may_forgive = group.grader_arguments.is_some()
            || group.verdict == VerdictRule::AlwaysAccept
            || (group.accepts_if_any && !all_rejected);
        Certainty {
            is_rejected: any_rejected && !may_forgive,
            has_failure,
        }
    }

    fn of_test(&mut self, index: usize) -> Certainty {
        self.may_be_reached[index] = true;
        let has_failed = self.outcomes[index].is_some_and(|outcome| !outcome.verdict.is_accepted());
        Certainty {
            is_rejected: has_failed,
            has_failure: has_failed,
        }
    }
}
