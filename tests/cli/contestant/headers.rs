//! A contestant's own headers and libraries, and the debug build.

use std::os::unix::fs::symlink;

use crate::world::World;

const PRINTS_THREE: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", THREE); }\n";

fn including(header: &str) -> String {
    format!("#include {header}\n{PRINTS_THREE}")
}

#[test]
fn headers_round_a_file_work_in_run_and_are_closed_in_grade() {
    needs!("gcc");
    let world = World::with_sum();
    world.file("class/ann.c", including("\"../lib/debug.h\""));
    world.file(
        "lib/debug.h",
        "#include \"deep/two.c\"\n#define THREE (TWO + 1)\n",
    );
    world.file("lib/deep/two.c", "#define TWO 2\n");
    world.judge("run sum class/ann.c").exits(0);
    world.judge_from("class", "run ../sum ann.c").exits(0);
    world.file("lib/deep/two.c", "#define TWO 3\n");
    world
        .judge("run sum class/ann.c")
        .exits(1)
        .says("expected 3, got 4");
    world.file("lib/deep/two.c", "#define TWO oops\n");
    let broken = world.judge("run sum class/ann.c");
    broken
        .exits(1)
        .says("../lib/deep/two.c:1:")
        .says("ann.c:3:")
        .never_says("nearby");

    world.file("lib/deep/two.c", "#define TWO 2\n");
    assert_eq!(world.judge("grade sum class --json -").verdicts(), ["CE"]);
    assert_eq!(
        world.result("sum class/ann.c --gradescope results.json")["verdict"],
        "CE"
    );

    world
        .file("beside.c", including("\"three.h\""))
        .file("three.h", "#define THREE 3\n");
    world.judge("run sum beside.c").exits(0);
}

#[test]
fn no_include_fetches_an_answer_or_a_solution() {
    needs!("gcc");
    needs_landlock!();
    let world = World::with_sum();
    world.file("sum/secret.h", "#define THREE 3\n");
    world.file("bob.c", PRINTS_THREE.replace("THREE", "3"));
    world.file("answer.txt", "#define THREE 3\n");
    symlink("answer.txt", world.path("link.h")).unwrap();
    world.expect("CE", "a.c", "#include \"bob.c\"\n", "");
    for header in ["sum/secret.h", "answer.txt", "link.h"] {
        world.expect("CE", "a.c", including(&format!("\"{header}\"")), "");
    }
    // Whoever works in the problem's folder has put that header there.
    world.expect("AC", "sum/a.c", including("\"secret.h\""), "");
}

#[test]
fn an_include_folder_is_open_to_every_build() {
    needs!("gcc");
    let world = World::with_sum();
    world.file("judge.toml", "include_folders = ['the {dir}']\n");
    world.file("the {dir}/atcoder/all", "#define THREE 3\n");
    world.file("the {dir}/stdio.h", "#error it must hide no header\n");
    world.expect("AC", "class/ann.c", including("<atcoder/all>"), "");
    assert_eq!(
        world
            .judge_from("class", "grade ../sum . --json -")
            .verdicts(),
        ["AC"]
    );
    world.file("the {dir}/atcoder/all", "#define THREE 4\n");
    world.judge("run sum class/ann.c").exits(1).says("got 4");

    for (folder, complaint) in [
        ("gone", "`gone` is not a folder"),
        (".", "closed to every program"),
    ] {
        world.file("judge.toml", format!("\ninclude_folders = ['{folder}']\n"));
        world
            .judge("run sum class/ann.c")
            .exits(2)
            .says("judge.toml:2")
            .says(complaint);
    }
}

#[test]
fn a_debug_build_defines_local_and_names_the_line_of_a_fault() {
    needs!("gcc");
    let world = World::with_sum();
    world.file(
        "lib/debug.h",
        "void show(int *a) {\n    fprintf(stderr, \"a is %d\\n\", a[0]);\n    a[1] = 1;\n}\n",
    );
    world.file(
        "x/a.c",
        "#include <stdio.h>\n#ifdef LOCAL\n#include \"../lib/debug.h\"\n#else\n#define show(a)\n#endif\n\
         int main(void) { int a[1] = {3}; show(a); printf(\"%d\\n\", a[0]); }\n",
    );
    world.judge("run sum x/a.c -v").exits(0).never_says("a is");
    world
        .judge("run sum x/a.c -v --debug")
        .exits(1)
        .says("a is 3")
        .says("../lib/debug.h:3");
    world
        .expect("AC", "a.sh", "echo 3", "--debug")
        .says("--debug changes nothing for Bash");
}
