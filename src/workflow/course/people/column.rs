//! The columns of a roster or a gradebook that may tell who a row is about.

use unicode_normalization::UnicodeNormalization;

use crate::support::text::squashed;
use crate::workflow::course::Layout;
use crate::workflow::course::sheet::{Row, Sheet};

/// These hold the number that Canvas or Moodle puts in a download's names.
const PLATFORM_IDS: &[&str] = &[
    "id",
    "identifier",
    "identifiant",
    "identificador",
    "participant",
    "canvasid",
    "canvasuserid",
];
const OTHER_IDS: &[&str] = &[
    "username",
    "login",
    "loginid",
    "sisloginid",
    "orgdefinedid",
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
const EMAILS: &[&str] = &["email", "emailaddress"];
const NAMES: &[&str] = &[
    "name",
    "fullname",
    "student",
    "studentname",
    "nomcomplet",
    "nombrecompleto",
    "nomecompleto",
    "vollstandigername",
];
const FIRST_NAMES: &[&str] = &["firstname", "givenname"];
const LAST_NAMES: &[&str] = &["lastname", "surname", "familyname"];

/// In a sheet without headings, only this many columns are tried.
const MOST_UNTITLED_COLUMNS: usize = 6;

/// What the ids of a class's students are.
#[derive(Clone, Copy, PartialEq)]
pub enum IdKind {
    CanvasNumber,
    MoodleParticipant,
    /// Brightspace's own number, which none of its exports holds.
    Unlisted,
    /// Whatever the files were named after, such as a login.
    Other,
}

/// A way to read an id or a name from a row. The numbers count cells from 0.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyColumn {
    Id(usize),
    /// Moodle's `Participant 12`, in any language.
    Participant(usize),
    /// The part before `@`.
    Mailbox(usize),
    Name(usize),
    /// `Doe, Jane` as `Jane Doe`.
    TurnedName(usize),
    TwoNames(usize, usize),
}

impl IdKind {
    pub fn of(layout: Layout) -> Self {
        match layout {
            Layout::Canvas => Self::CanvasNumber,
            Layout::Moodle => Self::MoodleParticipant,
            Layout::Brightspace => Self::Unlisted,
            Layout::Plain | Layout::Blackboard | Layout::Autolab | Layout::Custom => Self::Other,
        }
    }
}

impl KeyColumn {
    /// The id or the name in this row, unless it is blank.
    pub fn text(self, row: &Row) -> Option<String> {
        let text = match self {
            // Brightspace writes a `#` before each id, so that spreadsheets keep its zeros.
            Self::Id(column) => row.cell(column).trim_start_matches('#').to_owned(),
            Self::Name(column) => row.cell(column).to_owned(),
            Self::TurnedName(column) => {
                let (last, first) = row.cell(column).split_once(',')?;
                format!("{} {last}", first.trim())
            }
            Self::Participant(column) => participant_number(row.cell(column))?.to_owned(),
            Self::Mailbox(column) => {
                let (mailbox, _) = row.cell(column).split_once('@')?;
                mailbox.to_owned()
            }
            Self::TwoNames(first, second) => {
                let both = format!("{} {}", row.cell(first), row.cell(second));
                both.trim().to_owned()
            }
        };
        non_empty(text)
    }

    pub fn is_name(self) -> bool {
        matches!(
            self,
            Self::Name(_) | Self::TurnedName(_) | Self::TwoNames(..)
        )
    }

    /// A row is about a student if their keys are equal.
    pub fn key_of_row(self, row: &Row) -> Option<String> {
        self.key(&self.text(row)?)
    }

    pub fn key(self, text: &str) -> Option<String> {
        if self.is_name() {
            non_empty(squashed(text))
        } else {
            non_empty(key_of_id(text))
        }
    }
}

/// macOS spells an accent in a file's name as a character of its own.
pub fn key_of_id(id: &str) -> String {
    id.to_lowercase().nfkc().collect()
}

/// A spreadsheet drops the zeros before a number, and a script may add `.0`. Any other id gives nothing.
pub fn without_zeros(id: &str) -> Option<&str> {
    let id = id.strip_suffix(".0").unwrap_or(id);
    let is_number = id.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| id.trim_start_matches('0'))
}

fn non_empty(text: String) -> Option<String> {
    if text.is_empty() { None } else { Some(text) }
}

/// The digits at the end of a cell, if a word comes before them.
fn participant_number(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|character: char| character.is_ascii_digit());
    let number = &cell[word.len()..];
    if number.is_empty() || !word.contains(char::is_alphabetic) {
        return None;
    }
    Some(number)
}

pub fn is_known_title(cell: &str) -> bool {
    let title = squashed(cell);
    let lists = [PLATFORM_IDS, OTHER_IDS, NAMES, FIRST_NAMES, LAST_NAMES];
    lists.iter().any(|list| list.contains(&title.as_str()))
}

/// The columns that have a known title in `heading`, the likeliest first.
pub fn titled_columns(heading: &Row, ids: IdKind) -> Vec<KeyColumn> {
    let titles: Vec<String> = heading.cells.iter().map(|cell| squashed(cell)).collect();
    let titled = |wanted| positions(&titles, wanted);

    let mut columns = Vec::new();
    if ids == IdKind::MoodleParticipant {
        columns.extend(titled(PLATFORM_IDS).map(KeyColumn::Participant));
    }
    if ids != IdKind::Unlisted {
        columns.extend(titled(PLATFORM_IDS).map(KeyColumn::Id));
    }
    if ids == IdKind::Other {
        columns.extend(titled(OTHER_IDS).map(KeyColumn::Id));
        columns.extend(titled(EMAILS).map(KeyColumn::Mailbox));
    }
    if let Some(first) = titled(FIRST_NAMES).next()
        && let Some(last) = titled(LAST_NAMES).next()
    {
        columns.push(KeyColumn::TwoNames(first, last));
        columns.push(KeyColumn::TwoNames(last, first));
    }
    columns.extend(titled(NAMES).map(KeyColumn::Name));
    columns.extend(titled(NAMES).map(KeyColumn::TurnedName));
    columns
}

/// Where each of the `wanted` titles first stands, in the order of `wanted`.
fn positions(titles: &[String], wanted: &[&str]) -> impl Iterator<Item = usize> {
    wanted
        .iter()
        .filter_map(|name| titles.iter().position(|title| title == name))
}

/// The columns to try in a sheet without headings, the likeliest first.
pub fn untitled_columns(sheet: &Sheet, ids: IdKind) -> Vec<KeyColumn> {
    let widest = sheet.rows.iter().map(|row| row.cells.len()).max();
    let width = widest.unwrap_or(0).min(MOST_UNTITLED_COLUMNS);
    let mut columns = match ids {
        IdKind::CanvasNumber => vec![KeyColumn::Id(0)],
        IdKind::MoodleParticipant => vec![KeyColumn::Participant(0), KeyColumn::Id(0)],
        IdKind::Unlisted => Vec::new(),
        IdKind::Other => (0..width).map(KeyColumn::Id).collect(),
    };
    columns.extend((0..width).map(KeyColumn::Name));
    columns.push(KeyColumn::TwoNames(0, 1));
    columns
}
