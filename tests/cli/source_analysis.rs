//! What a source's code says decides which files are built. Its comments and strings do not.

use crate::course::{grades, two_tests};
use crate::world::{Ran, SUM_SH, World};

const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

#[test]
fn a_latin_1_source_prints_its_own_letters() {
    needs!("python3");
    let world = World::with_sum();
    world.file("sum/tests/1.ans", "Größe\n");
    world.expect("AC", "a.py", b"print(\"Gr\xf6\xdfe\")\n", "");
}

#[test]
fn run_and_grade_ignore_an_import_in_a_string_or_comment() {
    needs!("python3");
    let world = two_tests();
    let helper = format!("'''\nimport solve\n'''\nx = 1  # import solve\ndef go(): {SUM_PY}");
    world
        .file("class/a/solve.py", "import helper\nhelper.go()\n")
        .file("class/a/helper.py", helper);
    assert_eq!(world.judge("run sum class/a --json -").verdicts(), ["AC"]);
    assert_eq!(grades(&world.judge("grade sum class --json -")), ["a=100"]);
}

#[test]
fn a_helper_that_only_mentions_main_is_built_with_the_program() {
    needs!("gcc");
    let world = two_tests();
    let program = "#include <stdio.h>\nint add(int, int);\n\
        int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }";
    let helper = "int add(int a, int b) { return a + b; } // for main()\nchar *s = \"main(\";";
    world
        .file("class/a/work.c", program)
        .file("class/a/add.c", helper);
    assert_eq!(grades(&world.judge("grade sum class --json -")), ["a=100"]);
}

#[test]
fn a_program_of_several_files_with_syntax_errors_reaches_the_compiler() {
    needs!("gcc", "python3");
    let world = two_tests();
    world
        .file("class/a/work.c", "int main( { )) oops")
        .file("class/a/add.c", "int add(int a {")
        .file("class/b/solve.py", "import helper\ndef f(:\n")
        .file("class/b/helper.py", SUM_PY);
    let ran = world.judge("grade sum class --json -");
    assert_eq!(ran.verdicts(), ["CE", "CE"]);
}

#[test]
fn an_added_language_finds_its_entry_with_or_without_a_grammar() {
    let world = two_tests();
    let languages = "[languages.near]\nlike = 'shell'\nextensions = ['near']\n\
        [languages.far]\nextensions = ['far']\ntool = ['bash']\nrun = ['{tool}', '{dir}/{entry}']\n";
    world.file("judge.toml", languages);
    for extension in ["near", "far"] {
        let start = format!("source \"$(dirname \"$0\")/lib.{extension}\"\nadd\n");
        let library = "add() { read a b; echo $((a + b)); }\n";
        world
            .file(&format!("class/{extension}/work.{extension}"), start)
            .file(&format!("class/{extension}/lib.{extension}"), library);
    }
    let run = world.judge("run sum class/near class/far --json -");
    assert_eq!(run.verdicts(), ["AC", "AC"]);
    let graded = world.judge("grade sum class --json -");
    assert_eq!(grades(&graded), ["far=100", "near=100"]);
}

#[test]
fn a_relative_entry_of_path_is_never_used() {
    let world = World::with_sum();
    world
        .file("a.c", "int main() {}")
        .file("gcc", SUM_SH)
        .file("bin/gcc", SUM_SH);
    for path in ["", ".", "bin", "bin::/nowhere"] {
        let mut command = world.judge_command("run sum a.c");
        Ran::of(command.env("PATH", path))
            .exits(3)
            .says("not installed or not on PATH");
    }
}
