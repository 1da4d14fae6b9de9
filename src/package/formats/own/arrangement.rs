//! Turns the groups of `problem.toml` into scoring, once it is known which tests each has.

use std::collections::HashMap;

use super::keys::{GroupTable, Scoring};
use crate::model::scoring::{Group, Member};
use crate::package::{DeclaredTest, ValidatorArguments};

/// A group's tests, by their indices among all the tests.
pub type Members = Vec<usize>;

/// Lines up the tests as the groups come to them. A test that is in several groups is there once.
pub struct Arrangement<'a> {
    tests: &'a [DeclaredTest],
    /// What each test is worth in the first of its groups that has points.
    points: Vec<f64>,
    /// Groups refer to their tests by their positions in here.
    pub ordered: Vec<DeclaredTest>,
    positions: HashMap<usize, usize>,
}

impl<'a> Arrangement<'a> {
    pub fn new(tests: &'a [DeclaredTest]) -> Self {
        Self {
            tests,
            points: vec![0.0; tests.len()],
            ordered: Vec::new(),
            positions: HashMap::new(),
        }
    }

    pub fn note_points(&mut self, table: &GroupTable, members: &Members) {
        for &index in members {
            if self.points[index] == 0.0 {
                self.points[index] = points_of_each_test(table, members);
            }
        }
    }

    pub fn group_of(&mut self, table: &GroupTable, tests: &Members) -> Group {
        let points = points_of_each_test(table, tests);
        let mut members = Vec::new();
        for &index in tests {
            let position = self.place(index, table);
            members.push(if points == self.points[index] {
                Member::Test(position)
            } else {
                Member::ScaledTest {
                    index: position,
                    factor: points / self.points[index],
                }
            });
        }
        let unnamed = match table.scoring {
            Scoring::Each => Group::sum_of(members, table.points),
            Scoring::All => Group {
                members,
                max_score: Some(table.points),
                ..Group::default()
            },
        };
        Group {
            name: table.name.clone(),
            depends_on: table.depends_on.clone(),
            ..unnamed
        }
    }

    pub fn group_of_one(&mut self, index: usize) -> Group {
        let mut test = self.tests[index].clone();
        if test.rules.scenario.is_none() {
            test.rules.points = 1.0;
        }
        let members = vec![Member::Test(self.ordered.len())];
        let group = Group {
            name: test.name.clone(),
            is_extra: test.rules.is_extra_credit,
            ..Group::sum_of(members, test.rules.points)
        };
        self.ordered.push(test);
        group
    }

    /// The position of a test of this group, which is added unless an earlier group has it.
    fn place(&mut self, index: usize, table: &GroupTable) -> usize {
        let arguments = ValidatorArguments::for_all(table.validator_args.clone());
        if let Some(&position) = self.positions.get(&index) {
            let rules = &mut self.ordered[position].rules;
            rules.other_validator_arguments.push(arguments);
            return position;
        }
        let mut test = self.tests[index].clone();
        test.rules.points = self.points[index];
        test.rules.validator_arguments = vec![arguments];
        let position = self.ordered.len();
        self.ordered.push(test);
        self.positions.insert(index, position);
        position
    }
}

fn points_of_each_test(table: &GroupTable, tests: &Members) -> f64 {
    match table.scoring {
        Scoring::Each => table.points / tests.len() as f64,
        Scoring::All => table.points,
    }
}
