//! Rosters, and filling in the gradebooks that Canvas and Moodle export.

use crate::course::{HALF_SH, assert_reason, grades, student, two_tests};
use crate::world::{Ran, SUM_SH, World};

fn canvas_class() -> World {
    let world = two_tests();
    world
        .file("class/astudent_11_1_a.sh", SUM_SH)
        .file("class/bstudent_12_2_a.sh", HALF_SH);
    world
        .file("class/cstudent_13_3_a.pdf", "%PDF")
        .file("class/dstudent_14_4_a.sh", SUM_SH);
    world.judge("grade sum class --json all.json").exits(1);
    world
}

fn fill(world: &World, export: impl AsRef<[u8]>, options: &str) -> (Ran, Vec<u8>) {
    world.file("export.csv", export).file("filled.csv", "");
    let ran = world.judge(&format!(
        "report all.json --gradebook export.csv --gradebook-out filled.csv {options}"
    ));
    (ran, std::fs::read(world.path("filled.csv")).unwrap())
}

#[test]
fn a_canvas_gradebook_keeps_every_other_byte() {
    let world = canvas_class();
    let sheet = |a: &str, b: &str| {
        format!(
            "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Sum (2),Final Score\n\
             \"    Points Possible\",,,,,5.00,15.00,(read only)\n\
             \"É, Student\",11,12,a,\"One \"\"x\"\"\ntwo\",4.50,{a}, 007 \n\n\
             \"B, Student\",12,11,b,=1+1,,\"{b}\",\n\
             \"C, Student\",13,,c,One,,3.00,\n\
             \"D, Student\",14,,d,One,,EX,"
        )
    };
    let savers: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace(',', ";").replace('.', ",").into(),
        |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
        |text| {
            format!("\u{feff}{}", text.replace(',', "\t"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    for save in savers {
        let (ran, filled) = fill(&world, save(&sheet("", "1.00")), "");
        ran.exits(1)
            .says("out of 15 (scaled from 100); 1 in place of a different one")
            .says("excused (EX), and left so: 14");
        assert_eq!(
            filled.escape_ascii().to_string(),
            save(&sheet("15", "7.5")).escape_ascii().to_string()
        );
    }
}

#[test]
fn a_gradebook_that_does_not_fit_says_so() {
    let world = canvas_class();
    let (ran, filled) = fill(
        &world,
        "Student,ID,Week 1 (7)\nA,11\nB,12,\n",
        "--gradebook-column 'week 1'",
    );
    assert_eq!(filled, b"Student,ID,Week 1 (7)\nA,11,100\nB,12,50\n");
    ran.says("enter these by hand: 14");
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
        let (ran, filled) = fill(&world, export, "");
        ran.exits(2).says(complaint);
        assert_eq!(filled, b"");
    }
}

#[test]
fn moodle_s_worksheet_goes_by_participant_and_its_gradebook_by_name() {
    let world = two_tests();
    for (folder, code) in [
        ("Student A_11", SUM_SH),
        ("Student A_12", HALF_SH),
        ("Student B_13", HALF_SH),
    ] {
        world.file(&format!("class/{folder}_assignsubmission_file/a.sh"), code);
    }
    world.judge("grade sum class --json all.json").exits(0);
    let english = "Identifier,\"Full name\",Grade,\"Maximum Grade\"\nParticipant 12,Student A,@,20.00\nParticipant 11,Student A,#,20.00\n";
    let german = "ID,Vollständiger Name,Bewertung\nTeilnehmer/in12,Student A,@\nTeilnehmer/in11,Student A,#\n";
    let french =
        "Identifiant,Nom complet,Note\nParticipant12,Student A,@\nParticipant11,Student A,#\n";
    // Its `ID number` has nothing to do with participants, and two students of one name cannot be told apart.
    let by_name = "First name,Last name,ID number,Assignment: Sum (Real)\nStudent,A,13,\nStudent,A,12,\nStudent,B,11,@\n";
    for (sheet, options, half, full) in [
        (english, "", "10", "20"),
        (german, "--gradebook-column Bewertung", "50", "100"),
        (french, "--gradebook-column Note", "50", "100"),
        (by_name, "", "50", ""),
    ] {
        let (ran, filled) = fill(&world, sheet.replace(['@', '#'], ""), options);
        assert_eq!(
            String::from_utf8(filled).unwrap(),
            sheet.replace('@', half).replace('#', full),
            "{ran}"
        );
    }
}

#[test]
fn a_roster_adds_those_who_sent_nothing() {
    let world = two_tests();
    world
        .file("class/sa.sh", SUM_SH)
        .file("class/visitor.sh", HALF_SH);
    for roster in [
        "sa\nsb\n",
        "id,name\nSA,Student A\nsb,Student B\nsb,Student B\n",
        "Course list\r\n\r\nName;Student ID;Username\r\nStudent A;1;sa\r\n;;\r\nStudent B;2;sb\r\n",
        "First name,Last name,Email\nStudent,A,sa@example.org\nStudent,B,sb@example.org",
    ] {
        let ran = world
            .file("roster.csv", roster)
            .judge("grade sum class --roster roster.csv --json -");
        assert_eq!(
            grades(ran.exits(1).says("is theirs alone: `visitor`")),
            ["sa=100", "sb=null", "visitor=50"]
        );
        assert_reason(&ran, "sb", "sent nothing");
        assert_eq!(
            student(&ran, "sb")["name"],
            if roster.contains(' ') {
                "Student B"
            } else {
                "sb"
            }
        );
    }
}
