//! What leaves the judge after grading: feedback for Moodle, Gradescope's file, and code for copy
//! checkers. Also the end of a course.

use super::{HALF_SH, fill_gradebook, two_tests};
use crate::course_downloads::unzipped;
use crate::world::{SUM_SH, World, as_text, items};

fn moodle_class() -> World {
    let world = two_tests();
    world.test("sum/tests/sample/1", "0 0\n", "0\n");
    let markup = "#!/bin/sh\necho '<b>;=1+1\"'\n";
    world.file("class/Student A_11_assignsubmission_file/a.sh", markup);
    world.file("class/Student B_12_assignsubmission_file/a.sh", SUM_SH);
    world
}

fn comments_in(worksheet: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(worksheet.as_bytes());
    reader
        .records()
        .map(|row| row.unwrap()[3].to_owned())
        .collect()
}

const WORKSHEET: &str = "Identifier,Full name,Grade,Feedback comments\n\
                         Participant 11,Student A,,\n\
                         Participant 12,Student B,,Well done\n";

#[test]
fn the_feedback_zip_has_the_names_that_moodle_imports() {
    let world = moodle_class();
    world.file("class/stray.sh", SUM_SH);
    let (ran, _) = fill_gradebook(&world, WORKSHEET, "--feedback f.zip");
    ran.says("not in the zip, having no participant number: `stray.sh`");
    world.judge("grade sum class --feedback f");
    let zip = unzipped(world.read_bytes("f.zip"));
    let names = [
        "Student A_11_assignsubmission_file_feedback.txt",
        "Student B_12_assignsubmission_file_feedback.txt",
    ];
    assert_eq!(Vec::from_iter(zip.keys()), names);
    assert_eq!(zip[names[0]], world.read("f/11.txt"));

    world
        .judge("grade sum f.zip --feedback f.zip")
        .exits(2)
        .says("a file that judge reads");
}

#[test]
fn comments_stay_text_and_never_replace_a_person_s() {
    let world = moodle_class();
    let (_, without_feedback) = fill_gradebook(&world, WORKSHEET, "");
    assert_eq!(comments_in(&without_feedback), ["", "Well done"]);

    let (ran, filled) = fill_gradebook(&world, WORKSHEET, "--feedback f.zip");
    ran.says("somebody has written a comment, which is left so: Student B (12)");
    let comments = comments_in(&filled);
    assert!(comments[0].contains("Grade: 0 of 100<br>"), "{filled}");
    assert!(comments[0].contains("&lt;b&gt;;&#61;1&#43;1\""), "{filled}");
    assert!(!comments[0].contains("20 30"), "{filled}");
    assert_eq!(comments[1], "Well done");

    world.file("class/Student A_11_assignsubmission_file/a.sh", SUM_SH);
    let (_, again) = fill_gradebook(&world, &filled, "--comment-column 'feedback comments'");
    assert!(
        comments_in(&again)[0].contains("Grade: 100 of 100"),
        "{again}"
    );
}

#[test]
fn gradescope_can_hold_back_the_score_and_the_hidden_tests() {
    let world = moodle_class();
    world.file("a.sh", HALF_SH);
    let assignment =
        "[assignments.a]\nproblems = [{ problem = \"sum\" }]\nvisibility = \"after_due_date\"\n";
    world.file("judge.toml", assignment);
    for (option, when) in [
        ("", "after_due_date"),
        ("--visibility after_published", "after_published"),
    ] {
        let results = world
            .judge(&format!("grade a a.sh --student s --gradescope - {option}"))
            .json();
        assert_eq!(results["visibility"], when);
        let entries = items(&results["tests"]);
        assert_eq!(entries.len(), 4);
        for entry in entries {
            let is_sample = as_text(&entry["name"]).contains("sample");
            assert_eq!(
                entry["visibility"],
                if is_sample { "visible" } else { when }
            );
        }
    }
}

#[test]
fn the_judged_code_is_written_for_copy_checkers() {
    let world = moodle_class();
    world.file(
        "class/Student B_12_assignsubmission_file/report.pdf",
        "%PDF",
    );
    world.judge("grade sum class --sources code").exits(0);
    assert_eq!(world.read("code/12/a.sh"), SUM_SH);
    let index = "filename,full_name,id\n11/a.sh,Student A,11\n12/a.sh,Student B,12\n";
    assert_eq!(world.read("code/info.csv"), index);

    world.file("code/11/remarks.txt", "mine");
    world
        .judge("grade sum class --sources code --only 12 --resume")
        .exits(0);
    assert_eq!(
        world.entries("code/11"),
        [world.path("code/11/remarks.txt")]
    );
    assert_eq!(world.read("code/12/a.sh"), SUM_SH);

    world
        .judge("grade sum class --sources sum")
        .exits(2)
        .says("did not write");
    world
        .judge("grade sum class --sources class/code")
        .exits(2)
        .says("lies in the class");
    assert_eq!(world.entries("class").len(), 2);
}

#[test]
fn a_finished_course_s_journals_are_deleted() {
    let world = moodle_class();
    world.file(
        "judge.toml",
        "[assignments.a]\nproblems = [{ problem = \"sum\" }]\n",
    );
    for assignment in ["a", "sum"] {
        world
            .judge_with_own_cache(&format!("grade {assignment} class"))
            .exits(0);
    }
    world
        .judge_with_own_cache("clean")
        .exits(0)
        .says("Deleted 1 journal of a.");
    world
        .judge_with_own_cache("grade a class --resume")
        .says("0 results kept");
    world
        .judge_with_own_cache("grade sum class --resume")
        .says("2 results kept");
    world
        .judge_with_own_cache("clean --all")
        .exits(0)
        .says("Deleted 2 journals.");
    assert!(world.entries("cache/judge/journals").is_empty());
}
