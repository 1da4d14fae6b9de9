//! Tests that are written out in `problem.toml`.

use super::{problem, rows, verdicts_of_tests};
use crate::course::grades;
use crate::world::{SUM_SH, World};

#[test]
fn a_run_gets_its_arguments_input_and_files_byte_for_byte() {
    let world = problem(
        r#"
        compare = "exact"
        [[tests]]
        args = ["two words", "", "$HOME"]
        stdin = "a\r\nb"
        files = ["data/hay.txt", "data/more"]
        stdout = "[two words][][$HOME]a\r\nbneedle\r\ndeep"
        "#,
    );
    world.files(
        "p/data",
        &[("hay.txt", "needle\r\n"), ("more/x.in", "deep")],
    );
    let ran = world.try_script("printf '[%s]' \"$@\"; cat - hay.txt more/x.in");
    assert_eq!(rows(ran.exits(0)), ["test 1=AC"]);
    ran.never_says("warning");
}

#[test]
fn an_exit_code_is_wrong_if_one_was_stated_and_a_signal_is_always_a_crash() {
    let world = problem(
        r#"
        [[tests]]
        [[tests]]
        exit = 0
        [[tests]]
        exit = 3
        [[tests]]
        exit = "any"
        [[tests]]
        command = "echo | ./prog"
        exit = "any"
        "#,
    );
    for (script, expected) in [
        ("exit 0", ["AC", "AC", "WA", "AC", "AC"]),
        ("exit 3", ["RE", "WA", "AC", "AC", "AC"]),
        ("kill -SEGV $$", ["RE"; 5]),
    ] {
        assert_eq!(verdicts_of_tests(&world.try_script(script)), expected);
    }
}

#[test]
fn standard_error_and_created_files_are_checked_only_where_they_are_named() {
    let world = problem(
        r#"
        compare = "ending"
        [[tests]]
        name = "quiet"
        stderr = ""
        [[tests]]
        name = "writes"
        creates = { "out/sum.txt" = { numbers = [1, 2.5] }, "log" = { regex = '^done$', ignore_case = true } }
        "#,
    );
    let right = "echo noise; mkdir out; echo 'a=1 b=2.50' > out/sum.txt; echo DONE > log";
    world.try_script(right).exits(0);
    let ran = world.try_script(&format!("{right}; echo oops >&2; echo 1 3 > out/sum.txt"));
    assert_eq!(rows(&ran), ["quiet=WA", "writes=WA"]);
    ran.says("standard error: line 1")
        .says("the file `out/sum.txt`: number 2");

    // Neither a link to an answer nor a file that was sent along counts as created.
    world.files(
        "sent",
        &[
            ("a.sh", "ln -s /etc/os-release log"),
            ("out/sum.txt", "1 2.5"),
        ],
    );
    world
        .judge("run p sent")
        .says("did not create the file `log`");
    world.file("sent/a.sh", "echo done > log");
    world
        .judge("run p sent")
        .says("did not create the file `out/sum.txt`");
}

#[test]
fn the_reference_gives_what_a_test_leaves_open() {
    let world = problem(
        r#"
        reference = "right.sh"
        [[tests]]
        args = ["1"]
        [[tests]]
        args = ["2"]
        exit = 0
        [[tests]]
        args = ["3"]
        stderr = { reference = true }
        creates.out = { reference = true, compare = "ending" }
        "#,
    );
    world.file("p/right.sh", "echo $1; echo e$1 >&2; echo f$1 > out");
    let ran = world.try_script("echo 0; echo e$1 >&2; echo so: f$1 > out");
    assert_eq!(verdicts_of_tests(&ran), ["WA", "AC", "AC"]);
    world.file("p/right.sh", "echo 0; echo other >&2; echo f$1 > out");
    assert_eq!(
        verdicts_of_tests(&world.judge("run p a.sh --json -")),
        ["AC", "AC", "WA"]
    );
}

#[test]
fn a_program_is_called_by_its_own_name_in_any_kind_of_test() {
    needs!("gcc");
    let world = problem(
        r#"
        submit = ["greet.c"]
        [[tests]]
        stdout = "usage: ./greet"
        [[tests]]
        command = "test -f greet.c && ./greet | tr a-z A-Z"
        stdout = "USAGE: ./GREET"
        "#,
    );
    let code = "#include <stdio.h>\nint main(int n, char **a) { printf(\"usage: %s\", a[0]); }";
    world.file("mine.c", code).judge("run p mine.c").exits(0);
}

const WORTH: &str = r#"
[[tests]]
name = "basic"
args = ["a"]
stdout = "a"
points = 6
[[tests]]
name = "plain"
args = ["b"]
stdout = "b"
[[tests]]
name = "bonus"
args = ["c"]
stdout = "c"
points = 2
extra_credit = true
"#;

#[test]
fn points_add_up_beside_stored_tests_and_extra_credit_comes_on_top() {
    let world = problem(WORTH);
    world.test("p/tests/1", "1 2\n", "3\n");
    world.files(
        "class",
        &[
            ("all.sh", "echo ${1:-3}"),
            ("no-bonus.sh", "echo ${1:-3} | tr c x"),
            ("only-bonus.sh", "echo c"),
        ],
    );
    let ran = world.judge("grade p class --json -");
    assert_eq!(grades(&ran), ["all=10", "no-bonus=8", "only-bonus=2"]);
    assert_eq!(ran.verdicts(), ["AC", "AC", "WA"]);
    let by_tests = world.judge("grade p class --credit tests --json -");
    assert_eq!(
        grades(&by_tests),
        ["all=10.67", "no-bonus=8", "only-bonus=2.67"]
    );
    let all_or_nothing = world.judge("grade p class --credit all --json -");
    assert_eq!(
        grades(&all_or_nothing),
        ["all=8", "no-bonus=8", "only-bonus=0"]
    );
}

