//! The submission runs on the whole input, and then its output is checked.

use super::excerpts;
use super::folder::in_folder_of_test;
use crate::execute::attempt::Attempt;
use crate::execute::diagnosis;
use crate::execute::ruling::Ruling;
use crate::host::run_in_place;
use crate::model::invocation::Invocation;
use crate::model::verdict::Verdict;
use crate::sandbox::Slot;
use crate::support::error::Result;

pub fn run(attempt: &mut Attempt<'_>, invocation: &Invocation) -> Result<Ruling> {
    in_folder_of_test(attempt, invocation, |attempt, slot| {
        run_in(slot, attempt, invocation)
    })
}

fn run_in(
    slot: &mut Slot<'_>,
    attempt: &mut Attempt<'_>,
    invocation: &Invocation,
) -> Result<Ruling> {
    let program = attempt.program;
    let run = run_in_place(slot, program, invocation, attempt.run_rules())?;
    let output = run.output();
    // A written test has said which files it means.
    let may_want_files = attempt.test.scenario.is_none();
    let mut file_hint = || {
        may_want_files
            .then(|| diagnosis::file_hint(program, invocation, slot, &run))
            .flatten()
    };

    if let Some(mut fault) = attempt.check_run(&run.facts, &run.stderr) {
        if fault.verdict == Verdict::RunTimeError {
            fault.hint = file_hint().or(fault.hint);
            attempt.evidence.answer = excerpts::start_of_answer(attempt.test);
        }
        attempt.evidence.output = excerpts::end_of_output(output);
        attempt.keep_output_if_wanted(output);
        return Ok(fault.into());
    }

    let mut ruling = attempt.check_output(&invocation.input, output, Some(&run));
    let shows_output = match &mut ruling {
        Ok(Ruling::Accepted(_)) => false,
        Ok(Ruling::Rejected(fault)) => {
            fault.hint = file_hint()
                .or_else(|| diagnosis::thread_hint(&attempt.evidence.stderr))
                .or_else(|| diagnosis::encoding_hint(program, output))
                .or(fault.hint.take());
            fault.diff.is_none()
        }
        Err(_) => true,
    };
    if shows_output {
        attempt.evidence.output = excerpts::start_of_output(output);
        attempt.evidence.answer = excerpts::start_of_answer(attempt.test);
    }
    attempt.keep_output_if_wanted(output);
    ruling
}
