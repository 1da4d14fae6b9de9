//! Nothing is lost: the journal, shards, and `judge report`.

use std::fs;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use crate::course::{HALF_SH, WRONG_SH, grades, two_tests};
use crate::world::{Ran, SUM_SH, World, spawn_quietly};

/// The students `s0`, `s1` and so on, who earn 100, 50 and 0 in turn. No two programs are alike.
fn class_of(size: usize) -> World {
    let world = two_tests();
    let programs = [SUM_SH, HALF_SH, WRONG_SH];
    for index in 0..size {
        let program = programs[index % programs.len()];
        world.file(
            &format!("class/s{index}.sh"),
            format!("{program}# {index}\n"),
        );
    }
    world
}

/// The journal in the world's own cache, once there is one.
fn journal(world: &World) -> Option<PathBuf> {
    for entry in fs::read_dir(world.path("cache/judge/journals")).ok()? {
        let path = entry.unwrap().path();
        if path
            .extension()
            .is_some_and(|extension| extension == "jsonl")
        {
            return Some(path);
        }
    }
    None
}

fn record_count(world: &World) -> usize {
    let Some(path) = journal(world) else {
        return 0;
    };
    let text = fs::read_to_string(path).unwrap_or_default();
    text.matches('\n').count()
}

/// Delays of up to 15 ms that look random, but are the same on every run.
struct Delays {
    state: u64,
}

impl Delays {
    /// The multiplier of Knuth's linear congruential generator.
    const MULTIPLIER: u64 = 6_364_136_223_846_793_005;

    fn draw(&mut self) -> Duration {
        self.state = self.state.wrapping_mul(Self::MULTIPLIER).wrapping_add(1);
        Duration::from_micros((self.state >> 33) % 15_000)
    }
}

#[test]
fn killed_at_random_points_and_resumed_it_gives_the_same_gradebook() {
    let world = class_of(60);
    world.judge("grade sum class --csv whole.csv").exits(0);
    let mut delays = Delays { state: 1505 };
    for round in 0..8 {
        let mut command = world.judge_command_with_own_cache("grade sum class --resume");
        let mut judge = spawn_quietly(&mut command);
        while record_count(&world) < 4 * round && judge.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(1));
        }
        sleep(delays.draw());
        judge.kill().unwrap();
        judge.wait().unwrap();
    }
    world
        .judge_with_own_cache("grade sum class --resume --csv resumed.csv")
        .exits(0)
        .never_says(" 0 results kept");
    assert_eq!(world.read("resumed.csv"), world.read("whole.csv"));
}

/// Grades with `--resume`, checks the note about the journal, and gives the grades.
#[track_caller]
fn resume(world: &World, options: &str, note: &str) -> Vec<String> {
    let ran = world.judge_with_own_cache(&format!("grade sum class --resume --json - {options}"));
    ran.exits(0).says(note);
    grades(&ran)
}

#[test]
fn resume_redoes_only_what_is_unfinished_or_changed() {
    let world = class_of(3);
    // Trimming the cache must spare the journal.
    world.file("judge.toml", "cache_limit = \"1K\"");
    world.judge_with_own_cache("grade sum class").exits(0);
    let kept = resume(&world, "", "3 results kept from the journal, 0 to judge");
    assert_eq!(kept, ["s0=100", "s1=50", "s2=0"]);

    let journal = journal(&world).unwrap();
    let whole = fs::read(&journal).unwrap();
    let torn = &whole[..whole.len() - 9];
    fs::write(&journal, torn).unwrap();
    resume(&world, "", "2 results kept from the journal, 1 to judge");

    world.file("class/s2.sh", SUM_SH);
    assert_eq!(
        resume(&world, "", "1 to judge"),
        ["s0=100", "s1=50", "s2=100"]
    );
    resume(&world, "--shard 1/1", ", 0 to judge");
    resume(&world, "", ", 0 to judge");

    world.file("sum/tests/2.ans", "3\n");
    assert_eq!(
        resume(&world, "", "3 to judge"),
        ["s0=50", "s1=100", "s2=50"]
    );
    resume(&world, "--time-limit 3s", "3 to judge");

    world.file("sum/problem.toml", "checker = \"check.sh\"");
    world.file("sum/check.sh", "#!/bin/sh\nexit 1\n");
    resume(&world, "", "3 to judge");
    world.file("sum/check.sh", "#!/bin/sh\nexit 0\n");
    assert_eq!(
        resume(&world, "", "3 to judge"),
        ["s0=100", "s1=100", "s2=100"]
    );
}

