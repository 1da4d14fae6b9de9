//! What the release at commit deefa4d read and wrote still opens, and still means the same.
//!
//! The files lie in `tests/released/deefa4d/`, whose README says what wrote each.

mod class;
mod flags;
mod json;
mod seeds;

use serde_json::Value;

use self::json::{assert_same_fields, assert_same_meaning};
use crate::world::{Ran, World, column, items, project_file};

const RELEASE: &str = "tests/released/deefa4d";

/// The text of a file that the release wrote.
fn written(name: &str) -> String {
    project_file(&format!("{RELEASE}/written/{name}"))
}

fn written_json(name: &str) -> Value {
    serde_json::from_str(&written(name)).unwrap()
}

/// A world with a copy of one of the release's folders at its top.
fn world_of(folder: &str) -> World {
    let world = World::new();
    world.copy_from_project(&format!("{RELEASE}/{folder}/."), ".");
    world
}

/// A world with a copy of one of the release's problems, under the problem's name.
fn world_with_problem(name: &str) -> World {
    let world = World::new();
    world.copy_from_project(&format!("{RELEASE}/{name}"), name);
    world
}

/// `SNAPSHOTS=overwrite` has no effect here, since the release's files are a record.
#[track_caller]
fn assert_same_text(today: &str, released: &str) {
    let released = snapbox::Data::text(released).raw();
    snapbox::Assert::new().eq(today, released);
}

/// One command of a recorded session, with the lines that follow it.
struct Step {
    arguments: String,
    lines: Vec<String>,
}

/// Reads a file in which each command is a line that starts with `$ judge `.
fn steps_of(name: &str) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for line in written(name).lines() {
        match line.strip_prefix("$ judge ") {
            Some(arguments) => steps.push(Step {
                arguments: arguments.to_owned(),
                lines: Vec::new(),
            }),
            None => steps.last_mut().unwrap().lines.push(line.to_owned()),
        }
    }
    assert!(!steps.is_empty(), "{name} holds no command");
    steps
}

/// Asserts that a command's JSON has the fields and the values that the release gave.
#[track_caller]
fn assert_as_released(ran: &Ran, name: &str) {
    let released = written_json(&format!("json/{name}.json"));
    assert_same_fields(&ran.json(), &released);
    assert_same_meaning(&ran.json(), &released);
}

#[test]
fn every_setting_gives_the_same_verdicts_scores_groups_and_limits() {
    let ran = world_of("project").judge("run --all --json -");
    assert_as_released(ran.exits(1), "run");
}

#[test]
fn check_gives_the_same_findings() {
    let ran = world_of("project").judge("check sum --json -");
    assert_as_released(ran.exits(1), "check");
}

#[test]
fn an_assignment_gives_the_same_grades() {
    let ran = world_of("project").judge("grade week1 class --json -");
    assert_as_released(ran.exits(1), "grade");
}

#[test]
fn what_init_wrote_gives_the_same_results() {
    needs!("python3");
    let world = world_of("written/init");
    assert_as_released(world.judge("run --json -").exits(0), "init-run");
    let graded = world.judge("grade week1 class --json -");
    assert_as_released(graded.exits(0), "init-grade");
}

#[test]
fn show_solve_gen_and_stress_give_the_same_json() {
    let world = world_of("project");
    let shown = world.judge("show sum --json -");
    assert_as_released(shown.exits(0), "show");
    let solved = world.judge("solve sum problems/sum/tests/two.in --json -");
    assert_as_released(solved.exits(0), "solve");
    let generated = world.judge("gen sum --out made --json -");
    assert_as_released(generated.exits(0), "gen");

    let faulty = "problems/sum/submissions/wrong_answer/small.sh";
    let options = "--count 100 --budget 5m --out found --json -";
    let stressed = world.judge(&format!("stress sum {faulty} {options}"));
    assert_as_released(stressed.exits(1), "stress");
}

#[test]
fn list_gives_the_same_problems() {
    let today = world_of("project").judge("list --json -").exits(0).json();
    let released = written_json("json/list.json");
    assert_same_fields(&today, &released);
    // The built-in problems come last, and may gain tests.
    for (index, problem) in items(&released["problems"]).iter().enumerate() {
        if problem["id"] == "bishop2" {
            break;
        }
        assert_same_meaning(&today["problems"][index], problem);
    }
}

#[test]
fn doctor_keeps_its_fields_and_reads_the_same_settings() {
    let world = world_of("project");
    let ran = Ran::of(world.judge_command("doctor --json -").env("PATH", ""));
    ran.says("install a shell");
    let today = ran.json();
    let released = written_json("json/doctor.json");
    assert_same_fields(&today, &released);
    assert_eq!(today["jobs"], released["jobs"]);
    let ids = column(&today["toolchains"], "id");
    for id in column(&released["toolchains"], "id") {
        assert!(ids.contains(&id), "the language `{id}` is gone");
    }
}

#[test]
fn harden_keeps_its_fields() {
    needs!("python3");
    let harmless = world_with_problem("max").judge("harden max --budget 3s --json -");
    let released = written_json("json/harden-max.json");
    assert_same_fields(&harmless.exits(0).json(), &released);

    let missed = world_with_problem("plus").judge("harden plus --budget 5m --out new --json -");
    let released = written_json("json/harden-plus.json");
    assert_same_fields(&missed.exits(1).json(), &released);
}

#[test]
fn saved_results_of_run_and_check_read_the_same() {
    let world = World::new();
    for command in ["run", "check"] {
        let saved = format!("json/{command}.json");
        world.file(&saved, written(&saved));
        let ran = world.judge(&format!("report {saved} --json - --csv report.csv"));
        assert_as_released(ran.exits(1), command);
        let released_csv = written(&format!("json/{command}.csv"));
        assert_eq!(cells(&world.read("report.csv")), cells(&released_csv));
    }
}

/// Which cells stand in quotes makes no difference to a reader.
fn cells(table: &str) -> Vec<csv::StringRecord> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(table.as_bytes());
    reader.into_records().map(Result::unwrap).collect()
}
