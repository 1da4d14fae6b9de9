//! A mistake in a problem's settings is an error at its line, and never a class of zeros.

use super::problem;
use crate::course::{assert_reason, grades};
use crate::world::{SUM_SH, World};

const PASSES: &str = "[[tests]]\nexit = 0\n";

fn with_usual_files(settings: &str) -> World {
    let world = problem(settings);
    world.files(
        "p",
        &[
            ("right.sh", "echo 3"),
            ("data/a.txt", ""),
            ("more/a.txt", ""),
            ("staff/main.c", "int main(void) { return 0; }"),
            ("broken/main.c", "int main(void) { return }"),
        ],
    );
    world.file("class/a.sh", SUM_SH);
    world
}

#[track_caller]
fn assert_refused(settings: &str, line: usize, cause: &str) {
    let ran = with_usual_files(settings).judge("grade p class");
    ran.exits(2)
        .says(&format!("problem.toml:{line}:"))
        .says(cause);
}

#[test]
fn in_a_test() {
    for (keys, line, cause) in [
        ("stdot = 'x'", 2, "did you mean `stdout`?"),
        (
            "languages = ['c']",
            2,
            "belongs above the file's first table",
        ),
        ("command = './a < a.txt'", 2, "no run is given `a.txt`"),
        (
            "files = ['data']\nstdout = { file = 'data/a.txt' }",
            2,
            "`data/a.txt`, which is a hidden test's",
        ),
        ("stdout = 4", 2, "a text in quotes"),
        ("stdout = { endng = '4' }", 2, "did you mean `ending`?"),
        ("stdout = { ending = '4', regex = '4' }", 2, "in one way"),
        ("stdout = { contains = ' ' }", 2, "nothing to look for"),
        ("stdout = { numbers = 'none' }", 2, "nothing to look for"),
        ("stdout = { regex = 'a(' }", 2, "not a regular expression"),
        ("stdout = { reference = true }", 2, "no reference solution"),
        (
            "stdout = { file = 'data/b.txt' }",
            2,
            "did you mean `data/a.txt`?",
        ),
        ("stdin = { file = 'data' }", 2, "is not a file"),
        (
            "files = ['data/a.txt', 'more/a.txt']",
            2,
            "both be called `a.txt`",
        ),
        ("files = ['.']", 2, "would give `problem.toml`"),
        ("creates = { '../x' = '' }", 2, "not the name of one file"),
        ("exit = 256", 2, "from 0 to 255"),
        ("exit = 'all'", 2, "\"any\""),
        ("points = -1", 1, "between 0 and a billion"),
        ("points = nan", 1, "between 0 and a billion"),
        ("extra_credit = true", 1, "no test has points"),
        ("name = ''", 1, "one line"),
        (
            "name = 'a'\n[[tests]]\nname = 'a'",
            3,
            "already a test named `a`",
        ),
        ("command = 'ls'\nargs = ['-l']", 1, "remove `args`"),
        ("command = 'echo \"open'", 2, "cannot read this line"),
        (
            "command = 'true | no-such-program'",
            2,
            "`no-such-program` is not installed",
        ),
        ("report = 'out.xml'", 1, "`command`"),
        ("suite = 'unittest'", 2, "unknown value"),
        ("suite = 'pytest'", 1, "needs a reference"),
        ("suite = 'pytest'\nexit = 1", 1, "judged by its cases"),
        (
            "suite = 'pytest'\nargs = ['test_x.py']",
            3,
            "does not exist",
        ),
        ("languages = ['c']", 2, "unknown key"),
    ] {
        assert_refused(&format!("[[tests]]\n{keys}\n"), line, cause);
    }
}

