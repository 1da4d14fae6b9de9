//! What students are shown: the detail levels, and a Gradescope file however the command ends.

use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::reports::WRONG_SH;
use crate::world::{Ran, SUM_SH, World, column, items, spawn_quietly};

fn gradescope(world: &World) -> Value {
    world.read_json("results.json")
}

/// All that Gradescope lets a student read.
fn visible(file: &Value) -> String {
    let mut text = file["output"].to_string();
    for entry in items(&file["tests"]) {
        if entry["visibility"] == "visible" {
            text += &entry.to_string();
        }
    }
    text
}

/// A problem `p` whose hidden test has `SECRET` in its name, input and answer.
fn with_a_secret() -> World {
    let world = World::new();
    world.file("p/problem.toml", "");
    world.test("p/tests/sample/1", "PUBLIC\n", "3\n");
    world.test("p/tests/secret/SECRET-name", "SECRET-input\n", "SECRET\n");
    world
}

/// Leaks its input on both streams, and on a hidden test through its exit code too.
const LEAKING_SH: &str = "#!/bin/sh
read x
echo $x
echo $x >&2
[ $x = PUBLIC ] || exit 77
";

const REPORT_FILES: [&str; 6] = [
    "results.json",
    "summary.md",
    "junit",
    "markdown",
    "html",
    "json",
];

struct DetailLevel {
    option: &'static str,
    shows_sample: bool,
    files_with_secrets: &'static [&'static str],
}

const DETAIL_LEVELS: [DetailLevel; 4] = [
    DetailLevel {
        option: "",
        shows_sample: true,
        files_with_secrets: &["junit", "markdown", "html", "json"],
    },
    DetailLevel {
        option: "--detail samples",
        shows_sample: true,
        files_with_secrets: &["json"],
    },
    DetailLevel {
        option: "--detail score",
        shows_sample: false,
        files_with_secrets: &["json"],
    },
    DetailLevel {
        option: "--detail full",
        shows_sample: true,
        files_with_secrets: &REPORT_FILES,
    },
];

/// Judges as on GitHub, and writes all of `REPORT_FILES`.
fn write_every_report(world: &World, option: &str) -> Ran {
    let reports =
        "--gradescope results.json --junit junit --markdown markdown --html html --json json";
    world.file("summary.md", "");
    let mut command = world.judge_command(&format!("run p echo.sh --all {reports} {option}"));
    command.env("GITHUB_ACTIONS", "true");
    command.env("GITHUB_STEP_SUMMARY", "summary.md");
    Ran::of(&mut command)
}

#[test]
fn the_detail_level_decides_what_each_report_reveals() {
    let world = with_a_secret();
    world.file("echo.sh", LEAKING_SH);
    for level in DETAIL_LEVELS {
        let ran = write_every_report(&world, level.option);
        assert_eq!(ran.stderr.contains("PUBLIC"), level.shows_sample, "{ran}");
        for file in REPORT_FILES {
            let text = world.read(file);
            let context = format!("{} {file}: {text}", level.option);
            let shows_secrets = level.files_with_secrets.contains(&file);
            assert_eq!(text.contains("SECRET"), shows_secrets, "{context}");
            assert_eq!(text.contains(" 77"), shows_secrets, "{context}");
            let shows_sample = level.shows_sample || file == "json";
            assert_eq!(text.contains("PUBLIC"), shows_sample, "{context}");
        }
    }
}

const CHECKER_THAT_FAILS_ON_SECRETS: &str = "#!/bin/sh
grep -q PUBLIC $1 && exit 0
cat $1 >&2
exit 3
";

#[test]
fn a_judge_error_is_neither_a_zero_nor_a_leak() {
    let world = with_a_secret();
    world.file("p/problem.toml", "checker = \"check.sh\"\n");
    world.file("p/check.sh", CHECKER_THAT_FAILS_ON_SECRETS);
    world.file("a.sh", WRONG_SH);
    world
        .judge("run p a.sh --gradescope results.json --csv csv")
        .exits(3)
        .says("SECRET-input");

    let file = gradescope(&world);
    assert!(!file.to_string().contains("SECRET"), "{file}");
    assert!(visible(&file).contains("is not its grade"), "{file}");
    assert!(file["tests"][0]["score"].is_null());
    let entries = items(&file["tests"]);
    assert!(entries.iter().any(|entry| entry["visibility"] == "hidden"));
    assert!(world.read("csv").contains("a.sh,JE,,100"));
}

