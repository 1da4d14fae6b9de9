//! Folders of tests in the format of the OSTEP projects.

use super::{rows, verdicts_of_tests};
use crate::course::grades;
use crate::world::World;

const SHOUT_SH: &str =
    "[ $# = 0 ] && { echo 'shout: no file' >&2; exit 1; }\ncat \"$@\" | tr a-z A-Z";

fn add_test(world: &World, number: u32, line: &str, [out, err, code]: [&str; 3]) {
    for (extension, content) in [("run", line), ("out", out), ("err", err), ("rc", code)] {
        world.file(&format!("p/tests/{number}.{extension}"), content);
    }
}

fn shout() -> World {
    let world = World::new();
    add_test(&world, 1, "./shout tests/1.in\n", ["A\r\nB", "", "0\n"]);
    add_test(&world, 2, "./shout\r\n", ["", "shout: no file\n", "1\r\n"]);
    add_test(
        &world,
        10,
        "cat tests/1.in | ./shout - tests/10a.in",
        ["A\r\nBC\n", "", "0"],
    );
    world.files(
        "p/tests",
        &[
            ("1.in", "a\r\nb"),
            ("1.desc", "one file\n"),
            ("10a.in", "c\n"),
        ],
    );
    world
}

#[test]
fn all_three_results_must_match_byte_for_byte() {
    let world = shout();
    let ran = world.try_script(SHOUT_SH);
    assert_eq!(rows(ran.exits(0)), ["1: one file=AC", "2=AC", "10=AC"]);
    ran.never_says("warning");
    for (wrong, expected) in [
        (format!("{SHOUT_SH}; echo"), ["WA", "AC", "WA"]),
        (SHOUT_SH.replace("exit 1", "exit 2"), ["AC", "WA", "AC"]),
        (format!("echo >&2; {SHOUT_SH}"), ["WA"; 3]),
    ] {
        assert_eq!(verdicts_of_tests(&world.try_script(&wrong)), expected);
    }
    world.file("class/a/src/mine.sh", SHOUT_SH);
    assert_eq!(
        grades(&world.judge("grade p/tests class --json -")),
        ["a=3"]
    );
}

#[test]
fn a_run_sees_neither_the_answers_nor_another_test_s_input() {
    let world = shout();
    add_test(
        &world,
        3,
        "./shout tests/1.out",
        ["tests/1.out\ntests/3.in\ntests/shared.txt\n", "", "0"],
    );
    world.files("p/tests", &[("3.in", ""), ("shared.txt", "")]);
    let ran = world.try_script("ls tests/* | cat - tests/*.out");
    assert_eq!(verdicts_of_tests(&ran)[2], "AC", "{ran}");
}

#[test]
fn lines_run_before_and_after_and_another_file_can_be_checked() {
    let world = shout();
    add_test(
        &world,
        3,
        "./shout tests-out/x > tests-out/3.other",
        ["", "", "0"],
    );
    world.files(
        "p/tests",
        &[
            ("3.pre", "echo x > tests-out/x; echo noise"),
            ("3.post", "echo noise; false"),
            ("3.other", "X\n"),
        ],
    );
    world.try_script(SHOUT_SH).exits(0);
    world
        .file("p/tests/3.other", "Y\n")
        .judge("run p a.sh")
        .says("`tests-out/3.other`");
}

#[test]
fn settings_may_stand_beside_them_and_a_missing_part_is_named() {
    let world = shout();
    world.file("p/problem.toml", "languages = ['c']\n");
    world.try_script(SHOUT_SH).exits(2).says("takes only C17");
    world
        .file("p/tests/2.rc", "one")
        .judge("run p a.sh")
        .exits(2)
        .says("2.rc:1:");
    std::fs::remove_file(world.path("p/tests/1.err")).unwrap();
    world
        .judge("run p a.sh")
        .exits(2)
        .says("1.err: this file is missing");
}

#[test]
fn tests_that_a_checkout_gave_crlf_are_refused_and_fail_nobody() {
    let world = shout();
    world.file("p/tests/2.err", "shout: no file\r\n");
    let ran = world.try_script(SHOUT_SH);
    ran.exits(2).says("2.err: this test's files have CRLF");
    world.file("p/tests/2.run", "\n");
    let ran = world.try_script(SHOUT_SH);
    ran.exits(2).says("2.run:1: there is no command to run");
}

#[test]
fn a_line_may_leave_the_folder_and_name_another_test_s_input() {
    let world = shout();
    add_test(&world, 3, "cd tests; ../shout 10a.in", ["C\n", "", "0"]);
    world.try_script(SHOUT_SH).exits(0);
}
