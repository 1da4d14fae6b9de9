//! What changes a grade after the tests: a deadline, and what the staff have decided.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::support::moment::Moment;

/// When an assignment is due, and what lateness costs.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Deadline {
    pub due: Moment,
    /// Lateness is counted from this long after `due`.
    pub grace_seconds: i64,
    /// In points, for each day that has started.
    pub per_day: f64,
    /// In points.
    pub at_most: Option<f64>,
}

/// One student's row in the file of `--adjust`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Adjustment {
    /// In place of the platform's time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submitted: Option<Moment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension: Option<Extension>,
    /// Added to the grade, or taken off if negative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// Replaces the grade.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grade: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Extension {
    /// So much more time.
    Seconds(i64),
    /// A new due date.
    Until(Moment),
}

/// How a grade came from that of the tests.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GradeChange {
    /// The grade that the tests gave. Null if they gave none.
    pub before: Option<f64>,
    /// Whether the platform had marked the work late.
    pub marked_late: bool,
    /// The student's own due date, after an extension.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extended_until: Option<Moment>,
    /// A day counts once it has started.
    pub days_late: i64,
    /// The points that those days cost. No grade goes below 0 for them.
    pub penalty: f64,
}

impl Adjustment {
    /// This one, with `lower` filling its gaps.
    pub fn over(self, lower: &Self) -> Self {
        Self {
            submitted: self.submitted.or(lower.submitted),
            extension: self.extension.or(lower.extension),
            points: self.points.or(lower.points),
            grade: self.grade.or(lower.grade),
            note: self.note.or(lower.note.clone()),
        }
    }
}
