//! Every name in a download and every row of a sheet is accounted for.

use super::{HALF_SH, WRONG_SH, assert_reason, fill_gradebook, grades, student, two_tests};
use crate::world::{SUM_SH, World};

fn class_of(files: &[(&str, &str)]) -> World {
    let world = two_tests();
    for (name, content) in files {
        world.file(&format!("class/{name}"), content);
    }
    world
}

#[test]
fn names_that_only_look_like_canvas_s_get_a_row_each() {
    let world = class_of(&[
        ("lab_1_1001_sum.sh", SUM_SH),
        ("lab_1_1002_sum.sh", HALF_SH),
    ]);
    let ran = world.judge("grade sum class --json -");
    assert_eq!(grades(&ran), ["lab_1_1001_sum=100", "lab_1_1002_sum=50"]);
    let (ran, filled) = fill_gradebook(&world, "id,sum\n1001,\n1002,\n", "");
    ran.says("was looked for as `100");
    assert_eq!(filled, "id,sum\n1001,100\n1002,50\n");

    let world = class_of(&[("lab_1_1001_a.sh", SUM_SH), ("lab_1_1002_b.sh", HALF_SH)]);
    world
        .judge("grade sum class")
        .says("all 2 files were read as those of one student");
}

#[test]
fn blackboard_s_title_is_told_from_a_user_name() {
    const TIME: &str = "attempt_2030-01-02-03-04-05";
    let class_titled = |title: &str| {
        let first = format!("{title}_cs_a_{TIME}_a.sh");
        let second = format!("{title}_cs_b_{TIME}_a.sh");
        class_of(&[(&first, SUM_SH), (&second, HALF_SH)])
    };
    let by_name = class_titled("Sum").judge("grade sum class --json -");
    assert_eq!(
        grades(by_name.never_says("warning")),
        ["cs_a=100", "cs_b=50"]
    );

    let world = class_titled("First_steps");
    let (guessed, filled) = fill_gradebook(&world, "Username,sum\ncs_a,\ncs_b,\n", "");
    guessed.says("no receipt tells where the title ends");
    assert_eq!(filled, "Username,sum\ncs_a,100\ncs_b,50\n");

    world.file(
        &format!("class/First_steps_cs_a_{TIME}.txt"),
        "Name: Student A (cs_a)\r\n",
    );
    let by_receipt = world.judge("grade sum class --json -");
    assert_eq!(
        grades(by_receipt.never_says("warning")),
        ["cs_a=100", "cs_b=50"]
    );
}

#[test]
fn each_platform_s_maximum_is_read() {
    let world = class_of(&[("sa.sh", HALF_SH)]);
    for (export, cell) in [
        ("Username,Sum [Total Pts: 10 Score] |123\nsa,{}\n", "5"),
        (
            "Username,Sum Points Grade <Numeric MaxPoints:25>\n#sa,{}\n",
            "12.5",
        ),
        (
            "Username,Sum（４５６７）\nPoints Possible,\"1,000.00\"\nsa,{}\n",
            "500",
        ),
        ("Username;Sum\nPoints Possible;1.001,00\nsa;{}\n", "500,5"),
    ] {
        let (ran, filled) = fill_gradebook(&world, &export.replace("{}", ""), "");
        assert_eq!(filled, export.replace("{}", cell), "{ran}");
    }
}

#[test]
fn a_classroom_s_folders_and_roster_give_one_row_each() {
    let world = class_of(&[("sum-sa/sum.sh", SUM_SH), ("sum-sb/sum.sh", HALF_SH)]);
    let roster = "identifier,github_username,github_id,name\nA,sa,11,\nB,sb,12,\nStudent C,,,\n";
    world.file("roster.csv", roster);
    let ran = world.judge("grade sum class --roster roster.csv --json -");
    assert_eq!(grades(&ran), ["sa=100", "sb=50", "Student C=null"]);
    assert_reason(&ran, "Student C", "sent nothing");
}

#[test]
fn autolab_s_latest_version_counts() {
    let world = class_of(&[
        ("sa@example.org_9_handin.sh", WRONG_SH),
        ("sa@example.org_10_handin.sh", SUM_SH),
        ("sb@example.org_1_handin.sh", HALF_SH),
    ]);
    let ran = world.judge("grade sum class --json -");
    assert_eq!(grades(&ran), ["sa@example.org=100", "sb@example.org=50"]);
}

