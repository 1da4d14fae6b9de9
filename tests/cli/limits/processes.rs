//! A submission's processes are few, and none outlives its run or the judge.

use std::fs;
use std::process::Child;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::c_solution;
use crate::world::{SUM_SH, World, c_main, spawn_quietly};

/// A process name that no other test uses. It has the random part of the world's folder name.
fn unique_name(world: &World) -> String {
    let folder = world.path("").display().to_string();
    let (_, random_part) = folder.trim_end_matches('/').rsplit_once('-').unwrap();
    format!("left-{random_part}")
}

/// A zombie does not count.
fn is_running(name: &str) -> bool {
    for entry in fs::read_dir("/proc").unwrap().flatten() {
        let Ok(stat) = fs::read_to_string(entry.path().join("stat")) else {
            continue;
        };
        if stat.contains(&format!("({name}) ")) && !stat.contains(") Z ") {
            return true;
        }
    }
    false
}

/// Gives up after about 20 s.
#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..2000 {
        if condition() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}

/// Ends as soon as its grandchild is asleep in a session of its own.
fn detaching_program(name: &str) -> String {
    c_solution(&format!(
        r#"prctl(PR_SET_NAME, "{name}");
        int p[2];
        pipe(p);
        if (!fork()) {{
            setsid();
            if (!fork()) {{ close(p[1]); sleep(8); }}
            _exit(0);
        }}
        close(p[1]);
        read(p[0], p, 1);"#
    ))
}

#[test]
fn a_detached_child_neither_delays_the_verdict_nor_survives() {
    needs!("gcc");
    for world in World::of_each_user() {
        let name = unique_name(&world);
        let code = detaching_program(&name);
        world.expect("AC", "a.c", &code, "");
        assert!(!is_running(&name));
        world.judge_without("no-survivors", "run sum a.c").exits(0);
        assert!(is_running(&name), "without the guard, the child survives");
    }
}

#[test]
fn processes_and_threads_stop_at_a_cap_and_the_next_submission_is_unharmed() {
    needs!("gcc");
    let forks = "for (int i = 0; i < 400; i++) if (!fork()) { sleep(5); _exit(0); }";
    let threads = "pthread_t t; for (int i = 0; i < 400; i++) pthread_create(&t, 0, nap, 0);";
    for world in World::of_each_user() {
        world.file("processes.c", c_solution(forks));
        world.file("threads.c", c_solution(threads));
        world.file("next", SUM_SH);
        let capped = world.judge("run sum processes.c threads.c next -j 1 --json -");
        capped.says("more than 256 processes or threads");
        assert_eq!(capped.verdicts(), ["RE", "RE", "AC"]);
        let free = world.judge_without("process-cap", "run sum processes.c threads.c --json -");
        assert_eq!(free.verdicts(), ["AC", "AC"]);
    }
}

/// Starts `judge` with the world's `tmp/` for its scratch files.
fn start_judge(world: &World, arguments: &str) -> Child {
    let mut command = world.judge_command(arguments);
    command.env("TMPDIR", world.path("tmp"));
    spawn_quietly(&mut command)
}

#[test]
fn a_signal_to_the_judge_leaves_no_process_and_no_scratch_files() {
    needs!("gcc");
    for world in World::of_each_user() {
        let name = unique_name(&world);
        let sleepers = format!(r#"fork(); prctl(PR_SET_NAME, "{name}"); sleep(40);"#);
        world.file("a.c", c_main(&sleepers));
        world.file("next", SUM_SH);
        fs::create_dir(world.path("tmp")).unwrap();

        for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
            let mut judge = start_judge(&world, "run sum a.c --time-limit 60s");
            wait_until(|| is_running(&name));
            kill_process(Pid::from_child(&judge), signal).unwrap();
            let exit_code = judge.wait().unwrap().code();
            wait_until(|| !is_running(&name));
            if signal == Signal::KILL {
                // It had no chance to tidy up, so the next command does that.
                assert_eq!(exit_code, None);
                assert_eq!(world.entries("tmp").len(), 1);
            } else {
                assert_eq!(exit_code, Some(130));
                assert_eq!(world.entries("tmp").len(), 0);
            }
            assert!(
                start_judge(&world, "run sum next")
                    .wait()
                    .unwrap()
                    .success()
            );
            assert_eq!(world.entries("tmp").len(), 0);
        }
    }
}

/// The processes of the judge that serve as its runners.
fn runners_of(judge: &Child) -> Vec<Pid> {
    let mut runners = Vec::new();
    for thread in fs::read_dir(format!("/proc/{}/task", judge.id())).unwrap() {
        let children = fs::read_to_string(thread.unwrap().path().join("children")).unwrap();
        runners.extend(
            children
                .split_whitespace()
                .map(|id| Pid::from_raw(id.parse().unwrap()).unwrap()),
        );
    }
    runners
}

#[test]
fn a_killed_runner_takes_all_of_its_programs_processes_with_it() {
    needs!("gcc");
    for world in World::of_each_user() {
        let name = unique_name(&world);
        let sleepers =
            format!(r#"if (!fork()) {{ fork(); prctl(PR_SET_NAME, "{name}"); }} sleep(40);"#);
        world.file("a.c", c_main(&sleepers));
        fs::create_dir(world.path("tmp")).unwrap();
        let mut judge = start_judge(&world, "run sum a.c --time-limit 60s");
        wait_until(|| is_running(&name));
        let runners = runners_of(&judge);
        // Stopped, it cannot be the one who clears up.
        kill_process(Pid::from_child(&judge), Signal::STOP).unwrap();
        for runner in runners {
            kill_process(runner, Signal::KILL).unwrap();
        }
        wait_until(|| !is_running(&name));

        kill_process(Pid::from_child(&judge), Signal::CONT).unwrap();
        assert_eq!(judge.wait().unwrap().code(), Some(3));
    }
}
