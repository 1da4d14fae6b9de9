//! Limits hold for the whole process tree, as root and as a plain user.
//!
//! Every program here ends by itself and then prints the right answer, so a broken guard shows as
//! AC.

mod hidden_use;
mod processes;
mod waiting;

use std::process::Command;

use serde_json::Value;

use crate::world::{Ran, SUM_SH, World, c_main, column};

const KIB_IN_MIB: u64 = 1024;

/// A C program that does this, and then prints the right answer.
fn c_solution(work: &str) -> String {
    c_main(&format!("{work}\nputs(\"3\");"))
}

fn first_test(ran: &Ran) -> Value {
    ran.first_result()["tests"][0].take()
}

fn figure(ran: &Ran, field: &str) -> u64 {
    first_test(ran)[field].as_u64().unwrap()
}

/// A command that confines `judge` to the core that this test is on.
fn on_one_core(world: &World, arguments: &str) -> Command {
    let core = rustix::thread::sched_getcpu().to_string();
    // With its full path, taskset is still found if the caller empties PATH.
    let taskset = which::which("taskset").unwrap().display().to_string();
    world.judge_command_under(&[&taskset, "-c", &core], arguments)
}

#[test]
fn spinning_and_sleeping_say_which_time_ran_out() {
    needs!("gcc");
    for world in World::of_each_user() {
        for mode in ["auto", "off"] {
            let options = format!("--time-limit 0.2s --sandbox {mode}");
            let spun = world.expect("TLE", "spin.c", c_solution("spin(10);"), &options);
            let cpu_ms = figure(&spun, "cpu_ms");
            assert!((201..2000).contains(&cpu_ms), "{spun}");
            let cpu_seconds = cpu_ms as f64 / 1000.0;
            spun.says(&format!("CPU time ran out: {cpu_seconds:.3} s"));

            let slept = world.expect("TLE", "sleep.c", c_solution("sleep(30);"), &options);
            slept.says("wall time ran out");
        }
    }
}

#[test]
fn the_time_of_children_counts_even_if_nobody_waits_for_them() {
    needs!("gcc");
    let code = c_solution(
        "signal(SIGCHLD, SIG_IGN);
        for (int i = 0; i < 4; i++) {
            if (!fork()) { spin(0.1); _exit(0); }
            wait(0);
        }",
    );
    let world = World::with_sum();
    world
        .expect("TLE", "a.c", &code, "--time-limit 0.2s")
        .says("CPU time");
    world
        .judge_without("tree-limits", "run sum a.c --time-limit 0.2s")
        .exits(0);
}

#[test]
fn eight_jobs_on_one_core_change_no_verdict() {
    needs!("gcc", "taskset");
    let world = World::with_sum();
    world.repeat_sum_test(20);
    world.file("a.c", c_solution("spin(0.6);"));
    let ran = Ran::of(&mut on_one_core(&world, "run sum a.c -j 8"));
    ran.exits(0).says("20/20 passed");

    let doctor = Ran::of(on_one_core(&world, "doctor --json").env("PATH", ""));
    assert_eq!(doctor.json()["jobs"], 1);
}

#[test]
fn a_run_near_the_limit_or_starved_is_repeated_alone_and_marked() {
    needs!("gcc", "taskset");
    let world = World::with_sum();
    let just_under = world.expect("AC", "under.c", c_solution("spin(0.92);"), "");
    assert_eq!(first_test(&just_under)["rerun"], true);
    let just_over = world.expect("TLE", "over.c", c_solution("spin(1.05);"), "");
    assert_eq!(first_test(&just_over)["rerun"], true);
    let quick = world.expect("AC", "quick", SUM_SH, "");
    assert_ne!(first_test(&quick)["rerun"], true);

    // Sixty runs of 0.12 s on one core all take 7 s, which is past their deadline of 5.6 s.
    world.repeat_sum_test(60);
    world.file("a.c", c_solution("spin(0.12);"));
    let crowded = "run sum a.c -j 60 --time-limit 0.2s --json -";
    let starved = Ran::of(&mut on_one_core(&world, crowded));
    let marks = column(&starved.exits(0).first_result()["tests"], "rerun");
    assert!(marks.iter().any(|mark| mark == "true"), "{starved}");
}

