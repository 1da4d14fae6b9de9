//! What a submission earned on a test, or on all of them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a submission earned. Ordered from best to worst, as the Kattis `worst_error` grader ranks
/// them.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[non_exhaustive]
pub enum Verdict {
    /// The output is right.
    #[serde(rename = "AC")]
    Accepted,
    /// The output is wrong.
    #[serde(rename = "WA")]
    WrongAnswer,
    /// It wrote too much.
    #[serde(rename = "OLE")]
    OutputLimit,
    /// It took too long.
    #[serde(rename = "TLE")]
    TimeLimit,
    /// It used too much memory.
    #[serde(rename = "MLE")]
    MemoryLimit,
    /// It died of a signal, or ended with an exit code other than 0.
    #[serde(rename = "RE")]
    RunTimeError,
    /// It does not compile.
    #[serde(rename = "CE")]
    CompileError,
    /// A fault of the problem or the host, never of the submission.
    #[serde(rename = "JE")]
    JudgeError,
}

impl Verdict {
    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong answer",
            Self::OutputLimit => "output limit exceeded",
            Self::TimeLimit => "time limit exceeded",
            Self::MemoryLimit => "memory limit exceeded",
            Self::RunTimeError => "run-time error",
            Self::CompileError => "compile error",
            Self::JudgeError => "judge error, not the submission's fault",
        }
    }

    /// Whether it is AC.
    pub fn is_accepted(self) -> bool {
        self == Self::Accepted
    }

    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::OutputLimit => "OLE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::RunTimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}
