//! `judge check`: a sound problem passes, and each kind of finding has a broken one that raises it.

use crate::world::{SUM_SH, World, c_main, column};

const STRICT_VALIDATOR: &str = "cat > in; grep -qxE '[1-9][0-9]? [1-9][0-9]?' in && [ $(wc -l < in) = 1 ] || { echo 'bad line 1' >&2; exit 1; }\n";
const TOOLS: &str = "time_limit = '1s'\nreference = 'solve.sh'\nvalidator = 'valid.sh'\ngenerators.any = { path = 'gen.sh', max_size = 99 }\n";

fn sound() -> World {
    let world = World::with_sum();
    world
        .file("sum/problem.toml", TOOLS)
        .file("sum/solve.sh", SUM_SH)
        .file("sum/valid.sh", STRICT_VALIDATOR)
        .file("sum/gen.sh", "echo $2 1\n");
    world
        .file("sum/tests/2.in", "2 2\n")
        .file("sum/tests/2.ans", "4\n")
        .file("sum/invalid/zero.in", "0 1\n");
    world
        .file("sum/submissions/accepted/sum.sh", SUM_SH)
        .file("sum/submissions/wrong_answer/three.sh", "echo 3\n");
    world
}

fn codes(world: &World, arguments: &str) -> (Vec<String>, crate::world::Ran) {
    let ran = world.judge(&format!("check {arguments} --json -"));
    let mut codes = column(&ran.json()["findings"], "code");
    codes.dedup();
    (codes, ran)
}

#[test]
fn a_sound_problem_has_no_findings_and_shows_what_catches_what() {
    let (found, ran) = codes(&sound(), "sum --strict");
    assert_eq!(found, [""; 0]);
    ran.exits(0)
        .says("wrong_answer/three.sh  caught only by 2")
        .says("suggested: 0.5 s");
}

#[test]
fn each_fault_raises_its_own_finding() {
    let with_checker = format!("{TOOLS}checker = 'check.sh'\n");
    let checker = |script| {
        vec![
            ("problem.toml", with_checker.as_str()),
            ("check.sh", script),
        ]
    };
    let faults = [
        ("invalid-input", 1, vec![("tests/2.in", "02 2\n")]),
        ("wrong-answer-file", 1, vec![("solve.sh", "echo 3\n")]),
        ("missing-answer", 0, vec![("tests/3.in", "3 2\n")]),
        ("orphan-answer", 0, vec![("tests/3.ans", "5\n")]),
        (
            "duplicate-test",
            0,
            vec![("tests/3.in", "2 2\n"), ("tests/3.ans", "4\n")],
        ),
        ("odd-encoding", 0, vec![("tests/2.ans", "4\r\n")]),
        (
            "invalid-input-accepted",
            1,
            vec![("invalid/fine.in", "5 5\n")],
        ),
        ("tool-failed", 1, vec![("solve.sh", "exit 9\n")]),
        (
            "tool-failed",
            1,
            checker(
                "read n < $2; [ \"$n\" -ge 0 ] || exit 3; [ $(wc -w < $2) = 1 -a $n = $(cat $3) ]\n",
            ),
        ),
        (
            "lax-validator",
            0,
            vec![("valid.sh", "read a b; [ \"$a\" -gt 0 ]\n")],
        ),
        ("strict-validator", 0, vec![("gen.sh", "echo $2 100\n")]),
        (
            "lax-checker",
            0,
            checker("read n < $2; [ \"$n\" = $(cat $3) ]\n"),
        ),
        ("strict-checker", 0, checker("cmp $2 $3\n")),
        (
            "unexpected-verdict",
            1,
            vec![("submissions/wrong_answer/right.sh", SUM_SH)],
        ),
    ];
    for (code, exit, files) in faults {
        let world = sound();
        for (name, content) in files {
            world.file(&format!("sum/{name}"), content);
        }
        let (found, ran) = codes(&world, "sum");
        assert_eq!(found, [code], "{ran}");
        ran.exits(exit);
        world.judge("check sum --strict").exits(1);
    }
}

