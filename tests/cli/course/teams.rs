//! A team's grade reaches each of its members, and nobody else.

use super::{HALF_SH, fill_gradebook, grades, student, two_tests};
use crate::course_downloads::unzipped;
use crate::world::{SUM_SH, World};

/// Each team's number is also that of a participant in the other.
fn moodle_teams() -> World {
    let world = two_tests();
    world.file("class/Team Red_2_assignsubmission_file/a.sh", SUM_SH);
    world.file("class/Team Blue_1_assignsubmission_file/a.sh", HALF_SH);
    world
}

fn worksheet(red: &str, blue: &str) -> String {
    format!(
        "Identifier,Full name,Group,Grade\n\
         Participant 1,Student A,Team Red,{red}\n\
         Participant 2,Student B,Team Blue,{blue}\n\
         Participant 3,Student C,Team Red,{red}\n\
         Participant 4,Student D,Team Green,\n"
    )
}

#[test]
fn moodle_s_worksheet_says_who_is_in_a_team() {
    let world = moodle_teams();
    let (ran, filled) = fill_gradebook(&world, &worksheet("", ""), "--feedback f.zip --json -");
    assert_eq!(filled, worksheet("100", "50"));
    assert_eq!(grades(ran.exits(0)), ["1=100", "2=50", "3=100"]);
    assert_eq!(student(&ran, "3")["team"], "Team Red");
    assert!(ran.json()["course"]["identical"].is_null());
    let feedback = unzipped(world.read_bytes("f.zip"));
    let of_second = &feedback["Student B_2_assignsubmission_file_feedback.txt"];
    assert!(
        of_second.contains("Team: Team Blue\nGrade: 50"),
        "{of_second}"
    );

    let ran = world.judge("grade sum class --roster export.csv --json -");
    assert_eq!(grades(ran.exits(1)), ["1=100", "2=50", "3=100", "4=null"]);
    let ran = world.judge("grade sum class --roster export.csv --only 3 --json -");
    assert_eq!(grades(&ran), ["1=100", "3=100"]);
}

#[test]
fn saved_results_and_shards_of_teams_reach_the_same_rows() {
    let world = moodle_teams();
    world.file("export.csv", worksheet("", ""));
    for roster in ["", "--roster export.csv"] {
        for shard in 1..=2 {
            world.judge(&format!(
                "grade sum class {roster} --shard {shard}/2 --json {shard}.json"
            ));
        }
        for stdout in ["-", "/dev/stdout"] {
            let ran = world.judge(&format!(
                "report 1.json 2.json --gradebook export.csv --gradebook-out {stdout}"
            ));
            assert_eq!(ran.stdout, worksheet("100", "50"), "{ran}");
        }
    }
}

#[test]
fn without_the_members_no_participant_gets_a_team_s_grade_or_feedback() {
    let world = moodle_teams();
    let no_groups =
        "Identifier,Full name,Grade\nParticipant 1,Student A,\nParticipant 2,Student B,\n";
    let (ran, filled) = fill_gradebook(&world, no_groups, "--feedback f.zip");
    ran.exits(2).says("if these are teams");
    assert_eq!(filled, "");
    assert!(unzipped(world.read_bytes("f.zip")).is_empty());

    let renamed = worksheet("", "").replace("Blue", "Navy");
    let (ran, filled) = fill_gradebook(&world, &renamed, "");
    ran.says("enter these by hand: Team Blue (Team Blue_1)");
    assert_eq!(filled, worksheet("100", "").replace("Blue", "Navy"));

    world
        .judge("grade sum class --feedback f.zip")
        .says("would reach the wrong students");
}

#[test]
fn an_adjustment_may_name_a_team_or_one_member() {
    let world = moodle_teams();
    world.file("adjust.csv", "id,points\n3,-20\nteam red,-5\n");
    let (ran, _) = fill_gradebook(&world, &worksheet("", ""), "--adjust adjust.csv --json -");
    assert_eq!(grades(&ran), ["1=95", "2=50", "3=80"]);
}

