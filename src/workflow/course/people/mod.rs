//! Finds the students of a class among the rows of a roster or a gradebook.
//!
//! One column decides for everyone: the one that names the most students. Mixing columns could give
//! one student's grade to another whose number in a different system happens to be the same.

mod column;

use std::collections::{HashMap, HashSet};

pub use self::column::IdKind;
use self::column::KeyColumn;
use super::sheet::{Row, Sheet};
use super::squashed;
use crate::model::results::Student;
use crate::support::error::{Error, Result};

/// The headings are sought in this many rows, since a title may stand above them.
const ROWS_WITH_HEADINGS: usize = 12;
/// Canvas's row of maximum points is sought in this many rows below the headings.
const ROWS_WITH_POINTS: usize = 3;
/// An id is surer than a name, so one match of an id counts as this many matches of a name.
const WEIGHT_OF_ID: usize = 3;

/// Who is where in a sheet. Rows are given by their index in [`Sheet::rows`].
pub struct People {
    /// The row of the headings, if they are ones that are known.
    pub heading: Option<usize>,
    /// Canvas's row of maximum points.
    pub points_row: Option<usize>,
    /// For each student, the row that is theirs and theirs alone.
    pub row_of: Vec<Option<usize>>,
    /// The rows below the headings that are about none of the students.
    pub others: Vec<usize>,
    id_column: KeyColumn,
    name_column: Option<KeyColumn>,
}

/// What one column makes of the class.
struct Matching {
    column: KeyColumn,
    /// One for each student.
    claims: Vec<RowClaim>,
}

/// The rows that have one student's key.
#[derive(Default)]
struct RowClaim {
    rows: Vec<usize>,
    /// Whether another student has that key too.
    is_shared: bool,
}

impl People {
    pub fn find(sheet: &Sheet, students: &[&Student], ids: IdKind) -> Result<Self> {
        let heading = find_heading(sheet);
        let points_row = find_points_row(sheet, heading);
        let mut rows = rows_of_people(sheet, heading, points_row);
        let columns = match heading {
            Some(heading) => column::titled_columns(&sheet.rows[heading], ids),
            None => column::untitled_columns(sheet, ids),
        };
        let Some(matching) = Matching::best(&columns, sheet, &rows, students) else {
            let message = "no column can tell which student a row is about";
            let error = Error::in_file(&sheet.path, message);
            return Err(error.with_help("add one headed `id` or `name`"));
        };
        matching.check_ids_are_unique(sheet)?;

        // Without headings, only matching the students shows that a column holds names.
        let name_column = if heading.is_some() {
            columns.into_iter().find(|column| column.is_name())
        } else if matching.column.is_name() {
            Some(matching.column)
        } else {
            None
        };
        let claimed = matching.claimed_rows();
        rows.retain(|row| !claimed.contains(row));
        Ok(Self {
            heading,
            points_row,
            row_of: matching.claims.iter().map(RowClaim::sure_row).collect(),
            others: rows,
            id_column: matching.column,
            name_column,
        })
    }

    /// The id in a row, or else the name. A row with neither is about nobody.
    pub fn id(&self, row: &Row) -> Option<String> {
        self.id_column.text(row).or_else(|| self.name(row))
    }

    pub fn name(&self, row: &Row) -> Option<String> {
        self.name_column?.text(row)
    }
}

impl Matching {
    /// By the column that names the most students. The first column wins a tie.
    fn best(
        columns: &[KeyColumn],
        sheet: &Sheet,
        rows: &[usize],
        students: &[&Student],
    ) -> Option<Self> {
        let mut best: Option<Self> = None;
        for &column in columns {
            let matching = Self::by(column, sheet, rows, students);
            if best
                .as_ref()
                .is_none_or(|best| matching.merit() > best.merit())
            {
                best = Some(matching);
            }
        }
        best
    }

    fn by(column: KeyColumn, sheet: &Sheet, rows: &[usize], students: &[&Student]) -> Self {
        let mut rows_with_key: HashMap<String, Vec<usize>> = HashMap::new();
        for &row in rows {
            if let Some(key) = column.key_of_row(&sheet.rows[row]) {
                rows_with_key.entry(key).or_default().push(row);
            }
        }
        let mut students_with_key: HashMap<String, usize> = HashMap::new();
        for student in students {
            if let Some(key) = column.key_of_student(student) {
                *students_with_key.entry(key).or_default() += 1;
            }
        }
        let mut claims = Vec::new();
        for student in students {
            let claim = match column.key_of_student(student) {
                Some(key) => RowClaim {
                    rows: rows_with_key.get(&key).cloned().unwrap_or_default(),
                    is_shared: students_with_key[&key] > 1,
                },
                None => RowClaim::default(),
            };
            claims.push(claim);
        }
        Self { column, claims }
    }

    fn merit(&self) -> usize {
        let found = self.claims.iter().filter(|claim| !claim.rows.is_empty());
        let weight = if self.column.is_name() {
            1
        } else {
            WEIGHT_OF_ID
        };
        weight * found.count()
    }

    fn claimed_rows(&self) -> HashSet<usize> {
        let rows = self.claims.iter().flat_map(|claim| &claim.rows);
        rows.copied().collect()
    }

    /// Two people may share a name, but a student's id in two rows is a mistake.
    fn check_ids_are_unique(&self, sheet: &Sheet) -> Result<()> {
        if self.column.is_name() {
            return Ok(());
        }
        for claim in &self.claims {
            if let [first, second, ..] = claim.rows[..] {
                let repeat = &sheet.rows[second];
                let id = self.column.text(repeat).unwrap_or_default();
                let message = format!("the id `{id}` is on line {} too", sheet.rows[first].line);
                let error = Error::at_line(&sheet.path, repeat.line, message);
                return Err(error.with_help("keep one row for each student"));
            }
        }
        Ok(())
    }
}

impl RowClaim {
    fn sure_row(&self) -> Option<usize> {
        match self.rows[..] {
            [row] if !self.is_shared => Some(row),
            _ => None,
        }
    }
}

/// The first of the rows with the most known titles.
fn find_heading(sheet: &Sheet) -> Option<usize> {
    let mut heading = None;
    let mut most_known = 0;
    for (index, row) in sheet.rows.iter().enumerate().take(ROWS_WITH_HEADINGS) {
        let known = row
            .cells
            .iter()
            .filter(|cell| column::is_known_title(cell))
            .count();
        if known > most_known {
            heading = Some(index);
            most_known = known;
        }
    }
    heading
}

fn find_points_row(sheet: &Sheet, heading: Option<usize>) -> Option<usize> {
    for row in rows_below(sheet, heading).take(ROWS_WITH_POINTS) {
        let cells = &sheet.rows[row].cells;
        if cells.iter().any(|cell| squashed(cell) == "pointspossible") {
            return Some(row);
        }
    }
    None
}

/// A row that repeats the headings or an earlier row is left out.
fn rows_of_people(sheet: &Sheet, heading: Option<usize>, points_row: Option<usize>) -> Vec<usize> {
    let mut seen = HashSet::new();
    if let Some(heading) = heading {
        seen.insert(&sheet.rows[heading].cells);
    }
    let mut rows = Vec::new();
    for row in rows_below(sheet, heading) {
        if Some(row) == points_row {
            continue;
        }
        let is_new = seen.insert(&sheet.rows[row].cells);
        if is_new {
            rows.push(row);
        }
    }
    rows
}

fn rows_below(sheet: &Sheet, heading: Option<usize>) -> std::ops::Range<usize> {
    let first = heading.map_or(0, |heading| heading + 1);
    first..sheet.rows.len()
}
