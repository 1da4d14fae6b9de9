//! Reads who sent a file from the name that a learning platform gave it.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::collect::without_tarball_ending;
use crate::support::files;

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
}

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
    /// A later one is greater: Canvas's number of the file, or Blackboard's time of the attempt.
    pub order: Option<u128>,
}

const MOODLE: &str = r"(?<name>.+?)_(?<id>\d+)_assignsubmission_[a-z]+(?:_(?<file>.*))?";
const BLACKBOARD: &str = r"(?<id>.+?)_attempt_(?<order>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)";
const CANVAS_ANONYMOUS: &str =
    r"(?<late>LATE_)?anon_(?<id>[A-Za-z0-9]+)_(?:(?<order>\d+)_)?(?<file>.+)";
const CANVAS_FILE: &str =
    r"(?<name>[^ .]*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?<order>\d+)_(?<file>.+)";
const CANVAS_TEXT_OR_LINK: &str =
    r"(?<name>[^ .]*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?<file>(?:text|link)\.html)";

/// The patterns of each layout, in the order in which they are tried.
static PATTERNS: LazyLock<[(Layout, Regex); 5]> = LazyLock::new(|| {
    [
        (Layout::Moodle, whole_name(MOODLE)),
        (Layout::Blackboard, whole_name(BLACKBOARD)),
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
        for layout in [Self::Moodle, Self::Blackboard, Self::Canvas] {
            let fitting = names.iter().filter_map(|&name| layout.read(name)).count();
            if 2 * fitting > names.len() {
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
        // Of the platforms, only Moodle makes folders.
        if matches!(name, TopName::Folder(_)) && self != Self::Moodle {
            return None;
        }
        PATTERNS
            .iter()
            .filter(|(layout, _)| *layout == self)
            .filter_map(|(_, pattern)| Label::by_pattern(pattern, name.text()))
            // The late work of a student named An On is not that of an anonymous `LATE`.
            .find(|label| self != Self::Canvas || !label.id.eq_ignore_ascii_case("late"))
    }

    /// As `--layout` and saved reports spell it.
    pub fn id(self) -> String {
        let id = match self {
            Self::Plain => "plain",
            Self::Canvas => "canvas",
            Self::Moodle => "moodle",
            Self::Blackboard => "blackboard",
        };
        id.to_owned()
    }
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
        }
    }

    /// A group that matched no text counts as absent.
    fn by_pattern(pattern: &Regex, text: &str) -> Option<Self> {
        let captures = pattern.captures(text)?;
        let group = |name| {
            let found = captures.name(name).filter(|found| !found.is_empty())?;
            Some(found.as_str().to_owned())
        };
        Some(Self {
            id: group("id")?,
            name: group("name"),
            late: group("late").is_some(),
            file: group("file"),
            order: group("order").and_then(|order| order.replace('-', "").parse().ok()),
        })
    }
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// What a student might call a file, to upset the reading or to pass for someone else.
    const HOSTILE_FILE: &str = "(_|-|-1|\\.| |\n|7|é|a|_LATE|anon_|_8_9_|text\\.html|\\.txt|\\.py\
        |_9_assignsubmission_file_|_attempt_2031-01-01-01-01-01){1,6}";

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn no_file_s_name_changes_whose_it_is(
            name in "anon|late|[a-zé学]{1,5}",
            id in "[0-9]{1,9}",
            late in "(_LATE|_late)?",
            file in HOSTILE_FILE,
        ) {
            let is_late = !late.is_empty();
            for (layout, text, is_late) in [
                (Layout::Canvas, format!("{name}{late}_{id}_207_{file}"), is_late),
                (Layout::Canvas, format!("LATE_anon_{id}_207_{file}"), true),
                (Layout::Moodle, format!("{name} B._{id}_assignsubmission_file_{file}"), false),
                (Layout::Blackboard, format!("{id}_attempt_2030-01-02-03-04-05_{file}"), false),
            ] {
                let label = layout.read(TopName::File(&text)).unwrap();
                prop_assert_eq!(&label.id, &id, "{}", text);
                prop_assert_eq!(label.file.as_ref(), Some(&file), "{}", text);
                prop_assert_eq!(label.late, is_late, "{}", text);
            }
        }

        #[test]
        fn any_name_gives_an_id(text in HOSTILE_FILE) {
            prop_assume!(!files::is_litter(&text));
            for name in [TopName::File(&text), TopName::Folder(&text)] {
                let label = Layout::detect(&[name]).read(name).unwrap();
                prop_assert!(!label.id.is_empty());
            }
        }

        #[test]
        fn a_copy_keeps_its_folder_and_its_extension(
            folder in "(a/|a-1\\.b/)?",
            file in HOSTILE_FILE,
        ) {
            let copy = format!("{folder}{file}");
            let original = without_copy_number(&copy);
            prop_assert!(original.len() > folder.len() && original.starts_with(&folder));
            prop_assert_eq!(Path::new(&original).extension(), Path::new(&copy).extension());
        }
    }

    #[test]
    fn each_platform_s_names_are_read() {
        for (layout, text, expected) in [
            (
                Layout::Canvas,
                "studenta_LATE_31_207_1_2_Main-1.java",
                ("31", "studenta", true, "1_2_Main-1.java"),
            ),
            (
                Layout::Canvas,
                "学生_a_31_207_a.py",
                ("31", "学生_a", false, "a.py"),
            ),
            (
                Layout::Canvas,
                "LATE_anon_Xy3z9_207_a.py",
                ("Xy3z9", "", true, "a.py"),
            ),
            (
                Layout::Canvas,
                "studenta_31_link.html",
                ("31", "studenta", false, "link.html"),
            ),
            (
                Layout::Moodle,
                "Student A_7_assignsubmission_file_a_b.c",
                ("7", "Student A", false, "a_b.c"),
            ),
            (
                Layout::Moodle,
                "Student A_7_assignsubmission_file_",
                ("7", "Student A", false, ""),
            ),
            (
                Layout::Blackboard,
                "Week 1_sa_attempt_2030-01-02-03-04-05_a.c",
                ("Week 1_sa", "", false, "a.c"),
            ),
        ] {
            assert_eq!(Layout::detect(&[TopName::File(text)]), layout, "{text}");
            let label = layout.read(TopName::File(text)).unwrap();
            let name = label.name.unwrap_or_default();
            let file = label.file.unwrap_or_default();
            assert_eq!((&*label.id, &*name, label.late, &*file), expected);
        }
    }

    #[test]
    fn one_odd_name_does_not_change_the_layout() {
        assert_eq!(
            Layout::detect(&[TopName::File("a_1_2_x.py"), TopName::File("b.py")]),
            Layout::Plain
        );
    }
}
