//! Fills one column of the gradebook that a teacher exported from Canvas or Moodle.

use std::collections::BTreeMap;
use std::path::Path;

use super::people::{IdKind, People};
use super::sheet::{Row, Sheet};
use super::{listed, squashed};
use crate::model::results::{Course, Student};
use crate::support::error::{Error, Result};
use crate::support::text::{count, number};

/// What Canvas writes in the cell of a student who is excused.
const EXCUSED: &str = "EX";
/// A long warning is cut, and none of these students may be lost.
const IDS_IN_A_WARNING: usize = 20;

pub struct Gradebook {
    sheet: Sheet,
    heading: usize,
    column: usize,
    points_row: Option<usize>,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    pub summary: String,
    /// About the file's encoding, and about grades that are not in it.
    pub warnings: Vec<String>,
}

/// What becomes of the grades of a class.
struct GradeEntries<'a> {
    /// The new cells, by the index of their row.
    cells: BTreeMap<usize, String>,
    /// How many of those cells held a different grade.
    replaced: usize,
    /// The ids of students who have no row of their own.
    unplaced: Vec<&'a str>,
    excused: Vec<&'a str>,
    /// What the assignment is out of.
    total: f64,
    /// What the column is out of.
    maximum: f64,
}

impl Gradebook {
    /// Without a `title`, the column is the one named like the assignment, else a worksheet's
    /// `Grade`.
    pub fn open(path: &Path, title: Option<&str>, assignment: &str) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        sheet.check_can_be_rewritten()?;
        let people = People::find(&sheet, &[], IdKind::Other)?;
        let heading = people.heading.unwrap_or(0);
        let column = find_column(path, &sheet.rows[heading], title, assignment)?;
        Ok(Self {
            sheet,
            heading,
            column,
            points_row: people.points_row,
        })
    }

    /// The cell of a student with no grade, or one who is excused, stays as it is.
    pub fn fill(&self, course: &Course) -> Result<Filled> {
        let mut entries = self.enter_grades(course)?;
        let found_nobody = entries.cells.is_empty() && entries.excused.is_empty();
        if found_nobody && !entries.unplaced.is_empty() {
            let examples = listed(&entries.unplaced);
            let message = format!("no row is about any student of the class, such as {examples}");
            let help =
                "export this course's gradebook; for a Moodle download, the grading worksheet";
            return Err(Error::in_file(&self.sheet.path, message).with_help(help));
        }
        if self.has_decimal_mark(',') && !self.has_decimal_mark('.') {
            for cell in entries.cells.values_mut() {
                *cell = cell.replace('.', ",");
            }
        }
        Ok(Filled {
            bytes: self.sheet.with_cells(self.column, &entries.cells),
            summary: self.summary(&entries),
            warnings: self.warnings(&entries),
        })
    }

    fn enter_grades<'a>(&self, course: &'a Course) -> Result<GradeEntries<'a>> {
        let students: Vec<&Student> = course.students.iter().collect();
        let people = People::find(&self.sheet, &students, IdKind::of_layout(&course.layout))?;
        let total = course.problems.iter().map(|problem| problem.weight).sum();
        let mut entries = GradeEntries::out_of(total);
        for (student, row) in students.into_iter().zip(people.row_of) {
            let Some(grade) = student.grade else {
                continue;
            };
            let Some(row) = row.filter(|&row| row != self.heading) else {
                entries.unplaced.push(&student.id);
                continue;
            };
            let old = self.sheet.rows[row].cell(self.column);
            if old.eq_ignore_ascii_case(EXCUSED) {
                entries.excused.push(&student.id);
                continue;
            }
            entries.maximum = match self.maximum(&self.sheet.rows[row])? {
                Some(maximum) if total > 0.0 => maximum,
                _ => total,
            };
            let new = number(entries.scaled(grade));
            if parse_number(old).is_some_and(|old| number(old) != new) {
                entries.replaced += 1;
            }
            entries.cells.insert(row, new);
        }
        Ok(entries)
    }

    /// Whether some number in the sheet is written with this mark.
    fn has_decimal_mark(&self, mark: char) -> bool {
        let mut cells = self.sheet.rows.iter().flat_map(|row| &row.cells);
        cells.any(|cell| cell.contains(mark) && parse_number(cell).is_some())
    }

    /// What a student's cell is out of. Canvas has a row for that, and Moodle's worksheet a column.
    fn maximum(&self, student_row: &Row) -> Result<Option<f64>> {
        if let Some(points_row) = self.points_row {
            return self.read_maximum(&self.sheet.rows[points_row], self.column);
        }
        let titles = &self.sheet.rows[self.heading].cells;
        match titles
            .iter()
            .position(|title| squashed(title) == "maximumgrade")
        {
            Some(column) => self.read_maximum(student_row, column),
            None => Ok(None),
        }
    }

    /// A blank cell or a zero gives no maximum.
    fn read_maximum(&self, row: &Row, column: usize) -> Result<Option<f64>> {
        let cell = row.cell(column);
        if cell.is_empty() {
            return Ok(None);
        }
        let Some(maximum) = parse_number(cell) else {
            let message = format!("cannot read the maximum grade `{cell}`");
            let help = "write it as a plain number such as 1000 or 12.5, \
                or choose another --gradebook-column";
            return Err(Error::at_line(&self.sheet.path, row.line, message).with_help(help));
        };
        Ok((maximum > 0.0).then_some(maximum))
    }

    fn summary(&self, entries: &GradeEntries<'_>) -> String {
        let grades = count(entries.cells.len(), "grade");
        let title = self.sheet.rows[self.heading].cell(self.column);
        let maximum = number(entries.maximum);
        let mut summary = format!("{grades} in the column `{title}`, out of {maximum}");
        if entries.maximum != entries.total {
            summary += &format!(" (scaled from {})", number(entries.total));
        }
        if entries.replaced > 0 {
            summary += &format!("; {} in place of a different one", entries.replaced);
        }
        summary
    }

    fn warnings(&self, entries: &GradeEntries<'_>) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(warning) = self.sheet.encoding_warning() {
            warnings.push(warning);
        }
        for ids in entries.unplaced.chunks(IDS_IN_A_WARNING) {
            let path = self.sheet.path.display();
            let ids = ids.join(", ");
            warnings.push(format!(
                "no row of {path} is theirs alone; enter these by hand: {ids}"
            ));
        }
        for ids in entries.excused.chunks(IDS_IN_A_WARNING) {
            let ids = ids.join(", ");
            warnings.push(format!("excused ({EXCUSED}), and left so: {ids}"));
        }
        warnings
    }
}

