//! Tries the reference on the problem's own tests. Were it wrong, every difference would be in doubt.

use std::time::Instant;

use super::search::Search;
use crate::execute::{Plan, Ruling};
use crate::model::comparison::Wording;
use crate::package::{DeclaredTest, Input};
use crate::support::error::{Error, Place, Result};
use crate::support::text;
use crate::workflow::Observer;

/// Those that are an input and an answer. A generated one counts as large.
pub fn smallest_first(plan: &Plan) -> Vec<&DeclaredTest> {
    let size_of = |test: &DeclaredTest| match &test.input {
        Input::File(path) => path.metadata().map_or(0, |metadata| metadata.len()),
        Input::Recipe(_) | Input::Written(_) => u64::MAX,
    };
    let mut tests = Vec::from_iter(
        plan.tests
            .iter()
            .filter(|test| test.rules.scenario.is_none()),
    );
    tests.sort_by_cached_key(|test| size_of(test));
    tests
}

impl Search<'_> {
    /// A brute force is not wrong for being slow, so the tests that it has no time for are left out.
    pub(super) fn try_the_reference(
        &self,
        deadline: Instant,
        observer: &dyn Observer,
    ) -> Result<()> {
        let plan = self.executor.plan;
        if plan.tools.solver.is_none() || !plan.package.protocol.is_batch() {
            return Ok(());
        }
        let mut tests = smallest_first(plan);
        tests.retain(|test| test.answer.is_some());
        let first_untried = self.pool.find_first(tests.len(), |index| {
            // The smallest gets its chance even under a short budget.
            let end = match self.patience {
                Some(patience) if index == 0 => Instant::now() + patience,
                _ if Instant::now() >= deadline => return Ok(Some(index)),
                _ => deadline,
            };
            match self.try_the_reference_on(tests[index], end) {
                Err(error) if error.is_given_up() => Ok(Some(index)),
                outcome => outcome.map(|()| None),
            }
        })?;
        if let Some(index) = first_untried {
            observer.note(&format!(
                "there was time to try the reference on only {index} of {}",
                text::count(tests.len(), "stored test")
            ));
        }
        Ok(())
    }

    fn try_the_reference_on(&self, declared: &DeclaredTest, deadline: Instant) -> Result<()> {
        let test = self.executor.maker.test(declared)?;
        let distrust = |error: Error| {
            let help = "correct the reference or the test; if the reference is not meant for such tests, \
                        give --trust-reference";
            error
                .about(format!("the reference fails the test `{}`", test.name))
                .with_help(help)
        };
        let output = self
            .executor
            .maker
            .until(Some(deadline))
            .solve(&test.invocation)
            .map_err(distrust)?;
        let Ruling::Rejected(fault) = self.executor.check_output(&test, output)? else {
            return Ok(());
        };
        let how = match &fault.mismatch {
            Some(mismatch) => mismatch.describe(Wording::FOR_ANSWER_FILE),
            None => fault.message,
        };
        let mut error = Error::input(how);
        if let Some(answer) = &declared.answer {
            error = error.at(Place::file(answer));
        }
        Err(distrust(error))
    }
}
