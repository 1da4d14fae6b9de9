//! A checker program must accept the output.

use std::sync::Arc;

use super::{Check, Checks, Jury, Output};
use crate::execute::plan::Plan;
use crate::execute::ruling::Ruling;
use crate::execute::test::Test;
use crate::package::{TestRules, Tool};
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::tools::ToolRunner;
use crate::tools::jury::{self, CHECKER};

/// Its arguments include those of the test.
struct Checker(Tool);

pub fn for_test(plan: &Plan, rules: &TestRules) -> Checks {
    let mut checks = Checks::new();
    for checker in plan.checkers_of(rules) {
        let mut tool = checker.clone();
        tool.arguments.extend(rules.arguments_for_checker(checker));
        checks.push(Arc::new(Checker(tool)));
    }
    checks
}

impl Check for Checker {
    fn check_output(&self, output: &Output<'_>, jury: &mut Jury<'_>) -> Result<Ruling> {
        let opinion =
            jury.folder()?
                .ask_checker(&self.0, output.input, output.text, output.turn)?;
        Ok(opinion.into())
    }

    fn digest(&self, _: &Test, runner: &ToolRunner<'_>) -> Result<Digest> {
        jury::digest_of(runner, CHECKER, &self.0)
    }
}
