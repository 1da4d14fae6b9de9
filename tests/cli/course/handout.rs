//! `judge export --format handout`, and `judge run` on an assignment.

use std::fs;

use walkdir::WalkDir;

use super::{HALF_SH, WRONG_SH, two_tests};
use crate::course_downloads::unzipped;
use crate::world::{SUM_SH, World, column, items};

/// The name and the text of everything in `handout/`.
fn all_of_handout(world: &World) -> String {
    let mut text = String::new();
    for entry in WalkDir::new(world.path("handout")).into_iter().flatten() {
        text += &format!("{}\n", entry.file_name().display());
        text += &fs::read_to_string(entry.path()).unwrap_or_default();
    }
    text
}

/// Each example's student who is nearly right fares the same on the handout as on the public tests.
#[test]
fn each_kind_of_assignment_can_be_handed_out() {
    needs!("gcc", "g++", "python3", "javac", "valgrind");
    for (kind, problem) in [
        ("arguments", "findword"),
        ("driver", "stack"),
        ("junit", "fraction"),
        ("prompt", "coins"),
        ("pytest", "rhymes"),
    ] {
        let world = World::new();
        world.copy_from_project(&format!("examples/assignments/{kind}"), "staff");
        world
            .judge(&format!(
                "export staff/{problem} --format handout --out handout"
            ))
            .exits(0);
        assert!(!all_of_handout(&world).contains("reference"), "{kind}");

        let of_staff = world.result(&format!("staff/{problem} staff/class/nearly --all"));
        let public = items(&of_staff["tests"])
            .iter()
            .filter(|test| test["sample"] == true);
        let public = public.cloned().collect();
        let run = format!("run {problem} ../staff/class/nearly --all --json -");
        let of_student = world.judge_from("handout", &run).first_result();
        for field in ["name", "verdict"] {
            assert_eq!(
                column(&of_student["tests"], field),
                column(&public, field),
                "{kind}"
            );
        }
    }
}

const WITH_SECRETS: &str = r#"# SECRET: the trick is to add
reference = "SECRET.sh"
provide = "staff"
checker = "check.sh"
[generators]
SECRET = "SECRET-gen.sh"
[[recipes]]
name = "sample/made"
generator = "SECRET"
[[tests]]
name = "open"
args = ["common.txt"]
stdin = "2 2\n"
files = ["data"]
public = true
[[tests]]
name = "SECRET case"
args = ["common.txt", "extra.txt", "data/more.txt", "case*.dat", "hidden.py"]
stdin = "3 3\n"
hint = "SECRET"
"#;

fn problem_with_secrets() -> World {
    let world = World::new();
    world.file("sum/problem.toml", WITH_SECRETS);
    world.file("sum/SECRET.sh", format!("{SUM_SH}# SECRET\n"));
    world.file("sum/SECRET-gen.sh", "#!/bin/sh\necho 4 5\n");
    world.file("sum/check.sh", "#!/bin/sh\ncmp -s \"$2\" \"$3\"\n");
    world.file("sum/SECRET.h", "int SECRET;\n");
    world.file("sum/staff/common.txt", "for all\n");
    world.file("sum/staff/extra.txt", "SECRET\n");
    world.file("sum/staff/case1.dat", "SECRET\n");
    world.file("sum/staff/copy.bak", format!("{SUM_SH}# SECRET\n"));
    world.file("sum/staff/hidden.py", "import table\nimport shared\n");
    world.file("sum/staff/table.py", "SECRET = 1\n");
    world.file("sum/staff/starter.py", "import shared\n");
    world.file("sum/staff/shared.py", "LIMIT = 1\n");
    world.file("sum/data/more.txt", "SECRET\n");
    world.file("sum/data/plain.txt", "for all\n");
    world.file("sum/submissions/wrong_answer/SECRET.sh", WRONG_SH);
    world.test("sum/tests/SECRET", "1 2\n", "3\n");
    world.file("judge.toml", "[assignments.a]\nproblems = [{ problem = \"sum\" }]\n# SECRET\n[assignments.SECRET]\nproblems = []\n");
    world
}

#[test]
fn a_handout_holds_nothing_but_what_the_public_tests_need() {
    needs!("python3");
    let world = problem_with_secrets();
    world
        .judge("export a --format handout --out handout")
        .exits(0)
        .says("students can read it");
    let text = all_of_handout(&world);
    assert!(
        !text.contains("SECRET") && text.contains("plain.txt") && text.contains("LIMIT"),
        "{text}"
    );

    world.file("mine.sh", SUM_SH);
    let result = world
        .judge_from("handout", "run a ../mine.sh --json -")
        .exits(0)
        .first_result();
    assert_eq!(column(&result["tests"], "name"), ["sample/made", "open"]);

    world
        .judge("export a --format handout --out handout")
        .exits(2)
        .says("already exists");
    world
        .judge("export a --format handout --out lab.zip")
        .exits(0);
    let zip = unzipped(world.read_bytes("lab.zip"));
    assert_eq!(zip["lab/problems/sum/tests/sample/made.ans"], "9\n");
}

#[test]
fn what_cannot_be_handed_out_is_refused_and_leaves_nothing() {
    let world = problem_with_secrets();
    world.file(
        "sum/check.sh",
        "#!/bin/sh\nsh SECRET.sh < \"$1\" | cmp -s - \"$2\"\n",
    );
    let export = "export sum --format handout --out handout";
    world
        .judge(export)
        .exits(2)
        .says("the checker needs `SECRET.sh`, which is a solution");
    assert!(!world.path("handout").exists());

    two_tests()
        .judge(export)
        .exits(2)
        .says("sum has no public tests");
}

#[test]
fn a_suite_s_file_with_hidden_tests_in_it_is_refused() {
    needs!("python3");
    let world = World::new();
    world.file("p/ref.py", "def one():\n    return 1\n");
    world.file(
        "p/test_all.py",
        "def test_open():\n    pass\ndef test_shut():\n    pass\n",
    );
    let suite = |case: &str| {
        format!(
            "[[tests]]\nname = \"{case}\"\nsuite = \"pytest\"\nargs = [\"test_all.py::test_{case}\"]\n"
        )
    };
    let settings = format!(
        "reference = \"ref.py\"\n{}{}public = true\n",
        suite("shut"),
        suite("open")
    );
    world.file("p/problem.toml", settings);
    let ran = world.judge("export p --format handout --out handout");
    ran.exits(2)
        .says("problem.toml:6: `test_all.py` holds hidden tests as well as public ones");
}

#[test]
fn run_shares_a_student_s_files_out_among_an_assignment_s_problems() {
    let world = two_tests();
    world.test("zero/1", "1\n", "0\n");
    world.file(
        "judge.toml",
        "[assignments.a]\nproblems = [{ problem = \"sum\" }, { problem = \"zero\" }]\n",
    );
    world.file("work/my_sum.sh", HALF_SH);
    world.file("work/zero.sh", WRONG_SH);
    for files in ["work", "work/zero.sh work/my_sum.sh"] {
        let ran = world.judge(&format!("run a {files} --json -"));
        assert_eq!(ran.exits(1).verdicts(), ["WA", "AC"]);
        assert_eq!(ran.first_result()["score"], 50);
    }
    world
        .judge("run a work/zero.sh")
        .exits(0)
        .says("no file is named for sum");
    world.file("other.sh", SUM_SH);
    world
        .judge("run a other.sh")
        .exits(2)
        .says("may be meant for it; rename it");
    world
        .judge("run a .")
        .exits(2)
        .says("keep those files in a folder of their own");
}
