//! Packages for Kattis and DOMjudge: they give the same verdicts, and problemtools accepts them.

mod adapters;
mod validator;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::world::{PROJECT, Ran, SUM_SH, World, as_text, column, items, project_file};

/// problemtools expects the toolchains of Kattis itself, such as Java 21 and gccgo.
const LANGUAGES_OF_THIS_HOST: &str = "\
python3: { compile: '/usr/bin/python3 -m py_compile {files}', run: '/usr/bin/python3 {mainfile}' }
java: { compile: 'javac -d {path} {files}' }
go: { compile: 'go build -o {binary} {files}' }
";

/// By the name of each submission's file, since it may have moved to another folder.
fn verdicts_and_scores(report: &Value) -> BTreeMap<String, String> {
    let entry = |result: &Value| {
        let name = as_text(&result["submission"]);
        let file = Path::new(&name).file_name().unwrap().display().to_string();
        (file, format!("{} {}", result["verdict"], result["score"]))
    };
    items(&report["results"]).iter().map(entry).collect()
}

fn assert_same_when_loaded_again(world: &World, original: &Value, package: &str) {
    let again = world.judge(&format!("run {package} --json -"));
    assert_eq!(
        verdicts_and_scores(&again.exits(0).json()),
        verdicts_and_scores(original)
    );
}

fn verify(world: &World, package: &str) {
    needs!("verifyproblem", "lualatex");
    world.file("config/problemtools/languages.yaml", LANGUAGES_OF_THIS_HOST);
    let mut command = world.command("verifyproblem");
    command.arg(package);
    command.env("XDG_CONFIG_HOME", world.path("config"));
    Ran::of(&mut command)
        .exits(0)
        .says("tested: 0 errors")
        .says("statement")
        .says("OK: AC");
}

/// The C++ form of the kind is the example of that name.
fn start_check_and_export(kind: &str, example: &str) -> (World, Value) {
    let world = World::new();
    world
        .judge(&format!("init problem p --kind {kind}"))
        .exits(0);
    world
        .run(
            "diff",
            &["-r", "p", &format!("{PROJECT}/examples/setting/{example}")],
        )
        .exits(0);
    let original = world.judge("check p --strict --json -").exits(0).json();
    // Its report is that of the package, loaded again.
    let exported = world.judge("export p --format kattis --out kattis --json -");
    assert_eq!(
        verdicts_and_scores(&exported.exits(0).never_says("warning").json()),
        verdicts_and_scores(&original)
    );
    verify(&world, "kattis");
    (world, original)
}

#[test]
fn the_example_with_subtasks() {
    needs!("g++", "python3");
    let (world, _) = start_check_and_export("subtasks", "diameter");
    assert!(
        world
            .path("kattis/data/secret/3-full/01-sample-1.in")
            .is_symlink()
    );
    assert!(
        world
            .read("kattis/problem_statement/problem.en.tex")
            .contains("\\section*{Input}")
    );
}

#[test]
fn the_example_with_a_checker() {
    needs!("g++", "python3");
    start_check_and_export("checker", "closest");
}

#[test]
fn the_interactive_example() {
    needs!("g++", "python3");
    let (world, original) = start_check_and_export("interactor", "guess");
    assert!(
        world
            .read("kattis/data/sample/1-1.interaction")
            .starts_with("<10\n>5\n<higher\n")
    );
    world.judge("show kattis").exits(0).says("sent: 5");

    world
        .judge("export kattis --format domjudge --out guess.zip")
        .exits(0);
    assert_same_when_loaded_again(&world, &original, "guess.zip");
}

/// With only these of its submissions, since three runs of all would take minutes.
fn check_and_export_built_in(problem: &str, submissions: &[&str]) {
    needs!("python3", "g++");
    let world = World::new();
    world.copy_from_project(&format!("problems/{problem}"), "p");
    for name in submissions {
        let code = project_file(&format!("submissions/{problem}/{name}"));
        world.file(&format!("p/submissions/{name}"), code);
    }
    let checked = world.judge("check p --json -");
    checked
        .exits(0)
        .never_says("goal-not-reached")
        .never_says("duplicate-test");
    let original = checked.json();
    assert_eq!(items(&original["results"]).len(), submissions.len());

    // Its report is that of the package, loaded again.
    let exported = world.judge("export p --format kattis --out package --json -");
    assert_eq!(
        verdicts_and_scores(&exported.exits(0).json()),
        verdicts_and_scores(&original)
    );
    verify(&world, "package");
}

#[test]
fn bishop2_passes_check_and_is_exported() {
    let submissions = [
        "accepted/layered_bfs.cpp",
        "wrong_answer/narrow_distance.c",
        "wrong_answer/prints_infinity.c",
        "run_time_error/past_last_row.rs",
    ];
    check_and_export_built_in("bishop2", &submissions);
}

#[test]
fn solitaire_passes_check_and_is_exported() {
    let submissions = [
        "accepted/bitboard_bfs.rs",
        "wrong_answer/keeps_state.c",
        "wrong_answer/exactly_eight_moves.c",
        "run_time_error/table_overrun.rs",
        "time_limit_exceeded/unpruned_dfs.rs",
    ];
    check_and_export_built_in("solitaire", &submissions);
}

