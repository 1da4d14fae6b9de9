//! Waiting for the interactor, the judge or a busy host is not a program's time.

use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::{c_solution, on_one_core};
use crate::world::{Ran, SUM_SH, World, c_main, column, spawn_quietly};

/// An interactive problem of this many rounds. The interactor does `thinking` before each reply.
fn game(rounds: u32, thinking: &str) -> World {
    let world = World::new();
    world.file("game/problem.toml", "interactor = 'talk.c'\n");
    world.file("game/tests/1.in", "\n");
    let interactor = format!(
        r#"int query;
        for (int round = 1; round <= {rounds}; round++) {{
            if (scanf("%d", &query) != 1) return 1;
            {thinking}
            printf("%d\n", round < {rounds});
            fflush(stdout);
        }}"#
    );
    world.file("game/talk.c", c_main(&interactor));
    let player =
        r#"int more; do { puts("1"); fflush(stdout); } while (scanf("%d", &more) && more);"#;
    world.file("right.c", c_main(player));
    world
}

/// Processes that keep a core busy until this is dropped.
struct Load(Vec<Child>);

impl Load {
    fn on(cores: impl IntoIterator<Item = usize>, world: &World) -> Self {
        let spin_on = |core: usize| {
            let mut command = world.command("taskset");
            command.args(["-c", &core.to_string(), "timeout", "600", "yes"]);
            spawn_quietly(&mut command)
        };
        Self(cores.into_iter().map(spin_on).collect())
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        for child in &mut self.0 {
            // `timeout` passes this signal on.
            let _ = kill_process(Pid::from_child(child), Signal::TERM);
            let _ = child.wait();
        }
    }
}

#[test]
fn a_slow_interactor_costs_the_submission_nothing() {
    needs!("gcc");
    // The wall limit is 1.4 s.
    for thinking in ["spin(round * 0.02);", "usleep(20000);"] {
        let result = game(100, thinking).result("game right.c --time-limit 0.2s");
        assert_eq!(result["verdict"], "AC", "{thinking}: {result}");
        assert_ne!(result["tests"][0]["rerun"], true);
    }
}

#[test]
fn a_submission_that_sleeps_between_its_queries_is_still_charged() {
    needs!("gcc");
    let world = game(100, "usleep(1000);");
    let player = r#"int more; do { usleep(50000); puts("1"); fflush(stdout); } while (scanf("%d", &more) && more);"#;
    world.file("sleepy.c", c_main(player));
    world
        .judge("run game sleepy.c --time-limit 0.2s")
        .exits(1)
        .says("wall time ran out");
}

#[test]
fn many_rounds_pass_on_a_busy_core() {
    needs!("gcc", "taskset");
    let world = game(20_000, "");
    world.judge("run game right.c").exits(0);
    let mut command = on_one_core(&world, "run game right.c --time-limit 1s");
    let core = command
        .get_args()
        .nth(1)
        .unwrap()
        .to_str()
        .unwrap()
        .parse()
        .unwrap();
    let _load = Load::on([core; 2], &world);
    Ran::of(&mut command).exits(0);
}

#[test]
fn a_judge_that_is_stopped_for_a_while_charges_nobody() {
    needs!("gcc");
    let world = game(100, "usleep(20000);");
    world.judge("run game right.c").exits(0);
    let mut command = world.judge_command("run game right.c --time-limit 0.2s");
    let judge = command.stdout(Stdio::piped()).spawn().unwrap();
    sleep(Duration::from_millis(700));
    kill_process(Pid::from_child(&judge), Signal::STOP).unwrap();
    sleep(Duration::from_secs(4));
    kill_process(Pid::from_child(&judge), Signal::CONT).unwrap();
    Ran::from(judge.wait_with_output().unwrap()).exits(0);
}

#[test]
fn a_program_that_floods_a_slow_interactor_runs_out_of_its_own_time() {
    needs!("gcc");
    for thinking in [
        "usleep(1000);",
        "spin(round * 0.001);",
        "usleep(1000); continue;",
    ] {
        let world = game(1_000_000_000, thinking);
        world.file(
            "flushes.c",
            c_main(r#"for (;;) { puts("1"); fflush(stdout); }"#),
        );
        world.file("floods.c", c_main(r#"for (;;) puts("1");"#));
        let ran =
            world.judge("run game flushes.c floods.c --time-limit 0.2s --output-limit 1M --json -");
        assert_eq!(ran.verdicts(), ["TLE", "TLE"], "{thinking}: {ran}");
    }
}

#[test]
fn an_interactor_that_hangs_is_the_problems_fault() {
    needs!("gcc");
    for thinking in ["sleep(60);", "spin(60);"] {
        let world = game(5, thinking);
        world.file(
            "game/problem.toml",
            "interactor = 'talk.c'\ntool_time_limit = '2s'\n",
        );
        world
            .judge("run game right.c --time-limit 0.2s")
            .exits(3)
            .says("the interactor talk.c ran out of time");
    }
}

#[test]
fn mixed_submissions_get_the_same_verdicts_twenty_times_on_a_busy_host() {
    needs!("gcc", "taskset");
    let world = game(500, "");
    world.file("game/submissions/accepted/right.c", world.read("right.c"));
    world.file("game/submissions/wrong_answer/quits.sh", "echo 1\n");
    world.file(
        "game/submissions/run_time_error/dies.sh",
        "echo 1; read more; exit 9\n",
    );
    world.file(
        "game/submissions/time_limit_exceeded/waits.sh",
        "read more\n",
    );
    world.file("sum/problem.toml", "memory_limit = '64M'\n");
    world.test("sum/tests/1", "1 2\n", "3\n");
    let forks = "fill(40);
        for (int i = 0; i < 4; i++) if (!fork()) { usleep(50000); _exit(0); }
        while (wait(0) > 0);";
    for (name, code) in [
        ("accepted/plain", SUM_SH.to_owned()),
        ("accepted/forks.c", c_solution(forks)),
        ("wrong_answer/four.sh", "echo 4\n".to_owned()),
        ("run_time_error/aborts.c", c_solution("abort();")),
        ("time_limit_exceeded/spins.c", c_solution("spin(9);")),
        ("memory_limit_exceeded/fills.c", c_solution("fill(90);")),
    ] {
        world.file(&format!("sum/submissions/{name}"), code);
    }
    world
        .run("sh", &["-c", "mkdir problems && mv game sum problems"])
        .exits(0);

    let verdicts = || {
        let ran = world.judge("run --time-limit 0.4s -j 4 --json -");
        column(&ran.exits(0).json()["results"], "verdict")
    };
    let when_quiet = verdicts();
    assert_eq!(when_quiet.len(), 10);
    let _load = Load::on([0, 1], &world);
    for _ in 0..20 {
        assert_eq!(verdicts(), when_quiet);
    }
}
