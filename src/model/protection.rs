//! What the sandbox can keep a program from doing.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Protection {
    Files,
    Network,
    Signals,
    Privileges,
    NoSurvivors,
    ProcessCap,
    TreeLimits,
}

impl Protection {
    pub const ALL: [Self; 7] = [
        Self::Files,
        Self::Network,
        Self::Signals,
        Self::Privileges,
        Self::NoSurvivors,
        Self::ProcessCap,
        Self::TreeLimits,
    ];

    /// As JSON and messages have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Files => "files",
            Self::Network => "network",
            Self::Signals => "signals",
            Self::Privileges => "privileges",
            Self::NoSurvivors => "no-survivors",
            Self::ProcessCap => "process-cap",
            Self::TreeLimits => "tree-limits",
        }
    }
}

impl fmt::Display for Protection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
