//! A contestant's daily loop: one file, the tests beside it, and what its runs print.

mod cases;
mod headers;
pub mod listen;
mod watch;

use serde_json::{Value, json};

use crate::world::{SUM_SH, World, as_text, column};

const WRONG_SH: &str = "#!/bin/sh\necho 0\n";

fn saved_by_cph(source: &str, tests: Value) -> String {
    let problem = json!({
        "name": "Local: a", "url": source, "srcPath": source, "group": "local", "local": true,
        "interactive": false, "memoryLimit": 1024, "timeLimit": 3000, "tests": tests,
    });
    problem.to_string()
}

#[test]
fn the_tests_are_found_beside_the_file_or_round_it() {
    for (tests, source, problem) in [
        ("tests/1", "a.sh", "tests"),
        ("x/Test/sample-1", "x/a.sh", "Test"),
        ("a/1", "a.sh", "a"),
        ("x/1", "x/a.sh", "x"),
    ] {
        let world = World::new();
        world.file(source, SUM_SH).test(tests, "1 2\n", "3\n");
        let result = world.result(source);
        assert_eq!(result["verdict"], "AC", "{tests}");
        assert_eq!(result["problem"], problem);
    }

    let world = World::with_sum();
    world
        .file("sum/a.sh", SUM_SH)
        .file("sum/mine/deep/b.sh", WRONG_SH);
    assert_eq!(world.result("sum/a.sh")["time_limit_ms"], 1000);
    world.judge_from("sum", "run a.sh").exits(0);
    world
        .judge_from("sum/mine/deep", "run b.sh")
        .exits(1)
        .says("expected 3, got 0");
    world
        .judge("run sum/a.sh sum/mine/deep/b.sh")
        .exits(1)
        .says("1 of 2 submissions accepted");
    world.test("other/1", "0 0\n", "0\n");
    assert_eq!(
        world.result("sum/mine/deep/b.sh --tests other")["verdict"],
        "AC"
    );
}

#[test]
fn a_program_is_never_judged_on_the_tests_of_the_one_before_it() {
    let world = World::new();
    world.file("a.sh", SUM_SH).test("a/1", "1 2\n", "3\n");
    world.file("b.sh", SUM_SH).test("b/1", "1 2\n", "2\n");
    world.file("brute.sh", SUM_SH);
    world
        .judge("run a.sh b.sh")
        .exits(2)
        .says("b.sh: its tests are b");
    world.judge("run a.sh brute.sh").exits(0);
    world.judge("run a a.sh b.sh").exits(0);
}

#[test]
fn a_new_folder_of_tests_never_hides_the_loose_ones() {
    let world = World::new();
    world.file("a.sh", WRONG_SH).test("1", "1 2\n", "3\n");
    world.test("found/1", "0 0\n", "0\n");
    assert_eq!(world.result("a.sh")["test_count"], 2);
    world.test("tests/1", "0 0\n", "0\n");
    world
        .judge("run a.sh")
        .exits(2)
        .says("judge run . a.sh")
        .says("judge run tests a.sh");
}

#[test]
fn none_or_several_sets_of_tests_are_an_error_that_says_what_to_type() {
    let world = World::new();
    world.file("a.sh", SUM_SH).file("tests/notes.md", "");
    world.test("b/1", "1 2\n", "4\n");
    world
        .judge("run a.sh")
        .exits(2)
        .says("a.sh: no tests were found beside this file");
    world
        .judge("run gone.cpp")
        .exits(2)
        .says("cannot read gone.cpp");

    world.test("tests/1", "1 2\n", "3\n");
    world.test("test/1", "1 2\n", "4\n");
    world.file(
        ".cph/.a.sh_00.prob",
        saved_by_cph("/old/a.sh", json!([{"input": "1 1", "output": "2"}])),
    );
    let ran = world.judge("run a.sh");
    ran.exits(2).says("3 sets of tests");
    for (problem, exit_code) in [("test", 1), ("tests", 0), (".cph/.a.sh_00.prob", 0)] {
        ran.says(&format!("judge run {problem} a.sh"));
        world.judge(&format!("run {problem} a.sh")).exits(exit_code);
    }
}

