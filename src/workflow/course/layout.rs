//! Reads who sent a file from the name that a learning platform gave it.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::support::files;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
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

/// What one name at the top of a class says.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Label {
    pub id: String,
    pub name: String,
    pub late: bool,
    /// The name that the student gave the file; empty for a folder or a receipt.
    pub file: String,
    /// A later one is greater: Canvas's number of the file, or Blackboard's time of the attempt.
    pub order: u128,
}

static FORMS: LazyLock<Vec<(Layout, Regex)>> = LazyLock::new(|| {
    let forms = [
        (
            Layout::Moodle,
            r"(?<name>.+?)_(?<id>\d+)_assignsubmission_[a-z]+(?:_(?<file>.*))?",
        ),
        (
            Layout::Blackboard,
            r"(?<id>.+?)_attempt_(?<order>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)",
        ),
        (
            Layout::Canvas,
            r"(?<late>LATE_)?anon_(?<id>[A-Za-z0-9]+)_(?:(?<order>\d+)_)?(?<file>.+)",
        ),
        (
            Layout::Canvas,
            r"(?<name>[^ .]*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?<order>\d+)_(?<file>.+)",
        ),
        (
            Layout::Canvas,
            r"(?<name>[^ .]*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?<file>(?:text|link)\.html)",
        ),
    ];
    let compile = |(layout, form)| {
        (
            layout,
            Regex::new(&format!("(?s)^{form}$")).expect("a valid pattern"),
        )
    };
    forms.map(compile).into()
});

impl Layout {
    /// The layout that most of the names follow, so that no one student's name decides.
    pub fn detect(names: &[(&str, bool)]) -> Self {
        let fits_most = |layout: &Self| {
            2 * names
                .iter()
                .filter(|(name, is_folder)| layout.read(name, *is_folder).is_some())
                .count()
                > names.len()
        };
        [Self::Moodle, Self::Blackboard, Self::Canvas]
            .into_iter()
            .find(fits_most)
            .unwrap_or(Self::Plain)
    }

    /// Blackboard's id still has the assignment's title before it.
    pub fn read(self, name: &str, is_folder: bool) -> Option<Label> {
        let forms = FORMS
            .iter()
            .filter(|(layout, _)| *layout == self && (!is_folder || self == Self::Moodle));
        forms
            .into_iter()
            .find_map(|(_, form)| Label::by_pattern(form, name))
    }

    pub fn id(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Label {
    pub fn by_pattern(pattern: &Regex, text: &str) -> Option<Self> {
        let found = pattern.captures(text)?;
        let group = |name| found.name(name).map_or("", |group| group.as_str());
        let order = group("order").replace('-', "").parse().unwrap_or(0);
        let (id, name, file) = (
            group("id").to_owned(),
            group("name").into(),
            group("file").into(),
        );
        (!id.is_empty()).then(|| Self {
            id,
            name,
            late: !group("late").is_empty(),
            file,
            order,
        })
    }

    pub fn plain(name: &str, is_folder: bool) -> Self {
        match is_folder {
            true => Self {
                id: name.into(),
                ..Self::default()
            },
            false => Self {
                id: files::stem_of(Path::new(name)),
                file: name.into(),
                ..Self::default()
            },
        }
    }
}

/// `a.py` for `a-1.py`, which is what Canvas calls a file that is sent again.
pub fn without_copy_number(file: &str) -> String {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"-\d{1,2}(\.[^.]+)?$").expect("a valid pattern"));
    NUMBER.replace(file, "$1").into()
}

#[cfg(test)]
mod tests {
    use super::*;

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
            assert_eq!(Layout::detect(&[(text, false)]), layout, "{text}");
            let label = layout.read(text, false).unwrap();
            assert_eq!(
                (&*label.id, &*label.name, label.late, &*label.file),
                expected
            );
        }
    }

    #[test]
    fn one_odd_name_does_not_change_the_layout() {
        assert_eq!(
            Layout::detect(&[("a_1_2_x.py", false), ("b.py", false)]),
            Layout::Plain
        );
    }
}
