//! Limits hold for the whole process tree, as root and as a plain user.
//! Every fixture ends by itself and then prints the right answer, so a broken guard shows as AC.

use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal};

use crate::world::{Ran, SUM_SH, World, c_main, column};

fn figure(ran: &Ran, field: &str) -> u64 {
    ran.json()["results"][0]["tests"][0][field]
        .as_u64()
        .unwrap()
}

/// A process name that no other test uses.
fn unique_name(world: &World) -> String {
    format!(
        "left-{}",
        &world
            .path("")
            .to_string_lossy()
            .trim_end_matches('/')
            .rsplit('-')
            .next()
            .unwrap()
    )
}

fn is_running(name: &str) -> bool {
    let states = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| std::fs::read_to_string(entry.path().join("stat")).ok());
    states
        .into_iter()
        .any(|stat| stat.contains(&format!("({name}) ")) && !stat.contains(") Z "))
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    assert!(
        (0..2000).any(|_| condition() || (std::thread::sleep(Duration::from_millis(10)), false).1),
        "it never happened"
    );
}

#[test]
fn spinning_and_sleeping_say_which_time_ran_out() {
    needs!("gcc");
    for world in World::of_each_user() {
        for mode in ["auto", "off"] {
            let options = format!("--time-limit 0.2s --sandbox {mode}");
            let spun = world.expect("TLE", "spin.c", c_main("spin(10); puts(\"3\");"), &options);
            let cpu = figure(&spun, "cpu_ms");
            assert!((201..2000).contains(&cpu), "{spun}");
            spun.says(&format!("CPU time ran out: {:.3} s", cpu as f64 / 1000.0));
            world
                .expect(
                    "TLE",
                    "sleep.c",
                    c_main("sleep(30); puts(\"3\");"),
                    &options,
                )
                .says("wall time ran out");
        }
    }
}

#[test]
fn the_time_of_children_counts_even_if_nobody_waits_for_them() {
    needs!("gcc");
    let body = "signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 8; i++) { if (!fork()) { spin(0.1); _exit(0); } wait(0); } puts(\"3\");";
    let world = World::with_sum();
    world
        .expect("TLE", "a.c", c_main(body), "--time-limit 0.4s")
        .says("CPU time");
    world.expect("AC", "a.c", c_main(body), "--time-limit 4s --sandbox off");
}

#[test]
fn eight_jobs_on_one_core_change_no_verdict() {
    needs!("gcc", "taskset");
    let world = World::with_sum();
    for number in 2..=20 {
        world
            .file(&format!("sum/tests/{number}.in"), "1 2\n")
            .file(&format!("sum/tests/{number}.ans"), "3\n");
    }
    world.file("a.c", c_main("spin(0.6); puts(\"3\");"));
    let core = rustix::thread::sched_getcpu().to_string();
    let pinned = |arguments: &str| {
        Ran::of(
            world
                .command("taskset")
                .args(["-c", &core])
                .arg(world.binary())
                .args(arguments.split(' ')),
        )
    };
    pinned("run sum a.c -j 8").exits(0).says("20/20 passed");
    assert_eq!(
        Ran::of(
            world
                .command("/usr/bin/taskset")
                .args(["-c", &core])
                .arg(world.binary())
                .args(["doctor", "--json"])
                .env("PATH", "")
        )
        .json()["jobs"],
        1
    );
}

#[test]
fn a_run_near_the_limit_or_starved_is_repeated_alone_and_marked() {
    needs!("gcc", "taskset");
    let world = World::with_sum();
    let is_marked = |ran: Ran| ran.json()["results"][0]["tests"][0]["rerun"] == true;
    assert!(is_marked(world.expect(
        "AC",
        "under.c",
        c_main("spin(0.92); puts(\"3\");"),
        ""
    )));
    assert!(is_marked(world.expect(
        "TLE",
        "over.c",
        c_main("spin(1.05); puts(\"3\");"),
        ""
    )));
    assert!(!is_marked(world.expect("AC", "quick", SUM_SH, "")));
    // Sixty runs of 0.12 s on one core all take 7 s, which is past their deadline of 5.6 s.
    for number in 2..=60 {
        world
            .file(&format!("sum/tests/{number}.in"), "1 2\n")
            .file(&format!("sum/tests/{number}.ans"), "3\n");
    }
    world.file("a.c", c_main("spin(0.12); puts(\"3\");"));
    let core = rustix::thread::sched_getcpu().to_string();
    let ran = Ran::of(
        world
            .command("taskset")
            .args(["-c", &core])
            .arg(world.binary())
            .args("run sum a.c -j 60 --time-limit 0.2s --json -".split(' ')),
    );
    assert!(
        column(&ran.exits(0).json()["results"][0]["tests"], "rerun").contains(&"true".into()),
        "{ran}"
    );
}

