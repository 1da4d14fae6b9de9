//! Matches students with rows by one column.
//!
//! One column decides for everyone: the one that names the most students. Mixing columns could give
//! one student's grade to another whose number in a different system happens to be the same.

use std::collections::HashMap;

use super::column::{KeyColumn, without_zeros};
use crate::model::results::Student;
use crate::support::error::{Error, Result};
use crate::workflow::course::sheet::Sheet;

/// An id is surer than a name, so one match of an id counts as this many matches of a name.
const WEIGHT_OF_ID: usize = 3;
const SEPARATORS: [char; 5] = ['-', '_', '.', ' ', '@'];
/// At each end of an id.
const MOST_AFFIXES: usize = 4;

/// What one column makes of the class.
pub struct Matching {
    pub column: KeyColumn,
    pub affixes: Affixes,
    /// One for each student.
    pub claims: Vec<RowClaim>,
}

/// What most ids have before and after the part that a sheet holds, as in `week1-annb`.
#[derive(Clone, Default, PartialEq)]
pub struct Affixes {
    prefix: String,
    suffix: String,
}

/// The rows that have one student's key.
#[derive(Default)]
pub struct RowClaim {
    pub rows: Vec<usize>,
    /// Whether another student has that key too.
    is_shared: bool,
}

/// The rows to choose from, and the students to find among them.
pub struct Candidates<'a> {
    pub sheet: &'a Sheet,
    pub rows: &'a [usize],
    pub students: &'a [&'a Student],
}

impl Candidates<'_> {
    /// By the column that names the most students. The first column wins a tie.
    pub fn best_matching(&self, columns: &[KeyColumn], may_trim_ids: bool) -> Option<Matching> {
        let whole = Affixes::default();
        let matchings = columns.iter().map(|&column| self.matching(column, &whole));
        let mut best = matchings.reduce(Matching::or_better)?;
        if !may_trim_ids || 2 * best.found() > self.students.len() {
            return Some(best);
        }
        for affixes in Affixes::shared_by(self.students) {
            for &column in columns.iter().filter(|column| !column.is_name()) {
                best = best.or_better(self.matching(column, &affixes));
            }
        }
        Some(best)
    }

    fn matching(&self, column: KeyColumn, affixes: &Affixes) -> Matching {
        let of_row = |&row: &usize| Some((column.key_of_row(&self.sheet.rows[row])?, row));
        let row_keys: Vec<(String, usize)> = self.rows.iter().filter_map(of_row).collect();
        let of_student = |student: &&Student| {
            if column.is_name() {
                column.key(&student.name)
            } else {
                column.key(affixes.trim(&student.id))
            }
        };
        let keys: Vec<Option<String>> = self.students.iter().map(of_student).collect();

        let mut claims = claims_by(&keys, &row_keys, |key| Some(key));
        let by_number = claims_by(&keys, &row_keys, without_zeros);
        for (claim, looser) in claims.iter_mut().zip(by_number) {
            if claim.rows.is_empty() && looser.sure_row().is_some() {
                *claim = looser;
            }
        }
        if !column.is_name() {
            self.tell_apart_by_case(column, &mut claims);
        }
        Matching {
            column,
            affixes: affixes.clone(),
            claims,
        }
    }

    /// `Ada` and `ada` are two students, if the class has both.
    fn tell_apart_by_case(&self, column: KeyColumn, claims: &mut [RowClaim]) {
        for (claim, student) in claims.iter_mut().zip(self.students) {
            let is_exact =
                |row: &usize| column.text(&self.sheet.rows[*row]).as_ref() == Some(&student.id);
            if claim.is_shared && claim.rows.len() > 1 && claim.rows.iter().any(is_exact) {
                claim.rows.retain(is_exact);
                claim.is_shared = false;
            }
        }
    }
}

