//! Lateness, extensions, extra points and overrides.

use serde_json::json;

use super::{HALF_SH, grades, student, two_tests};
use crate::world::{SUM_SH, World, items};

const LATE: &str = r#"late = { per_day = "10%", grace = "15m", at_most = "50%" }"#;

fn set_deadline(world: &World, due: &str, late: &str) {
    let problems = "problems = [{ problem = \"sum\", weight = 20 }]";
    world.file(
        "judge.toml",
        format!("[assignments.a]\n{problems}\n{due}\n{late}\n"),
    );
}

fn with_deadline() -> World {
    let world = two_tests();
    set_deadline(&world, "due = 2030-01-15T23:59:00+01:00", LATE);
    world
}

/// `sa` is within the grace, `sb` two days late, and `sc` a month.
fn blackboard_class() -> World {
    let world = with_deadline();
    world.file("class/a_sa_attempt_2030-01-16-00-10-00_a.sh", SUM_SH);
    world.file("class/a_sb_attempt_2030-01-17-09-00-00_a.sh", SUM_SH);
    world.file("class/a_sc_attempt_2030-02-17-09-00-00_a.sh", SUM_SH);
    world
}

#[test]
fn every_report_shows_the_grade_before_and_after_and_why() {
    let world = blackboard_class();
    world.file("adjust.csv", "id,points,note\nsb,1.5,tidy code\n");
    let reports = "--csv r.csv --markdown r.md --junit r.xml --html r.html --feedback f";
    let ran = world.judge(&format!(
        "grade a class --adjust adjust.csv {reports} --json -"
    ));
    assert_eq!(grades(ran.exits(0)), ["sa=20", "sb=17.5", "sc=10"]);
    assert_eq!(student(&ran, "sa")["late"], false);
    assert_eq!(student(&ran, "sb")["change"]["before"], 20.0);

    let why = "20 from the tests; sent 2030-01-17 09:00, 2 days late, which costs 4; 1.5 added; tidy code";
    ran.says(why);
    for report in ["r.csv", "r.md", "r.xml", "r.html", "f/sb.txt"] {
        let text = world.read(report);
        assert!(
            text.contains(why) && text.contains("17.5"),
            "{report}: {text}"
        );
    }
    assert!(!world.read("f/sa.txt").contains("tidy"));
}

#[test]
fn saved_results_are_adjusted_again_from_the_grade_of_the_tests() {
    let world = blackboard_class();
    world.judge("grade a class --json 1.json").exits(0);
    world.file(
        "adjust.csv",
        "\u{feff}ID;Extension;Grade\r\nSB;2d;\r\nsc;;12,5\r\n",
    );
    world
        .judge("report 1.json --adjust adjust.csv --json 2.json")
        .exits(0);
    for again in ["2.json", "2.json --adjust adjust.csv"] {
        let ran = world.judge(&format!("report {again} --json -"));
        assert_eq!(grades(&ran), ["sa=20", "sb=20", "sc=12.5"]);
        assert_eq!(student(&ran, "sb")["late"], false);
    }

    world.file("adjust.csv", "id,extension\nsc,2030-02-16\n");
    let ran = world.judge("report 2.json --adjust adjust.csv --json -");
    assert_eq!(grades(&ran), ["sa=20", "sb=16", "sc=18"]);

    set_deadline(&world, "due = 2030-01-16", "late = { per_day = 3 }");
    let ran = world.judge("report 1.json --json -");
    ran.says("has changed since these results were saved");
    assert_eq!(grades(&ran), ["sa=20", "sb=17", "sc=0"]);
}

#[test]
fn work_that_is_marked_late_with_no_time_is_listed_and_not_penalised() {
    let world = with_deadline();
    world.file("class/astudent_LATE_101_900_a.sh", SUM_SH);
    world.file("class/bstudent_102_901_a.sh", HALF_SH);
    let ran = world.judge("grade a class --json -");
    ran.says("marked late with no time, so not penalised: astudent (101)");
    assert_eq!(grades(&ran), ["101=20", "102=10"]);

    world.file("adjust.csv", "id,submitted\n101,2030-01-16T23:30:00Z\n");
    let ran = world.judge("grade a class --adjust adjust.csv --json -");
    assert_eq!(grades(ran.never_says("marked late")), ["101=16", "102=10"]);
}

#[test]
fn moodle_s_worksheet_gives_times_and_its_own_extensions() {
    let world = with_deadline();
    world.file("class/Student A_1_assignsubmission_file/a.sh", SUM_SH);
    world.file("class/Student B_2_assignsubmission_file/a.sh", SUM_SH);
    let sent = "\"Thursday, 17 January 2030, 9:05 AM\"";
    let extension = "Extension granted until: Friday, 18 January 2030, 12:00 PM";
    let worksheet = format!(
        "Identifier,Full name,Status,Grade,Last modified (submission)\n\
         Participant 1,Student A,Submitted for grading - 1 day 9 hours late,,{sent}\n\
         Participant 2,Student B,\"Submitted for grading - {extension}\",,{sent}\n"
    );
    world.file("sheet.csv", &worksheet);
    let ran = world.judge("grade a class --roster sheet.csv --json -");
    assert_eq!(grades(&ran), ["1=16", "2=20"]);

    world
        .judge("grade a class")
        .says("taken as on time, since no time of submission is known");
    world.file("sheet.csv", worksheet.replace(sent, "01/02/2030 09:05"));
    world
        .judge("grade a class --roster sheet.csv")
        .exits(2)
        .says("sheet.csv:2: `01/02/2030 09:05`");
}

