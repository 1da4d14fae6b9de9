//! Every file that looks like a test or like settings is used, named in a warning, or refused.

mod foreign_settings;

use crate::kattis::zipped;
use crate::world::{SUM_SH, World, column};

const UNUSED_TEST: &str = "this looks like part of a test, but it is not used";
const UNUSED_SETTINGS: &str = "this looks like settings, but it is not read";
const KATTIS: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n";

/// A+B in `t/` with these settings, with one test by this name. A right program lies in `p.sh`.
fn problem(settings: &[(&str, &str)], test: &str) -> World {
    let world = World::new();
    for (name, content) in settings {
        world.file(&format!("t/{name}"), content);
    }
    world.test(&format!("t/{test}"), "1 2\n", "3\n");
    world.file("p.sh", SUM_SH);
    world
}

fn plain() -> World {
    problem(&[], "1")
}

fn own() -> World {
    problem(&[("problem.toml", "")], "tests/1")
}

fn kattis() -> World {
    problem(&[("problem.yaml", KATTIS)], "data/secret/1")
}

fn test_names(world: &World, arguments: &str) -> Vec<String> {
    column(&world.result(arguments)["tests"], "name")
}

/// Adds a file, and sees that it is named while the problem still works.
#[track_caller]
fn assert_named(world: World, file: &str, message: &str) {
    world.file(&format!("t/{file}"), "5 5\n");
    let warning = format!("warning: t/{file}: {message}");
    world.judge("run t p.sh").exits(0).says(&warning);
    world.judge("check t --strict").exits(1).says(message);
}

#[test]
fn tests_numbered_by_group_and_letter_all_run() {
    let world = World::new();
    world.file("t/sum.dummy.in.1", "1 2\n");
    world.file("t/sum.dummy.out.1", "3\n");
    world.file("t/sum.in.1a", "5 5\n");
    world.file("t/sum.out.1a", "10\n");
    world.file("three.sh", "echo 3\n");
    let result = world.result("t three.sh --all");
    assert_eq!(column(&result["tests"], "name"), ["sum.1a", "sum.dummy.1"]);
    assert_eq!(result["verdict"], "WA");
}

#[test]
fn what_no_naming_takes_is_named() {
    for file in [
        "input2.csv",
        "case2.txt",
        "2.in.gz",
        "in/b.dat",
        "tests.zip",
        "1.out",
    ] {
        assert_named(plain(), file, UNUSED_TEST);
    }
    assert_named(plain(), "2.ans", "this answer has no input");
    assert_named(plain(), "1.yaml", UNUSED_SETTINGS);
    assert_named(plain(), "limits.txt", UNUSED_SETTINGS);
    assert_named(plain(), "checker.cpp", "this looks like a checker");
}

#[test]
fn what_lies_outside_a_problems_tests_is_named() {
    assert_named(own(), "2.in", UNUSED_TEST);
    assert_named(own(), "test/2.in", UNUSED_TEST);
    assert_named(own(), "problem.yaml", UNUSED_SETTINGS);
    assert_named(own(), ".timelimit", UNUSED_SETTINGS);
    assert_named(own(), "interactor.py", "this looks like a checker");
}

#[test]
fn what_a_kattis_package_leaves_out_is_named() {
    for file in [
        "data/2.in",
        "data/extra/2.in",
        "data/secret/big one.in",
        "data/secret/größe/2.in",
        "data/secret/input2.txt",
        "data/secret/2.files/words",
    ] {
        assert_named(kattis(), file, UNUSED_TEST);
    }
    assert_named(kattis(), "data/secret/1.yml", UNUSED_SETTINGS);
    for program in [
        "output_validators/my check.py",
        "submissions/accepted/a b.py",
    ] {
        assert_named(
            kattis(),
            program,
            "a file with such a name counts as absent",
        );
    }
    let with_both_names = kattis();
    with_both_names.file("t/data/secret/test_group.yaml", "");
    assert_named(
        with_both_names,
        "data/secret/testdata.yaml",
        UNUSED_SETTINGS,
    );
}