impl GradeEntries<'_> {
    fn out_of(total: f64) -> Self {
        Self {
            cells: BTreeMap::new(),
            replaced: 0,
            unplaced: Vec::new(),
            excused: Vec::new(),
            total,
            maximum: total,
        }
    }

    /// A grade out of the assignment's total, as one out of the column's maximum.
    fn scaled(&self, grade: f64) -> f64 {
        if self.maximum == self.total {
            grade
        } else {
            grade * self.maximum / self.total
        }
    }
}

/// The one column to fill. An exact title comes before a similar one.
fn find_column(path: &Path, heading: &Row, title: Option<&str>, assignment: &str) -> Result<usize> {
    let wanted = title.unwrap_or(assignment);
    let mut columns = columns_where(heading, |cell| cell == wanted);
    if columns.is_empty() {
        columns = columns_where(heading, |cell| is_similar_title(cell, wanted));
    }
    if columns.is_empty() && title.is_none() {
        columns = columns_where(heading, |cell| squashed(cell) == "grade");
    }
    let message = match columns[..] {
        [column] => return Ok(column),
        [] => format!("no column is named `{wanted}`"),
        _ => format!("several columns are named `{wanted}`"),
    };
    let titles = heading.cells.join(" | ");
    let help = format!("name it with --gradebook-column; the columns are: {titles}");
    Err(Error::at_line(path, heading.line, message).with_help(help))
}

fn columns_where(heading: &Row, fits: impl Fn(&str) -> bool) -> Vec<usize> {
    let columns = 0..heading.cells.len();
    columns
        .filter(|&column| fits(heading.cell(column)))
        .collect()
}

fn is_similar_title(title: &str, wanted: &str) -> bool {
    let wanted = squashed(wanted);
    squashed(title) == wanted || squashed(bare_title(title)) == wanted
}

/// `Week 1` from Canvas's `Week 1 (4567)` and Moodle's `Assignment: Week 1 (Real)`.
fn bare_title(title: &str) -> &str {
    let title = match title.rsplit_once(" (") {
        Some((before, after)) if after.ends_with(')') => before,
        _ => title,
    };
    title.strip_prefix("Assignment:").unwrap_or(title)
}

/// Reads digits with a decimal point or comma.
///
/// Three decimals are refused, since `1,000` and `1.000` may each mean a thousand.
fn parse_number(cell: &str) -> Option<f64> {
    let (whole, decimals) = cell.split_once(['.', ',']).unwrap_or((cell, "0"));
    if whole.is_empty() || decimals.len() == 3 {
        return None;
    }
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits(whole) || !is_digits(decimals) {
        return None;
    }
    format!("{whole}.{decimals}").parse().ok()
}
