//! Checkers and interactors in both conventions, groups and partial scores.

use crate::world::{SUM_SH, World, column, items};

const TESTLIB_CHECKER: &str = r"read a b < $1
[ $(cat $2) = $((a + b)) -a $(cat $3) = 3 ] && exit 0
echo 'wrong answer not the sum' >&2
exit 1
";

const KATTIS_CHECKER: &str = r"read a b < $1
[ $(cat) = $((a + b)) -a $(cat $2) = 3 ] && exit 42
echo 'not the sum' > ${3}judgemessage.txt
exit 43
";

/// A+B with this checker, and the submissions `right` and `wrong`.
fn with_checker(convention: &str, script: &str) -> World {
    let world = World::with_sum();
    let checker = format!("checker = {{ path = 'check.sh', convention = '{convention}' }}");
    world.file(
        "sum/problem.toml",
        format!("tool_time_limit = '0.3s'\n{checker}\n"),
    );
    world.file("sum/check.sh", script);
    world.file("right", SUM_SH);
    world.file("wrong", "#!/bin/sh\necho 4\n");
    world
}

#[test]
fn checkers_are_called_by_their_convention() {
    for (convention, script) in [("testlib", TESTLIB_CHECKER), ("kattis", KATTIS_CHECKER)] {
        let ran = with_checker(convention, script).judge("run sum right wrong --json -");
        ran.says("not the sum");
        assert_eq!(ran.verdicts(), ["AC", "WA"]);
    }
}

#[track_caller]
fn assert_score(convention: &str, script: &str, score: u32) {
    let result = with_checker(convention, script).result("sum right");
    assert_eq!(result["score"], score, "{script}");
}

#[test]
fn checkers_give_partial_scores() {
    assert_score("testlib", "echo 'points 0.25 nearly' >&2; exit 7", 25);
    assert_score(
        "testlib",
        "echo 'partially correct (40) some' >&2; exit 40",
        40,
    );
    assert_score("kattis", "echo 0.5 > $3/score_multiplier.txt; exit 42", 50);
    assert_score("kattis", "echo 12 > $3/score.txt; exit 42", 12);
}

/// Of five tests, only the first is reported.
#[track_caller]
fn assert_one_judge_error(convention: &str, script: &str, cause: &str) {
    let world = with_checker(convention, script);
    world.repeat_sum_test(5);
    let ran = world.judge("run sum right --all --json -");
    ran.exits(3).says(cause);
    let verdicts = column(&ran.first_result()["tests"], "verdict");
    assert_eq!(verdicts, ["JE"], "{script}");
}

#[test]
fn a_failing_checker_is_one_judge_error_with_its_message() {
    for (script, cause) in [
        ("echo dying >&2; kill -SEGV $$", "signal SIGSEGV\\ndying"),
        ("sleep 20", "ran out of time"),
        (
            "echo 'FAIL the jury is wrong' >&2; exit 3",
            "the jury is wrong",
        ),
        (
            "echo 'points 7' >&2; exit 7",
            "700 points to a test worth 100",
        ),
        ("exit 42", "set convention"),
    ] {
        assert_one_judge_error("testlib", script, cause);
    }
    for (script, cause) in [
        ("exit 0", "not 42 or 43"),
        ("echo many > $3/score.txt; exit 42", "not a number"),
        ("echo 1 > $3/score.txt; exit 43", "yet wrote a score"),
    ] {
        assert_one_judge_error("kattis", script, cause);
    }
}

const FOUR_GROUPS: &str = "\
[[groups]]
name = 'a'
points = 10

[[groups]]
name = 'b'
points = 30
scoring = 'each'

[[groups]]
name = 'c'
points = 20
depends_on = ['b']

[[groups]]
name = 'd'
points = 5
tests = ['x*']
";