#[test]
fn a_group_takes_the_written_tests_that_have_no_points_of_their_own() {
    let world = problem(&format!(
        "[[groups]]\nname = 'rest'\ntests = ['*']\npoints = 10\n{WORTH}"
    ));
    world.test("p/tests/1", "1 2\n", "3\n");
    let result = world.try_script("echo ${1:-0}").first_result();
    assert_eq!(
        (&result["score"], &result["max_score"]),
        (&8.into(), &16.into())
    );
}

#[test]
fn a_checker_judges_a_written_answer_unless_that_has_its_own_matcher() {
    let world = problem(
        "checker = 'check.sh'\n[[tests]]\nstdout = 'x'\n[[tests]]\nstdout = { tokens = 'x' }\n[[tests]]\n",
    );
    world.file("p/check.sh", "grep -qif \"$3\" \"$2\"");
    assert_eq!(
        verdicts_of_tests(&world.try_script("echo X")),
        ["AC", "WA", "AC"]
    );
    assert_eq!(
        verdicts_of_tests(&world.try_script("echo y")),
        ["WA", "WA", "AC"]
    );
}

const PUBLIC_AND_HIDDEN: &str = r#"
[[tests]]
name = "open"
args = ["it's", "open.txt"]
files = ["open.txt"]
stdout = "yes"
public = true
hint = "<b>Read the statement.</b>"
[[tests]]
name = "SECRET name"
args = ["SECRET"]
stdin = "SECRET"
files = ["SECRET.txt"]
stdout = "SECRET"
hint = "Mind the gap."
"#;

#[test]
fn students_read_how_to_repeat_a_public_test_and_only_the_hint_of_a_hidden_one() {
    needs_landlock!();
    let world = problem(PUBLIC_AND_HIDDEN);
    world.files(
        "p",
        &[("open.txt", "first line\n"), ("SECRET.txt", "SECRET\n")],
    );
    let secret = world.path("p/SECRET.txt").display().to_string();
    world.file(
        "class/a.sh",
        format!("echo $@ $(ls; cat - * {secret} 2>/dev/null)"),
    );
    let reports = "--feedback out --html out/h --junit out/j --markdown out/m --gradescope out/g";
    world
        .judge(&format!("grade p class --detail samples {reports}"))
        .exits(0);
    for name in ["a.txt", "h", "j", "m", "g"] {
        let report = world.read(&format!("out/{name}"));
        assert!(!report.contains("SECRET"), "{name}: {report}");
        for text in [
            "Mind the gap.",
            "Read the statement.",
            "open.txt",
            "first line",
        ] {
            assert!(report.contains(text), "{name} lacks `{text}`: {report}");
        }
    }
    assert!(
        world
            .read("out/a.txt")
            .contains("bash a.sh \"it's\" open.txt")
    );
    assert!(!world.read("out/h").contains("<b>Read"));
    world
        .judge("show p")
        .says("./p \"it's\" open.txt")
        .never_says("./p SECRET");
}

#[test]
fn a_changed_test_or_provided_file_is_judged_again_on_resuming() {
    let settings = "provide = 'staff'\n[[tests]]\nfiles = ['x.txt']\nstdout = 'x y'\n";
    let world = problem(settings);
    world.files("p", &[("x.txt", "x\n"), ("staff/y.txt", "y\n")]);
    world.file("class/a.sh", "cat x.txt y.txt");
    let resume = |world: &World| world.judge_with_own_cache("grade p class --resume --json -");
    assert_eq!(grades(&resume(&world)), ["a=1"]);
    resume(&world).says("1 result kept");
    for (name, changed, original) in [
        ("p/x.txt", "z\n", "x\n"),
        ("p/staff/y.txt", "z\n", "y\n"),
        ("p/problem.toml", &format!("{settings}exit = 1\n"), settings),
    ] {
        assert_eq!(grades(&resume(world.file(name, changed))), ["a=0"]);
        assert_eq!(grades(&resume(world.file(name, original))), ["a=1"]);
    }
}

#[test]
fn a_test_may_have_its_own_time_limit_which_the_flag_replaces() {
    let world = problem("time_limit = '50ms'\n[[tests]]\ntime_limit = '5s'\n");
    world.try_script("sleep 1.3").exits(0);
    world.judge("run p a.sh --time-limit 50ms").says("TLE");
}

#[test]
fn gen_says_which_tests_it_cannot_write() {
    let world = problem("[[tests]]\nexit = 1\n");
    world.test("p/tests/1", "1 2\n", "3\n");
    world.file("p/submissions/partially_accepted/a.sh", SUM_SH);
    world
        .judge("gen p --out out")
        .exits(0)
        .says("left out 1 test");
    assert_eq!(world.entries("out").len(), 2);
    world.judge("check p").exits(0);
}

#[test]
fn a_command_finds_the_program_behind_a_wrapper_and_inside_a_script() {
    let test =
        |line: &str| format!("[[tests]]\ncommand = \"{line}\"\nfiles = ['t.sh']\nstdout = '3'\n");
    let lines = [
        "timeout 5 ./calc",
        "bash -c 'exec ./calc'",
        "bash t.sh",
        "mkdir ./d && cd d && ../calc",
    ];
    let world = problem(&lines.map(test).concat());
    world.file("p/t.sh", "env A=1 ./other");
    assert_eq!(verdicts_of_tests(&world.try_script("echo 3")), ["AC"; 4]);
    world.judge("run p a.sh --detail score").says("?/4 passed");
}
