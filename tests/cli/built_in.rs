//! The two built-in problems, through `run`, `list`, `show`, `solve` and `gen`.

use std::fs::{self, File};

use serde_json::Value;

use crate::world::{JUDGE, PROJECT, Ran, World, as_text, column, items, project_file, skip};

#[test]
fn the_binary_alone_judges_the_reference_solvers_and_a_plain_folder() {
    let world = World::new();
    fs::copy(JUDGE, world.path("judge")).unwrap();
    let alone = |arguments: &str| world.run("sh", &["-c", &format!("exec ./judge {arguments}")]);
    for problem in ["bishop2", "solitaire"] {
        world.file("a.rs", project_file(&format!("reference/{problem}.rs")));
        alone(&format!("run {problem} a.rs"))
            .exits(0)
            .says("score 100/100");
    }
    world.file("t/1.in", "4 4 4 5 5 4 6 5\n2 4 3 3 3 6 4 6\n");
    world.file("t/1.out", "YES\n");
    alone("run t a.rs").exits(0).says("1/1 passed");
}

#[test]
fn a_failure_says_what_failed_on_what_and_what_to_do_next() {
    let world = World::new();
    world.file("three", "#!/bin/sh\necho 3\n");
    world
        .judge("run bishop2 three")
        .exits(1)
        .says("✓ 1 test passed")
        .says("✗ WA  sample/2  line 1: expected -1, got 3")
        .says("input     4\n              3 2\n")
        .says("diff      - -1\n              + 3\n")
        .says("Next: judge stress bishop2 three")
        .never_says("\x1b");

    let mut coloured = world.judge_command("run bishop2 three");
    coloured.env("CLICOLOR_FORCE", "1");
    Ran::of(&mut coloured).says("\x1b[");
    coloured.env("NO_COLOR", "1");
    Ran::of(&mut coloured).never_says("\x1b");
}

#[test]
fn list_and_show_describe_the_problems() {
    let world = World::new();
    let listed = world.judge("list --json -").json();
    assert_eq!(column(&listed["problems"], "id"), ["bishop2", "solitaire"]);
    world
        .judge("show bishop2")
        .exits(0)
        .says("AtCoder")
        .says("6 s, 2048 MiB")
        .says("sample/2")
        .says("diamonds");
    let shown = world.judge("show solitaire --json -").json();
    assert_eq!(shown["samples"][0]["answer"], "YES\n");
    world
        .judge("show bishop")
        .exits(2)
        .says("did you mean `bishop2`?");
}

#[test]
fn solve_answers_however_the_input_was_saved_and_names_a_broken_constraint() {
    let world = World::new();
    let untidy = "\u{feff}3 \r\n2 1\r\n2  3\r\n.#.\r\n...\r\n...\r\n\r\n";
    world.file("saved", untidy);
    assert_eq!(world.judge("solve bishop2 saved").exits(0).stdout, "2\n");

    let mut from_stdin = world.judge_command("solve bishop2");
    from_stdin.stdin(File::open(world.path("saved")).unwrap());
    assert_eq!(Ran::of(&mut from_stdin).stdout, "2\n");

    world.file("broken", "3\n2 1\n2 4\n.#.\n...\n...\n");
    world
        .judge("solve bishop2 broken")
        .exits(2)
        .says("broken: line 3, column 3");
}

#[test]
fn gen_writes_the_test_set_or_the_same_fresh_tests_for_a_seed() {
    let world = World::new();
    let written = world
        .judge("gen solitaire --out own --json -")
        .exits(0)
        .json();
    let shown = world.judge("show solitaire --json -").json();
    assert_eq!(items(&written["tests"]).len(), items(&shown["tests"]).len());
    assert_eq!(world.read("own/sample/1.ans"), "YES\n");

    world
        .judge("gen bishop2 --out a --family random --seed 5 --count 3")
        .exits(0);
    world
        .judge("gen bishop2 --out b --family random --seed 7 --count 1 -j 1")
        .exits(0);
    assert_eq!(world.read("a/random-7.in"), world.read("b/random-7.in"));
    for (seed, size) in [(5, "2"), (6, "341"), (7, "1231")] {
        let input = world.read(&format!("a/random-{seed}.in"));
        let first_line = input.lines().next().unwrap();
        assert_eq!(first_line, size, "stored seeds must keep their meaning");
    }
    world
        .judge("gen bishop2 --out c --family maez")
        .exits(2)
        .says("did you mean `maze`?");
}

#[test]
fn the_reference_fills_in_missing_answers_for_other_tests() {
    let world = World::new();
    world.file("t/1.in", "3\n2 1\n2 3\n.#.\n...\n...\n");
    world.file("two", "#!/bin/sh\necho 2\n");
    world.file("one", "#!/bin/sh\necho 1\n");
    let ran = world.judge("run bishop2 two one --tests t --json -");
    assert_eq!(ran.verdicts(), ["AC", "WA"]);

    world.file("t/2.in", "1\n");
    world
        .judge("run bishop2 two --tests t")
        .exits(2)
        .says("t/2.in: line 1");
}

#[test]
fn every_bundled_submission_gets_the_verdict_of_its_folder() {
    let report = World::new()
        .judge_from(PROJECT, "run --json -")
        .exits(0)
        .json();
    if report["skipped"].is_array() {
        let skipped = column(&report["skipped"], "submission");
        skip(&format!("some toolchains are absent: {skipped:?}"));
    }
    // These need nothing but the toolchain that has built judge.
    for problem in ["bishop2", "solitaire"] {
        for verdict in ["AC", "WA", "TLE", "RE"] {
            let wanted = [problem, verdict, "Rust"];
            let fits = |result: &Value| {
                ["problem", "verdict", "language"].map(|field| as_text(&result[field])) == wanted
            };
            assert!(items(&report["results"]).iter().any(fits), "{wanted:?}");
        }
    }
}
