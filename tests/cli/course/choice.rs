//! Which of a student's files is judged.

use std::os::unix::fs::symlink;

use super::{WRONG_SH, assert_reason, grades, two_tests};
use crate::world::{SUM_SH, World};

const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

const CALLS_ADD_C: &str = r#"#include <stdio.h>
#include "add.h"
int main() { int a, b; scanf("%d %d", &a, &b); printf("%d", add(a, b)); }"#;

#[test]
fn the_program_is_found_whatever_its_name_and_a_real_choice_is_not_guessed() {
    needs!("python3", "gcc");
    let world = two_tests();
    for (name, code) in [
        ("a/final version (2).py", SUM_PY),
        ("a/notes.pdf", "%PDF"),
        ("b/go.py", "import util\n"),
        ("b/util.py", SUM_PY),
        ("b/test_go.py", "import go"),
        ("c/src/x.c", CALLS_ADD_C),
        ("c/src/add.h", "int add(int, int);"),
        ("c/src/add.c", "int add(int a, int b) { return a + b; }"),
        ("c/build.sh", WRONG_SH),
        ("d/Sum.py", SUM_PY),
        ("d/scratch.py", "print(0)"),
        ("e/sum.py", SUM_PY),
        ("e/copy/sum.py", SUM_PY),
        ("f/main.py", SUM_PY),
        ("f/main-1.py", "mod = main = 0"),
        ("g/one.c", "int main() {}"),
        ("g/two.c", "int main(void) { return 0; }"),
        ("h.py", SUM_PY),
        ("h.c", "int main() {}"),
    ] {
        world.file(&format!("class/{name}"), code);
    }
    let ran = world.judge("grade sum class --json -");
    let expected = [
        "a=100", "b=100", "c=100", "d=100", "e=100", "f=100", "g=null", "h=100",
    ];
    assert_eq!(grades(ran.exits(1)), expected);
    assert_reason(&ran, "g", "`one.c`, `two.c`");
}

#[test]
fn a_demonstration_does_not_stand_for_the_program_that_it_imports() {
    needs!("python3");
    let world = two_tests();
    let guarded = |value| {
        format!(
            "def add(a, b): return {value}\n\
             if __name__ == '__main__': print(add(*map(int, input().split())))\n"
        )
    };
    for (student, value, name, use_of_it) in [
        ("a", "a + b", "demo.py", "print(calc.add(1, 2))"),
        ("b", "50", "check", "print('ok')"),
        ("c", "3", "app.py", "print(calc.add(1, 2))"),
    ] {
        world.file(&format!("class/{student}/calc.py"), guarded(value));
        let script = format!("#!/usr/bin/env python3\nimport calc\n{use_of_it}\n");
        world.file(&format!("class/{student}/{name}"), script);
    }
    let ran = world.judge("grade sum class --json -");
    assert_eq!(grades(&ran), ["a=100", "b=50", "c=50"]);
    ran.says("passes more tests than the file that uses it, and passed over `demo.py`")
        .never_says("passed over `app.py`");
}

#[test]
fn a_silent_helper_does_not_win_by_tests_that_expect_nothing() {
    needs!("python3");
    let world = World::with_sum();
    world.test("sum/tests/2", "\n", "");
    world.test("sum/tests/3", " \n", "");
    world.file("work/calc.py", "ADD = sum\nADD([])\n");
    world.file(
        "work/app.py",
        "import calc\nprint(calc.ADD(map(int, input().split())))\n",
    );
    world
        .judge("run sum work --all")
        .exits(1)
        .says("1/3 passed");
}

#[test]
fn a_script_joins_its_sources_under_any_name_of_their_interpreter() {
    needs!("python3");
    let world = two_tests();
    let library = "def go(): print(sum(map(int, input().split())))\n";
    let loads = "#!/bin/sh\n. \"$(dirname \"$0\")/../lib/calc.sh\"\ngo\n";
    for (name, code) in [
        ("a/calc.py", library),
        ("a/run", "#!/usr/bin/env python\nimport calc\ncalc.go()\n"),
        ("b/calc.py", library),
        ("b/run", "#!/usr/bin/python3.6\nimport calc\ncalc.go()\n"),
        ("c/lib/calc.sh", "go() { read a b; echo $((a + b)); }\n"),
        ("c/bin/run", loads),
    ] {
        world.file(&format!("class/{name}"), code);
    }
    let ran = world.judge("grade sum class --json -");
    assert_eq!(grades(&ran), ["a=100", "b=100", "c=100"]);
}

const WORK_JAVA: &str = "class Work {
    public static void main(String[] x) {
        var in = new java.util.Scanner(System.in);
        System.out.println(Sum.of(in.nextInt(), in.nextInt()));
    }
}";

const HELPER_JAVA: &str = "public class Sum {
    static int of(int a, int b) { return a + b; }
    public static void main(String[] x) {}
}";

#[test]
fn a_java_helper_s_own_main_is_not_the_program() {
    needs!("javac");
    let world = two_tests();
    world.file("class/a/Work.java", WORK_JAVA);
    world.file("class/a/Sum.java", HELPER_JAVA);
    world.file("class/b/Sum.java", HELPER_JAVA);
    world.file("class/b/Sum-1.java", format!("{HELPER_JAVA} // new Sum"));
    let ran = world.judge("grade sum class --time-limit 10s --json -");
    assert_eq!(grades(&ran), ["a=100", "b=null"]);
}

#[test]
fn nothing_in_a_student_s_folder_changes_judging() {
    let world = two_tests();
    for (name, content) in [
        ("wrong_answer/a.sh", SUM_SH),
        ("accepted/a.sh", WRONG_SH),
        ("judge/a.sh", WRONG_SH),
        ("judge/judge.toml", "tolerance = 1000\n"),
        ("make/a.sh", WRONG_SH),
        ("make/Makefile", "#!/usr/bin/make -f\nall:\n\ttouch made\n"),
        ("make/run", SUM_SH),
        ("make/build", "#!/bin/sh\n"),
        ("linked/readme.txt", ""),
    ] {
        world.file(&format!("class/{name}"), content);
    }
    world.file("right.sh", SUM_SH);
    for (link, target) in [
        ("class/lone.sh", "right.sh"),
        ("class/linked/a.sh", "right.sh"),
        ("class/copycat", "class/wrong_answer"),
    ] {
        symlink(world.path(target), world.path(link)).unwrap();
    }

    let expected = [
        "accepted=0",
        "copycat=null",
        "judge=0",
        "linked=null",
        "lone=null",
        "make=0",
        "wrong_answer=100",
    ];
    let ran = world.judge("grade sum class --json -");
    assert_eq!(grades(ran.exits(1)), expected);
    assert_reason(&ran, "lone", "is a link");
    let from_inside = world.judge_from("class/judge", "grade ../../sum .. --json -");
    assert_eq!(grades(&from_inside), expected);
    let through_a_link = world.judge("grade sum class/copycat/ --student x --json -");
    assert_eq!(grades(&through_a_link), ["x=null"]);
}
