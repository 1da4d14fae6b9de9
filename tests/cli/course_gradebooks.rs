//! Rosters, and filling in the gradebooks that Canvas and Moodle export.

use crate::course::{HALF_SH, assert_reason, grades, student, two_tests};
use crate::world::{Ran, SUM_SH, World, utf16};

/// Graded into `all.json`: 11 and 14 earn 100, 12 earns 50, and 13 has no grade.
fn canvas_class() -> World {
    let world = two_tests();
    world.file("class/astudent_11_1_a.sh", SUM_SH);
    world.file("class/bstudent_12_2_a.sh", HALF_SH);
    world.file("class/cstudent_13_3_a.pdf", "%PDF");
    world.file("class/dstudent_14_4_a.sh", SUM_SH);
    world.judge("grade sum class --json all.json").exits(1);
    world
}

/// Fills in a gradebook from `all.json`. The result is `filled.csv`, which starts empty.
fn fill(world: &World, export: impl AsRef<[u8]>, options: &str) -> Ran {
    world.file("export.csv", export);
    world.file("filled.csv", "");
    let files = "--gradebook export.csv --gradebook-out filled.csv";
    world.judge(&format!("report all.json {files} {options}"))
}

fn canvas_sheet(grade_of_11: &str, grade_of_12: &str) -> String {
    format!(
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Sum (2),Final Score\n\
         \"    Points Possible\",,,,,5.00,15.00,(read only)\n\
         \"É, Student\",11,12,a,\"One \"\"x\"\"\ntwo\",4.50,{grade_of_11}, 007 \n\n\
         \"B, Student\",12,11,b,=1+1,,\"{grade_of_12}\",\n\
         \"C, Student\",13,,c,One,,3.00,\n\
         \"D, Student\",14,,d,One,,EX,"
    )
}

/// A way in which a spreadsheet program saves a CSV file.
#[derive(Clone, Copy)]
enum Dialect {
    Plain,
    MarkAndCrlf,
    DecimalCommas,
    Windows1252,
    TabsInUtf16,
}

impl Dialect {
    const ALL: [Self; 5] = [
        Self::Plain,
        Self::MarkAndCrlf,
        Self::DecimalCommas,
        Self::Windows1252,
        Self::TabsInUtf16,
    ];

    fn save(self, text: &str) -> Vec<u8> {
        match self {
            Self::Plain => text.into(),
            Self::MarkAndCrlf => format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
            Self::DecimalCommas => text.replace(',', ";").replace('.', ",").into(),
            Self::Windows1252 => encoding_rs::WINDOWS_1252.encode(text).0.into(),
            Self::TabsInUtf16 => utf16(&text.replace(',', "\t")),
        }
    }
}

#[test]
fn a_canvas_gradebook_keeps_every_other_byte() {
    let world = canvas_class();
    for dialect in Dialect::ALL {
        fill(&world, dialect.save(&canvas_sheet("", "1.00")), "")
            .exits(1)
            .says("out of 15 (scaled from 100); 1 in place of a different one")
            .says("excused (EX), and left so: dstudent (14)");
        let filled = world.read_bytes("filled.csv");
        let expected = dialect.save(&canvas_sheet("15", "7.5"));
        assert_eq!(
            filled.escape_ascii().to_string(),
            expected.escape_ascii().to_string()
        );
    }
}

