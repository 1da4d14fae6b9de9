//! A fault of the host is mended, or gives JE. It is never held against a program.

mod toolchains;

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::course::{WRONG_SH, grades};
use crate::world::{Ran, SUM_SH, World, c_main};

pub const THREE_JAVA: &str =
    "public class A { public static void main(String[] a) { System.out.println(3); } }";

/// Does something to each file in the entries of the world's own cache.
pub fn damage_cache(world: &World, damage: impl Fn(&Path)) {
    for entry in WalkDir::new(world.path("cache/judge/entries"))
        .into_iter()
        .flatten()
    {
        if entry.file_type().is_file() {
            damage(entry.path());
        }
    }
}

#[test]
fn a_damaged_cache_is_built_again() {
    needs_landlock!();
    needs!("gcc", "python3");
    let world = World::new();
    world.file(
        "sum/problem.toml",
        "reference = 'ref.sh'\nchecker = 'check.py'\n",
    );
    world.file("sum/ref.sh", SUM_SH);
    world.file(
        "sum/check.py",
        "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n",
    );
    world.file("sum/tests/1.in", "1 2\n");
    world.file("class/a.py", "print(3)\n");
    world.file("class/b.c", c_main(r#"puts("3");"#));
    world.file("class/c.sh", WRONG_SH);
    let damages: [fn(&Path); 5] = [
        |_| {},
        |file| fs::remove_file(file).unwrap(),
        |file| {
            if !file.ends_with(".judge-seal") {
                fs::remove_file(file).unwrap();
            }
        },
        |file| {
            if !file.ends_with(".judge-seal") {
                fs::write(file, "").unwrap();
            }
        },
        // A power cut can leave a file of the right size and time that holds only zeros.
        |file| {
            let metadata = file.metadata().unwrap();
            if !file.ends_with(".judge-seal") {
                fs::write(file, vec![0; metadata.len() as usize]).unwrap();
                fs::File::open(file)
                    .unwrap()
                    .set_modified(metadata.modified().unwrap())
                    .unwrap();
            }
        },
    ];
    for damage in damages {
        damage_cache(&world, damage);
        let ran = world.judge_with_own_cache("grade sum class --json -");
        assert_eq!(grades(ran.exits(0)), ["a=100", "b=100", "c=0"]);
    }
}

#[test]
fn a_build_that_loses_a_file_while_it_is_judged_gets_no_verdict() {
    let world = World::with_sum();
    world.repeat_sum_test(2);
    // Unconfined, it can play the cleaner itself.
    world.file("a.sh", "rm $0; echo 3\n");
    let ran = world.judge_with_own_cache("run sum a.sh --sandbox off -j 1");
    ran.exits(3).says("removed from it, while in use");
}

/// Judges a program under `ulimit` with these arguments.
fn under_ulimit(world: &World, limit: &str, arguments: &str) -> Ran {
    let script = format!("ulimit {limit} && exec \"$@\"");
    let arguments = format!("run sum {arguments} --json -");
    Ran::of(&mut world.judge_command_under(&["bash", "-c", &script, "bash"], &arguments))
}

/// A hard limit, and the work of a right program that it stops.
const HAMPERED: [(&str, &str); 7] = [
    ("-v 400000", "volatile char *p = malloc(1L << 30); *p = 1;"),
    (
        "-v 400000",
        "void *volatile p = malloc(1L << 30); if (!p) return 0;",
    ),
    ("-d 100000", "fill(150);"),
    ("-s 8192", "volatile char local[20 << 20]; local[0] = 1;"),
    ("-t 1", "spin(1.5);"),
    ("-f 100", "for (int i = 0; i < 200000; i++) putchar(' ');"),
    (
        "-n 100",
        r#"for (int i = 0; i < 200; i++) fgetc(fopen("/dev/zero", "r"));"#,
    ),
];

#[test]
fn a_program_that_meets_an_inherited_limit_gets_a_judge_error_that_names_it() {
    needs!("gcc");
    let world = World::with_sum();
    for (limit, work) in HAMPERED {
        world.expect(
            "AC",
            "a.c",
            c_main(&format!("{work}\nputs(\"3\");")),
            "--time-limit 4s",
        );
        let hard = under_ulimit(&world, limit, "a.c --time-limit 4s");
        hard.exits(3).says(&format!("(ulimit {})", &limit[..2]));
        assert_eq!(hard.verdicts(), ["JE"], "{limit}");
        under_ulimit(&world, &format!("-S {limit}"), "a.c --time-limit 4s").exits(0);
    }
}

#[test]
fn a_failure_that_owes_nothing_to_an_inherited_limit_stands() {
    needs!("gcc");
    let world = World::with_sum();
    world.file("wrong.c", c_main(r#"puts("4");"#));
    world.file("aborts.c", c_main("abort();"));
    world.file("spins.c", c_main("spin(9);"));
    for limit in ["-v 4000000", "-s 8192", "-t 60", "-f 100000", "-n 100"] {
        let ran = under_ulimit(&world, limit, "wrong.c aborts.c spins.c --time-limit 0.2s");
        assert_eq!(ran.verdicts(), ["WA", "RE", "TLE"], "{limit}: {ran}");
    }
}

#[test]
fn java_that_cannot_start_under_an_inherited_limit_is_no_zero() {
    needs!("javac");
    let world = World::with_sum();
    world.expect("AC", "A.java", THREE_JAVA, "");
    let ran = under_ulimit(&world, "-v 4000000", "A.java");
    ran.exits(3).says("ulimit -v");
    assert_eq!(ran.verdicts(), ["JE"]);
}

#[test]
fn a_user_with_no_processes_to_spare_gets_a_judge_error() {
    needs!("gcc");
    for world in World::of_each_user() {
        if world.runs_as_root() {
            continue;
        }
        let threads = r#"pthread_t t;
            for (int i = 0; i < 200; i++) if (pthread_create(&t, 0, nap, 0)) return 1;
            puts("3");"#;
        world.expect("AC", "a.c", c_main(threads), "");
        let script = "ulimit -u $(($(ls -ld /proc/*/task/* 2>&1 | grep -c \" $(id -un) \") + 100)) && exec \"$@\"";
        let mut command = world.judge_command_under(&["bash", "-c", script, "bash"], "run sum a.c");
        Ran::of(&mut command).exits(3).says("(ulimit -u)");
    }
}

#[test]
fn limits_that_no_program_could_meet_are_the_problems_fault() {
    needs!("javac");
    let world = World::with_sum();
    world
        .expect("JE", "A.java", THREE_JAVA, "--time-limit 5ms")
        .says("a trivial program in Java ran out of time");
    world.file("judge.toml", "compile_time_limit = '5ms'\n");
    world
        .expect("JE", "A.java", THREE_JAVA, "")
        .says("cannot build a trivial program");
}

#[test]
fn java_with_no_class_is_the_students_compile_error() {
    needs!("javac");
    let world = World::with_sum();
    for code in ["// to do\n", "", "import java.util.*;\n"] {
        world
            .expect("CE", "Sum.java", code, "")
            .says("no class has");
    }
}

#[test]
fn a_compiler_that_meets_an_inherited_limit_gives_no_compile_error() {
    needs!("gcc");
    let world = World::with_sum();
    let table = "char table[4 << 20] = {1};\n";
    world.file("large.c", table.to_owned() + &c_main(r#"puts("3");"#));
    // Each function differs, so that the compiler has some seconds of work.
    let functions: String = (0..20_000)
        .map(|n| {
            format!("int f{n}(int *a) {{ for (int i = 0; i < {n}; i++) a[i] *= i; return *a; }}\n")
        })
        .collect();
    world.file("slow.c", functions + &c_main(r#"puts("3");"#));
    for (limit, name) in [("-f 2000", "large.c"), ("-t 1", "slow.c")] {
        let ran = under_ulimit(&world, limit, name);
        ran.exits(3).says(&format!("(ulimit {})", &limit[..2]));
    }
}

#[test]
fn python_that_may_not_raise_its_stack_limit_gets_a_judge_error() {
    needs!("python3");
    let world = World::with_sum();
    let code = "import resource\nresource.setrlimit(resource.RLIMIT_STACK, (-1, -1))\nprint(3)\n";
    world.file("a.py", code);
    under_ulimit(&world, "-s 8192", "a.py")
        .exits(3)
        .says("(ulimit -s)");
}

#[test]
fn a_toolchain_that_an_inherited_limit_stops_is_not_called_missing() {
    needs!("node");
    let world = World::with_sum();
    world.file("a.js", "console.log(3)\n");
    under_ulimit(&world, "-v 300000", "a.js")
        .exits(3)
        .says("(ulimit -v)")
        .never_says("install Node.js");
}

#[test]
fn a_callers_signals_and_umask_change_nothing() {
    needs!("python3");
    let world = World::with_sum();
    world.file("a.py", "print(3)\n");
    for inheritance in [
        "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
        "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])",
        "os.umask(0o177)",
    ] {
        let _ = fs::remove_dir_all(world.path("cache"));
        let caller =
            format!("import os, signal, sys; {inheritance}; os.execv(sys.argv[1], sys.argv[1:])");
        let mut command = world.judge_command_under(&["python3", "-c", &caller], "run sum a.py");
        Ran::of(command.env("XDG_CACHE_HOME", world.path("cache"))).exits(0);
    }
}

#[test]
fn a_library_in_place_of_a_program_is_the_students_compile_error() {
    needs!("go", "rustc");
    let world = World::with_sum();
    world.expect("CE", "a.go", "package sum\nfunc main() {}\n", "");
    world.expect(
        "CE",
        "a.rs",
        "#![crate_type = \"lib\"]\npub fn sum() {}\n",
        "",
    );
}
