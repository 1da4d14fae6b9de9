//! Finds the students and the teams of a class among the rows of a roster or a gradebook.

mod column;
mod matching;
mod teams;

use std::collections::{HashMap, HashSet};

use self::column::{IdKind, KeyColumn};
pub use self::column::{key_of_id, without_zeros};
pub use self::matching::repeated_id;
use self::matching::{Affixes, Candidates};
use super::layout::Layout;
use super::sheet::{Row, Sheet};
use crate::model::results::Student;
use crate::support::error::{Error, Place, Result};
use crate::support::text::{listed, squashed};

/// The headings are sought in this many rows, since a title may stand above them.
const ROWS_WITH_HEADINGS: usize = 12;
/// Canvas's row of maximum points is sought in this many rows below the headings.
const ROWS_WITH_POINTS: usize = 3;

/// Who is where in a sheet. Rows are given by their index in [`Sheet::rows`].
pub struct People {
    /// The row of the headings, if they are ones that are known.
    pub heading: Option<usize>,
    /// Canvas's row of maximum points.
    pub points_row: Option<usize>,
    /// One for each student.
    pub senders: Vec<Sender>,
    /// The rows below the headings that are about none of the students.
    pub others: Vec<usize>,
    /// The later rows that repeat a row in every cell.
    pub copies: HashMap<usize, Vec<usize>>,
    /// About what had to be guessed, or seems wrong.
    pub warnings: Vec<String>,
    /// The one that has matched the students comes first.
    id_columns: Vec<KeyColumn>,
    name_column: Option<KeyColumn>,
    team_column: Option<usize>,
    affixes: Affixes,
}

/// Who has sent some work, going by a sheet.
pub enum Sender {
    /// The row that is theirs and theirs alone.
    Person(usize),
    /// The rows of its members.
    Team(Vec<usize>),
    Unlisted,
    /// The row with their number is somebody else's.
    Mistaken,
}

impl People {
    pub fn find(sheet: &Sheet, students: &[&Student], layout: Layout) -> Result<Self> {
        let ids = IdKind::of(layout);
        let heading = find_heading(sheet);
        let points_row = find_points_row(sheet, heading);
        let (mut rows, copies) = rows_of_people(sheet, heading, points_row);
        let columns = match heading {
            Some(heading) => column::titled_columns(&sheet.rows[heading], ids),
            None => column::untitled_columns(sheet, ids),
        };
        let team_column = teams::team_column(&sheet.rows[heading.unwrap_or(0)]);
        let mut teams = match team_column {
            Some(column) => teams::members_of_teams(sheet, &rows, column, students),
            None => vec![Vec::new(); students.len()],
        };
        let candidates = Candidates {
            sheet,
            rows: &rows,
            students,
        };
        let may_trim_ids = ids == IdKind::Other && teams.iter().all(Vec::is_empty);
        let Some(matching) = candidates.best_matching(&columns, may_trim_ids) else {
            let message = "no column can tell which student a row is about";
            let error = Error::in_file(&sheet.path, message);
            return Err(error.with_help("add one headed `id` or `name`"));
        };
        matching.check_ids_are_unique(sheet)?;

        // Without headings, only matching the students shows that a column holds names.
        let name_column = if heading.is_some() {
            columns.iter().copied().find(|column| column.is_name())
        } else {
            Some(matching.column).filter(|column| column.is_name())
        };
        let mut people = Self {
            heading,
            points_row,
            senders: Vec::new(),
            others: Vec::new(),
            copies,
            warnings: Vec::new(),
            id_columns: [vec![matching.column], columns].concat(),
            name_column,
            team_column,
            affixes: matching.affixes,
        };

        let mut own_rows = Vec::new();
        for ((student, claim), members) in students.iter().zip(&matching.claims).zip(&teams) {
            let is_own = |&row: &usize| {
                let has_the_name = people.has_name_of(student, &sheet.rows[row]);
                has_the_name.unwrap_or(members.is_empty() || student.name == student.id)
            };
            own_rows.push(claim.sure_row().filter(is_own));
        }
        teams::tell_from_people(&mut teams, &own_rows, students)
            .map_err(|error| error.at(Place::file(&sheet.path)))?;

        let in_teams: HashSet<usize> = teams.iter().flatten().copied().collect();
        let mut claimed = in_teams.clone();
        for (members, claim) in teams.into_iter().zip(matching.claims) {
            if !members.is_empty() {
                people.senders.push(Sender::Team(members));
                continue;
            }
            people.senders.push(match claim.sure_row() {
                Some(row) if in_teams.contains(&row) => Sender::Mistaken,
                Some(row) => Sender::Person(row),
                None => Sender::Unlisted,
            });
            claimed.extend(claim.rows);
        }
        for row in people.doubt_names(sheet, students, layout) {
            claimed.remove(&row);
        }
        people.warn_of_guesses(sheet, students);
        rows.retain(|row| !claimed.contains(row));
        people.others = rows;
        Ok(people)
    }