#[test]
fn in_the_files_or_the_build() {
    needs!("gcc", "make");
    for (keys, line, cause) in [
        ("languages = ['C++']", 1, "did you mean `cpp`?"),
        ("languages = []", 1, "at least one word"),
        (
            "languages = ['c']\nsubmit = ['a.py']",
            1,
            "no file of `submit`",
        ),
        ("submit = ['*.c']", 1, "not the name of one file"),
        ("provide = 'staf'", 1, "did you mean `staff`?"),
        ("provide = '.'", 1, "to every submission"),
        (
            "provide = 'data'\nreference = 'data/a.txt'",
            1,
            "to every submission",
        ),
        ("provide = 'staff'\nsubmit = ['main.c']", 2, "also provided"),
        (
            "provide = 'staff'\nentry = 'mian.c'",
            2,
            "did you mean `main.c`?",
        ),
        ("provide = 'data'\nentry = 'a.txt'", 2, "not a source"),
        ("provide = 'broken'", 1, "`main.c` does not compile"),
        (
            "languages = ['c']\nflags = ['-Wal']",
            2,
            "no C17 program compiles",
        ),
        (
            "submit = ['a.c']\nflags = ['-lnothing']",
            2,
            "no C17 program compiles",
        ),
        ("build = 'make'", 1, "needs `run`"),
        (
            "build = 'maek'\nrun = ['./a']",
            1,
            "`maek` is not installed",
        ),
        ("build = 'make'\nrun = ['wgrep']", 2, "write ./wgrep"),
        ("build = 'make'\nflags = ['-g']", 1, "would do nothing"),
    ] {
        assert_refused(&format!("{keys}\n{PASSES}"), line, cause);
    }
    for language in ["python", "rust", "kotlin"] {
        let settings = format!("languages = ['{language}']\n[[tests]]\nmemory_check = true");
        assert_refused(&settings, 2, "C and C++");
    }
}

#[test]
fn a_test_that_the_reference_fails_stops_grading_and_is_a_finding() {
    let settings = "reference = 'right.sh'\n[[tests]]\nstdout = '3'\n[[tests]]\nstdout = '4'\n";
    assert_refused(settings, 4, "the reference gets WA on `test 2`");
    let ran = with_usual_files(settings).judge("check p");
    ran.exits(1).says("reference-fails").says("problem.toml:4");

    let world = with_usual_files("reference = 'right.sh'\n[[tests]]\n");
    let ran = world.file("p/right.sh", "exit 1").judge("grade p class");
    ran.exits(2).says("problem.toml:2:").says("exit code 1");
}

#[test]
fn flags_for_another_language_cost_nobody_a_grade() {
    needs!("gcc", "javac");
    let world = problem(&format!("flags = ['-std=c99']\n{PASSES}"));
    world.file("class/a.c", "int main(void) { return 0; }");
    world.file(
        "class/b.java",
        "class B { public static void main(String[] a) {} }",
    );
    let ran = world.judge("grade p class --json -");
    assert_eq!(grades(ran.exits(3)), ["a=1", "b=null"]);
    assert_reason(&ran, "b", "problem.toml:1: no Java program compiles");
}

#[test]
fn one_compile_error_for_the_whole_class_is_doubted() {
    let world = problem(&format!(
        "build = 'cp a.sh prog'\nrun = ['./prgo']\n{PASSES}"
    ));
    world.files("class", &[("a/a.sh", SUM_SH), ("b/a.sh", "#!/bin/sh\n")]);
    let ran = world.judge("grade p class --json -");
    assert_eq!(grades(ran.exits(1)), ["a=null", "b=null"]);
    ran.says("warning: p: every program fails to build")
        .says("did not make `prgo`");
}

#[test]
fn the_words_of_run_are_given_one_by_one() {
    assert_refused(
        &format!("run = ['sh a.sh']\n{PASSES}"),
        1,
        "not one program",
    );
}

#[test]
fn flags_that_keep_an_interpreter_from_starting_are_named() {
    needs!("python3");
    let world = problem(&format!("flags = ['-lm']\n{PASSES}"));
    let ran = world.file("a.py", "pass").judge("run p a.py");
    ran.exits(3).says("problem.toml:1: a trivial program");
}

#[test]
fn a_test_that_any_program_passes_is_a_warning() {
    let world = with_usual_files("[[tests]]\nstdin = '1 2'\n");
    let ran = world.judge("grade p class");
    ran.says("problem.toml:1: this test checks no output");
    world.file("p/problem.toml", "reference = 'right.sh'\n[[tests]]\n");
    world.judge("check p").never_says("lax-comparison");
    let ran = world.file("p/right.sh", "true").judge("check p");
    ran.says("the reference prints nothing on `test 1`");
}

#[test]
fn a_test_that_the_whole_class_fails_alike_is_a_warning() {
    let world = problem("[[tests]]\nstdout = '4'\n");
    world.files("class", &[("a.sh", "echo 3"), ("b.sh", "echo  3")]);
    let ran = world.judge("grade p class");
    ran.says("problem.toml:1: every program fails this test");
    let ran = world.file("class/b.sh", "echo 2").judge("grade p class");
    ran.never_says("every program fails");
}
