//! Ordinary programs are accepted, in every language and however they were saved.

mod builds;
mod languages;

use crate::world::{World, c_main, is_installed};

const SUM_C: &str = r#"#include <stdio.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }
"#;

const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

const SUM_RS: &str = r#"fn main() {
    let l = std::io::stdin().lines().next().unwrap().unwrap();
    let sum = std::thread::spawn(move || l.split(' ').map(|n| n.parse::<i32>().unwrap()).sum::<i32>());
    println!("{}", sum.join().unwrap());
}
"#;

const SUM_JAVA: &str = "package hw1;
class Helper { static int add(int a, int b) { return a + b; } }
public class Sum {
    public static void main(String[] x) {
        var in = new java.util.Scanner(System.in);
        System.out.println(Helper.add(in.nextInt(), in.nextInt()));
    }
}
";

const SUM_JS: &str = "\
const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);
console.log(a + b);
";

const SUM_GO: &str = r#"package main
import "fmt"
func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }
"#;

/// A+B in one language.
struct Solution {
    tool: &'static str,
    extension: &'static str,
    code: &'static str,
}

const SOLUTIONS: [Solution; 6] = [
    Solution {
        tool: "gcc",
        extension: "c",
        code: SUM_C,
    },
    Solution {
        tool: "python3",
        extension: "py",
        code: SUM_PY,
    },
    Solution {
        tool: "rustc",
        extension: "rs",
        code: SUM_RS,
    },
    Solution {
        tool: "javac",
        extension: "java",
        code: SUM_JAVA,
    },
    Solution {
        tool: "node",
        extension: "js",
        code: SUM_JS,
    },
    Solution {
        tool: "go",
        extension: "go",
        code: SUM_GO,
    },
];

const CHINESE_IN_GBK: &[u8] = b"\xc7\xf3\xba\xcd";
const FRENCH_IN_LATIN_1: &[u8] = b"r\xe9sultat";

impl Solution {
    fn after_comment(&self, comment: &[u8]) -> Vec<u8> {
        let marker = if self.extension == "py" { b"# " } else { b"//" };
        [marker, comment, b"\n", self.code.as_bytes()].concat()
    }
}

fn assert_accepted_however_saved(solution: &Solution) {
    let Solution {
        extension, code, ..
    } = *solution;
    let world = World::with_sum();

    let awkward_path = format!("my \"Σum's\" dir/-a b.{extension}");
    let from_notepad = format!("\u{feff}{}", code.replace('\n', "\r\n"));
    world.expect("AC", &awkward_path, from_notepad, "");

    let from_canvas = format!("doe_12_34_Sum-1.{extension}");
    world.expect(
        "AC",
        &from_canvas,
        solution.after_comment(CHINESE_IN_GBK),
        "",
    );

    let like_a_library = format!("random.{}", extension.replace("py", "PY"));
    world.expect(
        "AC",
        &like_a_library,
        solution.after_comment(FRENCH_IN_LATIN_1),
        "",
    );

    let broken_name = format!("broken.{extension}");
    let broken = world.expect("CE", &broken_name, format!("{code}\n)) oops"), "");
    // A Java file is renamed after its class, so the message has another name.
    let complaint = if extension == "java" {
        "error"
    } else {
        "broken."
    };
    broken.exits(1).says(complaint);
}

#[test]
fn every_language_is_accepted_however_the_source_was_saved() {
    for solution in &SOLUTIONS {
        if is_installed(solution.tool) {
            assert_accepted_however_saved(solution);
        }
    }
}

#[test]
fn python_runs_under_pypy_on_request() {
    needs!("pypy3");
    let code = "import platform\nprint(3 if platform.python_implementation() == 'PyPy' else 0)\n";
    World::with_sum()
        .expect("AC", "a.py", code, "--language pypy")
        .says("PyPy 3");
    World::with_sum().expect("AC", "a.py", format!("#!/usr/bin/env pypy3\n{code}"), "");
}

