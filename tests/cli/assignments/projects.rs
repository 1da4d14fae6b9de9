//! Students' projects build as they do at home, and `run` chooses as `grade` does.

use crate::course::{assert_reason, grades, student, two_tests};
use crate::world::{SUM_SH, World, as_text, column};

const SUM_PY: &str = "print(sum(map(int, input().split())))\n";
const ADD_C: &str = "int add(int a, int b) { return a + b; }\n";
const WRONG_ADD_C: &str = "int add(int a, int b) { return a - b; }\n";
const ADD_H: &str = "int add(int, int);\n";

fn main_c(first_line: &str) -> String {
    let body = r#"int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d", add(a, b)); }"#;
    format!("#include <stdio.h>\n{first_line}\n{body}\n")
}

fn java(class: &str, printed: &str) -> String {
    format!(
        "public class {class} {{ public static void main(String[] x) {{
            java.util.Scanner in = new java.util.Scanner(System.in);
            System.out.println({printed});
        }} }}"
    )
}

/// Each is `id=grade`. `run` must give each folder the same.
#[track_caller]
fn assert_grades(world: &World, expected: &[&str]) {
    let graded = world.judge("grade sum class --time-limit 10s --json -");
    assert_eq!(grades(&graded), expected, "{graded}");
    for (id, grade) in expected.iter().filter_map(|pair| pair.split_once('=')) {
        let ran = world.judge(&format!("run sum class/{id} --time-limit 10s"));
        ran.exits(match grade {
            "100" => 0,
            "null" => 2,
            _ => 1,
        });
    }
}

#[test]
fn c_is_built_from_what_its_entry_reaches() {
    needs!("gcc");
    let world = two_tests();
    let with_header = main_c("#include \"add.h\"");
    let project = [
        ("main.c", with_header.as_str()),
        ("add.h", ADD_H),
        ("add.c", ADD_C),
    ];
    world
        .files("class/copy", &project)
        .file("class/copy/add - Copy.c", WRONG_ADD_C);
    world
        .files("class/draft", &project)
        .file("class/draft/try.c", "int f( {");
    world
        .files("class/second", &project)
        .file("class/second/add2.c", WRONG_ADD_C);
    world.files(
        "class/included",
        &[("main.c", &main_c("#include \"add.c\"")), ("add.c", ADD_C)],
    );
    world.files(
        "class/nested",
        &[
            ("src/main.c", &with_header),
            ("src/add.c", ADD_C),
            ("include/add.h", ADD_H),
        ],
    );
    world.files(
        "class/unclear",
        &[
            ("main.c", &main_c(ADD_H)),
            ("a.c", ADD_C),
            ("b.c", WRONG_ADD_C),
        ],
    );
    world
        .files("class/wrong", &project)
        .files("class/wrong", &[("add.c", "int add( {"), ("a.c", "oops")]);
    assert_grades(
        &world,
        &[
            "copy=100",
            "draft=100",
            "included=100",
            "nested=100",
            "second=100",
            "unclear=null",
            "wrong=0",
        ],
    );
    world
        .judge("run sum class/second")
        .says("built `add.c`, and not `add2.c`");
    world
        .judge("run sum class/unclear")
        .says("`a.c`, `b.c` define the same things");
    world
        .judge("run sum class/wrong")
        .says("add.c:1:")
        .never_says("oops");
}

#[test]
fn what_builds_on_windows_builds_here() {
    needs!("gcc", "g++");
    let world = two_tests();
    let only_c =
        "#include <STDLIB.H>\nint add(int a, int b) { int *p = malloc(4); return *p = a + b; }";
    world.file("class/capitals/SUM.C", main_c(only_c));
    world.files(
        "class/case",
        &[("main.c", &main_c("#include \"add.h\"")), ("Add.h", ADD_C)],
    );
    world.files(
        "class/slash",
        &[
            ("src/a.c", &main_c("#include \"..\\Lib\\add.h\"")),
            ("lib/add.h", ADD_C),
        ],
    );
    world.file(
        "class/system/a.cpp",
        main_c(&format!("#include <sys\\types.h>\n{ADD_C}")),
    );
    world.files(
        "class/template",
        &[
            (
                "main.cpp",
                &main_c("#include \"Box.h\"\n#define add Box<int>().sum"),
            ),
            (
                "Box.h",
                "template <class T> struct Box { T sum(T, T); };\n#include \"Box.cpp\"",
            ),
            (
                "Box.cpp",
                "template <class T> T Box<T>::sum(T a, T b) { return a + b; }",
            ),
        ],
    );
    assert_grades(
        &world,
        &[
            "capitals=100",
            "case=100",
            "slash=100",
            "system=100",
            "template=100",
        ],
    );
}

