//! Lays out each problem as a grid, with a row for each result and a column for each test.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::model::results::{AssignedProblem, Report, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;

pub struct Grid<'a> {
    pub problem: &'a str,
    pub results: Vec<&'a SubmissionResult>,
    pub columns: Vec<TestColumn<'a>>,
    column_indices: HashMap<&'a str, usize>,
}

pub struct TestColumn<'a> {
    pub name: &'a str,
    /// The start of the test's input, if any result quotes it. It is stored once, however many do.
    pub input: Option<&'a str>,
}

impl<'a> Grid<'a> {
    /// A grid for each problem that the report mentions, in the order of first mention.
    pub fn all_in(report: &'a Report) -> Vec<Self> {
        let assigned = assigned_problems(report).iter().map(|problem| &problem.id);
        let judged = report.results.iter().map(|result| &result.problem);
        let skipped = report.skipped.iter().map(|skipped| &skipped.problem);
        let mut grids: Vec<Self> = Vec::new();
        for problem in assigned.chain(judged).chain(skipped) {
            if !grids.iter().any(|grid| grid.problem == problem) {
                grids.push(Self::of(problem, report));
            }
        }
        grids
    }

    fn of(problem: &'a str, report: &'a Report) -> Self {
        let results = report.results.iter();
        let mut grid = Self {
            problem,
            results: results.filter(|result| result.problem == problem).collect(),
            columns: Vec::new(),
            column_indices: HashMap::new(),
        };
        for assigned in assigned_problems(report) {
            if assigned.id == problem {
                for name in &assigned.tests {
                    grid.find_or_add_column(name);
                }
            }
        }

        // The result with the most tests knows their order best.
        let mut fullest_first = grid.results.clone();
        fullest_first.sort_by_key(|result| Reverse(result.tests.len()));
        for result in fullest_first {
            for test in &result.tests {
                let column = grid.find_or_add_column(&test.name);
                if column.input.is_none() {
                    column.input = input_of(test);
                }
            }
        }
        grid
    }

    fn find_or_add_column(&mut self, name: &'a str) -> &mut TestColumn<'a> {
        let next = self.columns.len();
        let index = *self.column_indices.entry(name).or_insert(next);
        if index == next {
            self.columns.push(TestColumn { name, input: None });
        }
        &mut self.columns[index]
    }

    /// `test` must belong to one of the grid's results.
    pub fn column_index(&self, test: &TestResult) -> usize {
        self.column_indices[test.name.as_str()]
    }
}

fn assigned_problems(report: &Report) -> &[AssignedProblem] {
    match &report.course {
        Some(course) => &course.problems,
        None => &[],
    }
}

/// A test that never ran has no excerpt, while that of an empty input is empty.
fn input_of(test: &TestResult) -> Option<&str> {
    let input = &test.evidence.as_ref()?.input;
    let has_run = test.usage.is_some() && test.verdict != Verdict::JudgeError;
    (has_run || !input.is_empty()).then_some(input)
}
