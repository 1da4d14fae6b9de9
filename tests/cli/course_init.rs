//! What `judge init` writes, run as its service would run it.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::course::grades;
use crate::world::{JUDGE, Ran, World};

const RIGHT_PY: &str = "input()\nprint(sum(map(int, input().split())))\n";

/// A new course in `folder`, with judge where its pipeline looks for it.
fn course(folder: &str, options: &str) -> World {
    let world = World::new();
    world
        .judge(&format!("init course {folder} {options}"))
        .exits(0);
    fs::create_dir(world.path(folder).join("bin")).unwrap();
    fs::copy(JUDGE, world.path(folder).join("bin/judge")).unwrap();
    world
}

/// Runs the shell steps of one job, after shellcheck has passed them.
fn run_job(world: &World, pipeline: &str, job: &str, variables: &[(&str, &str)]) -> Ran {
    let pipeline: Value = serde_saphyr::from_str(&world.read(pipeline)).unwrap();
    let lists = [
        &pipeline["default"]["before_script"],
        &pipeline[job]["script"],
        &pipeline["jobs"][job]["steps"],
    ];
    let steps = lists.into_iter().filter_map(Value::as_array).flatten();
    let script: Vec<&str> = steps
        .filter_map(|step| step.as_str().or(step["run"].as_str()))
        .collect();
    world.file(
        "job.sh",
        format!("#!/bin/bash\nset -e\n{}\n", script.join("\n")),
    );
    Ran::of(world.command("shellcheck").arg("job.sh")).exits(0);
    let mut command = world.command("bash");
    for (name, value) in [&pipeline["env"], &pipeline["variables"]]
        .into_iter()
        .filter_map(Value::as_object)
        .flatten()
    {
        command.env(name, value.as_str().map_or(value.to_string(), String::from));
    }
    Ran::of(command.arg("job.sh").envs(variables.iter().copied()))
}

#[test]
fn a_new_problem_works_and_nothing_is_overwritten() {
    needs!("python3");
    let world = World::new();
    world
        .judge("init problem add")
        .exits(0)
        .says("judge run add");
    assert_eq!(
        world.judge("run add --json -").exits(0).verdicts(),
        ["AC", "WA"]
    );
    world.judge("check add").exits(0).never_says("warning:");
    fs::remove_file(world.path("add/gen.py")).unwrap();
    world
        .file("add/statement.md", "mine")
        .judge("init problem add")
        .exits(2)
        .says("nothing was written");
    assert!(world.read("add/statement.md") == "mine" && !world.path("add/gen.py").exists());

    world
        .judge("init course --ci none")
        .exits(0)
        .says("judge grade week1 class");
    assert_eq!(
        grades(world.judge("grade week1 class --json -").exits(0)),
        ["student-a=10", "student-b=2"]
    );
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
        Ran::of(
            world
                .command("actionlint")
                .arg(".github/workflows/grade.yml"),
        )
        .exits(0);
    }
}

#[test]
fn the_pipelines_grade_a_class_and_a_student() {
    needs!("python3", "shellcheck");
    for (service, file) in [
        ("github", ".github/workflows/grade.yml"),
        ("gitlab", ".gitlab-ci.yml"),
    ] {
        let world = course(".", &format!("--ci {service}"));
        world.file("class/student-c.pdf", "%PDF");
        for shard in ["1", "2"] {
            let variables = [
                ("SHARD", shard),
                ("SHARDS", "2"),
                ("CI_NODE_INDEX", shard),
                ("CI_NODE_TOTAL", "2"),
            ];
            run_job(&world, file, "grade", &variables).exits(0);
        }
        run_job(&world, file, "report", &[])
            .exits(0)
            .says("2 of 3 students graded");
        assert!(
            world
                .read("grades/feedback/student-a.txt")
                .contains("Grade: 10 of 10")
        );

        let world = course(".", &format!("--ci {service} --for student"));
        let user = [
            ("GITHUB_ACTOR", "student-a"),
            ("GITLAB_USER_LOGIN", "student-a"),
        ];
        run_job(&world, file, "grade", &user)
            .exits(1)
            .says("below the pass mark");
        run_job(
            world.file("submission/sum.py", RIGHT_PY),
            file,
            "grade",
            &user,
        )
        .exits(0);
        fs::remove_file(world.path("bin/judge")).unwrap();
        run_job(&world, file, "grade", &user)
            .exits(1)
            .says("Commit a Linux build of judge");
    }
}

/// Gradescope copies `run_autograder` to the root of its layout, and starts it there.
fn autograder(world: &World) -> Command {
    let mut command = world.command("bash");
    command
        .arg("source/run_autograder")
        .env("AUTOGRADER_ROOT", world.path(""));
    command
}

fn results(world: &World) -> Value {
    serde_json::from_str(&world.read("results/results.json")).unwrap()
}

#[test]
fn the_gradescope_scripts_always_leave_valid_results() {
    needs!("python3", "gcc", "g++", "shellcheck");
    let world = course("source", "--ci gradescope");
    Ran::of(
        world
            .command("shellcheck")
            .args(["source/setup.sh", "source/run_autograder"]),
    )
    .exits(0);
    Ran::of(
        world
            .command("bash")
            .arg("source/setup.sh")
            .env("AUTOGRADER_ROOT", world.path("")),
    )
    .exits(0);
    let outcome = |score: f64, text: &str| {
        Ran::of(&mut autograder(&world)).exits(0);
        let results = results(&world);
        assert!(
            results["score"] == score && results.to_string().contains(text),
            "{results}"
        );
    };
    world.file("submission/essay.pdf", "%PDF");
    outcome(0.0, "only `essay.pdf`");
    world.file("submission/my work.py", "print(");
    outcome(0.0, "SyntaxError");
    world
        .file("submission/my work.py", RIGHT_PY)
        .file("submission/judge.toml", "broken");
    outcome(10.0, "passed");
    world.file("source/judge.toml", "time_limit = ");
    outcome(0.0, "judge.toml:1");
}

#[test]
fn killed_after_two_tests_of_five_gradescope_keeps_their_points() {
    let world = course("source", "--ci gradescope");
    world.file(
        "source/judge.toml",
        "time_limit = \"60s\"\n[assignments.week1]\nproblems = [{ problem = \"five\" }]",
    );
    for test in 1..=5 {
        world
            .file(&format!("source/five/{test}.in"), format!("{test}\n"))
            .file(&format!("source/five/{test}.ans"), "ok\n");
    }
    world.file(
        "submission/a.sh",
        "read n\nif [ $n = 3 ]; then sleep 50; fi\necho ok\n",
    );
    // In place of the script, so that the judge itself is what is killed.
    world.file(
        "source/run_autograder",
        world
            .read("source/run_autograder")
            .replace("\nbin/judge", "\nexec bin/judge"),
    );
    let mut child = autograder(&world).stdout(Stdio::null()).spawn().unwrap();
    while !(world.path("results/results.json").exists() && results(&world)["score"] == 40.0) {
        assert!(child.try_wait().unwrap().is_none(), "{}", results(&world));
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let results = results(&world);
    assert!(
        results["score"] == 40.0
            && results["output"]
                .as_str()
                .unwrap()
                .contains("stopped before its end"),
        "{results}"
    );
}
