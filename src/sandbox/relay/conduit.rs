//! One direction of a talk: a pipe from the speaker, a backlog, and a pipe to the listener.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags};

use super::transcript::{Speaker, Transcript};

const CHUNK_SIZE: usize = 16 * 1024;

pub struct Conduit {
    speaker: Speaker,
    /// Absent once the speaker has closed its output.
    from_speaker: Option<PipeReader>,
    /// Absent once the judge has hung up, or the listener has closed its input.
    to_listener: Option<PipeWriter>,
    backlog: VecDeque<u8>,
    /// How much the speaker may say before the other has to listen.
    largest_backlog: usize,
}

/// The ends of a conduit that the programs get.
pub struct ProgramEnds {
    pub speaker: PipeWriter,
    pub listener: PipeReader,
}

impl Conduit {
    pub fn open(speaker: Speaker, largest_backlog: u64) -> io::Result<(Self, ProgramEnds)> {
        let (from_speaker, speaker_end) = io::pipe()?;
        let (listener_end, to_listener) = io::pipe()?;
        // The judge must never block on either program.
        rustix::io::ioctl_fionbio(&from_speaker, true)?;
        rustix::io::ioctl_fionbio(&to_listener, true)?;
        let conduit = Self {
            speaker,
            from_speaker: Some(from_speaker),
            to_listener: Some(to_listener),
            backlog: VecDeque::new(),
            largest_backlog: largest_backlog as usize,
        };
        let ends = ProgramEnds {
            speaker: speaker_end,
            listener: listener_end,
        };
        Ok((conduit, ends))
    }

    /// Adds the pipes that `carry` has a use for to what is `watched`.
    pub fn watch<'a>(&'a self, watched: &mut Vec<PollFd<'a>>) {
        if let Some(pipe) = &self.from_speaker
            && !self.is_full()
        {
            watched.push(PollFd::new(pipe, PollFlags::IN));
        }
        if let Some(pipe) = &self.to_listener
            && !self.backlog.is_empty()
        {
            watched.push(PollFd::new(pipe, PollFlags::OUT));
        }
    }

    /// Reads once and writes once, without blocking.
    pub fn carry(&mut self, transcript: &mut Transcript) {
        if !self.is_full() {
            self.read_from_speaker(transcript);
        }
        if !self.backlog.is_empty() {
            self.write_to_listener();
        }
        if self.has_hung_up() {
            self.backlog.clear();
        }
    }

    /// Lets the listener see the end of its input.
    pub fn hang_up(&mut self) {
        self.to_listener = None;
    }

    pub fn has_hung_up(&self) -> bool {
        self.to_listener.is_none()
    }

    /// Whether the speaker has finished, and all that it said has been passed on.
    pub fn is_drained(&self) -> bool {
        self.from_speaker.is_none() && self.backlog.is_empty()
    }

    /// Whether the speaker has to wait until the listener reads.
    pub fn is_full(&self) -> bool {
        self.backlog.len() >= self.largest_backlog
    }

    /// How much the judge has taken from the speaker that the listener has yet to read.
    pub fn unread_bytes(&self) -> u64 {
        self.backlog.len() as u64 + bytes_in(self.to_listener.as_ref())
    }

    /// Whether the listener has yet to read something that was passed on.
    pub fn has_unread_bytes(&self) -> bool {
        bytes_in(self.to_listener.as_ref()) > 0
    }

    /// Whether anything that the speaker has said is still on its way.
    pub fn is_carrying(&self) -> bool {
        bytes_in(self.from_speaker.as_ref()) > 0 || self.unread_bytes() > 0
    }

    fn read_from_speaker(&mut self, transcript: &mut Transcript) {
        let Some(pipe) = &mut self.from_speaker else {
            return;
        };
        let mut chunk = [0; CHUNK_SIZE];
        let Ok(length) = pipe.read(&mut chunk) else {
            return;
        };
        if length == 0 {
            self.from_speaker = None;
            return;
        }
        // What nobody listens to is dropped, so that neither side ever dies of a broken pipe.
        if !self.has_hung_up() {
            transcript.note(self.speaker, &chunk[..length]);
            self.backlog.extend(&chunk[..length]);
        }
    }

    fn write_to_listener(&mut self) {
        let Some(pipe) = &mut self.to_listener else {
            return;
        };
        let (oldest, _) = self.backlog.as_slices();
        match pipe.write(oldest) {
            Ok(length) => {
                self.backlog.drain(..length);
            }
            Err(error) if error.kind() == ErrorKind::BrokenPipe => self.hang_up(),
            Err(_) => {}
        }
    }
}

fn bytes_in(pipe: Option<impl AsFd>) -> u64 {
    pipe.map_or(0, |pipe| rustix::io::ioctl_fionread(pipe).unwrap_or(0))
}