const FILLS_200_MIB_CPP: &str = r#"#include <cstdio>
#include <vector>
int main(int n, char **) {
    std::vector<char> v(200 << 20, n);
    printf("%d", 2 + v[n << 27]);
}"#;

const FILLS_200_MIB_PY: &str = "data = b'x' * (200 << 20)\nprint(3)\n";

const FILLS_200_MIB_JAVA: &str = "public class A {
    public static void main(String[] x) {
        var a = new byte[200 << 20];
        java.util.Arrays.fill(a, (byte) 3);
        System.out.println(a[7]);
    }
}";

const TWO_CHILDREN_FILL_40_MIB_EACH: &str = "
    for (int i = 0; i < 2; i++) if (!fork()) { fill(40); sleep(1); _exit(0); }
    wait(0);
    wait(0);";

const THREE_CHILDREN_SHARE_40_MIB: &str = "
    fill(40);
    for (int i = 0; i < 3; i++) if (!fork()) { usleep(200000); _exit(0); }
    while (wait(0) > 0);";

#[test]
fn too_much_memory_is_mle_in_any_language_and_across_children() {
    needs!("gcc", "g++", "python3", "javac");
    let tight = "--memory-limit 64M";
    for world in World::of_each_user() {
        for (name, code) in [
            ("a.cpp", FILLS_200_MIB_CPP),
            ("a.py", FILLS_200_MIB_PY),
            ("a.java", FILLS_200_MIB_JAVA),
        ] {
            world.expect("MLE", name, code, "--memory-limit 64M --time-limit 5s");
            world.expect("AC", name, code, "--memory-limit 256M --time-limit 5s");
        }

        let children = c_solution(TWO_CHILDREN_FILL_40_MIB_EACH);
        world.expect("MLE", "children.c", &children, tight);
        world.expect(
            "AC",
            "children.c",
            &children,
            &format!("{tight} --sandbox off"),
        );
        let sharing = c_solution(THREE_CHILDREN_SHARE_40_MIB);
        world.expect("AC", "sharing.c", sharing, tight);

        let glutton = world.expect("MLE", "glutton.c", c_solution("fill(2000);"), tight);
        let peak_kib = figure(&glutton, "memory_kib");
        assert!(peak_kib < 1000 * KIB_IN_MIB, "{glutton}");
        let reads_null = c_main("return *(volatile int *)0;");
        world.expect("RE", "null.c", reads_null, "").says("SIGSEGV");
    }
}

#[test]
fn a_child_that_is_ending_is_not_charged_for_shared_pages() {
    needs!("gcc");
    // Children end all the time, so that some do while their memory is being read.
    let code = c_solution(
        "fill(150);
        for (int round = 0; round < 15; round++) {
            for (int i = 0; i < 4; i++) if (!fork()) { usleep(20000); _exit(0); }
            while (wait(0) > 0);
        }",
    );
    let limits = "--memory-limit 200M --time-limit 10s";
    World::with_sum().expect("AC", "sharing.c", code, limits);
}

#[test]
fn a_child_whose_share_cannot_be_read_still_counts() {
    needs!("gcc");
    // The kernel hides the memory map of a program that may be run but not read.
    let code = c_solution(
        r#"if (getenv("CHILD")) { fill(40); sleep(1); return 0; }
        int self = open("/proc/self/exe", O_RDONLY), copy = open("copy", O_CREAT | O_WRONLY, 0111);
        char block[4096];
        for (long length; (length = read(self, block, sizeof block)) > 0;) write(copy, block, length);
        close(copy);
        putenv("CHILD=1");
        for (int i = 0; i < 2; i++) if (!fork()) { execl("copy", "copy", NULL); _exit(1); }
        while (wait(0) > 0);"#,
    );
    for world in World::of_each_user() {
        world.expect("MLE", "hiding.c", &code, "--memory-limit 64M");
    }
}

