//! Reads who sent a file from the name that a learning platform gave it.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::collect::without_tarball_ending;
use crate::support::files;
use crate::support::moment::Moment;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// A file, folder or zip named after each student
    Plain,
    /// NAME[_LATE]_ID_NUMBER_FILE
    Canvas,
    /// NAME_ID_assignsubmission_file
    Moodle,
    /// ASSIGNMENT_USER_attempt_TIME_FILE
    Blackboard,
    /// ID-NUMBER - NAME - TIME - FILE
    Brightspace,
    /// EMAIL_VERSION_FILE
    Autolab,
    /// The teacher's `student_pattern` reads the names.
    Custom,
}

/// In the order in which they are tried.
const PLATFORMS: [Layout; 5] = [
    Layout::Moodle,
    Layout::Blackboard,
    Layout::Brightspace,
    Layout::Autolab,
    Layout::Canvas,
];

/// The name of a file or a folder at the top of a class.
#[derive(Debug, Clone, Copy)]
pub enum TopName<'a> {
    File(&'a str),
    Folder(&'a str),
}

/// What a [`TopName`] says.
#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    pub id: String,
    pub name: Option<String>,
    pub late: bool,
    /// The name that the student gave the file. A folder or a receipt has none.
    pub file: Option<String>,
    /// A later one is greater: the number of a file or a version, or else the rank of `time`.
    pub order: Option<u128>,
    pub time: Option<Moment>,
}

const MOODLE: &str = r"(?<name>.+?)_(?<id>\d+)_assignsubmission_[a-z]+(?:_(?<file>.*))?";
/// The team of those who are in no group has no number.
const MOODLE_DEFAULT_TEAM: &str = r"(?<id>[^_]+)_assignsubmission_[a-z]+(?:_(?<file>.*))?";
const BLACKBOARD: &str = r"(?<id>.+?)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)";
const BRIGHTSPACE: &str =
    r"(?<id>\d+)-\d+ - (?<name>.+?) ?- (?<time>[^-]*\d{4}[^-]*?)(?: - (?<file>.+))?";
const AUTOLAB: &str = r"(?<id>[^@ ]+@[^_ ]+)_(?<order>\d+)_(?<file>.+)";
const CANVAS_ANONYMOUS: &str =
    r"(?<late>LATE_)?anon_(?<id>[A-Za-z0-9]+)_(?:(?<order>\d+)_)?(?<file>.+)";
const CANVAS_FILE: &str =
    r"(?<name>[^ .]*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?<order>\d+)_(?<file>.+)";
const CANVAS_TEXT_OR_LINK: &str =
    r"(?<name>[^ .]*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?<file>(?:text|link)\.html)";

const TIME_FORMATS: [&str; 5] = [
    "%Y-%m-%d-%H-%M-%S",
    "%b %d, %Y %I%M %p",
    "%d %B, %Y %I%M %p",
    "%d %B %Y %I%M %p",
    "%d %B %Y %H%M",
];
/// Canvas has given its first ids to administrators, while groups are numbered from 1.
const MOST_NUMBERED_GROUPS: u128 = 99;

/// The patterns of each layout, in the order in which they are tried.
static PATTERNS: LazyLock<[(Layout, Regex); 8]> = LazyLock::new(|| {
    [
        (Layout::Moodle, whole_name(MOODLE)),
        (Layout::Moodle, whole_name(MOODLE_DEFAULT_TEAM)),
        (Layout::Blackboard, whole_name(BLACKBOARD)),
        (Layout::Brightspace, whole_name(BRIGHTSPACE)),
        (Layout::Autolab, whole_name(AUTOLAB)),
        (Layout::Canvas, whole_name(CANVAS_ANONYMOUS)),
        (Layout::Canvas, whole_name(CANVAS_FILE)),
        (Layout::Canvas, whole_name(CANVAS_TEXT_OR_LINK)),
    ]
});

fn whole_name(pattern: &str) -> Regex {
    Regex::new(&format!("(?s)^{pattern}$")).expect("a valid pattern")
}

impl Layout {
    /// The layout that most of the names follow, so that no one student's name decides.
    pub fn detect(names: &[TopName<'_>]) -> Self {
        for layout in PLATFORMS {
            let labels: Vec<Label> = names.iter().filter_map(|&name| layout.read(name)).collect();
            let is_false_canvas = layout == Self::Canvas && mostly_repeat_a_file(&labels);
            if 2 * labels.len() > names.len() && !is_false_canvas {
                return layout;
            }
        }
        Self::Plain
    }

    /// What a name says, if it follows this layout.
    ///
    /// Blackboard's id still has the assignment's title before it.
    pub fn read(self, name: TopName<'_>) -> Option<Label> {
        if self == Self::Plain {
            return Some(Label::plain(name));
        }
        let makes_folders = matches!(self, Self::Moodle | Self::Brightspace);
        if matches!(name, TopName::Folder(_)) && !makes_folders {
            return None;
        }
        let mut labels = PATTERNS
            .iter()
            .filter(|(layout, _)| *layout == self)
            .filter_map(|(_, pattern)| Label::by_pattern(pattern, name.text()));
        if self != Self::Canvas {
            return labels.next();
        }
        // The late work of a student named An On is not that of an anonymous `LATE`.
        let mut label = labels.find(|label| !label.id.eq_ignore_ascii_case("late"))?;
        while let Some(of_group) = label.as_numbered_group() {
            label = of_group;
        }
        Some(label)
    }

    /// Whether the platform adds this file to a download by itself.
    pub fn is_index(self, name: &str) -> bool {
        self == Self::Brightspace && name == "index.html"
    }

    /// As `--layout` and saved reports spell it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Canvas => "canvas",
            Self::Moodle => "moodle",
            Self::Blackboard => "blackboard",
            Self::Brightspace => "brightspace",
            Self::Autolab => "autolab",
            Self::Custom => "custom",
        }
    }

    /// Any id that is no platform's counts as plain.
    pub fn with_id(id: &str) -> Self {
        let platform = PLATFORMS.into_iter().find(|layout| layout.id() == id);
        platform.unwrap_or(Self::Plain)
    }
}

