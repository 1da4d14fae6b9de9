//! One function for each protocol. Each runs the submission and gives the ruling.

mod batch;
mod excerpts;
mod folder;
mod interactive;
mod unit_test;

use super::attempt::Attempt;
use super::ruling::{Acceptance, Ruling};
use crate::model::protocol::Protocol;
use crate::package::Tool;
use crate::support::error::{Error, Result};
use crate::support::text;

/// An error is a fault of the problem or the host.
pub fn run(attempt: &mut Attempt<'_>) -> Result<Ruling> {
    let protocol = &attempt.executor.plan.package.protocol;
    let invocation = &attempt.test.invocation;
    let ruling = match protocol {
        Protocol::Batch if attempt.test.suite().is_some() => unit_test::run(attempt)?,
        Protocol::Batch => batch::run(attempt, invocation)?,
        Protocol::Interactive(interactor) => interactive::run(attempt, invocation, interactor)?,
        Protocol::MultiPass {
            most_passes,
            interactor,
        } => run_multi_pass(attempt, *most_passes, interactor.as_ref())?,
    };
    if let Ruling::Accepted(Acceptance {
        next_input: Some(_),
        ..
    }) = ruling
    {
        let most = text::count(protocol.most_passes() as usize, "run");
        return Err(Error::host(format!(
            "the checker asked for more than {most}"
        )));
    }
    Ok(ruling)
}

/// Each pass is a batch or an interactive run in a fresh folder. Only the jury's folder lasts.
fn run_multi_pass(
    attempt: &mut Attempt<'_>,
    most_passes: u32,
    interactor: Option<&Tool>,
) -> Result<Ruling> {
    let mut invocation = attempt.test.invocation.clone();
    let mut passes = 0;
    loop {
        let ruling = match interactor {
            Some(interactor) => interactive::run(attempt, &invocation, interactor)?,
            None => batch::run(attempt, &invocation)?,
        };
        passes += 1;
        match ruling {
            Ruling::Accepted(Acceptance {
                next_input: Some(input),
                ..
            }) if passes < most_passes => invocation.input = input,
            _ => return Ok(ruling),
        }
    }
}
