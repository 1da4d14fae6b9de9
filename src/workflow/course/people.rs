//! Finds the students of a class among the rows of a roster or a gradebook.
//!
//! One column decides for everyone: the one that names the most students. Mixing columns could give one
//! student's grade to another whose number in a different system happens to be the same.

use std::collections::{HashMap, HashSet};

use super::sheet::{Row, Sheet};
use super::{Layout, squashed};
use crate::model::results::Student;
use crate::support::error::{Error, Result};

/// These hold the number that Canvas or Moodle puts in a download's names.
const PLATFORM_IDS: [&str; 4] = ["id", "identifier", "participant", "canvasid"];
const OTHER_IDS: [&str; 12] = [
    "username",
    "login",
    "sisloginid",
    "userid",
    "studentid",
    "sid",
    "netid",
    "sisuserid",
    "idnumber",
    "email",
    "emailaddress",
    "githubusername",
];
const NAMES: [&str; 4] = ["name", "fullname", "student", "studentname"];
const FIRST_NAMES: [&str; 2] = ["firstname", "givenname"];
const LAST_NAMES: [&str; 3] = ["lastname", "surname", "familyname"];

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Id(usize),
    /// Moodle's `Participant 12`, in any language.
    Participant(usize),
    /// The part before `@`.
    Mailbox(usize),
    Name(usize),
    TwoNames(usize, usize),
}

pub struct People {
    /// The row of the headings, if they are ones that are known.
    pub heading: Option<usize>,
    /// Canvas's row of maximum points.
    pub points_row: Option<usize>,
    /// For each student, the row that is theirs and theirs alone.
    pub row_of: Vec<Option<usize>>,
    /// The rows of people who are not among the students.
    pub others: Vec<usize>,
    id_column: Column,
    name_column: Option<Column>,
}

impl Column {
    fn text(self, row: &Row) -> String {
        match self {
            Self::Id(column) | Self::Name(column) => row.cell(column).into(),
            Self::Participant(column) => participant(row.cell(column)).unwrap_or_default().into(),
            Self::Mailbox(column) => row
                .cell(column)
                .split_once('@')
                .unwrap_or_default()
                .0
                .into(),
            Self::TwoNames(first, last) => format!("{} {}", row.cell(first), row.cell(last))
                .trim()
                .into(),
        }
    }

    fn is_name(self) -> bool {
        matches!(self, Self::Name(_) | Self::TwoNames(..))
    }

    fn key(self, text: &str) -> String {
        if self.is_name() {
            squashed(text)
        } else {
            text.to_lowercase()
        }
    }

    /// For each student, the rows that have their key; none if another student has that key too.
    fn rows_of(
        self,
        sheet: &Sheet,
        rows: &[usize],
        students: &[&Student],
    ) -> Vec<(Vec<usize>, bool)> {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        rows.iter().for_each(|&row| {
            by_key
                .entry(self.key(&self.text(&sheet.rows[row])))
                .or_default()
                .push(row)
        });
        by_key.remove("");
        let keys: Vec<String> = students
            .iter()
            .map(|s| self.key(if self.is_name() { &s.name } else { &s.id }))
            .collect();
        let mut bearers: HashMap<&str, usize> = HashMap::new();
        keys.iter()
            .for_each(|key| *bearers.entry(key).or_default() += 1);
        let of_key = |key: &String| {
            let rows = by_key.get(key).cloned().unwrap_or_default();
            let is_sure = rows.len() == 1 && bearers[key.as_str()] == 1;
            (rows, is_sure)
        };
        keys.iter().map(of_key).collect()
    }
}

fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|character: char| character.is_ascii_digit());
    (word.len() < cell.len() && word.contains(char::is_alphabetic)).then(|| &cell[word.len()..])
}

