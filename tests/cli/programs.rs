//! Ordinary programs are accepted, in every language and however they were saved.

use crate::world::{Ran, SUM_SH, World, c_main, column};

const SUM_C: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const SUM_PY: &str = "print(sum(map(int, input().split())))\n";
const SUM_RS: &str = "fn main() { let l = std::io::stdin().lines().next().unwrap().unwrap();\n\
    let sum = std::thread::spawn(move || l.split(' ').map(|n| n.parse::<i32>().unwrap()).sum::<i32>());\n\
    println!(\"{}\", sum.join().unwrap()); }\n";
const SUM_JAVA: &str = "package hw1;\nclass Helper { static int add(int a, int b) { return a + b; } }\n\
    public class Sum { public static void main(String[] x) { var in = new java.util.Scanner(System.in);\n\
    System.out.println(Helper.add(in.nextInt(), in.nextInt())); } }\n";
const SUM_JS: &str = "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);\nconsole.log(a + b);\n";
const SUM_GO: &str = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }\n";

#[test]
fn every_language_is_accepted_however_the_source_was_saved() {
    let languages = [
        ("gcc", "c", SUM_C),
        ("python3", "py", SUM_PY),
        ("rustc", "rs", SUM_RS),
        ("javac", "java", SUM_JAVA),
        ("node", "js", SUM_JS),
        ("go", "go", SUM_GO),
    ];
    for (_, extension, code) in languages
        .into_iter()
        .filter(|(tool, ..)| crate::world::is_installed(tool))
    {
        let comment = |text: &[u8]| {
            [
                if extension == "py" { b"# " } else { b"//" },
                text,
                b"\n",
                code.as_bytes(),
            ]
            .concat()
        };
        let world = World::with_sum();
        world.expect(
            "AC",
            &format!("my \"Σum's\" dir/-a b.{extension}"),
            format!("\u{feff}{}", code.replace('\n', "\r\n")),
            "",
        );
        world.expect(
            "AC",
            &format!("doe_12_34_Sum-1.{extension}"),
            comment(b"\xc7\xf3\xba\xcd"),
            "",
        );
        world.expect(
            "AC",
            &format!("random.{}", extension.replace("py", "PY")),
            comment(b"r\xe9sultat"),
            "",
        );
        world
            .expect(
                "CE",
                &format!("broken.{extension}"),
                format!("{code}\n)) oops"),
                "",
            )
            .exits(1)
            .says(if extension == "java" {
                "error"
            } else {
                "broken."
            });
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

#[test]
fn a_folder_is_one_program() {
    needs!("g++", "python3", "javac", "go");
    let world = World::with_sum();
    world
        .file("cpp/lib/add.h", "int add(int, int);")
        .file("cpp/lib/add.cpp", "int add(int a, int b) { return a + b; }");
    world
        .file(
            "cpp/go.cpp",
            "#include <cstdio>\n#include \"lib/add.h\"\nint main() { printf(\"%d\", add(1, 2)); }",
        )
        .file("cpp/Makefile", "all:\n\tfalse\n");
    world
        .file("py/solve.py", "import helper\nprint(helper.THREE)\n")
        .file("py/helper.py", "THREE = 3\n");
    world.file("java/a.java", "public class Three { static int n = 3; }");
    world.file(
        "java/b.java",
        "public class App { public static void main(String[] x) { System.out.println(Three.n); } }",
    );
    world
        .file("go/a.go", "package main\nconst three = 3\n")
        .file(
            "go/b.go",
            "package main\nimport \"fmt\"\nfunc main() { fmt.Println(three) }\n",
        );
    world
        .file(
            "rs/main.rs",
            "mod n;\nfn main() { println!(\"{}\", n::THREE); }",
        )
        .file("rs/n.rs", "pub const THREE: u8 = 3;");
    assert_eq!(
        world.judge("run sum cpp py java go rs --json -").verdicts(),
        ["AC"; 5]
    );
    world
        .file("py/other.py", "print(4)\n")
        .judge("run sum py")
        .exits(2)
        .says("cannot tell which file to start from");
    world
        .file("cpp/x.py", "")
        .judge("run sum cpp")
        .exits(2)
        .says("mixes C++20 and Python 3");
}

#[test]
fn ready_executables_and_scripts_are_run_as_they_are() {
    needs!("gcc", "python3");
    let world = World::with_sum();
    Ran::of(world.file("a.c", SUM_C).command("gcc").args(["-w", "a.c"])).exits(0);
    world
        .file("script", format!("#!/usr/bin/env python3\r\n{SUM_PY}"))
        .file("notes.pdf", "%PDF-1.4");
    assert_eq!(
        world.judge("run sum a.out script --json -").verdicts(),
        ["AC"; 2]
    );
    world
        .judge("run sum notes.pdf a.out")
        .exits(2)
        .says("not a program in a known language")
        .says("1/1 passed");
}

#[test]
fn standard_streams_behave_like_files() {
    needs!("gcc");
    let body = r#"char *mapped = mmap(0, 4, PROT_READ, MAP_PRIVATE, 0, 0), last; int a, b;
        fscanf(fopen("/dev/stdin", "r"), "%d %d", &a, &b);
        lseek(0, -2, SEEK_END); read(0, &last, 1);
        fputs("a log line\n", stderr);
        fprintf(fopen("/dev/stdout", "w"), "%d\n", mapped[0] == '1' && last == '2' ? a + b : 0);"#;
    World::with_sum().expect("AC", "a.c", c_main(body), "");
}

#[test]
fn file_input_and_output_work_when_asked_for_and_are_hinted_at_otherwise() {
    needs!("gcc");
    let world = World::with_sum();
    let (open, sum) = (
        r#"freopen("input.txt", "r", stdin);"#,
        r#"int a = 0, b = 0; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#,
    );
    world.expect(
        "AC",
        "guarded.c",
        c_main(&format!("\n#ifndef ONLINE_JUDGE\n{open}\n#endif\n{sum}")),
        "",
    );
    world.expect(
        "AC",
        "reads.c",
        c_main(&format!("{open}{sum}")),
        "--input-file input.txt",
    );
    world
        .expect("WA", "reads.c", c_main(&format!("{open}{sum}")), "")
        .says("--input-file input.txt");
    let writes = "#!/bin/sh\necho 3 > output.txt\n";
    world.expect("AC", "writes", writes, "--output-file output.txt");
    world
        .expect("WA", "writes", writes, "")
        .says("printed nothing")
        .says("--output-file output.txt");
    let links = format!(
        "#!/bin/sh\nln -s {} output.txt\n",
        world.path("sum/tests/1.ans").display()
    );
    world.expect("WA", "links", links, "--output-file output.txt");
}

#[test]
fn deep_recursion_passes_and_endless_recursion_names_the_stack() {
    needs!("g++", "javac");
    let world = World::with_sum();
    let cpp = "#include <cstdio>\nint f(int n) { volatile char pad[64] = {}; return n == END ? 3 : f(n + 1) + pad[n % 64]; }\nint main() { printf(\"%d\", f(0)); }";
    let java = "public class A { static int f(int n) { return n == END ? 3 : f(n + 1); }\npublic static void main(String[] x) { System.out.println(f(0)); } }";
    for (name, code) in [("a.cpp", cpp), ("a.java", java)] {
        world.expect(
            "AC",
            name,
            code.replace("END", "1000000"),
            "--time-limit 5s",
        );
        let ran = world
            .file(name, code.replace("END", "-1"))
            .judge(&format!("run sum {name} --time-limit 5s --json -"));
        assert!(
            ["RE", "MLE"].contains(&ran.says("stack").verdicts()[0].as_str()),
            "{ran}"
        );
    }
}

#[test]
fn reserved_memory_threads_and_pipelines_are_fine() {
    needs!("gcc", "python3", "javac");
    let world = World::with_sum();
    world.expect(
        "AC",
        "reserves.c",
        c_main("volatile char *p = malloc(1 << 30); p[0] = 3; printf(\"%d\", p[0]);"),
        "",
    );
    let threads = "import subprocess, tempfile, threading, os, shutil\nthreading.stack_size(1 << 26)\n\
        def work():\n    name = tempfile.mkstemp()[1]\n    shutil.copy2(name, 'copy')\n    os.chmod('copy', 0o755)\n    subprocess.run(['echo', '3'])\n\
        threading.Thread(target=work).start()\n";
    world.expect("AC", "threads.py", threads, "");
    let pipelines = "#!/bin/sh\nset -e\ntouch own\nfor i in $(seq 150); do true | true | true | cat; done\ntr ' ' '\\n' | sort | awk '{s += $1} END {print s}'\n";
    world.expect("AC", "pipelines", pipelines, "--time-limit 10s");
    let big_array = "public class A { public static void main(String[] x) { System.out.println(new byte[230 << 20].length % 7 * 0 + 3); } }";
    world.expect("AC", "array.java", big_array, "--time-limit 5s");
}

#[test]
fn sanitizers_pass_a_sound_program_and_show_the_line_of_a_fault() {
    needs!("gcc", "g++");
    let world = World::with_sum();
    world.expect("AC", "sound.c", SUM_C, "--sanitize");
    let overflow = "#include <stdlib.h>\nint main(void) {\n  volatile int *p = malloc(8), i = 2;\n  return p[i];\n}\n";
    world
        .expect("RE", "heap.c", overflow, "--sanitize")
        .says("heap.c:4: ")
        .says("return p[i];");
    let index = "#include <vector>\nint main(int n, char **) {\n  std::vector<int> v(1);\n  return v[n];\n}\n";
    world
        .expect("RE", "index.cpp", index, "--sanitize")
        .says("index.cpp:4: ")
        .says("return v[n];");
}

#[test]
fn a_missing_or_broken_compiler_is_never_a_compile_error() {
    let world = World::with_sum();
    world
        .file("a.cpp", "int main() {}")
        .file("sum/submissions/accepted/a.cpp", "int main() {}")
        .file("sum/submissions/accepted/p", SUM_SH);
    let without = |arguments| {
        Ran::of(
            world
                .judge_command(arguments)
                .env("PATH", world.path("tools/bin")),
        )
    };
    assert_eq!(
        without("run sum a.cpp --json -")
            .exits(3)
            .says("install g++")
            .verdicts(),
        ["JE"]
    );
    without("run sum")
        .exits(0)
        .says("skipped: C++20 needs `g++`");
    world.file(
        "tools/bin/g++",
        "#!/bin/sh\necho 'cannot execute cc1plus' >&2\nexit 1\n",
    );
    assert_eq!(
        without("run sum a.cpp --json -")
            .exits(3)
            .says("cannot build a trivial program")
            .verdicts(),
        ["JE"]
    );
    without("doctor").exits(1).says("cannot execute cc1plus");
}

/// A language whose builds can be told apart: each has its own process id in it.
const STAMPING: &str = "[languages.stamp]\nextensions = ['st']\ntool = ['sh']\nrun = ['{tool}', '{dir}/out']\n\
    compile = ['{tool}', '-c', 'head -c 300000 /dev/zero > pad; echo echo $$ > out']\n";

#[test]
fn builds_are_cached_by_content_shared_safely_and_trimmed() {
    let world = World::with_sum();
    world
        .file("judge.toml", format!("cache_limit = '1M'\n{STAMPING}"))
        .file("a.st", "a")
        .file("same.st", "a");
    let command = |name: &str| {
        let mut command = world.judge_command(&format!("run sum {name} --json -"));
        command
            .env("XDG_CACHE_HOME", world.path("cache"))
            .stdout(std::process::Stdio::piped())
            .stderr(std::process::Stdio::piped());
        command
    };
    let stamp = |ran: Ran| column(&ran.exits(1).json()["results"][0]["tests"], "message").remove(0);
    let racers: Vec<_> = (0..6).map(|_| command("a.st").spawn().unwrap()).collect();
    let stamps: Vec<_> = racers
        .into_iter()
        .map(|racer| stamp(racer.wait_with_output().unwrap().into()))
        .collect();
    assert!(stamps.iter().all(|other| *other == stamps[0]), "{stamps:?}");
    assert_eq!(stamp(Ran::of(&mut command("same.st"))), stamps[0]);
    for version in 0..8 {
        world.file("a.st", version.to_string());
        assert_ne!(stamp(Ran::of(&mut command("a.st"))), stamps[0]);
    }
    assert_eq!(
        std::fs::read_dir(world.path("cache/judge/entries"))
            .unwrap()
            .count(),
        3
    );
}

#[test]
fn the_precompiled_header_is_made_only_for_many_and_changes_no_program() {
    needs!("g++");
    let world = World::with_sum();
    // A stand-in for the real header, which would take a minute here.
    world.file(
        "judge.toml",
        format!(
            "[languages.cpp]\nflags = ['-isystem', '{0}']\nreadable = ['{0}']\n",
            world.path("inc").display()
        ),
    );
    world.file(
        "inc/bits/stdc++.h",
        "#include <cstdio>\n#ifdef MINE\nconst int three = 4;\n#else\nconst int three = 3;\n#endif\n",
    );
    let code = |before: &str, number| {
        format!(
            "{before}#include <bits/stdc++.h>\nint main() {{ printf(\"%d\", three); return {number} * 0; }}\n"
        )
    };
    let run = |names: &str| {
        Ran::of(
            world
                .judge_command(&format!("run sum {names} -j 1 --json -"))
                .env("XDG_CACHE_HOME", world.path("cache")),
        )
    };
    let headers = || {
        walkdir::WalkDir::new(world.path("cache"))
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_name() == "stdc++.h.gch")
            .count()
    };
    for number in 0..8 {
        world.file(&format!("{number}.cpp"), code("// a comment\n", number));
    }
    assert_eq!(
        (run("0.cpp 1.cpp").verdicts(), headers()),
        (vec!["AC".to_owned(); 2], 0)
    );
    world
        .file("macro.cpp", code("#define MINE\n", 0))
        .file("broken.cpp", code("", 0) + "oops");
    assert_eq!(
        run("2.cpp 3.cpp 4.cpp 5.cpp 6.cpp 7.cpp macro.cpp broken.cpp").verdicts(),
        ["AC", "AC", "AC", "AC", "AC", "AC", "WA", "CE"]
    );
    assert_eq!(headers(), 1);
}
