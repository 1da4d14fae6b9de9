//! `judge check`: a sound problem passes, and each kind of finding has a broken one that raises it.

use crate::world::{Ran, SUM_SH, World, c_main, column};

const SETTINGS: &str = "\
time_limit = '1s'
reference = 'solve.sh'
validator = 'valid.sh'
generators.any = { path = 'gen.sh', max_size = 99 }
";

const STRICT_VALIDATOR: &str = r"cat > in
grep -qxE '[1-9][0-9]? [1-9][0-9]?' in && [ $(wc -l < in) = 1 ] || { echo 'bad line 1' >&2; exit 1; }
";

/// Fails as a tool, with exit code 3, on any output that is no number.
const FRAGILE_CHECKER: &str = r#"read n < $2
[ "$n" -ge 0 ] || exit 3
[ $(wc -w < $2) = 1 -a $n = $(cat $3) ]
"#;

/// A+B with every tool, and nothing to find.
fn sound() -> World {
    let world = World::with_sum();
    world.file("sum/problem.toml", SETTINGS);
    world.file("sum/solve.sh", SUM_SH);
    world.file("sum/valid.sh", STRICT_VALIDATOR);
    world.file("sum/gen.sh", "echo $2 1\n");
    world.test("sum/tests/2", "2 2\n", "4\n");
    world.file("sum/invalid/zero.in", "0 1\n");
    world.file("sum/submissions/accepted/sum.sh", SUM_SH);
    world.file("sum/submissions/wrong_answer/three.sh", "echo 3\n");
    world
}

/// The sound problem, with one file added or replaced.
fn sound_but(name: &str, content: &str) -> World {
    let world = sound();
    world.file(&format!("sum/{name}"), content);
    world
}

fn sound_with_checker(script: &str) -> World {
    let world = sound_but("check.sh", script);
    world.file(
        "sum/problem.toml",
        format!("{SETTINGS}checker = 'check.sh'\n"),
    );
    world
}

fn check(world: &World, arguments: &str) -> Ran {
    world.judge(&format!("check {arguments} --json -"))
}

/// The codes of the findings, in order. A run of equal codes counts once.
fn codes(ran: &Ran) -> Vec<String> {
    let mut codes = column(&ran.json()["findings"], "code");
    codes.dedup();
    codes
}

#[track_caller]
fn assert_only_finding(world: World, code: &str, exit_code: i32) {
    let ran = check(&world, "sum");
    assert_eq!(codes(&ran), [code], "{ran}");
    ran.exits(exit_code);
    world.judge("check sum --strict").exits(1);
}

#[track_caller]
fn assert_error(code: &str, world: World) {
    assert_only_finding(world, code, 1);
}

#[track_caller]
fn assert_warning(code: &str, world: World) {
    assert_only_finding(world, code, 0);
}

#[test]
fn a_sound_problem_has_no_findings_and_shows_what_catches_what() {
    let ran = check(&sound(), "sum --strict");
    assert!(codes(&ran).is_empty(), "{ran}");
    ran.exits(0)
        .says("wrong_answer/three.sh  caught only by 2")
        .says("0.5 s or more suits");
}

#[test]
fn each_fault_raises_its_own_finding() {
    assert_error("invalid-input", sound_but("tests/2.in", "02 2\n"));
    assert_error("wrong-answer-file", sound_but("solve.sh", "echo 3\n"));
    assert_error(
        "invalid-input-accepted",
        sound_but("invalid/fine.in", "5 5\n"),
    );
    assert_error("tool-failed", sound_but("solve.sh", "exit 9\n"));
    assert_error("tool-failed", sound_with_checker(FRAGILE_CHECKER));
    let misfiled = sound_but("submissions/wrong_answer/right.sh", SUM_SH);
    assert_error("unexpected-verdict", misfiled);

    assert_warning("missing-answer", sound_but("tests/3.in", "3 2\n"));
    assert_warning("orphan-answer", sound_but("tests/3.ans", "5\n"));
    assert_warning("odd-encoding", sound_but("tests/2.ans", "4\r\n"));
    let repeating = sound();
    repeating.test("sum/tests/3", "2 2\n", "4\n");
    assert_warning("duplicate-test", repeating);

    let lax_validator = "read a b; [ \"$a\" -gt 0 ]\n";
    assert_warning("lax-validator", sound_but("valid.sh", lax_validator));
    assert_warning("strict-validator", sound_but("gen.sh", "echo $2 100\n"));
    let lax_checker = "read n < $2; [ \"$n\" = $(cat $3) ]\n";
    assert_warning("lax-checker", sound_with_checker(lax_checker));
    assert_warning("strict-checker", sound_with_checker("cmp $2 $3\n"));
}