#[test]
fn the_tests_tell_a_program_from_a_stub_and_its_own_tests() {
    needs!("python3");
    let world = two_tests();
    let guarded = "def add(a, b): return a + b\nif __name__ == '__main__': print(add(*map(int, input().split())))";
    let unit_tests = "import unittest\nfrom work import add\nunittest.main()";
    world.files(
        "class/asserts",
        &[
            ("work.py", "print(3)"),
            ("tests.py", "import work\nprint('ok')"),
        ],
    );
    world.files("class/both", &[("a.py", SUM_PY), ("b.py", "print(3)")]);
    world.files(
        "class/neither",
        &[("main.py", "print('Hi')"), ("work.py", "print(50)")],
    );
    world.files(
        "class/setup",
        &[
            ("work.py", "print(50)"),
            ("setup.py", "from setuptools import setup\nsetup()"),
        ],
    );
    world.files(
        "class/starter",
        &[("sum.py", "print('TODO')"), ("mine.py", SUM_PY)],
    );
    world.files(
        "class/stub",
        &[("main.py", "print('Hi')"), ("hw1.py", SUM_PY)],
    );
    world.files(
        "class/unit",
        &[("work.py", guarded), ("test.py", unit_tests)],
    );
    world.files(
        "class/wrong",
        &[("sum.py", "print(50)"), ("scratch.py", "print(0)")],
    );
    assert_grades(
        &world,
        &[
            "asserts=50",
            "both=null",
            "neither=null",
            "setup=50",
            "starter=100",
            "stub=100",
            "unit=100",
            "wrong=50",
        ],
    );
    let ran = world.judge("grade sum class --json -");
    let note = as_text(&student(&ran, "stub")["notes"][0]);
    assert_eq!(
        note,
        "judged `hw1.py`, which alone passes a test, and passed over `main.py`"
    );
    assert!(column(&ran.json()["results"], "submission").contains(&"hw1.py".into()));
}

#[test]
fn java_is_built_from_what_its_entry_reaches() {
    needs!("javac");
    let world = two_tests();
    let adder = java("Adder", "Ops.add(in.nextInt(), in.nextInt())");
    world.files(
        "class/a",
        &[
            ("Main.java", &java("Main", "\"Hi\"")),
            ("Adder.java", &adder),
            (
                "Ops.java",
                "class Ops { static int add(int a, int b) { return a + b; } }",
            ),
            ("Ops2.java", "class Ops { }"),
            ("Draft.java", "class Draft { int x = }"),
        ],
    );
    assert_grades(&world, &["a=100"]);
}

#[test]
fn a_go_module_and_a_cargo_package_are_built_whole() {
    needs!("go", "rustc");
    let world = World::with_sum();
    world.files(
        "class/go/hw",
        &[
            ("go.mod", "module hw\ngo 1.18.2\ntoolchain go1.99.0\n"),
            ("cmd/sum/main.go", "package main\nimport (\"fmt\"; \"hw/ops\")\nfunc main() { fmt.Println(ops.Add(1, 2)) }"),
            ("ops/ops.go", "package ops\nfunc Add(a, b int) int { return a + b }"),
        ],
    );
    let package = "[package]\nname = 'my-hw'\nedition = '2024'\n";
    let let_chain = "pub fn add() -> u8 { if let Some(a) = Some(3) && a > 0 { a } else { 0 } }";
    world.files(
        "class/rust",
        &[
            ("Cargo.toml", package),
            (
                "src/main.rs",
                "fn main() { println!(\"{}\", my_hw::add()); }",
            ),
            ("src/lib.rs", let_chain),
        ],
    );
    world.files(
        "class/with-crate",
        &[
            (
                "Cargo.toml",
                &format!("{package}[dependencies]\nrand = '0.9'\n"),
            ),
            (
                "src/main.rs",
                "fn main() { println!(\"{}\", rand::random::<u8>()); }",
            ),
        ],
    );
    assert_grades(&world, &["go=100", "rust=100", "with-crate=null"]);
}

