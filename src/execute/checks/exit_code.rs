//! The program must end with exit code 0.

use std::sync::Arc;

use super::{Check, Checks};
use crate::execute::diagnosis::FinishedRun;
use crate::execute::plan::Plan;
use crate::execute::ruling::Fault;
use crate::execute::test::Test;
use crate::package::TestRules;
use crate::sandbox::Exit;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::tools::ToolRunner;

struct ExitsWithZero;

pub fn for_test(_: &Plan, _: &TestRules) -> Checks {
    vec![Arc::new(ExitsWithZero)]
}

impl Check for ExitsWithZero {
    fn check_run(&self, run: &FinishedRun<'_>) -> Option<Fault> {
        (run.facts.exit != Exit::Code(0)).then(|| run.crash())
    }

    fn digest(&self, _: &Test, _: &ToolRunner<'_>) -> Result<Digest> {
        Ok(Digest::of("exits with zero"))
    }
}