#[test]
fn a_lax_validator_and_checker_are_warned_of_in_each_way() {
    let world = sound_with_checker("");
    world.file("sum/valid.sh", "");
    world
        .judge("check sum")
        .says("validator accepts a number with a leading zero")
        .says("validator accepts two spaces")
        .says("validator accepts trailing junk")
        .says("checker accepts junk");
}

/// A right solution that takes this long on the second test.
fn solution_taking(seconds: f64) -> String {
    c_main(&format!(
        r#"int a, b;
        scanf("%d %d", &a, &b);
        if (a == 2) spin({seconds});
        printf("%d", a + b);"#
    ))
}

#[test]
fn the_time_limit_needs_a_margin_both_ways() {
    needs!("gcc");
    let world = sound();
    world.file("sum/submissions/accepted/slow.c", solution_taking(0.6));
    world.file(
        "sum/submissions/time_limit_exceeded/barely.c",
        solution_taking(1.3),
    );
    let ran = check(&world, "sum");
    assert_eq!(codes(&ran), ["time-limit-tight", "time-limit-loose"]);
    ran.says("raise it to 1.5 s");
}

#[test]
fn what_cannot_be_checked_is_said() {
    let world = World::with_sum();
    world.file("sum/submissions/accepted/a.cobol", "");
    world.file("plain/1.in", "1\n");
    let ran = check(&world, "sum --strict");
    assert_eq!(codes(&ran), ["missing-tool", "submission-skipped"]);
    let ran = check(&world, "plain");
    assert_eq!(codes(&ran), ["missing-tool", "missing-answer"]);
    ran.exits(1);
}

#[test]
fn a_packages_own_examples_are_tried() {
    let world = World::new();
    let settings = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n";
    world.file("k/problem.yaml", settings);
    for (name, output) in [
        ("secret/1", ""),
        ("valid_output/a", " 3"),
        ("invalid_output/b", "4"),
        ("invalid_output/c", "3"),
    ] {
        world.test(&format!("k/data/{name}"), "1 2\n", "3\n");
        world.file(&format!("k/data/{name}.out"), output);
    }
    let ran = check(&world, "k");
    assert_eq!(codes(&ran), ["missing-tool", "example-output-misjudged"]);
    ran.says("c.out").never_says("a.out").never_says("b.out");
}

#[test]
fn new_tests_for_a_built_in_are_checked_in_one_pass_and_read_like_compiler_errors() {
    let world = World::new();
    world.test("new/1", "3\n2 1\n2 3\n.#.\n.x.\n...\n", "2\n");
    world.test("new/2", "3\n2 1\n2 3\n.#.\n...\n...\n", "1\n");
    let ran = check(&world, "bishop2 --tests new");
    assert_eq!(
        codes(&ran),
        ["invalid-input", "wrong-answer-file", "goal-not-reached"]
    );
    ran.exits(1)
        .says("--> new/1.in:5:2\n5 | .x.\n  |  ^\n  = help: ")
        .says("this file has 1, the reference gives 2");
    let first = &ran.json()["findings"][0];
    assert_eq!(first["severity"], "error");
    assert_eq!(first["file"], "new/1.in");
    assert_eq!(first["line"], 5);
}

#[test]
fn characters_that_cannot_be_seen_are_pointed_at() {
    for (answer, name) in [
        ("1\n2\u{a0}3\n", "a no-break space (U+00A0)"),
        ("1\n2\u{200b}\n", "an invisible character (U+200B)"),
    ] {
        let world = World::new();
        world.test("t/1", "größe\n", answer);
        let ran = check(&world, "t --strict");
        assert_eq!(codes(&ran), ["missing-tool", "odd-encoding"]);
        ran.exits(1).says(name).says("t/1.ans:2").never_says("1.in");
    }
}

#[test]
fn a_tolerance_that_lets_a_wrong_integer_pass_is_warned_of() {
    let world = World::new();
    world.file("t/problem.toml", "tolerance = 1e-6\n");
    world.test("t/tests/1", "1\n", "999 5000000.0\n");
    check(&world, "t --strict").exits(0);

    world.test("t/tests/2", "2\n", "0.5\n7 5000000\n");
    let ran = check(&world, "t --strict");
    assert_eq!(codes(&ran), ["missing-tool", "lax-tolerance"]);
    ran.exits(1)
        .says("lets 5000001 pass for the integer 5000000")
        .says("t/tests/2.ans:2");
}
