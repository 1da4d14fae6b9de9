//! The result of one test, and the evidence for a failure.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::plain_number;
use crate::model::comparison::Mismatch;
use crate::model::verdict::Verdict;
use crate::support::text::CUT_MARK;

/// One submission on one test.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TestResult {
    /// As the problem gives it, such as `sample/1`.
    pub name: String,
    /// CE only where unit tests do not compile with the submission.
    pub verdict: Verdict,
    /// Absent if the program never ran, or if the figures are withheld from a student.
    #[serde(flatten, with = "usage_as_saved")]
    #[schemars(with = "Usage")]
    pub usage: Option<Usage>,
    /// What the test gives to its group's score.
    #[serde(default, serialize_with = "plain_number")]
    pub score: f64,
    /// Whether contestants may see this test.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sample: bool,
    /// Whether it was run again alone, being near the limit or starved of CPU.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rerun: bool,
    /// What went wrong, or the checker's remark. It may quote the test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What the problem's author wants a student who fails it to read, even if it is hidden.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Kept for a submission's first 20 failures, and with `run -v` for every test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

/// What a program used on one test, with all of its processes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Usage {
    /// User and system time.
    pub cpu_ms: u64,
    /// From its start to its end.
    pub wall_ms: u64,
    /// The peak of its resident memory.
    pub memory_kib: u64,
}

/// Bounded excerpts, with control characters and bad UTF-8 spelt out. Empty ones are left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Evidence {
    /// The likely cause.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hint: String,
    /// How to repeat the run, if that takes more than the input.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub command: String,
    /// The names of the files that the run was given, each with its start.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub files: String,
    /// The start of the input.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// From `run`: which of the input's cases has failed, and its lines. It takes a spec to find it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub case: String,
    /// The lines of a long input that seem to belong to the first wrong line, with their numbers.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub near: String,
    /// The file that holds the input, where `input` is not all of it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// The start of the answer, where there is no diff.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub answer: String,
    /// Lines that start with two spaces, with `- ` for the answer or with `+ ` for the output.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub diff: String,
    /// Some of the output, where there is no diff; or a unit test's account of its failure.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// The end of an interaction, or with `run -v` all of it: what the submission `sent:` and `got:`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub dialogue: String,
    /// From `run`: up to 64 KiB of standard error. From other commands: the start of a crash report
    /// there, or else its last lines.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// What people are shown in place of a long `stderr`.
    #[serde(skip)]
    pub(crate) stderr_excerpt: Option<String>,
    #[serde(skip)]
    pub(crate) mismatch: Option<Mismatch>,
}

/// A run on an input that has no answer. It shows what the program prints, and counts for nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UncheckedRun {
    pub name: String,
    /// Absent unless the run crashed or passed a limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Verdict>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(flatten)]
    pub usage: Usage,
    pub evidence: Evidence,
}

impl From<TestResult> for UncheckedRun {
    fn from(result: TestResult) -> Self {
        Self {
            name: result.name,
            fault: Some(result.verdict).filter(|verdict| !verdict.is_accepted()),
            message: result.message,
            usage: result.usage.unwrap_or_default(),
            evidence: *result.evidence.unwrap_or_default(),
        }
    }
}

/// Names a field of [`Evidence`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Excerpt {
    Command,
    Files,
    Input,
    Case,
    Near,
    Path,
    Answer,
    Diff,
    Output,
    Dialogue,
    Stderr,
    Hint,
}

impl TestResult {
    /// Zero if it has no figures.
    pub(crate) fn cpu_ms(&self) -> u64 {
        self.usage.map_or(0, |usage| usage.cpu_ms)
    }
}

impl Evidence {
    pub(crate) fn replace_stderr(&mut self, stderr: String) {
        self.stderr = stderr;
        self.stderr_excerpt = None;
    }

    /// Whether people are shown fewer lines of standard error than are kept.
    pub(crate) fn hides_some_stderr(&self) -> bool {
        let excerpt = self.stderr_excerpt.as_ref();
        excerpt.is_some_and(|excerpt| {
            excerpt.contains(CUT_MARK)
                || excerpt.lines().count() < self.stderr.trim_end().lines().count()
        })
    }

    /// The excerpts that are present, in the order in which to show them.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (Excerpt, &str)> {
        let Self {
            hint,
            command,
            files,
            input,
            case,
            near,
            path,
            answer,
            diff,
            output,
            dialogue,
            stderr,
            stderr_excerpt,
            mismatch: _,
        } = self;
        let parts = [
            (Excerpt::Command, command.as_str()),
            (Excerpt::Files, files),
            (Excerpt::Input, input),
            (Excerpt::Case, case),
            (Excerpt::Near, near),
            (Excerpt::Path, path),
            (Excerpt::Diff, diff),
            (Excerpt::Answer, answer),
            (Excerpt::Output, output),
            (Excerpt::Dialogue, dialogue),
            (Excerpt::Stderr, stderr_excerpt.as_ref().unwrap_or(stderr)),
            (Excerpt::Hint, hint),
        ];
        parts.into_iter().filter(|(_, text)| !text.is_empty())
    }
}

impl Excerpt {
    pub fn label(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Files => "files",
            Self::Input => "input",
            Self::Case => "case",
            Self::Near => "near",
            Self::Path => "path",
            Self::Answer => "answer",
            Self::Diff => "diff",
            Self::Output => "output",
            Self::Dialogue => "dialogue",
            Self::Stderr => "stderr",
            Self::Hint => "hint",
        }
    }
}

/// Schema 1 requires the three figures on every test, so there a test that has none has zeros.
mod usage_as_saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Usage;

    pub fn serialize<S: Serializer>(
        usage: &Option<Usage>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        usage.unwrap_or_default().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Usage>, D::Error> {
        let usage = Usage::deserialize(deserializer)?;
        Ok((usage != Usage::default()).then_some(usage))
    }
}