#[test]
fn groups_earn_points_and_wait_for_those_they_depend_on() {
    let world = World::new();
    world.file("p/problem.toml", FOUR_GROUPS);
    world.file("sum", SUM_SH);
    for passed in ["sample/1", "a/2", "b/1", "b/3", "c/1", "x1"] {
        world.test(&format!("p/tests/{passed}"), "1 2\n", "3\n");
    }
    for failed in ["a/1", "b/2"] {
        world.test(&format!("p/tests/{failed}"), "1 2\n", "0\n");
    }
    for (options, tests_run) in [("-j 1", 6), ("-j 8", 6), ("--all", 8)] {
        let result = world.result(&format!("p sum {options}"));
        let groups = &result["groups"];
        assert_eq!(column(groups, "score"), ["0", "0", "20", "0", "5"]);
        assert_eq!(column(groups, "verdict"), ["AC", "WA", "WA", "null", "AC"]);
        assert_eq!(result["score"], 25);
        assert_eq!(result["max_score"], 65);
        assert_eq!(items(&result["tests"]).len(), tests_run);
    }
    world.file("p/tests/stray.in", "");
    world
        .judge("run p sum")
        .exits(2)
        .says("the test `stray` is in no group");
}

/// The number 7 is to be guessed in at most five tries. The interactor exits with one of the codes.
fn guessing_game(convention: &str, accept: u8, reject: u8) -> World {
    let script = format!(
        "read secret < $1
        for try in 1 2 3 4 5; do
            read guess || exit {reject}
            case $guess in
                $secret) echo yes; exit {accept};;
                [0-9]) echo no;;
                *) exit {reject};;
            esac
        done
        exit {reject}\n"
    );
    let interactor = format!("interactor = {{ path = 'talk.sh', convention = '{convention}' }}");
    let world = World::new();
    world.file(
        "game/problem.toml",
        format!("time_limit = '0.2s'\n{interactor}\n"),
    );
    world.file("game/talk.sh", script);
    world.file("game/tests/1.in", "7\n");
    world
}

/// Each player's verdict, and its script.
const PLAYERS: [(&str, &str); 7] = [
    ("AC", "for n in 5 6 7; do echo $n; read reply; done"),
    ("WA", "exec yes 1"),
    ("WA", "echo nonsense; kill -SEGV $$"),
    ("WA", "exit 0"),
    ("RE", "echo 1; read reply; kill -SEGV $$"),
    ("RE", "echo 7; exit 9"),
    ("TLE", "read reply"),
];

fn assert_steady_verdicts(world: &World, runs: usize) {
    for number in 2..=runs {
        world.file(&format!("game/tests/{number}.in"), "7\n");
    }
    for (verdict, script) in PLAYERS {
        // A run that times out only waits, so many can do that at once.
        let jobs = if verdict == "TLE" { 25 } else { 4 };
        world.file("p", format!("#!/bin/sh\n{script}\n"));
        let result = world.result(&format!("game p --all -j {jobs}"));
        let verdicts = column(&result["tests"], "verdict");
        assert_eq!(verdicts, vec![verdict; runs], "{script}");
    }
}

#[test]
fn interactive_verdicts_are_the_same_over_a_hundred_runs() {
    assert_steady_verdicts(&guessing_game("kattis", 42, 43), 100);
    assert_steady_verdicts(&guessing_game("testlib", 0, 1), 10);
}

#[test]
fn an_interactive_failure_shows_the_end_of_the_dialogue() {
    let world = guessing_game("kattis", 42, 43);
    world.file(
        "p",
        "#!/bin/sh\necho 1; read reply; echo oops; read reply\n",
    );
    world
        .judge("run game p")
        .exits(1)
        .says("sent: 1\n              got:  no\n              sent: oops\n");

    world.file("game/talk.sh", "read guess; kill -SEGV $$\n");
    world
        .judge("run game p")
        .exits(3)
        .says("the interactor talk.sh ended with signal SIGSEGV");
}

#[test]
fn a_testlib_checker_reads_the_interactors_log() {
    let world = World::with_sum();
    world.file(
        "sum/problem.toml",
        "interactor = 'talk.sh'\nchecker = 'check.sh'\n",
    );
    world.file("sum/talk.sh", "cat $1; read sum; echo $sum > $2\n");
    world.file("sum/check.sh", "cmp $2 $3\n");
    world.expect("AC", "right", SUM_SH, "");
    world.expect("WA", "wrong", "#!/bin/sh\necho 4\n", "");
}
