//! What `judge init` writes, run as its service would run it.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::course::grades;
use crate::world::{JUDGE, Ran, World, as_text, column, skip};

const RIGHT_PY: &str = "input()\nprint(sum(map(int, input().split())))\n";
const GITHUB_WORKFLOW: &str = ".github/workflows/grade.yml";
const GRADESCOPE_RESULTS: &str = "results/results.json";

/// A new course in `folder`, with judge where its pipeline looks for it.
fn course(folder: &str, options: &str) -> World {
    let world = World::new();
    world
        .judge(&format!("init course {folder} {options}"))
        .exits(0);
    // A build for another machine is refused, and is what this host runs all the same.
    let binary = world.path(folder).join("bin/judge");
    if !binary.exists() {
        fs::create_dir(binary.parent().unwrap()).unwrap();
        fs::copy(JUDGE, binary).unwrap();
    }
    world
}

#[test]
fn a_course_gets_a_binary_for_its_pipeline_or_the_reason_why_not() {
    let world = World::new();
    let ran = world.judge("init course github");
    if ran.exits(0).stdout.contains("wrote github/bin/judge") {
        let copy = world.path("github/bin/judge").display().to_string();
        world.run(&copy, &["list"]).exits(0).says("bishop2");
    } else {
        ran.says("cannot be the pipeline's bin/judge, since it");
        skip("this build would not run on GitHub's machines");
    }

    world.file("kept/bin/judge", "the staff's own");
    world
        .judge("init course kept")
        .exits(0)
        .never_says("wrote kept/bin/judge");
    assert_eq!(world.read("kept/bin/judge"), "the staff's own");
}

/// The shell steps of one job of a GitLab or GitHub pipeline, as one script.
fn script_of(pipeline: &Value, job: &str) -> String {
    let lists_of_steps = [
        &pipeline["default"]["before_script"],
        &pipeline[job]["script"],
        &pipeline["jobs"][job]["steps"],
    ];
    let mut script = String::from("#!/bin/bash\nset -e\n");
    for steps in lists_of_steps.into_iter().filter_map(Value::as_array) {
        for step in steps {
            // A step is a string for GitLab. For GitHub it is a table, which may have `run`.
            if let Some(commands) = step.as_str().or(step["run"].as_str()) {
                script += commands;
                script += "\n";
            }
        }
    }
    script
}

/// Runs the shell steps of one job, after shellcheck has passed them.
fn run_job(world: &World, pipeline_file: &str, job: &str, variables: &[(&str, &str)]) -> Ran {
    let pipeline: Value = serde_saphyr::from_str(&world.read(pipeline_file)).unwrap();
    world.file("job.sh", script_of(&pipeline, job));
    world.run("shellcheck", &["job.sh"]).exits(0);

    let mut bash = world.command("bash");
    bash.arg("job.sh");
    for key in ["env", "variables"] {
        if let Some(own_variables) = pipeline[key].as_object() {
            for (name, value) in own_variables {
                bash.env(name, as_text(value));
            }
        }
    }
    bash.envs(variables.iter().copied());
    Ran::of(&mut bash)
}

#[test]
fn a_new_problem_works_and_nothing_is_overwritten() {
    needs!("python3");
    let world = World::new();
    world
        .judge("init problem add")
        .exits(0)
        .says("judge run add");
    let judged = world.judge("run add --json -");
    assert_eq!(judged.exits(0).verdicts(), ["AC", "WA"]);
    world.judge("check add").exits(0).never_says("warning:");

    fs::remove_file(world.path("add/gen.py")).unwrap();
    world.file("add/statement.md", "mine");
    world
        .judge("init problem add")
        .exits(2)
        .says("nothing was written");
    assert_eq!(world.read("add/statement.md"), "mine");
    assert!(!world.path("add/gen.py").exists());

    world
        .judge("init course --ci none")
        .exits(0)
        .says("judge grade week1 class");
    let graded = world.judge("grade week1 class --json -");
    assert_eq!(grades(graded.exits(0)), ["student-a=10", "student-b=2"]);
    world
        .judge("init problem next")
        .exits(0)
        .says("problems/next/problem.toml");
    world
        .judge("init course")
        .exits(2)
        .says("judge.toml: is there already");
}

#[test]
fn the_workflows_pass_actionlint() {
    needs!("actionlint");
    for whom in ["class", "student"] {
        let world = World::new();
        world
            .judge(&format!("init course --ci github --for {whom}"))
            .exits(0);
        world.run("actionlint", &[GITHUB_WORKFLOW]).exits(0);
    }
}

fn assert_pipeline_grades_a_class(service: &str, pipeline_file: &str) {
    let world = course(".", &format!("--ci {service}"));
    world.file("class/student-c.pdf", "%PDF");
    for shard in ["1", "2"] {
        let variables = [
            ("SHARD", shard),
            ("SHARDS", "2"),
            ("CI_NODE_INDEX", shard),
            ("CI_NODE_TOTAL", "2"),
        ];
        run_job(&world, pipeline_file, "grade", &variables).exits(0);
    }
    run_job(&world, pipeline_file, "report", &[])
        .exits(0)
        .says("2 of 3 students graded");
    let feedback = world.read("grades/feedback/student-a.txt");
    assert!(feedback.contains("Grade: 10 of 10"));
}

