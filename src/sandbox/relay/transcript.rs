//! What was said in a talk: all of it up to a limit, and its last lines.

use std::collections::VecDeque;

use crate::model::dialogue::{GOT, SENT};
use crate::support::text;

const LINES_KEPT: usize = 8;
const BYTES_KEPT: usize = 1024;
const MOST_BYTES_IN_FULL: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    Submission,
    Interactor,
}

#[derive(Default)]
pub struct Transcript {
    from_the_start: VecDeque<Utterance>,
    bytes_said: usize,
    last: VecDeque<Utterance>,
}

/// What one side said before the other spoke again.
struct Utterance {
    speaker: Speaker,
    bytes: Vec<u8>,
}

impl Transcript {
    pub fn note(&mut self, speaker: Speaker, bytes: &[u8]) {
        let room = MOST_BYTES_IN_FULL.saturating_sub(self.bytes_said);
        self.bytes_said += bytes.len();
        if room > 0 {
            add(
                &mut self.from_the_start,
                speaker,
                &bytes[..bytes.len().min(room)],
            );
        }
        let latest = add(&mut self.last, speaker, bytes);
        latest.drain(..latest.len().saturating_sub(BYTES_KEPT));
        // One more is kept than is shown, so that it can be seen that lines were left out.
        if self.last.len() > LINES_KEPT + 1 {
            self.last.pop_front();
        }
    }

    pub fn last_lines(&self) -> String {
        text::tail(&labelled(&self.last), LINES_KEPT)
    }

    /// One that is too long lacks its middle.
    pub fn in_full(&self) -> String {
        let start = text::excerpt(
            &labelled(&self.from_the_start),
            usize::MAX,
            MOST_BYTES_IN_FULL,
        );
        if self.bytes_said > MOST_BYTES_IN_FULL {
            format!("{start}\n{}", self.last_lines())
        } else {
            start
        }
    }
}

/// Gives all that the speaker has said in this turn.
fn add<'u>(
    utterances: &'u mut VecDeque<Utterance>,
    speaker: Speaker,
    bytes: &[u8],
) -> &'u mut Vec<u8> {
    if utterances.back().is_none_or(|last| last.speaker != speaker) {
        utterances.push_back(Utterance {
            speaker,
            bytes: Vec::new(),
        });
    }
    let last = utterances.len() - 1;
    utterances[last].bytes.extend(bytes);
    &mut utterances[last].bytes
}

fn labelled(utterances: &VecDeque<Utterance>) -> Vec<u8> {
    let mut lines = Vec::new();
    for Utterance { speaker, bytes } in utterances {
        let label = match speaker {
            Speaker::Submission => SENT,
            Speaker::Interactor => GOT,
        };
        for line in bytes.trim_ascii_end().split(|&byte| byte == b'\n') {
            lines.extend(label.as_bytes());
            lines.extend(line);
            lines.push(b'\n');
        }
    }
    lines
}
