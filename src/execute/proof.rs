//! Tries the written tests on the reference solution, so that a mistake in one is found before it
//! costs a whole class the points.

use super::executor::Executor;
use super::session::Session;
use super::test::Test;
use crate::model::verdict::Verdict;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};

impl Executor<'_> {
    /// An error for each test that the reference fails. Success is remembered.
    pub fn failures_of_reference(&self, tests: &[Test]) -> Result<Vec<Error>> {
        // Listing a suite's cases has tried them.
        let needs_proof =
            |test: &&Test| test.scenario.is_some() && (test.case.is_none() || test.checks_memory());
        let written: Vec<&Test> = tests.iter().filter(needs_proof).collect();
        let Some(reference) = self.reference_as_student().filter(|_| !written.is_empty()) else {
            return Ok(Vec::new());
        };
        let program = self.maker.runner.build("reference", reference)?;
        let key = Digest::of("reference passes")
            .with(&program.key)
            .with(self.fingerprint(tests)?);
        if self.host.cache.get(&key).is_some() {
            return Ok(Vec::new());
        }

        let mut pool = self.host.pool();
        if written.iter().any(|test| test.shares_folder()) {
            pool = pool.single_threaded();
        }
        let session = Session::default();
        let results = pool.map(&written, |test| {
            self.run_test_in(&session, &program, test, &|| false)
        });
        session.close(&self.host.sandbox);
        let mut failures = Vec::new();
        for (test, result) in written.iter().zip(results?) {
            let Some(scenario) = test
                .scenario
                .as_ref()
                .filter(|_| result.verdict != Verdict::Accepted)
            else {
                continue;
            };
            let cause = result.message.unwrap_or_default();
            let error = Error::input(format!(
                "the reference gets {} on `{}`: {cause}",
                result.verdict, test.name
            ));
            failures.push(
                error
                    .at(scenario.place.clone())
                    .with_help("correct the test or the reference"),
            );
        }
        if failures.is_empty() {
            self.host.cache.get_or_fill(&key, |_| Ok(()))?;
        }
        Ok(failures)
    }
}
