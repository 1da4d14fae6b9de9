//! What a check, or a whole pass, makes of a run.

use crate::model::comparison::Mismatch;
use crate::model::content::Content;
use crate::model::scoring::CheckerScore;
use crate::model::verdict::Verdict;
use crate::tools::jury::Opinion;

#[derive(Debug)]
pub enum Ruling {
    Accepted(Acceptance),
    Rejected(Box<Fault>),
}

#[derive(Debug, Default)]
pub struct Acceptance {
    pub score: Option<CheckerScore>,
    pub remark: Option<String>,
    /// Asks for the submission to be run again on this.
    pub next_input: Option<Content>,
}

/// Why a run fails its test.
#[derive(Debug)]
pub struct Fault {
    pub verdict: Verdict,
    pub message: String,
    /// The likely cause.
    pub hint: Option<String>,
    /// These two are present if the output was compared with the answer.
    pub mismatch: Option<Mismatch>,
    pub diff: Option<String>,
    /// What it earns all the same, where a test is many in one.
    pub partial_score: Option<f64>,
}

impl Ruling {
    pub fn accepted() -> Self {
        Self::Accepted(Acceptance::default())
    }

    pub fn is_accepted(&self) -> bool {
        matches!(self, Self::Accepted(_))
    }
}

impl Acceptance {
    /// Adds a later check's ruling. Where both say something, the later one counts.
    pub fn followed_by(self, later: Ruling) -> Ruling {
        let Ruling::Accepted(later) = later else {
            return later;
        };
        Ruling::Accepted(Self {
            score: later.score.or(self.score),
            remark: later.remark.or(self.remark),
            next_input: later.next_input.or(self.next_input),
        })
    }
}

impl Fault {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            hint: None,
            mismatch: None,
            diff: None,
            partial_score: None,
        }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }
}

impl From<Fault> for Ruling {
    fn from(fault: Fault) -> Self {
        Self::Rejected(Box::new(fault))
    }
}

impl From<Opinion> for Ruling {
    fn from(opinion: Opinion) -> Self {
        let Opinion {
            is_accepted,
            score,
            message,
            next_input,
        } = opinion;
        if is_accepted {
            return Self::Accepted(Acceptance {
                score,
                remark: message,
                next_input,
            });
        }
        Fault::new(Verdict::WrongAnswer, message.unwrap_or_default()).into()
    }
}
