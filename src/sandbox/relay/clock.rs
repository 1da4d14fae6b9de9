//! Says whose time it is while the two sides of a talk wait for each other.
//!
//! A runner counts all of its program's sleep. But a submission also sleeps while the interactor
//! thinks, or while the judge itself has no CPU. So the relay counts the sleep of both.

use std::time::{Duration, Instant};

use super::conduit::Conduit;
use crate::sandbox::Activity;

const LOOK_INTERVAL: Duration = Duration::from_millis(20);
/// A longer gap between two looks means that the judge stood still.
const LONGEST_GAP: Duration = Duration::from_millis(200);

pub struct Clock {
    last_look: Instant,
    /// How long each has done nothing, through no fault of the other or of the judge.
    pub submission_idle: Duration,
    pub interactor_idle: Duration,
}

/// One of the two programs, at one moment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Seen(Activity),
    /// It is under way, on a host that does not show what it does.
    Unseen,
    Ended,
}

/// A talk at one moment.
pub struct Look<'a> {
    pub submission: Side,
    pub interactor: Side,
    pub queries: &'a Conduit,
    pub replies: &'a Conduit,
}

impl Clock {
    pub fn start() -> Self {
        Self {
            last_look: Instant::now(),
            submission_idle: Duration::ZERO,
            interactor_idle: Duration::ZERO,
        }
    }

    pub fn is_due(&self) -> bool {
        self.last_look.elapsed() >= LOOK_INTERVAL
    }

    /// Charges the time since the last look to whoever is idle now.
    pub fn charge(&mut self, look: &Look<'_>) {
        let gap = self.last_look.elapsed().min(LONGEST_GAP);
        self.last_look = Instant::now();
        if look.is_submission_idle() {
            self.submission_idle += gap;
        }
        if look.is_interactor_idle() {
            self.interactor_idle += gap;
        }
    }
}

impl Look<'_> {
    fn is_submission_idle(&self) -> bool {
        match self.submission {
            Side::Seen(Activity::Running) | Side::Ended => false,
            Side::Seen(Activity::Sleeping) => true,
            Side::Seen(Activity::Blocked) | Side::Unseen => !self.is_reply_owed(),
        }
    }

    fn is_reply_owed(&self) -> bool {
        if self.replies.has_unread_bytes() || self.queries.is_full() {
            return false;
        }
        let is_thinking = matches!(
            self.interactor,
            Side::Seen(Activity::Running | Activity::Sleeping)
        );
        is_thinking || self.queries.is_carrying() || self.replies.is_carrying()
    }

    fn is_interactor_idle(&self) -> bool {
        match self.interactor {
            Side::Seen(Activity::Running) | Side::Ended => false,
            Side::Seen(Activity::Sleeping) => true,
            Side::Seen(Activity::Blocked) | Side::Unseen => {
                let has_work = self.queries.has_unread_bytes() && !self.replies.is_full();
                has_work || self.submission == Side::Ended
            }
        }
    }
}
