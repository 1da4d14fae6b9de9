//! The further languages of contests, each confined and with its real toolchain.

use crate::world::{World, column, is_installed};

/// Each is built once, and does what its input says.
const MODES: [(&str, &str); 4] = [
    ("1-sum", "AC"),
    ("2-deep", "AC"),
    ("3-crash", "RE"),
    ("4-hoard", "MLE"),
];

/// The files of `tests/languages/ID/` are one program: `sum.EXT`, and a module that it needs.
/// On the input 1 it adds to 3, on 2 it recurses 100,000 calls deep, on 3 it crashes, and on 4 it
/// takes memory without end.
fn assert_every_verdict(id: &str, tool: &str, extension: &str) {
    if !is_installed(tool) {
        return;
    }
    let world = World::new();
    world.file(
        "sum/problem.toml",
        "time_limit = \"10s\"\nmemory_limit = \"128M\"\n",
    );
    for (number, (name, _)) in (1..).zip(MODES) {
        let answer = if number == 2 { "100000\n" } else { "3\n" };
        world.test(&format!("sum/tests/{name}"), format!("{number}\n"), answer);
    }
    world.copy_from_project(&format!("tests/languages/{id}"), "my work");

    let ran = world.judge("run sum 'my work' --all --sandbox strict --json -");
    let verdicts = column(&ran.first_result()["tests"], "verdict");
    assert_eq!(verdicts, MODES.map(|(_, verdict)| verdict), "{ran}");

    let name = format!("broken.{extension}");
    world
        .expect("CE", &name, "<?php )) oops\n", "--sandbox strict")
        .says(&name);
}

#[test]
fn kotlin() {
    needs_landlock!();
    assert_every_verdict("kotlin", "kotlinc", "kt");
}

#[test]
fn c_sharp() {
    needs_landlock!();
    assert_every_verdict("csharp", "mcs", "cs");
}

#[test]
fn haskell() {
    needs_landlock!();
    assert_every_verdict("haskell", "ghc", "hs");
}

#[test]
fn ocaml() {
    needs_landlock!();
    assert_every_verdict("ocaml", "ocamlopt", "ml");
}

#[test]
fn pascal() {
    needs_landlock!();
    assert_every_verdict("pascal", "fpc", "pas");
}

#[test]
fn ruby() {
    needs_landlock!();
    assert_every_verdict("ruby", "ruby", "rb");
}

#[test]
fn php() {
    needs_landlock!();
    assert_every_verdict("php", "php", "php");
}

#[test]
fn a_module_is_no_program() {
    needs!("fpc");
    let unit = "unit main; interface implementation end.\n";
    World::with_sum()
        .expect("CE", "a.pas", unit, "")
        .says("not to a program");
}

#[test]
fn a_dotnet_project_that_mono_cannot_build_gets_no_zero() {
    needs!("mcs");
    let world = World::with_sum();
    world.file("app/app.csproj", "<Project Sdk=\"Microsoft.NET.Sdk\" />\n");
    world.file(
        "app/obj/Debug/app.GlobalUsings.g.cs",
        "global using System;\n",
    );
    world.file("app/Program.cs", "Console.WriteLine(3);\n");
    world
        .judge("run sum app")
        .exits(2)
        .says("app.csproj needs a build tool that judge does not run")
        .says("Program.cs");

    let classic = "class Program { static void Main() { System.Console.WriteLine(3); } }\n";
    world.file("app/Program.cs", classic);
    world.judge("run sum app").exits(0);
}

#[test]
fn python_2_under_the_name_of_python_3_gets_a_hint() {
    needs!("python3");
    let world = World::with_sum();
    let hint = "looks like Python 2";
    world.expect("CE", "a.py", "print 3\n", "").says(hint);
    world
        .expect("RE", "b.py", "print(raw_input())\n", "")
        .says(hint);
    world.expect("CE", "c.py", "print(3\n", "").never_says(hint);
    world
        .expect("RE", "d.py", "print(total)\n", "")
        .never_says(hint);
}

#[test]
fn a_kattis_package_gets_the_newest_cpp_unless_the_settings_choose_one() {
    needs!("g++");
    let world = World::with_sum();
    world.file("k/problem.yaml", "name: Sum\n");
    world.test("k/data/secret/1", "1 2\n", "3\n");
    let code =
        "#include <cstdio>\nint main() { std::puts(__cplusplus > 202002L ? \"3\" : \"0\"); }\n";
    world.expect("WA", "a.cpp", code, "").says("C++20");
    let result = world.result("k a.cpp");
    assert_eq!(
        (&result["verdict"], &result["language"]),
        (&"AC".into(), &"C++23".into())
    );

    world.file(
        "judge.toml",
        "[languages.cpp]\nflags = [\"-std=gnu++20\"]\n",
    );
    assert_eq!(world.result("k a.cpp")["verdict"], "WA");

    let unknown =
        "[languages.cpp]\nnewest_standard = { name = \"C++89\", flag = \"-std=c++89\" }\n";
    world.file("judge.toml", unknown);
    assert_eq!(world.result("k a.cpp")["language"], "C++20");
}

#[test]
fn a_draft_costs_a_c_sharp_program_nothing_unless_it_is_needed() {
    needs!("mcs");
    let world = World::with_sum();
    let printing = |value: &str| {
        format!("class P {{ static void Main() {{ System.Console.Write({value}); }} }}")
    };
    world.file("work/Draft.cs", "class Draft { public static int X = }");
    world.file("work/Program.cs", printing("3"));
    world
        .judge("run sum work")
        .exits(0)
        .says("left out `Draft.cs`");
    world.file("work/Program.cs", printing("Draft.X"));
    world.judge("run sum work").exits(1).says("Draft.cs(1,");
}