#[test]
fn a_provided_entry_always_wins() {
    needs!("python3", "g++", "javac");
    let world = World::new();
    world.test("sum/data/secret/1", "1 2\n", "3\n");
    world.file(
        "sum/problem.yaml",
        "problem_format_version: 2025-09\nname: Sum\n",
    );
    world.files(
        "sum/include",
        &[
            (
                "python3/driver.py",
                "from ops import add\nprint(add(*map(int, input().split())))",
            ),
            ("cpp/main.cpp", &main_c("#include \"ops.h\"")),
            (
                "java/Driver.java",
                &java("Driver", "Ops.add(in.nextInt(), in.nextInt())"),
            ),
        ],
    );
    world.file("class/header/ops.h", ADD_C);
    world.files(
        "class/java",
        &[
            (
                "Ops.java",
                "class Ops { static int add(int a, int b) { return a + b; } }",
            ),
            ("MyTest.java", &java("MyTest", "Ops.add(5, 5)")),
        ],
    );
    world.files(
        "class/python",
        &[
            ("ops.py", "def add(a, b): return a + b"),
            ("play.py", "import ops\nprint(0)"),
        ],
    );
    assert_grades(&world, &["header=100", "java=100", "python=100"]);
}

#[test]
fn a_program_finds_the_data_that_was_sent_with_it_but_no_old_test() {
    needs!("g++");
    let world = two_tests();
    world.files(
        "class/beside/hw",
        &[
            ("src/a.sh", "read a b; echo $((a + b + $(cat zero.txt)))"),
            ("src/zero.txt", "0"),
            ("README", ""),
        ],
    );
    world.files(
        "class/own-test",
        &[
            (
                "a.sh",
                "[ -f input.txt ] && exec < input.txt; read a b; echo $((a + b))",
            ),
            ("input.txt", "7 7"),
        ],
    );
    let reads_map = "#include <map>\n#define add(a, b) a + b + !fopen(\"map\", \"r\")";
    world.files(
        "class/named-like-a-header",
        &[("a.cpp", &main_c(reads_map)), ("map", "#..#")],
    );
    assert_grades(
        &world,
        &["beside=100", "named-like-a-header=100", "own-test=100"],
    );
}

#[test]
fn tarballs_and_text_endings_are_opened_and_a_notebook_is_explained() {
    needs!("python3", "tar");
    let world = two_tests();
    world.files(
        "class",
        &[
            ("ending/sum.py.txt", SUM_PY),
            ("lone.py.txt", SUM_PY),
            ("notebook/sum.ipynb", "{}"),
        ],
    );
    world.file("hw/sum.sh", SUM_SH);
    std::os::unix::fs::symlink(world.path("sum/tests/1.ans"), world.path("hw/answer.sh")).unwrap();
    world
        .run("tar", &["czf", "class/packed.tar.gz", "hw"])
        .exits(0);
    world.run("tar", &["cf", "class/plain.TGZ", "hw"]).exits(0);
    world.file(
        "class/cut.tar.gz",
        &world.read_bytes("class/packed.tar.gz")[..60],
    );

    let ran = world.judge("grade sum class --json -");
    let expected = [
        "cut=null",
        "ending=100",
        "lone=100",
        "notebook=null",
        "packed=100",
        "plain=100",
    ];
    assert_eq!(grades(&ran), expected);
    assert_reason(&ran, "cut", "cut.tar.gz: not a readable archive");
    assert_reason(&ran, "notebook", "jupyter nbconvert");
    ran.says("answer.sh` is a link");
    world
        .judge("run sum class/ending class/lone.py.txt")
        .exits(0);
    world
        .judge("run sum class/notebook/sum.ipynb")
        .exits(2)
        .says("jupyter nbconvert");
}

#[test]
fn only_the_file_that_is_started_can_ask_for_python_2() {
    needs!("python3");
    let world = World::with_sum();
    world.file("work/main.py", "print(f'{1 + 2}')\n");
    world.file(
        "work/notes.py",
        "#!/usr/bin/env python2\ndef unused(): pass\n",
    );
    assert_eq!(world.result("sum work")["verdict"], "AC");
}

#[test]
fn node_finds_the_index_of_a_folder() {
    needs!("node");
    let world = World::with_sum();
    world.file("work/main.js", "console.log(require('./lib').add(1, 2));\n");
    world.file("work/lib/index.js", "exports.add = (a, b) => a + b;\n");
    assert_eq!(world.result("sum work")["verdict"], "AC");
}
