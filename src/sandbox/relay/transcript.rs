//! The last lines of a talk, to show with its verdict.

use std::collections::VecDeque;

use crate::support::text;

const LINES_KEPT: usize = 8;
const BYTES_KEPT: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    Submission,
    Interactor,
}

#[derive(Default)]
pub struct Transcript {
    utterances: VecDeque<Utterance>,
}

/// What one side said before the other spoke again.
struct Utterance {
    speaker: Speaker,
    bytes: Vec<u8>,
}

impl Speaker {
    /// The talk is shown from the submission's side.
    fn label(self) -> &'static [u8] {
        match self {
            Self::Submission => b"sent: ",
            Self::Interactor => b"got:  ",
        }
    }
}

impl Transcript {
    pub fn note(&mut self, speaker: Speaker, bytes: &[u8]) {
        if let Some(last) = self.utterances.back_mut()
            && last.speaker == speaker
        {
            last.bytes.extend(bytes);
            let excess = last.bytes.len().saturating_sub(BYTES_KEPT);
            last.bytes.drain(..excess);
            return;
        }
        let bytes = bytes.to_vec();
        self.utterances.push_back(Utterance { speaker, bytes });
        // One more is kept than is shown, so that it can be seen that lines were left out.
        if self.utterances.len() > LINES_KEPT + 1 {
            self.utterances.pop_front();
        }
    }

    pub fn render(&self) -> String {
        let mut labelled = Vec::new();
        for Utterance { speaker, bytes } in &self.utterances {
            for line in bytes.trim_ascii_end().split(|&byte| byte == b'\n') {
                labelled.extend(speaker.label());
                labelled.extend(line);
                labelled.push(b'\n');
            }
        }
        text::tail(&labelled, LINES_KEPT)
    }
}
