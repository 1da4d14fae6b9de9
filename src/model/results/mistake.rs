//! What the students of a class have in common: a mistake, or their code.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::TestResult;
use crate::model::verdict::Verdict;

/// The students whose programs fail one problem in the same way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mistake {
    /// A hash of what they share. It stays the same when other students join.
    pub id: String,
    pub problem: String,
    pub verdict: Verdict,
    /// What goes wrong, in one line.
    pub summary: String,
    /// How many students make it.
    pub size: usize,
    /// Their ids. `example` is the first one's.
    pub students: Vec<String>,
    /// The names of the tests that they all fail.
    pub tests: Vec<String>,
    /// One of those failures. There is none for a compile error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example: Option<TestResult>,
    /// A generated and shrunk input that one of the programs fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shrunk: Option<TestResult>,
}

/// Students whose code for one problem is the same, apart from comments and spacing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct IdenticalWork {
    pub problem: String,
    /// Their ids.
    pub students: Vec<String>,
}