#[test]
fn four_shards_under_gnu_parallel_merge_to_the_whole_class() {
    needs!("parallel");
    let world = class_of(14);
    world.file("roster.csv", "id\ns0\nabsent\n");
    world.file("class/paper.pdf", "%PDF");
    world
        .judge("grade sum class --roster roster.csv --csv whole.csv")
        .exits(1);

    let job = "grade sum class --roster roster.csv -j1 --shard {}/4 --json {}.json ::: 1 2 3 4";
    let mut parallel = world.judge_command_under(&["parallel", "-q", "-j4"], job);
    parallel.env("PARALLEL_HOME", world.path(""));
    Ran::of(&mut parallel).says("shard 4/4");

    world
        .judge("report 3.json 1.json 4.json 2.json --csv merged.csv --json all.json")
        .exits(1);
    let whole = world.read("whole.csv");
    assert_eq!(world.read("merged.csv"), whole);
    assert_eq!(world.judge("report all.json --csv -").stdout, whole);
}

fn grades_of_first_shard(world: &World) -> Vec<String> {
    grades(world.judge("grade sum class --shard 1/2 --json -").exits(0))
}

/// Grades a shard with these options, and sees that it does not merge with `1.json`.
#[track_caller]
fn assert_refused(world: &World, options: &str, complaint: &str) {
    world
        .judge(&format!("grade sum class --json other.json {options}"))
        .exits(0);
    world
        .judge("report 1.json other.json --csv grades.csv")
        .exits(2)
        .says(complaint);
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused() {
    let world = class_of(4);
    let before_newcomer = grades_of_first_shard(&world);
    world
        .judge("grade sum class --shard 1/2 --json 1.json")
        .exits(0);
    world
        .judge("report 1.json")
        .exits(2)
        .says("missing shards: `2/2`");
    assert_refused(&world, "--shard 1/2", "shard 1/2 is repeated");
    assert_refused(&world, "--shard 2/3", "the number of shards");
    assert_refused(&world, "--shard 2/2 --time-limit 3s", "the tests, limits");
    world.file("class/newcomer.sh", SUM_SH);
    assert_refused(&world, "--shard 2/2", "who is in the class");
    assert!(!world.path("grades.csv").exists());

    let mut after_newcomer = grades_of_first_shard(&world);
    after_newcomer.retain(|row| row.starts_with('s'));
    assert_eq!(after_newcomer, before_newcomer);

    world
        .judge("grade sum class --shard 2/2 --json 2.json")
        .exits(0);
    let finished = world.read("2.json");
    let unfinished = finished.replace(r#""layout""#, r#""unfinished":true,"layout""#);
    world.file("2.json", unfinished);
    world
        .judge("report 2.json")
        .exits(2)
        .says("--shard 2/2 --resume");
}

#[test]
fn results_of_run_are_merged_too() {
    let world = class_of(2);
    world.judge("run sum class/s0.sh --json a.json").exits(0);
    world.judge("run sum class/s1.sh --json b.json").exits(1);
    let merged = world.judge("report a.json b.json --json -");
    assert_eq!(merged.exits(1).verdicts(), ["AC", "WA"]);
    world.judge("report a.json").exits(0).says("class/s0.sh");

    world.judge("grade sum class --json class.json").exits(0);
    world.file("cut.json", &world.read("a.json")[..40]);
    for (arguments, complaint) in [
        ("report a.json a.json", "give each result once"),
        ("report a.json --feedback out", "no students"),
        ("report a.json class.json", "is not from `judge grade`"),
        ("report cut.json", "cut.json: not results"),
    ] {
        world.judge(arguments).exits(2).says(complaint);
    }
}
