//! The submission runs on the whole input, and then its output is checked.

use crate::execute::attempt::Attempt;
use crate::execute::diagnosis;
use crate::execute::ruling::Ruling;
use crate::host::run_program;
use crate::model::invocation::Invocation;
use crate::model::verdict::Verdict;
use crate::support::error::Result;
use crate::support::text;

pub fn run(attempt: &mut Attempt<'_>, invocation: &Invocation) -> Result<Ruling> {
    let program = attempt.program;
    let mut slot = attempt.executor.host.sandbox.slot()?;
    let run = run_program(&mut slot, program, invocation, attempt.run_rules())?;
    let output = run.output();
    let mut file_hint = || diagnosis::file_hint(program, invocation, &mut slot, &run);

    if let Some(mut fault) = attempt.check_run(&run.facts, &run.stderr) {
        if fault.verdict == Verdict::RunTimeError {
            fault.hint = file_hint().or(fault.hint);
        }
        return Ok(fault.into());
    }

    let mut ruling = attempt.check_output(&invocation.input, output);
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
        attempt.evidence.output = text::excerpt(&output.start(4096), 6, 72);
    }
    ruling
}