const CALLS_ADD_CPP: &str = r#"#include <cstdio>
#include "lib/add.h"
int main() { printf("%d", add(1, 2)); }"#;

const PRINTS_THREE_JAVA: &str = "public class App {
    public static void main(String[] x) { System.out.println(Three.n); }
}";

const PRINTS_THREE_GO: &str = r#"package main
import "fmt"
func main() { fmt.Println(three) }
"#;

const PRINTS_THREE_RS: &str = r#"mod n;
fn main() { println!("{}", n::THREE); }"#;

#[test]
fn a_folder_is_one_program() {
    needs!("g++", "python3", "javac", "go");
    let world = World::with_sum();
    world.file("cpp/lib/add.h", "int add(int, int);");
    world.file("cpp/lib/add.cpp", "int add(int a, int b) { return a + b; }");
    world.file("cpp/go.cpp", CALLS_ADD_CPP);
    world.file("cpp/Makefile", "all:\n\tfalse\n");
    world.file("py/solve.py", "import helper\nprint(helper.THREE)\n");
    world.file("py/helper.py", "THREE = 3\n");
    world.file("java/a.java", "public class Three { static int n = 3; }");
    world.file("java/b.java", PRINTS_THREE_JAVA);
    world.file("go/a.go", "package main\nconst three = 3\n");
    world.file("go/b.go", PRINTS_THREE_GO);
    world.file("rs/main.rs", PRINTS_THREE_RS);
    world.file("rs/n.rs", "pub const THREE: u8 = 3;");
    let ran = world.judge("run sum cpp py java go rs --json -");
    assert_eq!(ran.verdicts(), ["AC"; 5]);

    world.file("py/other.py", "print(3)\n");
    let ran = world.judge("run sum py");
    ran.exits(2)
        .says("cannot tell which of `other.py`, `solve.py`");
    world.file("cpp/x.py", "print(4)\n");
    world
        .judge("run sum cpp")
        .exits(0)
        .says("passed over `x.py`");
}

#[test]
fn ready_executables_and_scripts_are_run_as_they_are() {
    needs!("gcc", "python3");
    let world = World::with_sum();
    world.file("a.c", SUM_C);
    world.run("gcc", &["-w", "a.c"]).exits(0);
    world.file("script", format!("#!/usr/bin/env python3\r\n{SUM_PY}"));
    world.file("notes.pdf", "%PDF-1.4");
    let ran = world.judge("run sum a.out script --json -");
    assert_eq!(ran.verdicts(), ["AC"; 2]);
    world
        .judge("run sum notes.pdf a.out")
        .exits(2)
        .says("not a program in a known language")
        .says("1/1 passed");
}

#[test]
fn standard_streams_behave_like_files() {
    needs!("gcc");
    let code = c_main(
        r#"char *mapped = mmap(0, 4, PROT_READ, MAP_PRIVATE, 0, 0), last;
        int a, b;
        fscanf(fopen("/dev/stdin", "r"), "%d %d", &a, &b);
        lseek(0, -2, SEEK_END);
        read(0, &last, 1);
        fputs("a log line\n", stderr);
        fprintf(fopen("/dev/stdout", "w"), "%d\n", mapped[0] == '1' && last == '2' ? a + b : 0);"#,
    );
    World::with_sum().expect("AC", "a.c", code, "");
}

#[test]
fn file_input_and_output_work_when_asked_for_and_are_hinted_at_otherwise() {
    needs!("gcc");
    let world = World::with_sum();
    let open = r#"freopen("input.txt", "r", stdin);"#;
    let sum = r#"int a = 0, b = 0; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#;
    let guarded = c_main(&format!("\n#ifndef ONLINE_JUDGE\n{open}\n#endif\n{sum}"));
    world.expect("AC", "guarded.c", guarded, "");

    let reads = c_main(&format!("{open}{sum}"));
    world.expect("AC", "reads.c", &reads, "--input-file input.txt");
    world
        .expect("WA", "reads.c", &reads, "")
        .says("--input-file input.txt");

    let writes = "#!/bin/sh\necho 3 > output.txt\n";
    world.expect("AC", "writes", writes, "--output-file output.txt");
    world
        .expect("WA", "writes", writes, "")
        .says("printed nothing")
        .says("--output-file output.txt");

    let answer = world.path("sum/tests/1.ans");
    let links = format!("#!/bin/sh\nln -s {} output.txt\n", answer.display());
    world.expect("WA", "links", links, "--output-file output.txt");
}

