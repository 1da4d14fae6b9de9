//! Carries the talk between a submission and an interactor.
//!
//! Joining their pipes directly would make the verdict a race: when the submission crashes, the
//! interactor sees the end of its input and rejects. So the judge sits between them, and after a
//! failure it holds that end back until the interactor has read everything and waits for more.
//! A rejection before then was earned by what the submission said.

mod conduit;
mod transcript;

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use self::conduit::Conduit;
use self::transcript::{Speaker, Transcript};
use crate::sandbox::{Facts, Launch, Slot, Stop, Turn};
use crate::support::error::{Context, Result};
use crate::support::spool::Spool;

const POLL_TIMEOUT: Duration = Duration::from_millis(20);
/// Once the submission has ended, the interactor has to be looked at more often.
const SHORT_POLL_TIMEOUT: Duration = Duration::from_millis(2);
/// Where it cannot be seen whether the interactor waits for input, it is taken to after this long.
const BLIND_WAIT: Duration = Duration::from_secs(1);
/// The interactor's threads are not all seen at one instant, so seeing it wait once is not proof.
const SIGHTINGS_NEEDED: u32 = 3;

pub struct Talk {
    pub submission: Facts,
    pub interactor: Facts,
    pub submission_stderr: Spool,
    pub interactor_stderr: Spool,
    /// Whether the interactor's input was ended because the submission failed.
    pub was_cut_short: bool,
    pub transcript: String,
}

/// One of the two programs, and the slot that it runs in.
pub struct Party<'a, 'slot> {
    pub slot: &'a mut Slot<'slot>,
    pub launch: Launch,
}

/// Runs both programs to their ends. The interactor has `patience` to end after the submission.
pub fn hold(
    submission: Party<'_, '_>,
    interactor: Party<'_, '_>,
    may_accept: &dyn Fn(&Facts) -> bool,
    patience: Duration,
    turn: &Turn<'_>,
    unwanted: &dyn Fn() -> bool,
) -> Result<Talk> {
    let submission_stderr = Spool::empty()?;
    let interactor_stderr = Spool::empty()?;
    let (queries, query_ends) = Conduit::open(Speaker::Submission).trying_to("create a pipe")?;
    let (replies, reply_ends) = Conduit::open(Speaker::Interactor).trying_to("create a pipe")?;
    let interactor_streams = [
        query_ends.listener.as_fd(),
        reply_ends.speaker.as_fd(),
        interactor_stderr.as_fd(),
    ];
    interactor
        .slot
        .start(&interactor.launch, interactor_streams, turn)?;
    let submission_streams = [
        reply_ends.listener.as_fd(),
        query_ends.speaker.as_fd(),
        submission_stderr.as_fd(),
    ];
    submission
        .slot
        .start(&submission.launch, submission_streams, turn)?;
    // A pipe only closes with its program if the judge keeps no copy of the program's end.
    drop(query_ends);
    drop(reply_ends);

    let relay = Relay {
        submission: submission.slot,
        interactor: interactor.slot,
        may_accept,
        unwanted,
        patience,
        queries,
        replies,
        transcript: Transcript::default(),
        submission_end: None,
        interactor_facts: None,
        times_seen_waiting: 0,
        was_cut_short: false,
    };
    relay.run(submission_stderr, interactor_stderr)
}

struct Relay<'a, 'submission, 'interactor> {
    submission: &'a mut Slot<'submission>,
    interactor: &'a mut Slot<'interactor>,
    /// Whether an interactor that ended like this may have accepted.
    may_accept: &'a dyn Fn(&Facts) -> bool,
    unwanted: &'a dyn Fn() -> bool,
    patience: Duration,
    /// From the submission to the interactor.
    queries: Conduit,
    /// From the interactor to the submission.
    replies: Conduit,
    transcript: Transcript,
    submission_end: Option<SubmissionEnd>,
    interactor_facts: Option<Facts>,
    /// How many times in a row the interactor was seen to wait for a submission that had failed.
    times_seen_waiting: u32,
    was_cut_short: bool,
}

#[derive(Clone, Copy)]
struct SubmissionEnd {
    facts: Facts,
    time: Instant,
}

/// Which of the programs have just ended by themselves.
struct JustEnded {
    submission: bool,
    interactor: bool,
}