/// Two keys are equal if `part_of` gives the same for both.
fn claims_by(
    student_keys: &[Option<String>],
    row_keys: &[(String, usize)],
    part_of: fn(&str) -> Option<&str>,
) -> Vec<RowClaim> {
    let mut rows_with: HashMap<&str, Vec<usize>> = HashMap::new();
    for (key, row) in row_keys {
        if let Some(part) = part_of(key) {
            rows_with.entry(part).or_default().push(*row);
        }
    }
    let parts = student_keys.iter().map(|key| part_of(key.as_ref()?));
    let mut students_with: HashMap<&str, usize> = HashMap::new();
    for part in parts.clone().flatten() {
        *students_with.entry(part).or_default() += 1;
    }
    let claim_of = |part: &str| RowClaim {
        rows: rows_with.get(part).cloned().unwrap_or_default(),
        is_shared: students_with[part] > 1,
    };
    parts
        .map(|part| part.map(claim_of).unwrap_or_default())
        .collect()
}

impl Matching {
    fn found(&self) -> usize {
        let claims = self.claims.iter();
        claims.filter(|claim| !claim.rows.is_empty()).count()
    }

    fn merit(&self) -> usize {
        if self.column.is_name() {
            self.found()
        } else {
            WEIGHT_OF_ID * self.found()
        }
    }

    fn or_better(self, other: Self) -> Self {
        if other.merit() > self.merit() {
            other
        } else {
            self
        }
    }

    /// Two people may share a name, but a student's id in two different rows is a mistake.
    pub fn check_ids_are_unique(&self, sheet: &Sheet) -> Result<()> {
        if self.column.is_name() {
            return Ok(());
        }
        for claim in &self.claims {
            if let [first, second, ..] = claim.rows[..] {
                let id = self.column.text(&sheet.rows[second]).unwrap_or_default();
                return Err(repeated_id(sheet, &id, first, second));
            }
        }
        Ok(())
    }
}

pub fn repeated_id(sheet: &Sheet, id: &str, first_row: usize, second_row: usize) -> Error {
    let message = format!(
        "the id `{id}` is on line {} too",
        sheet.rows[first_row].line
    );
    let error = Error::at_line(&sheet.path, sheet.rows[second_row].line, message);
    error.with_help("keep one row for each student")
}

impl RowClaim {
    pub fn sure_row(&self) -> Option<usize> {
        match self.rows[..] {
            [row] if !self.is_shared => Some(row),
            _ => None,
        }
    }
}

impl Affixes {
    /// An id that lacks either stays whole.
    pub fn trim<'a>(&self, id: &'a str) -> &'a str {
        let rest = id.strip_prefix(&self.prefix);
        rest.and_then(|rest| rest.strip_suffix(&self.suffix))
            .unwrap_or(id)
    }

    /// Each way to cut an id at its separators that fits more than half of the students.
    fn shared_by(students: &[&Student]) -> Vec<Self> {
        let Some(typical) = students.get(students.len() / 2).map(|student| &student.id) else {
            return Vec::new();
        };
        let cuts: Vec<usize> = typical
            .match_indices(SEPARATORS)
            .map(|(at, _)| at)
            .collect();
        let mut prefixes = vec![""];
        prefixes.extend(cuts.iter().take(MOST_AFFIXES).map(|&at| &typical[..=at]));
        let mut suffixes = vec![""];
        suffixes.extend(
            cuts.iter()
                .rev()
                .take(MOST_AFFIXES)
                .map(|&at| &typical[at..]),
        );

        let mut shared = Vec::new();
        for prefix in prefixes {
            for suffix in &suffixes {
                let affixes = Self {
                    prefix: prefix.to_owned(),
                    suffix: suffix.to_string(),
                };
                let has_them = |student: &&&Student| affixes.trim(&student.id) != student.id;
                if 2 * students.iter().filter(has_them).count() > students.len() {
                    shared.push(affixes);
                }
            }
        }
        shared
    }
}
