//! The submission talks with the interactor, through the sandbox's relay.

use std::sync::Arc;
use std::time::Duration;

use crate::execute::attempt::{Attempt, Rerun};
use crate::execute::ruling::{Acceptance, Ruling};
use crate::host::prepare_folder;
use crate::model::invocation::Invocation;
use crate::package::{Convention, Tool};
use crate::sandbox::relay::{self, Party, Talk};
use crate::sandbox::{Limits, Stop};
use crate::support::error::Result;
use crate::tools::jury::{self, INTERACTOR};

pub fn run(
    attempt: &mut Attempt<'_>,
    invocation: &Invocation,
    interactor: &Tool,
) -> Result<Ruling> {
    let talk = converse(attempt, invocation, interactor)?;
    let fault = attempt.check_run(&talk.submission, &talk.submission_stderr);
    attempt.evidence.dialogue.clone_from(&talk.transcript);
    if let Some(rerun) = rerun_for_slow_interactor(attempt, &talk) {
        attempt.rerun = Some(rerun);
    }
    let opinion = attempt.jury.folder()?.opinion_of(
        INTERACTOR,
        interactor,
        &talk.interactor,
        &talk.interactor_stderr,
    );

    // What the interactor says after the submission's failure cut the talk short is only an echo of
    // that.
    let is_echo = talk.was_cut_short && talk.interactor.stop.is_none();
    match (opinion.map(Ruling::from), fault) {
        (_, Some(fault)) if is_echo => Ok(fault.into()),
        (Err(error), _) => Err(error),
        (Ok(rejection @ Ruling::Rejected(_)), _) => Ok(rejection),
        (Ok(Ruling::Accepted(_)), Some(fault)) => Ok(fault.into()),
        (Ok(Ruling::Accepted(acceptance)), None) => {
            check_log(attempt, invocation, interactor, acceptance)
        }
    }
}

fn converse(attempt: &mut Attempt<'_>, invocation: &Invocation, interactor: &Tool) -> Result<Talk> {
    let runner = &attempt.executor.maker.runner;
    let mut slot = runner.host.sandbox.slot()?;
    prepare_folder(&mut slot, attempt.program, invocation)?;
    let submission_launch = attempt
        .program
        .launch(&invocation.arguments, attempt.limits)?;

    // The interactor sleeps while the submission works, so the relay keeps its time, not the
    // sandbox.
    let patience = runner.limits.time;
    let never = attempt.limits.deadline + patience * 30;
    let limits = Limits {
        wall: never,
        deadline: never,
        ..runner.limits.for_one_run()
    };
    let jury = attempt.jury.folder()?;
    let mut arguments = jury.prepare_call(interactor, &invocation.input)?;
    arguments.extend_from_slice(&attempt.test.interactor_arguments);
    let interactor_launch = runner
        .build(INTERACTOR, &interactor.source)?
        .launch(&arguments, limits)?;

    relay::hold(
        Party {
            slot: &mut slot,
            launch: submission_launch,
        },
        Party {
            slot: &mut jury.slot,
            launch: interactor_launch,
        },
        &|facts| jury::may_have_accepted(interactor.convention, facts),
        patience,
        &attempt.turn,
        attempt.is_unwanted,
    )
}

/// A submission may have run out of wall time only because the interactor kept it waiting.
fn rerun_for_slow_interactor(attempt: &Attempt<'_>, talk: &Talk) -> Option<Rerun> {
    let wall_limit = attempt.limits.wall;
    let working = talk.interactor.cpu;
    let busy = working + talk.interactor.waited.unwrap_or_default();
    // The submission's own work cannot take more than half of the wall limit.
    if talk.submission.stop != Some(Stop::Wall) || busy <= wall_limit / 2 {
        return None;
    }
    // Running alone mends an interactor that was starved, but not one that is slow by itself.
    let more_wall = if working > wall_limit / 4 {
        attempt.executor.maker.runner.limits.time
    } else {
        Duration::ZERO
    };
    Some(Rerun { more_wall })
}

/// A testlib interactor writes a log, which the problem's checker judges as the output.
fn check_log(
    attempt: &mut Attempt<'_>,
    invocation: &Invocation,
    interactor: &Tool,
    acceptance: Acceptance,
) -> Result<Ruling> {
    if interactor.convention == Convention::Kattis || attempt.executor.plan.checkers().is_empty() {
        return Ok(Ruling::Accepted(acceptance));
    }
    let log = Arc::new(attempt.jury.folder()?.interactor_log()?);
    let score_only = Acceptance {
        score: acceptance.score,
        ..Acceptance::default()
    };
    Ok(score_only.followed_by(attempt.check_output(&invocation.input, &log)?))
}
