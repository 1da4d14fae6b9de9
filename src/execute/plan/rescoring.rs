//! Changes what a plan's tests are worth: all or nothing, equal shares, or a share for each case of
//! a suite.

use std::mem;

use super::Plan;
use crate::model::scoring::{Group, Member};
use crate::package::{DeclaredTest, SuiteCase};
use crate::support::error::Result;

impl Plan {
    pub(crate) fn all_or_nothing(mut self) -> Self {
        let members = self.tests_as_members(|extra| Group {
            is_ignored: true,
            ..extra
        });
        self.scoring = Group {
            members,
            ..Group::pass_fail(0)
        };
        self.has_points = false;
        for test in &mut self.tests {
            test.rules.make_pass_fail();
        }
        self
    }

    /// Each test is worth the same share of the full score. One for extra credit adds such a share.
    pub(crate) fn with_equal_shares(self) -> Self {
        let total = self.max_score();
        let mut plan = self.all_or_nothing();
        let members = plan.tests_as_members(|extra| Group {
            is_extra: true,
            ..extra
        });
        let count = members
            .iter()
            .filter(|member| matches!(member, Member::Test(_)))
            .count();
        for test in &mut plan.tests {
            test.rules.points = total / count as f64;
        }
        plan.scoring = Group::sum_of(members, total);
        plan
    }

    /// A test for extra credit is put in a group, which `set_apart` amends, unless all are such.
    fn tests_as_members(&self, set_apart: impl Fn(Group) -> Group) -> Vec<Member> {
        let has_others = self.tests.iter().any(|test| !test.rules.is_extra_credit);
        let member_for = |(index, test): (usize, &DeclaredTest)| {
            let member = Member::Test(index);
            if test.rules.is_extra_credit && has_others {
                set_apart(Group::sum_of(vec![member], 0.0)).into()
            } else {
                member
            }
        };
        self.tests.iter().enumerate().map(member_for).collect()
    }

    pub(crate) fn awaits_cases(&self) -> bool {
        self.tests.iter().any(|test| test.rules.awaits_its_cases())
    }

    /// Puts a test for each case in the place of its suite. They share its points. `cases` has a list
    /// for each test, which is empty unless that is a suite.
    pub(crate) fn with_cases(mut self, cases: Vec<Vec<SuiteCase>>) -> Result<Self> {
        let mut members = Vec::new();
        for (test, cases) in mem::take(&mut self.tests).into_iter().zip(cases) {
            let first = self.tests.len();
            if cases.is_empty() {
                members.push(Member::Test(first));
                self.tests.push(test);
                continue;
            }
            let points = test.rules.points;
            let share = points / cases.len() as f64;
            for case in cases {
                let mut of_case = test.clone();
                of_case.name = format!("{}/{}", test.name, case.name);
                of_case.rules.points = share;
                of_case.rules.case = Some(case);
                self.tests.push(of_case);
            }
            let of_suite = (first..self.tests.len()).map(Member::Test).collect();
            members.push(Group::sum_of(of_suite, points).into());
        }
        self.scoring.replace_tests(&|index| members[index].clone());
        match self.pending_filter.take() {
            Some(filter) => self.with_only_tests_matching(&filter),
            None => Ok(self),
        }
    }
}
