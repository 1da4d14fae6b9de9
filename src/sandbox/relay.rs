//! Carries the talk between a submission and an interactor.
//!
//! Joining their pipes directly would make the verdict a race: when the submission crashes, the
//! interactor sees the end of its input and rejects. So the judge sits between them, and after a
//! failure it holds that end back until the interactor has read everything and waits for more.
//! A rejection before then was earned by what the submission said.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use crate::sandbox::{Facts, Launch, Slot, Stop, Turn};
use crate::support::error::{Context, Result};
use crate::support::spool::Spool;
use crate::support::text;

/// How much one side may say before the other has to listen.
const BACKLOG: usize = 1 << 20;
const LINES_KEPT: usize = 8;
const BYTES_KEPT: usize = 1024;
/// Where it cannot be seen whether the interactor waits for input, it is taken to after this long.
const BLIND_WAIT: Duration = Duration::from_secs(1);

pub struct Talk {
    pub submission: Facts,
    pub interactor: Facts,
    pub submission_stderr: Spool,
    pub interactor_stderr: Spool,
    /// Whether the interactor's input was ended because the submission failed.
    pub was_cut_short: bool,
    pub transcript: String,
}

/// One direction of the talk.
struct Line {
    from: Option<PipeReader>,
    to: Option<PipeWriter>,
    backlog: VecDeque<u8>,
    mark: &'static str,
}