#[test]
fn a_kattis_name_that_is_nearly_right_is_refused() {
    for (file, help) in [
        ("data/secret/2.IN", "write `in` in place of `IN`"),
        ("data/Sample/2.in", "write `sample` in place of `Sample`"),
        ("Output_Validator/a.py", "write `output_validator`"),
        ("data/secret/test_group.yml", "exactly test_group.yaml"),
        ("Problem.toml", "exactly problem.toml"),
    ] {
        let world = kattis();
        world.file(&format!("t/{file}"), "");
        world.judge("run t p.sh").exits(2).says(help);
    }
}

#[test]
fn a_problem_toml_may_not_hide_a_packages_checker() {
    let world = kattis();
    world.file("t/problem.toml", "");
    world.file("t/output_validator/check.sh", "exit 43\n");
    world
        .judge("run t p.sh")
        .exits(2)
        .says("t/problem.yaml: problem.toml is read in its place");
    let checker = "checker = { path = 'output_validator', convention = 'kattis' }\n";
    world.file("t/problem.toml", checker);
    world.judge("run t p.sh").exits(1).says(UNUSED_SETTINGS);
}

#[test]
fn ordinary_files_raise_no_warning() {
    let everywhere = [
        "README.md",
        "notes.txt",
        "sol2.cpp",
        "Cargo.toml",
        "a.out",
        "figure1.png",
    ];
    let of_kattis = [
        "attachments/1.in",
        "data/secret/1.out",
        "data/secret/1.desc",
        "data/secret/1.in.statement",
        "data/secret/1.files/2.in",
    ];
    for (world, more) in [(plain(), &[][..]), (own(), &[]), (kattis(), &of_kattis)] {
        for file in everywhere.iter().chain(more) {
            world.file(&format!("t/{file}"), "text\n");
        }
        world.judge("run t p.sh --json t/out.json").exits(0);
        world.judge("run t p.sh").exits(0).never_says("warning: t/");
    }
}

#[test]
fn a_compiled_program_is_not_an_answer() {
    let world = World::new();
    world.file("p.sh", SUM_SH);
    world.file("t/input.txt", "1 2\n");
    world.file("t/output.txt", "3\n");
    world.file("t/sol", b"\x7fELF\0");
    world.judge("run t p.sh").exits(0).never_says("t/sol");
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let world = plain();
    for name in [b"\xe9.in".as_slice(), b"\xe8.ans"] {
        let path = world.path("t").join(std::ffi::OsStr::from_bytes(name));
        std::fs::write(path, "1 2\n").unwrap();
    }
    world.judge("run t p.sh").exits(2).says("has no answer");
}

#[test]
fn the_projects_settings_are_named_where_they_do_not_count() {
    let world = own();
    world.file("t/judge.toml", "time_limit = 7\n");
    let warning = format!("t/judge.toml: {UNUSED_SETTINGS}");
    world.judge("run t p.sh").exits(0).says(&warning);
    let from_inside = world.judge_from("t", "run . ../p.sh");
    from_inside.exits(0).never_says(UNUSED_SETTINGS);
}

#[test]
fn every_command_warns_with_a_few_names_and_a_count() {
    let world = problem(
        &[("problem.toml", "reference = 'r.sh'\n"), ("r.sh", SUM_SH)],
        "tests/1",
    );
    world.file("class/ann.sh", SUM_SH);
    for number in 100..150 {
        world.test(&format!("t/old/{number}"), "1 2\n", "3\n");
    }
    for command in [
        "run t p.sh",
        "grade t class",
        "show t",
        "gen t --out o",
        "check t",
        "solve t t/tests/1.in",
    ] {
        world
            .judge(command)
            .exits(0)
            .says("t/old/100.ans")
            .says("t/old/102.ans and 95 more")
            .says("it must lie in there")
            .never_says("t/old/103");
    }
}