#[test]
fn a_compile_error_is_a_zero_with_the_compilers_message() {
    needs!("python3");
    let world = World::with_sum();
    world.file("a.py", "def (\n");
    world
        .judge("run sum a.py --gradescope results.json")
        .exits(1);
    let file = gradescope(&world);
    assert_eq!(file["score"], 0.0);
    assert_eq!(file["tests"][0]["max_score"], 100.0);
    assert!(visible(&file).contains("SyntaxError"));
}

/// Runs a command that is refused, and gives the file that replaced an earlier full score.
#[track_caller]
fn gradescope_after_failure(world: &World, arguments: &str) -> Value {
    world.file("results.json", r#"{"score": 100}"#);
    world
        .judge(&format!("run {arguments} --gradescope results.json"))
        .exits(2);
    let file = gradescope(world);
    assert_eq!(file["score"], 0.0, "{file}");
    assert!(visible(&file).contains("is not its grade"), "{file}");
    file
}

#[test]
fn a_command_that_fails_early_leaves_its_error_for_gradescope() {
    let world = with_a_secret();
    world.file("a.sh", SUM_SH);
    world.file("a.pdf", "%PDF");
    for (arguments, culprit) in [
        ("p a.sh --no-such-option", "--no-such-option"),
        ("p absent.py", "absent.py"),
        ("p a.pdf", "a.pdf"),
    ] {
        let file = gradescope_after_failure(&world, arguments);
        assert!(visible(&file).contains(culprit), "{file}");
    }

    world.file("p/tests/secret/SECRET-unanswered.in", "1\n");
    let file = gradescope_after_failure(&world, "p a.sh");
    assert!(file.to_string().contains("SECRET-unanswered"), "{file}");
    assert!(!visible(&file).contains("SECRET"), "{file}");

    world.file("judge.toml", "time_limit = \n");
    let file = gradescope_after_failure(&world, "p a.sh");
    assert!(visible(&file).contains("judge.toml"));
    let on_stdout = world.judge("run p a.sh --gradescope -").json();
    assert!(visible(&on_stdout).contains("judge.toml"));
}

#[test]
fn a_source_file_named_by_mistake_is_not_overwritten() {
    let world = World::with_sum();
    world.file("a.py", "print(3)\n");
    world
        .judge("run sum --gradescope a.py")
        .exits(2)
        .says("source file");
    assert_eq!(world.read("a.py"), "print(3)\n");
}

const TEN_POINTS_A_TEST: &str = r#"time_limit = "60s"
[[groups]]
name = "g"
points = 50
scoring = "each"
"#;

const STALLS_ON_THIRD_TEST: &str = "#!/bin/sh
read n
[ $n -lt 3 ] || sleep 60
echo 0
";

/// Waits for at most 50 s. The caller's assertions fail if the score never came.
fn wait_for_score(world: &World, score: f64) {
    let deadline = Instant::now() + Duration::from_secs(50);
    while gradescope(world)["score"] != score && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn killed_after_two_tests_of_five_it_keeps_their_points() {
    let world = World::new();
    world.file("p/problem.toml", TEN_POINTS_A_TEST);
    for number in 1..=5 {
        world.test(&format!("p/tests/g/{number}"), format!("{number}\n"), "0\n");
    }
    world.file("a.sh", STALLS_ON_THIRD_TEST);
    for signal in [Signal::KILL, Signal::TERM] {
        world.file("results.json", r#"{"score": 0}"#);
        let mut command = world.judge_command("run p a.sh -j 1 --gradescope results.json");
        let mut judge = spawn_quietly(&mut command);
        wait_for_score(&world, 20.0);
        kill_process(Pid::from_child(&judge), signal).unwrap();
        judge.wait().unwrap();

        let file = gradescope(&world);
        assert_eq!(file["score"], 20.0, "{file}");
        assert!(visible(&file).contains("stopped before its end"), "{file}");
        let scores = column(&file["tests"], "score");
        assert_eq!(scores[..3], ["20.0", "null", "null"]);
        let names = column(&file["tests"], "name");
        assert_eq!(names[..3], ["p", "p: hidden 1", "p: hidden 2"]);
    }
}

#[test]
fn saved_results_keep_to_the_detail_on_the_terminal_too() {
    let world = World::with_sum();
    world.file("a.sh", "echo 77");
    world.judge("run sum a.sh --json r.json").exits(1);
    world.judge("report r.json").says("got 77");
    world
        .judge("report r.json --detail score")
        .exits(1)
        .never_says("got 77");
}
