//! Carries the talk between a submission and an interactor.
//!
//! Joining their pipes directly would make the verdict a race: when the submission crashes, the
//! interactor sees the end of its input and rejects. So the judge sits between them, and after a
//! failure it holds that end back until the interactor has read everything and waits for more.
//! A rejection before then was earned by what the submission said.

mod clock;
mod conduit;
mod transcript;

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use self::clock::{Clock, Look, Side};
use self::conduit::Conduit;
use self::transcript::{Speaker, Transcript};
use crate::sandbox::{Activity, Facts, Launch, Limits, Slot, Stop, Turn};
use crate::support::error::{Context, Result};
use crate::support::quantities::MIB;
use crate::support::spool::Spool;

const POLL_TIMEOUT: Duration = Duration::from_millis(20);
/// Once the submission has ended, the interactor has to be looked at more often.
const SHORT_POLL_TIMEOUT: Duration = Duration::from_millis(2);
/// Where it cannot be seen whether the interactor waits for input, it is taken to after this long.
const BLIND_WAIT: Duration = Duration::from_secs(1);
/// The interactor's threads are not all seen at one instant, so seeing it wait once is not proof.
const SIGHTINGS_NEEDED: u32 = 3;
const LARGEST_BACKLOG_OF_REPLIES: u64 = MIB;
/// With this many bytes unread, an interactor is behind because the submission did not wait for it.
const FAR_BEHIND: u64 = 4096;
/// How long such an interactor may go on, once the submission has run out of time.
const TIME_TO_CATCH_UP: Duration = Duration::from_secs(1);

pub struct Talk {
    pub submission: Facts,
    pub interactor: Facts,
    pub submission_stderr: Spool,
    pub interactor_stderr: Spool,
    /// Whether the interactor was stopped, or its input ended, because the submission failed.
    pub was_cut_short: bool,
    /// Whether the submission ended with replies that it had not read.
    pub left_replies_unread: bool,
    pub transcript: Transcript,
}

/// One of the two programs, and the slot that it runs in.
pub struct Party<'a, 'slot> {
    pub slot: &'a mut Slot<'slot>,
    pub launch: Launch,
}

/// Runs both programs to their ends. The wall limit of each counts only its own idle time.
pub fn hold(
    submission: Party<'_, '_>,
    interactor: Party<'_, '_>,
    may_accept: &dyn Fn(&Facts) -> bool,
    turn: &Turn<'_>,
    unwanted: &dyn Fn() -> bool,
) -> Result<Talk> {
    let submission_stderr = Spool::empty()?;
    let interactor_stderr = Spool::empty()?;
    // The submission may say as much without waiting as it could print in a batch problem.
    let (queries, query_ends) = Conduit::open(Speaker::Submission, submission.launch.limits.output)
        .trying_to("create a pipe")?;
    let (replies, reply_ends) = Conduit::open(Speaker::Interactor, LARGEST_BACKLOG_OF_REPLIES)
        .trying_to("create a pipe")?;
    let interactor_streams = [
        query_ends.listener.as_fd(),
        reply_ends.speaker.as_fd(),
        interactor_stderr.as_fd(),
    ];
    interactor.slot.start(
        &without_wall_limit(&interactor.launch),
        interactor_streams,
        turn,
    )?;
    let submission_streams = [
        reply_ends.listener.as_fd(),
        query_ends.speaker.as_fd(),
        submission_stderr.as_fd(),
    ];
    submission.slot.start(
        &without_wall_limit(&submission.launch),
        submission_streams,
        turn,
    )?;
    // A pipe only closes with its program if the judge keeps no copy of the program's end.
    drop(query_ends);
    drop(reply_ends);

    let relay = Relay {
        submission: submission.slot,
        interactor: interactor.slot,
        may_accept,
        unwanted,
        submission_limits: submission.launch.limits,
        interactor_limits: interactor.launch.limits,
        clock: Clock::start(),
        queries,
        replies,
        transcript: Transcript::default(),
        submission_end: None,
        interactor_facts: None,
        times_seen_waiting: 0,
        was_cut_short: false,
        left_replies_unread: false,
    };
    relay.run(submission_stderr, interactor_stderr)
}