#[test]
fn too_much_memory_is_mle_in_any_language_and_across_children() {
    needs!("gcc", "g++", "python3", "javac");
    let programs = [
        (
            "a.cpp",
            "#include <cstdio>\n#include <vector>\nint main(int n, char **) { std::vector<char> v(200 << 20, n); printf(\"%d\", 2 + v[n << 27]); }",
        ),
        ("a.py", "data = b'x' * (200 << 20)\nprint(3)\n"),
        (
            "a.java",
            "public class A { public static void main(String[] x) { var a = new byte[200 << 20]; java.util.Arrays.fill(a, (byte) 3); System.out.println(a[7]); } }",
        ),
    ];
    for world in World::of_each_user() {
        for (name, code) in programs {
            world.expect("MLE", name, code, "--memory-limit 64M --time-limit 5s");
            world.expect("AC", name, code, "--memory-limit 256M --time-limit 5s");
        }
        let children = c_main(
            "for (int i = 0; i < 2; i++) if (!fork()) { fill(40); sleep(1); _exit(0); } wait(0); wait(0); puts(\"3\");",
        );
        world.expect("MLE", "children.c", &children, "--memory-limit 64M");
        world.expect(
            "AC",
            "children.c",
            &children,
            "--memory-limit 64M --sandbox off",
        );
        let sharing = c_main(
            "fill(40); for (int i = 0; i < 3; i++) if (!fork()) { usleep(200000); _exit(0); } while (wait(0) > 0); puts(\"3\");",
        );
        world.expect("AC", "sharing.c", sharing, "--memory-limit 64M");
        let glutton = world.expect(
            "MLE",
            "glutton.c",
            c_main("fill(2000); puts(\"3\");"),
            "--memory-limit 64M",
        );
        assert!(figure(&glutton, "memory_kib") < 1000 << 10, "{glutton}");
        world
            .expect("RE", "null.c", c_main("return *(volatile int *)0;"), "")
            .says("SIGSEGV");
    }
}

#[test]
fn a_child_that_is_ending_is_not_charged_for_shared_pages() {
    needs!("gcc");
    // Children end all the time, so that some do while their memory is being read.
    let code = c_main(
        r#"fill(150);
        for (int round = 0; round < 15; round++) {
            for (int i = 0; i < 4; i++) if (!fork()) { usleep(20000); _exit(0); }
            while (wait(0) > 0);
        }
        puts("3");"#,
    );
    World::with_sum().expect(
        "AC",
        "sharing.c",
        code,
        "--memory-limit 200M --time-limit 10s",
    );
}

#[test]
fn a_child_whose_share_cannot_be_read_still_counts() {
    needs!("gcc");
    // The kernel hides the memory map of a program that may be run but not read.
    let code = c_main(
        r#"if (getenv("CHILD")) { fill(40); sleep(1); return 0; }
        int self = open("/proc/self/exe", O_RDONLY), copy = open("copy", O_CREAT | O_WRONLY, 0111);
        char block[4096];
        for (long length; (length = read(self, block, sizeof block)) > 0;) write(copy, block, length);
        close(copy);
        putenv("CHILD=1");
        for (int i = 0; i < 2; i++) if (!fork()) { execl("copy", "copy", NULL); _exit(1); }
        while (wait(0) > 0);
        puts("3");"#,
    );
    for world in World::of_each_user() {
        world.expect("MLE", "hiding.c", &code, "--memory-limit 64M");
    }
}

#[test]
fn a_tiny_program_reports_its_own_memory_beside_a_huge_answer() {
    let world = World::with_sum();
    world
        .file("sum/tests/0.in", "0 0\n")
        .file("sum/tests/0.ans", "1234567\n".repeat(12_500_000));
    world.file("p", "#!/bin/sh\nread a b\nif [ $a = 0 ]; then yes 1234567 | head -n 12500000; else echo 3; fi\n");
    let result = world.result("sum p --memory-limit 16M --time-limit 10s -j 1");
    assert_eq!(result["verdict"], "AC");
    assert!(
        result["tests"][1]["memory_kib"].as_u64().unwrap() < 12 << 10,
        "{result}"
    );
}

#[test]
fn endless_output_anywhere_is_ole() {
    needs!("gcc");
    let to = |open: &str| {
        c_main(&format!(
            "static char block[1 << 16]; signal(SIGXFSZ, SIG_IGN); char name[9]; int f = 0;\n\
        for (int i = 0; i < 400; i++) {{ sprintf(name, \"%d\", i); {open}; write(f, block, sizeof block); usleep(500); }} puts(\"3\");"
        ))
    };
    for world in World::of_each_user() {
        let (one_file, many_files) = ("if (!f) f = creat(name, 0600)", "f = creat(name, 0600)");
        for open in [
            "f = 1",
            "f = 2",
            one_file,
            many_files,
            "f = creat(name, 0600); unlink(name)",
        ] {
            world.expect("OLE", "a.c", to(open), "--output-limit 1M");
        }
        world.expect("AC", "a.c", to(many_files), "--output-limit 64M");
    }
}

