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
        id in "[1-9][0-9]{2,8}",
        late in "(_LATE|_late)?",
        file in HOSTILE_FILE,
    ) {
        let is_late = !late.is_empty();
        for (layout, text, is_late) in [
            (Layout::Canvas, format!("{name}{late}_{id}_207_{file}"), is_late),
            (Layout::Canvas, format!("LATE_anon_{id}_207_{file}"), true),
            (Layout::Moodle, format!("{name} B._{id}_assignsubmission_file_{file}"), false),
            (Layout::Brightspace, format!("{id}-9 - {name} - Jan 5, 2030 905 PM - {file}"), false),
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
            Layout::Canvas,
            "team_1_3143_207797_a.py",
            ("3143", "team_1", false, "a.py"),
        ),
        (
            Layout::Canvas,
            "studenta_31_207_1_a.py",
            ("31", "studenta", false, "1_a.py"),
        ),
        (
            Layout::Brightspace,
            "31-900 - Student A-B - Jan 5, 2030 905 PM - a - b.c",
            ("31", "Student A-B", false, "a - b.c"),
        ),
        (
            Layout::Autolab,
            "s_a@example.org_12_handin.c",
            ("s_a@example.org", "", false, "handin.c"),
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