impl People {
    /// `layout` tells what kind of id the students have.
    pub fn find(sheet: &Sheet, students: &[&Student], layout: &str) -> Result<Self> {
        let known = [
            &PLATFORM_IDS[..],
            &OTHER_IDS,
            &NAMES,
            &FIRST_NAMES,
            &LAST_NAMES,
        ]
        .concat();
        let known_in = |row: &Row| {
            row.cells
                .iter()
                .filter(|cell| known.contains(&squashed(cell).as_str()))
                .count()
        };
        let heading = (0..sheet.rows.len().min(12))
            .rev()
            .max_by_key(|&row| known_in(&sheet.rows[row]));
        let heading = heading.filter(|&row| known_in(&sheet.rows[row]) > 0);
        let start = heading.map_or(0, |row| row + 1);
        let is_points = |row: &usize| {
            sheet.rows[*row]
                .cells
                .iter()
                .any(|cell| squashed(cell) == "pointspossible")
        };
        let points_row = (start..sheet.rows.len()).take(3).find(is_points);
        let mut seen: HashSet<_> = heading.iter().map(|&row| &sheet.rows[row].cells).collect();
        let is_person =
            |row: &usize| Some(*row) != points_row && seen.insert(&sheet.rows[*row].cells);
        let rows: Vec<usize> = (start..sheet.rows.len()).filter(is_person).collect();

        let columns = columns(sheet, heading, layout);
        let matches = |column: Column| column.rows_of(sheet, &rows, students);
        // An id is surer than a name, so it wins even with fewer matches. The first wins a tie.
        let merit = |column: &&Column| {
            let found = matches(**column)
                .iter()
                .filter(|(rows, _)| !rows.is_empty())
                .count();
            found * if column.is_name() { 1 } else { 3 }
        };
        let Some(&best) = columns.iter().rev().max_by_key(merit) else {
            let error = Error::in_file(
                &sheet.path,
                "no column can tell which student a row is about",
            );
            return Err(error.with_help("add one headed `id` or `name`"));
        };
        let found = matches(best);
        if let Some((twice, _)) = found
            .iter()
            .find(|(rows, _)| rows.len() > 1 && !best.is_name())
        {
            let (first, second) = (&sheet.rows[twice[0]], &sheet.rows[twice[1]]);
            let message = format!(
                "the id `{}` is on line {} too",
                best.text(second),
                first.line
            );
            return Err(Error::at_line(&sheet.path, second.line, message)
                .with_help("keep one row for each student"));
        }
        let taken: HashSet<usize> = found.iter().flat_map(|(rows, _)| rows).copied().collect();
        let mut people = Self {
            heading,
            points_row,
            row_of: found
                .iter()
                .map(|(rows, is_sure)| is_sure.then(|| rows[0]))
                .collect(),
            others: Vec::new(),
            id_column: best,
            name_column: columns.iter().copied().find(|column| {
                column.is_name() && (heading.is_some() || best.is_name() && *column == best)
            }),
        };
        people.others = rows
            .into_iter()
            .filter(|row| !taken.contains(row) && !people.id(&sheet.rows[*row]).is_empty())
            .collect();
        Ok(people)
    }

    pub fn id(&self, row: &Row) -> String {
        Some(self.id_column.text(row))
            .filter(|id| !id.is_empty())
            .unwrap_or_else(|| self.name(row))
    }

    pub fn name(&self, row: &Row) -> String {
        self.name_column
            .map(|column| column.text(row))
            .unwrap_or_default()
    }
}

/// The columns that may tell who a row is about, the likeliest first.
fn columns(sheet: &Sheet, heading: Option<usize>, layout: &str) -> Vec<Column> {
    let is_moodle = layout == Layout::Moodle.id();
    let has_platform_ids = is_moodle || layout == Layout::Canvas.id();
    let Some(heading) = heading else {
        let width = sheet
            .rows
            .iter()
            .map(|row| row.cells.len())
            .max()
            .unwrap_or(0)
            .min(6);
        let ids = (0..if has_platform_ids { 1 } else { width }).map(Column::Id);
        let participants = is_moodle.then_some(Column::Participant(0));
        return ids
            .chain(participants)
            .chain((0..width).map(Column::Name))
            .chain([Column::TwoNames(0, 1)])
            .collect();
    };
    let titles: Vec<String> = sheet.rows[heading]
        .cells
        .iter()
        .map(|cell| squashed(cell))
        .collect();
    let headed = |names: &[&str]| -> Vec<usize> {
        names
            .iter()
            .filter_map(|name| titles.iter().position(|title| title == name))
            .collect()
    };
    let mut columns: Vec<Column> = headed(&PLATFORM_IDS)
        .into_iter()
        .filter(|_| is_moodle)
        .map(Column::Participant)
        .collect();
    columns.extend(headed(&PLATFORM_IDS).into_iter().map(Column::Id));
    if !has_platform_ids {
        columns.extend(headed(&OTHER_IDS).into_iter().map(Column::Id));
        columns.extend(
            headed(&["email", "emailaddress"])
                .into_iter()
                .map(Column::Mailbox),
        );
    }
    if let (Some(&first), Some(&last)) = (headed(&FIRST_NAMES).first(), headed(&LAST_NAMES).first())
    {
        columns.extend([Column::TwoNames(first, last), Column::TwoNames(last, first)]);
    }
    columns.extend(headed(&NAMES).into_iter().map(Column::Name));
    columns
}
