//! Gets the folder of a batch run ready: a fresh one, or the one that the test before has left.

use super::excerpts;
use crate::execute::attempt::Attempt;
use crate::execute::ruling::{Fault, Ruling};
use crate::host::{prepare_for_batch, run_in_place};
use crate::model::invocation::Invocation;
use crate::sandbox::{Exit, Slot};
use crate::support::error::Result;
use crate::support::text;

/// Calls `work` once the test's setup, if it has one, has succeeded there.
pub fn in_folder_of_test(
    attempt: &mut Attempt<'_>,
    invocation: &Invocation,
    work: impl FnOnce(&mut Attempt<'_>, &mut Slot<'_>) -> Result<Ruling>,
) -> Result<Ruling> {
    let sandbox = &attempt.executor.host.sandbox;
    let is_shared = attempt.test.shares_folder();
    let left_by_earlier_test = is_shared
        .then(|| attempt.session.take_folder(sandbox))
        .flatten();
    let mut slot = match left_by_earlier_test {
        Some(slot) => slot,
        None => {
            let mut slot = sandbox.slot()?;
            prepare_for_batch(&mut slot, attempt.program, invocation, attempt.limits)?;
            slot
        }
    };
    let ruling = match run_setup(attempt, &mut slot)? {
        Some(fault) => fault.into(),
        None => work(attempt, &mut slot)?,
    };
    if is_shared {
        attempt.session.keep_folder(slot);
    }
    Ok(ruling)
}

fn run_setup(attempt: &mut Attempt<'_>, slot: &mut Slot<'_>) -> Result<Option<Fault>> {
    let Some(setup) = &attempt.test.setup else {
        return Ok(None);
    };
    let run = run_in_place(slot, attempt.program, setup, attempt.run_rules())?;
    let fault = attempt.check_run_by(&run.facts, &run.stderr, |run| {
        (run.facts.exit != Exit::Code(0)).then(|| run.crash())
    });
    Ok(fault.map(|fault| {
        // A compiler's first words say the most.
        attempt
            .evidence
            .replace_stderr(text::head(&run.stderr.start(4096), 8));
        attempt.evidence.output = excerpts::end_of_output(&run.stdout);
        Fault::new(
            fault.verdict,
            format!("the setup failed: {}", fault.message),
        )
    }))
}
