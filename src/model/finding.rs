//! Something wrong with a problem's data or tools.

use std::fmt::Display;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::support::text;

const EXCERPT_WIDTH: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// Stable names for the kinds of finding. `docs/reference.md` explains each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    InvalidInput,
    WrongAnswerFile,
    MissingAnswer,
    OrphanAnswer,
    DuplicateTest,
    OddEncoding,
    InvalidInputAccepted,
    ExampleOutputMisjudged,
    ToolFailed,
    MissingTool,
    ValidatorNotRun,
    LaxValidator,
    StrictValidator,
    LaxChecker,
    StrictChecker,
    UnexpectedVerdict,
    SubmissionSkipped,
    TimeLimitTight,
    TimeLimitLoose,
    GoalNotReached,
    PackageDeviation,
}

impl Code {
    pub fn severity(self) -> Severity {
        match self {
            Self::InvalidInput
            | Self::WrongAnswerFile
            | Self::MissingAnswer
            | Self::InvalidInputAccepted
            | Self::ExampleOutputMisjudged
            | Self::ToolFailed
            | Self::UnexpectedVerdict => Severity::Error,
            Self::SubmissionSkipped | Self::MissingTool => Severity::Note,
            _ => Severity::Warning,
        }
    }

    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub severity: Severity,
    pub code: Code,
    /// Absent where it is withheld from a student. Saved results withhold nothing.
    #[schemars(with = "String")]
    pub file: Option<String>,
    /// From 1; null if the finding is about the whole file.
    pub line: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    pub message: String,
    /// The text of that line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
}

impl Finding {
    pub fn new(code: Code, file: &Path, message: impl Display) -> Self {
        Self {
            severity: code.severity(),
            code,
            file: Some(file.display().to_string()),
            line: None,
            column: None,
            message: message.to_string(),
            excerpt: None,
            help: None,
        }
    }

    pub fn with_help(mut self, help: impl Display) -> Self {
        self.help = Some(help.to_string());
        self
    }

    /// Points at a place in `content`, the text of the file.
    pub fn at(mut self, content: &[u8], line: usize, column: Option<usize>) -> Self {
        let mut lines = content.split(|&byte| byte == b'\n');
        self.excerpt = lines
            .nth(line.saturating_sub(1))
            .map(|line| text::quote(line, EXCERPT_WIDTH));
        self.line = Some(line);
        self.column = column;
        self
    }
}
