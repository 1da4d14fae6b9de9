//! Other judges' settings are read, or else refused by name.

use super::{UNUSED_SETTINGS, kattis, plain, problem, test_names};
use crate::world::SUM_SH;

/// The format, its settings file, what that holds, and the name of a test.
const FOREIGN: [(&str, &str, &str, &str); 10] = [
    ("CMS", "task.yaml", "name: sum\ntime_limit: 1\n", "1"),
    (
        "DMOJ",
        "init.yml",
        "test_cases:\n- {in: 1.in, out: 1.ans}\n",
        "1",
    ),
    ("Hydro", "config.yaml", "type: default\ntime: 1s\n", "1"),
    (
        "Hydro",
        "testdata/config.yaml",
        "checker_type: testlib\n",
        "testdata/1",
    ),
    (
        "Hydro",
        "problem.yaml",
        "title: Sum\npid: P1\n",
        "testdata/1",
    ),
    (
        "sinol",
        "config.yml",
        "title: Sum\nscores:\n  1: 100\n",
        "1",
    ),
    (
        "Library Checker",
        "info.toml",
        "timelimit = 2.0\n[[tests]]\n",
        "in/1",
    ),
    (
        "TPS",
        "problem.json",
        "{\"name\": \"sum\", \"has_checker\": true}",
        "tests/1",
    ),
    ("UOJ", "problem.conf", "n_tests 1\n", "1"),
    (
        "FPS",
        "problem.xml",
        "<?xml version=\"1.0\"?><fps version=\"1.2\"/>",
        "1",
    ),
];

#[test]
fn other_judges_formats_are_refused_by_name_unless_bare_tests_are_asked_for() {
    for (format, file, content, test) in FOREIGN {
        let world = problem(&[(file, content)], test);
        world
            .judge("run t p.sh")
            .exits(2)
            .says(&format!(
                "t/{file}: these settings are in the {format} format"
            ))
            .says("--bare-tests");
        world
            .judge("run t p.sh --bare-tests")
            .exits(0)
            .says(&format!("t/{file}: {UNUSED_SETTINGS}"));
        world.judge("check t --strict --bare-tests").exits(1);
    }
}

#[test]
fn bare_tests_are_taken_from_where_their_format_keeps_them() {
    let world = problem(&[("problem.json", "{\"has_grader\": false}")], "tests/1");
    world.file("t/gen/manual/01.in", "1 2\n");
    assert_eq!(test_names(&world, "t p.sh --bare-tests"), ["tests/1"]);
}

#[test]
fn every_command_that_loads_a_problem_takes_bare_tests() {
    let world = problem(&[("task.yaml", "n_input: 1\n")], "1");
    world.file("problems/cms/task.yaml", "n_input: 1\n");
    world.file("class/ann.sh", SUM_SH);
    world.file("gen.sh", "echo $1 1\n");
    let stress = "stress t p.sh --generator gen.sh --reference p.sh --count 2";
    for command in [
        "grade t class",
        "check t",
        "show t",
        "gen t --out o",
        "list",
        stress,
    ] {
        world.judge(command).exits(2).says("CMS");
        world.judge(&format!("{command} --bare-tests")).exits(0);
    }
    for command in ["solve t t/1.in", "harden t"] {
        world.judge(command).exits(2).says("CMS");
        world
            .judge(&format!("{command} --bare-tests"))
            .never_says("CMS");
    }
    world.judge_from("t", "check").exits(2).says("CMS");
}

#[test]
fn a_problem_toml_is_read_whatever_lies_beside_it() {
    let world = problem(
        &[
            ("problem.toml", "time_limit = 7"),
            ("task.yaml", "n_input: 1"),
        ],
        "1",
    );
    for options in ["", "--bare-tests"] {
        let ran = world.judge(&format!("run t p.sh {options} --json -"));
        ran.says(&format!("t/task.yaml: {UNUSED_SETTINGS}"));
        assert_eq!(ran.first_result()["time_limit_ms"], 7000);
    }
}

#[test]
fn other_settings_that_bear_on_verdicts_are_refused() {
    for (file, content, cause) in [
        (
            "meta.json",
            "{\"timeLimit\": 5}",
            "they could change verdicts",
        ),
        ("inner/problem.toml", "", "a problem inside the folder"),
    ] {
        let world = problem(&[(file, content)], "inner/1");
        world.judge("run t p.sh").exits(2).says(file).says(cause);
        world.judge("run t p.sh --bare-tests").exits(0).says(file);
    }
}

#[test]
fn domjudges_time_limit_is_used() {
    let ini = "; made by hand\r\nname = \"A\r\n+ B\"\r\ntimelimit='7'\r\ncolor=#ff0000\r\n";
    let legacy = problem(&[("problem.yaml", "")], "data/secret/1");
    for world in [legacy, plain()] {
        world.file("t/domjudge-problem.ini", ini);
        let ran = world.judge("run t p.sh --json -");
        assert_eq!(
            ran.never_says("domjudge").first_result()["time_limit_ms"],
            7000
        );
        world.judge("show t").says("A + B");
    }
    let with_its_own = kattis();
    with_its_own.file("t/domjudge-problem.ini", ini);
    with_its_own
        .judge("run t p.sh")
        .says("domjudge-problem.ini:4: this time limit is passed over, since 1 s");
}

#[test]
fn faults_in_domjudges_file_are_named_with_their_line() {
    for (line, exit_code, message) in [
        ("timelimit = soon", 2, "`soon` is not a time"),
        ("timelimit: 7", 2, "expected a line of the form"),
        ("name = 'Sum", 2, "this quote is never closed"),
        (
            "special_compare = float",
            2,
            "`special_compare` names `float`",
        ),
        ("time_limit = 7", 0, "this key is not known"),
    ] {
        let world = problem(
            &[("domjudge-problem.ini", &format!("points=1\n{line}\n"))],
            "1",
        );
        let message = format!("t/domjudge-problem.ini:2: {message}");
        world.judge("run t p.sh").exits(exit_code).says(&message);
    }
}
