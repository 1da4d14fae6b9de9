//! What students are shown: the detail levels, and a Gradescope file however the command ends.

use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::reports::WRONG_SH;
use crate::world::{Ran, SUM_SH, World, column};

fn gradescope(world: &World) -> Value {
    serde_json::from_str(&world.read("results.json")).unwrap()
}

/// All that Gradescope lets a student read.
fn visible(file: &Value) -> String {
    let entries = file["tests"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|entry| entry["visibility"] == "visible");
    entries.fold(file["output"].to_string(), |text, entry| {
        text + &entry.to_string()
    })
}

fn with_a_secret() -> World {
    let world = World::new();
    world.file("p/problem.toml", "");
    world
        .file("p/tests/sample/1.in", "PUBLIC\n")
        .file("p/tests/sample/1.ans", "3\n");
    world
        .file("p/tests/secret/SECRET-name.in", "SECRET-input\n")
        .file("p/tests/secret/SECRET-name.ans", "SECRET\n");
    world
}

#[test]
fn the_detail_level_decides_what_each_report_reveals() {
    let world = with_a_secret();
    world.file(
        "echo.sh",
        "#!/bin/sh\nread x\necho $x\necho $x >&2\n[ $x = PUBLIC ] || exit 77\n",
    );
    let files = [
        "results.json",
        "summary.md",
        "junit",
        "markdown",
        "html",
        "json",
    ];
    for (option, shows_sample, shows_secret) in [
        ("", true, [false, false, true, true, true, true]),
        (
            "--detail samples",
            true,
            [false, false, false, false, false, true],
        ),
        (
            "--detail score",
            false,
            [false, false, false, false, false, true],
        ),
        ("--detail full", true, [true; _]),
    ] {
        let reports =
            "--gradescope results.json --junit junit --markdown markdown --html html --json json";
        let mut command = world
            .file("summary.md", "")
            .judge_command(&format!("run p echo.sh --all {reports} {option}"));
        let ran = Ran::of(
            command
                .env("GITHUB_ACTIONS", "true")
                .env("GITHUB_STEP_SUMMARY", "summary.md"),
        );
        assert_eq!(ran.stderr.contains("PUBLIC"), shows_sample, "{ran}");
        for (file, shows_secret) in files.into_iter().zip(shows_secret) {
            let text = world.read(file);
            assert_eq!(
                [text.contains("SECRET"), text.contains(" 77")],
                [shows_secret; 2],
                "{option} {file}: {text}"
            );
            assert_eq!(
                text.contains("PUBLIC"),
                shows_sample || file == "json",
                "{option} {file}: {text}"
            );
        }
    }
}

#[test]
fn a_judge_error_is_neither_a_zero_nor_a_leak() {
    let world = with_a_secret();
    world
        .file("p/problem.toml", "checker = \"check.sh\"\n")
        .file("a.sh", WRONG_SH);
    world.file(
        "p/check.sh",
        "#!/bin/sh\ngrep -q PUBLIC $1 && exit 0\ncat $1 >&2\nexit 3\n",
    );
    world
        .judge("run p a.sh --gradescope results.json --csv csv")
        .exits(3)
        .says("SECRET-input");
    let file = gradescope(&world);
    assert!(
        !file.to_string().contains("SECRET") && visible(&file).contains("is not its grade"),
        "{file}"
    );
    assert!(
        file["tests"][0]["score"].is_null()
            && column(&file["tests"], "visibility").contains(&"hidden".into())
    );
    assert!(world.read("csv").contains("a.sh,JE,,100"));
}

#[test]
fn a_compile_error_is_a_zero_with_the_compilers_message() {
    needs!("python3");
    let world = World::with_sum();
    world
        .file("a.py", "def (\n")
        .judge("run sum a.py --gradescope results.json")
        .exits(1);
    let file = gradescope(&world);
    assert!(
        file["score"] == 0.0
            && file["tests"][0]["max_score"] == 100.0
            && visible(&file).contains("SyntaxError")
    );
}

#[test]
fn a_command_that_fails_early_leaves_its_error_for_gradescope() {
    let world = with_a_secret();
    world.file("a.sh", SUM_SH).file("a.pdf", "%PDF");
    let failing = |arguments: &str| {
        world
            .file("results.json", r#"{"score": 100}"#)
            .judge(&format!("run {arguments} --gradescope results.json"))
            .exits(2);
        let file = gradescope(&world);
        assert!(
            file["score"] == 0.0 && visible(&file).contains("is not its grade"),
            "{file}"
        );
        file
    };
    assert!(visible(&failing("p a.sh --no-such-option")).contains("--no-such-option"));
    assert!(visible(&failing("p absent.py")).contains("absent.py"));
    assert!(visible(&failing("p a.pdf")).contains("a.pdf"));
    world.file("p/tests/secret/SECRET-unanswered.in", "1\n");
    let file = failing("p a.sh");
    assert!(
        file.to_string().contains("SECRET-unanswered") && !visible(&file).contains("SECRET"),
        "{file}"
    );
    world.file("judge.toml", "time_limit = \n");
    assert!(visible(&failing("p a.sh")).contains("judge.toml"));
    assert!(visible(&world.judge("run p a.sh --gradescope -").json()).contains("judge.toml"));
}

#[test]
fn a_source_file_named_by_mistake_is_not_overwritten() {
    let world = World::with_sum();
    world
        .file("a.py", "print(3)\n")
        .judge("run sum --gradescope a.py")
        .exits(2)
        .says("source file");
    assert_eq!(world.read("a.py"), "print(3)\n");
}

#[test]
fn killed_after_two_tests_of_five_it_keeps_their_points() {
    let world = World::new();
    world.file(
        "p/problem.toml",
        "time_limit = \"60s\"\n[[groups]]\nname = \"g\"\npoints = 50\nscoring = \"each\"\n",
    );
    for test in 1..=5 {
        world
            .file(&format!("p/tests/g/{test}.in"), format!("{test}\n"))
            .file(&format!("p/tests/g/{test}.ans"), "0\n");
    }
    world.file(
        "a.sh",
        "#!/bin/sh\nread n\n[ $n -lt 3 ] || sleep 60\necho 0\n",
    );
    for signal in [rustix::process::Signal::KILL, rustix::process::Signal::TERM] {
        let mut command = world
            .file("results.json", "{\"score\": 0}")
            .judge_command("run p a.sh -j 1 --gradescope results.json");
        let mut judge = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let deadline = Instant::now() + Duration::from_secs(50);
        while gradescope(&world)["score"] != 20.0 && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        rustix::process::kill_process(rustix::process::Pid::from_child(&judge), signal).unwrap();
        judge.wait().unwrap();
        let file = gradescope(&world);
        assert!(
            file["score"] == 20.0 && visible(&file).contains("stopped before its end"),
            "{file}"
        );
        assert_eq!(
            column(&file["tests"], "score")[..3],
            ["20.0", "null", "null"]
        );
        assert_eq!(
            column(&file["tests"], "name")[..3],
            ["p", "p: hidden 1", "p: hidden 2"]
        );
    }
}