#[test]
fn canvas_s_group_set_says_who_is_in_a_team() {
    let world = two_tests();
    world.file("class/team_1_3143_207797_a.sh", SUM_SH);
    world.file("class/team2_3146_207798_a.sh", HALF_SH);
    world.file(
        "groups.csv",
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n\
         \"A, Student\",3143,1,sa,One,team_1,55,\n\
         \"B, Student\",3144,2,sb,One,Team 2,56,\n\
         \"C, Student\",3145,3,sc,One,team_1,55,\n\
         \"D, Student\",3146,4,sd,One,Team 2,56,\n",
    );
    let gradebook = |[a, b, c, d]: [&str; 4]| {
        format!(
            "Student,ID,Sum\n\"A, Student\",3143,{a}\n\"B, Student\",3144,{b}\n\
             \"C, Student\",3145,{c}\n\"D, Student\",3146,{d}\n"
        )
    };
    let (ran, filled) = fill_gradebook(&world, &gradebook([""; 4]), "--roster groups.csv");
    ran.exits(0).never_says("warning");
    assert_eq!(filled, gradebook(["100", "50", "100", "50"]));

    let (ran, filled) = fill_gradebook(&world, &gradebook([""; 4]), "");
    ran.says("give --roster the CSV of the group set");
    assert_eq!(filled, gradebook(["100", "", "", "50"]));
}

#[test]
fn a_lab_group_is_not_taken_for_a_team() {
    let world = two_tests();
    world.file("class/1.sh", HALF_SH);
    world.file("class/2.sh", SUM_SH);
    let sheet = "id,Group,Grade\n1,1,{1}\n2,1,{2}\n3,2,{3}\n";
    let with = |[a, b, c]: [&str; 3]| sheet.replace("{1}", a).replace("{2}", b).replace("{3}", c);
    let (ran, _) = fill_gradebook(&world, &with([""; 3]), "");
    ran.exits(2)
        .says("export.csv: `1` could be a student or a group");

    world.file("class/3.sh", HALF_SH);
    let (_, filled) = fill_gradebook(&world, &with([""; 3]), "");
    assert_eq!(filled, with(["50", "100", "50"]));
}

#[test]
fn a_member_who_has_also_sent_work_alone_is_left_to_the_teacher() {
    let world = two_tests();
    world.file("class/red.sh", HALF_SH);
    world.file("class/sb.sh", SUM_SH);
    let (ran, _) = fill_gradebook(&world, "id,team,Grade\nsa,red,\nsb,red,\n", "");
    ran.exits(2)
        .says("`sb` has sent work alone, and so has their team");
}

#[test]
fn a_number_that_is_a_team_s_and_a_participant_s_is_pointed_out() {
    let world = moodle_teams();
    world.file("adjust.csv", "id,grade\n2,3\n");
    let (ran, _) = fill_gradebook(&world, &worksheet("", ""), "--adjust adjust.csv");
    ran.says(
        "`2` is the number of the team `Team Red` too, and its adjustment goes to the participant",
    );
    world.judge("grade sum class --adjust adjust.csv --json saved.json");
    let ran = world.judge("report saved.json --gradebook export.csv --gradebook-out -");
    ran.says("its adjustment goes to the team");
}

#[test]
fn a_team_whose_number_is_one_of_its_members_is_still_a_team() {
    let world = two_tests();
    world.file("class/Team Red_1_assignsubmission_file/a.sh", SUM_SH);
    let anonymous =
        "Identifier,Group,Grade\nParticipant 1,Team Red,{}\nParticipant 3,Team Red,{}\n";
    for sheet in [&worksheet("{}", ""), anonymous] {
        let (ran, filled) = fill_gradebook(&world, &sheet.replace("{}", ""), "");
        assert_eq!(filled, sheet.replace("{}", "100"), "{ran}");
    }
}