impl Relay<'_, '_, '_> {
    /// The order of these steps decides verdicts. What was said is carried before an end is
    /// noticed, and an input is closed only after its speaker's end is known.
    fn run(mut self, submission_stderr: Spool, interactor_stderr: Spool) -> Result<Talk> {
        loop {
            self.submission.cancel().check()?;
            let just_ended = self.sleep_until_news();
            self.queries.carry(&mut self.transcript);
            self.replies.carry(&mut self.transcript);
            self.finish_interactor_if_due(&just_ended)?;
            self.finish_submission_if_due(&just_ended)?;
            match (self.submission_end, self.interactor_facts) {
                (None, None) => {}
                (None, Some(_)) => self.end_input_of_submission(),
                (Some(end), None) => self.end_input_of_interactor(end),
                (Some(end), Some(interactor)) => {
                    return Ok(Talk {
                        submission: end.facts,
                        interactor,
                        submission_stderr,
                        interactor_stderr,
                        was_cut_short: self.was_cut_short,
                        transcript: self.transcript.render(),
                    });
                }
            }
        }
    }

    /// Returns when a program has ended, when bytes can be carried, or after a short while.
    fn sleep_until_news(&self) -> JustEnded {
        let mut watched = Vec::new();
        let mut submission_place = None;
        let mut interactor_place = None;
        if self.submission_end.is_none() {
            submission_place = watch_for_end(self.submission, &mut watched);
        }
        if self.interactor_facts.is_none() {
            interactor_place = watch_for_end(self.interactor, &mut watched);
        }
        self.queries.watch(&mut watched);
        self.replies.watch(&mut watched);

        let timeout = match self.submission_end {
            Some(_) => SHORT_POLL_TIMEOUT,
            None => POLL_TIMEOUT,
        };
        let timeout = Timespec::try_from(timeout).ok();
        let polled = rustix::event::poll(&mut watched, timeout.as_ref());
        let is_ready = |place: usize| polled.is_ok() && !watched[place].revents().is_empty();
        JustEnded {
            submission: submission_place.is_some_and(is_ready),
            interactor: interactor_place.is_some_and(is_ready),
        }
    }

    /// Takes the facts of an interactor that has ended, or stops one that is overdue or unwanted.
    fn finish_interactor_if_due(&mut self, just_ended: &JustEnded) -> Result<()> {
        if self.interactor_facts.is_some() {
            return Ok(());
        }
        let is_overdue = self
            .submission_end
            .is_some_and(|end| end.time.elapsed() > self.patience);
        if just_ended.interactor || is_overdue || (self.unwanted)() {
            let must_be_stopped = !just_ended.interactor;
            let mut facts = self.interactor.finish(&|| must_be_stopped)?;
            if must_be_stopped {
                facts.stop = Some(Stop::Wall);
            }
            self.interactor_facts = Some(facts);
            self.queries.hang_up();
        }
        Ok(())
    }

    /// Takes the facts of a submission that has ended, or stops one that can change nothing now.
    fn finish_submission_if_due(&mut self, just_ended: &JustEnded) -> Result<()> {
        if self.submission_end.is_some() {
            return Ok(());
        }
        let is_settled = self
            .interactor_facts
            .is_some_and(|facts| !(self.may_accept)(&facts) || (self.unwanted)());
        if just_ended.submission || is_settled {
            let must_be_stopped = !just_ended.submission;
            let facts = self.submission.finish(&|| must_be_stopped)?;
            let time = Instant::now();
            self.submission_end = Some(SubmissionEnd { facts, time });
            self.replies.hang_up();
        }
        Ok(())
    }

    /// The submission sees the interactor's end once all that it said has been passed on.
    fn end_input_of_submission(&mut self) {
        if self.replies.is_drained() {
            self.replies.hang_up();
        }
    }

    /// The same holds the other way, but a failure is held back until the interactor waits for
    /// more.
    fn end_input_of_interactor(&mut self, end: SubmissionEnd) {
        if !self.queries.is_drained() || self.queries.has_hung_up() {
            return;
        }
        if end.facts.succeeded() {
            self.queries.hang_up();
            return;
        }
        if self.interactor_waits_for_input(end) {
            self.times_seen_waiting += 1;
        } else {
            self.times_seen_waiting = 0;
        }
        if self.times_seen_waiting == SIGHTINGS_NEEDED {
            self.queries.hang_up();
            self.was_cut_short = true;
        }
    }

    fn interactor_waits_for_input(&self, end: SubmissionEnd) -> bool {
        if self.queries.has_unread_bytes() {
            return false;
        }
        match self.interactor.is_blocked() {
            Some(is_blocked) => is_blocked,
            None => end.time.elapsed() > BLIND_WAIT,
        }
    }
}

/// Adds the end of this slot's run to what is `watched`, and gives its place there.
fn watch_for_end<'a>(slot: &'a Slot<'_>, watched: &mut Vec<PollFd<'a>>) -> Option<usize> {
    watched.push(PollFd::from_borrowed_fd(slot.ended()?, PollFlags::IN));
    Some(watched.len() - 1)
}