#[test]
fn brightspace_s_latest_copy_counts_and_goes_by_name() {
    let world = class_of(&[
        ("31-900 - Student A - Jan 9, 2030 1105 AM - a.sh", WRONG_SH),
        ("31-900 - Student A - Jan 10, 2030 905 PM - a.sh", SUM_SH),
        ("32-900 - Student B - Jan 9, 2030 100 PM/a.sh", HALF_SH),
        ("index.html", "<table>"),
    ]);
    let ran = world.judge("grade sum class --json -");
    assert_eq!(grades(ran.exits(0)), ["31=100", "32=50"]);
    assert_eq!(student(&ran, "31")["submitted"], "2030-01-10T21:05:00");

    // Its ids in an export are other numbers than those in a download.
    let export = "OrgDefinedId,Last Name,First Name,Sum\n#32,A,Student,{A}\n#31,B,Student,{B}\n";
    let (_, filled) = fill_gradebook(&world, &export.replace("{A}", "").replace("{B}", ""), "");
    assert_eq!(filled, export.replace("{A}", "100").replace("{B}", "50"));
}

#[test]
fn lost_zeros_match_only_where_no_other_id_is_that_number() {
    let world = class_of(&[
        ("00123.sh", SUM_SH),
        ("07.sh", HALF_SH),
        ("007.sh", WRONG_SH),
    ]);
    let (ran, filled) = fill_gradebook(&world, "id,sum\n123,\n7,\n", "");
    assert_eq!(filled, "id,sum\n123,100\n7,\n");
    ran.says("enter these by hand: 007; 07");
}

#[test]
fn names_compare_as_a_person_reads_them() {
    let world = class_of(&[
        ("Student E\u{301}_11_assignsubmission_file/a.sh", SUM_SH),
        ("Student B_12_assignsubmission_file/a.sh", HALF_SH),
    ]);
    let (_, filled) = fill_gradebook(&world, "Name,Sum\n\"É, Student\",\n\"b, STUDENT\",\n", "");
    assert_eq!(filled, "Name,Sum\n\"É, Student\",100\n\"b, STUDENT\",50\n");
}

#[test]
fn canvas_s_test_student_is_passed_over_and_a_repeated_row_is_named() {
    let world = class_of(&[("astudent_101_900_a.sh", SUM_SH)]);
    let export =
        "Student,ID,Sum\n\"A, Student\",101,{}\n\"A, Student\",101,{}\n\"Student, Test\",9,\n";
    let (ran, filled) = fill_gradebook(&world, &export.replace("{}", ""), "--roster export.csv");
    ran.exits(0)
        .says("has the same row more than once for `101`");
    assert_eq!(filled, export.replace("{}", "100"));
}

#[test]
fn a_regrade_names_what_it_replaces_and_leaves_a_locked_row() {
    let world = class_of(&[
        ("Student A_11_assignsubmission_file/a.sh", SUM_SH),
        ("Student B_12_assignsubmission_file/a.sh", SUM_SH),
        ("Student C_13_assignsubmission_file/a.sh", SUM_SH),
    ]);
    let sheet = |[first, second]: [&str; 2]| {
        format!(
            "Identifier,Full name,Grade,Grade can be changed\n\
             Participant 11,Student A,{first},Yes\n\
             Participant 12,Student B,{second},Yes\n\
             Participant 13,Student C,3,No\n"
        )
    };
    let (ran, filled) = fill_gradebook(&world, &sheet(["80.00", ""]), "");
    ran.says("Student A (11) 80.00 → 100");
    ran.says("cannot be changed, and is left so: Student C (13)");
    assert_eq!(filled, sheet(["100", "100"]));

    let (ran, filled) = fill_gradebook(&world, &sheet(["80.00", ""]), "--keep-entered");
    ran.says("(entered → judged): Student A (11) 80.00 → 100");
    assert_eq!(filled, sheet(["80.00", "100"]));
}

#[test]
fn only_picks_one_student_by_id_or_by_name() {
    let world = class_of(&[
        ("Student A_11_assignsubmission_file/a.sh", SUM_SH),
        ("Student B_12_assignsubmission_file/a.sh", HALF_SH),
    ]);
    for who in ["12", "'student b'"] {
        let ran = world.judge(&format!("grade sum class --only {who} --json -"));
        assert_eq!(grades(ran.exits(0)), ["12=50"]);
    }
    let ran = world.judge("grade sum class --only 13");
    ran.exits(2).says("--only").says("the ids are `11`, `12`");
}
