//! `solve`: gives the reference answer for one input.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Judge, Observer, warn_of_deviations};
use crate::execute::{Plan, TestMaker};
use crate::model::content::Content;
use crate::model::raw_text::RawText;
use crate::model::results::SCHEMA;
use crate::package::{Listing, Location};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Place, Result};
use crate::tools::{self, Solver};

pub struct SolveRequest<'a> {
    /// As it was saved.
    pub input: &'a [u8],
    /// Where it came from, for messages.
    pub input_name: &'a Path,
}

/// What `judge solve --json` writes.
#[derive(Serialize, JsonSchema)]
pub struct SolveReport {
    /// The version of this format: 1.
    pub schema: u32,
    pub problem: String,
    pub answer: RawText,
}

impl Judge {
    pub(crate) fn solve(
        &self,
        plan: &Plan,
        request: &SolveRequest<'_>,
        observer: &dyn Observer,
        cancel: &Cancel,
    ) -> Result<SolveReport> {
        warn_of_deviations(plan, observer);
        if let Some(solver) = &plan.tools.solver
            && let Some(outcome) = solve_at_once(plan.id(), solver.as_ref(), request)
        {
            return outcome;
        }
        if !plan.package.protocol.is_batch() {
            let message = format!(
                "{} is interactive, so an input has no answer by itself",
                plan.id()
            );
            return Err(Error::input(message).with_help("use `judge run`"));
        }
        let host = self.start_host(&[plan], observer, cancel)?;
        let maker = TestMaker::new(&host, plan);
        let invocation = maker.invocation(Content::of_bytes(request.input), &plan.default_rules)?;
        let input = invocation.input.bytes()?;
        // Only a warning: without its group, an input may well break the validator's arguments.
        if let Ok(Some(objection)) = maker.validate(&input, &plan.default_rules) {
            let name = request.input_name.display();
            observer.warning(&format!(
                "{name}: the validator rejects it: {}",
                objection.message
            ));
        }
        let answer = maker.solve(&invocation)?;
        let answer = answer.verbatim_if(plan.settings.is_verbatim());
        Ok(SolveReport::new(plan.id(), answer.bytes()?))
    }
}

/// Answers for a problem that is embedded in the binary without loading it, which would take about
/// as long as solving. Gives nothing for any other problem.
pub fn solve_without_loading(
    problem: &Listing,
    request: &SolveRequest<'_>,
) -> Option<Result<SolveReport>> {
    let Location::Embedded = problem.location else {
        return None;
    };
    solve_at_once(
        &problem.id,
        tools::embedded_solver(&problem.id)?.as_ref(),
        request,
    )
}

fn solve_at_once(
    problem: &str,
    solver: &dyn Solver,
    request: &SolveRequest<'_>,
) -> Option<Result<SolveReport>> {
    Some(match solver.solve_at_once(request.input)? {
        Ok(answer) => Ok(SolveReport::new(problem, answer)),
        Err(error) => Err(error.at(Place::file(request.input_name))),
    })
}

impl SolveReport {
    fn new(problem: &str, answer: Vec<u8>) -> Self {
        Self {
            schema: SCHEMA,
            problem: problem.to_owned(),
            answer: RawText(answer),
        }
    }
}