// These two recurse until their argument, which counts up from 0, reaches `END`.

const RECURSES_CPP: &str = r#"#include <cstdio>
int f(int n) { volatile char pad[64] = {}; return n == END ? 3 : f(n + 1) + pad[n % 64]; }
int main() { printf("%d", f(0)); }"#;

const RECURSES_JAVA: &str = "public class A {
    static int f(int n) { return n == END ? 3 : f(n + 1); }
    public static void main(String[] x) { System.out.println(f(0)); }
}";

#[test]
fn deep_recursion_passes_and_endless_recursion_names_the_stack() {
    needs!("g++", "javac");
    let world = World::with_sum();
    for (name, code) in [("a.cpp", RECURSES_CPP), ("a.java", RECURSES_JAVA)] {
        let deep = code.replace("END", "1000000");
        world.expect("AC", name, deep, "--time-limit 5s");

        world.file(name, code.replace("END", "-1"));
        let endless = world.judge(&format!("run sum {name} --time-limit 5s --json -"));
        endless.says("stack");
        let verdict = &endless.verdicts()[0];
        assert!(verdict == "RE" || verdict == "MLE", "{endless}");
    }
}

const RESERVES_A_GIB: &str = r#"volatile char *p = malloc(1 << 30); p[0] = 3; printf("%d", p[0]);"#;

const THREADS_PY: &str = "\
import subprocess, tempfile, threading, os, shutil
threading.stack_size(1 << 26)
def work():
    name = tempfile.mkstemp()[1]
    shutil.copy2(name, 'copy')
    os.chmod('copy', 0o755)
    subprocess.run(['echo', '3'])
threading.Thread(target=work).start()
";

const PIPELINES_SH: &str = r"#!/bin/sh
set -e
touch own
for i in $(seq 150); do true | true | true | cat; done
tr ' ' '\n' | sort | awk '{s += $1} END {print s}'
";

const BIG_ARRAY_JAVA: &str = "public class A {
    public static void main(String[] x) {
        System.out.println(new byte[230 << 20].length % 7 * 0 + 3);
    }
}";

#[test]
fn reserved_memory_threads_and_pipelines_are_fine() {
    needs!("gcc", "python3", "javac");
    let world = World::with_sum();
    world.expect("AC", "reserves.c", c_main(RESERVES_A_GIB), "");
    world.expect("AC", "threads.py", THREADS_PY, "");
    world.expect("AC", "pipelines", PIPELINES_SH, "--time-limit 10s");
    world.expect("AC", "array.java", BIG_ARRAY_JAVA, "--time-limit 5s");
}

const OVERRUNS_HEAP_C: &str = "#include <stdlib.h>
int main(void) {
  volatile int *p = malloc(8), i = 2;
  return p[i];
}
";

const OVERRUNS_VECTOR_CPP: &str = "#include <vector>
int main(int n, char **) {
  std::vector<int> v(1);
  return v[n];
}
";

#[test]
fn sanitizers_pass_a_sound_program_and_show_the_line_of_a_fault() {
    needs!("gcc", "g++");
    let world = World::with_sum();
    world.expect("AC", "sound.c", SUM_C, "--sanitize");
    world
        .expect("RE", "heap.c", OVERRUNS_HEAP_C, "--sanitize")
        .says("heap.c:4: ")
        .says("return p[i];");
    world
        .expect("RE", "index.cpp", OVERRUNS_VECTOR_CPP, "--sanitize")
        .says("index.cpp:4: ")
        .says("return v[n];");
}