#[test]
fn a_gradebook_that_does_not_fit_says_so() {
    let world = canvas_class();
    let without_14 = "Student,ID,Week 1 (7)\nA,11\nB,12,\n";
    fill(&world, without_14, "--gradebook-column 'week 1'")
        .says("enter these by hand: dstudent (14)");
    assert_eq!(
        world.read("filled.csv"),
        "Student,ID,Week 1 (7)\nA,11,100\nB,12,50\n"
    );

    for (export, complaint) in [
        (
            "Student,ID,Week 1\nA,11,\n",
            "export.csv:1: no column is named `sum`",
        ),
        ("Student,ID,Sum (1),Sum (2)\nA,11,,\n", "several columns"),
        ("Student,ID,Sum\nA,91,\n", "no row is about any student"),
        (
            "Student,ID,Sum\nA,11,\nB,11,\n",
            "export.csv:3: the id `11` is on line 2 too",
        ),
        (
            "Student,ID,Sum\n\"A,11,\nB,12,\n",
            "export.csv:2: a quote is never closed",
        ),
        (
            "Student,ID,Sum\nPoints Possible,,\"1,000\"\nA,11,\n",
            "export.csv:2: cannot read the maximum grade",
        ),
        ("PK\x03\x04\0\0", "not a CSV file"),
        ("\n", "has no rows"),
    ] {
        fill(&world, export, "").exits(2).says(complaint);
        assert_eq!(world.read("filled.csv"), "");
    }
}

// In these sheets, a number in brackets is a cell that starts empty and should get that grade.

const ENGLISH_WORKSHEET: &str = r#"Identifier,"Full name",Grade,"Maximum Grade"
Participant 12,Student A,[10],20.00
Participant 11,Student A,[20],20.00
"#;

const GERMAN_WORKSHEET: &str = "\
ID,Vollständiger Name,Bewertung
Teilnehmer/in12,Student A,[50]
Teilnehmer/in11,Student A,[100]
";

const FRENCH_WORKSHEET: &str = "\
Identifiant,Nom complet,Note
Participant12,Student A,[50]
Participant11,Student A,[100]
";

/// Its `ID number` is no participant number, and two students of one name cannot be told apart.
const GRADEBOOK_BY_NAME: &str = "\
First name,Last name,ID number,Assignment: Sum (Real)
Student,A,13,
Student,A,12,
Student,B,11,[50]
";

#[test]
fn moodle_s_worksheet_goes_by_participant_and_its_gradebook_by_name() {
    let world = two_tests();
    world.file("class/Student A_11_assignsubmission_file/a.sh", SUM_SH);
    world.file("class/Student A_12_assignsubmission_file/a.sh", HALF_SH);
    world.file("class/Student B_13_assignsubmission_file/a.sh", HALF_SH);
    world.judge("grade sum class --json all.json").exits(0);

    let grade_cell = regex_lite::Regex::new(r"\[\d+\]").unwrap();
    for (sheet, options) in [
        (ENGLISH_WORKSHEET, ""),
        (GERMAN_WORKSHEET, "--gradebook-column Bewertung"),
        (FRENCH_WORKSHEET, "--gradebook-column Note"),
        (GRADEBOOK_BY_NAME, ""),
    ] {
        let export = grade_cell.replace_all(sheet, "").into_owned();
        let ran = fill(&world, export, options);
        let expected = sheet.replace(['[', ']'], "");
        assert_eq!(world.read("filled.csv"), expected, "{ran}");
    }
}

#[test]
fn a_roster_adds_those_who_sent_nothing() {
    let world = two_tests();
    world.file("class/sa.sh", SUM_SH);
    world.file("class/visitor.sh", HALF_SH);
    for (roster, name_of_absentee) in [
        ("sa\nsb\n", "sb"),
        (
            "id,name\nSA,Student A\nsb,Student B\nsb,Student B\n",
            "Student B",
        ),
        (
            "Course list\r\n\r\nName;Student ID;Username\r\nStudent A;1;sa\r\n;;\r\nStudent B;2;sb\r\n",
            "Student B",
        ),
        (
            "First name,Last name,Email\nStudent,A,sa@example.org\nStudent,B,sb@example.org",
            "Student B",
        ),
    ] {
        world.file("roster.csv", roster);
        let ran = world.judge("grade sum class --roster roster.csv --json -");
        ran.exits(1).says("fits just this student: `visitor`");
        assert_eq!(grades(&ran), ["sa=100", "sb=null", "visitor=50"]);
        assert_reason(&ran, "sb", "sent nothing");
        assert_eq!(student(&ran, "sb")["name"], name_of_absentee);
    }
}