#[test]
fn a_lax_validator_and_checker_are_warned_of_in_each_way() {
    let world = sound();
    world
        .file("sum/problem.toml", format!("{TOOLS}checker = 'check.sh'\n"))
        .file("sum/check.sh", "")
        .file("sum/valid.sh", "");
    let ran = world.judge("check sum");
    for what in [
        "validator accepts a number with a leading zero",
        "validator accepts two spaces",
        "validator accepts trailing junk",
        "checker accepts junk",
    ] {
        ran.says(what);
    }
}

#[test]
fn the_time_limit_needs_a_margin_both_ways() {
    needs!("gcc");
    let world = sound();
    let taking = |seconds: f64| {
        c_main(&format!(
            "int a, b; scanf(\"%d %d\", &a, &b); if (a == 2) spin({seconds}); printf(\"%d\", a + b);"
        ))
    };
    world
        .file("sum/submissions/accepted/slow.c", taking(0.6))
        .file("sum/submissions/time_limit_exceeded/barely.c", taking(1.3));
    let (found, ran) = codes(&world, "sum");
    assert_eq!(found, ["time-limit-tight", "time-limit-loose"]);
    ran.says("raise it to 1.5 s");
}

#[test]
fn what_cannot_be_checked_is_said() {
    let world = World::with_sum();
    world
        .file("sum/submissions/accepted/a.cobol", "")
        .file("plain/1.in", "1\n");
    assert_eq!(
        codes(&world, "sum --strict").0,
        ["missing-tool", "submission-skipped"]
    );
    let (found, ran) = codes(&world, "plain");
    assert_eq!(found, ["missing-tool", "missing-answer"]);
    ran.exits(1);
}

#[test]
fn a_packages_own_examples_are_tried() {
    let world = World::new();
    world.file(
        "k/problem.yaml",
        "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n",
    );
    for (name, output) in [
        ("secret/1", ""),
        ("valid_output/a", " 3"),
        ("invalid_output/b", "4"),
        ("invalid_output/c", "3"),
    ] {
        world
            .file(&format!("k/data/{name}.in"), "1 2\n")
            .file(&format!("k/data/{name}.ans"), "3\n")
            .file(&format!("k/data/{name}.out"), output);
    }
    let (found, ran) = codes(&world, "k");
    assert_eq!(found, ["missing-tool", "example-output-misjudged"]);
    ran.says("c.out").never_says("a.out").never_says("b.out");
}

#[test]
fn new_tests_for_a_built_in_are_checked_in_one_pass_and_read_like_compiler_errors() {
    let world = World::new();
    world
        .file("new/1.in", "3\n2 1\n2 3\n.#.\n.x.\n...\n")
        .file("new/1.ans", "2\n")
        .file("new/2.in", "3\n2 1\n2 3\n.#.\n...\n...\n")
        .file("new/2.ans", "1\n");
    let (found, ran) = codes(&world, "bishop2 --tests new");
    assert_eq!(
        found,
        ["invalid-input", "wrong-answer-file", "goal-not-reached"]
    );
    ran.exits(1)
        .says("--> new/1.in:5:2\n5 | .x.\n  |  ^\n  = help: ")
        .says("this file has 1, the reference gives 2");
    let first = &ran.json()["findings"][0];
    assert_eq!(
        (&first["severity"], &first["file"], &first["line"]),
        (&"error".into(), &"new/1.in".into(), &5.into())
    );
}

#[test]
fn both_built_in_problems_pass() {
    let ran = crate::world::Ran::of(
        World::new()
            .judge_command("check")
            .current_dir(crate::world::PROJECT),
    );
    ran.exits(0)
        .says("bishop2")
        .says("solitaire")
        .never_says("goal-not-reached")
        .never_says("duplicate-test");
}