/// The relay's clock takes the place of the runner's.
fn without_wall_limit(launch: &Launch) -> Launch {
    let mut launch = launch.clone();
    launch.limits.wall = Duration::MAX;
    launch
}

struct Relay<'a, 'submission, 'interactor> {
    submission: &'a mut Slot<'submission>,
    interactor: &'a mut Slot<'interactor>,
    /// Whether an interactor that ended like this may have accepted.
    may_accept: &'a dyn Fn(&Facts) -> bool,
    unwanted: &'a dyn Fn() -> bool,
    submission_limits: Limits,
    interactor_limits: Limits,
    clock: Clock,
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
    left_replies_unread: bool,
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
            self.keep_time();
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
                        left_replies_unread: self.left_replies_unread,
                        transcript: self.transcript,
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

    fn keep_time(&mut self) {
        if !self.clock.is_due() {
            return;
        }
        self.clock.charge(&Look {
            submission: side_of(self.submission, self.submission_end.is_some()),
            interactor: side_of(self.interactor, self.interactor_facts.is_some()),
            queries: &self.queries,
            replies: &self.replies,
        });
    }

    /// Takes the facts of an interactor that has ended, or stops one that is overdue or unwanted.
    fn finish_interactor_if_due(&mut self, just_ended: &JustEnded) -> Result<()> {
        if self.interactor_facts.is_some() {
            return Ok(());
        }
        let is_overdue = self.clock.interactor_idle > self.interactor_limits.wall
            || self.has_had_time_to_catch_up();
        if just_ended.interactor || is_overdue || (self.unwanted)() {
            let must_be_stopped = !just_ended.interactor;
            let was_flooded = self.flood_end().is_some();
            let mut facts = self.interactor.finish(&|| must_be_stopped)?;
            if facts.stop == Some(Stop::Cancelled) {
                facts.stop = Some(Stop::Wall);
            }
            // Otherwise an interactor that had to be stopped has failed by itself.
            if facts.stop.is_some() {
                self.was_cut_short = was_flooded;
            }
            self.interactor_facts = Some(facts);
            self.queries.hang_up();
        }
        Ok(())
    }

    /// The end of a submission that failed, and left the interactor far behind.
    fn flood_end(&self) -> Option<SubmissionEnd> {
        self.submission_end
            .filter(|end| !end.facts.succeeded() && self.queries.unread_bytes() > FAR_BEHIND)
    }

    fn has_had_time_to_catch_up(&self) -> bool {
        self.flood_end().is_some_and(|end| {
            matches!(end.facts.stop, Some(Stop::Cpu | Stop::Wall))
                && end.time.elapsed() > TIME_TO_CATCH_UP
        })
    }

    /// Takes the facts of a submission that has ended, or stops one that is overdue or can change
    /// nothing now.
    fn finish_submission_if_due(&mut self, just_ended: &JustEnded) -> Result<()> {
        if self.submission_end.is_some() {
            return Ok(());
        }
        let is_overdue = self.clock.submission_idle > self.submission_limits.wall;
        let is_settled = self
            .interactor_facts
            .is_some_and(|facts| !(self.may_accept)(&facts) || (self.unwanted)());
        if just_ended.submission || is_overdue || is_settled {
            let must_be_stopped = !just_ended.submission;
            self.left_replies_unread = self.replies.unread_bytes() > 0;
            let mut facts = self.submission.finish(&|| must_be_stopped)?;
            if is_overdue && facts.stop == Some(Stop::Cancelled) {
                facts.stop = Some(Stop::Wall);
            }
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
        match self.interactor.activity() {
            Some(activity) => activity == Activity::Blocked,
            None => end.time.elapsed() > BLIND_WAIT,
        }
    }
}

fn side_of(slot: &Slot<'_>, has_ended: bool) -> Side {
    if has_ended {
        return Side::Ended;
    }
    slot.activity().map_or(Side::Unseen, Side::Seen)
}

/// Adds the end of this slot's run to what is `watched`, and gives its place there.
fn watch_for_end<'a>(slot: &'a Slot<'_>, watched: &mut Vec<PollFd<'a>>) -> Option<usize> {
    watched.push(PollFd::from_borrowed_fd(slot.ended()?, PollFlags::IN));
    Some(watched.len() - 1)
}
