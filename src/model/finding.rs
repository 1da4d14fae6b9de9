//! Something wrong with a problem's data or tools.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::support::error::Place;
use crate::support::text;

const EXCERPT_WIDTH: usize = 100;
/// How many more places a merged finding names.
const PLACES_NAMED: usize = 4;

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
    UnusedTest,
    UnusedFile,
    UnmatchedPattern,
    LaxTolerance,
    LaxComparison,
    NeedsNetwork,
    ReferenceFails,
    AcceptedLosesPoints,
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
            | Self::ReferenceFails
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

    pub(crate) fn in_place(code: Code, place: &Place, message: impl Display) -> Self {
        Self {
            line: place.line,
            ..Self::new(code, &place.path, message)
        }
    }

    pub fn with_help(mut self, help: impl Display) -> Self {
        self.help = Some(help.to_string());
        self
    }

    pub fn on_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    /// The file, and the line if there is one.
    pub fn place(&self) -> String {
        let file = self.file.as_deref().unwrap_or_default();
        match self.line {
            Some(line) => format!("{file}:{line}"),
            None => file.to_owned(),
        }
    }

    /// Makes one finding of those that say the same. It names a few of the other places, and counts
    /// the rest.
    pub fn merge_alike(findings: Vec<Self>) -> Vec<Self> {
        let mut positions = HashMap::new();
        let mut firsts = Vec::new();
        let mut other_places: Vec<Vec<String>> = Vec::new();
        for finding in findings {
            let position = *positions
                .entry(finding.message.clone())
                .or_insert(firsts.len());
            if position == firsts.len() {
                firsts.push(finding);
                other_places.push(Vec::new());
            } else {
                other_places[position].push(finding.place());
            }
        }
        for (first, places) in firsts.iter_mut().zip(other_places) {
            first.add_places(&places);
        }
        firsts
    }

    fn add_places(&mut self, places: &[String]) {
        let (named, rest) = places.split_at(places.len().min(PLACES_NAMED));
        if !named.is_empty() {
            self.message += &format!("; the same goes for {}", named.join(", "));
        }
        if !rest.is_empty() {
            self.message += &format!(" and {} more", rest.len());
        }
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
