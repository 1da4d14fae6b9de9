//! `judge gen` writes the tests that the problem has, whole and only once.

use crate::world::{SUM_SH, World, column};

const PRINTS_WHAT_IT_IS_GIVEN: &str = "printf '%s|' \"$@\"; cat given/2.in\n";

#[test]
fn arguments_and_files_are_kept() {
    let world = World::new();
    let settings = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n";
    world.file("k/problem.yaml", settings);
    world.test("k/data/secret/1", "", "two words||#it's|file\n");
    world.file(
        "k/data/secret/1.yaml",
        "args: ['two words', '', \"#it's\"]\n",
    );
    world.file("k/data/secret/1.files/given/2.in", "file\n");
    world.file("p.sh", PRINTS_WHAT_IT_IS_GIVEN);
    world.judge("gen k --out made").exits(0);
    for arguments in ["k p.sh", "made p.sh", "k p.sh --tests made"] {
        let ran = world.judge(&format!("run {arguments}"));
        ran.exits(0).says("1/1 passed").never_says("not used");
    }

    world.test("other/secret/1", "", "");
    world.judge("gen other --out made").exits(0);
    assert_eq!(world.entries("made/secret").len(), 2);
}

#[test]
fn a_copy_inside_the_problem_is_not_read_as_more_tests() {
    for (settings, test) in [
        ("notes.md", "1"),
        ("problem.toml", "1"),
        ("problem.toml", "tests/1"),
    ] {
        let world = World::new();
        world.file("p.sh", SUM_SH);
        world.file(&format!("t/{settings}"), "");
        world.test(&format!("t/{test}"), "1 2\n", "3\n");
        for folder in ["data", "data", "out", "out"] {
            let ran = world.judge_from("t", &format!("gen . --out {folder}"));
            ran.exits(0).says("Wrote 1 test to").never_says("not used");
        }
        assert_eq!(column(&world.result("t p.sh")["tests"], "name"), ["1"]);
        world.judge("run t/data p.sh").exits(0);

        world.test("t/data/added", "1 2\n", "3\n");
        world.judge("run t p.sh").says("t/data/added.in");
    }
}

#[test]
fn the_problems_own_tests_are_never_overwritten() {
    let world = World::with_sum();
    for command in ["gen sum --out sum/tests", "gen sum/tests --out sum/tests"] {
        world.judge(command).exits(2).says("own tests lie here");
        assert_eq!(world.read("sum/tests/1.in"), "1 2\n");
    }
}
