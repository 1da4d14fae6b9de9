//! The keys of an assignment in `judge.toml`. Their doc comments are the descriptions in
//! `judge schema judge`.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use crate::model::results::{Deadline, Visibility};
use crate::model::settings::Credit;
use crate::support::error::Result;
use crate::support::moment::{self, Moment};
use crate::support::toml_file::TomlFile;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssignmentTable {
    #[schemars(with = "Vec<AssignedTable>")]
    pub problems: Vec<Spanned<AssignedTable>>,
    /// For problems that do not say.
    pub credit: Option<Credit>,
    /// A regular expression for the names in the class, with the groups `id` and, if wanted,
    /// `name`, `file` and `late`.
    #[schemars(with = "Option<String>")]
    pub student_pattern: Option<Spanned<String>>,
    /// Work that is sent after this is late.
    due: Option<DueDate>,
    /// What lateness costs. Without it, late work is only marked.
    #[schemars(with = "Option<LateTable>")]
    late: Option<Spanned<LateTable>>,
    /// When Gradescope shows the score and the hidden tests.
    pub visibility: Option<Visibility>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssignedTable {
    /// A path from this file's folder, a name in `problems/`, or a built-in.
    pub problem: String,
    /// What its full score adds to a grade; by default that score.
    pub weight: Option<f64>,
    /// Patterns for a student's file or folder; by default any name that holds the problem's.
    #[serde(default)]
    pub files: Vec<String>,
    pub credit: Option<Credit>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LateTable {
    /// What each day costs, once it has started.
    per_day: Cost,
    /// Lateness is counted from this long after `due`.
    grace: Option<Grace>,
    /// The most that lateness can cost.
    at_most: Option<Cost>,
}

/// Such as 2030-01-15T23:59:00+01:00. A date alone means the end of that day.
#[derive(Clone, Copy, JsonSchema)]
struct DueDate(Moment);

/// A length of time, such as "15m".
#[derive(Clone, Copy, JsonSchema)]
struct Grace(#[schemars(with = "String")] i64);

/// A share of the maximum grade, such as "10%", or a number of points.
#[derive(Clone, Copy, JsonSchema)]
#[serde(untagged)]
enum Cost {
    Percent(#[schemars(with = "String")] f64),
    Points(f64),
}

impl AssignmentTable {
    pub fn deadline(&self, max_grade: f64, file: &TomlFile) -> Result<Option<Deadline>> {
        let Some(DueDate(due)) = self.due else {
            let Some(late) = &self.late else {
                return Ok(None);
            };
            let error = file.error(late, "`late` needs a due date");
            return Err(error.with_help("add one, as in due = 2030-01-15T23:59:00+01:00"));
        };
        let late = self.late.as_ref().map(Spanned::get_ref);
        let grace = late.and_then(|late| late.grace);
        let at_most = late.and_then(|late| late.at_most);
        Ok(Some(Deadline {
            due,
            grace_seconds: grace.map_or(0, |Grace(seconds)| seconds),
            per_day: late.map_or(0.0, |late| late.per_day.in_points(max_grade)),
            at_most: at_most.map(|cost| cost.in_points(max_grade)),
        }))
    }
}

impl Cost {
    fn in_points(self, max_grade: f64) -> f64 {
        match self {
            Self::Percent(percent) => max_grade * percent / 100.0,
            Self::Points(points) => points,
        }
    }
}

/// A value as it was written, with or without quotes.
fn text_of_value<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        toml::Value::Datetime(date) => date.to_string(),
        other => other.to_string(),
    })
}

impl<'de> Deserialize<'de> for DueDate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = text_of_value(deserializer)?;
        Moment::of_deadline(&text)
            .map(Self)
            .map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Grace {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = text_of_value(deserializer)?;
        let complaint = format!("`{text}` is not a length of time like \"15m\", \"2h\" or \"1d\"");
        moment::parse_seconds(&text)
            .map(Self)
            .ok_or_else(|| de::Error::custom(complaint))
    }
}

impl<'de> Deserialize<'de> for Cost {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = text_of_value(deserializer)?;
        let number = text.trim_end_matches('%').trim().parse::<f64>();
        match number {
            Ok(percent @ 0.0..=100.0) if text.ends_with('%') => Ok(Self::Percent(percent)),
            Ok(points @ 0.0..=f64::MAX) if !text.ends_with('%') => Ok(Self::Points(points)),
            _ => Err(de::Error::custom(format!(
                "`{text}` is neither a share from \"0%\" to \"100%\" nor a number of points"
            ))),
        }
    }
}