#[test]
fn gradescope_s_metadata_gives_the_time_and_the_entries_add_up() {
    let world = with_deadline();
    world.file("a.sh", SUM_SH);
    let usual = "2030-01-15T14:59:00.000000-08:00";
    for (own_due_date, score) in [(usual, 18.0), ("2030-01-17T14:59:00.000000-08:00", 20.0)] {
        let metadata = json!({
            "created_at": "2030-01-15T15:30:00.365935-08:00",
            "assignment": {"due_date": usual},
            "users": [{"assignment": {"due_date": own_due_date}}],
        });
        world.file("metadata.json", metadata.to_string());
        let grade = "grade a a.sh --student s --gradescope-metadata metadata.json --gradescope -";
        let results = world.judge(grade).exits(0).json();
        let entries = items(&results["tests"]).iter();
        let total: f64 = entries.filter_map(|entry| entry["score"].as_f64()).sum();
        assert_eq!((results["score"].as_f64(), total), (Some(score), score));
    }
}

#[test]
fn a_grade_from_the_staff_settles_a_student_who_had_none() {
    let world = two_tests();
    world.file("class/sa.pdf", "%PDF");
    world.file("adjust.csv", "id,points\nsa,5\n");
    world
        .judge("grade sum class --adjust adjust.csv")
        .exits(1)
        .says("no grade to add points to: sa");
    world.file("adjust.csv", "id,grade\nsa,70\n");
    let ran = world.judge("grade sum class --adjust adjust.csv --json -");
    assert_eq!(grades(ran.exits(0)), ["sa=70"]);
}

#[test]
fn a_shard_takes_the_adjustments_of_the_whole_class() {
    let world = blackboard_class();
    world.file("adjust.csv", "id,grade\nsa,1\nsb,2\nsc,3\n");
    for shard in 1..=3 {
        let options = format!("--adjust adjust.csv --shard {shard}/3 --json {shard}.json");
        world.judge(&format!("grade a class {options}")).exits(0);
    }
    let ran = world.judge("report 1.json 2.json 3.json --json -");
    assert_eq!(
        grades(ran.never_says("same adjustments")),
        ["sa=1", "sb=2", "sc=3"]
    );

    world.judge("grade a class --shard 2/3 --json 2.json");
    world
        .judge("report 1.json 2.json 3.json")
        .says("were not graded with the same adjustments");
}

#[test]
fn a_likely_slip_in_the_adjustments_is_warned_of() {
    let world = blackboard_class();
    world.file(
        "adjust.csv",
        "Week 1\nid,extension,grade,approved by\nsa,2030-01-10,,X\nsb,,85,X\n",
    );
    let ran = world.judge("grade a class --adjust adjust.csv");
    ran.exits(0)
        .says("adjust.csv:2: the column `approved by` has no effect");
    ran.says("the extension ends before the due date: `sa`");
    ran.says("above the maximum of 20: `sb`");
}

#[test]
fn a_slip_in_the_adjustments_is_named_before_anybody_is_judged() {
    let world = blackboard_class();
    for (text, complaint) in [
        (
            "id,points\nsa,1\nsx,2\n",
            "adjust.csv:3: nobody in the class has the id or name `sx`",
        ),
        (
            "id,points\nsa,1\nSA,2\n",
            "adjust.csv:3: the id `SA` is on line 2 too",
        ),
        (
            "id,extention\nsa,1d\n",
            "adjust.csv:1: unknown column `extention`",
        ),
        ("sa,1d\n", "adjust.csv:1: no column is headed `id`"),
        (
            "id,extension\nsa,2\n",
            "adjust.csv:2: cannot read the extension `2`",
        ),
        (
            "id,submitted\nsa,2030-01-16\n",
            "adjust.csv:2: `2030-01-16` has no time of day",
        ),
        (
            "id,points\nsa,10%\n",
            "adjust.csv:2: `10%` is not a number of points",
        ),
        (
            "id,points\nsa,1,5\n",
            "adjust.csv:2: `5` stands under no heading",
        ),
        (
            "id,grade\nsa,-1\n",
            "adjust.csv:2: a grade cannot be negative",
        ),
        ("id,grade\n,1\n", "adjust.csv:2: the id is blank"),
    ] {
        world.file("adjust.csv", text);
        world
            .judge("grade a class --adjust adjust.csv")
            .exits(2)
            .says(complaint)
            .never_says("graded");
    }
}

#[test]
fn a_slip_in_the_deadline_is_named_with_its_line() {
    let world = blackboard_class();
    for (due, late, complaint) in [
        ("", LATE, "judge.toml:4: `late` needs a due date"),
        (
            "due = \"15/01/2030\"",
            "",
            "judge.toml:3: `15/01/2030` is not a time",
        ),
        (
            "due = 2030-01-15",
            "late = { per_day = \"150%\" }",
            "judge.toml:4: `150%` is neither",
        ),
        (
            "due = 2030-01-15",
            "late = { per_day = 1, grace = 15 }",
            "judge.toml:4: `15` is not a length",
        ),
    ] {
        set_deadline(&world, due, late);
        world.judge("grade a class").exits(2).says(complaint);
    }
}
