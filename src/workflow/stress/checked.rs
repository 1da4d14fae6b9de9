//! Looks for undefined behaviour with a second build of the program, which stops at it.

use std::time::Instant;

use super::search::{Counterexample, Provenance, Search};
use super::stored::smallest_first;
use crate::build::{Program, Source};
use crate::execute::{Executor, Test};
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::support::error::{ErrorKind, Result};
use crate::tools::Family;
use crate::workflow::Observer;

/// A checked build starts many times more slowly, so it gets the first inputs and then a few.
const ALWAYS_CHECKED: usize = 100;
const LATER_ONE_IN: u64 = 64;
/// The last is what a failed check of the C++ library says; a program's own `assert` quotes otherwise.
const SIGNS: [&str; 3] = ["runtime error: ", "AddressSanitizer: ", ": Assertion '"];
/// The checks make each call's frame larger, and take memory of their own.
const FALSE_SIGNS: [&str; 3] = ["stack-overflow", "out-of-memory", "allocation-size-too-big"];

/// Nothing if its language has no such build, or the program is one already.
pub fn build(
    executor: &Executor<'_>,
    source: &Source,
    program: &Program,
    observer: &dyn Observer,
) -> Result<Option<Program>> {
    if !program.can_be_sanitized || program.is_sanitized {
        return Ok(None);
    }
    let built = executor.host.builder.build(&Source {
        sanitize: true,
        ..source.clone()
    });
    executor.host.cancel.check()?;
    if built.is_err() {
        observer.note("undefined behaviour is not looked for, since the checked build fails; --sanitize shows why");
    }
    Ok(built.ok())
}

pub fn is_due_at(position: usize) -> bool {
    position < ALWAYS_CHECKED
        || (Family::scatter(position as u64) >> 32).is_multiple_of(LATER_ONE_IN)
}

/// Where in the source a checked build has stopped.
pub fn line_of(result: &TestResult) -> Option<&str> {
    result.evidence.as_ref()?.hint.split(": ").next()
}

impl<'a> Search<'a> {
    pub(super) fn undefined_behaviour_on(
        &self,
        test: Test,
        provenance: Provenance<'a>,
    ) -> Result<Option<Counterexample<'a>>> {
        let Some(checked) = self.checked else {
            return Ok(None);
        };
        let result = self.executor.run_test(checked, &test)?;
        let report = result
            .evidence
            .as_ref()
            .map_or("", |evidence| &evidence.stderr);
        let shows = |signs: &[&str]| signs.iter().any(|sign| report.contains(sign));
        if result.verdict != Verdict::RunTimeError || !shows(&SIGNS) || shows(&FALSE_SIGNS) {
            return Ok(None);
        }
        Ok(Some(Counterexample {
            is_undefined_behaviour: true,
            ..Counterexample::new(test, result, provenance)
        }))
    }

    /// Tries the problem's own inputs, the smallest first.
    pub(super) fn undefined_behaviour_on_stored_tests(
        &self,
        deadline: Instant,
    ) -> Result<Option<Counterexample<'a>>> {
        if self.checked.is_none() {
            return Ok(None);
        }
        let maker = self.executor.maker.until(Some(deadline));
        let tests = smallest_first(maker.plan);
        self.pool.find_first(tests.len(), |index| {
            if Instant::now() >= deadline {
                return Ok(None);
            }
            let test = match maker.test(tests[index]) {
                // A test that cannot be made is for `check` to report.
                Err(error) if error.kind() == ErrorKind::Input => return Ok(None),
                made => made?,
            };
            let provenance = Provenance::Given(test.name.clone());
            let Some(found) = self.undefined_behaviour_on(test, provenance)? else {
                return Ok(None);
            };
            let rules = &tests[index].rules;
            let objection = maker.validate(&found.test.input().bytes()?, rules)?;
            Ok(objection.is_none().then_some(Counterexample {
                is_more_than_an_input: rules.has_arguments_or_files(),
                ..found
            }))
        })
    }
}
