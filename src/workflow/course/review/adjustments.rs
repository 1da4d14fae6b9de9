//! Reads the file of `--adjust`: extensions, extra points and grades that replace the tests'.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::directory::Directory;
use crate::model::results::{Adjustment, Extension, Student};
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::moment::{self, Moment};
use crate::support::text::squashed;
use crate::workflow::course::people::repeated_id;
use crate::workflow::course::sheet::{Row, Sheet, parse_number};

/// `name` is only for whoever reads the file.
const TITLES: [&str; 7] = [
    "id",
    "name",
    "submitted",
    "extension",
    "points",
    "grade",
    "note",
];
const LIKENESS_OF_A_SLIP: f64 = 0.85;
const MOST_POINTS: f64 = 1e9;

pub struct Adjustments {
    /// By the student's id.
    pub of_students: HashMap<String, Adjustment>,
    pub warnings: Vec<String>,
}

impl Adjustments {
    /// `students` are the whole class, with each member of a team by themselves.
    pub fn read(path: &Path, students: &[Student]) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        let heading = find_heading(&sheet)?;
        let mut warnings = Vec::from_iter(sheet.encoding_warning());
        check_titles(&sheet, &sheet.rows[heading], &mut warnings)?;
        let directory = Directory::of(students);
        let mut of_people = HashMap::new();
        let mut of_teams = HashMap::new();
        for (index, row) in sheet.rows.iter().enumerate().skip(heading + 1) {
            let at_row = |error: Error| error.at(sheet.place_of(row));
            let line = Line {
                titles: &sheet.rows[heading],
                row,
            };
            let id = line.cell("id").unwrap_or_default();
            let adjustment = line.adjustment().map_err(at_row)?;
            let found = directory.find(id).map_err(at_row)?;
            let rows = if found.is_team {
                &mut of_teams
            } else {
                &mut of_people
            };
            for student in found.students {
                if let Some((first, _)) = rows.insert(&student.id, (index, adjustment.clone())) {
                    return Err(repeated_id(&sheet, id, first, index));
                }
            }
        }

        let mut of_students: HashMap<String, Adjustment> = HashMap::new();
        for (id, (_, adjustment)) in of_teams.into_iter().chain(of_people) {
            let so_far = of_students.entry(id.clone()).or_default();
            *so_far = adjustment.over(so_far);
        }
        of_students.retain(|_, adjustment| *adjustment != Adjustment::default());
        Ok(Self {
            of_students,
            warnings,
        })
    }

    pub fn fingerprint(&self) -> String {
        let in_order = BTreeMap::from_iter(&self.of_students);
        let json = serde_json::json!(in_order).to_string();
        Digest::of("adjustments").with(json).hex()
    }
}

/// A title may stand above it.
fn find_heading(sheet: &Sheet) -> Result<usize> {
    let has_ids = |row: &Row| row.column_titled("id").is_some();
    sheet.rows.iter().position(has_ids).ok_or_else(|| {
        let error = Error::input("no column is headed `id`").at(sheet.place_of(&sheet.rows[0]));
        error.with_help("begin the file with a line such as id,extension,points,grade,note")
    })
}

/// A misspelt title would otherwise leave its column without effect.
fn check_titles(sheet: &Sheet, titles: &Row, warnings: &mut Vec<String>) -> Result<()> {
    let place = sheet.place_of(titles);
    for (column, title) in titles.cells.iter().enumerate() {
        let spelling = squashed(title);
        let is_like = |known: &&str| strsim::jaro_winkler(known, &spelling) >= LIKENESS_OF_A_SLIP;
        if TITLES.contains(&spelling.as_str()) {
            if titles.column_titled(title) != Some(column) {
                return Err(Error::input(format!("two columns are headed `{title}`")).at(place));
            }
        } else if TITLES.iter().any(is_like) {
            let error = Error::input(format!("unknown column `{title}`"));
            return Err(error.at(place).suggest(title, TITLES));
        } else if !title.is_empty() {
            let known = TITLES.join(", ");
            warnings.push(format!(
                "{place}: the column `{title}` has no effect\nhelp: the known ones are {known}"
            ));
        }
    }
    Ok(())
}

struct Line<'a> {
    titles: &'a Row,
    row: &'a Row,
}

impl Line<'_> {
    /// Nothing if it is empty.
    fn cell(&self, title: &str) -> Option<&str> {
        let cell = self.row.cell(self.titles.column_titled(title)?);
        Some(cell).filter(|cell| !cell.is_empty())
    }

    fn adjustment(&self) -> Result<Adjustment> {
        let mut cells = self.row.cells.iter().enumerate();
        if let Some((_, cell)) =
            cells.find(|(column, cell)| !cell.is_empty() && self.titles.cell(*column).is_empty())
        {
            let error = Error::input(format!("`{cell}` stands under no heading"));
            return Err(error.with_help("put quotes round a cell that holds a comma"));
        }
        let submitted = self.cell("submitted").map(str::parse::<Moment>);
        let grade = self.cell("grade").map(parse_points).transpose()?;
        if grade.is_some_and(|grade| grade < 0.0) {
            let error = Error::input("a grade cannot be negative");
            return Err(error.with_help("to take points off, use the column `points`"));
        }
        Ok(Adjustment {
            submitted: submitted
                .transpose()
                .map_err(|cause| Error::input(cause).with_help("write it like 2030-01-16 10:30"))?,
            extension: self.cell("extension").map(parse_extension).transpose()?,
            points: self.cell("points").map(parse_points).transpose()?,
            grade,
            note: self.cell("note").map(String::from),
        })
    }
}

fn parse_extension(text: &str) -> Result<Extension> {
    if let Some(seconds) = moment::parse_seconds(text) {
        return Ok(Extension::Seconds(seconds));
    }
    Moment::of_deadline(text)
        .map(Extension::Until)
        .map_err(|_| {
            let error = Error::input(format!("cannot read the extension `{text}`"));
            error.with_help(
                "write a length such as 2d or 36h, or a due date such as 2030-01-17 23:59",
            )
        })
}

fn parse_points(text: &str) -> Result<f64> {
    let points = match text.strip_prefix(['-', '−']) {
        Some(size) => parse_number(size).map(|size| -size),
        None => parse_number(text.strip_prefix('+').unwrap_or(text)),
    };
    let points = points.or_else(|| text.parse().ok().filter(|_| text.contains(['e', 'E'])));
    let points = points.filter(|points| points.abs() <= MOST_POINTS);
    points.ok_or_else(|| {
        let error = Error::input(format!("`{text}` is not a number of points"));
        error.with_help("write it like 2, -1 or 7.5, with two decimals at most")
    })
}