#[test]
fn a_zip_and_a_folder_of_other_tests_are_accounted_for() {
    let world = own();
    world.file("t/stray.in", "");
    world.test("more/1", "1 2\n", "3\n");
    world.file("more/case2.txt", "");
    world
        .judge("run t p.sh --tests more")
        .says(&format!("more/case2.txt: {UNUSED_TEST}"))
        .never_says("stray");

    let entries: [(&str, &[u8]); 4] = [
        ("1.in", b"1 2"),
        ("1.ans", b"3"),
        ("2.ans", b""),
        ("3.ans", b""),
    ];
    world.file("z.zip", zipped(&entries));
    world
        .judge("run z.zip p.sh")
        .exits(0)
        .says("warning: z.zip/2.ans: this answer has no input")
        .says("the same goes for z.zip/3.ans");
}

#[test]
fn unused_files_are_named_where_no_test_is_found() {
    let world = World::new();
    world.file("t/q1.txt", "1 2\n");
    world.file("p.sh", SUM_SH);
    for command in ["run t p.sh", "check t"] {
        world
            .judge(command)
            .exits(2)
            .says("t/q1.txt")
            .says("no tests were found");
    }
}

#[test]
fn a_samples_pattern_that_matches_nothing_is_named() {
    let world = problem(
        &[("problem.toml", "\nsamples = ['tests/1.in']\n")],
        "tests/1",
    );
    world
        .judge("run t p.sh")
        .exits(0)
        .says("t/problem.toml:2: the pattern `tests/1.in` matches no test")
        .says("like `1`");
    world
        .judge("check t --strict")
        .exits(1)
        .says("unmatched-pattern");
}

#[test]
fn streams_and_checkers_under_other_names_are_named() {
    assert_named(plain(), "second/stdin", UNUSED_TEST);
    for name in ["compare.py", "verifier.cpp", "judge.py"] {
        assert_named(plain(), name, "this looks like a checker");
    }
}

#[test]
fn the_files_of_build_tools_are_not_tests_or_settings() {
    let world = plain();
    for name in ["Makefile.in", "requirements.in", "_config.yml"] {
        world.file(&format!("t/{name}"), "x\n");
    }
    world.judge("run t p.sh").exits(0).never_says("warning");
    world.test("t/requirements", "2 2\n", "4\n");
    assert_eq!(test_names(&world, "t p.sh"), ["1", "requirements"]);
}

#[test]
fn what_only_stands_for_a_test_is_refused() {
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 12345\n",
        "a".repeat(64)
    );
    for name in ["t/1.in", "t/1.ans"] {
        let world = plain();
        world.file(name, &pointer);
        world
            .judge("run t p.sh")
            .exits(2)
            .says(name)
            .says("git lfs pull");
    }
    let world = plain();
    world.run("ln", &["-s", "gone", "t/2.in"]).exits(0);
    world
        .judge("run t p.sh")
        .exits(2)
        .says("t/2.in: this link leads nowhere");
}

#[test]
fn a_tests_files_keep_hidden_names_empty_folders_and_the_right_to_run() {
    needs!("python3");
    for (world, test) in [(plain(), "t/1"), (kattis(), "t/data/secret/1")] {
        world.file(&format!("{test}.files/.hidden"), "#!/bin/sh\necho 3\n");
        std::fs::create_dir(world.path(&format!("{test}.files/empty"))).unwrap();
        world.file("p.sh", "test -d empty && ./.hidden\n");
        world
            .run("python3", &["-m", "zipfile", "-c", "t.zip", "t"])
            .exits(0);
        world.judge("gen t --out copy").exits(0);
        for problem in ["t", "t.zip", "copy"] {
            world
                .judge(&format!("run {problem} p.sh"))
                .exits(0)
                .never_says("not used");
        }
    }
}
