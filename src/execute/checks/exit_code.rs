//! The program must end with exit code 0, or with the one that its test states.

use std::sync::Arc;

use super::{Check, Checks};
use crate::execute::diagnosis::FinishedRun;
use crate::execute::plan::Plan;
use crate::execute::ruling::Fault;
use crate::execute::test::Test;
use crate::model::verdict::Verdict;
use crate::package::{ExpectedExit, TestRules};
use crate::sandbox::Exit;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::tools::ToolRunner;

struct ExitsAsExpected(ExpectedExit);

pub fn for_test(_: &Plan, rules: &TestRules) -> Checks {
    let expected = rules.scenario.as_ref().map(|scenario| scenario.exit);
    vec![Arc::new(ExitsAsExpected(expected.unwrap_or_default()))]
}

impl Check for ExitsAsExpected {
    fn check_run(&self, run: &FinishedRun<'_>) -> Option<Fault> {
        if matches!(run.facts.exit, Exit::Code(code) if self.0.allows(code)) {
            return None;
        }
        let crash = run.crash();
        match self.0 {
            ExpectedExit::Stated(stated) if crash.verdict == Verdict::RunTimeError => Some(Fault {
                hint: run.symptom(),
                ..Fault::new(
                    Verdict::WrongAnswer,
                    format!("{}, not {stated}", crash.message),
                )
            }),
            _ => Some(crash),
        }
    }

    fn digest(&self, _: &Test, _: &ToolRunner<'_>) -> Result<Digest> {
        Ok(match self.0 {
            ExpectedExit::Zero => Digest::of("exits with zero"),
            ExpectedExit::Stated(code) => Digest::of("exits with").with(u32::from(code)),
            ExpectedExit::Any => Digest::of("exits with any code"),
        })
    }
}
