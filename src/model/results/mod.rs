//! What judging gives, as it is saved in JSON. Fields may be added, but never changed or removed.

mod adjustment;
mod course;
mod mistake;
mod test;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

pub use self::adjustment::{Adjustment, Deadline, Extension, GradeChange};
pub use self::course::{AssignedProblem, Course, FINGERPRINT_VERSION, Shard, Student, Visibility};
pub use self::mistake::{IdenticalWork, Mistake};
pub use self::test::{Evidence, Excerpt, TestResult, UncheckedRun, Usage};
use crate::model::finding::{Finding, Severity};
use crate::model::protection::Protection;
use crate::model::verdict::Verdict;

/// The version of this format.
pub const SCHEMA: u32 = 1;

/// Everything that one command found. Every report format is made from this alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// The version of this format: 1.
    pub schema: u32,
    /// One for each submission on each problem.
    pub results: Vec<SubmissionResult>,
    /// A problem's own submissions that this host cannot build.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) skipped: Vec<Skipped>,
    /// From `check`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) findings: Option<Vec<Finding>>,
    /// From `grade`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) course: Option<Course>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    pub problem: String,
    pub submission: String,
    pub reason: String,
}

/// One submission on one problem.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SubmissionResult {
    /// The problem's id.
    pub problem: String,
    /// Its path as it was given, or its name among the problem's own.
    pub submission: String,
    /// From `grade`: the `id` of an entry in the course's `students`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) student: Option<String>,
    /// AC only if no test that counts has failed. JE in a result that is unfinished.
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "State::is_finished")]
    pub(crate) state: State,
    /// The points that it earned.
    #[serde(serialize_with = "plain_number")]
    pub score: f64,
    /// The most that it could have earned.
    #[serde(serialize_with = "plain_number")]
    pub max_score: f64,
    /// The compiler's messages for CE, the cause for JE.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What was decided about its files, such as which one to start from. `grade` moves these to
    /// the student's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) notes: Vec<String>,
    /// What a problem's own submission should get.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) expected: Option<String>,
    /// How the result falls short of `expected`, if it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unmet: Option<String>,
    /// The language's name. Empty if the submission was not built.
    #[serde(default)]
    pub language: String,
    /// The encoding that a source was read in, if it was not in UTF-8.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) encoding: Option<String>,
    /// With the language's time factor applied.
    #[serde(default)]
    pub time_limit_ms: u64,
    /// The problem's, without the language's allowance.
    #[serde(default)]
    pub memory_limit_kib: u64,
    /// Those that were in force.
    #[serde(default)]
    pub(crate) protections: Vec<Protection>,
    /// How many tests the problem has.
    #[serde(default)]
    pub test_count: usize,
    /// Only for a problem that gives partial scores.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// Those that were run, in the problem's order.
    pub tests: Vec<TestResult>,
    /// From `run`: the inputs that have no answer. They are not among the tests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) unchecked: Vec<UncheckedRun>,
    /// From `grade`, and for an HTML report: its code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) code: Option<SubmittedCode>,
}

/// The source files of a submission.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SubmittedCode {
    /// A hash of the whole of it that leaves out comments, spacing and the files' names.
    pub fingerprint: String,
    /// The file that it starts from comes first.
    pub files: Vec<SourceFile>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceFile {
    pub name: String,
    /// The id of its language. Empty if that is not known.
    pub language: String,
    pub text: String,
    /// Whether `text` is only the start of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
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

/// One submission on one group of tests.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct GroupResult {
    /// As the problem gives it.
    pub name: String,
    /// Null if the group was not run.
    pub verdict: Option<Verdict>,
    /// The points that it earned.
    #[serde(serialize_with = "plain_number")]
    pub score: f64,
    /// The most that it could have earned.
    #[serde(serialize_with = "plain_number")]
    pub max_score: f64,
}

impl Report {
    pub(crate) fn of(results: Vec<SubmissionResult>) -> Self {
        Self {
            schema: SCHEMA,
            results,
            skipped: Vec::new(),
            findings: None,
            course: None,
        }
    }

    pub(crate) fn has_judge_error(&self) -> bool {
        self.results
            .iter()
            .any(|result| result.verdict == Verdict::JudgeError)
    }

    pub(crate) fn count_findings(&self, severity: Severity) -> usize {
        let findings = self.findings.iter().flatten();
        findings
            .filter(|finding| finding.severity == severity)
            .count()
    }
}

impl SubmissionResult {
    pub(crate) fn passed(&self) -> usize {
        self.tests
            .iter()
            .filter(|test| test.verdict.is_accepted())
            .count()
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|test| !test.verdict.is_accepted())
    }

    pub(crate) fn slowest_ms(&self) -> u64 {
        self.tests.iter().map(TestResult::cpu_ms).max().unwrap_or(0)
    }

    pub(crate) fn peak_kib(&self) -> u64 {
        let usages = self.tests.iter().filter_map(|test| test.usage);
        usages.map(|usage| usage.memory_kib).max().unwrap_or(0)
    }

    /// What it adds to a grade, its problem being worth `weight`.
    pub(crate) fn points_out_of(&self, weight: f64) -> f64 {
        if self.max_score > 0.0 {
            weight * (self.score / self.max_score)
        } else {
            0.0
        }
    }

    /// A submission with no stated expectation should be accepted.
    pub(crate) fn is_as_expected(&self) -> bool {
        match self.expected {
            Some(_) => self.unmet.is_none(),
            None => self.verdict.is_accepted(),
        }
    }
}

impl State {
    pub fn is_finished(&self) -> bool {
        *self == Self::Finished
    }
}

/// Writes 100, not 100.0.
pub fn plain_number<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    let whole = *value as i64;
    if whole as f64 == *value {
        serializer.serialize_i64(whole)
    } else {
        serializer.serialize_f64(*value)
    }
}