#[test]
fn what_cph_has_saved_is_read_even_after_the_folder_has_moved() {
    let world = World::new();
    world.file("a.sh", SUM_SH);
    let tests = json!([
        {"id": 1, "input": "1 2", "output": "3"},
        {"id": 2, "input": "20 22\r\n", "output": ""},
        {"id": 3, "input": "", "output": ""},
    ]);
    world.file(".cph/.a.sh_00.prob", saved_by_cph("/old/a.sh", tests));
    world.file(".cph/.a.sh_b.sh_00.prob", "another source's");
    let result = world.result("a.sh");
    assert_eq!(result["verdict"], "AC");
    assert_eq!(result["time_limit_ms"], 3000);
    assert_eq!(result["test_count"], 1);
    assert_eq!(column(&result["unchecked"], "name"), ["sample-2"]);

    let here = world.path("a.sh").display().to_string();
    let current = saved_by_cph(&here, json!([{"input": "1 2", "output": "4"}]));
    world.file(".cph/.a.sh_11.prob", &current);
    world.judge("run a.sh").exits(1).says("expected 4, got 3");

    world.file(
        ".cph/.a.sh_11.prob",
        current.replacen('{', r#"{"customCheckerPath": "c.py", "#, 1),
    );
    world.judge("run a.sh").exits(2).says("--checker");
    world.file(".cph/.a.sh_11.prob", "{\n\"name\": 1");
    world
        .judge("run .cph/.a.sh_11.prob a.sh")
        .exits(2)
        .says("not a problem as cph saves it")
        .says("line 2");
}

#[test]
fn an_input_with_no_answer_is_shown_and_never_counts() {
    let world = World::new();
    world.file("a.sh", SUM_SH).file("tests/mine.in", "20 22\n");
    let alone = world.judge("run a.sh");
    alone
        .exits(3)
        .says("output    42")
        .says("nothing was judged")
        .never_says("AC");

    world.test("tests/1", "1 2\n", "3\n");
    world.file("tests/crash.in", "1 /\n");
    world
        .judge("run a.sh")
        .exits(0)
        .says("output    42")
        .says("? RE  crash")
        .says("AC  1/1 passed; ");
    let result = world.result("tests a.sh -v");
    assert_eq!(column(&result["tests"], "name"), ["1"]);
    assert_eq!(column(&result["unchecked"], "fault"), ["RE", "null"]);

    world
        .judge("run tests a.sh")
        .exits(2)
        .says("has no answer")
        .says("-v");
    world.judge("run a.sh --detail samples").never_says("42");
}

#[test]
fn standard_error_is_kept_in_json_and_shown_in_full_on_request() {
    let world = World::with_sum();
    let noisy = |answer: u32| format!("#!/bin/sh\nseq -f 'debug %g.' 300 >&2\necho {answer}\n");
    world.file("right.sh", noisy(3)).file("wrong.sh", noisy(4));

    world.judge("run sum right.sh").exits(0).never_says("debug");
    world
        .judge("run sum right.sh -v")
        .exits(0)
        .says("debug 1.")
        .says("debug 300.")
        .says("output    3");
    let brief = world.judge("run sum wrong.sh --json out.json");
    brief
        .exits(1)
        .never_says("debug 1.")
        .says("debug 300.")
        .says("-v shows all of it");
    let saved = &world.read_json("out.json")["results"][0]["tests"][0];
    assert_eq!(as_text(&saved["evidence"]["stderr"]).lines().count(), 300);

    world.file(
        "flood.sh",
        "#!/bin/sh\necho first >&2\nseq 400000 >&2\necho last >&2\n",
    );
    let flood = world.result("sum flood.sh");
    let kept = as_text(&flood["tests"][0]["evidence"]["stderr"]);
    assert!(kept.starts_with("first\n") && kept.ends_with("\nlast") && kept.len() < 70_000);
}

#[test]
fn a_checker_or_an_interactor_needs_no_settings() {
    let world = World::new();
    world.test("tests/1", "6\n", "2\n");
    world
        .file("three.sh", "#!/bin/sh\necho 3\n")
        .file("four.sh", "#!/bin/sh\necho 4\n");
    world.file(
        "divides.sh",
        "#!/bin/sh\n[ $(($(cat $1) % $(cat $2))) = 0 ] || { echo no divisor >&2; exit 1; }\n",
    );
    world.file(
        "kattis.sh",
        "#!/bin/sh\nread d\n[ $(($(cat $1) % d)) = 0 ] && exit 42 || exit 43\n",
    );
    world.judge("run three.sh").exits(1);
    world.judge("run three.sh --checker divides.sh").exits(0);
    world
        .judge("run four.sh --checker divides.sh")
        .exits(1)
        .says("no divisor");
    world
        .judge("run three.sh --checker kattis.sh --convention kattis")
        .exits(0);
    world
        .judge("run three.sh --checker gone.sh")
        .exits(2)
        .says("gone.sh");
    world
        .judge("run three.sh --checker divides.sh --tolerance 1")
        .exits(2);

    world
        .file("input.spec", "n: 3..30\nrequire n % 3 == 0\n")
        .file("one.sh", "#!/bin/sh\necho 1\n");
    let stress = "--spec input.spec --reference one.sh --checker divides.sh --count 30";
    world.judge(&format!("stress three.sh {stress}")).exits(0);
    let found = world.judge(&format!("stress four.sh {stress} --out found"));
    found
        .exits(1)
        .says("Reproduce: judge run found four.sh")
        .says("--checker=divides.sh");

    world
        .file("secret/1.in", "7\n")
        .file("echo.sh", "#!/bin/sh\nread n\necho $n\n");
    world.file(
        "ask.sh",
        "#!/bin/sh\ncat $1\nread reply\n[ $reply = $(cat $1) ]\n",
    );
    world
        .judge("run secret echo.sh --interactor ask.sh -v")
        .exits(0)
        .says("sent: 7");
    world
        .judge("run secret three.sh --interactor ask.sh")
        .exits(1)
        .says("WA");
    world
        .judge("stress three.sh --spec input.spec --interactor ask.sh")
        .exits(1)
        .says("input     6");
}
