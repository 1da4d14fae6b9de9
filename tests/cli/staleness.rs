//! Nothing stale is reused: a warm or a resumed command gives what a cold one would.

mod edits;

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::course::{grades, two_tests};
use crate::world::{Ran, SUM_SH, World, c_main};

#[track_caller]
fn resume(world: &World, arguments: &str) -> Ran {
    world.judge_with_own_cache(&format!("grade {arguments} --resume --json -"))
}

/// A Kattis package whose one test has no answer, and a file that the reference prints.
fn with_test_files() -> World {
    let world = World::new();
    world.file(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nlimits: {time_limit: 2}\n",
    );
    world.file("p/data/secret/1.in", "\n");
    world.file("p/data/secret/1.files/a/word", "old\n");
    world.file("p/submissions/accepted/a.sh", "cat */word\n");
    world
}

#[test]
fn an_edit_to_a_tests_files_gives_a_new_answer() {
    let world = with_test_files();
    world.judge_with_own_cache("run p").exits(0);
    world.file("p/data/secret/1.files/a/word", "new\n");
    world.judge_with_own_cache("run p").exits(0);
}

#[test]
fn moving_one_of_a_tests_files_is_a_change() {
    needs_landlock!();
    let world = with_test_files();
    world.file("class/ann.sh", "cat a/word; true\n");
    assert_eq!(grades(&resume(&world, "p class")), ["ann=100"]);
    world
        .run(
            "mv",
            &["p/data/secret/1.files/a", "p/data/secret/1.files/b"],
        )
        .exits(0);
    assert_eq!(grades(&resume(&world, "p class")), ["ann=0"]);
}

#[test]
fn an_edit_to_a_readable_file_is_a_change_for_builds_and_runs() {
    needs_landlock!();
    needs!("gcc");
    let world = World::with_sum();
    let staff = world.path("staff").display().to_string();
    let settings = format!(
        "[languages.c]\nreadable = ['{staff}']\n[languages.shell]\nreadable = ['{staff}/value']\n"
    );
    world.file("judge.toml", settings);
    world.file(
        "class/builds.c",
        c_main(&format!("printf(\"%d\",\n#include \"{staff}/value\"\n);")),
    );
    world.file("class/runs.sh", format!("cat {staff}/value\n"));
    for (value, expected) in [
        ("4", ["builds=0", "runs=0"]),
        ("3", ["builds=100", "runs=100"]),
    ] {
        world.file("staff/value", value);
        assert_eq!(grades(&resume(&world, "sum class")), expected);
    }
}

#[test]
fn the_extensions_of_a_language_decide_a_build() {
    needs!("gcc");
    let world = World::with_sum();
    world.file(
        "a/main.c",
        c_main(r#"int three(void); printf("%d", three());"#),
    );
    world.file("a/three.i", "int three(void) { return 3; }\n");
    world.file("judge.toml", "[languages.c]\nextensions = ['c', 'i']\n");
    world.judge_with_own_cache("run sum a").exits(0);
    world.file("judge.toml", "");
    world.judge_with_own_cache("run sum a").exits(1).says("CE");
}

#[test]
fn a_whole_class_meets_one_version_of_the_tests() {
    needs_landlock!();
    let world = World::with_sum();
    // One answer is small enough to be kept in memory, and the other is not.
    world.test("sum/tests/2", "1 2\n", format!("3{}\n", " ".repeat(10_000)));
    for name in ["a", "b", "c"] {
        world.file(&format!("class/{name}.sh"), "sleep 0.5; echo 3\n");
    }
    let mut command = world.judge_command_with_own_cache("grade sum class -j 1 --json -");
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut judge = command.spawn().unwrap();
    while !world.path("cache/judge/journals").exists() && judge.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(5));
    }
    world.file("sum/tests/1.ans", "4\n");
    world.file("sum/tests/2.ans", "4\n");
    let ran = Ran::from(judge.wait_with_output().unwrap());
    assert_eq!(grades(&ran), ["a=100", "b=100", "c=100"]);
}

