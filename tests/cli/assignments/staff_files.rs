//! `provide`, `entry`, `submit`, `languages`, `flags` and `build`.

use super::problem;
use crate::course::{assert_reason, grades, student};
use crate::course_downloads::zipped;
use crate::world::{SUM_SH, World};

const PRINTS_THREE: &str = "[[tests]]\nstdout = '3'\n";
const THREE_PY: &str = "def three(): return 3\n";
const THREE_C: &str = "int three(void) { return 3; }\n";
const MAIN_C: &str =
    "#include <stdio.h>\nint three(void);\nint main(void) { printf(\"%d\", three()); }\n";

fn hangman() -> World {
    let world = problem(&format!(
        "submit = ['hangman.py']\nprovide = 'staff'\nentry = 'drive.py'\n{PRINTS_THREE}"
    ));
    world.files(
        "p/staff",
        &[
            ("drive.py", "import hangman, rules\nprint(hangman.three() + rules.BONUS + int(open('bonus.txt').read()))"),
            ("rules.py", "BONUS = 0"),
            ("bonus.txt", "0"),
        ],
    );
    world
}

#[test]
fn a_file_that_is_plainly_the_one_asked_for_is_taken_with_a_note() {
    needs!("python3");
    let world = hangman();
    world.files(
        "class",
        &[
            ("capital/Hangman.py", THREE_PY),
            ("capital/notes.py", "oops("),
            ("deep/a/b/hangman.py", "from mine import three"),
            ("deep/a/b/mine.py", THREE_PY),
            ("lone.py", THREE_PY),
            ("missing/readme.txt", ""),
            ("prefixed/ps2_hangman.py", THREE_PY),
            ("prefixed/test_hangman.py", "import ps2_hangman"),
            ("slip/hangman.py", "def three(:"),
            ("two/hangman_v1.py", "def three(): pass"),
            ("two/hangman_v2.py", THREE_PY),
        ],
    );
    let ran = world.judge("grade p class --json -");
    let expected = [
        "capital=1",
        "deep=1",
        "lone=1",
        "missing=null",
        "prefixed=1",
        "slip=0",
        "two=null",
    ];
    assert_eq!(grades(&ran), expected);
    assert_eq!(ran.verdicts(), ["AC", "AC", "AC", "AC", "CE"]);
    assert_eq!(
        student(&ran, "prefixed")["notes"][0],
        "took `ps2_hangman.py` as `hangman.py`"
    );
    assert!(student(&ran, "deep")["notes"].is_null());
    assert_reason(
        &ran,
        "missing",
        "nothing was sent for `hangman.py`, only `readme.txt`",
    );
    assert_reason(
        &ran,
        "two",
        "`hangman_v1.py`, `hangman_v2.py` is `hangman.py`",
    );
}

#[test]
fn a_student_s_file_never_replaces_a_provided_one() {
    needs!("python3");
    let world = hangman();
    let idle = ("hangman.py", "def three(): return 0");
    for (id, name, content) in [
        ("driver", "drive.py", "print(3)"),
        ("data", "bonus.txt", "3"),
        ("module", "rules.py", "BONUS = 3"),
        ("package", "rules/__init__.py", "BONUS = 3"),
        ("folder", "bonus.txt/x", ""),
    ] {
        world.files(&format!("class/{id}"), &[idle, (name, content)]);
    }
    let ran = world.judge("grade p class --json -");
    assert_eq!(ran.verdicts(), ["WA"; 5], "{ran}");
    ran.says("used the staff's version in place of `drive.py`");
}

#[test]
fn another_language_or_a_ready_binary_has_no_grade() {
    needs!("gcc");
    let world = problem(&format!(
        "languages = ['c']\nflags = ['-Wall', '-Werror', '-DN=3']\n{PRINTS_THREE}"
    ));
    let right = "#include <stdio.h>\nint main(void) { printf(\"%d\", N); }";
    world.files(
        "class",
        &[
            ("CAPITAL.C", right),
            ("mixed/a.c", right),
            ("mixed/plot.py", "print(3)"),
            ("python.py", "print(3)"),
            ("script", "#!/bin/sh\necho 3"),
            ("warning.c", "int main(void) { int unused; }"),
        ],
    );
    world.file("class/binary", std::fs::read("/bin/true").unwrap());
    let ran = world.judge("grade p class --json -");
    let expected = [
        "binary=null",
        "CAPITAL=1",
        "mixed=1",
        "python=null",
        "script=null",
        "warning=0",
    ];
    assert_eq!(grades(ran.exits(1)), expected);
    assert_reason(
        &ran,
        "binary",
        "a ready executable, but this problem takes only C17",
    );
    assert_reason(
        &ran,
        "python",
        "in Python 3, but this problem takes only C17",
    );
    world
        .judge("run p class/python.py")
        .exits(2)
        .says("takes only C17");
}

