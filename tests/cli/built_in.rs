//! The two built-in problems, through `run`, `list`, `show`, `solve` and `gen`.

use crate::world::{JUDGE, PROJECT, Ran, World, column};

#[test]
fn every_bundled_submission_gets_its_verdict_and_rust_covers_all_four() {
    let ran = Ran::of(
        World::new()
            .judge_command("run --json -")
            .current_dir(PROJECT),
    );
    let report = ran.exits(0).json();
    if report["skipped"].is_array() {
        crate::world::skip(&format!(
            "some toolchains are absent: {:?}",
            column(&report["skipped"], "submission")
        ));
    }
    for problem in ["bishop2", "solitaire"] {
        for verdict in ["AC", "WA", "TLE", "RE"] {
            let fits = |result: &serde_json::Value| {
                result["problem"] == problem
                    && result["verdict"] == verdict
                    && result["language"] == "Rust"
            };
            assert!(
                report["results"].as_array().unwrap().iter().any(fits),
                "{problem} {verdict}"
            );
        }
    }
}

#[test]
fn the_binary_alone_judges_the_reference_solvers_and_a_plain_folder() {
    let world = World::new();
    std::fs::copy(JUDGE, world.path("judge")).unwrap();
    let alone = |arguments: &[&str]| {
        Ran::of(
            world
                .command("sh")
                .args(["-c", "exec ./judge \"$@\"", "sh"])
                .args(arguments),
        )
    };
    for problem in ["bishop2", "solitaire"] {
        world.file(
            "a.rs",
            std::fs::read(format!("{PROJECT}/reference/{problem}.rs")).unwrap(),
        );
        alone(&["run", problem, "a.rs"])
            .exits(0)
            .says("score 100/100");
    }
    world
        .file("t/1.in", "4 4 4 5 5 4 6 5\n2 4 3 3 3 6 4 6\n")
        .file("t/1.out", "YES\n");
    alone(&["run", "t", "a.rs"]).exits(0).says("1/1 passed");
}

#[test]
fn a_failure_says_what_failed_on_what_and_what_to_do_next() {
    let world = World::new();
    let ran = world
        .file("three", "#!/bin/sh\necho 3\n")
        .judge("run bishop2 three");
    ran.exits(1)
        .says("✓ 1 test passed")
        .says("✗ WA  sample/2  line 1: expected -1, got 3")
        .never_says("\x1b");
    ran.says("input     4\n              3 2\n")
        .says("diff      - -1\n              + 3\n")
        .says("Next: judge stress bishop2 three");
    let coloured = |variable| {
        Ran::of(
            world
                .judge_command("run bishop2 three")
                .env("CLICOLOR_FORCE", "1")
                .env(variable, "1"),
        )
    };
    coloured("UNRELATED").says("\x1b[");
    coloured("NO_COLOR").never_says("\x1b");
}

#[test]
fn list_and_show_describe_the_problems() {
    let world = World::new();
    assert_eq!(
        column(&world.judge("list --json -").json()["problems"], "id"),
        ["bishop2", "solitaire"]
    );
    world
        .judge("show bishop2")
        .exits(0)
        .says("AtCoder")
        .says("6 s, 2048 MiB")
        .says("sample/2")
        .says("diamonds");
    assert_eq!(
        world.judge("show solitaire --json -").json()["samples"][0]["answer"],
        "YES\n"
    );
    world
        .judge("show bishop")
        .exits(2)
        .says("did you mean `bishop2`?");
}

#[test]
fn solve_answers_however_the_input_was_saved_and_names_a_broken_constraint() {
    let world = World::new();
    world
        .file(
            "saved",
            "\u{feff}3 \r\n2 1\r\n2  3\r\n.#.\r\n...\r\n...\r\n\r\n",
        )
        .file("broken", "3\n2 1\n2 4\n.#.\n...\n...\n");
    assert_eq!(world.judge("solve bishop2 saved").exits(0).stdout, "2\n");
    let from_stdin = Ran::of(
        world
            .judge_command("solve bishop2")
            .stdin(std::fs::File::open(world.path("saved")).unwrap()),
    );
    assert_eq!(from_stdin.stdout, "2\n");
    world
        .judge("solve bishop2 broken")
        .exits(2)
        .says("broken: line 3, column 3");
}

#[test]
fn gen_writes_the_test_set_or_the_same_fresh_tests_for_a_seed() {
    let world = World::new();
    let own = world
        .judge("gen solitaire --out own --json -")
        .exits(0)
        .json();
    assert_eq!(
        own["tests"].as_array().unwrap().len(),
        world.judge("show solitaire --json -").json()["tests"]
            .as_array()
            .unwrap()
            .len()
    );
    assert_eq!(world.read("own/sample/1.ans"), "YES\n");
    world
        .judge("gen bishop2 --out a --family random --seed 5 --count 3")
        .exits(0);
    world
        .judge("gen bishop2 --out b --family random --seed 7 --count 1 -j 1")
        .exits(0);
    assert_eq!(world.read("a/random-7.in"), world.read("b/random-7.in"));
    let sizes = [5, 6, 7].map(|seed| {
        world
            .read(&format!("a/random-{seed}.in"))
            .lines()
            .next()
            .unwrap()
            .to_owned()
    });
    assert_eq!(
        sizes,
        ["2", "341", "1231"],
        "stored seeds must keep their meaning"
    );
    world
        .judge("gen bishop2 --out c --family maez")
        .exits(2)
        .says("did you mean `maze`?");
}

#[test]
fn the_reference_fills_in_missing_answers_for_other_tests() {
    let world = World::new();
    world
        .file("t/1.in", "3\n2 1\n2 3\n.#.\n...\n...\n")
        .file("two", "#!/bin/sh\necho 2\n")
        .file("one", "#!/bin/sh\necho 1\n");
    assert_eq!(
        world
            .judge("run bishop2 two one --tests t --json -")
            .verdicts(),
        ["AC", "WA"]
    );
    world
        .file("t/2.in", "1\n")
        .judge("run bishop2 two --tests t")
        .exits(2)
        .says("t/2.in: line 1");
}