#[test]
fn what_a_missing_module_may_have_failed_is_judged_again() {
    needs_landlock!();
    needs!("python3");
    let world = World::with_sum();
    world
        .run("python3", &["-m", "venv", "--without-pip", "venv"])
        .exits(0);
    world.file("class/ann.py", "import three\n");
    world.file("class/bob.py", "oops(\n");
    world.file(
        "class/cy.py",
        "try: import three\nexcept ImportError: print(4)\n",
    );
    let grade = || {
        let mut command = world.judge_command_with_own_cache("grade sum class --resume --json -");
        Ran::of(command.env("PATH", world.path("venv/bin")))
    };
    assert_eq!(grades(&grade()), ["ann=0", "bob=0", "cy=0"]);

    grade().says("1 result kept from the journal, 2 to judge");

    let module = world.entries("venv/lib")[0].join("site-packages/three.py");
    world.file(module.to_str().unwrap(), "print(3)\n");
    assert_eq!(grades(&grade()), ["ann=100", "bob=0", "cy=100"]);
}

#[test]
fn a_build_is_not_kept_for_a_limit_that_it_would_miss() {
    let world = World::with_sum();
    world.file("a.slow", "echo 3\n");
    let language = "[languages.slow]\nextensions = ['slow']\ntool = ['sh']\n\
                    compile = ['sleep', '1.5']\nrun = ['{tool}', '{dir}/{entry}']\n";
    for (limit, status) in [("0.1s", 1), ("9s", 0), ("0.1s", 1)] {
        world.file(
            "judge.toml",
            format!("compile_time_limit = '{limit}'\n{language}"),
        );
        world.judge_with_own_cache("run sum a.slow").exits(status);
    }
}

#[test]
fn equal_work_is_kept_when_a_class_is_unpacked_or_moved() {
    needs_landlock!();
    needs!("python3");
    let world = two_tests();
    world.file("class/ann/sum.sh", SUM_SH);
    world.file("class/bob.sh", "echo 3\n");
    world
        .run("python3", &["-m", "zipfile", "-c", "class.zip", "class"])
        .exits(0);
    resume(&world, "sum class.zip").says("2 to judge");
    resume(&world, "sum class").says("2 results kept from the journal, 0 to judge");

    world.run("mv", &["class", "section"]).exits(0);
    world.file("section/bob.sh", SUM_SH);
    let ran = resume(&world, "sum section");
    ran.says("1 result kept from the journal, 1 to judge");
    assert_eq!(grades(&ran), ["ann=100", "bob=100"]);
}

#[test]
fn a_zip_that_is_replaced_by_one_of_the_same_size_and_time_is_unpacked_again() {
    needs!("python3");
    let world = World::new();
    world.file("a.sh", "echo 3\n");
    for (answer, status) in [(3, 0), (4, 1)] {
        let pack = format!(
            "import os, zipfile
with zipfile.ZipFile('p.zip', 'w') as z: z.writestr('1.in', ''), z.writestr('1.ans', '{answer}')
os.utime('p.zip', (0, 0))"
        );
        world.run("python3", &["-c", &pack]).exits(0);
        world.judge_with_own_cache("run p.zip a.sh").exits(status);
    }
}

#[test]
fn a_counterexample_is_sought_again_once_the_generator_has_changed() {
    needs_landlock!();
    let world = World::with_sum();
    world.file(
        "sum/problem.toml",
        "reference = 'ref.sh'\ngenerators.any = 'gen.sh'\n",
    );
    world.file("sum/ref.sh", SUM_SH);
    world.file("class/ann.sh", "echo 0\n");
    for input in ["50 60", "70 80"] {
        world.file("sum/gen.sh", format!("echo {input}\n"));
        resume(&world, "sum class --counterexamples 2s").says(input);
    }
    resume(&world, "sum class").never_says("70 80");
}