#[test]
fn a_detached_child_neither_delays_the_verdict_nor_survives() {
    needs!("gcc");
    for world in World::of_each_user() {
        let name = unique_name(&world);
        let body = format!(
            "prctl(PR_SET_NAME, \"{name}\"); int p[2]; pipe(p); if (!fork()) {{ setsid(); if (!fork()) {{ close(p[1]); sleep(8); }} _exit(0); }}\n\
            close(p[1]); read(p[0], p, 1); puts(\"3\");"
        );
        world.expect("AC", "a.c", c_main(&body), "");
        assert!(!is_running(&name));
        world.expect("AC", "a.c", c_main(&body), "--sandbox off");
        assert!(is_running(&name), "without the guard, the child survives");
    }
}

#[test]
fn processes_and_threads_stop_at_a_cap_and_the_next_submission_is_unharmed() {
    needs!("gcc");
    let processes =
        c_main("for (int i = 0; i < 400; i++) if (!fork()) { sleep(5); _exit(0); } puts(\"3\");");
    let threads = c_main(
        "pthread_t t; for (int i = 0; i < 400; i++) pthread_create(&t, 0, nap, 0); puts(\"3\");",
    );
    for world in World::of_each_user() {
        world
            .file("processes.c", &processes)
            .file("threads.c", &threads)
            .file("next", SUM_SH);
        let ran = world.judge("run sum processes.c threads.c next -j 1 --json -");
        assert_eq!(
            ran.says("more than 256 processes or threads").verdicts(),
            ["RE", "RE", "AC"]
        );
        assert_eq!(
            world
                .judge("run sum processes.c threads.c --sandbox off --json -")
                .verdicts(),
            ["AC", "AC"]
        );
    }
}

#[test]
fn a_compiler_is_bounded_too() {
    needs!("gcc");
    for world in World::of_each_user() {
        let language = |id, command| {
            format!(
                "[languages.{id}]\nextensions = ['{id}']\ntool = ['sh']\nrun = ['/bin/echo', '3']\ncompile = ['{{tool}}', '-c', '{command}']\n"
            )
        };
        world.file(
            "judge.toml",
            "compile_time_limit = '0.5s'\n".to_owned() + &language("hangs", "sleep 20"),
        );
        world
            .expect("CE", "a.hangs", "", "")
            .says("the compiler ran out of time");
        world.file(
            "judge.toml",
            language("eats", "dd if=/dev/zero of=/dev/null bs=300M count=9"),
        );
        world
            .file(
                "k/problem.yaml",
                "limits: {time_limit: 1, compilation_memory: 100}\n",
            )
            .file("a.eats", "");
        world
            .file("k/data/secret/1.in", "")
            .file("k/data/secret/1.ans", "3\n");
        world
            .judge("run k a.eats")
            .exits(1)
            .says("CE  the compiler ran out of memory");
        let flood = world.expect(
            "CE",
            "flood.c",
            (0..12_000)
                .map(|line| format!("#error fault-{line}-\n"))
                .collect::<String>(),
            "",
        );
        assert!(flood.says("fault-0-").stdout.len() < 10_000);
    }
}

#[test]
fn a_signal_to_the_judge_leaves_no_process_and_no_scratch_files() {
    needs!("gcc");
    for world in World::of_each_user() {
        let name = unique_name(&world);
        world
            .file(
                "a.c",
                c_main(&format!(
                    "fork(); prctl(PR_SET_NAME, \"{name}\"); sleep(40);"
                )),
            )
            .file("next", SUM_SH)
            .file("tmp/.keep", "");
        let start = |arguments| -> Child {
            world
                .judge_command(arguments)
                .env("TMPDIR", world.path("tmp"))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap()
        };
        let leftovers = || std::fs::read_dir(world.path("tmp")).unwrap().count() - 1;
        for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
            let mut judge = start("run sum a.c --time-limit 60s");
            wait_until(|| is_running(&name));
            rustix::process::kill_process(Pid::from_child(&judge), signal).unwrap();
            let is_abrupt = signal == Signal::KILL;
            assert_eq!(
                judge.wait().unwrap().code(),
                Some(130).filter(|_| !is_abrupt)
            );
            wait_until(|| !is_running(&name));
            assert_eq!(leftovers(), usize::from(is_abrupt));
            assert!(start("run sum next").wait().unwrap().success());
            assert_eq!(leftovers(), 0);
        }
    }
}
