//! What judging gives, as it is saved in JSON. Fields may be added, but never changed or removed.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::model::finding::Finding;
use crate::model::protection::Protection;
use crate::model::verdict::Verdict;

/// The version of this format.
pub const SCHEMA: u32 = 1;

/// Everything that one command found. Every report format is made from this alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The version of this format: 1.
    pub schema: u32,
    pub results: Vec<SubmissionResult>,
    /// A problem's own submissions that this host cannot build.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Skipped>,
    /// From `check`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<Finding>>,
    /// From `grade`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<Course>,
}

impl Report {
    pub fn of(results: Vec<SubmissionResult>) -> Self {
        Self {
            schema: SCHEMA,
            results,
            skipped: Vec::new(),
            findings: None,
            course: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    pub problem: String,
    pub submission: String,
    pub reason: String,
}

/// One assignment and its class.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Course {
    pub assignment: String,
    pub problems: Vec<AssignedProblem>,
    /// Everyone, with or without a grade.
    pub students: Vec<Student>,
    /// How the submissions were named: plain, canvas, moodle, blackboard or custom.
    #[serde(default)]
    pub layout: String,
    /// Present if `students` is only one part of the class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// A hash of the ids of the whole class, whichever part this is.
    #[serde(default)]
    pub class_fingerprint: String,
    /// Whether grading stopped before its end.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unfinished: bool,
}

/// Part `index` of `count`, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    pub index: u16,
    pub count: u16,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AssignedProblem {
    pub id: String,
    /// What its full score adds to a grade.
    #[serde(serialize_with = "plain_number")]
    pub weight: f64,
    /// The names of its tests, in order.
    pub tests: Vec<String>,
    /// Those of them that students may see.
    pub samples: Vec<String>,
    /// A hash of its tests, limits, checkers and scoring, and of the languages' settings.
    #[serde(default)]
    pub fingerprint: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Student {
    /// Unique in the class.
    pub id: String,
    pub name: String,
    pub late: bool,
    /// Out of the sum of the weights. Null if the student could not be graded.
    pub grade: Option<f64>,
    /// Why there is no grade, or why a problem earned nothing without being judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What was passed over in the student's files, such as links and earlier attempts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// By problem: a generated input that the student's program fails. It is no hidden test.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub counterexamples: BTreeMap<String, TestResult>,
}

/// One submission on one problem.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SubmissionResult {
    pub problem: String,
    pub submission: String,
    /// From `grade`: the `id` of an entry in the course's `students`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    /// JE while the result is unfinished, so that no reader takes it for a pass or a failure.
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "State::is_finished")]
    pub state: State,
    #[serde(serialize_with = "plain_number")]
    pub score: f64,
    #[serde(serialize_with = "plain_number")]
    pub max_score: f64,
    /// The compiler's messages for CE, the cause for JE.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What a problem's own submission should get.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// How the result falls short of `expected`, if it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unmet: Option<String>,
    #[serde(default)]
    pub language: String,
    /// With the language's time factor applied.
    #[serde(default)]
    pub time_limit_ms: u64,
    #[serde(default)]
    pub memory_limit_kib: u64,
    /// Those that were in force.
    #[serde(default)]
    pub protections: Vec<Protection>,
    /// How many tests the problem has. `tests` holds those that were run.
    #[serde(default)]
    pub test_count: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    pub tests: Vec<TestResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GroupResult {
    pub name: String,
    /// Null if the group was not run.
    pub verdict: Option<Verdict>,
    #[serde(serialize_with = "plain_number")]
    pub score: f64,
    #[serde(serialize_with = "plain_number")]
    pub max_score: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TestResult {
    pub name: String,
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
    /// Kept for a submission's first 20 failures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

/// Whether a result is final.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum State {
    #[default]
    Finished,
    /// Tests that bear on the verdict were still to run.
    Unfinished,
}

impl State {
    pub fn is_finished(&self) -> bool {
        *self == Self::Finished
    }
}

/// What a program used on one test.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_kib: u64,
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

impl TestResult {
    /// Zero if it has no figures.
    pub fn cpu_ms(&self) -> u64 {
        self.usage.map_or(0, |usage| usage.cpu_ms)
    }
}

/// Bounded excerpts, with control characters and bad UTF-8 spelt out. Empty ones are left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Evidence {
    /// The likely cause.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hint: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// Lines that start with two spaces, with `- ` for the answer or with `+ ` for the output.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub diff: String,
    /// The start of the output, where a checker judged it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// The end of an interaction: what the submission `sent:` and `got:`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub dialogue: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
}

impl Evidence {
    /// The parts that are present, with their labels, in the order to show them.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let Self {
            hint,
            input,
            diff,
            output,
            dialogue,
            stderr,
        } = self;
        let parts = [
            ("input", input),
            ("diff", diff),
            ("output", output),
            ("dialogue", dialogue),
            ("stderr", stderr),
            ("hint", hint),
        ];
        parts
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, text)| (label, text.as_str()))
    }
}

impl SubmissionResult {
    pub fn passed(&self) -> usize {
        self.tests
            .iter()
            .filter(|test| test.verdict.is_accepted())
            .count()
    }

    pub fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|test| !test.verdict.is_accepted())
    }

    pub fn slowest_ms(&self) -> u64 {
        self.tests.iter().map(TestResult::cpu_ms).max().unwrap_or(0)
    }

    pub fn peak_kib(&self) -> u64 {
        self.tests
            .iter()
            .filter_map(|test| test.usage)
            .map(|usage| usage.memory_kib)
            .max()
            .unwrap_or(0)
    }

    /// A submission with no stated expectation should be accepted.
    pub fn is_as_expected(&self) -> bool {
        if self.expected.is_some() {
            self.unmet.is_none()
        } else {
            self.verdict.is_accepted()
        }
    }
}

/// Writes 100, not 100.0.
pub fn plain_number<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if *value == *value as i64 as f64 {
        serializer.serialize_i64(*value as i64)
    } else {
        serializer.serialize_f64(*value)
    }
}
