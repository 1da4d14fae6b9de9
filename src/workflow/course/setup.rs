//! What stays the same while a class is graded, and what is known of each program before it runs.

use std::time::Duration;

use super::assignment::Assignment;
use super::review::Review;
use crate::build;
use crate::execute::{Executor, Task, Test};
use crate::host::Host;
use crate::model::results::{AssignedProblem, Shard, SubmittedCode};
use crate::support::error::Result;

/// In bytes.
const CODE_OF_A_CLASS: usize = 48 << 20;

pub struct Setup<'a> {
    pub host: &'a Host,
    pub assignment: &'a Assignment,
    /// For each part of the assignment, its executor and its tests.
    pub problems: &'a [(Executor<'a>, Vec<Test>)],
    pub review: &'a Review,
    pub shard: Option<Shard>,
    /// The id of the one student to grade.
    pub only: Option<&'a str>,
    pub run_all: bool,
    pub counterexample_budget: Option<Duration>,
}

pub struct StudentProgram<'a> {
    /// With `part`, its place among the standings.
    pub student: usize,
    pub part: usize,
    pub task: Task<'a>,
    /// What its result is journalled under. Absent if the source cannot even be read as a program.
    pub key: Option<String>,
    pub code: Option<SubmittedCode>,
}

impl Setup<'_> {
    pub fn describe_problems(&self) -> Result<Vec<AssignedProblem>> {
        let mut described = Vec::new();
        for (part, (executor, tests)) in self.assignment.parts.iter().zip(self.problems) {
            let mut fingerprint = executor.fingerprint(tests)?;
            for language in self.host.builder.languages.iter() {
                fingerprint.add(language.digest());
            }
            let samples = tests.iter().filter(|test| test.is_sample);
            described.push(AssignedProblem {
                id: part.id.clone(),
                weight: part.weight,
                tests: tests.iter().map(|test| test.name.clone()).collect(),
                samples: samples.map(|test| test.name.clone()).collect(),
                fingerprint: fingerprint.hex(),
            });
        }
        Ok(described)
    }
}

/// How many bytes of each program's text the results keep, so that those of any class fit in memory.
pub fn code_allowance(programs: usize) -> usize {
    (CODE_OF_A_CLASS / programs.max(1)).min(build::MOST_CODE_SHOWN)
}
