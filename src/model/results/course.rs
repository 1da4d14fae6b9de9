//! What `grade` adds to a report: the assignment and the class.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{TestResult, plain_number};

/// Raise this whenever the same problem would get another fingerprint. Results that state none have
/// version 0.
pub const FINGERPRINT_VERSION: u32 = 2;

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
    /// How the problems' fingerprints were made. Those of two versions cannot be compared.
    #[serde(default)]
    pub fingerprint_version: u32,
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
