//! `judge run --watch`

use std::thread;

use super::Args;
use super::job::Job;
use crate::cli::{Status, open_judge_again, ui};
use crate::model::results::Report;
use crate::report::pages;
use crate::support::cancel::Cancel;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::workflow::Judge;
use crate::workflow::watch::{Changes, WatchedFiles};

/// Tells a save that bears on the result from any other change in the same folders.
struct Lookout<'a> {
    args: &'a Args,
    /// With the last settings that could be read.
    judge: Judge,
    /// Those of the last job that could be loaded.
    watched: WatchedFiles,
    changes: Changes,
    cancel: &'a Cancel,
}

/// It ends only with an error, which is usually Ctrl-C.
pub fn judge_on_every_save(
    args: &Args,
    judge: Judge,
    watched: WatchedFiles,
    cancel: &Cancel,
) -> Result<Status> {
    let mut lookout = Lookout {
        args,
        judge,
        watched,
        changes: Changes::new()?,
        cancel,
    };
    let mut last_failure = None;
    let mut saves = 0;
    loop {
        let judged_state = lookout.begin_round()?;
        let round = Cancel::new();
        let first_test = last_failure.clone();
        let report = thread::scope(|scope| {
            let judging = scope.spawn(|| judge_once(args, first_test, saves, &round));
            let waited = lookout.wait_for_change_from(&judged_state);
            round.cancel();
            let report = judging.join().map_err(|_| Error::of_panic());
            waited.and(report)
        })?;
        // After a compile error, the failure before it is still the one to mend.
        if let Some(report) = report.filter(has_run_tests) {
            let mut failures = report.results.iter().flat_map(|result| result.failures());
            last_failure = failures.next().map(|test| test.name.clone());
        }
        saves += 1;
    }
}

/// Nothing if it was cancelled, or has printed an error that the next save may mend.
fn judge_once(
    args: &Args,
    first_test: Option<String>,
    saves: usize,
    round: &Cancel,
) -> Option<Report> {
    ui::begin_afresh();
    let outcome = open_judge_again(&args.submissions, &args.running)
        .and_then(|judge| Job::load(args, &judge, first_test, round)?.run(round));
    if let Err(error) = &outcome {
        if round.is_cancelled() {
            return None;
        }
        ui::print_error(error);
    }
    ui::say(pages::run::watching(saves));
    outcome.ok()
}

fn has_run_tests(report: &Report) -> bool {
    report.results.iter().any(|result| !result.tests.is_empty())
}

impl Lookout<'_> {
    /// Gives the state of the files, from which on every change is heard of.
    fn begin_round(&mut self) -> Result<String> {
        if let Ok(judge) = open_judge_again(&self.args.submissions, &self.args.running) {
            self.judge = judge;
        }
        let state = self.look();
        self.changes.follow(&self.watched)?;
        Ok(state)
    }

    fn wait_for_change_from(&mut self, judged_state: &str) -> Result<()> {
        loop {
            self.changes.wait(self.cancel)?;
            // The change may be a new folder, which is still empty.
            self.changes.follow(&self.watched)?;
            if self.look() != judged_state {
                return Ok(());
            }
        }
    }

    /// The job is loaded anew, since only that tells whether a new file is a test or a header.
    fn look(&mut self) -> String {
        let mut state = Digest::default();
        match Job::load(self.args, &self.judge, None, self.cancel) {
            Ok(job) => self.watched = job.watched_files(),
            Err(error) => state.add(error.message()),
        }
        state.with(self.watched.state()).hex()
    }
}
