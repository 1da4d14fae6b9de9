//! The submission talks with the interactor, through the sandbox's relay.

use std::sync::Arc;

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
    let mut fault = attempt.check_run(&talk.submission, &talk.submission_stderr);
    if let Some(fault) = &mut fault
        && talk.submission.stop == Some(Stop::Wall)
    {
        fault.hint = Some(why_it_was_idle(&talk).to_owned());
    }
    attempt.evidence.dialogue = match attempt.test.is_shown_in_full() {
        // Each pass adds its own.
        true => [
            attempt.evidence.dialogue.as_str(),
            &talk.transcript.in_full(),
        ]
        .join("\n")
        .trim_start()
        .to_owned(),
        false => talk.transcript.last_lines(),
    };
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
    match (opinion.map(Ruling::from), fault) {
        (_, Some(fault)) if talk.was_cut_short => Ok(fault.into()),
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
    prepare_folder(&mut slot, attempt.program, invocation, attempt.limits)?;
    // Either may have to wait for all of the other's time.
    let tool_limits = runner.limits.for_one_run();
    let worst_slowdown = attempt
        .limits
        .deadline
        .div_duration_f64(attempt.limits.wall);
    let submission_limits = Limits {
        deadline: attempt.limits.deadline + tool_limits.wall.mul_f64(worst_slowdown),
        ..attempt.limits
    };
    let interactor_limits = Limits {
        deadline: submission_limits.deadline + tool_limits.deadline,
        ..tool_limits
    };
    let submission_launch = attempt
        .program
        .launch(&invocation.arguments, submission_limits)?;

    let jury = attempt.jury.folder()?;
    let mut arguments = jury.prepare_call(interactor, &invocation.input)?;
    arguments.extend_from_slice(&attempt.test.interactor_arguments);
    let interactor_launch = runner
        .build(INTERACTOR, &interactor.source)?
        .launch(&arguments, interactor_limits)?;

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
        &attempt.turn,
        attempt.is_unwanted,
    )
}

fn why_it_was_idle(talk: &Talk) -> &'static str {
    if talk.left_replies_unread {
        "it did not read the interactor's replies"
    } else {
        "it slept, or waited for a reply that never came; an interactive program must flush its \
         output"
    }
}

/// Where it cannot be seen who waits for whom, the submission is charged for the interactor's work.
fn rerun_for_slow_interactor(attempt: &Attempt<'_>, talk: &Talk) -> Option<Rerun> {
    let may_be_to_blame = talk.submission.stop == Some(Stop::Wall)
        && talk.submission.waited.is_none()
        && talk.interactor.cpu > attempt.limits.wall / 4;
    may_be_to_blame.then_some(Rerun {
        more_wall: attempt.executor.maker.runner.limits.time,
    })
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
    Ok(acceptance.followed_by(attempt.check_output(&invocation.input, &log, None)?))
}