#[test]
fn a_wrong_pascal_project_gets_its_verdict() {
    needs!("fpc");
    let world = World::with_sum();
    world.file(
        "work/project1.lpr",
        "program Project1; uses\n  Four;\nbegin {$I say.inc} end.\n",
    );
    world.file("work/say.inc", "writeln(N);\n");
    world.file(
        "work/units/four.pas",
        "unit Four;\ninterface const N = 4;\nimplementation\nend.\n",
    );
    world
        .judge("run sum work")
        .exits(1)
        .says("expected 3, got 4")
        .never_says("passed over");
}

#[test]
fn ruby_finds_its_files_in_the_working_folder_and_hoarding_is_no_recursion() {
    needs!("ruby");
    let world = World::with_sum();
    world.file("work/src/run.rb", "require './three'\nputs THREE\n");
    world.file("work/src/three.rb", "THREE = 3\n");
    world.judge("run sum work").exits(0);

    let hoards = "a = Array.new(50_000_000, 3)\nsleep 0.5\n";
    world
        .expect("MLE", "a.rb", hoards, "--time-limit 10s")
        .never_says("recursion");
}

#[test]
fn a_checker_s_uncaught_exception_is_no_wrong_answer() {
    let world = World::with_sum();
    world.file("a.sh", "echo 3");
    for (tool, name, code) in [
        ("ruby", "check.rb", "nil.foo"),
        (
            "ocamlopt",
            "check.ml",
            "let () = prerr_string \"so \"; failwith \"oops\"",
        ),
        (
            "ghc",
            "check.hs",
            "import System.IO\nmain = hPutStr stderr \"so...\" >> error \"oops\"",
        ),
        (
            "fpc",
            "check.pas",
            "var f: text; begin assign(f, 'none'); reset(f) end.",
        ),
        (
            "mcs",
            "check.cs",
            "class C { static void Main() { throw new System.Exception(); } }",
        ),
    ] {
        if is_installed(tool) {
            world.file(name, code);
            world
                .judge(&format!("run sum a.sh --checker {name}"))
                .exits(3)
                .says("crashed");
        }
    }
    needs!("ruby");
    world.file("check.rb", "warn 'too small'\nexit 1");
    world
        .judge("run sum a.sh --checker check.rb")
        .exits(1)
        .says("too small");
}

#[test]
fn a_checker_whose_thread_has_died_accepts_nothing() {
    let world = World::with_sum();
    world.file("a.sh", "echo 3");
    let in_python =
        |work| format!("import sys, threading\nthreading.Thread(target=lambda: {work}).start()");
    let in_java = "class C { public static void main(String[] a) { new Thread(() -> a[9].length()).start(); } }";
    let in_kotlin = "fun main() = Thread { \"junk\".toInt() }.start()";
    for (tool, name, code, cause) in [
        (
            "python3",
            "check.py",
            in_python("1 / 0"),
            "ZeroDivisionError",
        ),
        (
            "python3",
            "check.py",
            in_python("sys.exit(1)"),
            "give the verdict from the main thread",
        ),
        (
            "python3",
            "check.py",
            in_python("sys.stderr.close() or 1 / 0"),
            "crashed",
        ),
        ("javac", "C.java", in_java.into(), "ArrayIndexOutOfBounds"),
        (
            "kotlinc",
            "check.kt",
            in_kotlin.into(),
            "NumberFormatException",
        ),
    ] {
        if is_installed(tool) {
            world.file(name, code);
            let ran = world.judge(&format!("run sum a.sh --checker {name}"));
            ran.exits(3).says(cause);
        }
    }
    needs!("python3");
    world.file("check.py", in_python("sys.exit()"));
    world.judge("run sum a.sh --checker check.py").exits(0);
}

#[test]
fn a_script_without_an_extension_starts_the_sources_of_its_language() {
    needs!("ruby");
    let world = World::with_sum();
    world.file("work/lib/three.rb", "THREE = 3\n");
    let script = |load| format!("#!/usr/bin/env ruby\n{load} '../lib/three'\nputs THREE\n");
    world.file("work/bin/run", script("require_relative"));
    world.judge("run sum work").exits(0);
    world.file("work/bin/run", script("require"));
    world
        .judge("run sum work")
        .exits(1)
        .says("leads out of the run's folder");
}

#[test]
fn delphi_habits_that_free_pascal_rejects_get_a_hint() {
    needs!("fpc");
    let world = World::with_sum();
    let with_result = "function f: integer; begin Result := 3 end; begin writeln(f) end.";
    for (code, hint) in [
        (with_result, "only after {$mode delphi}"),
        ("{$R *.res}\nbegin writeln(3) end.", "take out the line {$R"),
    ] {
        world.file("a.pas", code);
        world.judge("run sum a.pas").exits(1).says(hint);
    }
}

#[test]
fn a_program_that_mixes_kotlin_and_java_gets_no_zero() {
    needs!("kotlinc", "javac");
    let world = World::with_sum();
    world.file("app/Main.kt", "fun main() = println(Three.VALUE)");
    world.file("app/Three.java", "class Three { static int VALUE = 3; }");
    world
        .judge("run sum app")
        .exits(2)
        .says("Three.java needs a build tool that judge does not run");

    let main = "class Main { public static void main(String[] a) { System.out.println(ThreeKt.three()); } }";
    world.file("other/Main.java", main);
    world.file("other/Three.kt", "fun three() = 3");
    world
        .judge("run sum other")
        .exits(2)
        .says("Three.kt needs a build tool that judge does not run");
}
