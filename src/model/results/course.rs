//! What `grade` adds to a report: the assignment and the class.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Adjustment, Deadline, GradeChange, IdenticalWork, Mistake, TestResult, plain_number};
use crate::support::moment::Moment;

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
    /// How the submissions were named: plain, canvas, moodle, blackboard, brightspace, autolab or
    /// custom.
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
    /// Whether the students have been looked up in a roster or a gradebook, which tells teams apart.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub matched: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Deadline>,
    /// A hash of the whole class's adjustments, whichever part this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjustments_fingerprint: Option<String>,
    /// When Gradescope shows the score and the hidden tests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub visibility: Option<Visibility>,
    /// The largest group comes first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mistakes: Vec<Mistake>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub identical: Vec<IdenticalWork>,
}

/// When Gradescope shows something to the student. The staff always see everything.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Visible,
    AfterDueDate,
    AfterPublished,
    Hidden,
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
    /// Out of the sum of the weights, after any `change`. Null if the student could not be graded.
    pub grade: Option<f64>,
    /// The name of the team that sent the work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    /// When the work was sent, by the platform's record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submitted: Option<Moment>,
    /// A later due date that the platform has for this student.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<Moment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<Box<Adjustment>>,
    /// Present if the deadline or an adjustment bears on this student.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<Box<GradeChange>>,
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

impl Course {
    pub fn max_grade(&self) -> f64 {
        self.problems.iter().map(|problem| problem.weight).sum()
    }
}

impl Student {
    /// One whose name is not known goes by the id.
    pub fn new(id: String, name: Option<String>) -> Self {
        Self {
            name: name.unwrap_or_else(|| id.clone()),
            id,
            ..Self::default()
        }
    }

    /// Gives the student another id.
    pub fn rename(&mut self, id: String) {
        if self.name == self.id {
            self.name.clone_from(&id);
        }
        self.id = id;
    }

    /// The name, and the id too if it differs.
    pub fn label(&self) -> String {
        if self.name == self.id {
            self.id.clone()
        } else {
            format!("{} ({})", self.name, self.id)
        }
    }
}