const PRINTS_100_MB_FOR_ZERO: &str = "#!/bin/sh
read a b
if [ $a = 0 ]; then yes 1234567 | head -n 12500000; else echo 3; fi
";

#[test]
fn a_tiny_program_reports_its_own_memory_beside_a_huge_answer() {
    let world = World::with_sum();
    world.test("sum/tests/0", "0 0\n", "1234567\n".repeat(12_500_000));
    world.file("p", PRINTS_100_MB_FOR_ZERO);
    let result = world.result("sum p --memory-limit 16M --time-limit 10s -j 1");
    assert_eq!(result["verdict"], "AC");
    let peak_kib = result["tests"][1]["memory_kib"].as_u64().unwrap();

    // No run reports less than the runner's resident code, which varies by some MiB with the build.
    let alone = world.result("sum p --filter 1");
    let floor_kib = alone["tests"][0]["memory_kib"].as_u64().unwrap();
    assert!(peak_kib < floor_kib + 6 * KIB_IN_MIB, "{result} {alone}");
}

/// Writes 400 blocks of 64 KiB. Before each, `choose_file` sets `f`; it may use a fresh `name`.
fn writer(choose_file: &str) -> String {
    c_solution(&format!(
        r#"static char block[1 << 16];
        signal(SIGXFSZ, SIG_IGN);
        char name[9];
        int f = 0;
        for (int i = 0; i < 400; i++) {{
            sprintf(name, "%d", i);
            {choose_file};
            write(f, block, sizeof block);
            usleep(500);
        }}"#
    ))
}

#[test]
fn endless_output_anywhere_is_ole() {
    needs!("gcc");
    let stdout = writer("f = 1");
    let stderr = writer("f = 2");
    let one_file = writer("if (!f) f = creat(name, 0600)");
    let many_files = writer("f = creat(name, 0600)");
    let deleted_files = writer("f = creat(name, 0600); unlink(name)");
    for world in World::of_each_user() {
        for code in [&stdout, &stderr, &one_file, &many_files, &deleted_files] {
            world.expect("OLE", "a.c", code, "--output-limit 1M");
        }
        world.expect("AC", "a.c", &many_files, "--output-limit 64M");
    }
}

/// A language for files that end in its id, whose compiler is this shell command.
fn language_compiled_by(id: &str, command: &str) -> String {
    format!(
        "[languages.{id}]
        extensions = ['{id}']
        tool = ['sh']
        run = ['/bin/echo', '3']
        compile = ['{{tool}}', '-c', '{command}']\n"
    )
}

#[test]
fn a_compiler_is_bounded_too() {
    needs!("gcc");
    let hangs = language_compiled_by("hangs", "sleep 20");
    let eats = language_compiled_by("eats", "dd if=/dev/zero of=/dev/null bs=300M count=9");
    let mut many_errors = String::new();
    for line in 0..1200 {
        many_errors += &format!("#error fault-{line}-{}\n", "x".repeat(450));
    }
    for world in World::of_each_user() {
        world.file(
            "judge.toml",
            format!("compile_time_limit = '0.5s'\n{hangs}"),
        );
        world
            .expect("CE", "a.hangs", "", "")
            .says("the compiler ran out of time");

        world.file("judge.toml", &eats);
        let limits = "limits: {time_limit: 1, compilation_memory: 100}\n";
        world.file("k/problem.yaml", limits);
        world.test("k/data/secret/1", "", "3\n");
        world.file("a.eats", "");
        world
            .judge("run k a.eats")
            .exits(1)
            .says("CE  the compiler ran out of memory");

        let flood = world.expect("CE", "flood.c", &many_errors, "");
        flood.says("fault-0-");
        assert!(flood.stdout.len() < 10_000);
    }
}