/// A+B in `p/`, with a sample, two more tests and an accepted submission.
fn world_with(settings: &str) -> World {
    let world = World::new();
    world
        .file("p/problem.toml", settings)
        .file("p/statement.md", "Add them.\n");
    world.test("p/tests/sample/1", "1 2\n", "3\n");
    world.test("p/tests/a/1", "2 2\n", "4\n");
    world.test("p/tests/b/ö 1", "20 2\n", "22\n");
    world.file("p/submissions/accepted/sum.sh", SUM_SH);
    world
}

fn names_in_zip(world: &World, name: &str) -> Vec<String> {
    let archive = zip::ZipArchive::new(std::fs::File::open(world.path(name)).unwrap()).unwrap();
    archive
        .file_names()
        .map(|name| name.unwrap().to_string())
        .collect()
}

#[test]
fn a_zip_for_domjudge_has_its_files_at_the_root_and_a_folder_for_each_share() {
    let world = world_with(
        "time_limit = '1500ms'\n\
         groups = [{ name = 'a', points = 40 }, { name = 'b', points = 60, scoring = 'each', depends_on = ['a'] }]",
    );
    world.test("p/tests/b/2", "30 2\n", "32\n");
    world.file(
        "p/submissions/wrong_answer/half.sh",
        "#!/bin/sh\nread a b\necho $((a % 30 + b))\n",
    );
    world.file(
        "p/submissions/wrong_answer/late.sh",
        "#!/bin/sh\nread a b\n[ $a = 2 ] && echo 0 || echo $((a + b))\n",
    );
    world
        .file("p/submissions/accepted/two/main.sh", SUM_SH)
        .file("p/submissions/accepted/two/notes.txt", "");
    let original = world.judge("run p --json -").exits(0).json();
    assert_eq!(
        column(&original["results"], "score"),
        ["100", "100", "70", "0"]
    );

    world
        .judge("export p --format domjudge --out sum.zip")
        .exits(0);
    assert_same_when_loaded_again(&world, &original, "sum.zip");
    assert_eq!(
        world.result("sum.zip p/submissions/accepted/sum.sh")["time_limit_ms"],
        1500
    );
    let names = names_in_zip(&world, "sum.zip");
    for name in [
        "domjudge-problem.ini",
        "problem.txt",
        "submissions/accepted/two/",
        "submissions/partially_accepted/half.sh",
        "submissions/wrong_answer/late.sh",
        "data/secret/2-b/2-own/1-b-2/testdata.yaml",
    ] {
        assert!(
            names.iter().any(|own| own == name),
            "{name} is not among {names:?}"
        );
    }
}

#[test]
fn the_comparison_is_carried_over() {
    let world = world_with("tolerance = 1e-3");
    world.test("p/tests/a/1", "2 2\n", "4.001\n");
    world.test("p/tests/c", "0 0\n", "0 X\n");
    let with = |letter: &str| {
        format!("#!/bin/sh\nread a b\necho $((a + b))\n[ $a != 0 ] || echo {letter}\n")
    };
    world
        .file("p/submissions/accepted/sum.sh", with("X"))
        .file("p/submissions/wrong_answer/case.sh", with("x"));
    let original = world.judge("run p --json -").exits(0).json();
    let exported = world.judge("export p --format kattis --out p/sum");
    exported.exits(0).says("p/sum lies inside the problem");
    assert_same_when_loaded_again(&world, &original, "p/sum");
}

#[test]
fn what_the_format_cannot_express_is_refused_by_name() {
    let world = world_with("compare = 'ending'\ninput_file = 'in.txt'\nlanguages = ['shell']");
    world.file("p/tests/a/1.args", "-x");
    world.file("p/submissions/compile_error/a.c", "?");
    let ran = world.judge("export p --format kattis --out sum");
    ran.exits(2).says("a Kattis package cannot express");
    for obstacle in [
        "`ending`",
        "`input_file`",
        "`languages`",
        "arguments for the submission",
        "compile_error/a.c",
    ] {
        ran.says(obstacle);
    }
    assert!(!world.path("sum").exists());

    world
        .judge("export p --format kattis --out My-Sum")
        .exits(2)
        .says("a name such as mysum");
    world
        .judge("export p --format domjudge --out sum")
        .exits(2)
        .says("a name such as sum.zip");
}

#[test]
fn nothing_is_written_if_the_package_would_judge_differently() {
    let world = world_with("groups = [{ name = 'a', points = 1 }, { name = 'b', points = 1 }]");
    world.file(
        "p/submissions/wrong_answer/a.sh",
        "#!/bin/sh\nread a b\necho $((a / 2 * 2 + b))\n",
    );
    world.judge("run p").exits(0);
    let ran = world.judge("export p --format kattis --out sum");
    ran.exits(2)
        .says("this gets AC and 2 points")
        .says("sample counts only for the groups that include it");
    assert!(!world.path("sum").exists());
}

#[test]
fn submissions_of_one_stem_do_not_meet_in_one_folder() {
    let world = World::with_sum();
    world.file("sum/submissions/accepted/sol/main.sh", SUM_SH);
    world.file("sum/submissions/accepted/sol.v2/main.sh", "echo 3");
    world.judge("export sum --format kattis --out out").exits(0);
    assert_eq!(world.entries("out/submissions/accepted").len(), 2);
}
