//! Checkers and interactors in both conventions, groups and partial scores.

use crate::world::{SUM_SH, World, column};

fn with_checker(convention: &str, script: &str) -> World {
    let world = World::with_sum();
    world.file(
        "sum/problem.toml",
        format!("tool_time_limit = '0.3s'\nchecker = {{ path = 'check.sh', convention = '{convention}' }}\n"),
    );
    world
        .file("sum/check.sh", script)
        .file("right", SUM_SH)
        .file("wrong", "#!/bin/sh\necho 4\n");
    world
}

#[test]
fn checkers_are_called_by_their_convention() {
    let testlib = "read a b < $1; [ $(cat $2) = $((a + b)) -a $(cat $3) = 3 ] && exit 0\necho 'wrong answer not the sum' >&2; exit 1\n";
    let kattis = "read a b < $1; [ $(cat) = $((a + b)) -a $(cat $2) = 3 ] && exit 42\necho 'not the sum' > ${3}judgemessage.txt; exit 43\n";
    for (convention, script) in [("testlib", testlib), ("kattis", kattis)] {
        assert_eq!(
            with_checker(convention, script)
                .judge("run sum right wrong --json -")
                .says("not the sum")
                .verdicts(),
            ["AC", "WA"]
        );
    }
}

#[test]
fn checkers_give_partial_scores() {
    for (convention, script, score) in [
        ("testlib", "echo 'points 0.25 nearly' >&2; exit 7", 25),
        (
            "testlib",
            "echo 'partially correct (40) some' >&2; exit 40",
            40,
        ),
        ("kattis", "echo 0.5 > $3/score_multiplier.txt; exit 42", 50),
        ("kattis", "echo 12 > $3/score.txt; exit 42", 12),
    ] {
        assert_eq!(
            with_checker(convention, script).result("sum right")["score"],
            score,
            "{script}"
        );
    }
}

#[test]
fn a_failing_checker_is_one_judge_error_with_its_message() {
    for (convention, script, cause) in [
        (
            "testlib",
            "echo dying >&2; kill -SEGV $$",
            "signal SIGSEGV\\ndying",
        ),
        ("testlib", "sleep 20", "ran out of time"),
        (
            "testlib",
            "echo 'FAIL the jury is wrong' >&2; exit 3",
            "the jury is wrong",
        ),
        (
            "testlib",
            "echo 'Traceback (most recent call last):' >&2; exit 1",
            "crashed",
        ),
        (
            "testlib",
            "echo 'points 7' >&2; exit 7",
            "700 points to a test worth 100",
        ),
        ("testlib", "exit 42", "set convention"),
        ("kattis", "exit 0", "not 42 or 43"),
        (
            "kattis",
            "echo many > $3/score.txt; exit 42",
            "not a number",
        ),
        (
            "kattis",
            "echo 1 > $3/score.txt; exit 43",
            "yet wrote a score",
        ),
    ] {
        let world = with_checker(convention, script);
        for number in 2..6 {
            world
                .file(&format!("sum/tests/{number}.in"), "1 2\n")
                .file(&format!("sum/tests/{number}.ans"), "3\n");
        }
        let ran = world.judge("run sum right --all --json -");
        assert_eq!(
            column(
                &ran.exits(3).says(cause).json()["results"][0]["tests"],
                "verdict"
            ),
            ["JE"],
            "{script}"
        );
    }
}

#[test]
fn groups_earn_points_and_wait_for_those_they_depend_on() {
    let world = World::new();
    let group = |name: &str, rest: &str| format!("[[groups]]\nname = '{name}'\n{rest}\n");
    let groups = [
        group("a", "points = 10"),
        group("b", "points = 30\nscoring = 'each'"),
        group("c", "points = 20\ndepends_on = ['b']"),
        group("d", "points = 5\ntests = ['x*']"),
    ];
    world
        .file("p/problem.toml", groups.concat())
        .file("sum", SUM_SH);
    for (name, answer) in [
        ("sample/1", 3),
        ("a/1", 0),
        ("a/2", 3),
        ("b/1", 3),
        ("b/2", 0),
        ("b/3", 3),
        ("c/1", 3),
        ("x1", 3),
    ] {
        world
            .file(&format!("p/tests/{name}.in"), "1 2\n")
            .file(&format!("p/tests/{name}.ans"), format!("{answer}\n"));
    }
    for (options, run) in [("-j 1", 6), ("-j 8", 6), ("--all", 8)] {
        let result = world.result(&format!("p sum {options}"));
        assert_eq!(
            column(&result["groups"], "score"),
            ["0", "0", "20", "0", "5"]
        );
        assert_eq!(
            column(&result["groups"], "verdict"),
            ["AC", "WA", "WA", "null", "AC"]
        );
        assert_eq!(
            (
                result["score"].as_u64(),
                result["max_score"].as_u64(),
                column(&result["tests"], "name").len()
            ),
            (Some(25), Some(65), run)
        );
    }
    world
        .file("p/tests/stray.in", "")
        .judge("run p sum")
        .exits(2)
        .says("the test `stray` is in no group");
}

/// The number 7 is to be guessed in at most five tries.
fn guessing_game(convention: &str, accept: u8, reject: u8) -> World {
    let world = World::new();
    let interactor = format!(
        "read secret < $1\nfor try in 1 2 3 4 5; do\n read guess || exit {reject}\n\
         case $guess in $secret) echo yes; exit {accept};; [0-9]) echo no;; *) exit {reject};; esac\ndone\nexit {reject}\n"
    );
    world.file(
        "game/problem.toml",
        format!("time_limit = '0.2s'\ninteractor = {{ path = 'talk.sh', convention = '{convention}' }}\n"),
    );
    world
        .file("game/talk.sh", interactor)
        .file("game/tests/1.in", "7\n");
    world
}

#[test]
fn interactive_verdicts_are_the_same_over_a_hundred_runs() {
    let players = [
        ("AC", "for n in 5 6 7; do echo $n; read reply; done"),
        ("WA", "exec yes 1"),
        ("WA", "echo nonsense; kill -SEGV $$"),
        ("WA", "exit 0"),
        ("RE", "echo 1; read reply; kill -SEGV $$"),
        ("RE", "echo 7; exit 9"),
        ("TLE", "read reply"),
    ];
    for (world, runs) in [
        (guessing_game("kattis", 42, 43), 100),
        (guessing_game("testlib", 0, 1), 10),
    ] {
        for number in 2..=runs {
            world.file(&format!("game/tests/{number}.in"), "7\n");
        }
        for (verdict, script) in players {
            let jobs = if verdict == "TLE" { 25 } else { 4 };
            let result = world
                .file("p", format!("#!/bin/sh\n{script}\n"))
                .result(&format!("game p --all -j {jobs}"));
            assert_eq!(
                column(&result["tests"], "verdict"),
                vec![verdict; runs],
                "{script}"
            );
        }
    }
}

#[test]
fn an_interactive_failure_shows_the_end_of_the_dialogue() {
    let world = guessing_game("kattis", 42, 43);
    world
        .file(
            "p",
            "#!/bin/sh\necho 1; read reply; echo oops; read reply\n",
        )
        .judge("run game p")
        .exits(1)
        .says("sent: 1\n              got:  no\n              sent: oops\n");
    world
        .file("game/talk.sh", "read guess; kill -SEGV $$\n")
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
    world
        .file("sum/talk.sh", "cat $1; read sum; echo $sum > $2\n")
        .file("sum/check.sh", "cmp $2 $3\n");
    world.expect("AC", "right", SUM_SH, "");
    world.expect("WA", "wrong", "#!/bin/sh\necho 4\n", "");
}