#[test]
fn a_student_s_own_main_gives_way_to_the_staff_s() {
    needs!("gcc");
    let world = problem(&format!(
        "provide = 'staff'\nflags = ['-Wall', '-Werror']\n{PRINTS_THREE}"
    ));
    world.file("p/staff/drive.c", MAIN_C);
    let own_main = "int main(void) { }\n";
    world.files("class/apart", &[("three.c", THREE_C), ("try.c", own_main)]);
    world.file("class/inside.c", format!("{THREE_C}{own_main}"));
    assert_eq!(
        grades(&world.judge("grade p class --json -")),
        ["apart=1", "inside=1"]
    );
}

#[test]
fn a_makefile_runs_confined_and_only_if_the_problem_says_so() {
    needs!("make", "gcc");
    needs_landlock!();
    let world = problem(&format!("build = 'make'\nrun = ['./prog']\n{PRINTS_THREE}"));
    let makefile = "prog: src/main.c src/three.c\n\tcc -o $@ $^\n";
    let project = [("src/main.c", MAIN_C), ("src/three.c", THREE_C)];
    let outside = world.path("p/problem.toml").display().to_string();
    world
        .files("class/right/hw", &project)
        .file("class/right/hw/Makefile", makefile);
    world.files("class/curious", &project).file(
        "class/curious/Makefile",
        format!("{makefile}\tcat {outside}\n"),
    );
    world
        .files("class/nothing", &project)
        .file("class/nothing/Makefile", "all:\n");
    world.file("class/nothing/prog", std::fs::read("/bin/true").unwrap());
    let ran = world.judge("grade p class --json -");
    assert_eq!(grades(&ran), ["curious=0", "nothing=0", "right=1"]);
    ran.says("Permission denied")
        .says("the build did not make `prog`");

    world.file(
        "p/problem.toml",
        format!("provide = 'staff'\nbuild = 'make'\nrun = ['./prog']\n{PRINTS_THREE}"),
    );
    world
        .file("p/staff/Makefile", makefile)
        .file("class/nothing/GNUmakefile", "all:\n");
    let ran = world.judge("grade p class --json -");
    assert_eq!(grades(&ran), ["curious=1", "nothing=1", "right=1"]);

    world.file("p/problem.toml", PRINTS_THREE);
    assert_eq!(
        grades(&world.judge("grade p class --json -")),
        ["curious=1", "nothing=1", "right=1"]
    );
}

#[test]
fn the_files_that_a_problem_asks_for_go_to_it_in_an_assignment() {
    needs!("python3");
    let world = hangman();
    world.test("sum/1", "1 2\n", "3\n");
    world.file(
        "judge.toml",
        "[assignments.week]\nproblems = [{ problem = 'p' }, { problem = 'sum', weight = 10 }]",
    );
    world.files(
        "class/both",
        &[("ps2_hangman.py", THREE_PY), ("sum.sh", SUM_SH)],
    );
    world.files(
        "class/ending",
        &[("hangman.py", THREE_PY), ("sum.sh.txt", SUM_SH)],
    );
    world.files("class/one", &[("sum.sh", SUM_SH)]);
    assert_eq!(
        grades(&world.judge("grade week class --json -")),
        ["both=11", "ending=11", "one=10"]
    );
}

#[test]
fn a_build_and_a_command_find_the_folders_in_which_no_source_lies() {
    needs!("tar");
    let world = problem(
        "provide = 'staff'\nbuild = 'cp a.sh obj/ && cp obj/a.sh bin/prog'\n\
         [[tests]]\ncommand = 'sh bin/prog > out/3 && cat out/3'\nstdout = '3'\n",
    );
    world.files("p/staff", &[("bin/.gitkeep", ""), ("note.txt", "")]);
    world.files(
        "class/kept/hw",
        &[("a.sh", "echo 3"), ("b.txt", ""), ("obj/old.o", "\0")],
    );
    std::fs::create_dir(world.path("class/kept/hw/out")).unwrap();
    world
        .run("tar", &["czf", "class/packed.tgz", "class/kept/hw"])
        .exits(0);
    let entries: [(&str, &[u8]); 4] = [
        ("a.sh", b"echo 3"),
        ("b.txt", b""),
        ("obj/.gitkeep", b""),
        ("out/.gitkeep", b""),
    ];
    world.file("class/zipped.zip", zipped(&entries));
    world.file("class/without.sh", "echo 3");
    let ran = world.judge("grade p class --json -");
    assert_eq!(
        grades(&ran),
        ["kept=1", "packed=1", "without=0", "zipped=1"]
    );
    world.judge("run p class/kept").exits(0);
    world
        .judge("run p class/packed.tgz")
        .exits(2)
        .says("unpack the archive");
}

#[test]
fn a_submitted_file_may_lie_in_a_folder_that_has_another_s_name() {
    let world = problem("submit = ['notes', 'a.sh']\n[[tests]]\nstdout = '3'\n");
    world.files("sent", &[("notes/a.sh", "echo 3"), ("x/notes", "")]);
    world.judge("run p sent").exits(0);
}