/// Canvas never gives one student two files of one name. Read its way, `lab_1_1001_sum.py` and
/// `lab_1_1002_sum.py` would be such.
fn mostly_repeat_a_file(labels: &[Label]) -> bool {
    let mut copies: HashMap<_, usize> = HashMap::new();
    for label in labels {
        *copies.entry((&label.id, &label.file)).or_default() += 1;
    }
    let repeated: usize = copies.values().filter(|&&amount| amount > 1).sum();
    2 * repeated > labels.len()
}

impl<'a> TopName<'a> {
    pub fn text(self) -> &'a str {
        match self {
            Self::File(text) | Self::Folder(text) => text,
        }
    }

    fn file_name(self) -> Option<String> {
        match self {
            Self::File(text) => Some(text.to_owned()),
            Self::Folder(_) => None,
        }
    }
}

impl Label {
    /// Reads a name by the teacher's pattern. If that picks out no file, a file keeps its whole
    /// name.
    pub fn custom(pattern: &Regex, name: TopName<'_>) -> Option<Self> {
        let mut label = Self::by_pattern(pattern, name.text())?;
        if label.file.is_none() {
            label.file = name.file_name();
        }
        Some(label)
    }

    /// For a name that is unlike the rest.
    ///
    /// The id is the whole name, so that a stray cannot join a student whose id is its stem.
    pub fn stray(name: TopName<'_>) -> Self {
        Self {
            id: name.text().to_owned(),
            ..Self::plain(name)
        }
    }

    fn plain(name: TopName<'_>) -> Self {
        let id = match name {
            TopName::File(text) => without_endings(text),
            TopName::Folder(text) => text.to_owned(),
        };
        Self {
            id,
            name: None,
            late: false,
            file: name.file_name(),
            order: None,
            time: None,
        }
    }

    /// Reads Canvas's `team_1_3143_207797_a.py` again, with the 1 as a part of the name.
    fn as_numbered_group(&self) -> Option<Self> {
        let group_number: u128 = self.id.parse().ok()?;
        let id = self.order?;
        let (file_number, file) = self.file.as_ref()?.split_once('_')?;
        let file_number: u128 = file_number.parse().ok()?;
        // Canvas has far more files than users.
        if self.late || group_number > MOST_NUMBERED_GROUPS || file_number <= id {
            return None;
        }
        Some(Self {
            id: id.to_string(),
            name: Some(format!("{}_{}", self.name.as_ref()?, self.id)),
            file: Some(file.to_owned()),
            order: Some(file_number),
            ..self.clone()
        })
    }

    /// A group that matched no text counts as absent.
    fn by_pattern(pattern: &Regex, text: &str) -> Option<Self> {
        let captures = pattern.captures(text)?;
        let group = |name| {
            let found = captures.name(name).filter(|found| !found.is_empty())?;
            Some(found.as_str().to_owned())
        };
        let number = group("order").and_then(|order| order.replace('-', "").parse().ok());
        let time = group("time").and_then(|time| parse_time(&time));
        Some(Self {
            id: group("id")?,
            name: group("name"),
            late: group("late").is_some(),
            file: group("file"),
            order: number.or(time.map(Moment::rank)),
            time,
        })
    }
}

fn parse_time(text: &str) -> Option<Moment> {
    // A file's name can hold no colon, so Brightspace writes 9:05 as 905.
    static SHORT_CLOCK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" (\d{3})\b").expect("a valid pattern"));
    let text = SHORT_CLOCK.replace(text, " 0$1");
    TIME_FORMATS
        .iter()
        .find_map(|format| Moment::in_format(format, &text))
}

/// `a.py` for `a-1.py`, which is what Canvas calls a file that is sent again.
pub fn without_copy_number(file: &str) -> String {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([^/])-\d{1,2}(\.[^./]+)?$").expect("a valid pattern"));
    let original = NUMBER.replace(file, "$1$2");
    // In `a.py-1`, the number is part of the extension.
    if Path::new(&*original).extension() == Path::new(file).extension() {
        original.into_owned()
    } else {
        file.to_owned()
    }
}

/// The `ann` of `ann.py`, `ann.py.txt` or `ann.tar.gz`.
fn without_endings(file: &str) -> String {
    const SOURCE_ENDINGS: [&str; 7] = [".py", ".c", ".cpp", ".java", ".js", ".go", ".rs"];
    if let Some(stem) = without_tarball_ending(file) {
        return stem.to_owned();
    }
    let is_a_source = |inner: &&str| SOURCE_ENDINGS.iter().any(|ending| inner.ends_with(ending));
    let file = file
        .strip_suffix(".txt")
        .filter(is_a_source)
        .unwrap_or(file);
    files::stem_of(Path::new(file))
}
