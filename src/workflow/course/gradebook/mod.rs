//! Fills in the gradebook that a teacher exported from a learning platform.

mod columns;
mod comment;

use std::collections::BTreeSet;
use std::path::Path;

use super::STUDENTS_IN_A_WARNING;
use super::layout::Layout;
use super::people::{People, Sender};
use super::sheet::{self, CellChanges, Row, Sheet, parse_number};
use crate::model::results::{Course, Student};
use crate::support::error::{Error, Result};
use crate::support::text::{count, listed, number};

/// What Canvas writes in the cell of a student who is excused.
const EXCUSED: &str = "EX";
/// What the platforms write in a cell that has no grade yet.
const BLANKS: [&str; 4] = ["", "-", "Needs Grading", "In Progress"];

pub struct GradebookRequest<'a> {
    pub path: &'a Path,
    /// By default the column is the one named like the assignment, else a worksheet's `Grade`.
    pub title: Option<&'a str>,
    /// By default it is that of Moodle's worksheet, if feedback is handed back at all.
    pub title_of_comments: Option<&'a str>,
    pub hands_back_feedback: bool,
    /// Whether a cell that holds another grade stays as it is.
    pub keeps_entered: bool,
}

pub struct Gradebook {
    pub(super) sheet: Sheet,
    heading: usize,
    column: usize,
    comment_column: Option<usize>,
    points_row: Option<usize>,
    keeps_entered: bool,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    pub summary: String,
    /// About grades that are not in the file, and about those that they replace.
    pub warnings: Vec<String>,
}

/// What becomes of the grades of a class. The lists name students.
#[derive(Default)]
struct Entries {
    cells: CellChanges,
    grades: usize,
    comments: usize,
    /// What the cells are out of.
    maxima: BTreeSet<String>,
    /// Those with no row of their own.
    unplaced: Vec<String>,
    excused: Vec<String>,
    locked: Vec<String>,
    /// Each with the grade in the cell, and the new one.
    differing: Vec<String>,
    above_maximum: Vec<String>,
    commented_on: Vec<String>,
}

impl Gradebook {
    pub fn open(request: &GradebookRequest<'_>, assignment: &str) -> Result<Self> {
        let path = request.path;
        let sheet = Sheet::read(path)?;
        sheet.check_can_be_rewritten()?;
        let people = People::find(&sheet, &[], Layout::Plain)?;
        let heading = people.heading.unwrap_or(0);
        let titles = &sheet.rows[heading];
        let wanted = request.title.unwrap_or(assignment);
        let fallback = request.title.is_none().then_some("grade");
        let column = columns::find(path, titles, wanted, fallback, "--gradebook-column")?;
        let comment_column = match request.title_of_comments {
            Some(title) => Some(columns::find(
                path,
                titles,
                title,
                None,
                "--comment-column",
            )?),
            None if request.hands_back_feedback => titles.column_titled("Feedback comments"),
            None => None,
        };
        if comment_column == Some(column) {
            let message = "one column cannot take both the grades and the comments";
            return Err(Error::at_line(path, titles.line, message));
        }
        Ok(Self {
            sheet,
            heading,
            column,
            comment_column,
            points_row: people.points_row,
            keeps_entered: request.keeps_entered,
        })
    }

    /// `feedback_for` is called only if there is a column for comments.
    pub fn fill(
        &self,
        course: &Course,
        feedback_for: &dyn Fn(&Student) -> String,
    ) -> Result<Filled> {
        let students: Vec<&Student> = course.students.iter().collect();
        let people = People::find(&self.sheet, &students, Layout::with_id(&course.layout))?;
        let has_decimal_commas = self.has_decimal_mark(',') && !self.has_decimal_mark('.');
        let mut entries = Entries::default();
        let mut has_found_anybody = false;
        for (student, sender) in students.into_iter().zip(&people.senders) {
            let row = match *sender {
                Sender::Person(row) if row != self.heading => row,
                _ => {
                    entries
                        .unplaced
                        .extend(student.grade.map(|_| student.label()));
                    continue;
                }
            };
            has_found_anybody = true;
            if !self.is_open(row, student, &mut entries) {
                continue;
            }
            if let Some(mut cell) = self.grade_for(row, student, course, &mut entries)? {
                if has_decimal_commas {
                    cell = cell.replace('.', ",");
                }
                entries
                    .cells
                    .entry(row)
                    .or_default()
                    .insert(self.column, cell);
            } else if student.grade.is_some() {
                // The feedback would name a grade that the student does not get.
                continue;
            }
            self.add_comment(row, student, feedback_for, &mut entries);
        }
        if !has_found_anybody && !entries.unplaced.is_empty() {
            let examples = listed(&entries.unplaced);
            let message = format!("no row is about any student of the class, such as {examples}");
            let help =
                "export this course's gradebook; for a Moodle download, the grading worksheet";
            return Err(Error::in_file(&self.sheet.path, message).with_help(help));
        }
        entries.repeat_in_copies(&people);
        Ok(Filled {
            bytes: self.sheet.with_cells(&entries.cells),
            summary: self.summary(&entries, course.max_grade()),
            warnings: self.warnings(&entries),
        })
    }

    /// The row of a student who is excused stays as it is, and so does one that Moodle has locked.
    fn is_open(&self, row: usize, student: &Student, entries: &mut Entries) -> bool {
        let row = &self.sheet.rows[row];
        let lock = self.titles().column_titled("Grade can be changed");
        let list = if row.cell(self.column).eq_ignore_ascii_case(EXCUSED) {
            &mut entries.excused
        } else if lock.is_some_and(|column| row.cell(column).eq_ignore_ascii_case("no")) {
            &mut entries.locked
        } else {
            return true;
        };
        list.extend(student.grade.map(|_| student.label()));
        false
    }