#[derive(Default)]
struct Transcript(VecDeque<(&'static str, Vec<u8>)>);

/// The interactor has `patience` to end after the submission.
pub fn hold(
    (submission, submission_launch): (&mut Slot<'_>, &Launch),
    (interactor, interactor_launch): (&mut Slot<'_>, &Launch),
    may_accept: &dyn Fn(&Facts) -> bool,
    patience: Duration,
    turn: &Turn<'_>,
    unwanted: &dyn Fn() -> bool,
) -> Result<Talk> {
    let (submission_stderr, interactor_stderr) = (Spool::empty()?, Spool::empty()?);
    let (mut queries, submission_out, interactor_in) =
        Line::open("sent: ").trying_to("create a pipe")?;
    let (mut replies, interactor_out, submission_in) =
        Line::open("got:  ").trying_to("create a pipe")?;
    interactor.start(
        interactor_launch,
        [
            interactor_in.as_fd(),
            interactor_out.as_fd(),
            interactor_stderr.as_fd(),
        ],
        turn,
    )?;
    submission.start(
        submission_launch,
        [
            submission_in.as_fd(),
            submission_out.as_fd(),
            submission_stderr.as_fd(),
        ],
        turn,
    )?;
    drop((submission_out, submission_in, interactor_out, interactor_in));

    let mut transcript = Transcript::default();
    let (mut ours, mut theirs): (Option<(Facts, Instant)>, Option<Facts>) = (None, None);
    let (mut was_cut_short, mut seen_waiting) = (false, 0);
    loop {
        submission.cancel().check()?;
        let endings = [
            submission.ended().filter(|_| ours.is_none()),
            interactor.ended().filter(|_| theirs.is_none()),
        ];
        let [submission_ended, interactor_ended] =
            wait(endings, [&queries, &replies], ours.is_some());
        queries.carry(&mut transcript);
        replies.carry(&mut transcript);
        let is_overdue = ours.is_some_and(|(_, ended)| ended.elapsed() > patience);
        if theirs.is_none() && (interactor_ended || is_overdue || unwanted()) {
            let facts = interactor.finish(&|| !interactor_ended)?;
            theirs = Some(if interactor_ended {
                facts
            } else {
                Facts {
                    stop: Some(Stop::Wall),
                    ..facts
                }
            });
            queries.to = None;
        }
        let is_settled = theirs.is_some_and(|facts| !may_accept(&facts) || unwanted());
        if ours.is_none() && (submission_ended || is_settled) {
            ours = Some((submission.finish(&|| !submission_ended)?, Instant::now()));
            replies.to = None;
        }
        match (ours, theirs) {
            (Some((submission, _)), Some(interactor)) => {
                let transcript = transcript.render();
                return Ok(Talk {
                    submission,
                    interactor,
                    submission_stderr,
                    interactor_stderr,
                    was_cut_short,
                    transcript,
                });
            }
            (None, Some(_)) if replies.is_drained() => replies.to = None,
            (Some((facts, _)), None) if queries.is_drained() && facts.succeeded() => {
                queries.to = None
            }
            (Some((_, ended)), None) if queries.is_drained() && queries.to.is_some() => {
                let has_read_all = queries
                    .to
                    .as_ref()
                    .is_none_or(|pipe| rustix::io::ioctl_fionread(pipe).unwrap_or(0) == 0);
                let is_waiting = has_read_all
                    && interactor
                        .is_blocked()
                        .unwrap_or(ended.elapsed() > BLIND_WAIT);
                // Its threads are not all seen at one instant, so once is not proof.
                seen_waiting = if is_waiting { seen_waiting + 1 } else { 0 };
                if seen_waiting == 3 {
                    (queries.to, was_cut_short) = (None, true);
                }
            }
            _ => {}
        }
    }
}

/// Sleeps until there is something to do, and says which of the `endings` have come.
fn wait(endings: [Option<BorrowedFd<'_>>; 2], lines: [&Line; 2], briefly: bool) -> [bool; 2] {
    let mut watched: Vec<_> = endings
        .iter()
        .flatten()
        .map(|ending| PollFd::new(ending, PollFlags::IN))
        .collect();
    for line in lines {
        watched.extend(
            line.from
                .iter()
                .filter(|_| line.backlog.len() < BACKLOG)
                .map(|pipe| PollFd::new(pipe, PollFlags::IN)),
        );
        watched.extend(
            line.to
                .iter()
                .filter(|_| !line.backlog.is_empty())
                .map(|pipe| PollFd::new(pipe, PollFlags::OUT)),
        );
    }
    let timeout = Timespec {
        tv_sec: 0,
        tv_nsec: if briefly { 2_000_000 } else { 20_000_000 },
    };
    let woke = rustix::event::poll(&mut watched, Some(&timeout)).is_ok();
    let mut events = watched
        .iter()
        .map(|watched| woke && !watched.revents().is_empty());
    endings.map(|ending| ending.is_some() && events.next() == Some(true))
}

impl Line {
    /// The line, the speaker's end and the listener's end.
    fn open(mark: &'static str) -> io::Result<(Self, PipeWriter, PipeReader)> {
        let ((from, speaker), (listener, to)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&from, true)?;
        rustix::io::ioctl_fionbio(&to, true)?;
        Ok((
            Self {
                from: Some(from),
                to: Some(to),
                backlog: VecDeque::new(),
                mark,
            },
            speaker,
            listener,
        ))
    }

    fn is_drained(&self) -> bool {
        self.from.is_none() && self.backlog.is_empty()
    }

    /// What nobody listens to is dropped, so that neither side ever dies of a broken pipe.
    fn carry(&mut self, transcript: &mut Transcript) {
        let mut chunk = [0; 16 * 1024];
        match self
            .from
            .as_mut()
            .filter(|_| self.backlog.len() < BACKLOG)
            .map(|pipe| pipe.read(&mut chunk))
        {
            Some(Ok(0)) => self.from = None,
            Some(Ok(length)) if self.to.is_some() => {
                transcript.note(self.mark, &chunk[..length]);
                self.backlog.extend(&chunk[..length]);
            }
            _ => {}
        }
        match self
            .to
            .as_mut()
            .filter(|_| !self.backlog.is_empty())
            .map(|pipe| pipe.write(self.backlog.as_slices().0))
        {
            Some(Ok(length)) => drop(self.backlog.drain(..length)),
            Some(Err(error)) if error.kind() == ErrorKind::BrokenPipe => self.to = None,
            _ => {}
        }
        if self.to.is_none() {
            self.backlog.clear();
        }
    }
}

impl Transcript {
    fn note(&mut self, mark: &'static str, bytes: &[u8]) {
        match self.0.back_mut().filter(|(last, _)| *last == mark) {
            Some((_, said)) => {
                said.extend(bytes);
                said.drain(..said.len().saturating_sub(BYTES_KEPT));
            }
            None => self.0.push_back((mark, bytes.to_vec())),
        }
        if self.0.len() > LINES_KEPT + 1 {
            self.0.pop_front();
        }
    }

    fn render(&self) -> String {
        let mut marked = Vec::new();
        for (mark, said) in &self.0 {
            for line in said.trim_ascii_end().split(|&byte| byte == b'\n') {
                marked.extend([mark.as_bytes(), line, b"\n"].concat());
            }
        }
        text::tail(&marked, LINES_KEPT)
    }
}