    /// The id in a row, or else the name. A row with neither is about nobody.
    pub fn id(&self, row: &Row) -> Option<String> {
        self.id_columns.iter().find_map(|column| column.text(row))
    }

    pub fn name(&self, row: &Row) -> Option<String> {
        self.name_column?.text(row)
    }

    /// Nothing if either has no name to compare.
    fn has_name_of(&self, student: &Student, row: &Row) -> Option<bool> {
        let name = self.name(row).filter(|_| student.name != student.id)?;
        let cells = row.cells.iter().enumerate();
        let personal = cells.filter(|(column, _)| Some(*column) != self.team_column);
        Some(teams::is_named_like(
            student,
            personal.map(|(_, cell)| cell),
            &name,
        ))
    }

    /// The id that a sender should go by from now on, if that is not their own.
    ///
    /// A team must not keep a number that is some person's.
    pub fn better_id(&self, sheet: &Sheet, student: &Student, sender: &Sender) -> Option<String> {
        match sender {
            Sender::Team(_) => Some(student.name.clone()),
            Sender::Mistaken => Some(format!("{}_{}", student.name, student.id)),
            Sender::Person(row) if self.affixes.trim(&student.id) != student.id => {
                self.id(&sheet.rows[*row])
            }
            Sender::Person(_) | Sender::Unlisted => None,
        }
    }

    /// Looks for the sign of teams that the sheet does not list: numbers that fit, under names that
    /// do not. Gives the rows that turn out to be nobody's.
    fn doubt_names(&mut self, sheet: &Sheet, students: &[&Student], layout: Layout) -> Vec<usize> {
        let mut compared = 0;
        let mut unlike = Vec::new();
        for (index, student) in students.iter().enumerate() {
            if let Sender::Person(row) = self.senders[index]
                && let Some(has_the_name) = self.has_name_of(student, &sheet.rows[row])
            {
                compared += 1;
                if !has_the_name {
                    unlike.push((index, row));
                }
            }
        }
        // A few people go by another name in each list.
        if unlike.is_empty() || (2 * unlike.len() <= compared && self.team_column.is_none()) {
            return Vec::new();
        }
        let advice = match layout {
            Layout::Moodle => "give the grading worksheet, whose `Group` column lists the members",
            Layout::Canvas => {
                "give --roster the CSV of the group set, or only one member has a row"
            }
            _ => return Vec::new(),
        };
        let names = listed(unlike.iter().map(|&(index, _)| &students[index].name));
        self.warnings.push(format!(
            "in {}, the rows with their numbers have other names: {names}\nhelp: if these are \
             teams, {advice}",
            sheet.path.display()
        ));
        // Canvas gives a team the number of one of its members.
        if layout == Layout::Canvas {
            return Vec::new();
        }
        for &(index, _) in &unlike {
            self.senders[index] = Sender::Mistaken;
        }
        unlike.into_iter().map(|(_, row)| row).collect()
    }

    fn warn_of_guesses(&mut self, sheet: &Sheet, students: &[&Student]) {
        let path = sheet.path.display();
        let mut ids = students.iter().map(|student| &student.id);
        if let Some(id) = ids.find(|id| self.affixes.trim(id) != *id) {
            self.warnings.push(format!(
                "`{id}` was looked for as `{}` in {path}, and the others likewise\nhelp: \
                 `student_pattern` states where the id is",
                self.affixes.trim(id)
            ));
        }
        let mut repeated: Vec<usize> = self.copies.keys().copied().collect();
        repeated.sort_unstable();
        if !repeated.is_empty() {
            let ids = repeated.iter().filter_map(|&row| self.id(&sheet.rows[row]));
            let warning = format!("{path} has the same row more than once for {}", listed(ids));
            self.warnings.push(warning);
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

/// The rows that repeat neither the headings nor an earlier row, and the copies that each has.
fn rows_of_people(
    sheet: &Sheet,
    heading: Option<usize>,
    points_row: Option<usize>,
) -> (Vec<usize>, HashMap<usize, Vec<usize>>) {
    let titles = heading.map(|heading| &sheet.rows[heading].cells);
    let mut first_with = HashMap::new();
    let mut rows = Vec::new();
    let mut copies: HashMap<usize, Vec<usize>> = HashMap::new();
    for row in rows_below(sheet, heading) {
        let cells = &sheet.rows[row].cells;
        if Some(row) == points_row || Some(cells) == titles {
            continue;
        }
        let first = *first_with.entry(cells).or_insert(row);
        if first == row {
            rows.push(row);
        } else {
            copies.entry(first).or_default().push(row);
        }
    }
    (rows, copies)
}

fn rows_below(sheet: &Sheet, heading: Option<usize>) -> std::ops::Range<usize> {
    let first = heading.map_or(0, |heading| heading + 1);
    first..sheet.rows.len()
}