    /// Nothing if the cell is to stay as it is.
    fn grade_for(
        &self,
        row: usize,
        student: &Student,
        course: &Course,
        entries: &mut Entries,
    ) -> Result<Option<String>> {
        let Some(grade) = student.grade else {
            return Ok(None);
        };
        let row = &self.sheet.rows[row];
        let total = course.max_grade();
        let maximum = self.maximum(row)?.filter(|_| total > 0.0).unwrap_or(total);
        let scaled = if maximum == total {
            grade
        } else {
            grade * maximum / total
        };
        let new = number(scaled);
        let old = row.cell(self.column);
        if !BLANKS.contains(&old) && parse_number(old).map(number).as_ref() != Some(&new) {
            let label = student.label();
            entries.differing.push(format!("{label} {old} → {new}"));
            if self.keeps_entered {
                return Ok(None);
            }
        }
        if grade > total && self.titles().column_titled("Maximum Grade").is_some() {
            entries.above_maximum.push(student.label());
        }
        entries.maxima.insert(number(maximum));
        entries.grades += 1;
        Ok(Some(new))
    }

    fn add_comment(
        &self,
        row: usize,
        student: &Student,
        feedback_for: &dyn Fn(&Student) -> String,
        entries: &mut Entries,
    ) {
        let Some(column) = self.comment_column else {
            return;
        };
        if !comment::may_replace(self.sheet.rows[row].cell(column)) {
            entries.commented_on.push(student.label());
            return;
        }
        let cell = comment::of(&feedback_for(student));
        entries.cells.entry(row).or_default().insert(column, cell);
        entries.comments += 1;
    }

    fn titles(&self) -> &Row {
        &self.sheet.rows[self.heading]
    }

    /// Whether some number in the sheet is written with this mark.
    fn has_decimal_mark(&self, mark: char) -> bool {
        let mut cells = self.sheet.rows.iter().flat_map(|row| &row.cells);
        cells.any(|cell| sheet::decimal_mark(cell) == Some(mark) && parse_number(cell).is_some())
    }

    /// What a student's cell is out of. Canvas has a row for that, and Moodle's worksheet a column.
    /// Others put it in the title. A blank cell or a zero gives no maximum.
    fn maximum(&self, student_row: &Row) -> Result<Option<f64>> {
        let titles = self.titles();
        let (row, text) = if let Some(points_row) = self.points_row {
            let row = &self.sheet.rows[points_row];
            (row, row.cell(self.column))
        } else if let Some(column) = titles.column_titled("Maximum Grade") {
            (student_row, student_row.cell(column))
        } else {
            let in_title = columns::maximum_in_title(titles.cell(self.column));
            (titles, in_title.unwrap_or_default())
        };
        if text.is_empty() {
            return Ok(None);
        }
        let Some(maximum) = parse_number(text) else {
            let message = format!("cannot read the maximum grade `{text}`");
            let help = "write it as a plain number such as 1000 or 12.5, \
                or choose another --gradebook-column";
            return Err(Error::at_line(&self.sheet.path, row.line, message).with_help(help));
        };
        Ok((maximum > 0.0).then_some(maximum))
    }

    fn summary(&self, entries: &Entries, total: f64) -> String {
        let grades = count(entries.grades, "grade");
        let title = self.titles().cell(self.column);
        let mut summary = format!("{grades} in the column `{title}`");
        let maxima = Vec::from_iter(entries.maxima.iter().cloned()).join(" or ");
        if !maxima.is_empty() {
            summary += &format!(", out of {maxima}");
        }
        if !maxima.is_empty() && maxima != number(total) {
            summary += &format!(" (scaled from {})", number(total));
        }
        if !entries.differing.is_empty() && !self.keeps_entered {
            summary += &format!("; {} in place of a different one", entries.differing.len());
        }
        if let Some(column) = self.comment_column {
            let comments = count(entries.comments, "comment");
            summary += &format!("; {comments} in `{}`", self.titles().cell(column));
        }
        summary
    }

    fn warnings(&self, entries: &Entries) -> Vec<String> {
        let path = self.sheet.path.display();
        let unplaced =
            format!("{path} has no row that fits just this student; enter these by hand");
        let excused = format!("excused ({EXCUSED}), and left so");
        let differing = if self.keeps_entered {
            "the cell holds another grade, and is left so, though the reports and any feedback file have \
             the judged one (entered → judged)"
        } else {
            "the cell held another grade, which --keep-entered would keep (old → new)"
        };
        let mut warnings = Vec::from_iter(self.sheet.encoding_warning());
        for (topic, students) in [
            (unplaced.as_str(), &entries.unplaced),
            (&excused, &entries.excused),
            (
                "the grade cannot be changed, and is left so",
                &entries.locked,
            ),
            (differing, &entries.differing),
            (
                "above the maximum, which Moodle does not import",
                &entries.above_maximum,
            ),
            (
                "somebody has written a comment, which is left so",
                &entries.commented_on,
            ),
        ] {
            for some in students.chunks(STUDENTS_IN_A_WARNING) {
                warnings.push(format!("{topic}: {}", some.join("; ")));
            }
        }
        warnings
    }
}

impl Entries {
    /// A platform imports every row, so a copy that stayed blank could undo the grade.
    fn repeat_in_copies(&mut self, people: &People) {
        for (row, copies) in &people.copies {
            let Some(cells) = self.cells.get(row).cloned() else {
                continue;
            };
            for &copy in copies {
                self.cells.insert(copy, cells.clone());
            }
        }
    }
}
