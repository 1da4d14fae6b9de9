//! Reads when work was sent, from Moodle's worksheet and from Gradescope's metadata.

use std::path::Path;

use serde::Deserialize;

use crate::support::error::{Error, Result};
use crate::support::moment::Moment;
use crate::support::quantities::{MIB, Size};
use crate::support::text;
use crate::workflow::course::sheet::Row;

/// It holds the results of all the student's earlier submissions.
const LARGEST_METADATA: Size = Size(128 * MIB);
const BEFORE_EXTENSION: &str = "Extension granted until:";

/// What a platform has recorded of one student's work.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub submitted: Option<Moment>,
    /// The student's own due date.
    pub due: Option<Moment>,
    pub is_marked_late: bool,
}

/// The columns of Moodle's worksheet that tell of time.
pub struct Worksheet {
    submitted: usize,
    status: Option<usize>,
    due: Option<usize>,
}

impl Worksheet {
    pub fn with_titles(titles: &Row) -> Option<Self> {
        Some(Self {
            submitted: titles.column_titled("Last modified (submission)")?,
            status: titles.column_titled("Status"),
            due: titles.column_titled("Due date"),
        })
    }

    /// An error says which date cannot be read.
    pub fn timing_in(&self, row: &Row) -> Result<Timing, String> {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        let statuses = || cell(self.status).split(" - ").map(str::trim);
        let extension = statuses().find_map(|status| status.strip_prefix(BEFORE_EXTENSION));
        Ok(Timing {
            submitted: date_in(row.cell(self.submitted))?,
            due: date_in(extension.unwrap_or(cell(self.due)))?,
            is_marked_late: statuses().any(|status| status.ends_with(" late")),
        })
    }
}

fn date_in(cell: &str) -> Result<Option<Moment>, String> {
    match cell.trim_matches([' ', '-']) {
        "" => Ok(None),
        date => date.parse().map(Some),
    }
}

/// What matters here of Gradescope's `submission_metadata.json`.
#[derive(Deserialize)]
struct Metadata {
    created_at: Moment,
    assignment: Option<DueDate>,
    #[serde(default)]
    users: Vec<User>,
}

#[derive(Deserialize)]
struct User {
    assignment: Option<DueDate>,
}

#[derive(Deserialize)]
struct DueDate {
    due_date: Option<Moment>,
}

pub fn read_gradescope_metadata(path: &Path) -> Result<Timing> {
    let text = text::read_text_within(path, LARGEST_METADATA)?;
    let metadata: Metadata = serde_json::from_str(&text).map_err(|cause| {
        let error = Error::in_file(path, format!("not Gradescope's metadata ({cause})"));
        error.with_help("give /autograder/submission_metadata.json")
    })?;
    let usual = metadata.assignment.and_then(|dates| dates.due_date);
    let own_dates = metadata
        .users
        .iter()
        .filter_map(|user| user.assignment.as_ref()?.due_date);
    let extensions = own_dates.filter(|&own| Some(own) != usual);
    Ok(Timing {
        submitted: Some(metadata.created_at),
        due: extensions.max_by_key(|own| own.seconds_after(metadata.created_at)),
        is_marked_late: false,
    })
}