fn assert_pipeline_grades_a_student(service: &str, pipeline_file: &str) {
    let world = course(".", &format!("--ci {service} --for student"));
    let user = [
        ("GITHUB_ACTOR", "student-a"),
        ("GITLAB_USER_LOGIN", "student-a"),
    ];
    let grade = || run_job(&world, pipeline_file, "grade", &user);
    grade().exits(1).says("below the pass mark");
    world.file("submission/sum.py", RIGHT_PY);
    grade().exits(0);
    fs::remove_file(world.path("bin/judge")).unwrap();
    grade().exits(1).says("Commit a Linux build of judge");
}

#[test]
fn the_pipelines_grade_a_class_and_a_student() {
    needs!("python3", "shellcheck");
    for (service, pipeline_file) in [("github", GITHUB_WORKFLOW), ("gitlab", ".gitlab-ci.yml")] {
        assert_pipeline_grades_a_class(service, pipeline_file);
        assert_pipeline_grades_a_student(service, pipeline_file);
    }
}

/// One of the course's scripts, started as Gradescope does it: from the root of its layout.
fn gradescope_script(world: &World, name: &str) -> Command {
    let mut command = world.command("bash");
    command.arg(format!("source/{name}"));
    command.env("AUTOGRADER_ROOT", world.path(""));
    command
}

#[track_caller]
fn assert_autograder_gives(world: &World, score: f64, text: &str) {
    Ran::of(&mut gradescope_script(world, "run_autograder")).exits(0);
    let results = world.read_json(GRADESCOPE_RESULTS);
    assert_eq!(results["score"], score, "{results}");
    assert!(results.to_string().contains(text), "{results}");
}

#[test]
fn the_gradescope_scripts_always_leave_valid_results() {
    needs!("python3", "gcc", "g++", "shellcheck");
    let world = course("source", "--ci gradescope");
    world
        .run("shellcheck", &["source/setup.sh", "source/run_autograder"])
        .exits(0);
    Ran::of(&mut gradescope_script(&world, "setup.sh")).exits(0);

    world.file("submission/essay.pdf", "%PDF");
    assert_autograder_gives(&world, 0.0, "only `essay.pdf`");
    world.file("submission/my work.py", "print(");
    assert_autograder_gives(&world, 0.0, "SyntaxError");
    world.file("submission/my work.py", RIGHT_PY);
    world.file("submission/judge.toml", "broken");
    assert_autograder_gives(&world, 10.0, "passed");
    world.file("source/judge.toml", "time_limit = ");
    assert_autograder_gives(&world, 0.0, "judge.toml:1");
}

const PATIENT_ASSIGNMENT: &str = r#"time_limit = "60s"
[assignments.week1]
problems = [{ problem = "five" }]"#;

const STALLS_ON_THIRD_TEST: &str = "read n
if [ $n = 3 ]; then sleep 50; fi
echo ok
";

/// A course whose submission passes two tests of five, and then stalls.
fn stalling_course() -> World {
    let world = course("source", "--ci gradescope");
    world.file("source/judge.toml", PATIENT_ASSIGNMENT);
    for number in 1..=5 {
        world.test(
            &format!("source/five/{number}"),
            format!("{number}\n"),
            "ok\n",
        );
    }
    world.file("submission/a.sh", STALLS_ON_THIRD_TEST);
    world
}

#[track_caller]
fn edit_autograder(world: &World, old: &str, new: &str) {
    let script = world.read("source/run_autograder");
    assert!(script.contains(old), "{script}");
    world.file("source/run_autograder", script.replace(old, new));
}

#[test]
fn the_gradescope_script_ends_at_its_deadline_and_shows_the_points_so_far() {
    let world = stalling_course();
    edit_autograder(&world, "deadline=9m", "deadline=10s");
    assert_autograder_gives(&world, 40.0, "stopped before its end");
    // An entry for the staff would keep the student from seeing the total.
    let results = world.read_json(GRADESCOPE_RESULTS);
    assert_eq!(column(&results["tests"], "visibility"), ["visible"; 3]);
}

#[test]
fn killed_after_two_tests_of_five_gradescope_keeps_their_points() {
    let world = stalling_course();
    // The judge takes the script's place, so that the judge itself is what is killed.
    let under_deadline = "timeout --foreground --kill-after=15s \"$deadline\"";
    edit_autograder(&world, under_deadline, "exec");

    let mut autograder = gradescope_script(&world, "run_autograder");
    let mut judge = autograder.stdout(Stdio::null()).spawn().unwrap();
    let results = || world.read_json(GRADESCOPE_RESULTS);
    while !world.path(GRADESCOPE_RESULTS).exists() || results()["score"] != 40.0 {
        assert!(judge.try_wait().unwrap().is_none(), "{}", results());
        std::thread::sleep(Duration::from_millis(10));
    }
    judge.kill().unwrap();
    judge.wait().unwrap();

    let results = results();
    assert_eq!(results["score"], 40.0, "{results}");
    let output = results["output"].as_str().unwrap();
    assert!(output.contains("stopped before its end"), "{results}");
}
