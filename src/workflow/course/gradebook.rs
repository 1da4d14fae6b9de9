//! Fills one column of the gradebook that a teacher exported from Canvas or Moodle.

use std::path::Path;

use super::people::People;
use super::sheet::{Row, Sheet};
use super::{listed, squashed};
use crate::model::results::{Course, Student};
use crate::support::error::{Error, Result};
use crate::support::text::{count, number};

pub struct Gradebook {
    sheet: Sheet,
    heading: usize,
    column: usize,
    points_row: Option<usize>,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    pub summary: String,
    /// About grades that are not in it.
    pub warnings: Vec<String>,
}

impl Gradebook {
    /// Without a `title`, the column is the one named like the assignment, else a worksheet's `Grade`.
    pub fn open(path: &Path, title: Option<&str>, assignment: &str) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        let People {
            heading,
            points_row,
            ..
        } = People::find(&sheet, &[], "")?;
        let heading = heading.unwrap_or(0);
        let Row {
            cells: titles,
            line,
            ..
        } = &sheet.rows[heading];
        let wanted = title.unwrap_or(assignment);
        let headed = |fits: &dyn Fn(&str) -> bool| {
            (0..titles.len())
                .filter(|&column| fits(&titles[column]))
                .collect()
        };
        let candidates: [Vec<usize>; 3] = [
            headed(&|title| title == wanted),
            headed(&|title| {
                [title, bare_title(title)]
                    .iter()
                    .any(|title| squashed(title) == squashed(wanted))
            }),
            headed(&|text| title.is_none() && squashed(text) == "grade"),
        ];
        let help = || {
            format!(
                "name it with --gradebook-column; the columns are: {}",
                titles.join(" | ")
            )
        };
        match candidates
            .iter()
            .find(|found| !found.is_empty())
            .map(Vec::as_slice)
        {
            Some(&[column]) => Ok(Self {
                sheet,
                heading,
                column,
                points_row,
            }),
            Some(_) => {
                Err(
                    Error::at_line(path, *line, format!("several columns are named `{wanted}`"))
                        .with_help(help()),
                )
            }
            None => Err(
                Error::at_line(path, *line, format!("no column is named `{wanted}`"))
                    .with_help(help()),
            ),
        }
    }

    /// The cell of a student with no grade, or one who is excused, stays as it is.
    pub fn fill(&self, course: &Course) -> Result<Filled> {
        let (rows, path) = (&self.sheet.rows, self.sheet.path.display());
        let students: Vec<&Student> = course.students.iter().collect();
        let people = People::find(&self.sheet, &students, &course.layout)?;
        let total: f64 = course.problems.iter().map(|problem| problem.weight).sum();
        let is_decimal_mark = |mark: char| {
            rows.iter()
                .flat_map(|row| &row.cells)
                .any(|cell| cell.contains(mark) && parse_number(cell).is_some())
        };
        let uses_comma = is_decimal_mark(',') && !is_decimal_mark('.');
        let (mut changes, mut unplaced, mut excused, mut replaced, mut scale) =
            (Vec::new(), Vec::new(), Vec::new(), 0, total);
        for (student, row) in students.iter().zip(people.row_of) {
            let Some(grade) = student.grade else { continue };
            let Some(row) = row.filter(|&row| row != self.heading) else {
                unplaced.push(&student.id);
                continue;
            };
            let old = rows[row].cell(self.column);
            if old.eq_ignore_ascii_case("EX") {
                excused.push(&student.id);
                continue;
            }
            scale = self
                .maximum(&rows[row])?
                .filter(|_| total > 0.0)
                .unwrap_or(total);
            let value = number(if scale == total {
                grade
            } else {
                grade * scale / total
            });
            replaced += usize::from(parse_number(old).is_some_and(|old| number(old) != value));
            changes.push((
                row,
                if uses_comma {
                    value.replace('.', ",")
                } else {
                    value
                },
            ));
        }
        if changes.is_empty() && excused.is_empty() && !unplaced.is_empty() {
            let error = Error::input(format!(
                "{path}: no row is about any student of the class, such as {}",
                listed(unplaced)
            ));
            return Err(error.with_help(
                "export this course's gradebook; for a Moodle download, the grading worksheet",
            ));
        }
        changes.sort();
        let title = rows[self.heading].cell(self.column);
        let mut summary = format!(
            "{} in the column `{title}`, out of {}",
            count(changes.len(), "grade"),
            number(scale)
        );
        summary.extend((scale != total).then(|| format!(" (scaled from {})", number(total))));
        summary.extend((replaced > 0).then(|| format!("; {replaced} in place of a different one")));
        let left_out = [
            (
                unplaced,
                format!("no row of {path} is theirs alone; enter these by hand"),
            ),
            (excused, "excused (EX), and left so".into()),
        ];
        let warnings = left_out.iter().filter(|(ids, _)| !ids.is_empty());
        let warnings = warnings.map(|(ids, why)| {
            format!(
                "{why}: {}",
                ids.iter()
                    .map(|id| id.as_str())
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        });
        Ok(Filled {
            bytes: self.sheet.with_cells(self.column, &changes),
            summary,
            warnings: warnings.collect(),
        })
    }

    /// Canvas has a row of maximum points, and Moodle's worksheet a column.
    fn maximum(&self, row: &Row) -> Result<Option<f64>> {
        let titles = &self.sheet.rows[self.heading].cells;
        let column = titles
            .iter()
            .position(|title| squashed(title) == "maximumgrade");
        let place = self
            .points_row
            .map(|row| (&self.sheet.rows[row], self.column))
            .or(column.map(|column| (row, column)));
        let Some((row, text)) = place
            .map(|(row, column)| (row, row.cell(column)))
            .filter(|(_, text)| !text.is_empty())
        else {
            return Ok(None);
        };
        let unreadable = || {
            let error = Error::at_line(
                &self.sheet.path,
                row.line,
                format!("cannot read the maximum grade `{text}`"),
            );
            error.with_help("write it as a plain number such as 1000 or 12.5, or choose another --gradebook-column")
        };
        Ok(Some(parse_number(text).ok_or_else(unreadable)?).filter(|&maximum| maximum > 0.0))
    }
}

/// `Week 1` from Canvas's `Week 1 (4567)` and Moodle's `Assignment: Week 1 (Real)`.
fn bare_title(title: &str) -> &str {
    let title = title
        .rsplit_once(" (")
        .filter(|_| title.ends_with(')'))
        .map_or(title, |(before, _)| before);
    title.strip_prefix("Assignment:").unwrap_or(title)
}

/// Not with three decimals, since `1,000` and `1.000` may each mean a thousand.
fn parse_number(cell: &str) -> Option<f64> {
    let (whole, decimals) = cell.split_once(['.', ',']).unwrap_or((cell, "0"));
    let is_plain = decimals.len() != 3
        && [whole, decimals]
            .iter()
            .all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
    format!("{whole}.{decimals}")
        .parse()
        .ok()
        .filter(|_| is_plain && !whole.is_empty())
}
